"""How far a rollout has come: the rules' verdict for each addon, and that in words."""

import dataclasses
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from addons.api.wire import RolloutReason
from addons.core import objects
from addons.core.problems import NAMED, some
from addons.rollout import rules, tally
from addons.rollout.approvals import Approval
from addons.rollout.members import ASIDE, UNTOLD, VERIFYING, WAITING, Member, Phase
from addons.rollout.policy import Policy
from addons.rollout.rules import RunVerdict, Wait
from addons.rollout.run import Run
from addons.rollout.tally import Tally

# Makes an approval later than the start or the halt that it follows.
_TICK = 0.001
_TAKING_PART = (*WAITING, *VERIFYING, Phase.PROVEN, Phase.WRITTEN, Phase.FAILED, Phase.REJECTED)
_REASONS = {
    Wait.HALT: RolloutReason.HALTED,
    Wait.REJECTED: RolloutReason.HALTED,
    Wait.UNSEEN: RolloutReason.UNSUPPORTED,
    Wait.PAUSE: RolloutReason.PAUSED,
    Wait.NO_CANARY: RolloutReason.NO_CANARY,
    Wait.APPROVAL: RolloutReason.AWAITING_APPROVAL,
    Wait.UNPROVABLE: RolloutReason.AWAITING_APPROVAL,
    Wait.WINDOW: RolloutReason.WAITING_FOR_WINDOW,
}


class Progress(NamedTuple):
    addon: str
    tallies: list[Tally]
    verdict: RunVerdict
    reason: RolloutReason
    message: str

    @property
    def run(self) -> Run:
        """What to remember."""
        run, _, front, admit = self.verdict
        return dataclasses.replace(run, wave=front.wave.name) if front and (admit or not run.wave) else run

    @property
    def is_blocked(self) -> bool:
        """Whether it waits for something that neither a timeout nor an expected step will end."""
        _, wait, front, admit = self.verdict
        verifying = tally.size(self.tallies, *VERIFYING, Phase.FIXING)
        idle = wait is Wait.PROOF and not admit and not (front and verifying)
        if wait is Wait.DEPENDENCY and front:
            return any(each.is_stranded for each in front.members(*WAITING))
        return idle or wait in (Wait.MOVE, Wait.UNSEEN, Wait.COPY, Wait.NO_CANARY)

    @property
    def is_returning(self) -> bool:
        return self.verdict.run.rolling_back and tally.size(self.tallies, Phase.RETURNING) > 0

    @property
    def approval(self) -> Approval | None:
        """The value that approves what is pending in the waiting wave now, and nothing that comes later."""
        front = self.verdict.tally
        if self.verdict.wait not in rules.APPROVABLE or not front:
            return None
        times = (each.state.pending_since for each in front.members(*WAITING))
        until = max(self.verdict.run.approvals_from + _TICK, *times)
        return Approval(until, untried=self.verdict.wait is Wait.NO_CANARY)

    @property
    def failures(self) -> list[Member]:
        """The first few."""
        return list(itertools.islice(rules.failed_in_run(self.tallies), NAMED))


def of(
    policy: Policy, addon: str, run: Run, tallies: list[Tally], now: float, *, moved: bool, has_canary: bool
) -> Progress:
    verdict = rules.decide(policy, run, tallies, now, has_canary=has_canary)
    reached = next((each for each in tallies if each.wave.name == run.wave), None)
    if moved and run.open and reached and not reached.size(*_TAKING_PART):
        # A wave whose clusters have not arrived yet is not an empty one.
        verdict = RunVerdict(run, Wait.MOVE, reached)
    if verdict.wait is Wait.NOTHING_LEFT:
        return Progress(addon, tallies, verdict, *_idle(tallies))
    if verdict.wait is Wait.HALT:
        heard = (verdict.run.started, verdict.run.last_halt) == (run.started, run.last_halt)
        return Progress(addon, tallies, verdict, *_halted(policy, verdict.run, tallies, heard=heard))
    reason = (
        RolloutReason.HALTED if verdict.run.halted else _REASONS.get(verdict.wait, RolloutReason.PROGRESSING)
    )
    return Progress(addon, tallies, verdict, reason, _message(policy, verdict, tallies))


def taking_over(addon: str, run: Run, tallies: list[Tally]) -> Progress:
    """Nothing is decided until the members have heard of the run."""
    reason = RolloutReason.HALTED if run.halted else RolloutReason.PROGRESSING
    return Progress(
        addon, tallies, RunVerdict(run, Wait.SETTLING), reason, "it takes over a run that is under way"
    )


def unseen(addon: str, run: Run, cause: str) -> Progress:
    """Its clusters have no statuses, which says nothing of them. So its run stays as it is."""
    return Progress(addon, [], RunVerdict(run, Wait.UNSEEN), _REASONS[Wait.UNSEEN], cause)


def _idle(tallies: Sequence[Tally]) -> tuple[RolloutReason, str]:
    if unknown := _noted(tally.members(tallies, *UNTOLD)):
        return RolloutReason.PROGRESSING, f"waiting for {unknown}"
    if held := _noted(filter(_is_held, tally.members(tallies, Phase.NEW, Phase.FAILED, *ASIDE))):
        return RolloutReason.CLUSTERS_HELD, f"a change is waiting or unproven on {held}"
    in_error = [each for each in tally.members(tallies, *ASIDE) if each.in_error]
    if in_error and len(in_error) == tally.size(tallies):
        # As after a slip in a profile. That starts no run, and is no success either.
        return RolloutReason.PROGRESSING, f"every cluster is left out: {_noted(in_error)}"
    return RolloutReason.COMPLETE, "nothing is left to take" + (
        f"; left out {_noted(in_error)}" if in_error else ""
    )


