"""Which Clusters a change concerns, and so which configs to reconcile."""

import dataclasses
import functools
from collections.abc import Callable, Iterable, Iterator

from addons.api.wire import Part
from addons.core import objects, selectors
from addons.core.controller import Watch, same_key
from addons.core.objects import Key, Object
from addons.core.reader import Reader
from addons.core.views import View
from addons.targets import binding, profiles, selection, views
from addons.targets.addon import Addon

Keys = Callable[[Object, Reader], Iterable[Key]]


def every(view: View) -> Keys:
    return lambda obj, reader: map(objects.key, reader.all(view))


def every_config(addon: Addon) -> Keys:
    return lambda obj, reader: map(objects.key, addon.configs(reader))


def clusters_of_config(addon: Addon) -> Keys:
    def clusters(config: Object, reader: Reader) -> set[Key]:
        link = binding.link(addon, config, reader)
        return {*addon.views.by_cluster(config), *([link.cluster] if link else [])}

    return clusters


def clusters_of_bootstrap(addon: Addon) -> Keys:
    """Its own, and any that the config which it names leaves or returns to."""

    def clusters(bootstrap: Object, reader: Reader) -> Iterator[Key]:
        yield objects.key(bootstrap)
        for key in addon.neighbour.appointed(bootstrap):
            if config := reader.get(addon.views.configs, key):
                yield from clusters_of_config(addon)(config, reader)

    return clusters


def named_after(addon: Addon, *parts: str) -> Keys:
    return lambda obj, reader: filter(None, (addon.cluster_of(objects.key(obj), part) for part in parts))


def configs_of(addon: Addon, clusters: Keys) -> Keys:
    """Those that are being deleted too: a pause on the Cluster may be all that holds their finalizer."""
    return lambda obj, reader: (
        key for cluster in clusters(obj, reader) for key in binding.candidates(addon, cluster, reader)
    )


def of_clusters(addon: Addon) -> Iterator[Watch]:
    """The objects that belong to a Cluster, each with the way from it to that Cluster's key."""
    own = addon.views
    yield Watch(own.configs, clusters_of_config(addon))
    yield Watch(own.clusters)
    yield Watch(own.secrets, named_after(addon, Part.VALUES, Part.OVERLAY), owned=True)
    yield Watch(
        own.revisions, lambda secret, reader: (key for _, key in views.revision_of(secret)), owned=True
    )
    for installer in addon.installers:
        yield from installer.watches(addon)
    for view in addon.neighbour.bootstraps:
        yield Watch(view, clusters_of_bootstrap(addon))


def of_configs(addon: Addon) -> Iterator[Watch]:
    """All that the config controller watches."""
    own = addon.views
    yield Watch(own.configs)
    for watch in of_clusters(addon):
        # One config's status is nothing to its rivals.
        yield dataclasses.replace(
            watch, keys=configs_of(addon, watch.keys), ignore_status=watch.view is own.configs
        )
    yield Watch(own.profiles, _users_configs(addon, selected_by(addon)), ignore_status=True)
    yield Watch(selection.NAMESPACES, _users_configs(addon, clusters_in(addon)))
    for view in addon.neighbour.bootstraps:
        yield Watch(view, lambda bootstrap, reader: addon.neighbour.appointed(bootstrap))
    for view in (*addon.neighbour.signs, *own.crds):
        yield Watch(view, every_config(addon), delay=views.CRD_SETTLE_SECONDS)


def of_profiled(addon: Addon, narrowed: Callable[[Keys], Keys] | None = None) -> Iterator[Watch]:
    """What decides a Cluster's generated config, each with the way to that Cluster's key."""
    own, narrowed = addon.views, narrowed or functools.partial(if_profiled, addon)
    yield Watch(own.clusters, narrowed(same_key))
    yield Watch(own.configs, narrowed(clusters_of_config(addon)), ignore_status=True)
    yield Watch(own.configs, narrowed(named_after(addon, Part.GENERATED)), ignore_status=True)
    yield Watch(own.profiles, selected_by(addon), ignore_status=True)
    yield Watch(selection.NAMESPACES, clusters_in(addon))
    for view in addon.neighbour.bootstraps:
        yield Watch(view, narrowed(clusters_of_bootstrap(addon)))
    for view in (*addon.neighbour.signs, *own.crds):
        yield Watch(view, narrowed(every(own.clusters)), delay=views.CRD_SETTLE_SECONDS)


def if_profiled(addon: Addon, keys: Keys) -> Keys:
    """A fleet with no profile pays nothing."""
    return lambda obj, reader: keys(obj, reader) if profiles.shapes(addon, reader) else ()


def in_namespace(addon: Addon, namespace: Object, reader: Reader) -> Iterable[Key]:
    return map(
        objects.key, reader.find(addon.views.clusters, selection.by_namespace, objects.name(namespace))
    )


def clusters_in(addon: Addon) -> Keys:
    """Those of a namespace, if any profile looks at namespaces."""

    def clusters(namespace: Object, reader: Reader) -> Iterable[Key]:
        looks = any(each.namespace_keys is not None for each in profiles.shapes(addon, reader))
        return in_namespace(addon, namespace, reader) if looks else ()

    return clusters


def selected_by(addon: Addon) -> Keys:
    return lambda profile, reader: (
        objects.key(cluster)
        for cluster in selection.clusters_for(profile, addon.views.clusters, reader)
        if selectors.matches(profile["spec"]["clusterSelector"], objects.labels(cluster))
    )


def _users_configs(addon: Addon, clusters: Keys) -> Keys:
    """They may lie over the profiles, or hide them. A generated config hears of profiles by being changed."""
    return lambda obj, reader: (
        key
        for cluster in clusters(obj, reader)
        for key, config in binding.candidates(addon, cluster, reader).items()
        if not binding.is_generated(addon, config)
    )
