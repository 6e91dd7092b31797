"""The controller of targets. It generates a target's config, then renders, gates, writes and verifies it."""

import dataclasses
from collections.abc import Iterable, Iterator, Sequence

from addons.api import wire
from addons.api.configs import ConfigStatus
from addons.api.errors import Unrenderable
from addons.api.wire import InstallReason, Part, Reason
from addons.controllers import config_status, generating, owners, profile_status, results
from addons.controllers.config import ConfigStatusController, deletes_secret, left_alone
from addons.controllers.results import LeftAlone, Result, TargetResult
from addons.core import objects, plan
from addons.core.conditions import Condition
from addons.core.controller import Grant, Watch
from addons.core.objects import CLUSTER, CONFIG_MAP, NAMESPACE, SECRET, Key, Object
from addons.core.plan import Again, Done, Plan, Postponed, Sample, Stalled, Verb, Write
from addons.core.reader import Reader
from addons.core.views import View
from addons.delivery import debounce, gate, restore_guard, steps
from addons.delivery.gate import Case, Choice, Doubt, Gate, Hold
from addons.delivery.observed import Observed
from addons.sources import settings
from addons.targets import binding, checks, selection, triggers, views
from addons.targets.addon import Addon
from addons.targets.model import ConfigModel
from addons.targets.render import render
from addons.targets.rendering import Rendering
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
        if not target.config or _left_alone(target) or target.pause:
            return self.finalizer in objects.finalizers(subject)
        return deletes_secret(target.addon, target.config)

    def reconcile(self, subject: Object, reader: Reader) -> Plan:
        target = self._target(subject, reader)
        return owners.confirmed(
            target.addon,
            target.cluster,
            reader,
            lambda cluster: self._plan(dataclasses.replace(target, cluster=cluster), leading=True),
        )

    def observe(self, subject: Object, reader: Reader) -> Plan:
        return self._plan(self._target(subject, reader), leading=False)

    def _plan(self, target: Target, *, leading: bool) -> Plan:
        if objects.is_deleting(target.cluster):
            observed = Observed(target.addon, target.cluster, target.reader)
            upkeep = tuple(steps.upkeep(observed, target.config))
            return Plan(writes=upkeep, result=TargetResult(left_alone=_left_alone(target), upkeep=upkeep))
        generation = generating.generate(target)
        # A new or changed config is rendered next time, once the server has given it its generation.
        is_stale = bool(generation.writes) and not generating.has_own_config(target)
        case, error = _case(target, generation, is_stale=is_stale, leading=leading)
        choice = gate.decide(self._gates, case)

        if case.frozen:
            planned = plan.merged(_frozen(target), choice.plan)
        elif is_stale:
            planned = plan.merged(Plan(outcome=Postponed(0)), generation, choice.plan)
        elif target.config:
            planned = plan.merged(self.carry_out(case, choice, error), generation)
        else:
            planned = plan.merged(generation, choice.plan, Plan(writes=tuple(owners.of_orphans(target))))
        tally = profile_status.tally(target, results.of(planned), generation, frozen=case.frozen)
        upkeep = tuple(steps.upkeep(case.observed, target.config))
        # Those writes change the install's state, which the next status is to report.
        outcome = Again(0) if upkeep else Done()
        upkeep = _besides(upkeep, planned.writes)
        result = TargetResult(
            results.of(planned) if target.config else None,
            _left_alone(target),
            case,
            Plan() if case.frozen else generation,
            choice.plan,
            upkeep,
        )
        planned = plan.merged(planned, Plan(upkeep, notes=tally, outcome=outcome))
        return dataclasses.replace(planned, result=result)

    @staticmethod
    def carry_out(case: Case, choice: Choice, error: Unrenderable | None) -> Plan:
        """The writes and the status that give a target the chosen revision."""
        target, observed = case.target, case.observed
        refusal = choice.hold if choice.hold and choice.hold.finding else error and Hold.of_error(error)
        try:
            delivery = steps.deliver(case, choice)
        except Unrenderable as obstacle:
            stalled = config_status.stalled(target, Result.of_error(obstacle), obstacle.again)
            return plan.merged(stalled, Plan(writes=_adoption(target)), choice.plan)

        writes = _adoption(target) + _besides(choice.plan.writes, delivery.writes) + delivery.writes
        if refusal or not case.rendering:
            assert refusal
            result = Result(refusal.reason, refusal.cause, None, delivery, refusal.finding)
            planned = config_status.stalled(target, result, delivery.again or refusal.again)
        elif wait := debounce.for_values(target, case.rendering, pending=debounce.alters(observed, writes)):
            waiting = Plan(
                samples=(Sample(config_status.BY_REASON, Reason.RENDERED),), outcome=Postponed(wait)
            )
            return plan.merged(waiting, choice.plan)
        else:
            writes += tuple(
                plan.patch(target.addon.views.configs, target.config, restore_guard.with_record(target))
            )
            planned = config_status.report(target, config_status.rendered(case.rendering, delivery))
            planned = dataclasses.replace(
                planned, outcome=Again(delivery.again) if delivery.again else Done()
            )
        # What a gate has told others was worked out before these writes.
        is_outdated = choice.plan.notes and any(each not in choice.plan.writes for each in delivery.writes)
        rest = dataclasses.replace(choice.plan, writes=writes)
        return plan.merged(planned, rest, Plan(outcome=Again(0) if is_outdated else Done()))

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


