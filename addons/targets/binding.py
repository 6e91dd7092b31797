"""Which config belongs to which Cluster."""

import contextlib
from collections.abc import Iterator
from typing import NamedTuple

from addons.api import wire
from addons.core import objects
from addons.core.objects import Key, Object
from addons.core.problems import Unusable
from addons.core.reader import Reader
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
    own = addon.model.own_link(config, any_group=addon.neighbour.is_present(reader))
    appointing: list[Key] = []
    for view in addon.neighbour.bootstraps:
        appointing += map(objects.key, reader.find(view, addon.neighbour.appointed, objects.key(config)))
    if not appointing:
        return own
    # Should several name it, it stays with the Cluster that it already has.
    return Link(Strength.BOOTSTRAP, own.cluster if own and own.cluster in appointing else appointing[0])


def candidates(addon: Addon, cluster: Key, reader: Reader) -> dict[Key, Object]:
    """Every config that has some link to a Cluster, even one that is being deleted."""
    views = addon.views
    found = {
        objects.key(each): each for each in reader.find(views.configs, views.by_target, (addon.name, cluster))
    }
    for view in addon.neighbour.bootstraps:
        bootstrap = reader.get(view, cluster)
        for key in addon.neighbour.appointed(bootstrap) if bootstrap else ():
            if config := reader.get(views.configs, key):
                found[key] = config
    return found


def linked_clusters(addon: Addon, reader: Reader) -> Iterator[Key]:
    """Those that have a candidate. They need not exist."""
    for config in addon.configs(reader):
        # One that cannot be read is reported by the config controller.
        with contextlib.suppress(Unusable):
            yield from (cluster for _, cluster in addon.views.by_target(config))
    for view in addon.neighbour.bootstraps:
        yield from map(objects.key, reader.all(view))


def claims(addon: Addon, cluster: Key, reader: Reader) -> list[tuple[Object, Link]]:
    """The configs that claim a Cluster, the winner first."""

    def rank(claim: tuple[Object, Link]) -> tuple[bool, Strength, str, str]:
        config, its = claim
        # A manifest that has not been applied has no timestamp, and would be the newest.
        created = config["metadata"].get("creationTimestamp") or "~"
        return addon.model.is_copy(config), its.strength, created, objects.name(config)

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
    own = addon.model.own_link(config, any_group=True)
    return not (neighbour.renders(config) and own and own.cluster == cluster)


def cluster_to_config(addon: Addon, cluster: Key, reader: Reader) -> Object | None:
    """The one config whose values the Cluster gets."""
    return next((config for config, _ in claims(addon, cluster, reader)), None)


def is_winner(addon: Addon, config: Object, reader: Reader) -> bool:
    """Whether a Cluster that exists gets its values."""
    found = link(addon, config, reader)
    if not found or not reader.has(addon.views.clusters, found.cluster):
        return False
    winner = cluster_to_config(addon, found.cluster, reader)
    return winner is not None and objects.key(winner) == objects.key(config)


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
