"""What `rollout status` says. It is worked out afresh, so it is never from before a change."""

import collections
import dataclasses
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from addons.api import wire
from addons.api.wire import RolloutReason
from addons.core import objects, selectors
from addons.core.objects import CLUSTER, Key, Object
from addons.core.problems import UserError, some
from addons.core.snapshot import Snapshot
from addons.preview import forecast, scope, staging, trees
from addons.preview.settings import CANNOT_TELL
from addons.rollout import policy, run, status, views
from addons.rollout.members import ASIDE, UNTOLD, VERIFYING, WAITING, Member, Phase
from addons.rollout.progress import Progress
from addons.rollout.status import RolloutResult, reported
from addons.rollout.tally import members
from addons.targets.model import ConfigModel
from addons.targets.selection import NAMESPACES
from addons.tenancy.config import Config

# In the order in which they are told.
_STATES = {
    **dict.fromkeys((Phase.PROVEN, Phase.WRITTEN, Phase.UP_TO_DATE), "upToDate"),
    Phase.NEW: "new",
    **dict.fromkeys(VERIFYING, "updating"),
    Phase.FAILED: "failed",
    Phase.REJECTED: "rejected",
    **dict.fromkeys(WAITING, "pending"),
    **dict.fromkeys(ASIDE, "passedOver"),
    **dict.fromkeys(UNTOLD, "unknown"),
}
_ENDS = (
    RolloutReason.COMPLETE,
    RolloutReason.CLUSTERS_HELD,
    RolloutReason.HALTED,
    RolloutReason.ROLLED_BACK,
    RolloutReason.UNSUPPORTED,
)


class WaveStatus(NamedTuple):
    addon: str
    name: str
    clusters: int
    # Each cluster is in one state.
    states: Mapping[str, int]
    # When its window next opens, if that is closed.
    opens_at: str | None = None


class Failure(NamedTuple):
    addon: str
    cluster: str
    cause: str


@dataclasses.dataclass(frozen=True)
class RolloutStatus:
    name: str
    reason: str
    message: str
    # The one that the message is about.
    wave: str | None
    rolling_back: bool
    waves: list[WaveStatus]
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
    only: Collection[str] = (),
) -> RolloutStatus:
    """The snapshot must hold every namespace. `only` narrows the answer to some addons."""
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
    foreseen = forecast.forecast(models, copied)
    staged = staging.stage(foreseen, workload_checks=workload_checks)
    if name not in staged.results:
        raise UserError(str(staged.unplanned.get(name) or f"{wire.ROLLOUT.name} {name} cannot be worked out"))

    ready, found = _narrowed(name, staged.results[name], only)
    reason, message, said = ready.reason, ready.message, reported(rollout)
    if said.get("reason") == RolloutReason.UNSUPPORTED:
        # It depends on the flags of `run`.
        reason, message = said["reason"], said["message"]
    elif reason == RolloutReason.COMPLETE and (
        doubt := next(_doubts(rollout, fleet, staged, playout, only), None)
    ):
        reason, message = RolloutReason.PROGRESSING, f"{doubt}."
    others = (each for each in found if each.reason != RolloutReason.COMPLETE and each.message not in message)
    notes = [f"{each.addon}: {each.message}." for each in others]
    if reason == said.get("reason") == RolloutReason.PROGRESSING and _only_the_controller_sees(
        rollout, found
    ):
        notes.append(f"The controller last said: {said['message']}")
    if reason != RolloutReason.COMPLETE and playout.written:
        notes.append(f"Tenancy has yet to update {some(sorted(playout.written))}.")
    front = next((each.verdict.tally for each in found if each.reason == reason), None)
    names = {addon.name for addon in foreseen.addons}
    waves: list[WaveStatus] = []
    failures: list[Failure] = []
    for each in found:
        waves += _waves(each) if each.addon in names else ()
        failures += (Failure(each.addon, str(member.cluster), member.state.cause) for member in each.failures)
    return RolloutStatus(
        name,
        str(reason),
        message,
        wave=front.wave.name if front else None,
        rolling_back=reason == RolloutReason.HALTED and any(each.is_returning for each in found),
        waves=waves,
        failures=failures,
        notes=notes,
        running=any(each.run.open for each in found),
    )


def _narrowed(name: str, result: RolloutResult, only: Collection[str]) -> RolloutResult:
    ready, found = result
    # What is wrong with the rollout itself concerns every addon.
    is_general = ready.reason not in {RolloutReason.COMPLETE, *(each.reason for each in found)}
    if not only or (is_general and not found):
        return result
    for unknown in sorted(set(only) - {each.addon for each in found}):
        has = ", ".join(each.addon for each in found) or "none"
        raise UserError(
            f"{wire.ROLLOUT.name} {name} governs no addon {unknown!r} on any cluster; it has {has}"
        )
    chosen = [each for each in found if each.addon in only]
    return RolloutResult(ready if is_general else status.ready(chosen), chosen)


def _doubts(
    rollout: Object, fleet: Snapshot, staged: staging.Staging, playout: trees.Playout, only: Collection[str]
) -> Iterator[str]:
    """Why a rollout with nothing left to take is not known to be complete."""
    rules = policy.of(rollout)
    selector = rules.cluster_selector
    for key, fault in staged.unplanned_targets.items():
        cluster = fleet.whole(CLUSTER, key)
        if not cluster or selectors.matches(selector, objects.labels(cluster)):
            yield str(fault)
    yield from playout.unplanned
    if not reported(rollout):
        yield "The controller has yet to report on this spec"
    if wire.UNDO_ANNOTATION in objects.annotations(rollout):
        yield "The controller has yet to take up an undo"
    # Until then the next change would join this run, and a rollback would take both back.
    running = (addon for addon, each in run.state_of(rollout).runs.items() if each.open)
    if any(rules.covers(addon) and (not only or addon in only) for addon in running):
        yield "The controller has yet to end the run"


def _only_the_controller_sees(rollout: Object, found: Sequence[Progress]) -> bool:
    checked = any(check.is_workload for check in policy.of(rollout).checks)
    for each in found:
        if any(checked or member.has_unseen_install for member in members(each.tallies, *VERIFYING)):
            return True
    return False


def _waves(found: Progress) -> Iterator[WaveStatus]:
    for tally in found.tallies:
        counted = collections.Counter(map(_state, tally.members()))
        if counted or tally.wave.name != wire.LAST_WAVE:
            states = {state: counted[state] for state in _STATES.values()}
            opens_at = objects.timestamp(tally.closed_until) if tally.closed_until else None
            yield WaveStatus(found.addon, tally.wave.name, counted.total(), states, opens_at)


def _state(member: Member) -> str:
    untouched = not (member.state.pending or member.state.verifying_since or member.in_error)
    return "upToDate" if member.phase in ASIDE and untouched else _STATES[member.phase]


def with_doubt(off: RolloutStatus, on: RolloutStatus, doubt: str) -> RolloutStatus:
    """`off` and `on` are the answers with the settings that are not known taken as off, and as on."""
    if off.reason == on.reason:
        return off
    message = f"It is {off.reason} or {on.reason}: that {doubt}."
    return dataclasses.replace(off, reason=CANNOT_TELL, message=message)
