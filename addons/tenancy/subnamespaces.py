"""The SubNamespace controller: makes the namespace that one asks for, and deletes it with it."""

from collections.abc import Iterator

from addons.core import conditions, kstatus, objects, plan
from addons.core.controller import Controller, Grant, Watch
from addons.core.objects import CLUSTER, CRD, NAMESPACE, Key, Object
from addons.core.plan import Again, Event, Plan, Write
from addons.core.problems import Problem, some
from addons.core.reader import Reader
from addons.core.views import View
from addons.tenancy import tree, wire
from addons.tenancy.wire import TenancyReason

# What a SubNamespace waits for is not watched, since few ever wait.
_RECHECK_SECONDS = 5


def _sub_namespace(obj: Object) -> Object:
    return objects.trim(obj, "finalizers", "generation") | objects.pick(obj, ("spec", "status"))


def _by_name(obj: Object) -> tuple[str]:
    return (objects.name(obj),)


SUB_NAMESPACES = View(wire.SUB_NAMESPACE, _sub_namespace, indexes=(_by_name,))
_CLUSTERS = View(CLUSTER, metadata_only=True)
_CRDS = View(CRD, metadata_only=True)


class SubNamespaceController(Controller):
    name = "subnamespace"
    view = SUB_NAMESPACES
    finalizer = wire.FINALIZER
    field_manager = wire.FIELD_MANAGER
    grants = (
        Grant(wire.SUB_NAMESPACE, ("get", "patch")),
        Grant(wire.SUB_NAMESPACE, ("patch",), "status"),
        Grant(NAMESPACE, ("get", "create", "delete")),
        Grant(CLUSTER, ("list",)),
        Grant(CRD, ("get",), name=wire.SUB_NAMESPACE_CRD),
    )

    def __init__(self) -> None:
        self.watches = (Watch(tree.LINKS, _claimants),)

    def reconcile(self, sub: Object, reader: Reader) -> Plan:
        parent, name = objects.key(sub)
        namespace = tree.cached(name, reader)
        if namespace and tree.parent(namespace) != parent:
            cause = f"the namespace {name} already exists, and is not a child of {parent}"
            return Plan(status=_lacking(sub, TenancyReason.CONFLICT, cause, reader))
        if not namespace and _is_stalled(sub) and (prior := _prior_claim(name, reader)):
            return Plan(
                status=_lacking(sub, TenancyReason.CONFLICT, prior, reader), outcome=Again(_RECHECK_SECONDS)
            )
        nearest = namespace or tree.cached(parent, reader)
        if nearest and objects.is_deleting(nearest):
            cause = f"the namespace {objects.name(nearest)} is being deleted"
            return Plan(status=_lacking(sub, TenancyReason.TERMINATING, cause, reader))
        healthy = kstatus.updated(sub, reader.now, None)
        if namespace:
            return Plan(status=healthy)
        labels = {wire.PARENT_LABEL: parent, **wire.CREATED_BY}
        wanted = objects.with_metadata(objects.new(NAMESPACE, Key("", name)), labels=labels)
        return Plan(writes=(plan.create(tree.LINKS, wanted),), status=healthy)

    def wants_finalizer(self, sub: Object, reader: Reader) -> bool:
        """Added only to a new one: whoever removes it later means to keep the namespace."""
        return wire.FINALIZER in objects.finalizers(sub) or not kstatus.is_reported(sub)

    def finalize(self, sub: Object, reader: Reader) -> Plan:
        namespace = owned(sub, reader)
        if not namespace or _uninstalling(reader):
            return Plan()
        if cause := clusters_at_stake(objects.name(sub), reader):
            event = Event(sub, TenancyReason.HOLDS_CLUSTERS, f"{objects.title(sub)} waits: {cause}")
            return Plan(events=(event,), outcome=Again(_RECHECK_SECONDS))
        return Plan(writes=(plan.delete(tree.LINKS, namespace),))

    def failed(self, sub: Object, reader: Reader, plan: Plan, write: Write, cause: str) -> Plan:
        # A status would say that the finalizer has been added.
        silent = write.view is SUB_NAMESPACES or plan.status is None
        status = None if silent else _lacking(sub, TenancyReason.WRITE_FAILED, cause, reader)
        return Plan(status=status, events=(Event(sub, TenancyReason.WRITE_FAILED, cause),))


