"""The ways in which a config can name its Cluster."""

import enum
from typing import TYPE_CHECKING, NamedTuple

from addons.api import wire
from addons.core import objects
from addons.core.objects import CLUSTER, Key, Object
from addons.core.problems import FieldPath

if TYPE_CHECKING:
    from addons.targets.addon import Addon


class Strength(enum.IntEnum):
    """Strongest first."""

    BOOTSTRAP = 1
    OWNER = 2
    LABEL = 3
    NAME = 4


class Link(NamedTuple):
    strength: Strength
    cluster: Key
    # The field of the config that makes the link.
    path: FieldPath = ("metadata", "name")

    def __str__(self) -> str:
        return {
            Strength.BOOTSTRAP: f"ClusterBootstrap {self.cluster.name} names it",
            Strength.OWNER: "it has an owner reference to the Cluster",
            Strength.LABEL: f"it has the label {self.path[-1]}",
            Strength.NAME: "it is named after the Cluster",
        }[self.strength]


def own_link(addon: "Addon", config: Object, *, any_group: bool = False) -> Link | None:
    """The strongest link that the config itself carries. Rancher and others have a kind Cluster too."""
    if not addon.is_of_family and (declared := _declared(addon, config, any_group)):
        return declared
    cluster = addon.cluster_of(objects.key(config), wire.Part.CONFIG)
    return Link(Strength.NAME, cluster) if cluster else None


def _declared(addon: "Addon", config: Object, any_group: bool) -> Link | None:
    namespace = objects.namespace(config)
    for position, owner in enumerate(objects.owners(config)):
        if CLUSTER.describes(owner) or (any_group and owner["kind"] == CLUSTER.name):
            return Link(
                Strength.OWNER, Key(namespace, owner["name"]), ("metadata", "ownerReferences", position)
            )
    for label in (wire.CLUSTER_NAME_LABEL, *addon.neighbour.cluster_name_labels):
        if name := objects.labels(config).get(label):
            return Link(Strength.LABEL, Key(namespace, name), ("metadata", "labels", label))
    return None


def clusters(addon: "Addon", config: Object) -> list[Key]:
    """Those that it may be linked to, with a neighbour or without."""
    foreign = any(
        each["kind"] == CLUSTER.name and not CLUSTER.describes(each) for each in objects.owners(config)
    )
    found = own_link(addon, config), own_link(addon, config, any_group=True) if foreign else None
    return [link.cluster for link in found if link]
