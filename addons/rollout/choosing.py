"""Which revision a cluster gets under rollouts. A governed one has its live revision, unless it is new."""

from dataclasses import dataclass, replace

from addons.api import wire
from addons.api.wire import Reason
from addons.core import objects
from addons.delivery import gate
from addons.delivery.gate import Case, Choice, Hold
from addons.delivery.installer import is_finished
from addons.delivery.observed import Observed
from addons.delivery.revisions import ABSENT, NOTHING, Record, Revision, Stored
from addons.rollout import changes, clusters, member_state, migration, placement, views
from addons.rollout.member_state import MemberState
from addons.rollout.placement import Place

# Kubernetes' timestamps drop the fraction of a second.
_ROUNDING = 1


@dataclass(frozen=True, kw_only=True)
class RolloutHold(Hold):
    rollout: str
    # None if the rollout is missing, or may not be read.
    wave: str | None
    # Whether the rollout can promote the cluster. If not, `cause` says all that there is to say.
    in_turn: bool


def choose(case: Case, *, sharded: bool = False) -> Choice:
    observed = case.observed
    place = placement.of(observed)
    if place is None or (place.released and not is_waiting(case)):
        return _free(case, gate.holding(case, case.wait) if case.wait else gate.unhindered(case))
    if not observed.values and not observed.live_values:
        # A Secret without our label is not cached, and is the live revision all the same.
        observed.look()
    if case.wanted and not observed.live_values and case.wanted.id in gate.had(case):
        return _restored(case, case.wanted, place)
    new = bool(clusters.new_for(case))
    choice = _what_it_has(case, place, new=new)
    if not case.wanted or (choice.revision and choice.revision.id == case.wanted.id):
        # The same id may still differ in whether it allows a downgrade.
        return choice._replace(revision=case.wanted or choice.revision)
    if not new:
        cause = _why(case.wanted, place, observed, sharded=sharded)
    elif place.failed_changes is None and not observed.reader.is_preview:
        # That takes a moment, which a preview looks past.
        cause = f"revision {case.wanted.id} is held until {place} has learnt what has failed on its clusters"
    else:
        cause = _why_not_new(case, case.wanted, place)
    if not cause:
        return choice._replace(hold=case.wait) if case.wait else _for_new(case, case.wanted, place)
    cause += f"; and {case.wait.cause}" if case.wait else ""
    return choice._replace(hold=_hold(case, case.wanted, place, cause))


def _hold(case: Case, wanted: Revision, place: Place, cause: str) -> RolloutHold:
    observed = case.observed
    if not place.policy or not place.wave:
        holder = placement.state_in(observed).rollout
        if observed.reader.is_forbidden(views.POLICIES):
            cause = f"revision {wanted.id} is held by {wire.ROLLOUT.name} {holder}"
        return RolloutHold(Reason.HELD, cause, rollout=holder, wave=None, in_turn=False)
    if pin := placement.skipped_by(case.target):
        cause += f"; it is pinned: {pin}"
    in_turn = not (place.doubt or pin)
    return RolloutHold(Reason.HELD, cause, rollout=place.policy.name, wave=place.wave.name, in_turn=in_turn)


def _restored(case: Case, wanted: Revision, place: Place) -> Choice:
    """With no stored revision to repair it from, it can still be given what it is known to have had."""
    if not place.may_mark and not case.observed.stored:
        return gate.unhindered(case)
    return _adopted(case, wanted, place)


def _why(wanted: Revision, place: Place, observed: Observed, *, sharded: bool) -> str:
    held = f"revision {wanted.id} is held" + (f" by {place}" if place.policy else "")
    if place.doubt:
        return f"{held}: {place.doubt}"
    if sharded:
        return f"{held}: a shard sees part of the fleet, so it cannot advance a rollout"
    state = placement.state_in(observed)
    rejected = state.pending == wanted.id and state.rejects(state.pending_change, correcting=True)
    return f"{held}, and was rejected at a halt" if rejected else held


def _why_not_new(case: Case, wanted: Revision, place: Place) -> str:
    observed = case.observed
    rejected = (*placement.state_in(observed).rejections, *(place.failed_changes or ()))
    if not rejected:
        return ""
    change = changes.between(observed, observed.live_values, wanted, rejected)
    # First values remove nothing, but may lack what was removed. Some clusters never had that field.
    lacking = place.halted and changes.removals(rejected) - changes.fields_of(observed, wanted)
    if not lacking and not any(each & change for each in rejected):
        return ""
    cure = f"Correct it, resume, or annotate the Cluster {wire.ROLLOUT_ANNOTATION}={wire.IMMEDIATE}"
    return f"revision {wanted.id} is held: it has a value that failed on another cluster. {cure}"


def is_waiting(case: Case) -> bool:
    """Whether it has a change to take, other than to go back from a revision that is not proven."""
    state, live = placement.state_in(case.observed), case.observed.live
    if not case.wanted:
        return bool(state.pending and case.target.config)
    has = live.revision if live else case.observed.written
    return case.wanted.id not in (has and has.id, state.verifying_since and state.before)


