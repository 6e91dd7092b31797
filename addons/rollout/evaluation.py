"""Where one governed cluster stands for one addon, and what its live revision and record are to be."""

import dataclasses
import functools
from typing import NamedTuple

from addons.api.wire import InstallReason
from addons.core import objects
from addons.delivery.gate import Case, Doubt
from addons.delivery.observed import Observed
from addons.delivery.revisions import ABSENT, NOTHING, Revision, Stored
from addons.rollout import (
    changes,
    choosing,
    clusters,
    member_state,
    migration,
    placement,
    transitions,
    verification,
    views,
)
from addons.rollout.changes import Change, Changes
from addons.rollout.member_state import MemberState
from addons.rollout.members import VERIFYING, WAITING, Member, Phase
from addons.rollout.placement import Place
from addons.rollout.verification import Judgement, Seen
from addons.targets.target import target_key

# A command's flags or rights may be less than the controller's.
_HIDDEN = (InstallReason.NOT_ALLOWED, InstallReason.CANNOT_TELL)


class Evaluation(NamedTuple):
    member: Member
    # Its live revision and record, as they are to be.
    live: Stored | None = None
    judgement: Judgement = Judgement()


def of(case: Case, place: Place) -> Evaluation:
    observed, reader = case.observed, case.observed.reader
    key, live, policy = objects.key(observed.cluster), observed.live, place.policy
    assert policy and place.wave
    frozen, skipped = case.frozen, placement.is_skipped(observed.cluster)
    doubt, arriving = case.doubt or Doubt("")
    aside = frozen or place.doubt or ("it is skipped" if skipped else "")
    new_for = 0 if frozen else clusters.new_for(case)
    in_error = bool(doubt) and not arriving
    # Its first state is stored with the gate's choice, if it has a config.
    awaited = not frozen and (case.target.config or arriving)
    if not live or (awaited and not live.record.gate):
        # A Secret without our label may yet turn up.
        nothing_to_keep = not observed.written and (
            observed.foreign or not case.rendering or not observed.addon.model.adopts
        )
        if new_for and nothing_to_keep:
            return Evaluation(Member(key, Phase.NEW, note="it is new"))
        if awaited and not (in_error and nothing_to_keep):
            phase = Phase.ARRIVING if arriving else Phase.UNKNOWN
            return Evaluation(Member(key, phase, note=doubt or "its live revision is not stored yet"))
        phase = Phase.PAUSED if frozen else Phase.PASSED_OVER
        doubted = MemberState()
        if observed.values and choosing.changed_in_run(observed, place):
            # It has lost its record, and cannot be given another yet.
            started = views.run_of(policy.name, observed.addon.name, reader).started
            doubted = MemberState(run=started, verifying_since=started)
        return Evaluation(Member(key, phase, doubted, note=aside or doubt, in_error=in_error))

    now, run = reader.now.timestamp(), views.run_of(policy.name, observed.addon.name, reader)
    state = placement.state_in(observed)
    compare = functools.partial(_compare, case, (*run.failed_changes, *state.rejections))
    provable = bool((case.wanted or live.revision).install or policy.checks_of(observed.addon.name))
    state = migration.with_evidence(state, live, run, compare, provable=provable)
    # A Cluster that has lost its config keeps what it has.
    wanted = case.wanted.id if case.wanted else None if doubt else live.revision.id
    pinned, other = placement.is_skipped(case.target.config), _awaited_phase(case)
    facts = transitions.MemberFacts(
        member_state.under(state, policy.name) if place.may_mark else state,
        place.wave,
        live.revision.id,
        # A new cluster's change waits only if some of it has failed.
        live.revision.id if new_for and not (run.failed_changes or state.rejections) else wanted,
        compare,
        can_return=_can_return(observed, live.revision, state.before),
        returned=live.record.returned,
        aside=Phase.PAUSED if frozen else Phase.NEW if new_for else Phase.PASSED_OVER if aside else None,
        is_blocked=bool(case.wait),
        is_pinned=pinned or other is Phase.PASSED_OVER,
    )
    taken = transitions.Transition(transitions.notice(run, facts, now))
    if case.leading:
        target = target_key(observed.addon.name, key)
        entry, promotion = views.MEMBERS.get(reader, target), views.PROMOTIONS.get(reader, target)
        seen, wave = entry.seen if entry else Seen(), place.wave

        def judge(its: MemberState) -> Judgement:
            return verification.judge(case, live, its, policy, wave, seen)

        if not reader.is_preview:
            taken = transitions.take(policy, run, taken.facts, promotion, judge, now)
        elif taken.facts.is_verifying and not (taken.facts.aside or doubt):
            foreseen = transitions.take(policy, run, taken.facts, None, judge, now)
            taken = taken._replace(judgement=_lack(case, foreseen))

    facts, judgement = taken.facts, taken.judgement or Judgement(again=new_for)
    rejected = transitions.is_rejected(policy, run, facts)
    phase = Phase.ARRIVING if arriving and not facts.aside else transitions.phase(policy, run, facts)
    wait = case.wait.cause if case.wait and phase in WAITING else ""
    note = aside or doubt or wait or judgement.cause
    if not note and facts.is_pinned and phase is Phase.PASSED_OVER:
        note = f"{case.wait.cause}, and is left out" if case.wait and not pinned else "its config is skipped"
    if new_for:
        note = (
            "it is new, and its values have one that failed on another cluster" if rejected else "it is new"
        )
    elif run.rolling_back and facts.state.has_changed(run, facts.live) and not (facts.can_return or aside):
        note = f"it has nothing to go back to, and is left running revision {facts.live}"
    lost = facts.live == NOTHING.id and bool(observed.installs)
    if lost and not note:
        note = "its Secrets were deleted, and it is left running whatever was last installed"
    member = Member(
        key,
        phase,
        facts.state,
        facts.live,
        rejected,
        note,
        in_error,
        lost,
        provable,
        judgement.unseen_install,
        bool(wait),
        bool(wait) and other not in (*WAITING, *VERIFYING),
        _versions(observed, facts.state.before) if run.rolling_back and facts.state.took_part(run) else None,
    )
    return Evaluation(member, _live_after(case, live, taken, new=bool(new_for)), judgement)


