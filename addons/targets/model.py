"""A config model is a kind of config with its kind of profile, and the rules by which those name things.

kapp-controller has kinds of its own. All other addons share AddonConfig and AddonProfile.
"""

import abc
import dataclasses
import functools
from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING, ClassVar

from addons.api import schema, wire
from addons.api.configs import ConfigSpec, ProfileSpec, addon_in
from addons.api.wire import Part
from addons.core import objects
from addons.core.objects import SECRET, Key, Kind, Object
from addons.core.reader import Reader
from addons.core.views import View
from addons.targets import links, views
from addons.targets.links import Link
from addons.targets.neighbour import Neighbour
from addons.targets.renderer import Renderer
from addons.targets.views import Views

if TYPE_CHECKING:
    from addons.delivery.installer import Installer


@dataclasses.dataclass(frozen=True, eq=False, kw_only=True)
class ConfigModel(abc.ABC):
    config_kind: Kind
    profile_kind: Kind
    renderer: Renderer
    neighbour: Neighbour = dataclasses.field(default_factory=Neighbour)
    installers: tuple["Installer", ...] = ()
    # The addons that a command's `--addon` narrows it to, if any.
    chosen: frozenset[str] = frozenset()

    # Whether its addons take over a Secret that has the right name and is not ours.
    adopts: ClassVar[bool]
    # Whether a generated config holds what the profiles add up to, or only names its addon.
    copies_profiles: ClassVar[bool]
    # Whether a fleet may lack its kinds. It then costs nothing until somebody uses it.
    is_optional: ClassVar[bool]

    @functools.cached_property
    def views(self) -> Views:
        return Views(
            self.config_kind,
            self.profile_kind,
            by_target=self._targets_of,
            annotations=self.neighbour.annotations,
            cluster_fields=self.renderer.cluster_fields,
            needed_by=self._is_needed_by if self.is_optional else None,
        )

    @property
    def controller_name(self) -> str:
        """Of the controller of its targets."""
        return self.config_kind.name.lower()

    def is_served(self, reader: Reader) -> bool:
        return not self.is_optional or all(map(reader.serves, (self.views.clusters, self.views.configs)))

    def is_chosen(self, name: str) -> bool:
        return not self.chosen or name in self.chosen

    def names(self, reader: Reader) -> list[str]:
        """Its addons that are in use."""
        return sorted(name for name in self.mentioned(reader) if self.serves(name) and self.is_chosen(name))

    def cluster_of(self, name: str, key: Key, part: str) -> Key | None:
        """The Cluster that one of an addon's objects is named after, if it is."""
        cluster = key.name.removesuffix(self.suffix(name, part))
        return None if cluster == key.name else Key(key.namespace, cluster)

    def own_link(self, config: Object, *, any_group: bool = False) -> Link | None:
        """The strongest link that a config itself carries."""
        return links.by_name(self.cluster_of(self.name_in(config), objects.key(config), Part.CONFIG))

    def _targets_of(self, config: Object) -> list[tuple[str, Key]]:
        """Each addon and Cluster that it may be linked to, with a neighbour or without."""
        found = {self.own_link(config, any_group=each) for each in links.readings(config)}
        return [(self.name_in(config), link.cluster) for link in found if link]

    def _is_needed_by(self, obj: Object) -> bool:
        return not SECRET.describes(obj) or all(map(self.serves, views.addon_of(obj)))

    @abc.abstractmethod
    def serves(self, name: str) -> bool:
        """Whether an addon of that name is this model's."""

    @abc.abstractmethod
    def name_in(self, obj: Object) -> str:
        """The addon that a config or a profile is for."""

    @abc.abstractmethod
    def mentioned(self, reader: Reader) -> Iterable[str]:
        """The addons that any object names."""

    @abc.abstractmethod
    def declared(self, reader: Reader) -> Iterable[str]:
        """The addons that are built in or have a profile. A team cannot add to these."""

    @abc.abstractmethod
    def concerned_by(self, obj: Object, reader: Reader) -> Iterable[str]:
        """The addons to which a change of some object may matter."""

    @abc.abstractmethod
    def objects_of(self, name: str, view: View, reader: Reader) -> Collection[Object]:
        """An addon's configs, or its profiles."""

    @abc.abstractmethod
    def suffix(self, name: str, part: str) -> str:
        """What follows the Cluster's name in that of one of an addon's objects."""

    @abc.abstractmethod
    def how_to_link(self, name: str) -> str:
        """What to tell the author of a config that names no Cluster."""

    @abc.abstractmethod
    def is_copy(self, config: Object) -> bool:
        """Whether it is a generated config whose spec is what the profiles add up to."""

    @abc.abstractmethod
    def inherits(self, config: Object) -> bool:
        """Whether it lies over the profiles that select its Cluster."""

    @property
    @abc.abstractmethod
    def spec_schema(self) -> Object:
        """Of what profiles add up to."""


