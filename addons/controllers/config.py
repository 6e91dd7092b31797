"""The controller of the configs that no Cluster gets: they lose, name no Cluster, or are being deleted."""

import dataclasses
from collections.abc import Iterable, Iterator

from addons.api import wire
from addons.api.configs import ConfigSpec, ConfigStatus
from addons.api.errors import Unrenderable
from addons.api.wire import Reason
from addons.controllers import config_status, owners, results
from addons.controllers.results import Result
from addons.core import objects, problems
from addons.core.controller import Controller, Grant, Watch
from addons.core.objects import CLUSTER, Key, Object
from addons.core.plan import Gauge, Plan, Stalled, Write
from addons.core.problems import Unusable
from addons.core.reader import Reader
from addons.core.views import WATCH_FILTER_LABEL
from addons.delivery import debounce, secrets, steps
from addons.delivery.observed import Observed
from addons.targets import binding, checks, ownership, profiles, triggers, views
from addons.targets.addon import Addon, addon_for
from addons.targets.binding import Pair
from addons.targets.model import ConfigModel
from addons.targets.target import Target


class ConfigStatusController(Controller):
    """What the two controllers that write configs' statuses have in common."""

    gauges: tuple[Gauge, ...] = (config_status.BY_REASON, config_status.INSTALLS, config_status.CA_EXPIRY)
    finalizer = wire.FINALIZER

    def __init__(self, model: ConfigModel) -> None:
        self.model = model
        self.view = model.views.configs
        self.grants = (
            Grant(model.config_kind, ("get", "patch")),
            Grant(model.config_kind, ("patch",), "status"),
            Grant(CLUSTER, ("get",)),
        )

    def label_values(self, reader: Reader) -> Iterable[tuple[str, str]]:
        return ((wire.ADDON_METRIC_LABEL, name) for name in self.model.declared(reader))

    def storable(self, wanted: Object, reader: Reader) -> Object:
        """The served CRD may be a neighbour's, or an earlier release's."""
        crd = next(iter(reader.all(self.model.views.config_crd)), None)
        return objects.pick(wanted, crd["statusFields"] or [ConfigStatus.secret_ref.key]) if crd else wanted


