"""Reads `managedFields`, the server's record of which program set which field."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from addons.core.objects import Object

# Unlike None, which a field may hold.
_GONE = object()


class FieldManager(NamedTuple):
    name: str
    # It used server-side apply.
    applies: bool
    # A tree whose steps are `f:FIELD` in a map, and `k:KEYS` or `v:VALUE` in a list.
    fields: Object


def managers(obj: Object) -> list[FieldManager]:
    return [
        FieldManager(each.get("manager", ""), each.get("operation") == "Apply", each.get("fieldsV1", {}))
        for each in obj["metadata"].get("managedFields") or ()
        if not each.get("subresource")
    ]


def overlap(fields: Object, value: Any) -> int:
    """How many of a value's fields are in the tree."""
    steps = ((f"f:{field}", inner) for field, inner in value.items()) if isinstance(value, dict) else ()
    return sum(1 + overlap(fields[step], inner) for step, inner in steps if step in fields)


def released(value: Any, fields: Object, others: Sequence[Object]) -> Any:
    """A value without the fields in the tree, save those that others hold too. None if nothing is left."""
    left = _released(value, fields, others)
    return None if left is _GONE else left


def _released(value: Any, fields: Object, others: Sequence[Object]) -> Any:
    if not fields.keys() - {"."} or not isinstance(value, dict | list):
        return value if others else _GONE

    def rest(step: str | None, inner: Any) -> Any:
        if step is None or step not in fields:
            return inner
        return _released(inner, fields[step], [each[step] for each in others if step in each])

    if isinstance(value, list):
        items = (rest(_step_to(item, fields), item) for item in value)
        return [each for each in items if each is not _GONE] or _GONE
    entries = ((key, rest(f"f:{key}", inner)) for key, inner in value.items())
    return {key: each for key, each in entries if each is not _GONE} or _GONE


def unnamed(live: list[Any], wanted: list[Any], trees: Sequence[Object]) -> list[Any]:
    """The items that a server-side apply of a list leaves in it: none, unless it is merged item by item."""
    steps = {step: None for tree in trees for step in tree}
    named = {None, *(_step_to(item, steps) for item in wanted)}
    return [item for item in live if _step_to(item, steps) not in named]


def _step_to(item: Any, fields: Object) -> str | None:
    for step in fields:
        if step.startswith("v:") and json.loads(step[2:]) == item:
            return step
        if step.startswith("k:") and isinstance(item, dict) and json.loads(step[2:]).items() <= item.items():
            return step
    return None
