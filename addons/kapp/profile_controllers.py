"""Two controllers: one keeps each Cluster's generated config, and one counts for each profile's status."""

from collections.abc import Callable, Iterable

from addons.core import conditions, objects, plan
from addons.core.conditions import Condition
from addons.core.controller import Controller, Grant, Watch, same_key
from addons.core.objects import NAMESPACE, Key, Object
from addons.core.plan import Event, Plan, Sample, Stalled, Write
from addons.core.reader import Reader
from addons.kapp import binding, links, ownership, profiles, status, triggers, views, wire
from addons.kapp.errors import Unrenderable
from addons.kapp.wire import Reason

_Keys = Callable[[Object, Reader], Iterable[Key]]
# Counting walks the fleet, so a burst of changes is counted once.
_COUNT_DELAY_SECONDS = 1


def _generated(cluster: Key, reader: Reader) -> Object | None:
    config = reader.get(views.CONFIGS, ownership.named(cluster, wire.GENERATED_SUFFIX))
    return config if config and binding.is_generated(config) else None


def _has_own_config(cluster: Key, reader: Reader) -> bool:
    winner = binding.cluster_to_config(cluster, reader)
    return winner is not None and not binding.is_generated(winner)


def _in_play(keys: _Keys) -> _Keys:
    """Narrow to the Clusters that profiles could matter to, so that a fleet without any pays nothing."""

    def narrowed(obj: Object, reader: Reader) -> Iterable[Key]:
        clusters = keys(obj, reader)
        return (
            clusters if reader.all(views.PROFILES) else [key for key in clusters if _generated(key, reader)]
        )

    return narrowed


def _every_cluster(obj: Object, reader: Reader) -> Iterable[Key]:
    return map(objects.key, reader.all(views.CLUSTERS))


def _clusters_in(namespace: Object, reader: Reader) -> Iterable[Key]:
    if not any(profile["spec"].get("namespaceSelector") for profile in reader.all(views.PROFILES)):
        return ()
    return [key for key in _every_cluster(namespace, reader) if key.namespace == objects.name(namespace)]


def _clusters_of_config(config: Object, reader: Reader) -> Iterable[Key]:
    clusters = triggers.clusters_of_config(config, reader)
    namespace, name = objects.key(config)
    if name.endswith(wire.GENERATED_SUFFIX):
        clusters.add(Key(namespace, name.removesuffix(wire.GENERATED_SUFFIX)))
    return clusters


def _every_profile(obj: Object, reader: Reader) -> Iterable[Key]:
    return map(objects.key, reader.all(views.PROFILES))


class GeneratedConfigController(Controller):
    name = "kappcontrollerprofile"
    view = views.CLUSTERS
    watches = (
        Watch(views.CLUSTERS, _in_play(same_key)),
        Watch(views.CONFIGS, _in_play(_clusters_of_config), ignore_status=True),
        Watch(views.BOOTSTRAPS, _in_play(triggers.clusters_of_bootstrap)),
        Watch(views.PROFILES, _in_play(_every_cluster), ignore_status=True),
        Watch(views.NAMESPACES, _clusters_in),
        Watch(views.CONFIG_CRD, _in_play(_every_cluster), delay=views.CRD_SETTLE_SECONDS),
    )
    grants = (Grant(wire.CONFIG, ("create", "patch", "delete")), Grant(NAMESPACE, ("get",)))
    gauges = (status.BLOCKED_BY_PROFILES,)

    def keys(self, reader: Reader) -> Iterable[Key]:
        return _in_play(_every_cluster)({}, reader)

    def ignores(self, cluster: Object, reader: Reader) -> str | None:
        generated = _generated(objects.key(cluster), reader)
        if not reader.serves(views.PROFILES):
            return "profiles cannot be read"
        if binding.is_moving(generated, cluster):
            return "clusterctl is moving it"
        return binding.pause(generated, cluster)

    def reconcile(self, cluster: Object, reader: Reader) -> Plan:
        key = objects.key(cluster)
        generated = _generated(key, reader)
        if generated and objects.is_deleting(generated):
            return Plan()
        selecting = profiles.selecting(cluster, reader)
        if not selecting or _has_own_config(key, reader):
            return Plan(writes=(plan.delete(views.CONFIGS, generated),) if generated else ())
        try:
            spec = profiles.spec(selecting, reader)
            if generated:
                wanted = _linked(generated, cluster) | {"spec": spec}
                return Plan(writes=tuple(plan.patch(views.CONFIGS, generated, wanted)))
            return Plan(writes=(plan.create(views.CONFIGS, _new_config(cluster, reader) | {"spec": spec}),))
        except Unrenderable as error:
            return Plan(
                events=(Event(cluster, error.reason, str(error)),),
                samples=(Sample(status.BLOCKED_BY_PROFILES, error.reason),),
                outcome=Stalled(error.finding),
            )

    def observe(self, cluster: Object, reader: Reader) -> Plan:
        return self.reconcile(cluster, reader)

    def failed(self, cluster: Object, reader: Reader, planned: Plan, write: Write, cause: str) -> Plan:
        return Plan(events=(Event(cluster, Reason.WRITE_FAILED, cause),))


