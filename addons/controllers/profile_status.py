"""A profile's status. Each Cluster is tallied when it changes, so the fleet is never counted again."""

from collections.abc import Collection, Hashable, Iterable, Iterator
from typing import NamedTuple

from addons.api import wire
from addons.api.errors import Unrenderable
from addons.api.wire import ProfileReason, Reason
from addons.controllers import config_status, family, generating
from addons.core import boards, conditions, kstatus, objects
from addons.core.conditions import Condition
from addons.core.controller import Controller, Grant, Watch
from addons.core.objects import Key, Object
from addons.core.plan import PLAN_FAILED, Again, Done, Plan, Postponed
from addons.core.reader import Reader
from addons.targets import binding, profiles, triggers
from addons.targets.addon import Addon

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


_TALLIES = boards.Board("Tally", _groups)


def _tallier(addon: Addon) -> str:
    return f"{addon.profile_kind.name.lower()}-tally"


_UNWRITTEN = wire.VERDICTS.lack(
    ProfileReason.PENDING, "its values are not written yet; if that lasts, see the Events"
)
_UNREADABLE = wire.VERDICTS.lack(PLAN_FAILED, "it cannot be judged; see its Events")


class TallyController(Controller):
    """It writes nothing."""

    def __init__(self, addon: Addon) -> None:
        self._addon = addon
        self.name = _tallier(addon)
        self.view = addon.views.clusters
        self.watches = (
            *triggers.of_profiled(addon),
            Watch(addon.views.configs, triggers.if_profiled(addon, triggers.clusters_of_config(addon))),
            Watch(config_status.TROUBLES.view, triggers.if_profiled(addon, self._troubled)),
        )

    def keys(self, reader: Reader) -> Iterable[Key]:
        return triggers.if_profiled(self._addon, triggers.every(self.view))({}, reader)

    def _troubled(self, note: Object, reader: Reader) -> list[Key]:
        trouble = config_status.TROUBLES.value(note)
        return [trouble.cluster] if trouble.addon == self._addon.name else []

    def reconcile(self, cluster: Object, reader: Reader) -> Plan:
        addon, key = self._addon, objects.key(cluster)
        selecting = profiles.selecting(addon, cluster, reader)
        # A Cluster that is being deleted is given nothing more.
        if not selecting or objects.is_deleting(cluster):
            return Plan()
        try:
            count, lack = self._state(cluster, selecting, reader)
        except Unrenderable as error:
            count, lack = "", wire.VERDICTS.lack(error.reason, str(error))
        tally = _Tally(addon.profile_kind.name, tuple(map(objects.name, selecting)), key, count, lack)
        return Plan(notes=(_TALLIES.note(family.place(addon.name, key), tally),))

    def _state(
        self, cluster: Object, selecting: list[Object], reader: Reader
    ) -> tuple[str, Condition | None]:
        addon, key = self._addon, objects.key(cluster)
        if generating.has_own_config(addon, key, reader):
            count, config = _OWN, binding.cluster_to_config(addon, key, reader)
        else:
            spec = profiles.spec(addon, selecting, reader)
            config = generating.generated_for(addon, key, reader)
            if config and not addon.is_of_family and config["spec"] != spec:
                config = None
            count = _READY if config and config_status.is_ready(config) else ""
        if cause := binding.pause(addon, config, cluster):
            return count, wire.VERDICTS.lack(Reason.PAUSED, cause)
        if not config:
            return count, config_status.trouble(addon, cluster, reader) or _UNWRITTEN
        lack = config_status.stored_lack(config) or config_status.trouble(addon, config, reader)
        written = config_status.is_ready(config) and not objects.is_deleting(config)
        return count, lack or (None if written else _UNWRITTEN)


