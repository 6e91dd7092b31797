"""Owner references to a Cluster, and the marks of an object that we keep for one."""

from addons.api import wire
from addons.core import api_versions, objects, plan
from addons.core.objects import CLUSTER, Kind, Object
from addons.core.plan import Write
from addons.core.reader import Reader
from addons.core.views import View
from addons.targets.addon import Addon


def owned(addon: Addon, obj: Object, cluster: Object, reader: Reader, *, add: bool = True) -> Object:
    """The object with any stale reference to the Cluster put right, and one added if need be."""
    wanted, owners = _reference(cluster), []
    present = is_owned(obj, cluster)
    for owner in objects.owners(obj):
        if owner.get("uid") == wanted.get("uid") or not (
            CLUSTER.describes(owner) and owner["name"] == wanted["name"]
        ):
            owners.append(owner)
        elif not present:
            owners.append(owner | wanted)
            present = True
    result = _with_owners(obj, [*owners, wanted] if add and not present else owners)
    # A neighbour would write its own version back.
    return result if addon.neighbour.is_present(reader) else with_newest_version(result, cluster)


def is_owned(obj: Object, cluster: Object) -> bool:
    return any(owner.get("uid") == objects.uid(cluster) for owner in objects.owners(obj))


def with_newest_version(obj: Object, cluster: Object) -> Object:
    """Never an older one: a replica that started before an upgrade of Cluster API still reads that."""

    def updated(owner: Object) -> Object:
        if not CLUSTER.describes(owner) or owner.get("uid") != objects.uid(cluster):
            return owner
        return owner | {"apiVersion": api_versions.newest((owner["apiVersion"], cluster["apiVersion"]))}

    return _with_owners(obj, [updated(owner) for owner in objects.owners(obj)])


def _reference(cluster: Object) -> Object:
    return objects.pick(cluster, ("apiVersion", "kind")) | objects.pick(cluster["metadata"], ("name", "uid"))


def _with_owners(obj: Object, owners: list[Object]) -> Object:
    return obj if owners == objects.owners(obj) else objects.with_metadata(obj, ownerReferences=owners)


def marked(addon: Addon, obj: Object, cluster: Object, reader: Reader) -> Object:
    """The object with our label and the Cluster among its owners. Others' labels and owners stay."""
    return objects.with_metadata(
        owned(addon, obj, cluster, reader), labels=objects.labels(obj) | addon.labels
    )


def new(addon: Addon, kind: Kind, cluster: Object, part: str) -> Object:
    bare = objects.new(kind, addon.key(objects.key(cluster), part))
    return objects.with_metadata(bare, ownerReferences=[_reference(cluster)], labels=addon.labels)


def removal(addon: Addon, view: View, obj: Object | None) -> list[Write]:
    return [plan.delete(view, obj)] if obj and addon.owns(obj) and not objects.is_deleting(obj) else []


def is_foreign(addon: Addon, obj: Object, cluster: Object) -> bool:
    """Whether an object that has the name of one of a Cluster's must be left to whoever made it."""
    if addon.owns(obj):
        return False
    if is_owned(obj, cluster) and (
        addon.model.adopts or wire.REVISION_ANNOTATION in objects.annotations(obj)
    ):
        return False
    # Cluster a-b with the addon c meets cluster a with the addon b-c.
    return not addon.model.adopts or wire.ADDON_LABEL in objects.labels(obj)
