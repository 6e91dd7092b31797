"""Where the rollouts stand once they have noticed all that a snapshot holds, by their controllers' own plans.

Nothing is promoted or verified here. So nothing counts as admitted, proven or failed until the
real controller has recorded it.
"""

import dataclasses
import datetime
import functools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from addons.api.wire import InstallReason
from addons.controllers.rollout import RolloutController
from addons.controllers.target import TargetController
from addons.core import objects
from addons.core.controller import Controller
from addons.core.objects import Key
from addons.core.plan import Plan, Verb, Write
from addons.core.snapshot import Snapshot, Step
from addons.delivery.gate import Case, Choice
from addons.delivery.restore_guard import RestoreGuard
from addons.preview import forecast
from addons.preview.holding import UsersGate
from addons.rollout import run, views
from addons.rollout.gate import RolloutGate
from addons.rollout.members import Member
from addons.rollout.status import RolloutResult
from addons.targets.model import ConfigModel

UNSEEN_INSTALL = "the controller has yet to prove its install"
_UNJUDGED = "the controller has yet to record how it did"
# A request, the end of a halt and the start or end of a run take one each.
_MOST_ROUNDS = 10
_TICK = 0.01


class Staging(NamedTuple):
    # With every member's status.
    snapshot: Snapshot
    # By name. A rollout that is being deleted, or cannot be planned, has none.
    results: dict[str, RolloutResult]
    unplanned: list[Step]


class _Onlooker(UsersGate):
    """It says what a cluster under verification lacks, and leaves the verdict to the controller."""

    def decide(self, case: Case, choice: Choice) -> Choice:
        planned = super().decide(case._replace(delivers=False), choice).plan
        entry = views.MEMBERS.value(planned.notes[0].obj) if planned.notes else None
        if entry and not entry.member.note and _is_verifying(entry.member):
            entry = entry._replace(member=entry.member._replace(note=self._lack(case, choice)))
            planned = dataclasses.replace(planned, notes=(views.MEMBERS.note(case.target.key, entry),))
        return Choice(None, plan=planned)

    def _lack(self, case: Case, choice: Choice) -> str:
        if case.installed and case.installed.reason in (InstallReason.NOT_ALLOWED, InstallReason.CANNOT_TELL):
            return UNSEEN_INSTALL
        planned = RolloutGate().decide(case._replace(delivers=False), choice).plan
        judged = views.MEMBERS.value(planned.notes[0].obj).member
        return judged.note if _is_verifying(judged) else _UNJUDGED


class _Tracker(TargetController):
    def _deliver(self, case: Case, choice: Choice, error: object) -> Plan:
        return choice.plan


def _is_verifying(member: Member) -> bool:
    return bool(member.state.verifying_since) and not member.runs_a_failure


def stage(
    models: Sequence[ConfigModel], fleet: Snapshot, *, adopting: bool = False, workload_checks: bool = True
) -> Staging:
    """With `adopting`, what a cluster has is first stored as its live revision, if it is not yet."""
    snapshot, controller = fleet.copy(), RolloutController(models, workload_checks=workload_checks)
    names = [objects.key(each) for each in snapshot.all(views.ROLLOUTS) if not objects.is_deleting(each)]
    forecast.forecast(models, snapshot)
    if adopting:
        _adopt(models, snapshot, controller, names)
    for _ in range(_MOST_ROUNDS):
        before = _states(snapshot)
        _tick(snapshot, before)
        members = [
            step
            for model in models
            for step in _run(snapshot, _Tracker(model, [RestoreGuard(), _Onlooker()]))
        ]
        snapshot.post(note for step in members for note in step.plan.notes)
        rollouts = _run(snapshot, controller, names)
        if _states(snapshot) == before:
            break
    results = {
        objects.name(step.obj): step.plan.result
        for step in rollouts
        if isinstance(step.plan.result, RolloutResult)
    }
    return Staging(snapshot, results, [step for step in members + rollouts if step.unplanned])


def _adopt(
    models: Sequence[ConfigModel], snapshot: Snapshot, controller: Controller, names: list[Key]
) -> None:
    for key in names:
        if (rollout := snapshot.whole(controller.view.kind, key)) and not objects.finalizers(rollout):
            snapshot.put(objects.with_metadata(rollout, finalizers=[controller.finalizer]))
    configs = forecast.forecast(models, snapshot, gate=UsersGate()).configs
    writes = (
        write
        for each in configs
        for write in each.step.plan.writes
        if write.view is each.addon.views.revisions
    )
    _play(snapshot, list(writes))


def _run(snapshot: Snapshot, controller: Controller, keys: Iterable[Key] | None = None) -> list[Step]:
    keys = list(controller.keys(snapshot) if keys is None else keys)
    taken = list(filter(None, snapshot.evaluate(functools.partial(snapshot.step, controller), keys).values()))
    _play(snapshot, [each for step in taken for each in step.plan.writes if each.verb is not Verb.STATUS])
    return taken


def _play(snapshot: Snapshot, writes: Sequence[Write]) -> None:
    # Together, where playing would fetch them one by one.
    changed = {(each.view, objects.key(each.target)) for each in writes if each.before}
    snapshot.evaluate(lambda each: snapshot.body(*each), changed)
    snapshot.play(writes)


def _states(snapshot: Snapshot) -> list[run.RolloutState]:
    return [run.state_of(each) for each in snapshot.all(views.ROLLOUTS)]


def _tick(snapshot: Snapshot, states: Sequence[run.RolloutState]) -> None:
    """The rules compare times, so what is noticed here must come last, even if this clock is slow."""
    times = (
        max(each.resumed_at, each.started, each.last_halt) for state in states for each in state.runs.values()
    )
    latest = max([snapshot.now.timestamp(), *times])
    snapshot.now = datetime.datetime.fromtimestamp(latest + _TICK, datetime.UTC)
