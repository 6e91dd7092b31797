"""Makes the installers' writes that are due whatever has become of the config."""

from collections.abc import Iterable

from addons.core import objects
from addons.core.controller import Controller, Watch, same_key
from addons.core.objects import Key, Object
from addons.core.plan import Plan
from addons.core.reader import Reader
from addons.delivery import steps
from addons.delivery.observed import Observed
from addons.targets import binding, triggers, views
from addons.targets.addon import Addon


class UpkeepController(Controller):
    """It needs no right that the config controller does not have."""

    def __init__(self, addon: Addon) -> None:
        self._addon = addon
        self.name = f"{addon.controller_name}-cancel"
        self.view = addon.views.clusters
        self._installers = [watch for each in addon.installers for watch in each.watches(addon)]
        self.watches = (
            Watch(self.view, self._needing(same_key)),
            Watch(addon.views.configs, self._needing(triggers.clusters_of_config(addon)), ignore_status=True),
            *(Watch(each.view, self._needing(each.keys)) for each in self._installers),
        )
        self.reads = (
            addon.views.secrets,
            addon.views.revisions,
            *addon.neighbour.signs,
            *addon.neighbour.bootstraps,
        )

    def keys(self, reader: Reader) -> Iterable[Key]:
        for watch in self._installers:
            for obj in reader.find(watch.view, views.marked_for, self._addon.name) if watch.owned else ():
                yield from self._needing(watch.keys)(obj, reader)

    def reconcile(self, cluster: Object, reader: Reader) -> Plan:
        if not any(each.kept(self._addon, cluster, reader) for each in self._addon.installers):
            return Plan()
        config = binding.cluster_to_config(self._addon, objects.key(cluster), reader)
        return Plan(writes=tuple(steps.upkeep(Observed(self._addon, cluster, reader), config)))

    def _needing(self, clusters: triggers.Keys) -> triggers.Keys:
        def needing(obj: Object, reader: Reader) -> list[Key]:
            found = filter(None, (reader.get(self.view, key) for key in clusters(obj, reader)))
            return [objects.key(each) for each in found if self.reconcile(each, reader).writes]

        return needing
