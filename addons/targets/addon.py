"""All that the shared code knows of an addon.

An `Addon` with no name is a family. Each of its configs and profiles names a member in `spec.addon`.
"""

import dataclasses
import functools
from collections.abc import Callable, Collection, Iterable
from typing import TYPE_CHECKING

from addons.api import wire
from addons.api.wire import Part
from addons.core import objects
from addons.core.objects import Key, Kind, Object
from addons.core.problems import Finding, Problem
from addons.core.reader import Reader
from addons.core.views import View
from addons.manifests import schema
from addons.sources.settings import Source, Sources
from addons.targets import install, views
from addons.targets.install import Install
from addons.targets.neighbour import Neighbour
from addons.targets.rendering import Rendering
from addons.targets.views import Views

if TYPE_CHECKING:
    from addons.delivery.installer import Installer

# Of a family's members. One that is forgotten is made again.
MOST_REMEMBERED = 1024


@dataclasses.dataclass(frozen=True, eq=False)
class Addon:
    name: str
    config_kind: Kind
    profile_kind: Kind
    # Takes a config with its defaults, its Cluster and their sources. Raises `Unrenderable`.
    render: Callable[[Object, Object, Sources], Rendering]
    # What `render` reads of a Cluster's spec; None for all of it, with every annotation. A change to
    # anything else causes no reconcile.
    cluster_fields: tuple[tuple[str, ...], ...] | None
    # Where a config may set the proxy and trust settings itself, if anywhere.
    settings_path: tuple[str, ...] = ()
    # What is wrong with a config's spec, though the API server takes it.
    spec_problems: Callable[[Object], Iterable[Problem]] = lambda spec: ()
    # What is wrong with a profile's template, though the API server takes it.
    template_problems: Callable[[Object], Iterable[Problem]] | None = None
    # Raises `Unrenderable` if these layers are too much work together. It is asked before they are used.
    require_affordable: Callable[[list[Source]], object] = lambda layers: None
    # The warnings that a config earns whatever its Cluster.
    config_warnings: Callable[[Object], Iterable[Finding]] = lambda config: ()
    # The warnings that the layers of a config earn, asked once it is rendered.
    layer_warnings: Callable[["Addon", Sources], Iterable[Finding]] = lambda addon, sources: ()
    # Anyone may have written to a live Secret, so reports show what it holds only under these names, and
    # under those that the new values have.
    value_names: frozenset[str] = frozenset()
    installers: tuple["Installer", ...] = ()
    neighbour: Neighbour = dataclasses.field(default_factory=Neighbour)
    # Whether it takes over a Secret that has the right name and is not ours.
    adopts: bool = True
    # Of a family: the names that other addons have.
    taken: frozenset[str] = frozenset()
    # The names that a command's `--addon` narrows it to, if any.
    chosen: frozenset[str] = frozenset()
    # Of a member.
    family: "Addon | None" = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Addon) and (self.name, self.config_kind) == (other.name, other.config_kind)

    def __hash__(self) -> int:
        return hash(self.name)

    @functools.cached_property
    def views(self) -> Views:
        return self.family.views if self.family else Views(self)

    @property
    def is_of_family(self) -> bool:
        """Then a Cluster has one config, `<cluster>-<addon>`, which lies over its profiles."""
        return bool(self.family) or not self.name

    def named(self, name: str) -> "Addon":
        return self if self.name else self._member(name)

    @functools.cached_property
    def _member(self) -> Callable[[str], "Addon"]:
        return functools.lru_cache(MOST_REMEMBERED)(
            lambda name: dataclasses.replace(self, name=name, family=self)
        )

    def members(self, reader: Reader) -> list["Addon"]:
        """Of a family, those that some object names. Of any other addon, itself."""
        return list(map(self.named, self.names(reader))) if self.is_served(reader) else []

    def names(self, reader: Reader) -> list[str]:
        names = {self.name}
        if not self.name:
            own = self.views
            stores = filter(None, map(reader.store, (own.configs, own.profiles, own.secrets, own.revisions)))
            names = {str(name) for store in stores for name in store.values(views.addon_of)}
        return sorted(filter(self.is_chosen, names - self.taken))

    def install_in(self, config: Object) -> Install | None:
        """Raises `Unrenderable`."""
        return install.declared_in(config, [each.installs for each in self.installers])

    def installer_for(self, request: Install) -> "Installer":
        return next(each for each in self.installers if each.installs.kind == request.kind)

    def is_chosen(self, name: str) -> bool:
        return not self.chosen or name in self.chosen

    def is_served(self, reader: Reader) -> bool:
        return not self.is_of_family or (
            reader.serves(self.views.clusters) and reader.serves(self.views.configs)
        )

    def has(self, obj: Object) -> bool:
        """Whether a config or a profile is this addon's."""
        return not self.family or self.name in views.addon_of(obj)

    def owns(self, obj: Object) -> bool:
        """Whether an object has the mark of those that we keep for it."""
        labels = objects.labels(obj)
        return self.name in (labels.get(wire.ADDON_LABEL), labels.get(wire.REVISION_LABEL))

    def configs(self, reader: Reader) -> Collection[Object]:
        return self._all(self.views.configs, reader)

    def profiles(self, reader: Reader) -> Collection[Object]:
        return self._all(self.views.profiles, reader)

    def _all(self, view: View, reader: Reader) -> Collection[Object]:
        return reader.find(view, views.addon_of, self.name) if self.family else reader.all(view)

    def secrets(self, reader: Reader) -> list[Object]:
        return reader.find(self.views.secrets, views.addon_of, self.name)

    def revisions(self, cluster: Key, reader: Reader) -> list[Object]:
        return reader.find(self.views.revisions, views.revision_of, (self.name, cluster))

    @property
    def controller_name(self) -> str:
        """Of the controller of its configs."""
        return self.config_kind.name.lower()

    @property
    def labels(self) -> dict[str, str]:
        """What marks the objects that we keep for it."""
        return {wire.ADDON_LABEL: self.name}

    @property
    def spec_schema(self) -> Object:
        """Of what profiles add up to."""
        if self.is_of_family:
            spec: Object = schema.of(self.profile_kind)["properties"]["spec"]["properties"]["template"]
        else:
            spec = schema.of(self.config_kind)["properties"]["spec"]
        return spec

    def suffix(self, part: str) -> str:
        if self.is_of_family and part in (Part.CONFIG, Part.GENERATED):
            return f"-{self.name}"
        return f"-{self.name}-{part}"

    def key(self, cluster: Key, part: str) -> Key:
        return Key(cluster.namespace, cluster.name + self.suffix(part))

    def cluster_of(self, key: Key, part: str) -> Key | None:
        """The Cluster that an object is named after, if it is."""
        name = key.name.removesuffix(self.suffix(part))
        return None if name == key.name else Key(key.namespace, name)
