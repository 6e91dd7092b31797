"""One member's next step: it catches up with the run, goes back or uses its promotion, and is verified."""

import dataclasses
from collections.abc import Callable
from typing import NamedTuple

from addons.delivery.revisions import ABSENT
from addons.rollout import changes, member_state
from addons.rollout.member_state import Compare, MemberState
from addons.rollout.members import WAITING, Phase
from addons.rollout.policy import Policy, Wave
from addons.rollout.run import Run
from addons.rollout.verification import Judgement
from addons.rollout.views import Promotion


class MemberFacts(NamedTuple):
    """Of a cluster that has a live revision. Revisions are named by their ids."""

    state: MemberState
    wave: Wave
    live: str
    # What it would render. None if that cannot be told.
    wanted: str | None
    compare: Compare
    # Whether `state.before` can be put back.
    can_return: bool
    # Its live revision is one that it went back to.
    returned: bool = False
    # Why it must keep its live revision, if so.
    aside: Phase | None = None
    # Another gate lets it go back, but not forward.
    is_blocked: bool = False
    # Its config asks to be skipped, or its change waits for an addon that is passed over. A team can cause
    # either, so it stops neither a verdict nor a rollback.
    is_pinned: bool = False

    @property
    def is_verifying(self) -> bool:
        return bool(self.state.verifying_since) and self.state.failed_revision != self.live


class Transition(NamedTuple):
    facts: MemberFacts
    # None if there was nothing to verify.
    judgement: Judgement | None = None


def phase(policy: Policy, run: Run, facts: MemberFacts) -> Phase:
    state = facts.state
    if facts.aside:
        return facts.aside
    if _must_return(run, facts):
        return Phase.RETURNING
    is_pinned = facts.is_pinned and state.failed_revision != facts.live
    if state.pending and facts.wanted and not is_pinned and not is_rejected(policy, run, facts):
        if not state.verifying_since:
            return Phase.PENDING
        if _may_skip_verification(run, facts):
            return Phase.FIXING
    if state.failed_revision == facts.live:
        return Phase.FAILED
    if state.verifying_since:
        return Phase.RETURNING if facts.returned else Phase.UPDATING
    if not facts.wanted or is_pinned:
        return Phase.PASSED_OVER
    if state.pending:
        return Phase.FAILED if state.failed_revision else Phase.REJECTED
    if state.has_changed(run, facts.live):
        return Phase.WRITTEN if state.written else Phase.PROVEN
    return Phase.UP_TO_DATE


def _may_skip_verification(run: Run, facts: MemberFacts) -> bool:
    """A fix needs no place within `maxUpdating`, so it is only for a cluster that is at risk already.

    One that is going back, has lost its record or was exempt is probably well, and a whole wave may be so.
    """
    state = facts.state
    has_failed_values = any(each <= state.change for each in run.failed_changes)
    was_admitted = bool(state.admitted_at) and not state.doubted_at
    return was_admitted or state.failed_revision == facts.live or has_failed_values


def is_rejected(policy: Policy, run: Run, facts: MemberFacts) -> bool:
    state = facts.state
    if not state.pending:
        return bool(state.verifying_since) and state.change in state.rejections
    # Somebody must be able to try a correction, and these are the clusters that are there to be risked.
    went_back = state.before == facts.live
    had_taken = state.took_part(run) and (went_back or any(each & state.change for each in state.rejections))
    has_had = state.withdrawn | state.change | state.tried
    spreads = any((each & state.pending_change) - has_had for each in run.failed_changes)
    risked = facts.wave == policy.waves[0] or ((had_taken or bool(state.failed_revision)) and not spreads)
    return state.rejects(state.pending_change, correcting=risked and facts.aside is not Phase.NEW)


def notice(run: Run, facts: MemberFacts, now: float) -> MemberFacts:
    state, proven = facts.state, facts.state.last_proven(facts.live)
    # Whoever marked it may not have known these.
    if state.verifying_since and not state.change and not facts.returned:
        state = dataclasses.replace(state, change=facts.compare(proven, facts.live))
    may_hide = changes.is_cut_down(state.pending_change) and (run.failed_changes or state.rejections)
    if state.pending and (may_hide or not state.pending_change):
        change = facts.compare(proven, state.pending)
        state = dataclasses.replace(state, pending_change=change or state.pending_change)
    if facts.aside is Phase.NEW:
        # It is denied only what has failed, and not whatever it was waiting for at a halt.
        state = dataclasses.replace(state, pending_change=frozenset())
    return _with(member_state.caught_up(state, run, facts.live, now), run, facts, now)


def take(
    policy: Policy,
    run: Run,
    facts: MemberFacts,
    promotion: Promotion | None,
    judge: Callable[[MemberState], Judgement],
    now: float,
) -> Transition:
    """`facts` are as noticed. `judge` says how the verification of their live revision stands."""
    state, live = facts.state, facts.live
    if facts.aside:
        return Transition(facts)
    started = Judgement("its values are not written yet", again=1)
    if _must_return(run, facts):
        # What it got since the halt, while it was exempt, may be the fix.
        if run.rolling_back and state.verifying_since <= run.last_halt:
            state = member_state.rejecting(state, run, facts.compare(state.before, live))
        back = facts._replace(live=state.before, returned=True)
        return Transition(
            _with(member_state.returned(state, now), run, back, now, last_wanted=state.pending or live),
            started,
        )
    if promotion and not facts.is_blocked and _may_take(policy, run, facts, promotion, now):
        taken = member_state.admitted(
            state, run, live, now, canary=promotion.canary or facts.wave == policy.waves[0]
        )
        return Transition(facts._replace(state=taken, live=state.pending, returned=False), started)
    if not state.verifying_since or (state.failed_revision == live and not facts.returned):
        return Transition(facts)
    judgement = judge(state)
    if judgement.failed:
        state = member_state.failed(state, live, judgement.cause, now)
    elif judgement.proven:
        state = member_state.proven(state, live, written=judgement.only_written)
    return Transition(_with(state, run, facts, now), judgement)


def _with(state: MemberState, run: Run, facts: MemberFacts, now: float, last_wanted: str = "") -> MemberFacts:
    wanted = facts.wanted or last_wanted or state.pending or facts.live
    return facts._replace(
        state=member_state.wanting(state, run, facts.wave.name, facts.live, wanted, facts.compare, now)
    )


def _must_return(run: Run, facts: MemberFacts) -> bool:
    state = facts.state
    changed = state.has_changed(run, facts.live)
    reverted = facts.wanted == state.before != facts.live and (changed or bool(state.verifying_since))
    # To be `Absent` again is a change like any other.
    return (reverted and state.before != ABSENT.id) or (changed and run.rolling_back and facts.can_return)


def _may_take(policy: Policy, run: Run, facts: MemberFacts, promotion: Promotion, now: float) -> bool:
    """A promotion may be older than the run, the policy, the window and the inputs, so each is checked."""
    if facts.wave.closed_until(now) and facts.state.failed_revision != facts.live:
        return False
    current = (promotion.pending, promotion.pending_since) == (facts.state.pending, facts.state.pending_since)
    return current and run.open and not (run.halted or policy.paused) and phase(policy, run, facts) in WAITING