@dataclasses.dataclass(frozen=True, eq=False, kw_only=True)
class DedicatedKinds(ConfigModel):
    """One addon has the kinds to itself. Several configs can claim a Cluster, and one of them wins."""

    addon: str

    adopts = True
    copies_profiles = True
    is_optional = False

    def serves(self, name: str) -> bool:
        return name == self.addon

    def name_in(self, obj: Object) -> str:
        return self.addon

    def mentioned(self, reader: Reader) -> Iterable[str]:
        return [self.addon]

    def declared(self, reader: Reader) -> Iterable[str]:
        return [self.addon]

    def concerned_by(self, obj: Object, reader: Reader) -> Iterable[str]:
        return [self.addon]

    def objects_of(self, name: str, view: View, reader: Reader) -> Collection[Object]:
        return reader.all(view)

    def suffix(self, name: str, part: str) -> str:
        return f"-{name}-{part}"

    def own_link(self, config: Object, *, any_group: bool = False) -> Link | None:
        declared = links.declared(config, self.neighbour.cluster_name_labels, any_group=any_group)
        return declared or super().own_link(config)

    def how_to_link(self, name: str) -> str:
        return (
            f"add the label {wire.CLUSTER_NAME_LABEL}, or call it <cluster>{self.suffix(name, Part.CONFIG)}"
        )

    def is_copy(self, config: Object) -> bool:
        # A user's own has another name, or no label.
        is_named = objects.name(config).endswith(self.suffix(self.addon, Part.GENERATED))
        return is_named and wire.GENERATED_LABEL in objects.labels(config)

    def inherits(self, config: Object) -> bool:
        return bool(ConfigSpec.of(config).inherit_profiles) and not self.is_copy(config)

    @property
    def spec_schema(self) -> Object:
        spec: Object = schema.of(self.config_kind)["properties"]["spec"]
        return spec


@dataclasses.dataclass(frozen=True, eq=False, kw_only=True)
class SharedKinds(ConfigModel):
    """Each object names its addon in `spec.addon`. A Cluster has one config for each, `<cluster>-<addon>`."""

    # The addons that have kinds of their own.
    taken: frozenset[str]

    adopts = False
    copies_profiles = False
    is_optional = True

    def serves(self, name: str) -> bool:
        return name not in self.taken

    def name_in(self, obj: Object) -> str:
        return addon_in(obj)

    def mentioned(self, reader: Reader) -> Iterable[str]:
        own, names = self.views, set[str]()
        for view in (own.configs, own.profiles, own.secrets, own.revisions):
            if store := reader.store(view):
                names.update(map(str, store.values(views.addon_of)))
        return names

    def declared(self, reader: Reader) -> Iterable[str]:
        store = reader.store(self.views.profiles)
        return map(str, store.values(views.addon_of)) if store else ()

    def concerned_by(self, obj: Object, reader: Reader) -> Iterable[str]:
        if not self.is_served(reader):
            return ()
        names = {*(views.addon_of(obj) or self.names(reader)), *self._namesakes(obj, reader)}
        return filter(self.serves, names)

    def _namesakes(self, obj: Object, reader: Reader) -> Iterator[str]:
        """The addons that may need a config's name: `a-b-c` serves a-b's addon c, or a's addon b-c."""
        ending = objects.name(obj) if self.config_kind.describes(obj) else ""
        while ending := ending.partition("-")[2]:
            if self.objects_of(ending, self.views.profiles, reader):
                yield ending

    def objects_of(self, name: str, view: View, reader: Reader) -> Collection[Object]:
        return reader.find(view, views.addon_of, name)

    def suffix(self, name: str, part: str) -> str:
        return f"-{name}" if part in (Part.CONFIG, Part.GENERATED) else f"-{name}-{part}"

    def how_to_link(self, name: str) -> str:
        return f"call it <cluster>{self.suffix(name, Part.CONFIG)}"

    def is_copy(self, config: Object) -> bool:
        return False

    def inherits(self, config: Object) -> bool:
        return True

    @property
    def spec_schema(self) -> Object:
        fields = schema.of(self.profile_kind)["properties"]["spec"]["properties"]
        spec: Object = fields[ProfileSpec.template.key]
        return spec
