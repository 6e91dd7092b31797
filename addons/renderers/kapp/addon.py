"""kapp-controller, as an `Addon`."""

import functools
from collections.abc import Callable

from addons.api.wire import SETTING_ANNOTATIONS
from addons.core.objects import Object
from addons.renderers.kapp import checks, values, wire
from addons.renderers.kapp.tanzu import Tanzu
from addons.targets.addon import Addon

_VALUE_NAMES = {path[-1] for path in wire.VALUE_PATHS} | {
    "packagingGlobalNamespace",
    "coreDNSIP",
    "updateStrategy",
}


def addon(
    *,
    honor_skip_tls_verify: bool = False,
    honored_on: Callable[[Object], bool] | None = None,
) -> Addon:
    tanzu = Tanzu(honor_skip_tls_verify=honor_skip_tls_verify, honored_on=honored_on)
    return Addon(
        name="kapp-controller",
        config_kind=wire.CONFIG,
        profile_kind=wire.PROFILE,
        render=functools.partial(values.render, tanzu),
        cluster_fields=(("clusterNetwork", "services"),),
        settings_path=wire.SETTINGS_PATH,
        spec_problems=checks.spec_problems,
        config_warnings=checks.toleration_warnings,
        value_names=frozenset({*_VALUE_NAMES, *SETTING_ANNOTATIONS}),
        neighbour=tanzu,
    )
