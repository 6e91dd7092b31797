"""The ways in which a config can name its Cluster."""

import enum
from collections.abc import Iterable
from typing import NamedTuple

from addons.api import wire
from addons.core import objects
from addons.core.objects import CLUSTER, Key, Object
from addons.core.problems import FieldPath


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


def by_name(cluster: Key | None) -> Link | None:
    return Link(Strength.NAME, cluster) if cluster else None


def declared(config: Object, more_labels: Iterable[str], *, any_group: bool) -> Link | None:
    """By an owner or a label. `any_group` is how Tanzu reads owners, though Rancher has a Cluster too."""
    namespace = objects.namespace(config)
    for position, owner in enumerate(objects.owners(config)):
        if CLUSTER.describes(owner) or (any_group and owner["kind"] == CLUSTER.name):
            return Link(
                Strength.OWNER, Key(namespace, owner["name"]), ("metadata", "ownerReferences", position)
            )
    for label in (wire.CLUSTER_NAME_LABEL, *more_labels):
        if name := objects.labels(config).get(label):
            return Link(Strength.LABEL, Key(namespace, name), ("metadata", "labels", label))
    return None


def readings(config: Object) -> tuple[bool, ...]:
    """The values of `any_group` that can give it different links."""
    owners = objects.owners(config)
    has_foreign = any(each["kind"] == CLUSTER.name and not CLUSTER.describes(each) for each in owners)
    return (False, True) if has_foreign else (False,)
