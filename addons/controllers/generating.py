"""The controller that keeps a config for each Cluster that profiles select."""

from collections.abc import Iterable

from addons.api import wire
from addons.api.errors import Unrenderable
from addons.api.wire import Part, Reason
from addons.controllers import config_status, debounce, restore_guard
from addons.controllers.results import Result
from addons.core import objects, plan
from addons.core.controller import Controller, Grant, Watch
from addons.core.objects import NAMESPACE, SECRET, Key, Object
from addons.core.plan import Again, Event, Plan, Sample, Stalled, Write
from addons.core.reader import Reader
from addons.targets import binding, links, ownership, profiles, triggers
from addons.targets.addon import Addon
from addons.targets.triggers import Keys


def generated_for(addon: Addon, cluster: Key, reader: Reader) -> Object | None:
    """The config that carries the Cluster's profiles."""
    config = reader.get(addon.views.configs, addon.key(cluster, Part.GENERATED))
    if addon.is_of_family:
        return config if config and addon.has(config) else None
    return config if config and binding.is_generated(addon, config) else None


def has_own_config(addon: Addon, cluster: Key, reader: Reader) -> bool:
    winner = None if addon.is_of_family else binding.cluster_to_config(addon, cluster, reader)
    return winner is not None and not binding.is_generated(addon, winner)


def controller_name(addon: Addon) -> str:
    return addon.profile_kind.name.lower()


class GeneratedConfigController(Controller):
    gauges = (config_status.BLOCKED_BY_PROFILES,)

    def __init__(self, addon: Addon) -> None:
        self._addon = addon
        self.name = controller_name(addon)
        self.view = addon.views.clusters
        self.watches = (
            *triggers.of_profiled(addon, self._in_play),
            Watch(addon.views.secrets, self._without_config),
        )
        self.grants = (
            Grant(addon.config_kind, ("create", "patch", "delete")),
            Grant(NAMESPACE, ("get",)),
            Grant(SECRET, ("get",)),
        )

    def keys(self, reader: Reader) -> Iterable[Key]:
        if profiles.shapes(self._addon, reader):
            return super().keys(reader)
        named = triggers.named_after(self._addon, Part.GENERATED)
        return [key for config in self._addon.configs(reader) for key in self._in_play(named)(config, reader)]

    def ignores(self, cluster: Object, reader: Reader) -> str | None:
        generated = generated_for(self._addon, objects.key(cluster), reader)
        if not reader.serves(self._addon.views.profiles):
            return "profiles cannot be read"
        if binding.is_moving(generated, cluster):
            return "clusterctl is moving it"
        return binding.pause(self._addon, generated, cluster) or debounce.crd_going(self._addon, reader)

    def reconcile(self, cluster: Object, reader: Reader) -> Plan:
        addon, view, key = self._addon, self._addon.views.configs, objects.key(cluster)
        generated = generated_for(addon, key, reader)
        if generated and objects.is_deleting(generated):
            return Plan()
        if has_own_config(addon, key, reader):
            return Plan(writes=(plan.delete(view, generated),) if generated else ())
        try:
            writes = self._writes(generated, cluster, reader)
        except Unrenderable as error:
            return Plan(
                events=(Event(cluster, error.reason, str(error)),),
                samples=(Sample(config_status.BLOCKED_BY_PROFILES, error.reason),),
                notes=(
                    config_status.note(addon, cluster, key, wire.VERDICTS.lack(error.reason, str(error))),
                ),
                outcome=Stalled(error.finding, error.again),
                result=Result(error.reason, str(error)),
            )
        if writes and (seconds := self._wait(generated, key, reader)):
            return Plan(outcome=Again(seconds))
        return Plan(writes=tuple(writes))

    def _wait(self, generated: Object | None, cluster: Key, reader: Reader) -> float:
        addon = self._addon
        if generated:
            return debounce.for_removals(addon.views.profiles, reader)
        # A team's config has the same name as ours, and `kubectl replace --force` is about to make it again.
        replaces = addon.is_of_family and reader.get(addon.views.secrets, addon.key(cluster, Part.VALUES))
        return debounce.for_removals(addon.views.configs, reader) if replaces else 0

    def _writes(self, generated: Object | None, cluster: Object, reader: Reader) -> list[Write]:
        addon, view = self._addon, self._addon.views.configs
        selecting = profiles.selecting(addon, cluster, reader)
        if generated and addon.is_of_family:
            # It copies nothing from them, so it is right for as long as it is needed.
            ours = wire.GENERATED_LABEL in objects.labels(generated) and len(generated["spec"]) == 1
            spare = ours and not selecting and not restore_guard.has_arrived(generated, cluster)
            return [plan.delete(view, generated)] if spare else []
        if generated:
            restore_guard.check(addon, generated, cluster, reader)
        if not selecting:
            return [plan.delete(view, generated)] if generated else []
        for profile in selecting:
            profiles.require_valid_selectors(profile)
        spec = {wire.ADDON: addon.name} if addon.is_of_family else profiles.spec(addon, selecting, reader)
        wanted = self._linked(generated or self._new_config(cluster, reader), cluster, reader) | {
            "spec": spec
        }
        if not generated:
            restore_guard.check_new(addon, wanted, cluster, reader)
        if not generated or wanted != generated or restore_guard.wants_record(generated, cluster):
            wanted = restore_guard.recorded(addon, wanted, cluster, selecting)
        return plan.ensure(view, generated, wanted)

    def observe(self, cluster: Object, reader: Reader) -> Plan:
        return self.reconcile(cluster, reader)

    def _in_play(self, clusters: Keys) -> Keys:
        """Narrow to the Clusters that profiles could matter to, so that a fleet without any pays nothing."""

        def narrowed(obj: Object, reader: Reader) -> Iterable[Key]:
            if profiles.shapes(self._addon, reader):
                return clusters(obj, reader)
            return [key for key in clusters(obj, reader) if generated_for(self._addon, key, reader)]

        return narrowed

    def _without_config(self, secret: Object, reader: Reader) -> Iterable[Key]:
        clusters = self._in_play(triggers.named_after(self._addon, Part.VALUES))(secret, reader)
        return [key for key in clusters if not binding.candidates(self._addon, key, reader)]

    def _new_config(self, cluster: Object, reader: Reader) -> Object:
        key = self._addon.key(objects.key(cluster), Part.GENERATED)
        if not objects.is_object_name(key.name):
            cause = (
                f"is too long: with {self._addon.suffix(Part.GENERATED)} it passes the limit for a config's"
            )
            raise Unrenderable(cluster, ("metadata", "name"), cause)
        if squatter := reader.get(self._addon.views.configs, key):
            cause = f"is needed for the config that profiles generate for {objects.title(cluster)}"
            raise Unrenderable(squatter, ("metadata", "name"), cause, Reason.CONFLICT)
        return objects.new(self._addon.config_kind, key)

    def _linked(self, config: Object, cluster: Object, reader: Reader) -> Object:
        labels = objects.labels(config) | {wire.GENERATED_LABEL: "true"}
        if objects.is_label_value(objects.name(cluster)):
            # This keeps the link through a restore that strips owners.
            labels[wire.CLUSTER_NAME_LABEL] = objects.name(cluster)
        # Once it has a link, its owners are the config controller's to keep.
        linked = (
            config
            if links.own_link(self._addon, config)
            else ownership.owned(self._addon, config, cluster, reader)
        )
        return objects.with_metadata(linked, labels=labels)
