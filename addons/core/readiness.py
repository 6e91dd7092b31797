"""What an object says of its own health: its conditions and, if it runs Pods, how far it has rolled out.

The rules for those kinds are kstatus's, except that a Job must have completed, and that a StatefulSet
with the `OnDelete` strategy is judged like any other. kstatus passes both while no new Pod has ever run.
An object of the wrong shape is a `TypeError`, `KeyError` or `AttributeError`.
"""

from collections.abc import Callable, Collection, Iterator
from typing import Any, NamedTuple

from addons.core import objects
from addons.core.objects import Object

_STALE = "is for another generation"
# A Deployment with this deadline has none, and so no `Progressing` condition.
_NO_DEADLINE = 2**31 - 1


class Lack(NamedTuple):
    # Our own words, and numbers.
    text: str
    # The object's word for it, as it came.
    reason: Any = None


def condition_lacks(obj: Object, type_: str) -> Iterator[Lack]:
    """Nothing if the condition is True at the object's generation."""
    found = _conditions(obj, [type_])
    if not found:
        yield Lack(f"{type_} is absent")
    for condition in found:
        if _is_stale(obj, condition) or _is_stale(obj, obj["status"]):
            yield Lack(f"{type_} {_STALE}")
        elif condition.get("status") != "True":
            state = "False" if condition.get("status") == "False" else "Unknown"
            yield Lack(f"{type_} is {state}", condition.get("reason"))


def staleness(obj: Object, types: Collection[str] = ()) -> Iterator[Lack]:
    """Nothing unless its status, or a condition of these types, speaks of another generation."""
    if _is_stale(obj, obj.get("status") or {}):
        yield Lack(f"its status {_STALE}")
    for condition in _conditions(obj, types):
        if _is_stale(obj, condition):
            yield Lack(f"{condition['type']} {_STALE}")


def rolls_out(api_version: str, kind: str) -> bool:
    return (api_version, kind) in ROLLED_OUT_KINDS


def rollout_lacks(obj: Object) -> Iterator[Lack]:
    """Nothing if it is fully rolled out and ready, or is of a kind that does not roll out."""
    if judge := ROLLED_OUT_KINDS.get((obj["apiVersion"], obj["kind"])):
        if objects.is_deleting(obj):
            yield Lack("it is being deleted")
        yield from staleness(obj)
        yield from judge(obj)


def transitions(obj: Object, types: Collection[str]) -> list[Any]:
    """What stays the same while these conditions and its rollout do, and changes if one broke meanwhile."""
    metadata = obj["metadata"]
    times = [(each["type"], each.get("lastTransitionTime")) for each in _conditions(obj, types)]
    marks = [metadata.get("uid"), sorted(times, key=str)]
    if rolls_out(obj["apiVersion"], obj["kind"]):
        # No condition tells of a Pod that was unready for a while, but the status was written twice.
        managers = metadata.get("managedFields") or ()
        writes = [each.get("time") for each in managers if each.get("subresource") == "status"]
        marks += [metadata.get("generation"), writes or metadata.get("resourceVersion")]
    return marks


def _conditions(obj: Object, types: Collection[str]) -> list[Object]:
    reported = (obj.get("status") or {}).get("conditions") or ()
    return [each for each in reported if each.get("type") in types]


def _is_stale(obj: Object, report: Object) -> bool:
    generation, observed = obj["metadata"].get("generation"), report.get("observedGeneration")
    # Some kinds report it as a string.
    return bool(generation) and observed is not None and str(observed) != str(generation)


def _count(obj: Object, *path: str, default: int = 0) -> int:
    found = objects.dig(obj, *path)
    if found is None:
        return default
    if type(found) is not int:
        raise TypeError(f"{path[-1]} is not a number")
    return found


def _too_few(obj: Object, wanted: int, **fields: str) -> Iterator[Lack]:
    """Each keyword is a count in the status, and its value says what those Pods are."""
    for field, state in fields.items():
        if (count := _count(obj, "status", field)) < wanted:
            yield Lack(f"{count} of {wanted} Pods are {state}")


def _too_many(obj: Object, wanted: int) -> Iterator[Lack]:
    if (count := _count(obj, "status", "replicas")) > wanted:
        yield Lack(f"it still has {count} Pods, and wants {wanted}")


def _deployment(obj: Object) -> Iterator[Lack]:
    progress = next(iter(_conditions(obj, ["Progressing"])), {})
    if progress.get("reason") == "ProgressDeadlineExceeded":
        yield Lack("its rollout has stalled", progress["reason"])
    wanted = _count(obj, "spec", "replicas", default=1)
    yield from _too_few(obj, wanted, replicas="created", updatedReplicas="updated")
    yield from _too_many(obj, wanted)
    yield from _too_few(obj, wanted, readyReplicas="ready", availableReplicas="available")
    has_deadline = _count(obj, "spec", "progressDeadlineSeconds", default=_NO_DEADLINE) != _NO_DEADLINE
    finished = progress.get("status") == "True" and progress.get("reason") == "NewReplicaSetAvailable"
    if has_deadline and not finished:
        yield Lack("its rollout has not finished", progress.get("reason"))
    yield from condition_lacks(obj, "Available")


def _daemon_set(obj: Object) -> Iterator[Lack]:
    # The API server fills in zeros, which would pass for a DaemonSet that no Node needs.
    if not _count(obj, "status", "observedGeneration"):
        yield Lack("its controller has not seen it")
    yield from _too_few(
        obj,
        _count(obj, "status", "desiredNumberScheduled"),
        currentNumberScheduled="scheduled",
        updatedNumberScheduled="updated",
        numberReady="ready",
        numberAvailable="available",
    )


def _stateful_set(obj: Object) -> Iterator[Lack]:
    wanted = _count(obj, "spec", "replicas", default=1)
    yield from _too_few(obj, wanted, replicas="created", readyReplicas="ready")
    yield from _too_many(obj, wanted)
    strategy = objects.dig(obj, "spec", "updateStrategy") or {}
    # With these two, the current revision need never catch up.
    if strategy.get("type") == "OnDelete" or objects.dig(strategy, "rollingUpdate", "partition") is not None:
        held_back = _count(strategy, "rollingUpdate", "partition")
        yield from _too_few(obj, wanted - held_back, updatedReplicas="updated")
        return
    if objects.dig(obj, "status", "currentRevision") != objects.dig(obj, "status", "updateRevision"):
        yield Lack("its rollout has not finished")
    yield from _too_few(obj, wanted, currentReplicas="updated")


def _job(obj: Object) -> Iterator[Lack]:
    ends = _conditions(obj, ["Complete", "Failed"])
    held = {each["type"]: each for each in ends if each.get("status") == "True"}
    if "Failed" in held:
        yield Lack("it has failed", held["Failed"].get("reason"))
    if "Complete" not in held:
        yield Lack("it has not completed")


ROLLED_OUT_KINDS: dict[tuple[str, str], Callable[[Object], Iterator[Lack]]] = {
    ("apps/v1", "Deployment"): _deployment,
    ("apps/v1", "DaemonSet"): _daemon_set,
    ("apps/v1", "StatefulSet"): _stateful_set,
    ("batch/v1", "Job"): _job,
}