def _is_held(member: Member) -> bool:
    if member.phase is Phase.FAILED:
        return member.in_error
    return (
        member.rejected
        if member.phase is Phase.NEW
        else bool(member.state.pending or member.state.verifying_since)
    )


def _halted(policy: Policy, run: Run, tallies: Sequence[Tally], *, heard: bool) -> tuple[RolloutReason, str]:
    """Until the members have `heard` of a halt, none can say whether it has to go back."""
    cause = rules.cause_of(rules.failed_in_run(tallies)) or run.cause
    because = f" because {cause}" if cause else ""
    cure = _cure(run, tallies)
    if not (run.rolling_back and heard):
        return RolloutReason.HALTED, f"halted{because}. {cure}"
    lost = (each for each in tally.members(tallies) if each.is_lost)
    # One that failed under another rollout may be no part of this run.
    failed = (each for wave in tallies for each in rules.exposed(policy, wave) if each.runs_a_failure)
    if left := _noted(rules.not_returned(run, tallies)) or _noted(itertools.chain(failed, lost)):
        return (
            RolloutReason.HALTED,
            f"rolling back{_versions(tallies)}{because}. Not back yet: {left}. {cure}",
        )
    return RolloutReason.ROLLED_BACK, f"rolled back{_versions(tallies)}{because}. {cure}"


def _cure(run: Run, tallies: Sequence[Tally]) -> str:
    if rules.rejects_only_what_waited(run, tallies):
        return "What failed is withdrawn, but the halt also rejected a waiting change. Resume to release that"
    return "Revert or correct the change, or resume"


def _versions(tallies: Sequence[Tally]) -> str:
    pairs = {each.versions for each in tally.members(tallies) if each.versions}
    left = some(sorted({left for left, back in pairs if left not in ("", back)}))
    back = some(sorted({back for _, back in pairs}))
    return f" from version {left} to {back}" if left else back and f" to its earlier values at version {back}"


def _message(policy: Policy, verdict: RunVerdict, tallies: Sequence[Tally]) -> str:
    front = verdict.tally
    wave = f"wave {front.wave.name}" if front else "the run"
    match verdict.wait:
        case Wait.REJECTED if front:
            stuck = list(front.members(Phase.FAILED, Phase.REJECTED))
            names = ", ".join(str(each.cluster) for each in stuck[:NAMED])
            cause = rules.cause_of(rules.failed_in_run(tallies))
            cure = _cure(verdict.run, tallies)
            return f"{wave} is left with rejected revisions ({names}){f'; {cause}' if cause else ''}. {cure}"
        case Wait.PAUSE:
            return "spec.paused is set"
        case Wait.MOVE:
            return f"it was moved, and waits for the clusters of {wave}. If they are not coming, resume"
        case Wait.COPY:
            return f"waiting for {_noted(tally.members(tallies, Phase.ARRIVING))}"
        case Wait.NO_CANARY:
            unable = _noted(tallies[0].members())
            return (
                f"{wave} has a change that no cluster has tried, and wave {tallies[0].wave.name} has no "
                f"cluster that can take part{f': {unable}' if unable else ''}. "
                "Give it one, or approve the change as untried"
            )
        case Wait.APPROVAL if front and front.opening:
            return f"{wave} is waiting for approval, and its window opens at {front.opening}"
        case Wait.APPROVAL:
            return f"{wave} is waiting for approval"
        case Wait.WINDOW if front:
            return f"{wave} is waiting for its window, which opens at {front.opening}"
        case Wait.UNPROVABLE:
            return (
                f"{wave} is waiting for approval, since the change was only written before it: there is "
                "neither an install nor a check. Add a check, or set spec.requireProof to false"
            )
        case Wait.SETTLING if front:
            until = objects.timestamp(settled_at(policy, front))
            return f"{wave} starts when the change has settled, at {until}"
        case Wait.DEPENDENCY if front:
            blocked = (each for each in front.members(*WAITING) if each.is_blocked)
            return f"{wave} is waiting for {_noted(blocked)}"
        case Wait.PROOF if awaited := _noted(_awaited(policy, front, tallies)):
            return f"{wave} is waiting for {awaited}"
    return f"{wave} is under way"


def _awaited(policy: Policy, front: Tally | None, tallies: Sequence[Tally]) -> Iterator[Member]:
    own = [*rules.exposed(policy, front), *front.members(Phase.UNKNOWN)] if front else []
    elsewhere = (
        each for each in tally.members(tallies, *VERIFYING, Phase.PAUSED) if each.state.verifying_since
    )
    return iter(own) if own else itertools.chain(elsewhere, tally.members(tallies, Phase.UNKNOWN))


def settled_at(policy: Policy, front: Tally) -> float:
    free = (each for each in front.members(*WAITING) if not each.is_blocked)
    return min(each.state.pending_since for each in free) + policy.settle


def _noted(members: Iterable[Member]) -> str:
    """The first few, each with what it lacks."""
    notes = ((each.cluster, each.note or each.state.cause) for each in itertools.islice(members, NAMED))
    return "; ".join(f"{cluster} ({note})" if note else str(cluster) for cluster, note in notes)
