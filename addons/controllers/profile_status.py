"""A profile's status. Each target is tallied as it is reconciled, so the fleet is never counted again."""

import contextlib
from collections.abc import Collection, Hashable, Iterable, Iterator
from typing import NamedTuple

from addons.api import wire
from addons.api.errors import Unrenderable
from addons.api.wire import ProfileReason, Reason
from addons.controllers import config_status, generating, results
from addons.controllers.results import Result
from addons.core import boards, conditions, kstatus, objects
from addons.core.conditions import Condition
from addons.core.controller import Controller, Grant, Watch
from addons.core.objects import Key, Object
from addons.core.plan import PLAN_FAILED, Again, Done, Note, Plan, Postponed
from addons.core.problems import Unusable
from addons.core.reader import Reader
from addons.targets import binding, profiles
from addons.targets.addon import Addon, addon_for
from addons.targets.model import ConfigModel
from addons.targets.target import Target, flow_of, split_key

# A burst of changes gets one write.
_DELAY_SECONDS = 1
_MATCHED, _READY, _OWN = _COUNTS = "matchedClusters", "readyClusters", "ownConfigClusters"


class _Tally(NamedTuple):
    kind: str
    profiles: tuple[str, ...]
    cluster: Key
    # Where it counts, beside among the matched.
    counted: str
    # `Reconciling` or `Stalled`, unless it has its current values and has installed them.
    lack: Condition | None


def _groups(tally: _Tally) -> Iterator[Hashable]:
    groups = _MATCHED, tally.counted, tally.lack and tally.lack.type
    return ((tally.kind, name, each) for name in tally.profiles for each in groups if each)


TALLIES = boards.Board("Tally", _groups)

_UNWRITTEN = wire.VERDICTS.lack(
    ProfileReason.PENDING, "its values are not written yet; if that lasts, see the Events"
)
_UNREADABLE = wire.VERDICTS.lack(PLAN_FAILED, "it cannot be judged; see its Events")


def tally(target: Target, result: Result | None, generation: Plan, *, frozen: str = "") -> tuple[Note, ...]:
    """What a target's reconcile tells the profiles that select its Cluster."""
    if not target.profiles:
        return ()
    result = results.of(generation) or (None if isinstance(generation.outcome, Again) else result)
    if frozen:
        lack: Condition | None = wire.VERDICTS.lack(Reason.PAUSED, frozen)
        is_ready = generation == Plan() and bool(target.config) and config_status.is_ready(target.config)
    else:
        lack = wire.VERDICTS.summary(result.conditions) if result else _UNWRITTEN
        is_ready = bool(result and result.reason == Reason.RENDERED)
    counted = _OWN if generating.has_own_config(target) else _READY if is_ready else ""
    kind, names = target.addon.model.profile_kind.name, tuple(map(objects.name, target.profiles))
    return (TALLIES.note(target.key, _Tally(kind, names, target.cluster_key, counted, lack)),)


class _ProfileController(Controller):
    def __init__(self, model: ConfigModel) -> None:
        self._model = model
        self.name = f"{model.profile_kind.name.lower()}-status"
        self.view = model.views.profiles
        self.grants = (Grant(model.profile_kind, ("get",)), Grant(model.profile_kind, ("patch",), "status"))

    def subject(self, key: Key, reader: Reader) -> Object | None:
        return super().subject(key, reader) if self._model.is_served(reader) else None

    def _status(self, profile: Object, reader: Reader, ready: Condition) -> Object:
        try:
            profiles.require_sound(addon_for(self._model, profile), profile)
        except Unrenderable as error:
            ready = Condition(wire.READY, False, error.reason, str(error))
        return wire.VERDICTS.status(profile, reader.now, [ready])


class ShardedProfileStatusController(_ProfileController):
    """Every shard says the same, so they do not fight, and nobody waits for counts that will never come."""

    def reconcile(self, profile: Object, reader: Reader) -> Plan:
        cause = "A shard applies the profile, but sees part of the fleet, so it cannot tell when all have it."
        ready = Condition(wire.READY, None, ProfileReason.UNSUPPORTED, cause)
        return Plan(status=self._status(profile, reader, ready) | dict.fromkeys(_COUNTS))


