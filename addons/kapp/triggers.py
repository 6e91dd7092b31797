"""Which configs to reconcile when something changes."""

from collections.abc import Callable, Iterator

from addons.core import objects
from addons.core.objects import Key, Object
from addons.core.reader import Reader
from addons.kapp import binding, links, views


def _claimants(cluster: Key, reader: Reader) -> Iterator[Key]:
    """Those that are being deleted too: a pause on the Cluster may be all that holds their finalizer."""
    yield from map(objects.key, reader.find(views.CONFIGS, links.by_cluster, cluster))
    if bootstrap := reader.get(views.BOOTSTRAPS, cluster):
        yield from links.by_config(bootstrap)


def clusters_of_config(config: Object, reader: Reader) -> set[Key]:
    return {link.cluster for link in (binding.link(config, reader), links.own_link(config)) if link}


def clusters_of_bootstrap(bootstrap: Object, reader: Reader) -> set[Key]:
    """Its own, and any that the config which it names leaves or returns to."""
    configs = [config for key in links.by_config(bootstrap) if (config := reader.get(views.CONFIGS, key))]
    return {objects.key(bootstrap)}.union(*(clusters_of_config(config, reader) for config in configs))


def on_cluster(cluster: Object, reader: Reader) -> Iterator[Key]:
    return _claimants(objects.key(cluster), reader)


def on_config(config: Object, reader: Reader) -> Iterator[Key]:
    yield objects.key(config)
    for cluster in clusters_of_config(config, reader):
        yield from _claimants(cluster, reader)


def on_bootstrap(bootstrap: Object, reader: Reader) -> Iterator[Key]:
    yield from links.by_config(bootstrap)
    for cluster in clusters_of_bootstrap(bootstrap, reader):
        yield from _claimants(cluster, reader)


def on_named_after_cluster(*suffixes: str) -> Callable[[Object, Reader], Iterator[Key]]:
    def keys(obj: Object, reader: Reader) -> Iterator[Key]:
        namespace, name = objects.key(obj)
        for suffix in suffixes:
            if name.endswith(suffix):
                yield from _claimants(Key(namespace, name.removesuffix(suffix)), reader)

    return keys


def every_config(obj: Object, reader: Reader) -> Iterator[Key]:
    return map(objects.key, reader.all(views.CONFIGS))
