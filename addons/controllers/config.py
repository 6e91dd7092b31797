"""The controller of an addon's configs: bind, render, write, and say how it went."""

import dataclasses
from collections.abc import Iterable

from addons.api import wire
from addons.api.errors import Unrenderable
from addons.api.wire import InstallReason, Part, Reason
from addons.controllers import config_status, debounce, restore_guard, results
from addons.controllers.results import Result
from addons.core import objects, plan, problems
from addons.core.conditions import Condition
from addons.core.controller import Controller, Grant
from addons.core.objects import CLUSTER, CONFIG_MAP, SECRET, Key, Object
from addons.core.plan import Again, Done, Plan, Postponed, Retry, Sample, Stalled, Write
from addons.core.reader import Reader
from addons.core.views import WATCH_FILTER_LABEL
from addons.delivery import steps
from addons.delivery.gate import Gate
from addons.delivery.observed import Observed
from addons.delivery.steps import Delivery
from addons.sources import settings
from addons.targets import binding, checks, ownership, profiles, triggers
from addons.targets.addon import Addon
from addons.targets.binding import Pair

_WRITES = ("get", "create", "patch", "delete")


class ConfigController(Controller):
    gauges = (config_status.BY_REASON, config_status.INSTALLS, config_status.CA_EXPIRY)
    finalizer = wire.FINALIZER

    def __init__(self, addon: Addon, gate: Gate | None = None) -> None:
        self._addon = addon
        self._gate = gate or Gate()
        self.name = addon.controller_name
        self.view = addon.views.configs
        self.reads = tuple(settings.REFERENCED.values())
        self.watches = (*triggers.of_configs(addon), *self._gate.watches(addon))
        # Where OwnerReferencesPermissionEnforcement is on, changing an object's owners takes `delete`.
        self.grants = (
            Grant(addon.config_kind, ("get", "patch", "delete")),
            Grant(addon.config_kind, ("patch",), "status"),
            Grant(CLUSTER, ("get",)),
            Grant(SECRET, _WRITES),
            Grant(CONFIG_MAP, ("get",)),
        )
        for installer in addon.installers:
            self.grants += installer.grants

    def keys(self, reader: Reader) -> Iterable[Key]:
        return map(objects.key, self._addon.configs(reader))

    def check(self, reader: Reader) -> None:
        self._addon.neighbour.check(reader)

    def ignores(self, config: Object, reader: Reader) -> str | None:
        _, link, cluster = binding.bind(self._addon, config, reader)
        finalizing = objects.is_deleting(config) and self.finalizer in objects.finalizers(config)
        if reader.shard and not cluster:
            # No shard has a config without a Cluster, unless its own label says so or it waits on us to go.
            unclaimed = not finalizing and objects.labels(config).get(WATCH_FILTER_LABEL) != reader.shard
            if unclaimed or (link and reader.live(self._addon.views.clusters, link.cluster)):
                return "it is not in this shard"
        if finalizing:
            return None
        if self._addon.neighbour.is_template(config):
            return "it is a template"
        if binding.is_moving(config, cluster):
            return "clusterctl is moving it"
        if cluster and objects.is_deleting(cluster):
            return "its Cluster is being deleted"
        return debounce.crd_going(self._addon, reader)

    def wants_finalizer(self, config: Object, reader: Reader) -> bool:
        if binding.pause(self._addon, config, binding.bind(self._addon, config, reader).cluster):
            return self.finalizer in objects.finalizers(config)
        return self._deletes(config)

    def reconcile(self, config: Object, reader: Reader) -> Plan:
        pair = binding.bind(self._addon, config, reader)
        planned = self._plan(pair, reader)
        # The garbage collector deletes an object whose owner is gone, so an owner from a stale cache
        # could cost a user their config.
        if (cluster := pair.cluster) and any(map(_changes_owners, planned.writes)):
            live = reader.live(self._addon.views.clusters, objects.key(cluster))
            if not live or objects.is_deleting(live) or objects.uid(live) != objects.uid(cluster):
                gone = Retry(f"{objects.title(cluster)} has gone or is going")
                return Plan(samples=planned.samples, result=planned.result, outcome=gone)
            if binding.pause(self._addon, config, live):
                return self._plan(pair._replace(cluster=live), reader)
        return planned

    def observe(self, config: Object, reader: Reader) -> Plan:
        return self._plan(binding.bind(self._addon, config, reader), reader)

    def _plan(self, pair: Pair, reader: Reader) -> Plan:
        addon, config = self._addon, pair.config
        if cause := binding.pause(addon, config, pair.cluster):
            return config_status.paused(config, reader.now, cause)
        writes: list[Write] = []
        try:
            cluster = checks.require_cluster(addon, pair)
            winner = binding.cluster_to_config(addon, objects.key(cluster), reader)
            spare = binding.is_spare(addon, config, objects.key(cluster), reader)
            won = not spare and objects.key(winner or config) == objects.key(config)
            # A first owner would have a neighbour render a config that it ignores, and outrank its own.
            adopts = won and (binding.is_generated(addon, config) or not addon.neighbour.is_present(reader))
            # An owner that it already has is kept valid in any case, lest it be garbage-collected.
            writes += plan.patch(
                self.view, config, ownership.owned(addon, config, cluster, reader, add=adopts)
            )
            if not won:
                raise _lost(addon, pair, cluster, winner)
            planned = self._deliver(pair, cluster, reader)
        except Unrenderable as error:
            planned = self._stalled(pair, reader, error)
        return dataclasses.replace(planned, writes=(*writes, *planned.writes))

    def _deliver(self, pair: Pair, cluster: Object, reader: Reader) -> Plan:
        addon, config = self._addon, pair.config
        expected = (
            objects.dig(config, "status", "secretRef") == addon.key(objects.key(cluster), Part.VALUES).name
        )
        observed = Observed(addon, cluster, reader, expected=expected)
        if not (addon.adopts or observed.values or observed.foreign):
            observed.look()
        try:
            restore_guard.check(addon, config, cluster, reader)
            rendering = results.render(addon, config, cluster, reader)
            self._gate.check(config, observed, rendering)
        except Unrenderable as error:
            return self._stalled(pair, reader, error, steps.deliver(self._gate, config, observed, None))
        delivery = steps.deliver(self._gate, config, observed, rendering)
        pending = debounce.alters(observed, delivery.writes)
        if seconds := debounce.for_values(addon, config, rendering, reader, pending=pending):
            return Plan(
                samples=(Sample(config_status.BY_REASON, Reason.RENDERED),), outcome=Postponed(seconds)
            )
        planned = config_status.report(addon, pair, reader.now, config_status.rendered(rendering, delivery))
        return dataclasses.replace(
            planned,
            writes=(
                *delivery.writes,
                *plan.patch(self.view, config, restore_guard.record(addon, config, cluster, reader)),
            ),
            outcome=Again(delivery.again) if delivery.again else Done(),
        )

    def _stalled(self, pair: Pair, reader: Reader, error: Unrenderable, kept: Delivery | None = None) -> Plan:
        planned = config_status.report(
            self._addon, pair, reader.now, Result(error.reason, str(error), None, kept)
        )
        outcome = Stalled(error.finding, kept.again if kept else error.again)
        return dataclasses.replace(planned, writes=kept.writes if kept else (), outcome=outcome)

    def failed(self, config: Object, reader: Reader, planned: Plan, write: Write, cause: str) -> Plan:
        pair, result = binding.bind(self._addon, config, reader), results.of(planned)
        if not result or objects.is_deleting(config) or binding.pause(self._addon, config, pair.cluster):
            return super().failed(config, reader, planned, write, cause)
        if any(write.view in each.written for each in self._addon.installers) and result.delivery:
            # The Secrets were written first, so all that the plan says of them holds.
            installed = Condition(wire.INSTALLED, False, InstallReason.WRITE_FAILED, cause)
            result = dataclasses.replace(
                result, delivery=dataclasses.replace(result.delivery, installed=installed)
            )
        else:
            result = dataclasses.replace(result, reason=Reason.WRITE_FAILED, message=cause)
        return config_status.report(self._addon, pair, reader.now, result)

    def finalize(self, config: Object, reader: Reader) -> Plan:
        addon = self._addon
        link = binding.link(addon, config, reader)
        # Deleting a Secret cannot be undone, so the Cluster's pause is not taken from a cache.
        cluster = reader.live(addon.views.clusters, link.cluster) if link else None
        if not cluster or not self._deletes(config):
            return Plan()
        if addon.neighbour.is_template(config) or binding.is_moving(config, cluster):
            return Plan()
        if debounce.crd_going(addon, reader, live=True):
            return Plan()
        if cause := binding.pause(addon, config, cluster):
            waiting = problems.finding(config, (), f"its deletion waits, because {cause}")
            result = Result(Reason.PAUSED, waiting.problem.cause)
            return Plan(
                samples=(Sample(config_status.BY_REASON, result.reason),),
                result=result,
                outcome=Stalled(waiting),
            )
        key = objects.key(cluster)
        if binding.cluster_to_config(addon, key, reader) or profiles.selecting(addon, cluster, reader):
            return Plan()
        observed = Observed(addon, cluster, reader)
        writes = steps.release(observed)
        for secret in observed.secrets.values():
            writes += ownership.removal(addon, addon.views.revisions, secret)
        for plain in (observed.overlay, observed.values):
            writes += ownership.removal(addon, addon.views.secrets, plain)
        return Plan(writes=tuple(writes))

    def storable(self, wanted: Object, reader: Reader) -> Object:
        """The served CRD may be a neighbour's, or an earlier release's."""
        crd = next(iter(reader.all(self._addon.views.config_crd)), None)
        return objects.pick(wanted, crd["statusFields"] or ["secretRef"]) if crd else wanted

    def _deletes(self, config: Object) -> bool:
        # A generated config goes whenever a label changes, which must never cost a cluster its values.
        generated = binding.is_generated(self._addon, config)
        return config["spec"].get("deletionPolicy") == "Delete" and not generated


def _changes_owners(write: Write) -> bool:
    return bool(write.before and write.after and objects.owners(write.before) != objects.owners(write.after))


def _lost(addon: Addon, pair: Pair, cluster: Object, winner: Object | None) -> Unrenderable:
    if winner:
        cause = f"{objects.title(cluster)} already has {winner['kind']} {objects.name(winner)}"
    else:
        cause = (
            f"{addon.neighbour.name} manages {objects.title(cluster)}, "
            "and uses only a config that the Cluster owns; edit that one, or wait for it"
        )
    return Unrenderable(pair.config, pair.link.path if pair.link else (), cause, Reason.CONFLICT)
