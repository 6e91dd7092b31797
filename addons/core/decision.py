"""Which hook an object needs, and the steps around that hook which are the same for every controller."""

import dataclasses
import enum
from typing import Any, NamedTuple

from addons.core import kstatus, objects, plan
from addons.core.controller import Controller
from addons.core.objects import Object
from addons.core.plan import Done, Plan, Verb, Write
from addons.core.reader import Reader


class Action(enum.StrEnum):
    INIT = "INIT"
    UPDATE = "UPDATE"
    CLEANUP = "CLEANUP"
    OBSERVE = "OBSERVE"
    IGNORE = "IGNORE"


class Decision(NamedTuple):
    action: Action
    reason: str


def decide(controller: Controller, obj: Object, reader: Reader, *, leading: bool = True) -> Decision:
    if reason := controller.ignores(obj, reader):
        return Decision(Action.IGNORE, reason)
    deleting = objects.is_deleting(obj)
    if deleting and controller.finalizer not in objects.finalizers(obj):
        return Decision(Action.IGNORE, "it is being deleted")
    if not leading:
        return Decision(Action.OBSERVE, "this replica does not lead")
    if deleting:
        return Decision(Action.CLEANUP, "it is being deleted and has our finalizer")
    if not controller.writes_status:
        return Decision(Action.UPDATE, "there is no status to tell a first reconcile by")
    if kstatus.is_reported(obj):
        return Decision(Action.UPDATE, "it has been reconciled before")
    return Decision(Action.INIT, "it has no status")


def step(
    controller: Controller, obj: Object, reader: Reader, *, leading: bool = True
) -> tuple[Decision, Plan]:
    """Decide, and return the whole plan: the hook's writes, with those of the finalizer and the status."""
    decision = decide(controller, obj, reader, leading=leading)
    match decision.action:
        case Action.IGNORE:
            return decision, Plan()
        case Action.OBSERVE:
            return decision, controller.observe(obj, reader)
        case Action.CLEANUP:
            planned = controller.finalize(obj, reader)
            if isinstance(planned.outcome, Done):
                release = _set_finalizer(controller, obj, wanted=False)
                return decision, dataclasses.replace(planned, writes=(*planned.writes, *release))
        case _:
            planned = controller.reconcile(obj, reader)
            if controller.finalizer and (
                first := _set_finalizer(controller, obj, wanted=controller.wants_finalizer(obj, reader))
            ):
                planned = dataclasses.replace(planned, writes=(*first, *planned.writes))
    return decision, with_status(controller, obj, reader, planned)


def with_status(controller: Controller, obj: Object, reader: Reader, planned: Plan) -> Plan:
    """The plan with a last write for its status, unless the server already has that."""
    if planned.status is None:
        return planned
    generation = objects.generation(obj)
    status = controller.storable(_without_nulls(planned.status) | {"observedGeneration": generation}, reader)
    if status == (obj.get("status") or {}):
        return planned
    write = Write(Verb.STATUS, controller.view, obj, {**obj, "status": status})
    return dataclasses.replace(planned, writes=(*planned.writes, write))


def _without_nulls(value: Any) -> Any:
    """The server stores no null field, so a status with one would never look written."""
    if isinstance(value, dict):
        return {key: _without_nulls(each) for key, each in value.items() if each is not None}
    return [_without_nulls(each) for each in value] if isinstance(value, list) else value


def _set_finalizer(controller: Controller, obj: Object, *, wanted: bool) -> list[Write]:
    current = objects.finalizers(obj)
    if wanted == (controller.finalizer in current):
        return []
    others = [finalizer for finalizer in current if finalizer != controller.finalizer]
    after = objects.with_metadata(obj, finalizers=[*others, controller.finalizer] if wanted else others)
    return plan.patch(controller.view, obj, after)
