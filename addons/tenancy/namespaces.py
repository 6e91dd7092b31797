"""The namespace controller: passes labels and annotations from each namespace to its children.

It uses server-side apply under Accurate's field manager. The server's record of what that manager has
applied is the only way to tell an inherited key from a namespace's own, whichever program wrote it.
"""

from collections.abc import Iterator

from addons.core import objects, plan, problems
from addons.core.controller import Controller, Grant, Watch
from addons.core.objects import NAMESPACE, Key, Object
from addons.core.plan import Event, Plan, Retry, Stalled
from addons.core.reader import Reader
from addons.core.views import View
from addons.tenancy import subnamespaces, tree, wire
from addons.tenancy.config import Config, KeyLists
from addons.tenancy.patterns import Globs
from addons.tenancy.subnamespaces import SUB_NAMESPACES
from addons.tenancy.wire import TenancyReason

_OUR_APPLY = {"manager": wire.FIELD_MANAGER, "operation": "Apply"}
_OUR_LABELS = (*wire.TREE_LABELS, *wire.CREATED_BY)


class NamespaceController(Controller):
    name = "namespace"
    field_manager = wire.FIELD_MANAGER
    grants = (Grant(NAMESPACE, ("get", "patch")),)

    def __init__(self, config: Config) -> None:
        self._config = config
        self.view = View(NAMESPACE, self._keep, indexes=(tree.by_upstream,), metadata_only=True)
        self.watches = (
            Watch(self.view, self._family),
            Watch(SUB_NAMESPACES, lambda sub, reader: [Key("", objects.name(sub))], ignore_status=True),
        )

    def reconcile(self, namespace: Object, reader: Reader) -> Plan:
        name, parent = objects.name(namespace), tree.parent(namespace)
        if self._cycle(namespace, reader):
            return Plan(outcome=Stalled(problems.finding(namespace, (), "it is its own upstream")))
        upstream = reader.get(self.view, Key("", tree.upstream(namespace)))
        if tree.upstream(namespace) and not upstream:
            return Plan(outcome=Retry(f"its upstream, {tree.upstream(namespace)}, does not exist"))
        sub = reader.get(SUB_NAMESPACES, Key(parent, name))

        wanted, events = {}, []
        for field, inherited, permitted in self._lists():
            wanted[field] = inherited.select(_entries(upstream, field))
            for key, value in permitted.select(subnamespaces.entries(sub, field) if sub else {}).items():
                # Admission sees only new SubNamespaces, and one bad entry must not hold up the others.
                if sub and (problem := subnamespaces.entry_problem(field, key, value)):
                    events.append(
                        Event(sub, TenancyReason.INVALID_INPUT, str(problems.Finding(sub, problem)))
                    )
                else:
                    wanted[field][key] = value
        wanted["labels"].pop(objects.NAMESPACE_NAME_LABEL, None)
        if parent:
            wanted["labels"] |= {wire.PARENT_LABEL: parent, **wire.CREATED_BY}

        if all(_in_force(namespace, field, entries) for field, entries in wanted.items()):
            return Plan(events=tuple(events))
        fields = objects.with_metadata(
            objects.new(NAMESPACE, Key("", name)), **{field: each for field, each in wanted.items() if each}
        )
        return Plan(writes=(plan.apply(self.view, namespace, fields),), events=tuple(events))

    def _lists(self) -> Iterator[tuple[str, Globs, Globs]]:
        return zip(KeyLists._fields, self._config.inherited, self._config.permitted, strict=True)

    def _keep(self, namespace: Object) -> Object:
        kept = objects.trim(namespace)
        for field, inherited, permitted in self._lists():
            kept["metadata"][field] = {
                key: value
                for key, value in _entries(namespace, field).items()
                if key in _OUR_LABELS or key in inherited or key in permitted
            }
        for record in namespace["metadata"].get("managedFields") or ():
            if _OUR_APPLY.items() <= record.items():
                kept["metadata"]["managedFields"] = [objects.pick(record, (*_OUR_APPLY, "fieldsV1"))]
        return kept

    def _family(self, namespace: Object, reader: Reader) -> Iterator[Key]:
        children = reader.find(self.view, tree.by_upstream, objects.name(namespace))
        return map(objects.key, (namespace, *children, *self._cycle(namespace, reader)))

    def _cycle(self, namespace: Object, reader: Reader) -> list[Object]:
        return tree.cycle(namespace, lambda name: reader.get(self.view, Key("", name)))


def _entries(namespace: Object | None, field: str) -> dict[str, str]:
    return objects.dig(namespace, "metadata", field) or {}


def _in_force(namespace: Object, field: str, wanted: dict[str, str]) -> bool:
    """Whether all of these are set, and none that we applied earlier is left over."""
    applied = {
        key.removeprefix("f:")
        for record in namespace["metadata"].get("managedFields", ())
        for key in objects.dig(record, "fieldsV1", "f:metadata", f"f:{field}") or ()
        if key != "."
    }
    return wanted.items() <= _entries(namespace, field).items() and applied <= wanted.keys()
