"""The links between namespaces. Labels alone define them, so they may dangle or form a cycle."""

from collections.abc import Callable, Iterator

from addons.core import objects
from addons.core.objects import NAMESPACE, Key, Object
from addons.core.reader import Reader
from addons.core.views import View
from addons.tenancy import wire


def parent(namespace: Object) -> str:
    return objects.labels(namespace).get(wire.PARENT_LABEL, "")


def template(namespace: Object) -> str:
    return objects.labels(namespace).get(wire.TEMPLATE_LABEL, "")


def upstream(namespace: Object) -> str:
    return parent(namespace) or template(namespace)


def type_of(namespace: Object) -> str:
    return objects.labels(namespace).get(wire.TYPE_LABEL, "")


def may_be_parent(namespace: Object) -> bool:
    return type_of(namespace) == wire.ROOT or bool(parent(namespace))


def by_upstream(namespace: Object) -> tuple[str, ...]:
    return (name,) if (name := upstream(namespace)) else ()


def _links(namespace: Object) -> Object:
    labels = objects.pick(objects.labels(namespace), wire.TREE_LABELS)
    return objects.with_metadata(objects.trim(namespace), labels=labels)


LINKS = View(NAMESPACE, _links, indexes=(by_upstream,), metadata_only=True)


def cached(name: str, reader: Reader) -> Object | None:
    return reader.get(LINKS, Key("", name))


def live(name: str, reader: Reader) -> Object | None:
    return reader.live(LINKS, Key("", name))


def live_children(name: str, label: str, reader: Reader) -> list[str]:
    """The namespaces whose label names this one, except those that are on their way out."""
    found = reader.live_list(LINKS, labels={label: name})
    return sorted(objects.name(child) for child in found if not objects.is_deleting(child))


def lineage(namespace: Object, find: Callable[[str], Object | None]) -> Iterator[Object]:
    """The namespace, then each upstream in turn, until one is missing or would come twice."""
    seen: set[str] = set()
    current: Object | None = namespace
    while current:
        yield current
        seen.add(objects.name(current))
        above = upstream(current)
        current = find(above) if above and above not in seen else None


def cycle(namespace: Object, find: Callable[[str], Object | None]) -> list[Object]:
    """The namespaces through which this one is its own upstream, if it is."""
    line = list(lineage(namespace, find))
    return line if upstream(line[-1]) == objects.name(namespace) else []
