"""A `null` means something in values, and is a slip in a few other fields. But not every tool stores one.

A server-side apply does. Plain `kubectl apply` strips it from the spec, and keeps it in its annotation.
"""

from collections.abc import Iterator
from typing import Any

from addons.api import schema
from addons.core import objects
from addons.core.objects import Kind, Object
from addons.core.problems import FieldPath, Problem
from addons.manifests import applying


def spec_as_written(obj: Object, kind: Kind) -> Any:
    """The spec of one of our kinds, the same however it was applied."""
    if "null" not in objects.annotations(obj).get(applying.LAST_APPLIED, ""):
        return obj.get("spec")
    written = objects.dig(applying.last_applied(obj), "spec")
    return _restored(obj.get("spec"), written, schema.of(kind)["properties"]["spec"])


def _restored(stored: Any, written: Any, described: Object | None) -> Any:
    """What has been set or removed since that apply stays so. None describes what the CRD leaves open."""
    if (
        isinstance(stored, list)
        and isinstance(written, list)
        and stripped(stored) == stripped(written)
        and not described
    ):
        return written
    if isinstance(stored, list) and isinstance(written, list) and described and len(stored) == len(written):
        return [_restored(*pair, described["items"]) for pair in zip(stored, written, strict=True)]
    if not (isinstance(stored, dict) and isinstance(written, dict)):
        return stored
    result = dict(stored)
    for name, value in written.items():
        inner = _field(described, name)
        if name in stored:
            result[name] = _restored(stored[name], value, inner)
        elif value is None and (inner.get("nullable") if inner else _is_open(described)):
            result[name] = None
    return result


def _field(described: Object | None, name: str) -> Object | None:
    found: Object | None = objects.dig(described, "properties", name)
    return found or objects.dig(described, "additionalProperties")


def _is_open(described: Object | None) -> bool:
    return not described or bool(described.get(schema.PRESERVE_UNKNOWN))


def stripped(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: stripped(each) for name, each in value.items() if each is not None}
    return list(map(stripped, value)) if isinstance(value, list) else value


def blanks(spec: Object, kind: Kind) -> Iterator[Problem]:
    """The fields that were left blank. Our CRDs make a field nullable only so that this can tell."""
    return _blanks(spec, schema.of(kind)["properties"]["spec"], ("spec",))


def _blanks(value: Any, described: Object | None, path: FieldPath) -> Iterator[Problem]:
    if not described:
        return
    if value is None:
        yield Problem(path, schema.blank(described))
    elif isinstance(value, dict):
        for name, inner in value.items():
            yield from _blanks(inner, _field(described, name), (*path, name))
    elif isinstance(value, list):
        for index, inner in enumerate(value):
            yield from _blanks(inner, described.get("items"), (*path, index))
