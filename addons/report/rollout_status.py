"""What `rollout status` says. It is worked out afresh, so it is never from before a change."""

import collections
import dataclasses
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from addons.api import wire
from addons.api.wire import READY, RolloutReason
from addons.core import conditions, objects, selectors
from addons.core.objects import Key, Object
from addons.core.problems import UserError, some
from addons.core.snapshot import Snapshot
from addons.preview import scope, staging, trees
from addons.preview.staging import Staging
from addons.report import bars
from addons.rollout import policy, run, views
from addons.rollout.members import ASIDE, UNTOLD, VERIFYING, WAITING, Member, Phase
from addons.rollout.progress import Progress
from addons.targets.addon import addons_in_use
from addons.targets.model import ConfigModel
from addons.targets.selection import NAMESPACES
from addons.tenancy.config import Config

_STATES = {
    **dict.fromkeys((Phase.PROVEN, Phase.WRITTEN, Phase.UP_TO_DATE), "upToDate"),
    **dict.fromkeys(VERIFYING, "updating"),
    **dict.fromkeys(WAITING, "pending"),
    **dict.fromkeys(ASIDE, "passedOver"),
    **dict.fromkeys(UNTOLD, "unknown"),
    Phase.FAILED: "failed",
    Phase.REJECTED: "rejected",
    Phase.NEW: "new",
}
_ENDS = (
    RolloutReason.COMPLETE,
    RolloutReason.CLUSTERS_HELD,
    RolloutReason.HALTED,
    RolloutReason.ROLLED_BACK,
    RolloutReason.UNSUPPORTED,
)


class Failure(NamedTuple):
    addon: str
    cluster: str
    cause: str


@dataclasses.dataclass(frozen=True)
class Standing:
    name: str
    reason: str
    message: str
    # The one that the message is about.
    wave: str | None
    rolling_back: bool
    waves: list[bars.Wave]
    failures: list[Failure]
    notes: list[str]
    # Some addon's run is open.
    running: bool

    @property
    def has_ended(self) -> bool:
        """Whether waiting longer is of no use. A rollback that is under way is seen through."""
        stopped = self.reason in _ENDS or (self.reason == RolloutReason.NO_CANARY and not self.running)
        return stopped and not self.rolling_back


def of(
    models: Sequence[ConfigModel],
    fleet: Snapshot,
    name: str,
    tenancy: Config | None = None,
    *,
    workload_checks: bool = True,
) -> Standing:
    """The snapshot must hold every namespace."""
    for view in (
        views.ROLLOUTS,
        NAMESPACES,
        *(each.views.profiles for each in models if not each.is_optional),
    ):
        if fleet.is_forbidden(view):
            raise UserError(f"you may not list {view.kind.name}s, so a change could go unseen")
    for addon, cause in scope.unseen(models, fleet):
        raise UserError(f"a change to {addon.name} could go unseen: {cause}")
    rollout = fleet.get(views.ROLLOUTS, Key("", name))
    if not rollout or objects.is_deleting(rollout):
        raise UserError(
            f"{wire.ROLLOUT.name} {name} " + ("is being deleted" if rollout else "does not exist")
        )
    playout = trees.Playout(models, copied := fleet.copy(), fleet, tenancy, assume=False)
    playout.catch_up()
    staged = staging.stage(models, copied, workload_checks=workload_checks)
    if name not in staged.results:
        faults = (str(each.unplanned) for each in staged.unplanned if objects.key(each.obj) == Key("", name))
        raise UserError(next(faults, f"{wire.ROLLOUT.name} {name} cannot be worked out"))

    ready, found = staged.results[name]
    reason, message, said = ready.reason, ready.message, reported(rollout)
    if said.get("reason") == RolloutReason.UNSUPPORTED:
        # It depends on the flags of `run`.
        reason, message = said["reason"], said["message"]
    elif reason == RolloutReason.COMPLETE and (doubt := next(_doubts(rollout, staged, playout), None)):
        reason, message = RolloutReason.PROGRESSING, f"{doubt}."
    notes = []
    if reason == said.get("reason") == RolloutReason.PROGRESSING and _only_the_controller_sees(
        rollout, found
    ):
        notes.append(f"The controller last said: {said['message']}")
    if reason != RolloutReason.COMPLETE and playout.written:
        notes.append(f"Tenancy has yet to update {some(sorted(playout.written))}.")
    front = next((each.verdict.tally for each in found if each.reason == reason), None)
    names = {addon.name for addon in addons_in_use(models, staged.snapshot)}
    return Standing(
        name,
        str(reason),
        message,
        wave=front.wave.name if front else None,
        rolling_back=reason == RolloutReason.HALTED and any(each.is_returning for each in found),
        waves=[wave for each in found if each.addon in names for wave in _waves(each)],
        failures=[
            Failure(each.addon, str(member.cluster), member.state.cause)
            for each in found
            for member in each.failures
        ],
        notes=notes,
        running=any(each.run.open for each in found),
    )


def reported(rollout: Object) -> Object:
    """The stored Ready condition, if it is about this spec."""
    said = conditions.get(rollout.get("status"), READY) or {}
    return said if said.get("observedGeneration") == objects.generation(rollout) else {}


def _doubts(rollout: Object, staged: Staging, playout: trees.Playout) -> Iterator[str]:
    """Why a rollout with nothing left to take is not known to be complete."""
    rules = policy.of(rollout)
    selector = rules.cluster_selector
    for step in staged.unplanned:
        if not wire.ROLLOUT.describes(step.obj) and selectors.matches(selector, objects.labels(step.obj)):
            yield str(step.unplanned)
    yield from playout.unplanned
    if not reported(rollout):
        yield "The controller has yet to report on this spec"
    if wire.UNDO_ANNOTATION in objects.annotations(rollout):
        yield "The controller has yet to take up an undo"
    # Until then the next change would join this run, and a rollback would take both back.
    if any(each.open and rules.covers(addon) for addon, each in run.state_of(rollout).runs.items()):
        yield "The controller has yet to end the run"


def _only_the_controller_sees(rollout: Object, found: Sequence[Progress]) -> bool:
    checked = any(check.is_workload for check in policy.of(rollout).checks)
    verifying = (member for each in found for tally in each.tallies for member in tally.members(*VERIFYING))
    return any(checked or member.note == staging.UNSEEN_INSTALL for member in verifying)


def _waves(found: Progress) -> Iterator[bars.Wave]:
    for tally in found.tallies:
        counted = collections.Counter(map(_state, tally.members()))
        if counted or tally.wave.name != wire.LAST_WAVE:
            states = {state: counted[state] for state in bars.STATES}
            yield bars.Wave(found.addon, tally.wave.name, counted.total(), states)


def _state(member: Member) -> str:
    untouched = not (member.state.pending or member.state.verifying_since or member.in_error)
    return "upToDate" if member.phase in ASIDE and untouched else _STATES[member.phase]
