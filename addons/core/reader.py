"""Everything that a controller may know.

Controllers are plain functions that never wait. When one asks for something that only the API server
can tell, the reader raises `Unread`; the caller gets the answer and runs the function again.
"""

import abc
import dataclasses
import datetime
import math
from collections.abc import Callable, Collection, Hashable, Mapping
from typing import Any, NamedTuple, TypeVar

from addons.core.inspection import Health, Inspection
from addons.core.objects import Key, Kind, Object
from addons.core.views import Index, Store, View, readable

T = TypeVar("T")

# `Reader.permits` takes the right to create these.
ACCESS_REVIEW = Kind("authorization.k8s.io", "SubjectAccessReview", "v1", namespaced=False)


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
    # Empty for all namespaces.
    namespace: str
    labels: tuple[tuple[str, str], ...] = ()


@dataclasses.dataclass(frozen=True, slots=True)
class Access:
    """May the user of the admission request that is being reviewed do this?"""

    verb: str
    group: str
    resource: str
    namespace: str = ""
    name: str = ""


Query = Get | Body | List | Access


class Backlog(NamedTuple):
    """What a controller has yet to do."""

    # The flows that have a key in its queue, or being reconciled.
    busy: Collection[str] = ()
    # The keys whose last plan could not be made or carried out, so that their notes are from before.
    failing: Collection[Key] = ()


class Unread(BaseException):
    """Not an `Exception`, so that no controller swallows it by accident."""

    def __init__(self, query: Query) -> None:
        self.query = query


class Reader(abc.ABC):
    now: datetime.datetime
    # The value of `--watch-filter`, if any.
    shard: str = ""
    # A command is looking ahead. Only `run` can promote a cluster, or find it proven or failed.
    is_preview: bool = False
    # False for `render`, whose output must not depend on the time or on what came before.
    keeps_history: bool = True

    @abc.abstractmethod
    def store(self, view: View) -> Store | None:
        """The view's cache, or None if the server does not have its kind or forbids it."""

    @abc.abstractmethod
    def answer(self, query: Query) -> Any:
        """What the server says, or `Unread`."""

    def age(self, fact: Hashable) -> float:
        """Seconds for which every reconcile of this key has asked about this fact.

        It starts again with the process. The commands, which foresee where things will end, get infinity.
        """
        return math.inf

    def since_removal(self, view: View) -> float:
        """Seconds since one of the view's objects may have been deleted. The commands get infinity."""
        return math.inf

    def once(self, name: Hashable, work: Callable[[], T], inputs: object) -> T:
        """Costly work. It is not done again for a name while the inputs stand still, as a preview's do."""
        return work()

    def inspect(self, inspection: Inspection) -> Health | None:
        """What a look at the workload cluster found, or None while there is no answer.

        Asking starts it, and its end runs this key again. One reconcile gets the answer, and the next looks
        afresh. The commands and a standby never get one.
        """
        return None

    def backlog(self, controller: str) -> Backlog:
        """The commands, which run each controller to its end, see none."""
        return Backlog()

    def serves(self, view: View) -> bool:
        return self.store(view) is not None

    def is_starting(self, view: View) -> bool:
        """It waits for other views to need it, or for its first list. So its kind may well be there."""
        return False

    def is_forbidden(self, view: View) -> bool:
        """The user of a command may not list it, so it is not served. For `run`, only a lazy view can be."""
        return False

    def get(self, view: View, key: Key) -> Object | None:
        store = self.store(view)
        return readable(store.objects.get(key)) if store else None

    def has(self, view: View, key: Key) -> bool:
        """Unlike `get`, it does not raise for an object that cannot be read."""
        store = self.store(view)
        return bool(store and key in store.objects)

    def all(self, view: View) -> Collection[Object]:
        store = self.store(view)
        return store.objects.values() if store else ()

    def find(self, view: View, index: Index, value: Hashable) -> list[Object]:
        store = self.store(view)
        return store.find(index, value) if store else []

    def live(self, view: View, key: Key) -> Object | None:
        """The object as it is on the server now, whatever the view's selectors. Costs a request."""
        return readable(self.answer(Get(view, key)))

    def live_list(
        self, view: View, namespace: str = "", labels: Mapping[str, str] | None = None
    ) -> list[Object]:
        """The objects with these labels, in one namespace or all, as the server has them. Costs a request."""
        query = List(view, namespace, tuple((labels or {}).items()))
        return self.answer(query)  # type: ignore[no-any-return]

    def body(self, view: View, key: Key) -> Object | None:
        """The whole of an object in a metadata-only view, or what any other lazy view keeps of one.

        It is held for as long as some reconcile reads it, and a change to it runs those again.
        """
        return self.answer(Body(view, key))  # type: ignore[no-any-return]

    def permits(self, access: Access) -> bool:
        return self.answer(access)  # type: ignore[no-any-return]
