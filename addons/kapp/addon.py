"""What this addon registers with a manager."""

from addons.core.admission import Webhook
from addons.core.controller import Controller
from addons.kapp import admission, controller, profile_controllers
from addons.kapp.options import Options


def controllers(options: Options, *, sharded: bool = False) -> list[Controller]:
    # A shard sees part of the fleet, so its counts would be wrong, and would fight with the other shards'.
    counting = [] if sharded else [profile_controllers.ProfileStatusController()]
    return [controller.ConfigController(options), profile_controllers.GeneratedConfigController(), *counting]


def webhooks(options: Options) -> list[Webhook]:
    return [admission.ConfigWebhook(options)]
