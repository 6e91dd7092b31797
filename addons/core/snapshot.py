"""A reader over a fixed set of objects, on which plans can be played out. Commands and table tests use it."""

import copy
import datetime
import functools
import marshal
import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import jsonpatch

from addons.core import decision, objects, plan
from addons.core.clock import Clock
from addons.core.controller import Controller
from addons.core.decision import Action, Decision
from addons.core.objects import Key, Kind, Object
from addons.core.plan import Plan, Postponed, Retry, Stalled, Verb, Write
from addons.core.problems import Finding, Unusable, UserError, finding
from addons.core.reader import Body, Get, List, Query, Reader, Unread
from addons.core.views import Store, View

T = TypeVar("T")
R = TypeVar("R")

Fetch = Callable[[Sequence[tuple[Kind, Key]]], Sequence[Object | None]]
Job = tuple[Controller, Key]
# What `Reader.once` has worked out.
Memo = dict[Hashable, Any]

_SHORTEST_TIMER = 0.001


class Step(NamedTuple):
    obj: Object
    decision: Decision
    plan: Plan
    # Why there is no plan, if planning itself failed.
    unplanned: Finding | None = None


class Listed:
    """An object from a list, `whole` or only its metadata. Packed, it takes a fraction of the memory."""

    def __init__(self, obj: Object, *, whole: bool) -> None:
        self.kind, self.key, self.whole = _kind_of(obj), objects.key(obj), whole
        self.packed = marshal.dumps(obj)


