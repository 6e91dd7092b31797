"""Which config belongs to which Cluster."""

from typing import NamedTuple

from addons.api import wire
from addons.core import objects
from addons.core.objects import Key, Object
from addons.core.reader import Reader
from addons.targets import links
from addons.targets.addon import Addon
from addons.targets.links import Link, Strength


class Pair(NamedTuple):
    """A config, the strongest link that it has, and the Cluster at the other end, if that exists."""

    config: Object
    link: Link | None
    cluster: Object | None


def bind(addon: Addon, config: Object, reader: Reader) -> Pair:
    found = link(addon, config, reader)
    return Pair(config, found, reader.get(addon.views.clusters, found.cluster) if found else None)


def link(addon: Addon, config: Object, reader: Reader) -> Link | None:
    # Tanzu does not look at an owner's group, and we must bind what it renders.
    own = links.own_link(addon, config, any_group=addon.neighbour.is_present(reader))
    appointing = [
        objects.key(bootstrap)
        for view in addon.neighbour.bootstraps
        for bootstrap in reader.find(view, addon.neighbour.appointed, objects.key(config))
    ]
    if not appointing:
        return own
    # Should several name it, it stays with the Cluster that it already has.
    return Link(Strength.BOOTSTRAP, own.cluster if own and own.cluster in appointing else appointing[0])


def candidates(addon: Addon, cluster: Key, reader: Reader) -> dict[Key, Object]:
    """Every config that has some link to a Cluster, even one that is being deleted."""
    views = addon.views
    found = {
        objects.key(each): each
        for each in reader.find(views.configs, views.by_cluster, cluster)
        if addon.has(each)
    }
    for view in addon.neighbour.bootstraps:
        bootstrap = reader.get(view, cluster)
        for key in addon.neighbour.appointed(bootstrap) if bootstrap else ():
            if config := reader.get(views.configs, key):
                found[key] = config
    return found


def claims(addon: Addon, cluster: Key, reader: Reader) -> list[tuple[Object, Link]]:
    """The configs that claim a Cluster, the winner first."""

    def rank(claim: tuple[Object, Link]) -> tuple[bool, Strength, str, str]:
        config, its = claim
        # A manifest that has not been applied has no timestamp, and would be the newest.
        created = config["metadata"].get("creationTimestamp") or "~"
        return is_generated(addon, config), its.strength, created, objects.name(config)

    found = [
        (config, its)
        for config in candidates(addon, cluster, reader).values()
        if not (addon.neighbour.is_template(config) or objects.is_deleting(config))
        and (its := link(addon, config, reader))
        and its.cluster == cluster
        and not is_spare(addon, config, cluster, reader)
    ]
    return sorted(found, key=rank) if len(found) > 1 else found


def is_spare(addon: Addon, config: Object, cluster: Key, reader: Reader) -> bool:
    """Whether the Cluster is a neighbour's, which would not give it this config's values."""
    neighbour = addon.neighbour
    found = reader.get(addon.views.clusters, cluster) if neighbour.is_present(reader) else None
    if not (found and neighbour.manages(found)):
        return False
    own = links.own_link(addon, config, any_group=True)
    return not (neighbour.renders(config) and own and own.cluster == cluster)


def cluster_to_config(addon: Addon, cluster: Key, reader: Reader) -> Object | None:
    """The one config whose values the Cluster gets."""
    return next((config for config, _ in claims(addon, cluster, reader)), None)


def is_generated(addon: Addon, config: Object) -> bool:
    """Whether it is a copy of what profiles add up to. A user's own has another name, or no label."""
    if addon.is_of_family:
        return False
    suffix = addon.suffix(wire.Part.GENERATED)
    return wire.GENERATED_LABEL in objects.labels(config) and objects.name(config).endswith(suffix)


def pause(addon: Addon, config: Object | None, cluster: Object | None) -> str | None:
    """What pauses the pair, if anything does."""
    for obj in (config, cluster):
        if obj and wire.PAUSED_ANNOTATION in objects.annotations(obj):
            return f"{objects.title(obj)} has the annotation {wire.PAUSED_ANNOTATION}"
    if cluster and cluster["spec"].get("paused") and not addon.neighbour.waits_for_values(cluster):
        return f"{objects.title(cluster)} has spec.paused"
    return None


def is_moving(*pair: Object | None) -> bool:
    return any(obj and wire.MOVE_ANNOTATION in objects.annotations(obj) for obj in pair)
