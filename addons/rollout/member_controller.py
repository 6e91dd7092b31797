"""Keeps each governed cluster's marks, acts on its permit, and tells the rollout where it stands."""

import dataclasses
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from addons.core import objects
from addons.core.controller import Controller, Watch
from addons.core.objects import Key, Object
from addons.core.plan import Again, Done, Plan, Stalled, Write
from addons.core.reader import Reader
from addons.fleet import arrival, binding, checks, family, patience, profiles, results, selection, triggers
from addons.fleet.addon import Addon
from addons.fleet.delivery import steps, store
from addons.fleet.delivery.gate import Case
from addons.fleet.delivery.history import History
from addons.fleet.delivery.revisions import Stored
from addons.fleet.errors import Unrenderable
from addons.fleet.generating import GeneratedConfigController
from addons.fleet.rendering import Rendering
from addons.fleet.sources import settings
from addons.fleet.views import addon_of, revision_of
from addons.fleet.wire import Part
from addons.rollout import gate, marks, members, placement, trial, turn, views, wire
from addons.rollout.members import Group, Member
from addons.rollout.placement import Place
from addons.rollout.policy import Policy, Wave
from addons.rollout.run import Run
from addons.rollout.views import Seat


class _Inputs(NamedTuple):
    config: Object | None
    rendering: Rendering | None = None
    # Why there is no rendering, if there should be one.
    cause: str = ""
    # What it would be rendered from is about to change.
    arriving: bool = False
    again: float = 0


class _Progress(NamedTuple):
    groups: set[Group]
    note: str = ""
    live: Stored | None = None
    again: float = 0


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

    def _permitted(self, permit: Object, reader: Reader) -> list[Key]:
        return list(filter(None, [family.cluster_at(objects.key(permit), self._addon.name)]))

    def reconcile(self, cluster: Object, reader: Reader) -> Plan:
        return self._plan(cluster, reader, judging=True)

    def observe(self, cluster: Object, reader: Reader) -> Plan:
        return self._plan(cluster, reader, judging=False)

    def _plan(self, cluster: Object, reader: Reader, *, judging: bool) -> Plan:
        addon, key = self._addon, objects.key(cluster)
        history = History(addon, cluster, reader)
        config = binding.cluster_to_config(addon, key, reader)
        frozen = binding.pause(addon, config, cluster) or patience.crd_going(addon, reader)
        if binding.is_moving(config, cluster):
            frozen = "clusterctl is moving it"
        place = placement.of(history)
        if not place:
            return self._release(history, frozen)
        if not place.policy or not place.wave:
            return Plan()

        inputs = self._inputs(cluster, config, reader)
        if not (inputs.config or inputs.cause or history.stored):
            # The Cluster does not have this addon.
            return Plan()
        case = steps.case(inputs.config or {}, history, inputs.rendering)
        run = objects.dig(reader.get(views.RUNS, Key("", place.policy.name)), "runs", addon.name) or Run()
        skipped = objects.annotations(cluster).get(wire.CLUSTER_ANNOTATION) == wire.SKIP
        aside = frozen or place.doubt or ("it is skipped" if skipped else "")
        progress = _progress(case, inputs, place, run, aside, frozen=bool(frozen), judging=judging)
        writes: list[Write] = []
        try:
            if progress.live and progress.live != history.live and not frozen:
                writes = store.keep(history, progress.live)
        except Unrenderable as error:
            progress = _Progress({Group.ALL, Group.UNKNOWN}, str(error))
        record = progress.live.record if progress.live else None
        member = Member(
            key,
            frozenset(progress.groups),
            marks.of(record.gate) if record else marks.Marks(),
            record.since if record else 0,
            progress.note,
        )
        references = inputs.rendering.references if inputs.rendering else frozenset()
        seat = Seat(place.policy.name, addon.name, place.wave.name, member, place.rivals, references)
        return Plan(
            writes=tuple(writes),
            notes=(views.SEATS.note(family.place(addon.name, key), seat),),
            outcome=Again(progress.again) if progress.again else Done(),
        )

    def _release(self, history: History, frozen: str | None) -> Plan:
        """Take off the mark of a rollout that no longer governs it."""
        holder, key = placement.marks_in(history).rollout, objects.key(history.cluster)
        if not holder or not history.live:
            return Plan()
        if frozen:
            # A rollout that is being deleted waits for this seat to go.
            seat = Seat(holder, self._addon.name, "", Member(key, frozenset(), note=frozen))
            return Plan(notes=(views.SEATS.note(family.place(self._addon.name, key), seat),))
        revision, record = history.live
        return Plan(writes=tuple(store.keep(history, Stored(revision, dataclasses.replace(record, gate={})))))

    def _inputs(self, cluster: Object, config: Object | None, reader: Reader) -> _Inputs:
        addon = self._addon
        generating = (
            self._generator.reconcile(cluster, reader) if reader.serves(addon.views.profiles) else Plan()
        )
        if isinstance(generating.outcome, Stalled):
            return _Inputs(config, cause=str(generating.outcome.cause))
        if generating.writes or isinstance(generating.outcome, Again):
            return _Inputs(
                config,
                cause="its generated config is not up to date",
                arriving=True,
                again=generating.outcome.seconds if isinstance(generating.outcome, Again) else 0,
            )
        if not config:
            # Profiles give it another as soon as that one has gone.
            awaited = profiles.selecting(addon, cluster, reader)
            return _Inputs(None, cause="its config is being deleted" if awaited else "")
        try:
            checks.require_renderable(addon, binding.bind(addon, config, reader))
            arrival.check(addon, config, cluster, reader)
            rendering = results.render(addon, config, cluster, reader)
        except Unrenderable as error:
            return _Inputs(config, cause=str(error))
        if seconds := patience.for_values(addon, config, rendering, reader):
            return _Inputs(config, cause="a burst of deletions may not be over", arriving=True, again=seconds)
        return _Inputs(config, rendering)


