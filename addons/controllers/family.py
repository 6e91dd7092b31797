"""Runs a controller that was written for one addon for each member of a family, with one set of watches."""

import dataclasses
import functools
from collections.abc import Callable, Iterable, Iterator

from addons.api import wire
from addons.core import objects
from addons.core.controller import Controller
from addons.core.objects import Key, Object
from addons.core.plan import Plan, Write
from addons.core.reader import Reader
from addons.targets import views
from addons.targets.addon import MOST_REMEMBERED, Addon

Maker = Callable[[Addon], Controller]
_FLOW = "addon/"


def controller(addon: Addon, make: Maker) -> Controller:
    return make(addon) if addon.name else _ForEach(addon, make)


def members(addons: Iterable[Addon], reader: Reader) -> list[Addon]:
    return [member for addon in addons for member in addon.members(reader)]


def place(addon: str, cluster: Key) -> Key:
    """A key for one addon of one Cluster."""
    return Key(cluster.namespace, f"{cluster.name}/{addon}")


def cluster_at(key: Key, addon: str) -> Key | None:
    """The Cluster of a place, if it is that addon's. A Cluster's own key is any addon's."""
    name, _, its = key.name.partition("/")
    return Key(key.namespace, name) if its in ("", addon) else None


def is_busy(controller: str, addon: str, reader: Reader) -> bool:
    """Whether the controller has work left that is not known to be another member's."""
    return any(
        each == _FLOW + addon or not each.startswith(_FLOW) for each in reader.backlog(controller).busy
    )


class _ForEach(Controller):
    """A Cluster is reconciled apart for each member, so that one's trouble stalls no other."""

    def __init__(self, family: Addon, make: Maker) -> None:
        self._family, self._model = family, make(family)
        self._of = functools.lru_cache(MOST_REMEMBERED)(lambda name: make(family.named(name)))
        for field in ("name", "view", "reads", "grants", "gauges", "finalizer"):
            setattr(self, field, getattr(self._model, field))
        self._by_cluster = self.view is family.views.clusters
        self.watches = tuple(
            dataclasses.replace(watch, keys=functools.partial(self._woken, position))
            for position, watch in enumerate(self._model.triggers)
        )

    def _woken(self, position: int, obj: Object, reader: Reader) -> Iterator[Key]:
        if self._family.is_served(reader):
            names = views.addon_of(obj) or [each.name for each in self._family.members(reader)]
            for name in dict.fromkeys((*names, *self._namesakes(obj, reader))):
                if name not in self._family.taken:
                    yield from self._placed(name, self._of(name).triggers[position].keys(obj, reader))

    def _namesakes(self, obj: Object, reader: Reader) -> Iterator[str]:
        """The members that may need a config's name: `a-b-c` serves a-b's addon c, or a's addon b-c."""
        ending = objects.name(obj) if self._by_cluster and self._family.config_kind.describes(obj) else ""
        while ending := ending.partition("-")[2]:
            if reader.find(self._family.views.profiles, views.addon_of, ending):
                yield ending

    def keys(self, reader: Reader) -> Iterator[Key]:
        for member in self._family.members(reader):
            yield from self._placed(member.name, self._of(member.name).keys(reader))

    def _placed(self, name: str, keys: Iterable[Key]) -> Iterable[Key]:
        return (place(name, key) for key in keys) if self._by_cluster else keys

    def subject(self, key: Key, reader: Reader) -> Object | None:
        if not self._family.is_served(reader):
            return None
        if not self._by_cluster:
            return reader.get(self.view, key)
        name, _, addon = key.name.partition("/")
        cluster = reader.get(self.view, Key(key.namespace, name))
        return cluster and cluster | {wire.ADDON: addon}

    def flow(self, key: Key, reader: Reader) -> str:
        """One for each member, whichever controller does its work."""
        if self._by_cluster:
            return _FLOW + key.name.partition("/")[2]
        obj = self.subject(key, reader)
        return f"{_FLOW}{objects.dig(obj, 'spec', wire.ADDON)}" if obj else self.name

    def _for(self, obj: Object) -> Controller:
        return self._of(obj[wire.ADDON] if self._by_cluster else objects.dig(obj, "spec", wire.ADDON))

    def ignores(self, obj: Object, reader: Reader) -> str | None:
        return self._for(obj).ignores(obj, reader)

    def wants_finalizer(self, obj: Object, reader: Reader) -> bool:
        return self._for(obj).wants_finalizer(obj, reader)

    def reconcile(self, obj: Object, reader: Reader) -> Plan:
        return self._for(obj).reconcile(obj, reader)

    def observe(self, obj: Object, reader: Reader) -> Plan:
        return self._for(obj).observe(obj, reader)

    def finalize(self, obj: Object, reader: Reader) -> Plan:
        return self._for(obj).finalize(obj, reader)

    def failed(self, obj: Object, reader: Reader, plan: Plan, write: Write, cause: str) -> Plan:
        return self._for(obj).failed(obj, reader, plan, write, cause)

    def storable(self, status: Object, reader: Reader) -> Object:
        return self._model.storable(status, reader)
