"""Which config belongs to which Cluster."""

from addons.core import objects
from addons.core.objects import Key, Object
from addons.core.reader import Reader
from addons.kapp import links, views, wire
from addons.kapp.links import Link, Strength


def link(config: Object, reader: Reader) -> Link | None:
    """The strongest link that the config has, whether or not its Cluster exists."""
    own = links.own_link(config)
    naming = [
        objects.key(each) for each in reader.find(views.BOOTSTRAPS, links.by_config, objects.key(config))
    ]
    if not naming:
        return own
    # Should several name it, it stays with the Cluster that it already has.
    return Link(Strength.BOOTSTRAP, own.cluster if own and own.cluster in naming else naming[0])


def claims(cluster: Key, reader: Reader) -> list[tuple[Object, Link]]:
    """The configs that claim a Cluster, the winner first."""
    candidates = {objects.key(each): each for each in reader.find(views.CONFIGS, links.by_cluster, cluster)}
    if bootstrap := reader.get(views.BOOTSTRAPS, cluster):
        for key in links.by_config(bootstrap):
            if config := reader.get(views.CONFIGS, key):
                candidates[key] = config
    found = [
        (config, its)
        for config in candidates.values()
        if not (is_template(config) or objects.is_deleting(config))
        and (its := link(config, reader))
        and its.cluster == cluster
    ]
    return sorted(found, key=_rank) if len(found) > 1 else found


def _rank(claim: tuple[Object, Link]) -> tuple[bool, Strength, str, str]:
    config, its = claim
    # A manifest that has not been applied has no timestamp, and would be the newest.
    created = config["metadata"].get("creationTimestamp") or "~"
    return is_generated(config), its.strength, created, objects.name(config)


def cluster_to_config(cluster: Key, reader: Reader) -> Object | None:
    """The one config whose values the Cluster gets."""
    return next((config for config, _ in claims(cluster, reader)), None)


def is_template(config: Object) -> bool:
    return wire.TEMPLATE_ANNOTATION in objects.annotations(config)


def is_generated(config: Object) -> bool:
    """A user's copy of a generated config has the label but not the name, and is their own."""
    return wire.GENERATED_LABEL in objects.labels(config) and objects.name(config).endswith(
        wire.GENERATED_SUFFIX
    )


def tanzu_manages(cluster: Object) -> bool:
    return wire.TANZU_RELEASE_LABEL in objects.labels(cluster)


def pause(config: Object | None, cluster: Object | None) -> str | None:
    """What pauses the pair, if anything does."""
    for obj in (config, cluster):
        if obj and wire.PAUSED_ANNOTATION in objects.annotations(obj):
            return f"{objects.title(obj)} has the annotation {wire.PAUSED_ANNOTATION}"
    # Tanzu sets spec.paused itself, with its annotation, while it waits for our Secret during an upgrade.
    if (
        cluster
        and cluster["spec"].get("paused")
        and wire.TANZU_PAUSED_ANNOTATION not in objects.annotations(cluster)
    ):
        return f"{objects.title(cluster)} has spec.paused"
    return None


def is_moving(*pair: Object | None) -> bool:
    return any(obj and wire.MOVE_ANNOTATION in objects.annotations(obj) for obj in pair)
