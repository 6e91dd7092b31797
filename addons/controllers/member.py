"""Keeps each governed cluster's marks, acts on its permit, and tells the rollout where it stands."""

import dataclasses
from collections.abc import Iterable, Iterator

from addons.api.errors import Unrenderable
from addons.api.wire import Part
from addons.controllers import debounce, family, restore_guard, results
from addons.controllers.generating import GeneratedConfigController
from addons.core import objects
from addons.core.controller import Controller, Watch
from addons.core.objects import Key, Object
from addons.core.plan import Again, Done, Plan, Stalled, Write
from addons.core.reader import Reader
from addons.delivery import steps, store
from addons.delivery.gate import Case
from addons.delivery.observed import Observed
from addons.delivery.revisions import NOTHING, Stored
from addons.rollout import (
    gate,
    marks,
    migration,
    placement,
    ranges,
    standing,
    views,
)
from addons.rollout.gate import RolloutGate
from addons.rollout.members import Member, Phase
from addons.rollout.policy import Policy, Wave
from addons.rollout.standing import Inputs, Standing
from addons.rollout.views import MemberStatus
from addons.sources import settings
from addons.targets import binding, checks, profiles, selection, triggers
from addons.targets.addon import Addon
from addons.targets.views import addon_of, revision_of


class MemberController(Controller):
    """It needs no right that the config controller does not have."""

    def __init__(self, addon: Addon) -> None:
        self._addon = addon
        self.name = _name(addon)
        self.view = addon.views.clusters
        self._generator = GeneratedConfigController(addon)
        self.reads = tuple(settings.REFERENCED.values())
        every = self._every
        inputs = (
            *triggers.of_clusters(addon),
            Watch(addon.views.profiles, triggers.selected_by(addon), ignore_status=True),
            Watch(addon.views.configs, triggers.named_after(addon, Part.GENERATED), ignore_status=True),
            Watch(selection.NAMESPACES, lambda obj, reader: triggers.in_namespace(addon, obj, reader)),
            *(Watch(view, every) for view in (*addon.neighbour.signs, *addon.views.crds)),
        )
        self.watches = (
            *(dataclasses.replace(each, keys=_if_governed(each.keys), owned=False) for each in inputs),
            Watch(views.CLUSTERS, self._if_new),
            Watch(views.POLICIES, every),
            Watch(views.RUNS, every),
            Watch(views.PERMITS.view, self._permitted),
        )

    def keys(self, reader: Reader) -> Iterable[Key]:
        if reader.all(views.POLICIES):
            return self._every({}, reader)
        return [seat.member.cluster for seat in views.SEATS.all(reader) if seat.addon == self._addon.name]

    def _every(self, obj: Object, reader: Reader) -> Iterable[Key]:
        """Any team can name an addon in a config, and that must not cost a walk of the fleet."""
        addon = self._addon
        if not addon.family or profiles.shapes(addon, reader):
            return triggers.every(self.view)(obj, reader)
        stored = reader.find(addon.views.revisions, addon_of, addon.name)
        configured = (key for each in addon.configs(reader) for key in addon.views.by_cluster(each))
        return {*configured, *(key for each in stored for _, key in revision_of(each))}

    def _if_new(self, cluster: Object, reader: Reader) -> list[Key]:
        """Whether a Cluster has come up matters only to an addon that it has, and is new to."""
        key = objects.key(cluster)
        seat = views.SEATS.get(reader, family.place(self._addon.name, key))
        return [key] if seat and seat.member.phase in (Phase.NEW, Phase.UNKNOWN) else []

    def _permitted(self, permit: Object, reader: Reader) -> list[Key]:
        return list(filter(None, [family.cluster_at(objects.key(permit), self._addon.name)]))

    def reconcile(self, cluster: Object, reader: Reader) -> Plan:
        return self._plan(cluster, reader, judging=True)

    def observe(self, cluster: Object, reader: Reader) -> Plan:
        return self._plan(cluster, reader, judging=False)

    def _plan(self, cluster: Object, reader: Reader, *, judging: bool) -> Plan:
        addon, key = self._addon, objects.key(cluster)
        observed = Observed(addon, cluster, reader)
        config = binding.cluster_to_config(addon, key, reader)
        frozen = binding.pause(addon, config, cluster) or debounce.crd_going(addon, reader)
        if binding.is_moving(config, cluster):
            frozen = "clusterctl is moving it"
        place = placement.of(observed)
        if objects.is_deleting(cluster) or (place and not place.policy and not place.released):
            return Plan()
        if not place:
            return self._release(observed, frozen, waiting=False)
        inputs = self._inputs(observed, config)
        if not (inputs.config or inputs.cause or any(each.revision != NOTHING for each in observed.stored)):
            # The Cluster does not have this addon, and waits for it no longer.
            return Plan(writes=tuple(store.prune(observed, None)) if observed.stored and not frozen else ())
        case = steps.case(inputs.config or {}, observed, inputs.rendering)
        if not place.policy or not place.wave:
            return self._release(observed, frozen, waiting=inputs.arriving or gate.is_waiting(case))

        writes: list[Write] = []
        try:
            found = standing.of(case, inputs, place, frozen, judging=judging)
            if found.live and not frozen:
                writes = _keeping(case, found.live)
        except Unrenderable as error:
            found = Standing(Member(key, Phase.UNKNOWN, note=str(error)))
        references = inputs.rendering.references if inputs.rendering else frozenset()
        member, _, finding = found
        seat = MemberStatus(
            place.policy.name, addon.name, place.wave.name, member, place.rivals, references, finding.seen
        )
        again = inputs.again or finding.again
        return Plan(
            writes=tuple(writes),
            notes=(views.SEATS.note(family.place(addon.name, key), seat),),
            outcome=Again(again) if again else Done(),
        )

    def _release(self, observed: Observed, frozen: str | None, *, waiting: bool) -> Plan:
        """Take off the mark of a rollout that no longer governs it, or say that only a change holds it."""
        noted, key = placement.marks_in(observed), objects.key(observed.cluster)
        after = dataclasses.replace(noted, orphaned=True) if waiting else marks.freed(noted)
        if not noted.rollout or after == noted:
            return Plan()
        if frozen:
            # A rollout that is being deleted waits for this seat to go.
            seat = MemberStatus(noted.rollout, self._addon.name, "", Member(key, Phase.PAUSED, note=frozen))
            return Plan(notes=(views.SEATS.note(family.place(self._addon.name, key), seat),))
        revision, record = observed.stored[0]
        unread = migration.unread(record.gate) if waiting else {}
        record = dataclasses.replace(record, gate=unread | after.as_stored())
        return Plan(writes=tuple(store.keep(observed, Stored(revision, record))))

    def _inputs(self, observed: Observed, config: Object | None) -> Inputs:
        addon, cluster, reader = self._addon, observed.cluster, observed.reader
        generating = (
            self._generator.reconcile(cluster, reader) if reader.serves(addon.views.profiles) else Plan()
        )
        if isinstance(generating.outcome, Stalled):
            return Inputs(config, cause=str(generating.outcome.cause))
        if generating.writes or isinstance(generating.outcome, Again):
            return Inputs(
                config,
                cause="its generated config is not up to date",
                arriving=True,
                again=generating.outcome.seconds if isinstance(generating.outcome, Again) else 0,
            )
        if not config:
            # Profiles give it another as soon as that one has gone.
            awaited = profiles.selecting(addon, cluster, reader)
            return Inputs(None, cause="its config is being deleted" if awaited else "")
        try:
            checks.require_renderable(addon, binding.bind(addon, config, reader))
            restore_guard.check(addon, config, cluster, reader)
            rendering = results.render(addon, config, cluster, reader)
            ranges.check(config, observed, rendering)
        except Unrenderable as error:
            return Inputs(config, cause=str(error))
        if seconds := debounce.for_values(addon, config, rendering, reader):
            return Inputs(config, cause="a burst of deletions may not be over", arriving=True, again=seconds)
        return Inputs(config, rendering)


