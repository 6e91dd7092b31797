"""The AddonRollout controller: takes one consistent look at the members, and promotes them in turn."""

import dataclasses
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence

from addons.api import wire
from addons.api.wire import READY, RolloutReason
from addons.core import objects, plan, problems
from addons.core.conditions import Condition
from addons.core.controller import Controller, Grant, Watch
from addons.core.objects import Key, Object
from addons.core.plan import Again, Done, Note, Plan, Postponed, Stalled, Write
from addons.core.reader import Reader
from addons.rollout import (
    clusters,
    copies,
    metrics,
    policy,
    progress,
    requests,
    run,
    status,
    tally,
    validation,
    views,
    wave_tallies,
)
from addons.rollout.members import UNTOLD, Phase
from addons.rollout.policy import Policy
from addons.rollout.progress import Progress
from addons.rollout.rules import Wait, taken_over
from addons.rollout.run import RolloutState, Run
from addons.rollout.views import Promotion
from addons.targets import binding, triggers
from addons.targets.addon import Addon, addons_in_use
from addons.targets.model import ConfigModel
from addons.targets.target import target_key

_SOON = 0.1
# A reconcile that stops failing, or a change that has settled for some members, is no event.
_POLL_SECONDS = 2
# A timer does not follow the wall clock, which may be set. And a window's closing is no event.
_WINDOW_POLL_SECONDS = 60
# A new leader's watches may not have brought the last writes of the old one yet.
_TAKEOVER_SECONDS = 1
# A move pauses and resumes clusters one after another. None may be passed over for being next in line.
_PAUSING_SECONDS = 5
# No shard knows when the others have let their clusters go.
_SHARD_RELEASE_SECONDS = 10


