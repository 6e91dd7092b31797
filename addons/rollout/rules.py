"""Who may go next, and when a run starts, halts and ends. docs/rollout.md gives the rules in outline."""

import dataclasses
import enum
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from addons.core.problems import NAMED
from addons.rollout import changes, evidence, tally
from addons.rollout.approvals import Approval
from addons.rollout.changes import Change
from addons.rollout.evidence import Evidence
from addons.rollout.members import ASIDE, UNTOLD, VERIFYING, WAITING, Member, Phase
from addons.rollout.policy import Policy
from addons.rollout.run import Run
from addons.rollout.tally import Tally


class Wait(enum.Enum):
    """Why no more clusters may go. Where a wave's clusters differ, the first of these is the wave's."""

    NOTHING_LEFT = enum.auto()
    HALT = enum.auto()
    PAUSE = enum.auto()
    MOVE = enum.auto()
    UNSEEN = enum.auto()
    COPY = enum.auto()
    NO_CANARY = enum.auto()
    APPROVAL = enum.auto()
    # The same, because the change was only written in an earlier wave.
    UNPROVABLE = enum.auto()
    SETTLING = enum.auto()
    PROOF = enum.auto()
    WINDOW = enum.auto()
    DEPENDENCY = enum.auto()
    REJECTED = enum.auto()


APPROVABLE = (Wait.NO_CANARY, Wait.APPROVAL, Wait.UNPROVABLE)


class Admission(NamedTuple):
    member: Member
    # It is the first to try some value, though it is not in the first wave. So it gets that wave's soak too.
    canary: bool = False


class RunVerdict(NamedTuple):
    run: Run
    wait: Wait
    # The wave that the wait is about.
    tally: Tally | None = None
    admit: Sequence[Admission] = ()


def decide(policy: Policy, run: Run, tallies: Sequence[Tally], now: float, *, has_canary: bool) -> RunVerdict:
    """The tallies must come from one consistent view, and from `run` as it is given.

    `has_canary` says whether some cluster of the first wave can take part.
    """
    if (after := _advanced(policy, run, tallies, now)) != run or not run.open:
        # Nobody moves until every member has heard of that.
        busy = after.open or any(_has_work(policy, each) for each in tallies)
        return RunVerdict(after, Wait.HALT if after.halted else Wait.SETTLING if busy else Wait.NOTHING_LEFT)
    # Only the first wave with anything left may admit.
    front = next((each for each in tallies if _has_work(policy, each) or each.size(*UNTOLD)), None)
    if run.halted:
        return RunVerdict(run, Wait.HALT, front)
    if policy.paused:
        return RunVerdict(run, Wait.PAUSE, front)
    # While a change is still being copied, a later wave could seem to be the first that has it.
    if front is None or tally.size(tallies, Phase.ARRIVING):
        return RunVerdict(run, Wait.COPY if front else Wait.PROOF, front)
    return _admitting(policy, run, front, Evidence(run, tallies, front), now, has_canary=has_canary)


def _admitting(
    policy: Policy, run: Run, front: Tally, shown: Evidence, now: float, *, has_canary: bool
) -> RunVerdict:
    approval = front.approval if front.approval.until > run.approvals_from else Approval()
    free = front.wave.slots(front.size()) - len(exposed(policy, front))
    verifying, being_fixed = shown.verifying(), shown.being_fixed()
    claimed: set[str] = set()
    admit, waits = [], set()

    def obstacle(member: Member, untried: Change) -> Wait | None:
        since = member.state.pending_since
        if untried and not has_canary and not (approval.untried and since <= approval.until):
            return Wait.NO_CANARY
        if since > approval.until:
            if front.wave.approval:
                return Wait.APPROVAL
            if policy.require_proof and shown.was_only_written(member):
                return Wait.UNPROVABLE
        if front.closed_until and not member.runs_a_failure:
            return Wait.PROOF if member.phase is Phase.FIXING else Wait.WINDOW
        if member.is_blocked:
            return Wait.DEPENDENCY
        if since > now - policy.settle:
            return Wait.SETTLING
        running, risky = (
            member.state.change if member.state.verifying_since else frozenset(),
            _risky(member, untried),
        )
        if not (verifying.isdisjoint(risky - running) and claimed.isdisjoint(risky)):
            return Wait.PROOF
        return Wait.PROOF if member.phase is Phase.PENDING and untried & being_fixed else None

    for member in front.members(*WAITING):
        # One that is unproven or has failed is counted already, so it may always take a fix.
        if member.phase is Phase.PENDING and free <= 0:
            waits.add(Wait.PROOF)
            break
        untried = frozenset() if shown.is_first_wave else shown.untried(member)
        if wait := obstacle(member, untried):
            waits.add(wait)
            continue
        admit.append(Admission(member, canary=bool(untried)))
        claimed |= _risky(member, untried)
        free -= member.phase is Phase.PENDING

    if admit or (waits <= {Wait.WINDOW} and front.size(*VERIFYING, *UNTOLD)):
        return RunVerdict(run, Wait.PROOF, front, admit)
    return RunVerdict(run, min(waits, key=lambda each: each.value, default=Wait.REJECTED), front)


