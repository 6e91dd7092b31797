"""What an addon registers with a manager."""

import functools

from addons.controllers import family
from addons.controllers.config import ConfigController
from addons.controllers.generating import GeneratedConfigController
from addons.controllers.orphans import LeftoversController
from addons.controllers.profile_status import (
    ProfileStatusController,
    ShardedProfileStatusController,
    TallyController,
)
from addons.controllers.upkeep import UpkeepController
from addons.controllers.webhooks import ConfigWebhook, ProfileWebhook
from addons.core.admission import Webhook
from addons.core.controller import Controller
from addons.delivery.gate import Gate
from addons.targets.addon import Addon


def controllers(addon: Addon, gate: Gate, *, sharded: bool = False) -> list[Controller]:
    # A shard sees part of the fleet, so its counts would be wrong, and would fight with the other shards'.
    counting = [ShardedProfileStatusController] if sharded else [TallyController, ProfileStatusController]
    makers: list[family.Maker] = [
        functools.partial(ConfigController, gate=gate),
        GeneratedConfigController,
        LeftoversController,
        *([UpkeepController] if any(each.views for each in addon.installers) else []),
        *counting,
    ]
    return [family.controller(addon, make) for make in makers]


def webhooks(addon: Addon) -> list[Webhook]:
    # A family's configs are literal, so their CRD makes every check.
    found: list[Webhook] = [] if addon.is_of_family else [ConfigWebhook(addon)]
    return [*found, ProfileWebhook(addon)] if addon.template_problems else found
