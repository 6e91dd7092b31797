"""Plays on a snapshot what tenancy would do about some objects, by its controllers' own plans."""

import functools
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from addons.api.configs import Selecting
from addons.core import objects
from addons.core.controller import Controller
from addons.core.objects import CONFIG_MAP, NAMESPACE, SECRET, Key, Kind, Object
from addons.core.plan import Write
from addons.core.snapshot import Snapshot, Step
from addons.core.views import View
from addons.manifests import applying
from addons.preview import forecast, simulator
from addons.rollout import views as rollouts
from addons.targets.model import ConfigModel
from addons.tenancy import evidence, tree, wire
from addons.tenancy.config import Config, KeyLists
from addons.tenancy.namespaces import NamespaceController
from addons.tenancy.patterns import Globs
from addons.tenancy.propagation import PropagationController
from addons.tenancy.subnamespaces import SubNamespaceController

_REFERENCES = {"secretRef": SECRET, "secretKeyRef": SECRET, "configMapKeyRef": CONFIG_MAP}
_NO_KEYS = KeyLists(Globs(), Globs())


class Playout:
    """With no config, the trees as they were `before` show what is passed on. The rest is guessed."""

    def __init__(
        self,
        models: Sequence[ConfigModel],
        snapshot: Snapshot,
        before: Snapshot | None,
        config: Config | None,
        *,
        assume: bool = True,
    ) -> None:
        self._models, self._snapshot, self._before = models, snapshot, before
        self._config, self._assume = config, assume
        # The guesses that led to a write.
        self.assumed: set[str] = set()
        # The titles of the copies whose data was changed, and of the namespaces whose labels were.
        self.written: set[str] = set()
        # Each fault that kept a step from being planned, with the namespaces that the step could reach.
        self.unplanned: dict[str, set[str]] = {}

    def follow(self, changed: Collection[Object]) -> None:
        """`changed` holds Namespaces, SubNamespaces, sources and copies."""
        subs = [objects.key(each) for each in changed if wire.SUB_NAMESPACE.describes(each)]
        for key in subs:
            self._run(SubNamespaceController(), key, _namespace_writes)
        relinked = self._below(place(each) for each in changed if is_link(each))
        self._inherit(relinked)

        upstreams = self._upstreams({key.namespace for key in self._clusters()})
        for kind, name in sorted(set(self._references())):
            holders = (place(each) for each in changed if kind.describes(each) and objects.name(each) == name)
            reached = self._below([*relinked, *holders])
            self._propagate(kind, [Key(each, name) for each in reached if each in upstreams])

    def catch_up(self) -> None:
        """Do all that tenancy has yet to do for what the Clusters read."""
        linked = {objects.name(each) for each in self._snapshot.all(tree.LINKS) if tree.upstream(each)}
        self._inherit(self._below(linked))
        keys = {key for key in self._clusters() if key.namespace in linked}
        followed: set[Key] = set()
        # A render stops at the first reference that is missing, so one copy can bring the next to light.
        while keys and (read := set(self._read_by(keys)) - followed):
            followed |= read
            slots: set[Key] = set()
            for key in read:
                slots.update(Key(each, key.name) for each in self._lineage(key.namespace))
            for kind in (SECRET, CONFIG_MAP):
                self._propagate(
                    kind, sorted(slots, key=lambda slot: (len(self._lineage(slot.namespace)), slot))
                )

    def _clusters(self) -> Iterator[Key]:
        for model in self._models:
            yield from map(objects.key, self._snapshot.all(model.views.clusters))

    def _upstreams(self, namespaces: Iterable[str]) -> set[str]:
        """These and all above them."""
        return set[str]().union(*map(self._lineage, namespaces))

    def _read_by(self, clusters: Collection[Key]) -> Iterator[Key]:
        for each in forecast.forecast(self._models, self._snapshot, only=clusters).configs:
            if each.cluster and each.result and each.result.rendering:
                yield from (Key(each.cluster.namespace, name) for name in each.result.rendering.references)
            elif each.cluster:
                names = [name for _, name in _references_in(each.config.get("spec"))]
                names += [each.failure.missing[1].name] if each.failure and each.failure.missing else []
                yield from (Key(each.cluster.namespace, name) for name in names)

    def _inherit(self, namespaces: Sequence[str]) -> None:
        config, guessed = (self._config, set[str]()) if self._config else self._config_for_labels()
        controller, read = NamespaceController(config), set(self._selected_labels())
        for key in (Key("", name) for name in namespaces):
            for write in self._run(controller, key, simulator.no_write):
                old = self._snapshot.get(evidence.NAMESPACES, key)
                assert old
                new = applying.applied_by(controller.field_manager, old, write.target)
                self._snapshot.put(new)
                if any(objects.labels(old).get(each) != objects.labels(new).get(each) for each in read):
                    self.written.add(objects.title(new))
                self.assumed |= {
                    f"tenancy passes on the label {label}"
                    for label in guessed
                    if objects.labels(old).get(label) != objects.labels(new).get(label)
                }

    def _config_for_labels(self) -> tuple[Config, set[str]]:
        """Only the labels that profiles and rollouts read can matter."""
        read = set(self._selected_labels())
        shown = evidence.labels_passed(self._before) if self._before else ({}, {})

        def passed(known: Mapping[str, bool]) -> KeyLists:
            return KeyLists(Globs(key for key in read if known.get(key, self._assume)), Globs())

        inherited, permitted = shown
        guessed = {key for key in read if key not in inherited or key not in permitted}
        return Config(passed(inherited), passed(permitted), _NO_KEYS, {}, ()), guessed

    def _propagate(self, kind: Kind, slots: Sequence[Key]) -> None:
        snapshot = self._snapshot
        above = {
            slot: Key(line[1], slot.name) for slot in slots if (line := self._lineage(slot.namespace))[1:]
        }
        held = snapshot.evaluate(functools.partial(snapshot.body, View(kind)), {*slots, *above.values()})
        if self._config:
            watched = known = any(each[:2] == kind[:2] for each in self._config.watches)
        else:
            copied = any(each and wire.FROM_ANNOTATION in objects.annotations(each) for each in held.values())
            known = copied or kind == SECRET
            watched = known or self._assume
        controller = PropagationController(kind, _NO_KEYS)
        for slot in slots if watched else ():
            # Files alone are not the whole world: a copy's source may simply not be among them.
            if self._before or (slot in above and snapshot.whole(kind, above[slot])):
                writes = self._run(controller, slot, simulator.every_write)
                self.written |= {objects.title(each.target) for each in writes if _changes_data(each)}
                if writes and not known:
                    self.assumed.add(f"tenancy copies {kind.name}s")

    def _run(self, controller: Controller, key: Key, played: simulator.Played) -> list[Write]:
        """All the writes that it plans."""
        writes: list[Write] = []
        for step in simulator.run(self._snapshot, controller, [key], played).get(key, ()):
            writes += step.plan.writes
            if step.unplanned:
                self.unplanned.setdefault(str(step.unplanned), set()).update(self._below([place(step.obj)]))
        return writes

    def _lineage(self, name: str) -> list[str]:
        """A namespace and its upstreams, the last of which may have no manifest."""
        namespace = tree.cached(name, self._snapshot)
        line = tree.lineage(namespace, lambda each: tree.cached(each, self._snapshot)) if namespace else ()
        return [name, *filter(None, map(tree.upstream, line))]

    def _below(self, names: Iterable[str]) -> list[str]:
        """Upstreams first, since each level copies from the one above."""
        return sorted(below(names, self._snapshot), key=lambda name: (len(self._lineage(name)), name))

    def _selected_labels(self) -> Iterator[str]:
        for view in (rollouts.ROLLOUTS, *(model.views.profiles for model in self._models)):
            for selecting in self._snapshot.all(view):
                selector = Selecting.of(selecting).namespace_selector
                keys = [each["key"] for each in selector.get("matchExpressions") or ()]
                yield from filter(objects.is_label_key, [*keys, *selector.get("matchLabels", ())])

    def _references(self) -> Iterator[tuple[Kind, str]]:
        for model in self._models:
            for view in (model.views.configs, model.views.profiles):
                for each in self._snapshot.all(view):
                    yield from _references_in(each["spec"])


