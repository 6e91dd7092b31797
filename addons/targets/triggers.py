"""Which Clusters a change concerns, and so which targets or configs to reconcile."""

from collections.abc import Callable, Iterable, Iterator

from addons.api.configs import ProfileSpec
from addons.api.wire import Part
from addons.core import objects, selectors
from addons.core.objects import Key, Object
from addons.core.reader import Reader
from addons.core.views import View
from addons.targets import binding, profiles, selection, views
from addons.targets.addon import Addon, addons_in_use
from addons.targets.model import ConfigModel
from addons.targets.target import target_key

Keys = Callable[[Object, Reader], Iterable[Key]]
# The Clusters on which an object matters to an addon.
Clusters = Callable[[Addon, Object, Reader], Iterable[Key]]


def every(view: View) -> Keys:
    return lambda obj, reader: map(objects.key, reader.all(view))


def targets(model: ConfigModel, clusters: Clusters) -> Keys:
    def keys(obj: Object, reader: Reader) -> Iterator[Key]:
        for name in model.concerned_by(obj, reader):
            yield from (target_key(name, each) for each in clusters(Addon(name, model), obj, reader))

    return keys


def all_targets(model: ConfigModel, reader: Reader) -> Iterator[Key]:
    for addon in addons_in_use([model], reader):
        yield from (target_key(addon.name, each) for each in everywhere(addon, {}, reader))


def configs(model: ConfigModel, clusters: Clusters) -> Keys:
    """Those that are being deleted too: a pause on the Cluster may be all that holds their finalizer."""

    def keys(obj: Object, reader: Reader) -> Iterator[Key]:
        for name in model.concerned_by(obj, reader):
            addon = Addon(name, model)
            for cluster in clusters(addon, obj, reader):
                yield from binding.candidates(addon, cluster, reader)

    return keys


def everywhere(addon: Addon, obj: Object, reader: Reader) -> Iterable[Key]:
    """Each that has the addon, or may. Any team can name an addon, and that must not cost a walk."""
    if profiles.shapes(addon, reader):
        return map(objects.key, reader.all(addon.views.clusters))
    found = set(binding.linked_clusters(addon, reader))
    for secret in addon.secrets(reader):
        found.update(of_secret(addon, secret, reader))
    for secret in reader.find(addon.views.revisions, views.addon_of, addon.name):
        found.update(of_revision(addon, secret, reader))
    return sorted(found)


def itself(addon: Addon, cluster: Object, reader: Reader) -> list[Key]:
    """The Cluster, if it has the addon or may."""
    key = objects.key(cluster)
    in_play = (
        profiles.shapes(addon, reader)
        or binding.candidates(addon, key, reader)
        or addon.revisions(key, reader)
        or reader.has(addon.views.secrets, addon.key(key, Part.VALUES))
    )
    return [key] if in_play else []


def of_config(addon: Addon, config: Object, reader: Reader) -> set[Key]:
    """Those that it is linked to, and one whose generated config would need its name."""
    found = {cluster for _, cluster in addon.views.by_target(config)}
    if link := binding.link(addon, config, reader):
        found.add(link.cluster)
    return found.union(named_after(Part.GENERATED)(addon, config, reader))


def of_bootstrap(addon: Addon, bootstrap: Object, reader: Reader) -> Iterator[Key]:
    """Its own, and any that the config which it names leaves or returns to."""
    yield objects.key(bootstrap)
    for key in addon.neighbour.appointed(bootstrap):
        if config := reader.get(addon.views.configs, key):
            yield from of_config(addon, config, reader)


def named_after(*parts: str) -> Clusters:
    return lambda addon, obj, reader: filter(
        None, (addon.cluster_of(objects.key(obj), each) for each in parts)
    )


of_secret = named_after(Part.VALUES, Part.OVERLAY)


def of_revision(addon: Addon, secret: Object, reader: Reader) -> list[Key]:
    return [cluster for name, cluster in views.revision_of(secret) if name == addon.name]


def of_profile(addon: Addon, profile: Object, reader: Reader) -> Iterator[Key]:
    spec, view = ProfileSpec.of(profile), addon.views.clusters
    for cluster in selection.clusters_for(spec.cluster_selector, spec.namespace_selector, view, reader):
        if selectors.matches(spec.cluster_selector, objects.labels(cluster)):
            yield objects.key(cluster)


def in_namespace(addon: Addon, namespace: Object, reader: Reader) -> Iterator[Key]:
    for cluster in reader.find(addon.views.clusters, selection.by_namespace, objects.name(namespace)):
        yield from itself(addon, cluster, reader)


def of_namespace(addon: Addon, namespace: Object, reader: Reader) -> Iterable[Key]:
    """Those in it, if any profile looks at namespaces."""
    looks = any(each.namespace_keys is not None for each in profiles.shapes(addon, reader))
    return in_namespace(addon, namespace, reader) if looks else ()
