"""What a config model registers with a manager."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from addons.api.configs import TemplateSpec
from addons.controllers.config import ConfigController
from addons.controllers.dependency_gate import DependencyGate
from addons.controllers.profile_status import ProfileStatusController, ShardedProfileStatusController
from addons.controllers.target import TargetController
from addons.controllers.webhooks import ConfigWebhook, ProfileWebhook
from addons.core.admission import Webhook
from addons.core.controller import Controller
from addons.delivery.gate import Gate
from addons.delivery.install_guard import InstallGuard
from addons.delivery.restore_guard import RestoreGuard
from addons.delivery.version_guard import VersionGuard
from addons.rollout.gate import RolloutGate
from addons.targets.model import ConfigModel


class ModelControllers(NamedTuple):
    targets: Controller
    # Of the configs that no Cluster gets.
    unused: Controller
    profiles: Controller


def controllers(
    model: ConfigModel, models: Sequence[ConfigModel] = (), *, sharded: bool = False
) -> ModelControllers:
    """`models` are all that there are, if its addons may depend on those of another."""
    # A shard sees part of the fleet, so its counts would be wrong, and would fight with the other shards'.
    profiles = ShardedProfileStatusController if sharded else ProfileStatusController
    targets = TargetController(model, tuple(_gates(model, models or [model], sharded=sharded)))
    return ModelControllers(targets, ConfigController(model), profiles(model))


def _gates(model: ConfigModel, models: Sequence[ConfigModel], *, sharded: bool) -> Iterator[Gate]:
    """In the order in which they decide."""
    yield from (RestoreGuard(), VersionGuard(), InstallGuard())
    if TemplateSpec.depends_on.key in model.spec_schema["properties"]:
        yield DependencyGate(models)
    yield RolloutGate(sharded=sharded)


def webhook(model: ConfigModel) -> Webhook:
    """For the kind in which users write what is rendered. The other's CRD makes every check."""
    return ConfigWebhook(model) if model.copies_profiles else ProfileWebhook(model)