class ProfileStatusController(_ProfileController):
    def __init__(self, model: ConfigModel) -> None:
        super().__init__(model)
        self.watches = (Watch(TALLIES.view, self._counting, delay=_DELAY_SECONDS),)

    def _counting(self, note: Object, reader: Reader) -> list[Key]:
        found = TALLIES.value(note)
        return [Key("", name) for name in found.profiles] if found.kind == self.view.kind.name else []

    def reconcile(self, profile: Object, reader: Reader) -> Plan:
        # A tally does not show which edit of its profiles, or of its sources, it is about.
        busy = flow_of(self._model.name_in(profile)) in reader.backlog(self._model.controller_name).busy

        def group(name: str) -> Collection[_Tally]:
            return TALLIES.group(reader, (profile["kind"], objects.name(profile), name), lambda each: each)

        counted = _COUNTS if self._model.copies_profiles else (_MATCHED, _READY)
        counts = {each: len(group(each)) for each in counted}
        lacking = len(group(kstatus.STALLED)) + len(group(kstatus.RECONCILING))
        doubts = {}
        for key, last in self._failing(profile, reader):
            doubts[key] = self._why_failing(profile, key, reader)
            counts[_MATCHED] += not last
            counts[_READY] -= bool(last and last.counted == _READY)
            lacking += not (last and last.lack)
        # Bad news does not wait: a `Ready` that a Cluster has disproved is withdrawn at once.
        if busy and not (lacking and _says_ready(profile)):
            return Plan(outcome=Postponed(_DELAY_SECONDS))
        ready = _ready(counts[_MATCHED], lacking, _causes(map(group, reversed(kstatus.TYPES)), doubts))
        # A doubt can end with no change to any object.
        outcome = Again(_DELAY_SECONDS) if doubts or busy else Done()
        return Plan(status=self._status(profile, reader, ready) | counts, outcome=outcome)

    def _failing(self, profile: Object, reader: Reader) -> Iterator[tuple[Key, _Tally | None]]:
        """Its Clusters whose tally is out of date or missing."""
        addon = addon_for(self._model, profile)
        for key in reader.backlog(self._model.controller_name).failing:
            name, cluster = split_key(key)
            last = TALLIES.get(reader, key)
            if last and objects.name(profile) in last.profiles:
                yield cluster, last
            elif name == addon.name and _may_select(addon, profile, cluster, reader):
                yield cluster, None

    def _why_failing(self, profile: Object, cluster: Key, reader: Reader) -> Condition:
        """Its config's status may say."""
        with contextlib.suppress(Unusable):
            config = binding.cluster_to_config(addon_for(self._model, profile), cluster, reader)
            return (config_status.stored_lack(config) if config else None) or _UNREADABLE
        return _UNREADABLE


def _says_ready(profile: Object) -> bool:
    said = conditions.get(profile.get("status"), wire.READY) or {}
    return said.get("status") == "True" and said.get("observedGeneration") == objects.generation(profile)


def _may_select(addon: Addon, profile: Object, key: Key, reader: Reader) -> bool:
    try:
        cluster = reader.get(addon.views.clusters, key)
    except Unusable:
        return True
    return cluster is not None and profiles.selects(addon, profile, cluster, reader)


def _causes(
    groups: Iterable[Collection[_Tally]], doubts: dict[Key, Condition]
) -> Iterator[tuple[Key, Condition]]:
    for group in groups:
        yield from ((each.cluster, each.lack) for each in group if each.lack and each.cluster not in doubts)
    yield from sorted(doubts.items())


def _ready(matched: int, lacking: int, causes: Iterable[tuple[Key, Condition]]) -> Condition:
    for cluster, lack in causes:
        message = f"Not up to date: {lacking} of {matched} Clusters. Cluster {cluster}: {lack.message}"
        return Condition(wire.READY, False, lack.reason, message)
    message = "The profile gives a valid config to the Clusters it selects."
    return Condition(
        wire.READY, True, ProfileReason.APPLIED, message if matched else "It selects no Cluster."
    )