def _left_alone(target: Target) -> LeftAlone | None:
    return left_alone(target.addon, target.config, target.cluster, target.reader)


def _case(
    target: Target, generation: Plan, *, is_stale: bool, leading: bool
) -> tuple[Case, Unrenderable | None]:
    """What the gates decide on, and why there is no rendering, if there should be one."""
    observed, rendering, error = _observed(target), None, None
    if target.config and not is_stale:
        rendering, error = target.reader.once(target.key, lambda: _rendered(target))
    alone = _left_alone(target)
    frozen = alone.cause if alone else target.pause or ""
    case = Case(
        target,
        observed,
        rendering,
        wanted=observed.revision_of(rendering) if rendering else None,
        doubt=_doubt(target, generation, error),
        frozen=frozen,
        delivers=bool(target.config) and not (frozen or is_stale),
        leading=leading,
    )
    return steps.observe(case), error


def _rendered(target: Target) -> tuple[Rendering | None, Unrenderable | None]:
    try:
        checks.require_renderable(target.addon, binding.bind(target.addon, target.config, target.reader))
        return render(target), None
    except Unrenderable as error:
        return None, error


def _observed(target: Target) -> Observed:
    addon = target.addon
    secret = addon.key(target.cluster_key, Part.VALUES)
    expected = ConfigStatus.of(target.config).secret_ref == secret.name
    observed = Observed(addon, target.cluster, target.reader, expected=expected)
    if target.config and not (addon.model.adopts or observed.values or observed.foreign):
        observed.look()
    return observed


def _doubt(target: Target, generation: Plan, error: Unrenderable | None) -> Doubt | None:
    if isinstance(generation.outcome, Stalled):
        return Doubt(str(generation.outcome.cause))
    if isinstance(generation.outcome, Again) or (generation.writes and not generating.has_own_config(target)):
        return Doubt("its generated config is not up to date", is_passing=True)
    if not target.config and target.profiles:
        # Profiles give it another as soon as that one has gone.
        return Doubt("its config is being deleted")
    return Doubt(str(error)) if error else None


def _frozen(target: Target) -> Plan:
    if not target.config or not target.pause or _left_alone(target):
        return Plan()
    return config_status.paused(target.config, target.reader.now, target.pause)


def _adoption(target: Target) -> tuple[Write, ...]:
    # A first owner would have a neighbour render a config that it ignores, and outrank its own.
    adopts = target.has_copy or not target.addon.neighbour.is_present(target.reader)
    return tuple(owners.of_config(target, add=adopts))


def _besides(writes: Iterable[Write], others: Iterable[Write]) -> tuple[Write, ...]:
    """Those to an object that the others leave alone, since each write starts from the object as cached."""
    taken = {objects.identity(each.target) for each in others}
    return tuple(each for each in writes if objects.identity(each.target) not in taken)


def _refused(target: Target, result: Result, write: Write, cause: str) -> Result:
    if any(write.view in each.written for each in target.addon.installers) and result.delivery:
        # The Secrets were written first, so all that the plan says of them holds.
        installed = Condition(wire.INSTALLED, False, InstallReason.WRITE_FAILED, cause)
        return dataclasses.replace(result, delivery=dataclasses.replace(result.delivery, installed=installed))
    return dataclasses.replace(result, reason=Reason.WRITE_FAILED, message=cause)