def _namespace_writes(step: Step) -> Sequence[Write]:
    return [each for each in step.plan.writes if each.view.kind == NAMESPACE]


def _changes_data(write: Write) -> bool:
    fields = ("data", "binaryData")
    return objects.pick(write.before or {}, fields) != objects.pick(write.after or {}, fields)


def is_link(obj: Object) -> bool:
    return NAMESPACE.describes(obj) or wire.SUB_NAMESPACE.describes(obj)


def place(obj: Object) -> str:
    """The namespace from which a change to the object spreads."""
    return objects.name(obj) if is_link(obj) else objects.namespace(obj)


def below(names: Iterable[str], snapshot: Snapshot) -> set[str]:
    """These namespaces and all their descendants."""
    found = set(names)
    pending = list(found)
    while pending:
        children = set(map(objects.name, snapshot.find(tree.LINKS, tree.by_upstream, pending.pop())))
        pending += children - found
        found |= children
    return found


def _references_in(value: Any) -> Iterator[tuple[Kind, str]]:
    if isinstance(value, list):
        for item in value:
            yield from _references_in(item)
    elif isinstance(value, dict):
        for field, inner in value.items():
            if field in _REFERENCES and isinstance(name := objects.dig(inner, "name"), str):
                yield _REFERENCES[field], name
            yield from _references_in(inner)