def _risky(member: Member, untried: Change) -> Change:
    """The values that only one cluster may try at a time. A correction may keep some that were rejected.

    Clusters whose risky values differ go side by side.
    """
    return untried.union(*(each & member.state.pending_change for each in member.state.rejections))


def exposed(policy: Policy, wave: Tally) -> list[Member]:
    """Those that `maxUpdating` counts: on an unproven or failed revision, but for tolerated failures."""
    found = [
        each
        for each in wave.members(*VERIFYING, Phase.FIXING, Phase.FAILED, *ASIDE)
        if each.state.verifying_since
    ]
    # One with a fix to take is about to be under verification again.
    failures = [each for each in found if each.runs_a_failure and each.phase is not Phase.FIXING]
    tolerated = {each.cluster for each in failures[: policy.tolerates(wave.size())]}
    return [each for each in found if each.cluster not in tolerated]


def _advanced(policy: Policy, run: Run, tallies: Sequence[Tally], now: float) -> Run:
    if (learnt := evidence.lifting(_recalling(policy, run, tallies, now), tallies)) != run:
        return learnt
    busy = any(_has_work(policy, each) for each in tallies)
    if not run.open:
        return _opened(run, tallies, now) if busy else run
    if run.halted:
        return run.going_on() if _halt_is_over(run, tallies) else run
    if failures := [each for wave in tallies for each in _intolerable(policy, run, wave)]:
        failed = changes.joined(run.failed_changes, (each.state.change for each in failures))
        halted = run.halt(now, roll_back=policy.rolls_back, cause=cause_of(failures))
        return dataclasses.replace(halted, failed_changes=failed)
    return run if busy or tally.size(tallies, *UNTOLD) or _is_moving(tallies) else run.ended()


def taken_over(policy: Policy, tallies: Sequence[Tally], now: float) -> Run:
    """The run that a rollout with no state finds under way, so that a rollback covers all of it."""
    unfinished = [*tally.members(tallies, *WAITING, *VERIFYING, Phase.REJECTED)]
    unfinished += (each for each in tally.members(tallies, Phase.FAILED) if each.rejected)
    left = (each.state.pending_change or each.state.change for each in unfinished)
    fields = changes.fields(frozenset().union(*left))
    proven = (each.state for each in tally.members(tallies) if fields & changes.fields(each.state.tried))
    started = max((each.run for each in proven), default=0)
    if any(each.state.run > started for each in tally.members(tallies)):
        # That one had finished, and must not be rolled back with a later one.
        return Run()
    return _recalling(policy, Run(started, open=True), tallies, now) if started else Run()


def _opened(run: Run, tallies: Sequence[Tally], now: float) -> Run:
    found = tally.members(tallies, *VERIFYING, Phase.FIXING, Phase.FAILED, Phase.PAUSED)
    unsettled = (each.state for each in found if each.rejected or not each.runs_a_failure)
    began = (each.admitted_at or each.verifying_since for each in unsettled if each.verifying_since)
    return dataclasses.replace(run.next(now), inherited=min(began, default=0))