class RolloutController(Controller):
    name = "addonrollout"
    view = views.ROLLOUTS
    finalizer = wire.ROLLOUT_FINALIZER
    gauges = (metrics.BY_REASON, metrics.BLOCKED)
    grants = (Grant(wire.ROLLOUT, ("get", "patch")), Grant(wire.ROLLOUT, ("patch",), "status"))

    def __init__(
        self,
        models: Sequence[ConfigModel],
        tenancy: Sequence[Controller] = (),
        *,
        sharded: bool = False,
        workload_checks: bool = True,
    ) -> None:
        self._models = models
        self._copiers = copies.relevant(tenancy)
        self._sharded = sharded
        self._workload_checks = workload_checks
        self.watches = (
            Watch(views.MEMBERS.view, _rollouts_of, delay=_SOON),
            Watch(views.CLUSTERS, triggers.every(self.view), delay=_SOON),
            *(Watch(view, triggers.every(self.view)) for model in models for view in model.neighbour.signs),
        )

    def reconcile(self, rollout: Object, reader: Reader) -> Plan:
        rules = policy.of(rollout)
        before = run.state_of(rollout)
        if cause := self._unsupported(rollout, rules):
            planned = status.report(
                rollout, reader, Condition(READY, False, RolloutReason.UNSUPPORTED, cause), []
            )
            # New clusters wait until there is a state.
            started = dataclasses.replace(before, uid=objects.uid(rollout) or "")
            return (
                planned if before.uid else dataclasses.replace(planned, writes=self._saving(rollout, started))
            )
        reported = reader.age(("counts", repr(objects.dig(rollout, "status", "waves"))))
        if wait := self._unsteady(rules, reader):
            return Plan(outcome=Postponed(wait))

        state = requests.applied(rollout, before, reader.now.timestamp())
        # The members must hear of a request before anything is decided from their statuses.
        found = self._progress(rollout, rules, state, reader) if state == before else []
        runs = {**state.runs, **{each.addon: each.run for each in found}}
        kept = {addon: each for addon, each in runs.items() if self._is_kept(addon, each, reader)}
        after = dataclasses.replace(state, runs=kept)
        if state == before and not any(
            each.run.open and each.verdict.wait in (Wait.MOVE, Wait.UNSEEN) for each in found
        ):
            after = dataclasses.replace(after, uid=objects.uid(rollout) or "")
        writes, events = self._saving(rollout, after), tuple(status.events(rollout, before, after, found))
        for name in sorted(requests.undo_names(rollout) - before.runs.keys()):
            events += (
                plan.Event(rollout, RolloutReason.UNSUPPORTED, f"cannot undo {name!r}: it has had no run"),
            )
        if state != before:
            return Plan(writes=writes, events=events, outcome=Again(_SOON))

        planned = status.report(rollout, reader, self._ready(rules, found, reader), found)
        if reported < _POLL_SECONDS and status.only_counts_change(rollout, planned):
            # They are not worth a write for each cluster.
            planned = dataclasses.replace(planned, status=None)
        again = _SOON if after != before else _next_look(rules, found, reader.now.timestamp())
        return dataclasses.replace(
            planned,
            writes=writes,
            events=events,
            notes=tuple(_promotions(found, reader)),
            outcome=Again(again) if again else Done(),
        )

    def observe(self, rollout: Object, reader: Reader) -> Plan:
        return Plan(samples=metrics.as_stored(rollout))

    def label_values(self, reader: Reader) -> Iterable[tuple[str, str]]:
        store = reader.store(self.view)
        return ((wire.ROLLOUT_METRIC_LABEL, key.name) for key in (store.objects if store else ()))

    def finalize(self, rollout: Object, reader: Reader) -> Plan:
        """Its clusters are let go only if it is this rollout that someone has deleted."""
        going = any(map(objects.is_deleting, reader.live_list(views.ROLLOUT_CRD)))
        if going or binding.is_moving(rollout):
            return Plan()
        state, waited = run.state_of(rollout), reader.age("released")
        if not state.released:
            return Plan(
                writes=self._saving(rollout, dataclasses.replace(state, released=True)), outcome=Again(_SOON)
            )
        if self._is_behind(reader) or (self._sharded and waited < _SHARD_RELEASE_SECONDS):
            return Plan(outcome=Again(_SOON))
        for member in views.MEMBERS.group(reader, objects.name(rollout), lambda entry: entry.member):
            cause = f"its deletion waits for Cluster {member.cluster}: {member.note or 'see its Events'}"
            waiting = problems.finding(rollout, (), cause)
            return Plan(events=(plan.Event(rollout, RolloutReason.PAUSED, cause),), outcome=Stalled(waiting))
        return Plan()

    def _is_kept(self, name: str, its: Run, reader: Reader) -> bool:
        """A closed run goes with the last trace of its addon."""
        may_exist = (name in each.names(reader) for each in self._models)
        return its != Run() and (its.open or any(may_exist))

    def _unsupported(self, rollout: Object, rules: Policy) -> str | None:
        for problem in validation.problems(rollout["spec"]):
            return f"{problem}. Its clusters stay held."
        if self._sharded:
            return "A shard sees part of the fleet, so it holds its clusters and advances no rollout."
        if any(check.is_workload for check in rules.checks) and not self._workload_checks:
            return "Its workload checks need `addons run --workload-checks`, so its clusters stay held."
        return None

    def _is_behind(self, reader: Reader) -> bool:
        names = [each.controller_name for each in self._models] + [each.name for each in self._copiers]
        return any(reader.backlog(name).busy for name in names)

    def _unsteady(self, rules: Policy, reader: Reader) -> float:
        """Seconds to wait until the statuses are all of one moment, and no passing one."""
        paused = sum(
            len(views.MEMBERS.group(reader, (rules.name, addon.name, wave.name, Phase.PAUSED), id))
            for addon in addons_in_use(self._models, reader)
            for wave in rules.waves
        )
        return max(
            _SOON if self._is_behind(reader) or not reader.serves(views.CLUSTERS) else 0,
            _TAKEOVER_SECONDS - reader.age("leading"),
            min(_PAUSING_SECONDS - reader.age(("paused", paused)), 1) if paused else 0,
        )

    def _progress(
        self, rollout: Object, rules: Policy, state: RolloutState, reader: Reader
    ) -> list[Progress]:
        found, moved = [], state.uid not in ("", objects.uid(rollout))
        for addon, in_use in _governed(self._models, rules, state, reader):
            known = state.runs.get(addon.name, Run())
            if cause := in_use and _unseen(addon, known, reader):
                found.append(progress.unseen(addon.name, known, cause))
                continue
            failing = list(wave_tallies.failing(addon, rules, reader))
            arriving = list(copies.awaiting(self._copiers, rules.name, addon.name, reader))
            tallies = wave_tallies.tallies(rollout, rules, addon.name, known, reader, failing, arriving)
            if not state.uid and (under_way := taken_over(rules, tallies, reader.now.timestamp())).open:
                found.append(progress.taking_over(addon.name, under_way, tallies))
            # Only the addons that its clusters have.
            elif known.open or tally.size(tallies):
                now, able = (
                    reader.now.timestamp(),
                    known.open and clusters.has_canary(rules, addon.name, reader),
                )
                found.append(
                    progress.of(rules, addon.name, known, tallies, now, moved=moved, has_canary=able)
                )
        return found

    def _ready(self, rules: Policy, found: Sequence[Progress], reader: Reader) -> Condition:
        addons = addons_in_use(self._models, reader)
        for addon in addons:
            if rules.covers(addon.name) and addon.neighbour.is_present(reader):
                cause = f"It cannot govern {addon.name} beside {addon.neighbour.name}, which writes anyway."
                return Condition(READY, False, RolloutReason.UNSUPPORTED, cause)
        taken = views.MEMBERS.group(reader, ("rival", rules.name), lambda entry: entry)
        remark = "".join(
            f" Of the clusters that it selects, {len(taken)} belong to others, such as {entry.rollout}."
            for entry in itertools.islice(taken, 1)
        )
        known = {addon.name for addon in addons} | {each.addon for each in found}
        in_checks = [name for check in rules.checks for name in check.addons]
        for field, names in (("spec.addons", rules.addons), ("spec.checks", in_checks)):
            for name in sorted(set(names) - known):
                if all(each.is_chosen(name) for each in self._models):
                    return Condition(
                        READY, False, RolloutReason.UNSUPPORTED, f"{field}: there is no addon {name}."
                    )
        ready = status.ready(found, remark)
        order = list(RolloutReason)
        milder = order.index(RolloutReason(ready.reason)) > order.index(RolloutReason.NO_CANARY)
        if milder and clusters.lacks_first_wave(rules, reader):
            cause = (
                f"Wave {rules.waves[0].name} selects no cluster. Correct its selector, or label a Cluster."
            )
            meanwhile = "" if ready.holds else f" Meanwhile, {ready.message}"
            return Condition(READY, False, RolloutReason.NO_CANARY, cause + meanwhile)
        return ready

    def _saving(self, rollout: Object, state: RolloutState) -> tuple[Write, ...]:
        annotations = {
            wire.STATE_ANNOTATION: state.annotation,
            wire.RESUME_ANNOTATION: None,
            wire.UNDO_ANNOTATION: None,
        }
        return tuple(plan.patch(self.view, rollout, objects.with_annotations(rollout, annotations)))


