"""Cancels a deploy that a later revision has overtaken, and lifts the cancellation again.

kapp waits 15 minutes for a revision that never becomes ready, and its App starts on no other meanwhile.
kapp-controller copies `canceled` from the PackageInstall to the App, where it kills kapp. Nothing clears it.

This is a controller of its own, so that a cancellation is lifted whatever has become of the config.
"""

from collections.abc import Iterable

from addons.api import wire
from addons.api.wire import Part
from addons.core import objects, plan
from addons.core.controller import Controller, Watch
from addons.core.objects import Key, Object
from addons.core.plan import Plan, Write
from addons.core.reader import Reader
from addons.targets import binding, triggers, views
from addons.targets.addon import Addon


def is_ours(install: Object | None) -> bool:
    """Whether a PackageInstall's `canceled` is ours to lift. The mark comes and goes in the same write."""
    return bool(install and wire.CANCELED_ANNOTATION in objects.annotations(install))


def is_stopped_by_others(install: Object) -> bool:
    spec = install["spec"]
    return bool(spec.get("paused") or (spec.get("canceled") and not is_ours(install)))


class CancelController(Controller):
    """It needs no right that the config controller does not have."""

    def __init__(self, addon: Addon) -> None:
        self._addon = addon
        self.name = f"{addon.controller_name}-cancel"
        self.view = addon.views.clusters
        self._cluster_of = triggers.named_after(addon, Part.INSTALL)
        self.watches = (
            Watch(self.view, lambda cluster, reader: self._needing([objects.key(cluster)], reader)),
            Watch(addon.views.configs, self._of_config, ignore_status=True),
            Watch(addon.views.installs, self._of_part),
            Watch(addon.views.apps, self._of_part),
        )
        self.reads = (*addon.neighbour.signs, *addon.neighbour.bootstraps)

    def keys(self, reader: Reader) -> Iterable[Key]:
        installs = reader.find(self._addon.views.installs, views.addon_of, self._addon.name)
        return [key for each in installs for key in self._of_part(each, reader)]

    def reconcile(self, cluster: Object, reader: Reader) -> Plan:
        return Plan(writes=tuple(self._writes(objects.key(cluster), reader)))

    def _of_part(self, obj: Object, reader: Reader) -> list[Key]:
        return self._needing(self._cluster_of(obj, reader), reader)

    def _of_config(self, config: Object, reader: Reader) -> list[Key]:
        return self._needing(self._addon.views.by_cluster(config), reader)

    def _needing(self, clusters: Iterable[Key], reader: Reader) -> list[Key]:
        return [key for key in clusters if self._writes(key, reader)]

    def _writes(self, cluster: Key, reader: Reader) -> list[Write]:
        addon, view = self._addon, self._addon.views.installs
        install = reader.get(view, addon.key(cluster, Part.INSTALL))
        if not install or not addon.owns(install):
            return []
        if self._should_cancel(cluster, install, reader):
            marked = objects.with_annotations(install, {wire.CANCELED_ANNOTATION: ""})
            return plan.patch(view, install, marked | {"spec": install["spec"] | {"canceled": True}})
        if not is_ours(install):
            return []
        spec = {field: value for field, value in install["spec"].items() if field != "canceled"}
        unmarked = objects.with_annotations(install, {wire.CANCELED_ANNOTATION: None})
        return plan.patch(view, install, unmarked | {"spec": spec})

    def _should_cancel(self, key: Key, install: Object, reader: Reader) -> bool:
        addon, app = self._addon, reader.get(self._addon.views.apps, objects.key(install))
        if not app or not app["overtaken"] or "paused" in app["spec"] or is_stopped_by_others(install):
            return False
        cluster, config = reader.get(self.view, key), binding.cluster_to_config(addon, key, reader)
        if not cluster or not config or binding.pause(addon, config, cluster):
            return False
        allowed = objects.dig(install, "spec", "packageRef", "refName") in addon.installable
        return allowed and not objects.is_deleting(install) and not addon.neighbour.manages(cluster)