def _name(addon: Addon) -> str:
    return f"{addon.controller_name}-rollout"


def failing(addon: Addon, policy: Policy, reader: Reader) -> Iterator[tuple[Wave, Member]]:
    """The rollout's clusters whose seats may be out of date, or missing."""
    clusters = reader.store(addon.views.clusters)
    for key in filter(
        None, (family.cluster_at(each, addon.name) for each in reader.backlog(_name(addon)).failing)
    ):
        seat = views.SEATS.get(reader, family.place(addon.name, key))
        if clusters and (cluster := clusters.objects.get(key)):
            selected = profiles.match(policy.cluster_selector, policy.namespace_selector, cluster, reader)
            if seat.rollout == policy.name if seat else selected:
                member = Member(key, frozenset(), note="its reconcile is failing; see its Events and the log")
                yield policy.wave_of(objects.labels(cluster)), member


def _if_governed(keys: triggers.Keys) -> triggers.Keys:
    """A fleet with no rollout pays nothing."""
    return lambda obj, reader: keys(obj, reader) if reader.all(views.POLICIES) else ()


def _progress(
    case: Case, inputs: _Inputs, place: Place, run: Run, aside: str, *, frozen: bool, judging: bool
) -> _Progress:
    history, reader = case.history, case.history.reader
    assert place.policy and place.wave
    if gate.is_new(case) and not frozen:
        # A Secret without our label may yet turn up.
        settled = history.live or history.foreign or not (inputs.rendering and history.addon.adopts)
        return _Progress({Group.ALL, Group.NEW if settled else Group.UNKNOWN}, "it is new")
    if not history.live or placement.marks_in(history).rollout != place.policy.name:
        if not frozen and (inputs.config or inputs.arriving):
            return _Progress({Group.ALL, Group.UNKNOWN}, "its live revision is not stored yet")
        unchanged = not inputs.cause and (not case.wanted or case.wanted == history.written)
        return _Progress(
            members.passed_over(marks.Marks(), run, "", "" if unchanged else None, paused=frozen), aside
        )

    live, policy, wave = history.live, place.policy, place.wave
    facts = turn.Facts(
        marks.of(live.record.gate),
        wave.name,
        live.revision.id,
        # A Cluster that has lost its config keeps what it has.
        case.wanted.id if case.wanted else None if inputs.cause else live.revision.id,
        [each.revision.id for each in history.stored],
        aside=bool(aside),
        paused=frozen,
        arriving=inputs.arriving,
        returning=live.record.returned and not trial.is_written(case, live),
    )
    permit = views.PERMITS.get(reader, family.place(history.addon.name, objects.key(history.cluster)))
    judge = (lambda since: trial.judge(case, live, since, policy, wave)) if judging else None
    taken = turn.take(policy, run, facts, permit, judge, reader.now.timestamp())
    finding = taken.finding or trial.Finding()
    note = aside or inputs.cause or finding.cause
    return _Progress(taken.groups, note, _live_after(taken, case, live), inputs.again or finding.again)


def _live_after(taken: turn.Turn, case: Case, live: Stored) -> Stored:
    revision, record = live
    if taken.live != revision.id:
        before = case.history.find(taken.live) if taken.back else None
        revision = before.revision if before else case.wanted or revision
        record = dataclasses.replace(case.history.record_for(revision), untried=False, returned=taken.back)
    proven = taken.finding is not None and not (taken.finding.cause or taken.finding.failed)
    return Stored(
        revision, dataclasses.replace(record, good=record.good or proven, gate=taken.marks.as_stored())
    )
