"""The kinds that all other addons share, with the renderer of templates."""

from collections.abc import Iterable

from addons.core.objects import Kind
from addons.renderers.template import checks, values
from addons.targets.model import SharedKinds
from addons.targets.renderer import Renderer

CONFIG = Kind("addons.internal", "AddonConfig", "v1alpha1")
PROFILE = Kind("addons.internal", "AddonProfile", "v1alpha1", namespaced=False)


def model(*, taken: Iterable[str]) -> SharedKinds:
    renderer = Renderer(
        render=values.render,
        cluster_fields=None,
        layer_warnings=checks.layer_warnings,
        template_problems=checks.template_problems,
        require_affordable=checks.budget_after,
    )
    return SharedKinds(
        config_kind=CONFIG,
        profile_kind=PROFILE,
        renderer=renderer,
        taken=frozenset(taken),
    )
