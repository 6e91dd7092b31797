"""Notices when another writer keeps undoing a key's writes, and says when the next may be made.

A repeat is a write that only puts back what we last wrote, after someone else has changed it. A write with
anything new in it comes from a changed input, and is never held. A run of repeats is a write conflict.
"""

import collections
import dataclasses
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from addons.core import objects
from addons.core.content import Content
from addons.core.objects import Key, Object
from addons.core.plan import Verb, Write
from addons.core.views import View
from addons.runtime import mutation_check
from addons.runtime.mutation_check import Path

_FREE_REPEATS = 4
# Just after a conflict, and for the status that reports one.
_FEW_REPEATS = 2
_FIRST_HOLD_SECONDS = 12
# Two of our processes, each with a repair and an Event, stay under one write in 5 s between them. Each
# still makes over one repair a minute, which AddonsRepeatedRepairs needs.
_HOLD_SECONDS = 24
# Longer than a hold, or another of our processes that is backing off would seem to have stopped.
_CALM_SECONDS = 30
_LONGEST_CALM_SECONDS = 120
_MEMORY_SECONDS = 300

_Target = tuple[View, Key, str | None]


@dataclasses.dataclass(frozen=True, slots=True)
class _Left:
    """How we left an object. Hashes, so that no copy of anyone's values is kept."""

    version: str | None
    # None after the first write, which is the only one that most objects get.
    facts: frozenset[int] | None


class WriteHistory:
    """One key's recent writes. Times are monotonic seconds."""

    def __init__(self) -> None:
        self.last_write = -math.inf
        # During a conflict: the write that is undone and, once looked up, the field managers who undo it.
        self.contested: Write | None = None
        self.rivals: list[str] | None = None
        self._left: dict[_Target, _Left] = {}
        self._repeats = 0
        self._last_repeat = -math.inf
        self._hold: float = _FIRST_HOLD_SECONDS
        self._calm: float = _CALM_SECONDS
        self._reports = 0
        self._last_report = -math.inf

    @property
    def in_conflict(self) -> bool:
        return self.contested is not None

    def repeats(self, writes: Iterable[Write]) -> list[Write]:
        """Of several writes to one object, such as a deletion and a creation, the last one speaks."""
        return [write for write in _last_of_each(writes) if self._is_repeat(write)]

    def judge(self, writes: Sequence[Write], now: float) -> None:
        """Begin or end the conflict, given what a plan wants to write."""
        repeats = self.repeats(writes)
        if now - self._last_repeat >= self._calm:
            if not self.in_conflict:
                self._repeats, self._calm = 0, _CALM_SECONDS
            elif all(write.verb is Verb.STATUS for write in repeats):
                self._end(now)
        if repeats and self._repeats >= _FREE_REPEATS:
            # The first one held is named, since a controller takes all the writes before it as made.
            first = repeats[0]
            if not self.contested or (
                first.verb is not Verb.STATUS and _target(first) != _target(self.contested)
            ):
                self.contested, self.rivals = first, None

    def holds(self, writes: Sequence[Write], now: float) -> bool:
        """Whether these must wait."""
        waiting = self.in_conflict and now < self._last_repeat + self._hold
        return waiting and bool(writes) and len(self.repeats(writes)) == len(_last_of_each(writes))

    def wait(self, now: float) -> float:
        """Seconds until the next repair is due, or else until the conflict may be over."""
        due = self._last_repeat + self._hold
        return max(0, (due if now < due else self._last_repeat + self._calm) - now)

    def may_report(self, status: Write, now: float) -> bool:
        """The status that tells of a conflict can be contested too."""
        if self._is_repeat(status):
            if self._reports >= _FEW_REPEATS and now < self._last_report + _LONGEST_CALM_SECONDS:
                return False
            self._reports, self._last_report = self._reports + 1, now
        return True

    def record(self, made: Sequence[tuple[Write, Object]], now: float) -> None:
        """Take note of one plan's writes, each with the server's answer."""
        repeats = self.repeats(write for write, _ in made)
        if any(write.verb is not Verb.STATUS or not self.in_conflict for write in repeats):
            self._repeats, self._last_repeat = self._repeats + 1, now
            self._hold = _HOLD_SECONDS if self.in_conflict else _FIRST_HOLD_SECONDS
        for write, stored in made:
            target = _target(write)
            known = target in self._left
            facts = frozenset(map(hash, _facts(write, write.after))) if known else None
            self._left[target] = _Left(_version(stored), facts)
            self.last_write = now

    def _end(self, now: float) -> None:
        # Only writing our own status again shows whether the other side has gone. If it has not, the
        # next conflict starts sooner and lasts longer.
        self.contested, self.rivals, self._reports = None, None, 0
        self._repeats, self._last_repeat = _FREE_REPEATS - _FEW_REPEATS, now
        self._calm = min(2 * self._calm, _LONGEST_CALM_SECONDS)

    def _is_repeat(self, write: Write) -> bool:
        left = self._left.get(_target(write))
        if not left or left.facts is None or (write.before and _version(write.before) == left.version):
            return False
        after = set(map(hash, _facts(write, write.after)))
        if write.verb not in (Verb.PATCH, Verb.STATUS):
            return after == left.facts
        before = set(map(hash, _facts(write, write.before)))
        return after - before <= left.facts and left.facts.isdisjoint(before - after)


