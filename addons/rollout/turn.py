"""One cluster's turn: it catches up with the run, goes back or uses its permit, and has its trial judged."""

import dataclasses
from collections.abc import Callable
from typing import NamedTuple

from addons.rollout import changes, marks
from addons.rollout.marks import Compare, MemberState
from addons.rollout.members import WAITING, Phase
from addons.rollout.policy import Policy, Wave
from addons.rollout.run import Run
from addons.rollout.verification import Finding
from addons.rollout.views import Promotion


class Facts(NamedTuple):
    """Of a cluster that has a live revision. Revisions are named by their ids."""

    marks: MemberState
    wave: Wave
    live: str
    # What it would render. None if that cannot be told.
    wanted: str | None
    compare: Compare
    # Whether `marks.before` can be put back.
    can_return: bool
    # Its live revision is one that it went back to.
    returned: bool = False
    # Why it must keep its live revision, if so.
    aside: Phase | None = None


class Turn(NamedTuple):
    facts: Facts
    # None if there was no trial to judge.
    finding: Finding | None = None


def phase(policy: Policy, run: Run, facts: Facts) -> Phase:
    noted = facts.marks
    if facts.aside:
        return facts.aside
    if _must_return(run, facts):
        return Phase.RETURNING
    if noted.pending and facts.wanted and not is_rejected(policy, run, facts):
        if not noted.trial:
            return Phase.PENDING
        if _may_skip_trial(run, facts):
            return Phase.FIXING
    if noted.failed == facts.live:
        return Phase.FAILED
    if noted.trial:
        return Phase.RETURNING if facts.returned else Phase.UPDATING
    if not facts.wanted:
        return Phase.PASSED_OVER
    if noted.pending:
        return Phase.FAILED if noted.failed else Phase.REJECTED
    if noted.has_changed(run, facts.live):
        return Phase.WRITTEN if noted.written else Phase.PROVEN
    return Phase.UP_TO_DATE


def _may_skip_trial(run: Run, facts: Facts) -> bool:
    """A fix needs no place within `maxUpdating`, so it is only for a cluster that is at risk already.

    One that is going back, or has lost its record, is probably well. A whole wave may be so at once.
    """
    noted = facts.marks
    has_failed_values = any(each <= noted.change for each in run.failed)
    return bool(noted.admitted_at) or noted.failed == facts.live or has_failed_values


def is_rejected(policy: Policy, run: Run, facts: Facts) -> bool:
    noted = facts.marks
    if not noted.pending:
        return bool(noted.trial) and noted.change in noted.rejections
    # Somebody must be able to try a correction, and these are the clusters that are there to be risked.
    went_back = noted.before == facts.live
    had_taken = noted.took_part(run) and (went_back or any(each & noted.change for each in noted.rejections))
    has_had = noted.withdrawn | noted.change | noted.tried
    spreads = any((each & noted.pending_change) - has_had for each in run.failed)
    risked = facts.wave == policy.waves[0] or ((had_taken or bool(noted.failed)) and not spreads)
    return noted.rejects(noted.pending_change, correcting=risked and facts.aside is not Phase.NEW)


def notice(run: Run, facts: Facts, now: float) -> Facts:
    noted, proven = facts.marks, facts.marks.last_proven(facts.live)
    # Whoever marked it may not have known these.
    if noted.trial and not noted.change and not facts.returned:
        noted = dataclasses.replace(noted, change=facts.compare(proven, facts.live))
    may_hide = changes.is_cut_down(noted.pending_change) and (run.failed or noted.rejections)
    if noted.pending and (may_hide or not noted.pending_change):
        change = facts.compare(proven, noted.pending)
        noted = dataclasses.replace(noted, pending_change=change or noted.pending_change)
    if facts.aside is Phase.NEW:
        # It is denied only what has failed, and not whatever it was waiting for at a halt.
        noted = dataclasses.replace(noted, pending_change=frozenset())
    return _with(marks.caught_up(noted, run, facts.live, now), run, facts, now)


def take(
    policy: Policy,
    run: Run,
    facts: Facts,
    permit: Promotion | None,
    judge: Callable[[MemberState], Finding],
    now: float,
) -> Turn:
    """`facts` are as noticed. `judge` says how the trial of their live revision stands."""
    noted, live = facts.marks, facts.live
    if facts.aside:
        return Turn(facts)
    started = Finding("its values are not written yet", again=1)
    if _must_return(run, facts):
        # What it got since the halt, while it was exempt, may be the fix.
        if run.rolling_back and noted.trial <= run.last_halt:
            noted = marks.rejecting(noted, run, facts.compare(noted.before, live))
        back = facts._replace(live=noted.before, returned=True)
        return Turn(
            _with(marks.returned(noted, now), run, back, now, last_wanted=noted.pending or live), started
        )
    if permit and _may_take(policy, run, facts, permit):
        taken = marks.admitted(noted, run, live, now, canary=permit.canary or facts.wave == policy.waves[0])
        return Turn(facts._replace(marks=taken, live=noted.pending, returned=False), started)
    if not noted.trial or (noted.failed == live and not facts.returned):
        return Turn(facts)
    finding = judge(noted)
    if finding.failed:
        noted = marks.failed(noted, live, finding.cause, now)
    elif finding.proven:
        noted = marks.proven(noted, live, written=finding.only_written)
    return Turn(_with(noted, run, facts, now), finding)


def _with(noted: MemberState, run: Run, facts: Facts, now: float, last_wanted: str = "") -> Facts:
    wanted = facts.wanted or last_wanted or noted.pending or facts.live
    return facts._replace(
        marks=marks.wanting(noted, run, facts.wave.name, facts.live, wanted, facts.compare, now)
    )


def _must_return(run: Run, facts: Facts) -> bool:
    noted = facts.marks
    changed = noted.has_changed(run, facts.live)
    reverted = facts.wanted == noted.before != facts.live and (changed or bool(noted.trial))
    return reverted or (changed and run.rolling_back and facts.can_return)


def _may_take(policy: Policy, run: Run, facts: Facts, permit: Promotion) -> bool:
    """A permit may be older than the run, the policy and the inputs, so each is asked again."""
    current = (permit.pending, permit.pending_since) == (facts.marks.pending, facts.marks.pending_since)
    return current and run.open and not (run.halted or policy.paused) and phase(policy, run, facts) in WAITING