def _awaited_phase(case: Case) -> Phase | None:
    """Of the addon that its change waits for, if a rollout governs that."""
    key = case.wait.awaited if case.wait else None
    entry = views.MEMBERS.get(case.observed.reader, key) if key else None
    return entry.member.phase if entry else None


def _versions(observed: Observed, before: str) -> tuple[str, str] | None:
    """Of the install: the one that a rollback takes away, if that is still stored, and the one before."""
    taken = next((each.revision.install for each in observed.stored if each.revision.id != before), None)
    stored = observed.find(before)
    back = stored.revision.install if stored else None
    return (taken.version if taken else "", back.version) if back and back.version else None


def _lack(case: Case, foreseen: transitions.Transition) -> Judgement:
    """What a preview says of a cluster under verification. The verdict is left to the controller."""
    if case.installed and case.installed.reason in _HIDDEN:
        return Judgement("the controller has yet to prove its install", unseen_install=True)
    if foreseen.judgement and foreseen.facts.is_verifying:
        return Judgement(foreseen.judgement.cause)
    return Judgement("the controller has yet to record how it did")


def _compare(case: Case, rejected: Changes, old: str, new: str) -> Change:
    """Empty while the new one is neither stored nor rendered."""
    revision = _revision(case, new)
    return (
        changes.between(case.observed, _revision(case, old), revision, rejected) if revision else frozenset()
    )


def _revision(case: Case, id_: str) -> Revision | None:
    if case.wanted and case.wanted.id == id_:
        return case.wanted
    stored = case.observed.find(id_)
    return stored.revision if stored else None


def _can_return(observed: Observed, live: Revision, before: str) -> bool:
    """A return never uninstalls, and merely to remove an install would leave its workload running."""
    stored = observed.find(before)
    if not stored or stored.revision in (NOTHING, ABSENT):
        return False
    return bool(stored.revision.install) or not live.install or live == ABSENT


def _live_after(case: Case, live: Stored, taken: transitions.Transition, *, new: bool) -> Stored:
    facts, (revision, record) = taken.facts, live
    if facts.live != revision.id:
        revision = _revision(case, facts.live) or revision
        record = dataclasses.replace(
            case.observed.record_for(revision), new_cluster=False, returned=facts.returned
        )
    elif not new:
        record = choosing.no_longer_new(case, record)
    if taken.judgement and not facts.state.verifying_since:
        record = dataclasses.replace(record, good=True)
    if migration.state_of(Stored(revision, record)) != facts.state:
        unread = {} if case.wanted else migration.unread(record.gate)
        record = dataclasses.replace(record, gate=unread | facts.state.as_stored())
    return Stored(revision, record)
