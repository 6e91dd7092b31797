"""A change: the fields in which one revision differs from another, each with its new value.

Changes are stored and compared between clusters, so a value is only ever a digest: of its field, and then of
the field with what it holds.
"""

import hashlib
from collections.abc import Collection, Iterable

from addons.api.errors import Unrenderable
from addons.delivery import differences
from addons.delivery.observed import Observed
from addons.delivery.revisions import ABSENT, NOTHING, Revision

Change = frozenset[str]
Changes = tuple[Change, ...]

_DIGITS = 8
# These two keep a record, and a rollout's state, well within the limit on annotations.
MOST_VALUES = 256
_MOST_REMEMBERED = 3 * MOST_VALUES
# The field that stands for all those past `MOST_VALUES`.
_OVERFLOW = "*" * _DIGITS
_REMOVED = "-" * _DIGITS


def between(observed: Observed, old: Revision | None, new: Revision, rejected: Changes = ()) -> Change:
    """Never empty. If `old` is lost, every field of `new` is taken to have changed.

    One that is too large is cut down, but never by a value that is `rejected`.
    """
    found = sorted(_values(observed, old or NOTHING, new))
    if rest := found[MOST_VALUES:]:
        found[MOST_VALUES:] = [_OVERFLOW + _digest(rest), *frozenset().union(*rejected).intersection(rest)]
    if not old:
        # Whatever it lacks may have been removed.
        found += (field + _REMOVED for field in removals(rejected) - fields(found + rest))
    return frozenset(found or [_value((), new.values)])


def fields_of(observed: Observed, revision: Revision) -> set[str]:
    return fields(_values(observed, NOTHING, revision))


def _values(observed: Observed, old: Revision, new: Revision) -> list[str]:
    if new == ABSENT:
        # Whatever a cluster had, to uninstall is one and the same change.
        return [_value(*each) for each in differences.in_install(NOTHING, new)]
    try:
        in_values = list(differences.in_values(observed, old, new))
    except Unrenderable:
        in_values = list(differences.in_values(observed, NOTHING, new))
    around = (*differences.in_overlay(old, new), *differences.in_install(old, new))
    # A chart may have a value of its own that is called `install.version`.
    return [_value(("values", *path), value) for path, value in in_values] + [
        _value(*each) for each in around
    ]


def fields(change: Iterable[str]) -> set[str]:
    return {value[:_DIGITS] for value in change}


def is_cut_down(change: Change) -> bool:
    return len(change) > MOST_VALUES


def removals(changes: Changes) -> set[str]:
    """The fields that they remove."""
    return fields(value for value in frozenset().union(*changes) if value.endswith(_REMOVED))


def within(change: Change, others: Changes) -> Change:
    """Its values in the fields that one of the others has."""
    shared = fields(frozenset().union(*others))
    return frozenset(value for value in change if value[:_DIGITS] in shared)


def without(changes: Changes, dropped: Collection[str]) -> Changes:
    """Each without these fields."""

    def left_of(change: Change) -> Change:
        return frozenset(value for value in change if value[:_DIGITS] not in dropped)

    return joined((), map(left_of, changes)) if dropped else changes


def joined(changes: Changes, more: Iterable[Change]) -> Changes:
    """Both, oldest first. Past a limit the oldest are forgotten."""
    kept = list(dict.fromkeys(filter(None, (*changes, *more))))
    size = sum(map(len, kept))
    while size > _MOST_REMEMBERED and kept[1:]:
        size -= len(kept.pop(0))
    return tuple(kept)


def _value(path: tuple[str, ...], value: str | None) -> str:
    return _digest(path) + (_REMOVED if value is None else _digest((path, value)))


def _digest(subject: object) -> str:
    return hashlib.sha256(ascii(subject).encode()).hexdigest()[:_DIGITS]
