"""Where the rollouts stand once they have noticed all that a snapshot holds, by their controllers' own plans.

A preview promotes and verifies nothing, and no value is taken as written. So nothing counts as admitted,
proven or failed until the real controller has recorded it.
"""

import datetime
from collections.abc import Sequence
from typing import NamedTuple

from addons.controllers import parts
from addons.controllers.rollout import RolloutController
from addons.core import objects
from addons.core.controller import Controller
from addons.core.objects import Key
from addons.core.plan import Verb, Write
from addons.core.problems import Finding
from addons.core.snapshot import Snapshot, Step
from addons.preview import outlook, simulator
from addons.preview.forecast import Forecast
from addons.rollout import run, views
from addons.rollout.status import RolloutResult
from addons.targets.target import split_key
from addons.targets.views import REVISIONS

# A request, the end of a halt and the start or end of a run take one each.
_MOST_ROUNDS = 10
_TICK = 0.01


class Staging(NamedTuple):
    # By name. A rollout that is being deleted, or cannot be planned, has none.
    results: dict[str, RolloutResult]
    # By name, why a rollout cannot be planned.
    unplanned: dict[str, Finding]
    # By Cluster, why one of its targets cannot be planned.
    unplanned_targets: dict[Key, Finding]


def stage(foreseen: Forecast, *, adopting: bool = False, workload_checks: bool = True) -> Staging:
    """With `adopting`, what a cluster has is first stored as its live revision, if it is not yet."""
    snapshot = foreseen.snapshot.copy()
    targets = [parts.controllers(model, foreseen.models).targets for model in foreseen.models]
    rollouts = RolloutController(foreseen.models, workload_checks=workload_checks)
    names = [objects.key(each) for each in snapshot.all(views.ROLLOUTS) if not objects.is_deleting(each)]
    if adopting:
        _add_finalizers(snapshot, rollouts, names)
        _run_targets(snapshot, targets, _revision_writes)
    for _ in range(_MOST_ROUNDS):
        before = _states(snapshot)
        faults = _run_targets(snapshot, targets, _gates_writes)
        taken = simulator.run(snapshot, rollouts, names, _all_but_status)
        if _states(snapshot) == before:
            break
    staged = Staging({}, {}, faults)
    for key, (*_, last) in taken.items():
        if last.unplanned:
            staged.unplanned[key.name] = last.unplanned
        elif isinstance(last.plan.result, RolloutResult):
            staged.results[key.name] = last.plan.result
    return staged


def _add_finalizers(snapshot: Snapshot, controller: Controller, names: Sequence[Key]) -> None:
    """A rollout marks no cluster until it has its finalizer."""
    for key in names:
        if (rollout := snapshot.whole(controller.view.kind, key)) and not objects.finalizers(rollout):
            snapshot.put(objects.with_metadata(rollout, finalizers=[controller.finalizer]))


def _run_targets(
    snapshot: Snapshot, controllers: Sequence[Controller], played: simulator.Played
) -> dict[Key, Finding]:
    """Returns the Clusters that have a target that cannot be planned."""
    _tick(snapshot)
    faults: dict[Key, Finding] = {}
    for controller in controllers:
        for key, (*_, last) in simulator.run(snapshot, controller, controller.keys(snapshot), played).items():
            if last.unplanned:
                faults.setdefault(split_key(key)[1], last.unplanned)
    return faults


def _revision_writes(step: Step) -> Sequence[Write]:
    return [each for each in step.plan.writes if each.view is REVISIONS]


def _gates_writes(step: Step) -> Sequence[Write]:
    return outlook.target_result(step).gates.writes


def _all_but_status(step: Step) -> Sequence[Write]:
    return [each for each in step.plan.writes if each.verb is not Verb.STATUS]


def _states(snapshot: Snapshot) -> list[run.RolloutState]:
    return [run.state_of(each) for each in snapshot.all(views.ROLLOUTS)]


def _tick(snapshot: Snapshot) -> None:
    """The rules compare times, so what is noticed here must come last, even if this clock is slow."""
    latest = snapshot.now.timestamp()
    for state in _states(snapshot):
        for each in state.runs.values():
            latest = max(latest, each.resumed_at, each.started, each.last_halt)
    snapshot.now = datetime.datetime.fromtimestamp(latest + _TICK, datetime.UTC)
