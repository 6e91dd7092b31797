"""A view says which objects a controller reads and how much of each. A store holds one view's objects."""

import contextlib
import dataclasses
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Any

from addons.core import memo, objects
from addons.core.objects import Key, Kind, Object
from addons.core.problems import Unusable, finding

# The values under which an object can be found.
Index = Callable[[Object], Iterable[Hashable]]

WATCH_FILTER_LABEL = "cluster.x-k8s.io/watch-filter"


@dataclasses.dataclass(frozen=True, eq=False)
class View:
    """Views are compared by identity. Those that ask the server for the same thing share one watch."""

    kind: Kind
    # Cuts an object down to what is read. A change to anything else causes no reconcile.
    keep: Callable[[Object], Object] = objects.trim
    # Selectors, which the server applies.
    labels: Mapping[str, str] = dataclasses.field(default_factory=dict)
    # A label that must be there, with any value.
    labelled: str = ""
    name: str = ""
    indexes: tuple[Index, ...] = ()
    # Bodies stay on the server until `Reader.body` asks for one.
    metadata_only: bool = False
    # Makes a body cheaper to hold, in a running process.
    pack: Callable[[Object], Object] = memo.sharing_texts
    # It starts no watch until `Reader.body` first needs it. If it is optional too, its rights may be lacking.
    lazy: bool = False
    # It starts no watch, and is not served, until one of these has an object.
    after: tuple["View", ...] = ()
    # Which of their objects count for that.
    needed_by: Callable[[Object], bool] = lambda obj: True
    # `--watch-filter` narrows it.
    sharded: bool = False
    # The name of the CRD, for a kind that may be missing or come later.
    optional_crd: str = ""
    # For a user who may not list it, the objects in their files do not stand in for the list.
    all_or_none: bool = False
    # It is a board's, and no server has it.
    local: bool = False
    # For a kind that the user chose: where, so that an error about the kind can say.
    declared_at: str = ""

    def kept(self, obj: Object) -> Object:
        """What to store of an object, however odd."""
        try:
            return self.keep(obj)
        except Exception as error:
            return Unreadable(obj, error)

    def selects(self, obj: Object) -> bool:
        labels = objects.labels(obj)
        if self.labelled and self.labelled not in labels:
            return False
        return self.labels.items() <= labels.items() and self.name in ("", objects.name(obj))

    @property
    def is_narrowed(self) -> bool:
        return bool(self.labels or self.labelled or self.name)


class Unreadable(dict[str, Any]):
    """Stands in for an object on which a view's `keep` or index raised. Only its metadata can be read."""

    def __init__(self, obj: Object, error: Exception) -> None:
        metadata = {field: value for field, value in obj["metadata"].items() if field != "managedFields"}
        super().__init__(objects.trim(obj), metadata=metadata)
        # An exception's text can quote a value, and its traceback would keep the whole object.
        cause = f"cannot be read: a field is missing or of the wrong type ({type(error).__name__})"
        self.finding = finding(dict(self), (), cause)
        self.entries: set[tuple[Index, Hashable]] = set()

    def __missing__(self, field: str) -> Any:
        raise Unusable(self.finding)

    def __contains__(self, field: Any) -> bool:
        return self[field] is not None

    def get(self, field: str, default: Any = None, /) -> Any:
        return self[field]


def readable(obj: Object | None) -> Object | None:
    if isinstance(obj, Unreadable):
        raise Unusable(obj.finding)
    return obj


class Store:
    def __init__(self, view: View) -> None:
        self.objects: dict[Key, Object] = {}
        self._indexes: dict[Index, dict[Hashable, dict[Key, None]]] = {index: {} for index in view.indexes}
        self._unsorted: set[tuple[Index, Hashable]] = set()

    def put(self, key: Key, obj: Object | None) -> Object | None:
        """Store an object, or remove it with None, and return the one that was there."""
        old = self.objects.get(key)
        before = self._entries(old)
        try:
            after = self._entries(obj)
        except Exception as error:
            assert obj is not None
            obj = Unreadable(obj, error)
            after = self._entries(obj)
        if isinstance(obj, Unreadable):
            # It is still found where it was, lest it look deleted.
            after = obj.entries = after | before
        if obj is not None:
            self.objects[key] = obj
        elif old is not None:
            del self.objects[key]
        for index, value in before - after:
            entries = self._indexes[index]
            entries[value].pop(key, None)
            if not entries[value]:
                del entries[value]
                self._unsorted.discard((index, value))
        for index, value in after - before:
            keys = self._indexes[index].setdefault(value, {})
            if keys and key < next(reversed(keys)):
                self._unsorted.add((index, value))
            keys[key] = None
        return old

    def _entries(self, obj: Object | None) -> set[tuple[Index, Hashable]]:
        if not isinstance(obj, Unreadable):
            return {(index, value) for index in self._indexes for value in index(obj)} if obj else set()
        entries = set(obj.entries)
        for index in self._indexes:
            with contextlib.suppress(Exception):
                entries |= {(index, value) for value in index(obj)}
        return entries

    def find(self, index: Index, value: Hashable) -> list[Object]:
        return list(self.each(index, value))

    def each(self, index: Index, value: Hashable) -> Iterator[Object]:
        """In order of key."""
        entries = self._indexes[index]
        if (index, value) in self._unsorted:
            self._unsorted.remove((index, value))
            entries[value] = dict.fromkeys(sorted(entries[value]))
        return (self.objects[key] for key in entries.get(value, ()))

    def values(self, index: Index) -> Iterable[Hashable]:
        """Those under which some object is found."""
        return self._indexes[index].keys()

    def count(self, index: Index, value: Hashable) -> int:
        return len(self._indexes[index].get(value, ()))