class WriteHistories:
    """A `WriteHistory` for each key that has written lately."""

    def __init__(self) -> None:
        self._recent: collections.OrderedDict[Key, tuple[WriteHistory, float]] = collections.OrderedDict()

    def take(self, key: Key) -> WriteHistory:
        return self._recent.pop(key)[0] if key in self._recent else WriteHistory()

    def put_back(self, key: Key, history: WriteHistory, now: float) -> None:
        if history.in_conflict or now - history.last_write < _MEMORY_SECONDS:
            self._recent[key] = history, now
        while self._recent and now - next(iter(self._recent.values()))[1] >= _MEMORY_SECONDS:
            self._recent.popitem(last=False)


def rivals(write: Write, live: Object | None) -> list[str]:
    """The field managers of what a write would replace. Whoever only removes things leaves no name."""
    ours = set(_facts(write, write.after))
    theirs = {path for path, value in _facts(write, write.before) if (path, value) not in ours}
    if write.verb is Verb.APPLY:
        theirs &= {path for path, _ in ours}
    found = set()
    for record in objects.dig(live, "metadata", "managedFields") or ():
        if "manager" in record and any(_manages(record, path) for path in theirs):
            found.add(record["manager"])
    return sorted(found)


def _manages(record: Object, path: Path) -> bool:
    return objects.dig(record, "fieldsV1", *(f"f:{step}" for step in path)) is not None


def _facts(write: Write, obj: Object | None) -> Iterator[tuple[Path, str]]:
    """Each field with its value. A list gives each item apart, since others may share it."""
    if obj is None:
        return
    part = objects.pick(obj, ["status"]) if write.verb is Verb.STATUS else mutation_check.content(obj)
    for path, value in objects.leaves(part):
        for item in value if isinstance(value, list) else [value]:
            if item != {}:
                yield path, _comparable(item)


def _comparable(item: Any) -> str:
    """The server reorders keys, and a condition that is put back bears a new time."""
    if isinstance(item, Content):
        return item.encoded
    if isinstance(item, dict):
        return repr([leaf for leaf in sorted(objects.leaves(item)) if leaf[0] != ("lastTransitionTime",)])
    return item if isinstance(item, str) else repr(item)


def _target(write: Write) -> _Target:
    """A status counts apart from its object, and starts afresh when that is made again."""
    status_of = objects.uid(write.target) if write.verb is Verb.STATUS else None
    return write.view, objects.key(write.target), status_of


def _last_of_each(writes: Iterable[Write]) -> list[Write]:
    return list({_target(write): write for write in writes}.values())


def _version(obj: Object) -> str | None:
    version: str | None = objects.dig(obj, "metadata", "resourceVersion")
    return version
