"""Keeps the copies of one kind in line with their sources.

A key is a slot: a name in a namespace, whether or not an object is there. Whatever has happened, to the
source, the copy or the links, the question is the same: what belongs in this slot, given the object of
that name in the upstream? A copy is a source in its turn, so changes go down a tree level by level.
"""

from collections.abc import Iterable, Iterator

from addons.core import limits, objects, plan
from addons.core.controller import Controller, Grant, Watch
from addons.core.objects import NAMESPACE, SECRET, Key, Kind, Object
from addons.core.plan import Again, Event, Plan, Stalled, Write
from addons.core.problems import Finding
from addons.core.reader import Reader
from addons.core.views import View
from addons.tenancy import cloner, tree, wire
from addons.tenancy.config import KeyLists
from addons.tenancy.wire import TenancyReason

_MARKS = (wire.PROPAGATE_ANNOTATION, wire.FROM_ANNOTATION)
_CACHE_LAG_SECONDS = 1


class PropagationController(Controller):
    field_manager = wire.FIELD_MANAGER

    def __init__(self, kind: Kind, excluded: KeyLists, declared_at: str = "") -> None:
        self.name = f"propagate-{kind.name.lower()}.{kind.group}".removesuffix(".")
        self._excluded = excluded
        # Every object, since annotations cannot be selected on; but only its name and marks.
        self._names = View(
            kind, _name_and_marks, indexes=(_marked_in,), metadata_only=True, declared_at=declared_at
        )
        self.view = View(kind, cloner.essence, labels=wire.CREATED_BY, declared_at=declared_at)
        self.watches = (
            Watch(self.view, owned=True),
            Watch(self.view, _slots_below),
            Watch(self._names, self._slots_of_object),
            Watch(tree.LINKS, self._slots_of_link),
        )
        self.grants = (Grant(kind, ("get", "create", "patch", "delete")), Grant(NAMESPACE, ("get",)))

    def keys(self, reader: Reader) -> Iterable[Key]:
        return (slot for namespace in reader.all(tree.LINKS) for slot in self._slots_in(namespace, reader))

    def subject(self, key: Key, reader: Reader) -> Object:
        return self._cached(key, reader) or objects.new(self.view.kind, key)

    def ignores(self, obj: Object, reader: Reader) -> str | None:
        namespace = tree.cached(objects.namespace(obj), reader)
        if not namespace or objects.is_deleting(namespace):
            return "its namespace is being deleted"
        if _cycle(namespace, reader):
            # Copies would keep each other alive after their source had gone.
            return "its namespace is its own upstream"
        return None

    def reconcile(self, obj: Object, reader: Reader) -> Plan:
        slot = objects.key(obj)
        namespace = tree.cached(slot.namespace, reader)
        # Never the namespace that a copy says it is from: a tenant can write anything there.
        above = Key(tree.upstream(namespace) if namespace else "", slot.name)
        mode = _mode(self._cached(above, reader))
        held = self._cached(slot, reader)
        if held and not _is_copy(held):
            return Plan(events=tuple(self._warnings(held, above, mode, reader)))
        if wire.UPDATE not in (mode, _mode(held)) and (held or not mode):
            return Plan()

        # The two watches may disagree for a moment, and a copy may have lost its label.
        copy = held and (reader.get(self.view, slot) or reader.live(self.view, slot))
        if copy and not _is_copy(copy):
            return Plan()
        source = self._whole(above, reader) if mode else None
        if source and _is_source(source):
            for problem in limits.excesses(source):
                fault = Finding(source, problem)
                event = Event(source, TenancyReason.INVALID_INPUT, f"{fault}, so it is not copied")
                return Plan(events=(event,), outcome=Stalled(fault))
            return Plan(writes=tuple(self._fill(slot, copy, source)))
        if copy and _mode(copy) == wire.UPDATE:
            return self._remove(copy, reader)
        return Plan()

    def _fill(self, slot: Key, copy: Object | None, source: Object) -> list[Write]:
        wanted = cloner.clone(source, slot.namespace, self._excluded)
        if not copy:
            return [plan.create(self.view, wanted)]
        if wire.UPDATE not in (_mode(source), _mode(copy)):
            return []
        if cloner.must_replace(copy, wanted):
            return [plan.delete(self.view, copy), plan.create(self.view, wanted)]
        return plan.patch(self.view, copy, wanted | {"metadata": copy["metadata"] | wanted["metadata"]})

    def _remove(self, copy: Object, reader: Reader) -> Plan:
        """A deletion reaches everything below, so neither the link nor the source is taken from a cache."""
        namespace = tree.live(objects.namespace(copy), reader)
        if namespace and (upstream := tree.upstream(namespace)):
            source = reader.live(self.view, Key(upstream, objects.name(copy)))
            if source and _is_source(source):
                return Plan(outcome=Again(_CACHE_LAG_SECONDS))
        return Plan(writes=(plan.delete(self.view, copy),))

    def _warnings(self, own: Object, above: Key, mode_above: str, reader: Reader) -> Iterator[Event]:
        """A source's faults are reported from its own slot, so once and not for each child."""
        if mode_above == wire.UPDATE:
            cause = f"it lacks the annotation {wire.FROM_ANNOTATION}, so it is not a copy"
            yield Event(
                own, TenancyReason.CONFLICT, f"{objects.title(own)} is not updated from {above}: {cause}"
            )
        if objects.annotations(own).get(wire.PROPAGATE_ANNOTATION, wire.CREATE) not in wire.MODES:
            cause = f"{wire.PROPAGATE_ANNOTATION} must be {' or '.join(wire.MODES)}"
            yield Event(own, TenancyReason.INVALID_INPUT, f"{objects.title(own)} is not copied: {cause}")
        elif _mode(own) and SECRET.describes(own):
            whole = self._whole(objects.key(own), reader)
            if refusal := whole and cloner.refusal(whole):
                yield Event(own, TenancyReason.REFUSED, f"{objects.title(own)} is not copied: {refusal}")

    def _cached(self, key: Key, reader: Reader) -> Object | None:
        return reader.get(self.view, key) or reader.get(self._names, key)

    def _whole(self, key: Key, reader: Reader) -> Object | None:
        if copy := reader.get(self.view, key):
            return copy
        body = reader.body(self._names, key)
        return body and cloner.essence(body)

    def _slots_of_object(self, obj: Object, reader: Reader) -> Iterator[Key]:
        slot = objects.key(obj)
        namespace = tree.cached(slot.namespace, reader)
        # Even an unmarked object matters, if it stands where a copy would.
        if _marked_in(obj) or (
            namespace and _mode(self._cached(Key(tree.upstream(namespace), slot.name), reader))
        ):
            yield slot
        yield from _slots_below(obj, reader)

    def _slots_of_link(self, namespace: Object, reader: Reader) -> Iterator[Key]:
        for each in _cycle(namespace, reader) or [namespace]:
            yield from self._slots_in(each, reader)

    def _slots_in(self, namespace: Object, reader: Reader) -> Iterator[Key]:
        name = objects.name(namespace)
        for holder in (name, tree.upstream(namespace)):
            for marked in reader.find(self._names, _marked_in, holder):
                yield Key(name, objects.name(marked))


