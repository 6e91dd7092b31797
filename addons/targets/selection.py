"""Indexes between profiles and the Clusters that they may select, so that no change walks the fleet.

Each gives a few too many at worst. `profiles.selects` has the last word.
"""

import itertools
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from addons.api import nulls
from addons.api.configs import ProfileSpec
from addons.core import objects, selectors
from addons.core.objects import NAMESPACE, Key, Kind, Object
from addons.core.problems import Problem
from addons.core.reader import Reader
from addons.core.views import Index, Store, View

Label = tuple[str, str]
# In a cached profile's spec: what is wrong with the selectors that are stored.
_INVALID = "invalidSelector"


def selector_problems(spec: Object) -> Iterator[Problem]:
    for field in selectors.FIELDS:
        yield from (each.under("spec", field) for each in selectors.problems(spec.get(field) or {}))


def guarded(spec: Object, kind: Kind) -> Object:
    """A profile's spec. With an invalid selector it is marked, and reaches each Cluster that it may mean.

    It cannot be rendered, so those Clusters neither gain values by it nor lose any.
    """
    blanks = [each for each in nulls.blanks(spec, kind) if each.path[1] in selectors.FIELDS]
    spec = spec | {
        field: nulls.stripped(spec[field] or {}) for field in selectors.FIELDS if blanks and field in spec
    }
    problem = next(itertools.chain(blanks, selector_problems(spec)), None)
    if not problem:
        return spec
    wide = {field: selectors.widened(spec[field]) for field in selectors.FIELDS if spec.get(field)}
    return spec | wide | {_INVALID: {"path": list(problem.path), "cause": problem.cause}}


def invalid_selector(profile: Object) -> Problem | None:
    """What `guarded` found."""
    found = profile["spec"].get(_INVALID)
    return Problem(tuple(found["path"]), found["cause"]) if found else None


def by_namespace(obj: Object) -> tuple[str]:
    return (objects.namespace(obj),)


def by_label(obj: Object) -> Iterable[Label]:
    return objects.labels(obj).items()


def namespace_labels(name: str, namespace: Object | None) -> dict[str, str]:
    return (objects.labels(namespace) if namespace else {}) | {objects.NAMESPACE_NAME_LABEL: name}


def _by_namespace_label(namespace: Object) -> Iterable[Label]:
    return namespace_labels(objects.name(namespace), namespace).items()


NAMESPACES = View(
    NAMESPACE, lambda obj: objects.trim(obj, "labels"), indexes=(_by_namespace_label,), metadata_only=True
)


class Shape(NamedTuple):
    """The labels that a profile asks certain values of. A fleet has few shapes, however many profiles."""

    # Empty for a kind that serves only one.
    addon: str
    cluster_keys: tuple[str, ...]
    # None if it does not look at namespaces.
    namespace_keys: tuple[str, ...] | None


def _demands(profile: Object) -> tuple[Shape, list[tuple[str, ...]]]:
    spec = ProfileSpec.of(profile)
    of_cluster = selectors.required(spec.cluster_selector)
    of_namespace = selectors.required(spec.namespace_selector)
    lists = [(of_cluster, key) for key, values in of_cluster.items() if len(values) > 1]
    lists += [(of_namespace, key) for key, values in of_namespace.items() if len(values) > 1]
    # Each further list of values would multiply the entries.
    for each, key in lists[1:]:
        del each[key]
    shape = Shape(spec.addon, tuple(of_cluster), tuple(of_namespace) if spec.namespace_selector else None)
    return shape, [*of_cluster.values(), *of_namespace.values()]


def by_shape(profile: Object) -> tuple[Shape]:
    return (_demands(profile)[0],)


def by_demand(profile: Object) -> Iterator[tuple[Shape, tuple[str, ...]]]:
    shape, choices = _demands(profile)
    return ((shape, values) for values in itertools.product(*choices))


def shapes(profiles: Store | None, addon: str) -> list[Shape]:
    found = profiles.values(by_shape) if profiles else ()
    return [each for each in found if isinstance(each, Shape) and each.addon in ("", addon)]


def profiles_for(cluster: Object, profiles: Store | None, addon: str, reader: Reader) -> Iterator[Object]:
    name = objects.namespace(cluster)
    for shape in shapes(profiles, addon):
        assert profiles
        values = tuple(map(objects.labels(cluster).get, shape.cluster_keys))
        if not shape.namespace_keys:
            yield from profiles.each(by_demand, (shape, values))
        elif namespace := reader.get(NAMESPACES, Key("", name)):
            values += tuple(map(namespace_labels(name, namespace).get, shape.namespace_keys))
            yield from profiles.each(by_demand, (shape, values))
        else:
            yield from profiles.each(by_shape, shape)


def clusters_for(
    cluster_selector: Object, namespace_selector: Object, view: View, reader: Reader
) -> Iterable[Object]:
    """A namespace that has yet to reach the cache is passed over. Its arrival is a change of its own."""
    clusters, namespaces = reader.store(view), reader.store(NAMESPACES)
    if not clusters or not namespaces:
        return ()
    options: list[list[tuple[Index, Hashable]]] = []
    for key, values in selectors.required(cluster_selector).items():
        options.append([(by_label, (key, value)) for value in values])
    for key, values in selectors.required(namespace_selector).items():
        found: list[Object] = []
        for value in values:
            found += namespaces.each(_by_namespace_label, (key, value))
        options.append([(by_namespace, objects.name(each)) for each in found])
    if not options:
        return clusters.objects.values()
    fewest = min(options, key=lambda entries: sum(itertools.starmap(clusters.count, entries)))
    return itertools.chain.from_iterable(itertools.starmap(clusters.each, fewest))
