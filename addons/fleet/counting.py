"""A profile's status. Each Cluster is tallied when it changes, so the fleet is never counted again."""

from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from addons.core import boards, conditions, objects
from addons.core.conditions import Condition
from addons.core.controller import Controller, Grant, Watch
from addons.core.objects import Key, Object
from addons.core.plan import Plan, Postponed
from addons.core.reader import Backlog, Reader
from addons.fleet import family, generating, profiles, status, triggers, wire
from addons.fleet.addon import Addon
from addons.fleet.errors import Unrenderable
from addons.fleet.wire import Part

# A burst of changes gets one write.
_DELAY_SECONDS = 1
_MATCHED, _READY, _OWN, _FAULTY = "matchedClusters", "readyClusters", "ownConfigClusters", "faulty"
_APPLIED = Condition(
    wire.READY, True, "Applied", "The profile gives a valid config to the Clusters it selects."
)


class _Tally(NamedTuple):
    kind: str
    profiles: tuple[str, ...]
    # Where it counts, beside among the matched.
    state: str = ""
    fault: Condition = _APPLIED


def _groups(tally: _Tally) -> Iterator[Hashable]:
    return ((tally.kind, name, each) for name in tally.profiles for each in (_MATCHED, tally.state) if each)


_TALLIES = boards.Board("Tally", _groups)


def _tallier(addon: Addon) -> str:
    return f"{addon.profile_kind.name.lower()}-tally"


class TallyController(Controller):
    """It writes nothing."""

    def __init__(self, addon: Addon) -> None:
        self._addon = addon
        self.name = _tallier(addon)
        self.view = addon.views.clusters
        generated = triggers.if_profiled(addon, triggers.named_after(addon, Part.GENERATED))
        self.watches = (*triggers.of_profiled(addon), Watch(addon.views.configs, generated))

    def keys(self, reader: Reader) -> Iterable[Key]:
        return triggers.if_profiled(self._addon, triggers.every(self.view))({}, reader)

    def reconcile(self, cluster: Object, reader: Reader) -> Plan:
        addon, key = self._addon, objects.key(cluster)
        selecting = profiles.selecting(addon, cluster, reader)
        if not selecting:
            return Plan()
        tally = _Tally(addon.profile_kind.name, tuple(map(objects.name, selecting)))
        try:
            tally = tally._replace(state=self._state(key, selecting, reader))
        except Unrenderable as error:
            tally = tally._replace(
                state=_FAULTY, fault=Condition(wire.READY, False, error.reason, str(error))
            )
        return Plan(notes=(_TALLIES.note(family.place(addon.name, key), tally),))

    def _state(self, cluster: Key, selecting: list[Object], reader: Reader) -> str:
        addon = self._addon
        if generating.has_own_config(addon, cluster, reader):
            return _OWN
        spec, config = (
            profiles.spec(addon, selecting, reader),
            generating.generated_for(addon, cluster, reader),
        )
        current = config and (addon.is_of_family or config["spec"] == spec)
        return _READY if config and current and status.is_ready(config) else ""


class ProfileStatusController(Controller):
    def __init__(self, addon: Addon) -> None:
        self._addon = addon
        self.name = f"{addon.profile_kind.name.lower()}-status"
        self.view = addon.views.profiles
        self.watches = (Watch(_TALLIES.view, self._counting, delay=_DELAY_SECONDS),)
        self.grants = (Grant(addon.profile_kind, ("get",)), Grant(addon.profile_kind, ("patch",), "status"))

    def keys(self, reader: Reader) -> Iterable[Key]:
        return map(objects.key, self._addon.profiles(reader))

    def _counting(self, note: Object, reader: Reader) -> list[Key]:
        tally = _TALLIES.value(note)
        return [Key("", name) for name in tally.profiles] if tally.kind == self.view.kind.name else []

    def reconcile(self, profile: Object, reader: Reader) -> Plan:
        addon, name = self._addon, objects.name(profile)
        # A family's config does not show which edit of its profiles it is ready with.
        configs = reader.backlog(addon.controller_name) if addon.is_of_family else Backlog()
        if configs.busy or reader.backlog(_tallier(addon)).busy:
            return Plan(outcome=Postponed(_DELAY_SECONDS))
        groups = {
            state: _TALLIES.group(reader, (profile["kind"], name, state), lambda tally: tally.fault)
            for state in (_MATCHED, _READY, _FAULTY, *([] if addon.is_of_family else [_OWN]))
        }
        condition = next(iter(groups.pop(_FAULTY)), _APPLIED)
        try:
            profiles.require_sound(addon, profile)
        except Unrenderable as error:
            condition = Condition(wire.READY, False, error.reason, str(error))
        counts = {state: len(group) for state, group in groups.items()}
        for cluster in filter(None, (addon.cluster_of(key, Part.CONFIG) for key in configs.failing)):
            tally = _TALLIES.get(reader, family.place(addon.name, cluster))
            counts[_READY] -= bool(tally and tally.state == _READY and name in tally.profiles)
        return Plan(status=conditions.updated(profile, reader.now, [condition]) | counts)
