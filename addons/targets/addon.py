"""An addon is a name, with the model of its configs. The names of its objects follow from those."""

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, NamedTuple

from addons.api import wire
from addons.core import objects
from addons.core.objects import Key, Object
from addons.core.reader import Reader
from addons.targets import install, views
from addons.targets.install import Install
from addons.targets.model import ConfigModel
from addons.targets.neighbour import Neighbour
from addons.targets.views import Views

if TYPE_CHECKING:
    from addons.delivery.installer import Installer


class Addon(NamedTuple):
    name: str
    model: ConfigModel

    @property
    def views(self) -> Views:
        return self.model.views

    @property
    def neighbour(self) -> Neighbour:
        return self.model.neighbour

    @property
    def installers(self) -> tuple["Installer", ...]:
        return self.model.installers

    def install_in(self, config: Object) -> Install | None:
        """Raises `Unrenderable`."""
        return install.declared_in(config, self.name, [each.installs for each in self.installers])

    def installer_for(self, request: Install) -> "Installer":
        return next(each for each in self.installers if each.installs.kind == request.kind)

    @property
    def labels(self) -> dict[str, str]:
        """What marks the objects that we keep for it."""
        return {wire.ADDON_LABEL: self.name}

    def owns(self, obj: Object) -> bool:
        """Whether an object has the mark of those that we keep for it."""
        labels = objects.labels(obj)
        return self.name in (labels.get(wire.ADDON_LABEL), labels.get(wire.REVISION_LABEL))

    def configs(self, reader: Reader) -> Collection[Object]:
        return self.model.objects_of(self.name, self.views.configs, reader)

    def profiles(self, reader: Reader) -> Collection[Object]:
        return self.model.objects_of(self.name, self.views.profiles, reader)

    def secrets(self, reader: Reader) -> list[Object]:
        return reader.find(self.views.secrets, views.addon_of, self.name)

    def revisions(self, cluster: Key, reader: Reader) -> list[Object]:
        return reader.find(self.views.revisions, views.revision_of, (self.name, cluster))

    def suffix(self, part: str) -> str:
        return self.model.suffix(self.name, part)

    def key(self, cluster: Key, part: str) -> Key:
        return Key(cluster.namespace, cluster.name + self.suffix(part))

    def cluster_of(self, key: Key, part: str) -> Key | None:
        """The Cluster that an object is named after, if it is."""
        return self.model.cluster_of(self.name, key, part)


def addon_for(model: ConfigModel, obj: Object) -> Addon:
    """The one that a config or a profile is for."""
    return Addon(model.name_in(obj), model)


def addons_in_use(models: Iterable[ConfigModel], reader: Reader) -> list[Addon]:
    found: list[Addon] = []
    for model in models:
        if model.is_served(reader):
            found += (Addon(name, model) for name in model.names(reader))
    return found