class Snapshot(Reader):
    """Of the `partial` kinds only some objects are here, and `fetch` gets others as they are asked for.

    With a `clock` it knows the time as a running process does. With none, every wait is already over.
    """

    def __init__(
        self,
        contents: Iterable[Object] = (),
        *,
        now: datetime.datetime | None = None,
        clock: Clock | None = None,
        listed: Iterable[Listed] = (),
        unserved: Iterable[Kind] = (),
        forbidden: Iterable[View] = (),
        partial: Iterable[Kind] = (),
        fetch: Fetch | None = None,
    ) -> None:
        self.now = clock.moment if clock else now or datetime.datetime.now(datetime.UTC)
        self.clock = clock
        self.memo: Memo | None = None
        # It grows whenever an object or a note changes.
        self.changes = 0
        # The jobs whose timers have gone off.
        self.due: list[Job] = []
        self._timers: dict[Job, float] = {}
        self._removals: dict[Kind, float] = {}
        # By the controller's name and the key: when each fact was first asked about, and the last notes.
        self._facts: dict[tuple[str, Key], dict[Hashable, float]] = {}
        self._notes: dict[tuple[str, Key], list[tuple[Kind, Key]]] = {}
        # Those of the step that is being planned: its last plan's facts, and its own.
        self._known: dict[Hashable, float] = {}
        self._asked: dict[Hashable, float] = {}
        self._unserved = set(map(_any_version, unserved))
        self._forbidden = frozenset(forbidden)
        self._partial = set(map(_any_version, partial))
        self._fetch = fetch
        # None marks an object that is known to be absent.
        self._objects: dict[Kind, dict[Key, Object | Listed | None]] = {}
        self._stores: dict[View, Store] = {}
        for each in listed:
            if each.whole or each.key not in self._of(each.kind):
                self._of(each.kind)[each.key] = each
        for obj in contents:
            self.put(obj)

    def copy(self) -> "Snapshot":
        """The copy has no clock."""
        twin = copy.copy(self)
        twin.clock, twin._facts, twin._notes = None, {}, dict(self._notes)
        twin._unserved = set(self._unserved)
        twin._objects = {kind: dict(held) for kind, held in self._objects.items()}
        twin._stores = {}
        return twin

    def put(self, obj: Object) -> None:
        """An object's kind counts as served from then on, but an `all_or_none` view stays forbidden."""
        self._forbidden = frozenset(
            view for view in self._forbidden if view.all_or_none or _any_version(view.kind) != _kind_of(obj)
        )
        self._unserved.discard(_kind_of(obj))
        self.set(_kind_of(obj), objects.key(obj), obj)

    def set(self, kind: Kind, key: Key, obj: Object | None) -> None:
        old = self._of(kind).get(key)
        self._of(kind)[key] = obj
        self.changes += obj != old
        if self.clock and old and not obj:
            self._removals[_any_version(kind)] = self.clock.now
        for view, store in self._stores.items():
            if _any_version(view.kind) == _any_version(kind):
                store.put(key, view.kept(obj) if obj and view.selects(obj) else None)

    def whole(self, kind: Kind, key: Key) -> Object | None:
        held = self._of(kind).get(key)
        return None if _lacks_body(held) else _unpacked(held)

    def _of(self, kind: Kind) -> dict[Key, Object | Listed | None]:
        return self._objects.setdefault(_any_version(kind), {})

    def _selected(self, view: View) -> Iterator[Object]:
        for held in self._of(view.kind).values():
            if (
                (view.metadata_only or not _lacks_body(held))
                and (obj := _unpacked(held))
                and view.selects(obj)
            ):
                yield obj

    def age(self, fact: Hashable) -> float:
        if not self.clock:
            return math.inf
        return self.clock.now - self._asked.setdefault(fact, self._known.get(fact, self.clock.now))

    def since_removal(self, view: View) -> float:
        if not self.clock:
            return math.inf
        return self.clock.now - self._removals.get(_any_version(view.kind), -math.inf)

    def once(self, name: Hashable, work: Callable[[], T], inputs: object) -> T:
        if self.memo is None:
            return work()
        if name not in self.memo:
            self.memo[name] = work()
        done: T = self.memo[name]
        return done

    def is_forbidden(self, view: View) -> bool:
        return view in self._forbidden

    def serves(self, view: View) -> bool:
        return not self.is_forbidden(view) and super().serves(view)

    def store(self, view: View) -> Store | None:
        if view.all_or_none and self.is_forbidden(view):
            return None
        if view not in self._stores and _any_version(view.kind) not in self._unserved:
            store = self._stores[view] = Store(view)
            for obj in self._selected(view):
                store.put(objects.key(obj), view.kept(obj))
        return self._stores.get(view)

    def answer(self, query: Query) -> Any:
        match query:
            case Get(view, key) | Body(view, key) if self._knows(view, key):
                obj = self.whole(view.kind, key)
                return view.kept(obj) if obj and isinstance(query, Get) else obj
            case List(view, namespace, labels) if self._knows_all(view):
                return [
                    view.kept(obj)
                    for obj in self._selected(view)
                    if namespace in ("", objects.namespace(obj)) and {*labels} <= objects.labels(obj).items()
                ]
        raise Unread(query)

    def _knows(self, view: View, key: Key) -> bool:
        if key in (held := self._of(view.kind)):
            return not _lacks_body(held[key])
        return _any_version(view.kind) not in self._partial and not (view.lazy and self._fetch)

    def _knows_all(self, view: View) -> bool:
        enough = view.metadata_only or not any(map(_lacks_body, self._of(view.kind).values()))
        return enough and (bool(view.name) or _any_version(view.kind) not in self._partial)

    def evaluate(self, function: Callable[[T], R], items: Iterable[T]) -> dict[T, R]:
        """Run a pure function on each item. What they ask of the server is fetched together, in rounds."""
        order = pending = list(items)
        results: dict[T, R] = {}
        while pending:
            wanted: dict[tuple[Kind, Key], None] = {}
            for item in pending:
                try:
                    results[item] = function(item)
                except Unread as unread:
                    if not self._fetch or not isinstance(unread.query, Get | Body):
                        raise
                    wanted[unread.query.view.kind, unread.query.key] = None
            if wanted and self._fetch:
                for (kind, key), obj in zip(wanted, self._fetch(list(wanted)), strict=True):
                    self.set(kind, key, obj)
            pending = [item for item in pending if item not in results]
        return {item: results[item] for item in order}

    def step(self, controller: Controller, key: Key) -> Step | None:
        """What `run` would plan for a key. As there, a fault in one key's objects stops no other key."""
        store = self.store(controller.view)
        obj = (store and store.objects.get(key)) or objects.new(controller.view.kind, key)
        self._known, self._asked = self._facts.get((controller.name, key), {}), {}
        if self.clock:
            self.now = self.clock.moment
        try:
            if (subject := controller.subject(key, self)) is None:
                self._facts.pop((controller.name, key), None)
                return None
            obj = subject
            return self._step(controller, key, subject)
        except Unusable as error:
            fault = error.finding
        except UserError:
            raise
        except Exception as error:
            fault = finding(dict(obj), (), f"cannot be planned: an internal error ({type(error).__name__})")
        return Step(dict(obj), Decision(Action.IGNORE, str(fault)), Plan(outcome=Stalled(fault)), fault)

    def _step(self, controller: Controller, key: Key, obj: Object) -> Step | None:
        step = Step(obj, *decision.step(controller, obj, self))
        if self.clock:
            standing = self._known if isinstance(step.plan.outcome, Postponed) else {}
            self._facts[controller.name, key] = standing | self._asked
        for write in step.plan.writes:
            if write.verb is Verb.CREATE and (store := self.store(write.view)):
                # `run` would be told that the name is taken, and would plan again with that object.
                taken = objects.key(write.target)
                if taken not in store.objects and (existing := self.live(write.view, taken)):
                    store.put(taken, existing)
                    return self.step(controller, key)
        return step

    def conclude(self, controller: Controller, key: Key, planned: Plan) -> None:
        """End a reconcile as the runtime does: its notes replace the key's last, and its timer is set."""
        if planned.notes or not isinstance(planned.outcome, Postponed | Retry):
            notes = {(view.kind, objects.key(obj)): obj for view, obj in planned.notes}
            for place in self._notes.pop((controller.name, key), ()):
                if place not in notes:
                    self.set(*place, None)
            for place, obj in notes.items():
                self.set(*place, obj)
            if notes:
                self._notes[controller.name, key] = list(notes)
        if seconds := plan.delay(planned.outcome):
            self.requeue((controller, key), seconds)

    def noted(self, controller: Controller) -> list[Key]:
        """Its keys that have notes on a board."""
        return [key for name, key in self._notes if name == controller.name]

    def requeue(self, job: Job, seconds: float) -> None:
        """Have a job come `due`. As in the work queue, only its soonest timer counts."""
        if not self.clock:
            return
        # A delay that is lost in rounding would have the same moment come again and again.
        seconds = max(seconds, _SHORTEST_TIMER)
        if (at := self.clock.now + seconds) < self._timers.get(job, math.inf):
            self._timers[job] = at
            self.clock.after(seconds, functools.partial(self._go_off, job, at))

    def _go_off(self, job: Job, at: float) -> None:
        if self._timers.get(job) == at:
            del self._timers[job]
            if job not in self.due:
                self.due.append(job)

    def play(self, writes: Iterable[Write]) -> None:
        """Do to the snapshot what the API server would do."""
        for write in writes:
            if write.verb is Verb.APPLY:
                raise ValueError("only a server can tell what an apply does: it depends on managed fields")
            key = objects.key(write.target)
            if write.verb is Verb.CREATE:
                self.set(write.view.kind, key, write.after)
            elif current := self.evaluate(functools.partial(self.body, write.view), [key])[key]:
                self.set(write.view.kind, key, self._after(write, current))

    def _after(self, write: Write, current: Object) -> Object | None:
        result = current
        if write.verb is not Verb.DELETE:
            result = jsonpatch.apply_patch(current, write.operations())
        elif not objects.is_deleting(current):
            result = objects.with_metadata(current, deletionTimestamp=objects.timestamp(self.now))
        if objects.is_deleting(result) and not objects.finalizers(result):
            return None
        starts_going = objects.is_deleting(result) and not objects.is_deleting(current)
        if result.get("spec") != current.get("spec") or (starts_going and "spec" in current):
            result = objects.with_metadata(result, generation=objects.generation(current) + 1)
        # The server stores no empty list or map in metadata.
        return result | {"metadata": {k: v for k, v in result["metadata"].items() if v not in ([], {})}}


def _any_version(kind: Kind) -> Kind:
    return Kind(kind.group, kind.name)


def _kind_of(obj: Object) -> Kind:
    return Kind(objects.group_of(obj), obj["kind"])


def _lacks_body(held: Object | Listed | None) -> bool:
    return isinstance(held, Listed) and not held.whole


def _unpacked(held: Object | Listed | None) -> Object | None:
    return marshal.loads(held.packed) if isinstance(held, Listed) else held
