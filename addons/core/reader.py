"""Everything that a controller may know.

Controllers are plain functions that never wait. When one asks for something that only the API server
can tell, the reader raises `Unread`; the caller gets the answer and runs the function again.
"""

import abc
import dataclasses
import datetime
from collections.abc import Collection, Hashable
from typing import Any

from addons.core.objects import Key, Object
from addons.core.views import Index, Store, View


@dataclasses.dataclass(frozen=True, slots=True)
class Get:
    view: View
    key: Key


@dataclasses.dataclass(frozen=True, slots=True)
class Body:
    view: View
    key: Key


@dataclasses.dataclass(frozen=True, slots=True)
class List:
    view: View
    namespace: str


@dataclasses.dataclass(frozen=True, slots=True)
class Access:
    """May the user of the admission request that is being reviewed do this?"""

    verb: str
    group: str
    resource: str
    namespace: str = ""
    name: str = ""


Query = Get | Body | List | Access


class Unread(BaseException):
    """Not an `Exception`, so that no controller swallows it by accident."""

    def __init__(self, query: Query) -> None:
        self.query = query


class Reader(abc.ABC):
    now: datetime.datetime
    # The value of `--watch-filter`, if any.
    shard: str = ""

    @abc.abstractmethod
    def store(self, view: View) -> Store | None:
        """The view's cache, or None if the server does not have its kind."""

    @abc.abstractmethod
    def answer(self, query: Query) -> Any:
        """What the server says, or `Unread`."""

    def serves(self, view: View) -> bool:
        return self.store(view) is not None

    def get(self, view: View, key: Key) -> Object | None:
        store = self.store(view)
        return store.objects.get(key) if store else None

    def all(self, view: View) -> Collection[Object]:
        store = self.store(view)
        return store.objects.values() if store else ()

    def find(self, view: View, index: Index, value: Hashable) -> list[Object]:
        store = self.store(view)
        return store.find(index, value) if store else []

    def live(self, view: View, key: Key) -> Object | None:
        """The object as it is on the server now, whatever the view's selectors. Costs a request."""
        return self.answer(Get(view, key))  # type: ignore[no-any-return]

    def live_list(self, view: View, namespace: str) -> list[Object]:
        """A namespace's objects as they are on the server now. Costs a request."""
        return self.answer(List(view, namespace))  # type: ignore[no-any-return]

    def body(self, view: View, key: Key) -> Object | None:
        """The whole of an object in a metadata-only view.

        It is held for as long as some reconcile reads it, and a change to it runs those again.
        """
        return self.answer(Body(view, key))  # type: ignore[no-any-return]

    def permits(self, access: Access) -> bool:
        return self.answer(access)  # type: ignore[no-any-return]
