"""kapp-controller's kinds, with its renderer."""

import functools
from collections.abc import Callable

from addons.api.wire import SETTING_ANNOTATIONS
from addons.core.objects import Object
from addons.renderers.kapp import checks, values, wire
from addons.renderers.kapp.tanzu import Tanzu
from addons.targets.model import DedicatedKinds
from addons.targets.renderer import Renderer

_VALUE_NAMES = {path[-1] for path in wire.VALUE_PATHS} | {
    "packagingGlobalNamespace",
    "coreDNSIP",
    "updateStrategy",
}


def model(
    *,
    honor_skip_tls_verify: bool = False,
    honored_on: Callable[[Object], bool] | None = None,
) -> DedicatedKinds:
    tanzu = Tanzu(honor_skip_tls_verify=honor_skip_tls_verify, honored_on=honored_on)
    renderer = Renderer(
        render=functools.partial(values.render, tanzu),
        cluster_fields=(("clusterNetwork", "services"),),
        settings_path=wire.SETTINGS_PATH,
        spec_problems=checks.spec_problems,
        config_warnings=checks.toleration_warnings,
        value_names=frozenset({*_VALUE_NAMES, *SETTING_ANNOTATIONS}),
    )
    return DedicatedKinds(
        addon="kapp-controller",
        config_kind=wire.CONFIG,
        profile_kind=wire.PROFILE,
        renderer=renderer,
        neighbour=tanzu,
    )
