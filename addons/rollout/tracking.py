"""Keeps a governed cluster's state, acts on its promotion, and tells the rollout where it stands."""

import dataclasses

from addons.api.errors import Unrenderable
from addons.core.plan import Again, Done, Plan, Write
from addons.delivery import debounce, steps, store, uninstall
from addons.delivery.gate import Case, Doubt
from addons.delivery.revisions import NOTHING, Stored
from addons.rollout import choosing, evaluation, member_state, migration, placement, views
from addons.rollout.evaluation import Evaluation
from addons.rollout.members import Member, Phase
from addons.rollout.views import MemberStatus


def track(case: Case) -> Plan:
    """`case.observed` is left as it will be once the plan's writes are made."""
    target, observed = case.target, case.observed
    place = placement.of(observed)
    if place and not place.policy and not place.released:
        return Plan()
    if not place:
        return _release(case, waiting=False)
    seconds = debounce.for_values(target, case.rendering) if case.rendering and not case.doubt else 0
    if seconds:
        case = case._replace(doubt=Doubt("a burst of deletions may not be over", is_passing=True))
    if case.doubt:
        case = case._replace(rendering=None, wanted=None)
    had_values = any(each.revision != NOTHING for each in observed.stored)
    if not (target.config or case.doubt) and (not had_values or uninstall.has_nothing(observed)):
        # The Cluster does not have this addon, and waits for it no longer.
        return Plan(writes=tuple(store.prune(observed, None)) if observed.stored and not case.frozen else ())
    if not place.policy or not place.wave:
        return _release(case, waiting=bool(case.doubt and case.doubt.is_passing) or choosing.is_waiting(case))

    writes: list[Write] = []
    try:
        found = evaluation.of(case, place)
        if found.live and not case.frozen:
            writes = _keep(case, found.live)
    except Unrenderable as error:
        found = Evaluation(Member(target.cluster_key, Phase.UNKNOWN, note=str(error)))
    references = case.rendering.references if case.rendering else frozenset()
    member, _, judgement = found
    status = MemberStatus(
        place.policy.name,
        target.addon.name,
        place.wave.name,
        member,
        place.rivals,
        references,
        judgement.seen,
    )
    again = seconds or judgement.again
    return Plan(
        writes=tuple(writes),
        notes=(views.MEMBERS.note(target.key, status),),
        outcome=Again(again) if again else Done(),
    )


def _release(case: Case, *, waiting: bool) -> Plan:
    """Take off the mark of a rollout that no longer governs it, or say that only a change holds it."""
    target, state = case.target, placement.state_in(case.observed)
    after = dataclasses.replace(state, orphaned=True) if waiting else member_state.freed(state)
    if not state.rollout or after == state or case.observed.later_record:
        return Plan()
    if case.frozen:
        # A rollout that is being deleted waits for this status to go.
        member = Member(target.cluster_key, Phase.PAUSED, note=case.frozen)
        status = MemberStatus(state.rollout, target.addon.name, "", member)
        return Plan(notes=(views.MEMBERS.note(target.key, status),))
    revision, record = case.observed.stored[0]
    unread = migration.unread(record.gate) if waiting else {}
    record = dataclasses.replace(record, gate=unread | after.as_stored())
    return Plan(writes=tuple(_store(case, Stored(revision, record))))


def _keep(case: Case, live: Stored) -> list[Write]:
    writes = _store(case, live) if live != case.observed.live else []
    if not case.target.config and live.record.returned and placement.state_in(case.observed).verifying_since:
        # With its config gone, nothing else would carry the return out.
        case = steps.with_install_state(case)
        return list(steps.deliver(case, choosing.choose(case)).writes)
    return writes


def _store(case: Case, live: Stored) -> list[Write]:
    writes = store.keep(case.observed, live)
    case.observed.assume(live)
    return writes