def _name_and_marks(obj: Object) -> Object:
    kept = objects.trim(obj)
    if marks := objects.pick(objects.annotations(obj), _MARKS):
        kept["metadata"]["annotations"] = marks
    return kept


def _marked_in(obj: Object) -> tuple[str, ...]:
    return (objects.namespace(obj),) if objects.annotations(obj) else ()


def _slots_below(obj: Object, reader: Reader) -> Iterator[Key]:
    if _mode(obj):
        for child in reader.find(tree.LINKS, tree.by_upstream, objects.namespace(obj)):
            yield Key(objects.name(child), objects.name(obj))


def _cycle(namespace: Object, reader: Reader) -> list[Object]:
    return tree.cycle(namespace, lambda name: tree.cached(name, reader))


def _mode(obj: Object | None) -> str:
    """`create` or `update`; or nothing, for an object that does not ask to be copied or is being deleted."""
    mode = objects.annotations(obj).get(wire.PROPAGATE_ANNOTATION, "") if obj else ""
    return mode if obj and mode in wire.MODES and not objects.is_deleting(obj) else ""


def _is_copy(obj: Object) -> bool:
    return bool(objects.annotations(obj).get(wire.FROM_ANNOTATION))


def _is_source(whole: Object) -> bool:
    return bool(_mode(whole)) and not cloner.refusal(whole)
