"""What a config model registers with a manager."""

from collections.abc import Sequence
from typing import NamedTuple

from addons.controllers.config import ConfigController
from addons.controllers.profile_status import ProfileStatusController, ShardedProfileStatusController
from addons.controllers.target import TargetController
from addons.controllers.webhooks import ConfigWebhook, ProfileWebhook
from addons.core.admission import Webhook
from addons.core.controller import Controller
from addons.delivery.gate import Gate
from addons.delivery.install_guard import InstallGuard
from addons.delivery.restore_guard import RestoreGuard
from addons.rollout.gate import RolloutGate
from addons.targets.model import ConfigModel


class ModelControllers(NamedTuple):
    targets: Controller
    # Of the configs that no Cluster gets.
    unused: Controller
    profiles: Controller


def gates(*, sharded: bool = False) -> Sequence[Gate]:
    """In the order in which they decide."""
    return RestoreGuard(), InstallGuard(), RolloutGate(sharded=sharded)


def controllers(model: ConfigModel, *, sharded: bool = False) -> ModelControllers:
    # A shard sees part of the fleet, so its counts would be wrong, and would fight with the other shards'.
    profiles = ShardedProfileStatusController if sharded else ProfileStatusController
    targets = TargetController(model, gates(sharded=sharded))
    return ModelControllers(targets, ConfigController(model), profiles(model))


def webhook(model: ConfigModel) -> Webhook:
    """For the kind in which users write what is rendered. The other's CRD makes every check."""
    return ConfigWebhook(model) if model.copies_profiles else ProfileWebhook(model)
