"""Runs controllers on a snapshot, as `run` does on a server."""

import functools
from collections.abc import Callable, Iterable, Sequence

from addons.core import objects, plan
from addons.core.controller import Controller
from addons.core.objects import Key
from addons.core.plan import Write
from addons.core.snapshot import Snapshot, Step

# Which of a step's writes take effect.
Played = Callable[[Step], Sequence[Write]]

# Controllers that go on for longer undo each other's work.
_MOST_ROUNDS = 50


class Unsettled(Exception):
    """The controllers keep writing."""


def every_write(step: Step) -> Sequence[Write]:
    return step.plan.writes


def no_write(step: Step) -> Sequence[Write]:
    return ()


def run(
    snapshot: Snapshot, controller: Controller, keys: Iterable[Key], played: Played = every_write
) -> dict[Key, list[Step]]:
    """The steps of each key that has a subject, until it asks for no immediate requeue.

    One that has had no write played is not requeued, since it would plan the same again.
    """
    taken: dict[Key, list[Step]] = {}
    pending = list(keys)
    for _ in range(_MOST_ROUNDS):
        steps = snapshot.evaluate(functools.partial(snapshot.step, controller), pending)
        pending, writes = [], list[Write]()
        for key, step in steps.items():
            snapshot.conclude(controller, key, step.plan if step else plan.Plan())
            if step:
                taken.setdefault(key, []).append(step)
                writes += played(step)
                if played(step) and plan.delay(step.plan.outcome) == 0:
                    pending.append(key)
        _play(snapshot, writes)
        if not pending:
            return taken
    raise Unsettled(f"{controller.name} keeps writing for {pending[0]}")


def _play(snapshot: Snapshot, writes: Sequence[Write]) -> None:
    # Together, where playing would fetch them one by one.
    changed = {(each.view, objects.key(each.target)) for each in writes if each.before}
    snapshot.evaluate(lambda each: snapshot.body(*each), changed)
    snapshot.play(writes)


def settle(snapshot: Snapshot, controllers: Sequence[Controller], seconds: float = 0) -> None:
    """Reconcile every key until nothing changes, and then `wait`."""
    _reconcile_all(snapshot, controllers)
    if seconds:
        wait(snapshot, controllers, seconds)


def wait(snapshot: Snapshot, controllers: Sequence[Controller], seconds: float) -> None:
    """Let the snapshot's clock run. A timer wakes its own key, and any change then wakes them all."""
    assert snapshot.clock
    end = snapshot.clock.now + seconds
    while snapshot.clock.jump(end):
        before = snapshot.changes
        while snapshot.due:
            controller, key = snapshot.due.pop()
            _reconcile(snapshot, controller, [key])
        if snapshot.changes != before:
            _reconcile_all(snapshot, controllers)


def _reconcile_all(snapshot: Snapshot, controllers: Sequence[Controller]) -> None:
    for _ in range(_MOST_ROUNDS):
        before = snapshot.changes
        for controller in controllers:
            # A key that has gone must be seen to go, or its notes would stay.
            _reconcile(
                snapshot, controller, sorted({*controller.keys(snapshot), *snapshot.noted(controller)})
            )
        if snapshot.changes == before:
            return
    raise Unsettled("the controllers keep writing")


def _reconcile(snapshot: Snapshot, controller: Controller, keys: Iterable[Key]) -> None:
    for *_, last in run(snapshot, controller, keys).values():
        if last.unplanned:
            raise Unsettled(str(last.unplanned))
