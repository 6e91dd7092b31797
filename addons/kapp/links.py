"""The ways in which a config can name its Cluster."""

import enum
from typing import NamedTuple

from addons.core import objects
from addons.core.objects import CLUSTER, Key, Object
from addons.core.problems import FieldPath
from addons.kapp import wire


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


def own_link(config: Object) -> Link | None:
    """The strongest link that the config itself carries."""
    namespace, name = objects.key(config)
    for position, owner in enumerate(objects.owners(config)):
        if owner.get("kind") == CLUSTER.name:
            return Link(
                Strength.OWNER, Key(namespace, owner["name"]), ("metadata", "ownerReferences", position)
            )
    for label in (wire.CLUSTER_NAME_LABEL, wire.TANZU_CLUSTER_NAME_LABEL):
        if cluster := objects.labels(config).get(label):
            return Link(Strength.LABEL, Key(namespace, cluster), ("metadata", "labels", label))
    if name.endswith(wire.CONFIG_SUFFIX):
        return Link(Strength.NAME, Key(namespace, name.removesuffix(wire.CONFIG_SUFFIX)))
    return None


def by_cluster(config: Object) -> list[Key]:
    """The index behind `cluster_to_config`."""
    link = own_link(config)
    return [link.cluster] if link else []


def by_config(bootstrap: Object) -> list[Key]:
    """The config that a ClusterBootstrap names for kapp-controller."""
    provider = objects.dig(bootstrap, "spec", "kapp", "valuesFrom", "providerRef")
    name = objects.dig(provider, "name")
    if isinstance(name, str) and provider.get("kind", wire.CONFIG.name) == wire.CONFIG.name:
        return [Key(objects.namespace(bootstrap), name)]
    return []
