"""The config that is generated for a Cluster that profiles select."""

import dataclasses

from addons.api import wire
from addons.api.configs import ConfigSpec
from addons.api.errors import Unrenderable
from addons.api.wire import Part, Reason
from addons.controllers import config_status
from addons.controllers.results import Result
from addons.core import objects, plan
from addons.core.objects import Object
from addons.core.plan import Again, Event, Plan, Stalled, Write
from addons.delivery import debounce, restore_guard
from addons.targets import binding, ownership, profiles
from addons.targets.target import Target


def generate(target: Target) -> Plan:
    """The write that it needs, or the wait for that, or why there can be none."""
    addon, reader = target.addon, target.reader
    if not reader.serves(addon.views.profiles):
        return Plan()
    generated = _generated(target)
    if generated and objects.is_deleting(generated):
        return Plan()
    if has_own_config(target):
        is_spare = generated and not (binding.pause(addon, generated, None) or binding.is_moving(generated))
        return Plan(writes=(plan.delete(addon.views.configs, generated),) if is_spare else ())
    try:
        writes = _kept(target.with_config(generated)) if generated else _created(target)
    except Unrenderable as error:
        blocked = Plan(outcome=Stalled(error.finding, error.again), result=Result.of_error(error))
        if error.reason == Reason.WAITING:
            return blocked
        return dataclasses.replace(
            blocked,
            events=(Event(target.cluster, error.reason, str(error)),),
            samples=(config_status.counted(addon, error.reason, config_status.BLOCKED_BY_PROFILES),),
        )
    seconds = _wait(target, generated) if writes else 0
    return Plan(outcome=Again(seconds)) if seconds else Plan(writes=tuple(writes))


def has_own_config(target: Target) -> bool:
    """Whether a user's config takes the place of the copy that profiles would give it."""
    return bool(target.config) and target.addon.model.copies_profiles and not target.has_copy


def is_bare(config: Object) -> bool:
    """Whether we generated it only to name its addon, and no team has since put values in it."""
    return wire.GENERATED_LABEL in objects.labels(config) and len(config["spec"]) == 1


def _generated(target: Target) -> Object:
    """The config that carries the Cluster's profiles. Empty if there is none."""
    addon, model = target.addon, target.addon.model
    config = target.reader.get(addon.views.configs, addon.key(target.cluster_key, Part.GENERATED))
    if not config or model.name_in(config) != addon.name:
        return {}
    return config if model.is_copy(config) or not model.copies_profiles else {}


def _wait(target: Target, generated: Object) -> float:
    addon, reader = target.addon, target.reader
    if generated:
        return debounce.for_removals(addon.views.profiles, reader)
    # A team's config has the same name as ours, and `kubectl replace --force` is about to make it again.
    has_values = reader.has(addon.views.secrets, addon.key(target.cluster_key, Part.VALUES))
    is_replaced = has_values and not addon.model.copies_profiles
    return debounce.for_removals(addon.views.configs, reader) if is_replaced else 0


def _kept(target: Target) -> list[Write]:
    view, config = target.addon.views.configs, target.config
    if not target.has_copy:
        # It holds nothing of the profiles, so it is right for as long as it is needed.
        is_needed = target.profiles or restore_guard.was_moved(config, target.cluster)
        return [plan.delete(view, config)] if is_bare(config) and not is_needed else []
    restore_guard.check(target)
    if not target.profiles:
        return [plan.delete(view, config)]
    wanted = _wanted(target, config)
    if wanted != config or restore_guard.wants_record(config, target.cluster):
        wanted = restore_guard.recorded(target.with_config(wanted))
    return plan.patch(view, config, wanted)


def _created(target: Target) -> list[Write]:
    if not target.profiles:
        return []
    target = target.with_config(_wanted(target, {}))
    restore_guard.check_new(target)
    return [plan.create(target.addon.views.configs, restore_guard.recorded(target))]


def _wanted(target: Target, current: Object) -> Object:
    addon, cluster = target.addon, target.cluster
    for profile in target.profiles:
        profiles.require_valid_selectors(profile)
    spec: Object = {ConfigSpec.addon.key: addon.name}
    if addon.model.copies_profiles:
        spec = profiles.spec(addon, target.profiles, target.reader)
    config = (current or _new(target)) | {"spec": spec}
    labels = objects.labels(config) | {wire.GENERATED_LABEL: "true"}
    if objects.is_label_value(objects.name(cluster)):
        # This keeps the link through a restore that strips owners.
        labels[wire.CLUSTER_NAME_LABEL] = objects.name(cluster)
    # Once it is stored and has a link, its owners are kept as any config's are.
    if not (current and addon.model.own_link(config)):
        config = ownership.owned(addon, config, cluster, target.reader)
    return objects.with_metadata(config, labels=labels)


def _new(target: Target) -> Object:
    addon = target.addon
    key = addon.key(target.cluster_key, Part.GENERATED)
    if not objects.is_object_name(key.name):
        cause = f"is too long: with {addon.suffix(Part.GENERATED)} it passes the limit for a config's"
        raise Unrenderable(target.cluster, ("metadata", "name"), cause)
    if squatter := target.reader.get(addon.views.configs, key):
        cause = f"is needed for the config that profiles generate for {objects.title(target.cluster)}"
        raise Unrenderable(squatter, ("metadata", "name"), cause, Reason.CONFLICT)
    return objects.new(addon.model.config_kind, key)