class _ProfileController(Controller):
    def __init__(self, addon: Addon) -> None:
        self._addon = addon
        self.name = f"{addon.profile_kind.name.lower()}-status"
        self.view = addon.views.profiles
        self.grants = (Grant(addon.profile_kind, ("get",)), Grant(addon.profile_kind, ("patch",), "status"))

    def keys(self, reader: Reader) -> Iterable[Key]:
        return map(objects.key, self._addon.profiles(reader))

    def _status(self, profile: Object, reader: Reader, ready: Condition) -> Object:
        try:
            profiles.require_sound(self._addon, profile)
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
    def __init__(self, addon: Addon) -> None:
        super().__init__(addon)
        self.watches = (Watch(_TALLIES.view, self._counting, delay=_DELAY_SECONDS),)

    def _counting(self, note: Object, reader: Reader) -> list[Key]:
        tally = _TALLIES.value(note)
        return [Key("", name) for name in tally.profiles] if tally.kind == self.view.kind.name else []

    def reconcile(self, profile: Object, reader: Reader) -> Plan:
        addon = self._addon
        # A config's status does not show which edit of its profiles, or of its sources, it is about.
        feeders = addon.controller_name, generating.controller_name(addon), _tallier(addon)
        busy = any(family.is_busy(each, addon.name, reader) for each in feeders)

        def group(name: str) -> Collection[_Tally]:
            return _TALLIES.group(reader, (profile["kind"], objects.name(profile), name), lambda tally: tally)

        doubts = self._doubts(profile, reader)
        counts = {each: len(group(each)) for each in _COUNTS if not (each == _OWN and addon.is_of_family)}
        lacking = len(group(kstatus.STALLED)) + len(group(kstatus.RECONCILING))
        for cluster in doubts:
            tally = self._tally(profile, cluster, reader)
            counts[_MATCHED] += not tally
            counts[_READY] -= bool(tally and tally.counted == _READY)
            lacking += not (tally and tally.lack)
        # Bad news does not wait: a `Ready` that a Cluster has disproved is withdrawn at once.
        if busy and not (lacking and _says_ready(profile)):
            return Plan(outcome=Postponed(_DELAY_SECONDS))
        ready = _ready(counts[_MATCHED], lacking, _causes(map(group, reversed(kstatus.TYPES)), doubts))
        # A doubt can end with no change to any object.
        outcome = Again(_DELAY_SECONDS) if doubts or busy else Done()
        return Plan(status=self._status(profile, reader, ready) | counts, outcome=outcome)

    def _tally(self, profile: Object, cluster: Key, reader: Reader) -> _Tally | None:
        tally = _TALLIES.get(reader, family.place(self._addon.name, cluster))
        return tally if tally and objects.name(profile) in tally.profiles else None

    def _doubts(self, profile: Object, reader: Reader) -> dict[Key, Condition]:
        """The Clusters whose tally may be out of date, and what each lacks."""
        addon, doubts = self._addon, {}
        configs = reader.backlog(addon.controller_name)
        for key in (*configs.failing, *configs.postponed):
            config = reader.get(addon.views.configs, key)
            link = binding.link(addon, config, reader) if config and addon.has(config) else None
            if link and (tally := self._tally(profile, link.cluster, reader)):
                # One that keeps failing may have said why.
                doubts[link.cluster] = (key in configs.failing and tally.lack) or _UNWRITTEN
        for place in reader.backlog(_tallier(addon)).failing:
            if cluster := family.cluster_at(place, addon.name):
                doubts[cluster] = _UNREADABLE
        return doubts


def _says_ready(profile: Object) -> bool:
    said = conditions.get(profile.get("status"), wire.READY) or {}
    return said.get("status") == "True" and said.get("observedGeneration") == objects.generation(profile)


def _causes(
    groups: Iterable[Collection[_Tally]], doubts: dict[Key, Condition]
) -> Iterator[tuple[Key, Condition]]:
    for group in groups:
        for tally in group:
            if tally.lack and doubts.get(tally.cluster, tally.lack) == tally.lack:
                yield tally.cluster, tally.lack
    yield from sorted(doubts.items())


def _ready(matched: int, lacking: int, causes: Iterable[tuple[Key, Condition]]) -> Condition:
    for cluster, lack in causes:
        message = f"Not up to date: {lacking} of {matched} Clusters. Cluster {cluster}: {lack.message}"
        return Condition(wire.READY, False, lack.reason, message)
    message = "The profile gives a valid config to the Clusters it selects."
    return Condition(
        wire.READY, True, ProfileReason.APPLIED, message if matched else "It selects no Cluster."
    )