def _name(addon: Addon) -> str:
    return f"{addon.controller_name}-rollout"


def failing_checks(addon: Addon, policy: Policy, reader: Reader) -> Iterator[tuple[Wave, Member]]:
    """The rollout's clusters whose seats may be out of date, or missing."""
    known = reader.store(addon.views.clusters)
    for place in reader.backlog(_name(addon)).failing:
        key = family.cluster_at(place, addon.name)
        if not (key and known and (cluster := known.objects.get(key))):
            continue
        seat = views.SEATS.get(reader, family.place(addon.name, key))
        selected = profiles.match(policy.cluster_selector, policy.namespace_selector, cluster, reader)
        if seat.rollout == policy.name if seat else selected:
            last = seat.member if seat else Member(key, Phase.UNKNOWN)
            note = "its reconcile is failing; see its Events and the log"
            yield policy.wave_of(objects.labels(cluster)), last._replace(phase=Phase.UNKNOWN, note=note)


def _if_governed(keys: triggers.Keys) -> triggers.Keys:
    """A fleet with no rollout pays nothing."""
    return lambda obj, reader: keys(obj, reader) if reader.all(views.POLICIES) else ()


def _keeping(case: Case, live: Stored) -> list[Write]:
    observed = case.observed
    if live != observed.live:
        return store.keep(observed, live)
    if not case.config and live.record.returned and placement.marks_in(observed).trial:
        # With its config gone, nobody else will carry the return out.
        return list(steps.deliver(RolloutGate(), {}, observed, None).writes)
    return []