class ConfigController(ConfigStatusController):
    def __init__(self, model: ConfigModel) -> None:
        super().__init__(model)
        self.name = f"{model.controller_name}-unused"
        self.watches = tuple(self._watches())
        self.reads = (model.views.secrets, model.views.revisions, model.views.profiles)

    def _watches(self) -> Iterator[Watch]:
        model, own = self.model, self.model.views
        yield Watch(own.configs, lambda config, reader: self._unused([config], reader))
        yield Watch(own.configs, ignore_status=True)
        # One config's status is nothing to its rivals.
        yield Watch(own.configs, triggers.configs(model, triggers.of_config), ignore_status=True)
        yield Watch(own.clusters, triggers.configs(model, triggers.itself))
        for view in model.neighbour.bootstraps:
            yield Watch(view, triggers.configs(model, triggers.of_bootstrap))
            yield Watch(view, lambda bootstrap, reader: model.neighbour.appointed(bootstrap))
        for view in (*model.neighbour.signs, *own.crds):
            yield Watch(view, triggers.every(self.view), delay=views.CRD_SETTLE_SECONDS)

    def keys(self, reader: Reader) -> Iterable[Key]:
        return self._unused(reader.all(self.view), reader)

    def _unused(self, configs: Iterable[Object], reader: Reader) -> list[Key]:
        return [objects.key(each) for each in configs if not self._is_surely_used(each, reader)]

    def _is_surely_used(self, config: Object, reader: Reader) -> bool:
        try:
            return binding.is_winner(addon_for(self.model, config), config, reader)
        except Unusable:
            return False

    def subject(self, key: Key, reader: Reader) -> Object | None:
        config = reader.get(self.view, key) if self.model.is_served(reader) else None
        if not config or not self.model.serves(self.model.name_in(config)):
            return None
        return None if binding.is_winner(addon_for(self.model, config), config, reader) else config

    def ignores(self, config: Object, reader: Reader) -> str | None:
        addon = addon_for(self.model, config)
        _, link, cluster = binding.bind(addon, config, reader)
        finalizing = objects.is_deleting(config) and self.finalizer in objects.finalizers(config)
        if reader.shard and not cluster:
            # No shard has a config without a Cluster, unless its own label says so or it waits on us to go.
            unclaimed = not finalizing and objects.labels(config).get(WATCH_FILTER_LABEL) != reader.shard
            if unclaimed or (link and reader.live(addon.views.clusters, link.cluster)):
                return "it is not in this shard"
        if finalizing:
            return None
        if addon.neighbour.is_template(config):
            return "it is a template"
        return left_alone(addon, config, cluster, reader)

    def wants_finalizer(self, config: Object, reader: Reader) -> bool:
        addon = addon_for(self.model, config)
        if binding.pause(addon, config, binding.bind(addon, config, reader).cluster):
            return self.finalizer in objects.finalizers(config)
        return deletes_secret(addon, config)

    def reconcile(self, config: Object, reader: Reader) -> Plan:
        addon = addon_for(self.model, config)
        pair = binding.bind(addon, config, reader)
        if not pair.cluster:
            return _plan(addon, pair, reader)
        return owners.confirmed(
            addon, pair.cluster, reader, lambda cluster: _plan(addon, pair._replace(cluster=cluster), reader)
        )

    def observe(self, config: Object, reader: Reader) -> Plan:
        addon = addon_for(self.model, config)
        return _plan(addon, binding.bind(addon, config, reader), reader)

    def failed(self, config: Object, reader: Reader, planned: Plan, write: Write, cause: str) -> Plan:
        addon = addon_for(self.model, config)
        pair = binding.bind(addon, config, reader)
        if (
            not results.of(planned)
            or objects.is_deleting(config)
            or binding.pause(addon, config, pair.cluster)
        ):
            return super().failed(config, reader, planned, write, cause)
        return config_status.report_on(addon, pair, reader.now, Result(Reason.WRITE_FAILED, cause))

    def finalize(self, config: Object, reader: Reader) -> Plan:
        addon = addon_for(self.model, config)
        link = binding.link(addon, config, reader)
        # Deleting a Secret cannot be undone, so the Cluster's pause is not taken from a cache.
        cluster = reader.live(addon.views.clusters, link.cluster) if link else None
        if not cluster or not deletes_secret(addon, config):
            return Plan()
        if addon.neighbour.is_template(config) or binding.is_moving(config, cluster):
            return Plan()
        if debounce.crd_going(addon, reader, live=True):
            return Plan()
        if cause := binding.pause(addon, config, cluster):
            waiting = problems.finding(config, (), f"its deletion waits, because {cause}")
            return Plan(
                samples=(config_status.counted(addon, Reason.PAUSED),),
                result=Result(Reason.PAUSED, waiting.problem.cause, failure=waiting),
                outcome=Stalled(waiting),
            )
        key = objects.key(cluster)
        if binding.cluster_to_config(addon, key, reader) or profiles.selecting(addon, cluster, reader):
            return Plan()
        observed = Observed(addon, cluster, reader)
        writes = steps.release(observed)
        for secret in observed.secrets.values():
            writes += ownership.removal(addon, addon.views.revisions, secret)
        return Plan(writes=(*writes, *secrets.remove(observed)))


def deletes_secret(addon: Addon, config: Object) -> bool:
    # A copy goes whenever a label changes, which must never cost a cluster its values.
    return ConfigSpec.of(config).deletion_policy == "Delete" and not addon.model.is_copy(config)


def left_alone(addon: Addon, config: Object, cluster: Object | None, reader: Reader) -> str | None:
    """Why not even a config's status may be written, if so."""
    if binding.is_moving(config, cluster):
        return "clusterctl is moving it"
    if cluster and objects.is_deleting(cluster):
        return "its Cluster is being deleted"
    return debounce.crd_going(addon, reader)


def _plan(addon: Addon, pair: Pair, reader: Reader) -> Plan:
    config = pair.config
    if cause := binding.pause(addon, config, pair.cluster):
        return config_status.paused(addon, config, reader.now, cause)
    writes: list[Write] = []
    try:
        cluster = checks.require_cluster(addon, pair)
        writes += owners.of_config(Target(addon, cluster, config, reader), add=False)
        error = _lost(addon, pair, cluster, reader)
    except Unrenderable as raised:
        error = raised
    planned = config_status.report_on(addon, pair, reader.now, Result.of_error(error))
    return dataclasses.replace(planned, writes=tuple(writes), outcome=Stalled(error.finding, error.again))


def _lost(addon: Addon, pair: Pair, cluster: Object, reader: Reader) -> Unrenderable:
    if winner := binding.cluster_to_config(addon, objects.key(cluster), reader):
        cause = f"{objects.title(cluster)} already has {winner['kind']} {objects.name(winner)}"
    else:
        cause = (
            f"{addon.neighbour.name} manages {objects.title(cluster)}, "
            "and uses only a config that the Cluster owns; edit that one, or wait for it"
        )
    return Unrenderable(pair.config, pair.link.path if pair.link else (), cause, Reason.CONFLICT)