def _governed(
    models: Iterable[ConfigModel], rules: Policy, state: RolloutState, reader: Reader
) -> list[tuple[Addon, bool]]:
    """Each with whether some object names it. One that has only an open run has gone, or is yet to arrive."""
    found = []
    running = {name for name, each in state.runs.items() if each.open}
    for model in models:
        in_use = set(model.names(reader))
        for name in sorted(
            in_use | {each for each in running if model.serves(each) and model.is_chosen(each)}
        ):
            # It still holds the clusters of an addon that it no longer names.
            holds = (
                rules.covers(name) or name in running or views.MEMBERS.group(reader, (rules.name, name), id)
            )
            if holds and not model.neighbour.is_present(reader):
                found.append((Addon(name, model), name in in_use))
    return found


def _unseen(addon: Addon, known: Run, reader: Reader) -> str:
    if known.open and not addon.model.is_served(reader):
        kinds = f"{addon.model.profile_kind.name} or {addon.model.config_kind.name}"
        return f"its run is open, and it has no {kinds}. Bring those back, or delete its Secrets"
    return ""


def _rollouts_of(note: Object, reader: Reader) -> Iterator[Key]:
    entry = views.MEMBERS.value(note)
    return (Key("", name) for name in (entry.rollout, *entry.rivals))


def _promotions(found: Sequence[Progress], reader: Reader) -> Iterator[Note]:
    for each in found:
        for member, canary in each.verdict.admit:
            promotion = Promotion(member.state.pending, member.state.pending_since, canary)
            yield views.PROMOTIONS.note(target_key(each.addon, member.cluster), promotion)
        # One whose write was refused keeps its promotion, and its place.
        for member in tally.members(each.tallies, Phase.UPDATING, Phase.FAILED):
            place = target_key(each.addon, member.cluster)
            if member.state.pending and not each.run.halted and (held := views.PROMOTIONS.get(reader, place)):
                yield views.PROMOTIONS.note(place, held)


def _next_look(rules: Policy, found: Sequence[Progress], now: float) -> float:
    """0 if only an event can change anything."""
    seconds = [
        progress.settled_at(rules, each.verdict.tally) - now
        if each.verdict.wait is Wait.SETTLING and each.verdict.tally
        else _POLL_SECONDS
        for each in found
        if each.reason is RolloutReason.PROGRESSING or tally.size(each.tallies, *UNTOLD)
    ]
    seconds = [min(each, _POLL_SECONDS) for each in seconds]
    for wave in (wave for each in found for wave in each.tallies if wave.needs_its_window):
        seconds.append(min((wave.closed_until or math.inf) - now, _WINDOW_POLL_SECONDS))
    return max(min(seconds), _SOON / 10) if seconds else 0