def _lacking(sub: Object, reason: TenancyReason, cause: str, reader: Reader) -> Object:
    return kstatus.updated(sub, reader.now, wire.VERDICTS.lack(reason, cause))


def _is_stalled(sub: Object) -> bool:
    return conditions.get(sub.get("status"), kstatus.STALLED) is not None


def _prior_claim(name: str, reader: Reader) -> str | None:
    """Why a SubNamespace that has waited for a name may not take it, now that the namespace has gone."""
    if not all(map(_is_stalled, reader.find(SUB_NAMESPACES, _by_name, name))):
        return f"the name {name} belongs to another SubNamespace"
    if not all(map(objects.is_deleting, reader.find(tree.LINKS, tree.by_upstream, name))):
        return f"it would adopt namespaces that still name {name} as their upstream"
    return None


def _uninstalling(reader: Reader) -> bool:
    """Deleting the CRD deletes every SubNamespace, and no webhook is asked."""
    crd = reader.live(_CRDS, Key("", wire.SUB_NAMESPACE_CRD))
    return bool(crd and objects.is_deleting(crd))


def _claimants(namespace: Object, reader: Reader) -> Iterator[Key]:
    return map(objects.key, reader.find(SUB_NAMESPACES, _by_name, objects.name(namespace)))


def owned(sub: Object, reader: Reader) -> Object | None:
    """The namespace that deleting a SubNamespace would delete, as the server has it now."""
    namespace = tree.live(objects.name(sub), reader)
    if namespace and tree.parent(namespace) == objects.namespace(sub) and not objects.is_deleting(namespace):
        return namespace
    return None


def clusters_at_stake(name: str, reader: Reader) -> str | None:
    """Says which Clusters would go with a namespace, if any would."""
    if reader.live_list(SUB_NAMESPACES, name):
        # Three lists, however large the tree is: admission has only seconds.
        doomed = _cascade(name, reader)
        clusters = [each for each in reader.live_list(_CLUSTERS) if objects.namespace(each) in doomed]
    else:
        clusters = reader.live_list(_CLUSTERS, name)
    names = sorted(str(objects.key(cluster)) for cluster in clusters)
    return f"Clusters would be deleted with it ({some(names)}); delete or move them first" if names else None


def _cascade(name: str, reader: Reader) -> set[str]:
    claims = set(map(objects.key, reader.live_list(SUB_NAMESPACES)))
    below: dict[str, list[str]] = {}
    for namespace in reader.live_list(tree.LINKS):
        if (claim := Key(tree.parent(namespace), objects.name(namespace))) in claims:
            below.setdefault(claim.namespace, []).append(claim.name)
    doomed = [name]
    for each in doomed:
        doomed += below.pop(each, ())
    return set(doomed)


def entries(sub: Object, field: str) -> dict[str, str]:
    """The `labels` or `annotations` that a SubNamespace asks for."""
    return objects.dig(sub, "spec", field) or {}


def entry_problem(field: str, key: str, value: str) -> Problem | None:
    """Why a namespace could not carry one of those."""
    path = ("spec", field, key)
    if not objects.is_label_key(key if field == "labels" else key.lower()):
        return Problem(
            path, "not a valid key: use a name of up to 63 characters, after an optional DNS prefix/"
        )
    if field == "labels" and not objects.is_label_value(value):
        return Problem(
            path, "not a valid label value: use up to 63 letters, digits and inner '-', '_' or '.'"
        )
    return None
