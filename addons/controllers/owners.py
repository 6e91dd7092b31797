"""The writes that keep owner references valid, lest the garbage collector delete an object."""

from collections.abc import Callable

from addons.api.wire import Part
from addons.core import objects, plan
from addons.core.objects import Object
from addons.core.plan import Plan, Retry, Write
from addons.core.reader import Reader
from addons.targets import binding, ownership
from addons.targets.addon import Addon
from addons.targets.target import Target


def of_config(target: Target, *, add: bool) -> list[Write]:
    """An owner that it already has is kept valid in any case."""
    addon, config = target.addon, target.config
    wanted = ownership.owned(addon, config, target.cluster, target.reader, add=add)
    return plan.patch(addon.views.configs, config, wanted)


def of_orphans(target: Target) -> list[Write]:
    """For what a Cluster still has from a config that has gone, when Cluster API gets a new version."""
    addon, key, reader = target.addon, target.cluster_key, target.reader
    if binding.candidates(addon, key, reader) or addon.neighbour.is_present(reader):
        return []
    plain = (addon.key(key, part) for part in (Part.VALUES, Part.OVERLAY))
    held = [(addon.views.secrets, reader.get(addon.views.secrets, each)) for each in plain]
    for installer in addon.installers:
        held += installer.kept(addon, target.cluster, reader).items()
    held += ((addon.views.revisions, each) for each in addon.revisions(key, reader))
    writes = []
    for view, obj in held:
        if obj and addon.owns(obj):
            writes += plan.patch(view, obj, ownership.with_newest_version(obj, target.cluster))
    return writes


def confirmed(addon: Addon, cluster: Object, reader: Reader, plan_for: Callable[[Object], Plan]) -> Plan:
    """The plan for a Cluster. One that changes owners does not trust the cache, or it could cost a config."""
    planned = plan_for(cluster)
    if not any(map(_changes_owners, planned.writes)):
        return planned
    live = reader.live(addon.views.clusters, objects.key(cluster))
    if not live or objects.is_deleting(live) or objects.uid(live) != objects.uid(cluster):
        gone = Retry(f"{objects.title(cluster)} has gone or is going")
        return Plan(samples=planned.samples, result=planned.result, outcome=gone)
    return plan_for(live) if binding.pause(addon, None, live) else planned


def _changes_owners(write: Write) -> bool:
    return bool(write.before and write.after and objects.owners(write.before) != objects.owners(write.after))
