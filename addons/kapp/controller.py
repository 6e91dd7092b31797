"""The KappControllerConfig controller."""

import dataclasses
from collections.abc import Sequence

from addons.core import conditions, objects, plan, problems
from addons.core.conditions import Condition
from addons.core.controller import Controller, Grant, Watch
from addons.core.objects import CLUSTER, CONFIG_MAP, SECRET, Object
from addons.core.plan import Again, Done, Plan, Retry, Sample, Stalled, Write
from addons.core.reader import Reader
from addons.core.views import WATCH_FILTER_LABEL
from addons.kapp import (
    binding,
    checks,
    install,
    ownership,
    profiles,
    secrets,
    status,
    triggers,
    values,
    views,
    wire,
)
from addons.kapp.errors import Unrenderable
from addons.kapp.links import Link
from addons.kapp.options import Options
from addons.kapp.wire import Reason

# A PackageInstall that is not ours is not watched either.
_FOREIGN_INSTALL_SECONDS = 60


class ConfigController(Controller):
    name = "kappcontrollerconfig"
    view = views.CONFIGS
    reads = (views.PROFILES, views.NAMESPACES, views.REFERENCED_SECRETS, views.REFERENCED_CONFIG_MAPS)
    gauges = (status.BY_REASON, status.CA_EXPIRY)
    finalizer = wire.FINALIZER

    def __init__(self, options: Options) -> None:
        self.options = options
        self.watches = (
            Watch(views.CONFIGS, triggers.on_config),
            Watch(views.CLUSTERS, triggers.on_cluster),
            Watch(views.BOOTSTRAPS, triggers.on_bootstrap),
            Watch(views.CONFIG_CRD, triggers.every_config, delay=views.CRD_SETTLE_SECONDS),
            Watch(
                views.SECRETS,
                triggers.on_named_after_cluster(wire.VALUES_SUFFIX, wire.OVERLAY_SUFFIX),
                owned=True,
            ),
        )
        # Where OwnerReferencesPermissionEnforcement is on, changing an object's owners takes `delete`.
        self.grants = (
            Grant(wire.CONFIG, ("get", "patch", "delete")),
            Grant(wire.CONFIG, ("patch",), "status"),
            Grant(CLUSTER, ("get",)),
            Grant(SECRET, ("get", "create", "patch", "delete")),
            Grant(CONFIG_MAP, ("get",)),
        )
        if options.install_packages:
            self.watches += (
                Watch(views.INSTALLS, triggers.on_named_after_cluster(wire.INSTALL_SUFFIX), owned=True),
            )
            self.grants += (Grant(wire.PACKAGE_INSTALL, ("get", "create", "patch", "delete")),)

    def check(self, reader: Reader) -> None:
        self.options.check(reader)

    def ignores(self, config: Object, reader: Reader) -> str | None:
        link, cluster = _bound(config, reader)
        finalizing = objects.is_deleting(config) and self.finalizer in objects.finalizers(config)
        if reader.shard and not cluster:
            # No shard has a config without a Cluster, unless its own label says so or it waits on us to go.
            unclaimed = not finalizing and objects.labels(config).get(WATCH_FILTER_LABEL) != reader.shard
            if unclaimed or (link and reader.live(views.CLUSTERS, link.cluster)):
                return "it is not in this shard"
        if finalizing:
            return None
        if binding.is_template(config):
            return "it is a template"
        if binding.is_moving(config, cluster):
            return "clusterctl is moving it"
        if cluster and objects.is_deleting(cluster):
            return "its Cluster is being deleted"
        return None

    def wants_finalizer(self, config: Object, reader: Reader) -> bool:
        if binding.pause(config, _bound(config, reader)[1]):
            return self.finalizer in objects.finalizers(config)
        return _deletes(config)

    def reconcile(self, config: Object, reader: Reader) -> Plan:
        link, cluster = _bound(config, reader)
        planned = self._plan(config, link, cluster, reader)
        # The garbage collector deletes an object whose owner is gone, so an owner from a stale cache
        # could cost a user their config.
        if link and cluster and any(map(_changes_owners, planned.writes)):
            live = reader.live(views.CLUSTERS, link.cluster)
            if (
                not live
                or objects.is_deleting(live)
                or live["metadata"].get("uid") != cluster["metadata"].get("uid")
            ):
                return Plan(
                    samples=planned.samples, outcome=Retry(f"{objects.title(cluster)} has gone or is going")
                )
            if binding.pause(config, live):
                return self._plan(config, link, live, reader)
        return planned

    def observe(self, config: Object, reader: Reader) -> Plan:
        return self._plan(config, *_bound(config, reader), reader)

    def _plan(self, config: Object, link: Link | None, cluster: Object | None, reader: Reader) -> Plan:
        if cause := binding.pause(config, cluster):
            paused = conditions.updated(
                config, reader.now, [Condition(wire.PAUSED, True, Reason.PAUSED, cause)]
            )
            return Plan(status=paused, samples=(status.counted(Reason.PAUSED),))
        try:
            checks.require_renderable(config, link)
            if not link or not cluster:
                raise _no_cluster(config, link)
        except Unrenderable as error:
            return _stalled(config, link, reader, error, [])

        winner = binding.cluster_to_config(link.cluster, reader) or config
        won = objects.key(winner) == objects.key(config)
        # A loser gets no owner, but one that it has is kept valid, or the garbage collector would take it.
        writes = plan.patch(views.CONFIGS, config, ownership.owned(config, cluster, add=won))
        if not won:
            cause = f"{objects.title(cluster)} already has {wire.CONFIG.name} {objects.name(winner)}"
            return _stalled(
                config, link, reader, Unrenderable(config, link.path, cause, Reason.CONFLICT), writes
            )

        secret_name = link.cluster.name + wire.VALUES_SUFFIX
        existed = objects.dig(config, "status", "secretRef") == secret_name
        try:
            rendering = values.render(config, cluster, reader, self.options)
        except Unrenderable as error:
            writes += secrets.keep_values(cluster, None, reader, existed=existed)
            return _stalled(config, link, reader, error, writes + secrets.keep_overlay(cluster, None, reader))

        writes += secrets.keep_values(cluster, rendering, reader, existed=existed)
        writes += secrets.keep_overlay(cluster, rendering, reader)
        installation = install.keep(
            config, cluster, reader, self.options, overlay=rendering.overlay is not None
        )
        wanted = [status.rendered(rendering.warnings), *filter(None, [installation.condition])]
        remove = [wire.PAUSED] if installation.condition else [wire.PAUSED, wire.INSTALLED]
        foreign = any(condition.reason == Reason.CONFLICT for condition in wanted)
        samples = [status.counted(Reason.RENDERED)]
        if expiries := rendering.ca_expiries:
            samples.append(Sample(status.CA_EXPIRY, value=min(expiries).timestamp()))
        return Plan(
            writes=(*writes, *installation.writes),
            status=conditions.updated(config, reader.now, wanted, remove)
            | {"clusterName": link.cluster.name, "secretRef": secret_name},
            events=status.alarms(config, wanted),
            warnings=rendering.warnings,
            samples=tuple(samples),
            outcome=Again(_FOREIGN_INSTALL_SECONDS) if foreign else Done(),
        )

    def failed(self, config: Object, reader: Reader, planned: Plan, write: Write, cause: str) -> Plan:
        link, cluster = _bound(config, reader)
        if objects.is_deleting(config) or binding.pause(config, cluster):
            events = (plan.Event(config, Reason.WRITE_FAILED, cause),)
            return Plan(events=events, samples=planned.samples)
        if write.view is views.INSTALLS and planned.status:
            # The Secrets were written first, so all that the plan says of them holds.
            condition = Condition(wire.INSTALLED, False, Reason.WRITE_FAILED, cause)
            kept = conditions.updated(
                config, reader.now, [status.rendered(planned.warnings), condition], [wire.PAUSED]
            )
            kept |= objects.pick(planned.status, ("clusterName", "secretRef"))
            return Plan(status=kept, events=status.alarms(config, [condition]), samples=planned.samples)
        return _not_ready(config, link, reader, status.not_ready(Reason.WRITE_FAILED, cause))

    def finalize(self, config: Object, reader: Reader) -> Plan:
        link = binding.link(config, reader)
        # Deleting a Secret cannot be undone, so the Cluster's pause is not taken from a cache.
        cluster = reader.live(views.CLUSTERS, link.cluster) if link else None
        if (
            not cluster
            or not _deletes(config)
            or binding.is_template(config)
            or binding.is_moving(config, cluster)
        ):
            return Plan()
        if cause := binding.pause(config, cluster):
            waiting = problems.finding(config, (), f"its deletion waits, because {cause}")
            return Plan(samples=(status.counted(Reason.PAUSED),), outcome=Stalled(waiting))
        key = objects.key(cluster)
        if binding.cluster_to_config(key, reader) or profiles.selecting(cluster, reader):
            return Plan()
        writes = ownership.removal(views.INSTALLS, install.current(cluster, reader, self.options))
        for suffix in (wire.OVERLAY_SUFFIX, wire.VALUES_SUFFIX):
            writes += ownership.removal(
                views.SECRETS, reader.get(views.SECRETS, ownership.named(key, suffix))
            )
        return Plan(writes=tuple(writes))

    def storable(self, wanted: Object, reader: Reader) -> Object:
        return objects.pick(wanted, ["secretRef"]) if views.beside_tanzu(reader) else wanted


