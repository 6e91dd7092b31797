"""The kinds that all other addons share, with the renderer of templates."""

from collections.abc import Iterable

from addons.api import wire
from addons.renderers.template import checks, values
from addons.targets.model import SharedKinds
from addons.targets.renderer import Renderer


def model(*, taken: Iterable[str]) -> SharedKinds:
    renderer = Renderer(
        render=values.render,
        cluster_fields=None,
        layer_warnings=checks.layer_warnings,
        template_problems=checks.template_problems,
        require_affordable=checks.budget_after,
    )
    return SharedKinds(
        config_kind=wire.ADDON_CONFIG,
        profile_kind=wire.ADDON_PROFILE,
        renderer=renderer,
        taken=frozenset(taken),
    )
