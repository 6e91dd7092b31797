"""Whether a workload check holds. Of what the cluster says, only names, reasons and counts are repeated."""

import re
from collections.abc import AsyncIterator, Iterator
from typing import Any

from addons import cel
from addons.core import inspection, objects, readiness
from addons.core.inspection import WorkloadCheck
from addons.core.objects import Object
from addons.core.readiness import Lack
from addons.runtime.remote import NOT_KUBERNETES, AnswerTooLarge, CheckFailed, Remote
from addons.runtime.resources import Resource
from addons.runtime.time_slicer import TimeSlicer

# Objects in a page. After a page that is too large, the next size is tried.
_PAGES = (50, 8, 1)
_NAME = re.compile(r"[-A-Za-z0-9_.:]{0,100}")
_REASON = re.compile(r"[-A-Za-z0-9_]{0,64}")


async def require(remote: Remote, check: WorkloadCheck, time_slicer: TimeSlicer) -> list[str]:
    """A digest of each object's transitions. Raises `CheckFailed` unless the check holds."""
    digests = []
    try:
        async for obj in _selected(remote, check):
            # An expression may use all of its steps on each object.
            await time_slicer.take_turn()
            if lack := next(lacks(check, obj), None):
                place = "/".join(_word(part, _NAME, remote.token) for part in objects.key(obj) if part)
                reason = f" ({_word(lack.reason, _REASON, remote.token)})" if lack.reason else ""
                raise CheckFailed(f"{check.kind} {place}: {lack.text}{reason}")
            digests.append(inspection.digest(readiness.transitions(obj, check.condition_types)))
    except (TypeError, KeyError, AttributeError):
        raise CheckFailed(NOT_KUBERNETES) from None
    if not digests:
        raise CheckFailed(f"no {check.kind} matches")
    return sorted(digests)


def lacks(check: WorkloadCheck, obj: Object) -> Iterator[Lack]:
    """Why one object fails the check, most telling first."""
    if check.is_empty:
        yield Lack("the check needs a condition or an expr")
    if check.condition:
        yield from readiness.condition_lacks(obj, check.condition)
    yield from readiness.rollout_lacks(obj)
    if check.expr:
        yield from readiness.staleness(obj, check.condition_types)
        try:
            expression = cel.compiled(check.expr, (cel.Variable(inspection.SELF),))
            result = expression.evaluate({inspection.SELF: obj})
        except cel.Fault as fault:
            yield Lack(f"expr fails: {fault}")
            return
        if result is not True:
            yield Lack("expr is false" if result is False else "expr must give true or false")


async def _selected(remote: Remote, check: WorkloadCheck) -> AsyncIterator[Object]:
    path = await _collection(remote, check)
    query = {}
    if check.selector:
        query["labelSelector"] = check.selector
    if check.name:
        query["fieldSelector"] = f"metadata.name={check.name}"
    size, *smaller = _PAGES
    while True:
        try:
            page = await remote.get(path, query | {"limit": str(size)})
        except AnswerTooLarge:
            if not smaller:
                raise
            size, *smaller = smaller
            continue
        if page is None:
            raise CheckFailed(f"the workload cluster does not list {check.kind}")
        for item in page["items"] or ():
            # An aggregated API may ignore the field selector.
            if check.name in ("", objects.name(item)):
                # The items of a built-in kind do not say what they are.
                yield item | {"apiVersion": check.api_version, "kind": check.kind}
        if not (rest := page["metadata"].get("continue")):
            return
        query["continue"] = rest


async def _collection(remote: Remote, check: WorkloadCheck) -> str:
    group, _, version = check.api_version.rpartition("/")
    if not all(map(objects.is_object_name, (version, *filter(None, (group, check.namespace))))):
        raise CheckFailed(f"the check of {check.kind} has an invalid apiVersion or namespace")
    listing = await remote.get(f"/{'apis' if group else 'api'}/{check.api_version}") or {}
    for each in listing.get("resources") or ():
        # That leaves out subresources, and whatever would lead to another path.
        if each["kind"] == check.kind and objects.is_object_name(each["name"]):
            resource = Resource(group, check.api_version, check.kind, each["name"], each["namespaced"])
            if check.namespace and not resource.namespaced:
                raise CheckFailed(f"{check.kind} is cluster-scoped, but the check names a namespace")
            return resource.collection(check.namespace)
    raise CheckFailed(f"the workload cluster has no kind {check.kind} in {check.api_version}")


def _word(text: Any, safe: re.Pattern[str], token: str) -> str:
    """It ends at the first unsafe character, since what follows may be a message or a password."""
    start = safe.match(text) if isinstance(text, str) and not (token and token in text) else None
    word = start[0] if start else ""
    return word if word == text else f"{word}..."