def _free(case: Case, choice: Choice) -> Choice:
    observed, revision = case.observed, choice.revision
    state = member_state.freed(placement.state_in(observed))
    if revision and state != MemberState() and revision.id != observed.stored[0].revision.id:
        state = _carried(observed, state, revision)
    is_exempt = observed.live and observed.reader.all(views.POLICIES)
    if revision and not choice.record and is_exempt and clusters.new_for(case):
        # Only a record can say that it is still new, should a rollout govern it again.
        return choice._replace(record=replace(observed.record_for(revision), new_cluster=True, gate={}))
    if not revision or not state.verifying_since:
        return choice._replace(record=choice.record and replace(choice.record, gate={}))
    return _marked(revision, choice.record or observed.record_for(revision), state)._replace(hold=choice.hold)


def _carried(observed: Observed, state: MemberState, revision: Revision) -> MemberState:
    """A doubt is kept for the next rollout, for as long as the cluster has one of the doubted values."""
    proven = observed.find(state.last_proven(observed.stored[0].revision.id))
    doubted = (state.change, *state.rejections) if state.verifying_since else state.rejections
    change = changes.between(observed, proven.revision if proven else None, revision, doubted)
    if not any(each & change for each in doubted):
        return MemberState()
    before = proven.revision.id if proven else ""
    return member_state.taken_while_exempt(state, before, observed.reader.now.timestamp())


def _what_it_has(case: Case, place: Place, *, new: bool) -> Choice:
    observed = case.observed
    if observed.live:
        revision, record = observed.live
        state = placement.state_in(observed)
        if not (state.rollout or state.verifying_since or new) and changed_in_run(observed, place):
            state = member_state.taken_while_exempt(state, _last_good(observed), record.since)
        return _marked(revision, record if new else no_longer_new(case, record), _governed(state, place))
    if observed.written and (observed.stored or place.may_mark):
        return _adopted(case, observed.written, place)
    if case.wanted and (observed.stored or place.may_mark):
        # First values wait like any other change, and this is where that is recorded.
        record = Record(sequence=0, since=observed.reader.now.timestamp(), new_cluster=new)
        return _marked(NOTHING, record, _governed(placement.state_in(observed), place))
    return Choice(None)


def no_longer_new(case: Case, record: Record) -> Record:
    if not record.new_cluster:
        return record
    return replace(record, new_cluster=False, good=record.good or is_finished(case.installed))


def _adopted(case: Case, revision: Revision, place: Place) -> Choice:
    """What it has counts as proven, unless a record that could say otherwise may have been deleted."""
    observed = case.observed
    record, state = replace(observed.record_for(revision), new_cluster=False), placement.state_in(observed)
    if state.rollout or state.verifying_since:
        # This is the state of the revision before it, which is the way back if it was proven.
        state = member_state.unproven(state, state.last_proven(observed.stored[0].revision.id), record.since)
    elif changed_in_run(observed, place):
        state = member_state.unproven(state, "", record.since)
    return _marked(
        revision,
        replace(record, good=not (state.verifying_since or revision.install)),
        _governed(state, place),
    )


def _for_new(case: Case, wanted: Revision, place: Place) -> Choice:
    observed = case.observed
    if not (place.may_mark or observed.stored or wanted.install):
        return Choice(wanted)
    holder = MemberState(placement.state_in(observed).rollout)
    return _marked(wanted, replace(observed.record_for(wanted), new_cluster=True), _governed(holder, place))


def _governed(state: MemberState, place: Place) -> MemberState:
    return member_state.under(state, place.policy.name) if place.policy and place.may_mark else state


def _marked(revision: Revision, record: Record, state: MemberState) -> Choice:
    if migration.state_of(Stored(revision, record)) != state:
        record = replace(record, gate=migration.unread(record.gate) | state.as_stored())
    return Choice(revision, record, needed=(state.before, state.base))


def changed_in_run(observed: Observed, place: Place) -> bool:
    """Whether its values were, or may have been, written for the rollout's present run."""
    run = views.run_of(place.policy.name, observed.addon.name, observed.reader) if place.policy else None
    if not run or not run.open:
        return False
    if observed.live and observed.live.revision == ABSENT:
        return observed.live.record.since >= (run.inherited or run.started)
    if not observed.values:
        return True
    changed_at = objects.annotations(observed.values).get(wire.CHANGED_AT_ANNOTATION)
    if not changed_at:
        # First values have no change annotations.
        secret = observed.reader.live(views.SECRET_AGES, objects.key(observed.values))
        changed_at = objects.dig(secret, "metadata", "creationTimestamp")
    return objects.seconds(changed_at) + _ROUNDING >= (run.inherited or run.started)


def _last_good(observed: Observed) -> str:
    return next((each.revision.id for each in observed.stored[1:] if each.record.good), "")
