"""What `rollout status` says. It is worked out afresh, so it is never from before a change."""

import collections
import dataclasses
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from addons.core import conditions, objects, selectors
from addons.core.objects import Key, Object
from addons.core.problems import UserError, some
from addons.core.snapshot import Snapshot
from addons.fleet import family
from addons.fleet.addon import Addon
from addons.fleet.delivery.history import History
from addons.fleet.selection import NAMESPACES
from addons.fleet.wire import READY
from addons.report import bars, scope, staging, trees
from addons.report.staging import Staging
from addons.rollout import policy, progress, run, views, wire
from addons.rollout.members import Group, Member
from addons.rollout.progress import Progress
from addons.rollout.wire import Reason
from addons.tenancy.config import Config

# A cluster is in the first of these that it belongs to.
_STATES = {
    Group.FAILED: "failed",
    Group.NEW: "new",
    Group.UNTRIED: "passedOver",
    Group.UNPROVEN: "updating",
    Group.REJECTED: "rejected",
    Group.PENDING: "pending",
    Group.UNKNOWN: "unknown",
}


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

    @property
    def has_ended(self) -> bool:
        """Whether waiting longer is of no use. A rollback that is under way is seen through."""
        stopped = self.reason in (Reason.COMPLETE, Reason.HALTED, Reason.ROLLED_BACK, Reason.UNSUPPORTED)
        return stopped and not self.rolling_back


def of(addons: Sequence[Addon], fleet: Snapshot, name: str, tenancy: Config | None = None) -> Standing:
    """The snapshot must hold every namespace."""
    for view in (
        views.ROLLOUTS,
        NAMESPACES,
        *(each.views.profiles for each in addons if not each.is_of_family),
    ):
        if fleet.is_forbidden(view):
            raise UserError(f"you may not list {view.kind.name}s, so a change could go unseen")
    for addon, cause in scope.unseen(addons, fleet):
        raise UserError(f"a change to {addon.name} could go unseen: {cause}")
    rollout = fleet.get(views.ROLLOUTS, Key("", name))
    if not rollout or objects.is_deleting(rollout):
        raise UserError(
            f"{wire.ROLLOUT.name} {name} " + ("is being deleted" if rollout else "does not exist")
        )
    playout = trees.Playout(addons, copied := fleet.copy(), fleet, tenancy, assume=False)
    playout.catch_up()
    staged = staging.stage(addons, copied)
    if name not in staged.results:
        faults = (str(each.unplanned) for each in staged.unplanned if objects.key(each.obj) == Key("", name))
        raise UserError(next(faults, f"{wire.ROLLOUT.name} {name} cannot be worked out"))

    ready, found = staged.results[name]
    reason, message, said = ready.reason, ready.message, reported(rollout)
    if said.get("reason") == Reason.UNSUPPORTED:
        # It depends on the flags of `run`.
        reason, message = said["reason"], said["message"]
    elif reason == Reason.COMPLETE and (doubt := next(_doubts(rollout, staged, playout), None)):
        reason, message = Reason.PROGRESSING, f"{doubt}."
    notes = []
    if reason == said.get("reason") == Reason.PROGRESSING and _only_the_controller_sees(rollout, found):
        notes.append(f"The controller last said: {said['message']}")
    if reason != Reason.COMPLETE and playout.written:
        notes.append(f"Tenancy has yet to update {some(sorted(playout.written))}.")
    front = next((each.verdict.tally for each in found if each.reason == reason), None)
    by_name = {addon.name: addon for addon in family.members(addons, staged.snapshot)}
    in_use = [each for each in found if each.addon in by_name]
    return Standing(
        name,
        str(reason),
        message,
        wave=front.wave.name if front else None,
        rolling_back=reason == Reason.HALTED and any(each.verdict.send_back for each in found),
        waves=[wave for each in in_use for wave in _waves(by_name[each.addon], each, staged.snapshot)],
        failures=[
            Failure(each.addon, str(member.cluster), member.marks.cause)
            for each in found
            for member in progress.everyone(each.tallies, Group.CULPRIT)
        ],
        notes=notes,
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
    on_trial = (member for each in found for tally in each.tallies for member in tally(Group.UNPROVEN))
    return any(checked or member.note == staging.UNSEEN_INSTALL for member in on_trial)


def _waves(addon: Addon, found: Progress, snapshot: Snapshot) -> Iterator[bars.Wave]:
    for tally in found.tallies:
        counted = collections.Counter(_state(addon, member, snapshot) for member in tally(Group.ALL))
        if counted or tally.wave.name != wire.LAST_WAVE:
            states = {state: counted[state] for state in bars.STATES}
            yield bars.Wave(addon.name, tally.wave.name, counted.total(), states)


def _state(addon: Addon, member: Member, snapshot: Snapshot) -> str:
    if state := next((state for group, state in _STATES.items() if group in member.groups), None):
        return state
    # A tolerated failure outlasts its run.
    cluster = snapshot.get(addon.views.clusters, member.cluster) if member.marks.failed else None
    live = History(addon, cluster, snapshot).live if cluster else None
    return "failed" if live and live.revision.id == member.marks.failed else "upToDate"
