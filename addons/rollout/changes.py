"""A change: the fields in which one revision differs from another, each with its new value.

Changes are stored and compared between clusters, so a value is only ever a digest: of its field, and then of
the field with what it holds.
"""

import hashlib
from collections.abc import Collection, Iterable

from addons.fleet.delivery import differences
from addons.fleet.delivery.history import History
from addons.fleet.delivery.revisions import NOTHING, Revision
from addons.fleet.errors import Unrenderable

Change = frozenset[str]
Changes = tuple[Change, ...]

_DIGITS = 8
# These two keep a record, and a rollout's state, well within the limit on annotations.
MOST_VALUES = 256
_MOST_REMEMBERED = 2 * MOST_VALUES
# The field that stands for all those past `MOST_VALUES`.
_OVERFLOW = "*" * _DIGITS


def between(history: History, old: Revision | None, new: Revision) -> Change:
    """Never empty. If `old` is lost, every field of `new` is taken to have changed."""
    old = old or NOTHING
    try:
        in_values = list(differences.in_values(history, old, new))
    except Unrenderable:
        in_values = list(differences.in_values(history, NOTHING, new))
    around = (*differences.in_overlay(old, new), *differences.in_install(old, new))
    # A chart may have a value of its own that is called `install.version`.
    found = [_value(("values", *path), value) for path, value in in_values]
    found += (_value(path, value) for path, value in around)
    found.sort()
    if len(found) > MOST_VALUES:
        found[MOST_VALUES - 1 :] = [_OVERFLOW + _digest(found[MOST_VALUES - 1 :])]
    return frozenset(found or [_value((), new.values)])


def fields(change: Iterable[str]) -> set[str]:
    return {value[:_DIGITS] for value in change}


def may_share(one: Change, other: Change) -> bool:
    """Whether they have a value in common, or are too large to tell."""
    return bool(one & other) or bool(one and other and _OVERFLOW in fields(one | other))


def without(changes: Changes, dropped: Collection[str]) -> Changes:
    """Each without these fields."""
    left = (frozenset(value for value in each if value[:_DIGITS] not in dropped) for each in changes)
    return joined((), left) if dropped else changes


def joined(changes: Changes, more: Iterable[Change]) -> Changes:
    """Both, oldest first. Past a limit the oldest are forgotten."""
    kept = list(dict.fromkeys(filter(None, (*changes, *more))))
    size = sum(map(len, kept))
    while size > _MOST_REMEMBERED:
        size -= len(kept.pop(0))
    return tuple(kept)


def _value(path: tuple[str, ...], value: str | None) -> str:
    return _digest(path) + _digest((path, value))


def _digest(subject: object) -> str:
    return hashlib.sha256(ascii(subject).encode()).hexdigest()[:_DIGITS]
