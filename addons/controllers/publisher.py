"""Publishes the settings of `run` in an AddonController."""

import dataclasses
from collections.abc import Iterable

from addons.api.published import KIND, SETTINGS, VIEW, Published
from addons.core import objects, plan
from addons.core.controller import Controller, Grant, Watch
from addons.core.objects import Key, Object
from addons.core.plan import Plan
from addons.core.reader import Reader


class Publisher(Controller):
    """As a controller, it writes only while leading, and puts back what someone edits or deletes."""

    name = "addoncontroller"

    def __init__(self, settings: Published) -> None:
        self._wanted = settings.as_object()
        self.view = dataclasses.replace(VIEW, name=settings.name)
        self.watches = (Watch(self.view, owned=True),)
        self.grants = (Grant(KIND, ("get", "create", "patch")),)

    def keys(self, reader: Reader) -> Iterable[Key]:
        return [objects.key(self._wanted)]

    def subject(self, key: Key, reader: Reader) -> Object | None:
        return (reader.get(self.view, key) or self._wanted) if reader.serves(self.view) else None

    def reconcile(self, obj: Object, reader: Reader) -> Plan:
        current = reader.get(self.view, objects.key(obj))
        wanted = (current or self._wanted) | {SETTINGS: self._wanted[SETTINGS]}
        return Plan(writes=tuple(plan.ensure(self.view, current, wanted)))