def _bound(config: Object, reader: Reader) -> tuple[Link | None, Object | None]:
    link = binding.link(config, reader)
    return link, reader.get(views.CLUSTERS, link.cluster) if link else None


def _deletes(config: Object) -> bool:
    # A generated config goes whenever a label changes, which must never cost a cluster its values.
    return config["spec"].get("deletionPolicy") == "Delete" and not binding.is_generated(config)


def _changes_owners(write: Write) -> bool:
    return bool(write.before and write.after and objects.owners(write.before) != objects.owners(write.after))


def _no_cluster(config: Object, link: Link | None) -> Unrenderable:
    if link:
        return Unrenderable(config, link.path, f"there is no Cluster {link.cluster}", Reason.NO_CLUSTER)
    cause = (
        f"names no Cluster; add the label {wire.CLUSTER_NAME_LABEL}, or call it <cluster>{wire.CONFIG_SUFFIX}"
    )
    return Unrenderable(config, ("metadata", "name"), cause, Reason.NO_CLUSTER)


def _not_ready(config: Object, link: Link | None, reader: Reader, ready: Condition) -> Plan:
    keeps_install = "install" in config["spec"] and ready.reason != Reason.CONFLICT
    wanted = conditions.updated(
        config, reader.now, [ready], [wire.PAUSED] + [wire.INSTALLED] * (not keeps_install)
    )
    wanted.pop("clusterName", None)
    if link:
        wanted["clusterName"] = link.cluster.name
    # A generated config that loses is about to be removed, which is no cause for alarm.
    quiet = ready.reason == Reason.CONFLICT and binding.is_generated(config)
    events = () if quiet else status.alarms(config, [ready])
    return Plan(status=wanted, events=events, samples=(status.counted(ready.reason),))


def _stalled(
    config: Object, link: Link | None, reader: Reader, error: Unrenderable, writes: Sequence[Write]
) -> Plan:
    planned = _not_ready(config, link, reader, status.not_ready(error.reason, str(error)))
    return dataclasses.replace(planned, writes=tuple(writes), outcome=Stalled(error.finding))
