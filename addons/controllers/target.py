"""The controller of targets: what wakes one, and what it reports. `target_plan` has the reconcile itself."""

import dataclasses
from collections.abc import Iterable, Iterator, Sequence

from addons.api import wire
from addons.api.wire import InstallReason, Reason
from addons.controllers import cases, config_status, owners, profile_status, results
from addons.controllers.config import ConfigStatusController, deletes_secret
from addons.controllers.results import Result
from addons.controllers.target_plan import plan_for
from addons.core import objects, plan
from addons.core.conditions import Condition
from addons.core.controller import Grant, Watch
from addons.core.objects import CLUSTER, CONFIG_MAP, CRD, NAMESPACE, SECRET, Key, Object
from addons.core.plan import Plan, Verb, Write
from addons.core.reader import Reader
from addons.core.views import View
from addons.delivery.gate import Gate
from addons.sources import settings
from addons.targets import binding, selection, triggers, views
from addons.targets.addon import Addon
from addons.targets.model import ConfigModel
from addons.targets.target import Target, flow_of, split_key

_WRITES = ("get", "create", "patch", "delete")
# In a subject: the key of its target.
_TARGET = "target"


class TargetController(ConfigStatusController):
    """A target has no object of its own. Its status and its Events go on its config, or else its Cluster."""

    gauges = (*ConfigStatusController.gauges, config_status.BLOCKED_BY_PROFILES)

    def __init__(self, model: ConfigModel, gates: Sequence[Gate] = ()) -> None:
        super().__init__(model)
        self._gates = gates
        self.name = model.controller_name
        self.reads = settings.REFERENCED
        self.watches = tuple(_watches(model))
        for each in gates:
            self.watches += tuple(each.watches(model))
        # Where OwnerReferencesPermissionEnforcement is on, changing an object's owners takes `delete`.
        self.grants += (
            Grant(model.config_kind, _WRITES),
            Grant(SECRET, _WRITES),
            Grant(CONFIG_MAP, ("get",)),
            Grant(NAMESPACE, ("get",)),
            Grant(CRD, ("get",)),
        )
        for installer in model.installers:
            self.grants += installer.grants
            self.reads += installer.views

    def check(self, reader: Reader) -> None:
        self.model.neighbour.check(reader)

    def keys(self, reader: Reader) -> Iterable[Key]:
        return triggers.all_targets(self.model, reader)

    def flow(self, key: Key, reader: Reader) -> str:
        return flow_of(split_key(key)[0])

    def subject(self, key: Key, reader: Reader) -> Object | None:
        name, cluster = split_key(key)
        if not (self.model.is_served(reader) and reader.has(self.model.views.clusters, cluster)):
            return None
        config = binding.cluster_to_config(Addon(name, self.model), cluster, reader)
        return (config or _reference(self.model.views.clusters, cluster, reader)) | {_TARGET: key}

    def _target(self, subject: Object, reader: Reader) -> Target:
        name, key = split_key(subject[_TARGET])
        cluster = reader.get(self.model.views.clusters, key)
        assert cluster
        config = {} if CLUSTER.describes(subject) else subject
        return Target(Addon(name, self.model), cluster, config, reader)

    def wants_finalizer(self, subject: Object, reader: Reader) -> bool:
        target = self._target(subject, reader)
        if not target.config or cases.left_alone(target) or target.pause:
            return self.finalizer in objects.finalizers(subject)
        return deletes_secret(target.addon, target.config)

    def reconcile(self, subject: Object, reader: Reader) -> Plan:
        target = self._target(subject, reader)
        return owners.confirmed(
            target.addon,
            target.cluster,
            reader,
            lambda cluster: plan_for(dataclasses.replace(target, cluster=cluster), self._gates, leading=True),
        )

    def observe(self, subject: Object, reader: Reader) -> Plan:
        return plan_for(self._target(subject, reader), self._gates, leading=False)

    def failed(self, subject: Object, reader: Reader, planned: Plan, write: Write, cause: str) -> Plan:
        target, result = self._target(subject, reader), results.of(planned)
        unmade = planned.writes[planned.writes.index(write) :] if write in planned.writes else (write,)
        if result and target.config and not target.pause:
            result = _refused(target, result, write, cause)
            report = config_status.report(target, result)
        else:
            result = Result(Reason.WRITE_FAILED, cause)
            report = super().failed(target.cluster, reader, planned, write, cause)
        if any(each.view is target.addon.views.revisions and each.verb is not Verb.DELETE for each in unmade):
            # The gates' notes tell of a record that is not stored.
            return report
        gates = result.delivery.choice.plan if result.delivery else planned
        notes = tuple(each for each in gates.notes if each.view is not profile_status.TALLIES.view)
        notes += profile_status.tally(target, result, Plan())
        return plan.merged(report, Plan(notes=notes, outcome=gates.outcome))


def _watches(model: ConfigModel) -> Iterator[Watch]:
    own = model.views
    yield Watch(own.clusters, triggers.targets(model, triggers.itself))
    yield Watch(own.configs, triggers.targets(model, triggers.of_config))
    yield Watch(own.profiles, triggers.targets(model, triggers.of_profile), ignore_status=True)
    yield Watch(selection.NAMESPACES, triggers.targets(model, triggers.of_namespace))
    yield Watch(own.secrets, triggers.targets(model, triggers.of_secret), owned=True)
    yield Watch(own.revisions, triggers.targets(model, triggers.of_revision), owned=True)
    for installer in model.installers:
        yield from installer.watches(model)
    for view in model.neighbour.bootstraps:
        yield Watch(view, triggers.targets(model, triggers.of_bootstrap))
    for view in (*model.neighbour.signs, *own.crds):
        yield Watch(view, triggers.targets(model, triggers.everywhere), delay=views.CRD_SETTLE_SECONDS)


def _reference(view: View, key: Key, reader: Reader) -> Object:
    """As much of a Cluster as an Event needs. Even one that cannot be read has that."""
    store = reader.store(view)
    assert store
    cluster = dict(store.objects[key])
    names = objects.pick(cluster["metadata"], ("name", "namespace", "uid"))
    return objects.pick(cluster, ("apiVersion", "kind")) | {"metadata": names}


def _refused(target: Target, result: Result, write: Write, cause: str) -> Result:
    if any(write.view in each.written for each in target.addon.installers) and result.delivery:
        # The Secrets were written first, so all that the plan says of them holds.
        installed = Condition(wire.INSTALLED, False, InstallReason.WRITE_FAILED, cause)
        return dataclasses.replace(result, delivery=dataclasses.replace(result.delivery, installed=installed))
    return dataclasses.replace(result, reason=Reason.WRITE_FAILED, message=cause)