def _new_config(cluster: Object, reader: Reader) -> Object:
    key = ownership.named(objects.key(cluster), wire.GENERATED_SUFFIX)
    if squatter := reader.get(views.CONFIGS, key):
        cause = f"is needed for the config that profiles generate for {objects.title(cluster)}"
        raise Unrenderable(squatter, ("metadata", "name"), cause, Reason.CONFLICT)
    return _linked(objects.new(wire.CONFIG, key), cluster)


def _linked(config: Object, cluster: Object) -> Object:
    labels = objects.labels(config) | {wire.GENERATED_LABEL: "true"}
    if objects.is_label_value(objects.name(cluster)):
        # This keeps the link through a restore that strips owners.
        labels[wire.CLUSTER_NAME_LABEL] = objects.name(cluster)
    # Once it has a link, its owners are the config controller's to keep.
    linked = config if links.own_link(config) else ownership.owned(config, cluster)
    return objects.with_metadata(linked, labels=labels)


class ProfileStatusController(Controller):
    name = "kappcontrollerprofile-status"
    view = views.PROFILES
    watches = tuple(
        Watch(view, _every_profile, delay=_COUNT_DELAY_SECONDS)
        for view in (
            views.PROFILES,
            views.CLUSTERS,
            views.CONFIGS,
            views.BOOTSTRAPS,
            views.NAMESPACES,
            views.CONFIG_CRD,
        )
    )
    grants = (Grant(wire.PROFILE, ("get",)), Grant(wire.PROFILE, ("patch",), "status"))

    def reconcile(self, profile: Object, reader: Reader) -> Plan:
        matched = ready = own = 0
        condition = Condition(
            wire.READY, True, "Applied", "The profile gives a valid config to the Clusters it selects."
        )
        specs: dict[tuple[str, ...], Object | None] = {}
        for cluster in reader.all(views.CLUSTERS):
            if not profiles.selects(profile, cluster, reader):
                continue
            matched += 1
            if _has_own_config(objects.key(cluster), reader):
                own += 1
                continue
            selecting = profiles.selecting(cluster, reader)
            stack = tuple(map(objects.name, selecting))
            if stack not in specs:
                try:
                    specs[stack] = profiles.spec(selecting, reader)
                except Unrenderable as error:
                    specs[stack] = None
                    condition = status.not_ready(error.reason, str(error))
            generated = _generated(objects.key(cluster), reader)
            ready += bool(generated and generated["spec"] == specs[stack] and status.is_ready(generated))
        counts = {"matchedClusters": matched, "readyClusters": ready, "ownConfigClusters": own}
        return Plan(status=conditions.updated(profile, reader.now, [condition]) | counts)
