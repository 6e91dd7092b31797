"""Keeps the owner references of what a Cluster still has from a config that has gone.

The garbage collector cannot follow a reference to a version that is no longer served.
"""

from collections.abc import Iterable

from addons.api.wire import Part
from addons.core import objects, plan
from addons.core.controller import Controller, Watch, same_key
from addons.core.objects import Key, Object
from addons.core.plan import Plan, Write
from addons.core.reader import Reader
from addons.targets import binding, ownership, triggers
from addons.targets.addon import Addon


class LeftoversController(Controller):
    """It needs no right that the config controller does not have."""

    def __init__(self, addon: Addon) -> None:
        self._addon = addon
        self.name = f"{addon.controller_name}-leftovers"
        self.view = addon.views.clusters
        self._parts = [(addon.views.secrets, Part.VALUES), (addon.views.secrets, Part.OVERLAY)]
        installers = (view for each in addon.installers for view in each.views)
        self.reads = (addon.views.secrets, addon.views.revisions, *installers, *addon.neighbour.bootstraps)
        self.watches = (
            Watch(self.view, self._needing(same_key)),
            Watch(addon.views.configs, self._needing(triggers.clusters_of_config(addon)), ignore_status=True),
            *(Watch(view, self._needing(triggers.every(self.view))) for view in addon.neighbour.signs),
        )

    def keys(self, reader: Reader) -> Iterable[Key]:
        if not self._addon.is_of_family:
            return self._needing(triggers.every(self.view))({}, reader)
        # A team can name any number of addons, and each must cost only what it has.
        named = self._needing(triggers.named_after(self._addon, Part.VALUES))
        return [key for secret in self._addon.secrets(reader) for key in named(secret, reader)]

    def ignores(self, cluster: Object, reader: Reader) -> str | None:
        return binding.pause(self._addon, None, cluster)

    def reconcile(self, cluster: Object, reader: Reader) -> Plan:
        return Plan(writes=tuple(self._writes(objects.key(cluster), reader)))

    def _needing(self, clusters: triggers.Keys) -> triggers.Keys:
        return lambda obj, reader: [key for key in clusters(obj, reader) if self._writes(key, reader)]

    def _writes(self, key: Key, reader: Reader) -> list[Write]:
        addon, cluster = self._addon, reader.get(self.view, key)
        if not cluster or binding.candidates(addon, key, reader) or addon.neighbour.is_present(reader):
            return []
        held = [(view, reader.get(view, addon.key(key, part))) for view, part in self._parts]
        for installer in addon.installers:
            held += installer.kept(addon, cluster, reader).items()
        stored = addon.revisions(key, reader)
        held += ((addon.views.revisions, each) for each in stored)
        return [
            write
            for view, obj in held
            if obj and addon.owns(obj)
            for write in plan.patch(view, obj, ownership.with_newest_version(obj, cluster))
        ]
