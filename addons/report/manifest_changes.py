"""How two sets of a chart's manifests differ, object by object and field by field."""

import collections
import difflib
import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from addons.core import objects, problems
from addons.core.problems import FieldPath
from addons.manifests import printing
from addons.preview import chart_output, placeholders
from addons.preview.chart_output import Manifest, Masked
from addons.report import display

CREATE, UPDATE, DELETE, KEEP = "create", "update", "delete", "keep"
_ABSENT = object()


class Edit(NamedTuple):
    action: str
    object: str
    # The rest are for an update. The lines are safe to print, and only those that differ.
    field: str = ""
    old: tuple[str, ...] = ()
    new: tuple[str, ...] = ()

    @property
    def place(self) -> tuple[str, str]:
        return self.object, self.field


def between(old: Sequence[Manifest], new: Sequence[Manifest]) -> Iterator[Edit]:
    before, after = _by_identity(old), _by_identity(new)
    for identity, each in after.items():
        if identity not in before:
            yield Edit(CREATE, each.title)
            continue
        for path, was, becomes in _fields(before[identity].body, each.body, ()):
            field = placeholders.masked(problems.field_name(path))
            yield Edit(UPDATE, each.title, field, *_differing(was, becomes))
    for identity, each in before.items():
        if identity not in after:
            yield Edit(KEEP if each.is_kept else DELETE, each.title)


def _by_identity(manifests: Sequence[Manifest]) -> dict[object, Manifest]:
    """Objects whose names are masked, or generated, are told apart by their order."""
    seen: collections.Counter[object] = collections.Counter()
    found: dict[object, Manifest] = {}
    for each in manifests:
        name = str(each.body.get("apiVersion")).rpartition("/")[0], each.title
        seen[name] += 1
        found[name, seen[name]] = each
    return found


def _fields(old: Any, new: Any, path: FieldPath) -> Iterator[tuple[FieldPath, Any, Any]]:
    if old is new:
        return
    if isinstance(old, list) and isinstance(new, list) and (before := _named(old)) and (after := _named(new)):
        orders = [name for name in before if name in after], [name for name in after if name in before]
        if orders[0] != orders[1]:
            yield path, *orders
        for name in after | before:
            yield from _fields(before.get(name, _ABSENT), after.get(name, _ABSENT), (*path, f"name={name}"))
    elif isinstance(old, dict) and isinstance(new, dict):
        for key in new | old:
            yield from _fields(old.get(key, _ABSENT), new.get(key, _ABSENT), (*path, key))
    elif old is _ABSENT or new is _ABSENT or _canonical(old) != _canonical(new):
        yield path, old, new


def _canonical(value: Any) -> str:
    """As text, since to Python 1 is True."""
    return json.dumps(chart_output.compared(value), sort_keys=True)


def _named(items: list[Any]) -> dict[str, Any]:
    """Empty unless each item has a name of its own, as containers do."""
    named = {
        each["name"]: each for each in items if isinstance(each, dict) and isinstance(each.get("name"), str)
    }
    return named if len(named) == len(items) else {}


def _differing(old: Any, new: Any) -> tuple[tuple[str, ...], tuple[str, ...]]:
    before, after = _lines(old), _lines(new)
    if all(isinstance(each, list) and each for each in (old, new)) and all(map(_is_item, before + after)):
        before, after = ([line.removeprefix("- ") for line in each] for each in (before, after))
    removed: list[str] = []
    added: list[str] = []
    for tag, start, end, new_start, new_end in difflib.SequenceMatcher(None, before, after).get_opcodes():
        if tag != "equal":
            removed += before[start:end]
            added += after[new_start:new_end]
    return tuple(removed), tuple(added)


def _is_item(line: str) -> bool:
    return line.startswith("- ")


def _lines(value: Any) -> list[str]:
    if value is _ABSENT:
        return []
    shown = objects.with_texts(chart_output.shown(value), display.text)
    is_bare = isinstance(value, Masked) or (isinstance(shown, str) and "\n" in shown)
    return (shown if is_bare else printing.to_yaml([shown]).removesuffix("...\n")).splitlines()