def _recalling(policy: Policy, run: Run, tallies: Sequence[Tally], now: float) -> Run:
    """The run, with a halt that only the clusters remember, as after its rollout was replaced."""
    failures = [each for each in failed_in_run(tallies) if each.rejected]
    # With those gone, what was held at that halt is all that is known of it.
    failures = failures or evidence.rejecting(tallies)[:NAMED]
    latest = max((each.state.rejected_at for each in failures), default=0)
    if latest > max(run.last_halt, run.resumed_at):
        run = run if run.open else _opened(run, tallies, now)
        run = run.halt(latest, roll_back=policy.rolls_back, cause=cause_of(failed_in_run(tallies)))
    elif run.failed_changes or not run.halted or not any(each.state.failed_revision for each in failures):
        return run
    remembered = (change for each in failures for change in each.state.rejections)
    return dataclasses.replace(run, failed_changes=changes.joined(run.failed_changes, remembered))


def _intolerable(policy: Policy, run: Run, wave: Tally) -> list[Member]:
    """Its new failures, if they are past `maxFailures`, or the wave is through and has proven nothing."""
    new = [each for each in wave.failures if each.state.failed_at > run.last_halt and not _is_answered(each)]
    in_this_run = [each for each in new if each.state.took_part(run)]
    if _has_too_many_failures(policy, wave):
        return in_this_run or new
    hope = wave.size(Phase.PROVEN, Phase.WRITTEN, Phase.UPDATING, *WAITING, *UNTOLD)
    return [] if hope else in_this_run


def _is_answered(member: Member) -> bool:
    """Whether a halt had already rejected what it has since failed on."""
    return member.rejected or member.state.change in member.state.rejections


def _halt_is_over(run: Run, tallies: Sequence[Tally]) -> bool:
    """A failed cluster has a fix to try; or any held one has, if none is left; or all is taken back."""
    if tally.size(tallies, *UNTOLD):
        return False
    corrected = [each for each in tally.members(tallies, *WAITING) if each.state.rejected_at >= run.last_halt]
    still_failed = any(each.rejected or each.phase is Phase.FAILED for each in failed_in_run(tallies))
    if any(each.state.failed_revision or not still_failed for each in corrected):
        return True
    if still_failed or _is_moving(tallies) or (run.rolling_back and any(not_returned(run, tallies))):
        return False
    return not any(each.rejected for each in tally.members(tallies, Phase.REJECTED, *VERIFYING, *ASIDE))


def rejects_only_what_waited(run: Run, tallies: Sequence[Tally]) -> bool:
    """Whether something is still rejected, though no cluster asks for a value that failed."""
    is_undone = run.halted and not run.cause
    if is_undone or not run.failed_changes or tally.size(tallies, *UNTOLD):
        return False
    failed = frozenset[str]().union(*run.failed_changes)
    held = [each.state for each in tally.members(tallies) if each.rejected or each.phase is Phase.FAILED]
    return bool(held) and all(each.pending and failed.isdisjoint(each.pending_change) for each in held)


def failed_in_run(tallies: Iterable[Tally]) -> Iterator[Member]:
    """Those that have failed, and have no fix to take."""
    for wave in tallies:
        yield from (
            each for each in (*wave.failures, *wave.members(Phase.RETURNING)) if each.state.failed_revision
        )
        yield from (each for each in wave.members(*ASIDE) if each.state.failed_revision)


def cause_of(failures: Iterable[Member]) -> str:
    return "; ".join(
        f"{each.cluster} failed: {each.state.cause}" for each in itertools.islice(failures, NAMED)
    )


def not_returned(run: Run, tallies: Iterable[Tally]) -> Iterator[Member]:
    """Those that still run, or may run, something that the run gave them."""
    for each in tally.members(tallies):
        if each.state.has_changed(run, each.live) or (
            each.state.took_part(run) and each.state.verifying_since
        ):
            yield each


def _is_moving(tallies: Sequence[Tally]) -> bool:
    """A move pauses every cluster, and must end neither a run nor a halt."""
    paused = tally.size(tallies, Phase.PAUSED)
    interrupted = any(
        each.state.verifying_since and not each.runs_a_failure
        for each in tally.members(tallies, Phase.PAUSED)
    )
    return interrupted or 0 < paused == tally.size(tallies)


def _has_too_many_failures(policy: Policy, wave: Tally) -> bool:
    return len(wave.failures) > policy.tolerates(wave.size())


def _has_work(policy: Policy, wave: Tally) -> bool:
    if wave.size(*WAITING, *VERIFYING, Phase.REJECTED) or _has_too_many_failures(policy, wave):
        return True
    return any(each.rejected for each in wave.members(Phase.FAILED))
