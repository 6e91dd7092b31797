"""Every addon that AddonProfiles describe, as one family."""

from collections.abc import Iterable

from addons.core.objects import Kind
from addons.renderers.template import checks, values
from addons.targets.addon import Addon

CONFIG = Kind("addons.internal", "AddonConfig", "v1alpha1")
PROFILE = Kind("addons.internal", "AddonProfile", "v1alpha1", namespaced=False)


def addon(*, taken: Iterable[str]) -> Addon:
    return Addon(
        name="",
        config_kind=CONFIG,
        profile_kind=PROFILE,
        render=values.render,
        cluster_fields=None,
        layer_warnings=checks.layer_warnings,
        template_problems=checks.template_problems,
        require_affordable=checks.budget_after,
        adopts=False,
        taken=frozenset(taken),
    )
