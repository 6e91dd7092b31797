"""Compares what the server stored with what a write asked for, since admission may change it on the way."""

from collections.abc import Iterator
from typing import Any

from addons.core import objects
from addons.core.objects import Object
from addons.core.plan import Verb, Write

Path = tuple[str, ...]

_TAGS = (("metadata", "labels"), ("metadata", "annotations"))


def content(obj: Object | None) -> Object:
    """What a write to an object can decide."""
    if obj is None:
        return {}
    metadata = {
        field: value for field, value in obj["metadata"].items() if field not in objects.SET_BY_SERVER
    }
    body = {field: value for field, value in obj.items() if field not in ("apiVersion", "status")}
    return body | {"metadata": metadata}


def compare(write: Write, stored: Object) -> tuple[list[Path], list[Path]]:
    """The fields that came out otherwise: those that the write changed, and those that it left alone."""
    if write.verb in (Verb.STATUS, Verb.DELETE):
        return [], []
    # Both go through `keep` again, which drops any field that it derived and the server never had.
    before = content(write.view.keep(write.before)) if write.before and write.verb is Verb.PATCH else {}
    wanted = content(write.view.keep(write.target))
    changed: list[Path] = []
    untouched: list[Path] = []
    for path in _misses(before, wanted, content(write.view.keep(stored))):
        if path[:2] in _TAGS and objects.dig(wanted, *path) is None:
            # A webhook that adds a label or an annotation adds it again to the write that removes it.
            continue
        (untouched if objects.dig(before, *path) == objects.dig(wanted, *path) else changed).append(path)
    return changed, untouched


def _misses(before: Any, wanted: Any, stored: Any, path: Path = ()) -> Iterator[Path]:
    """Where something wanted is missing, or something removed is still there. Additions are allowed."""
    if wanted == stored:
        return
    shape = before if wanted is None else wanted
    if isinstance(shape, dict):
        for key in sorted({*(wanted or ()), *(before if isinstance(before, dict) else ())}):
            old, new, kept = (objects.dig(each, key) for each in (before, wanted, stored))
            yield from _misses(old, new, kept, (*path, key))
    elif isinstance(shape, list):
        items, kept = wanted or [], stored if isinstance(stored, list) else []
        # An item that comes back with its defaults was not removed.
        earlier = before if isinstance(before, list) else []
        removed = [old for old in earlier if not any(_covers(old, item) for item in items)]
        missing = [item for item in items if not any(_covers(each, item) for each in kept)]
        if missing or any(old in kept for old in removed):
            yield path
    elif shape is not None:
        yield path


def _covers(stored: Any, wanted: Any) -> bool:
    return not list(_misses(None, wanted, stored))
