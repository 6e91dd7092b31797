"""The kinds that all other addons share, with the renderer of templates."""

from collections.abc import Iterable

from addons.api import wire
from addons.renderers.template import checks, enabling, values
from addons.targets.model import SharedKinds
from addons.targets.renderer import Renderer


def model(*, taken: Iterable[str]) -> SharedKinds:
    renderer = Renderer(
        render=values.render,
        cluster_fields=None,
        layer_warnings=checks.layer_warnings,
        profile_problems=checks.profile_problems,
        is_enabled=enabling.is_enabled,
        providers_read=checks.providers_read,
        require_affordable=checks.budget_after,
    )
    return SharedKinds(
        config_kind=wire.ADDON_CONFIG,
        profile_kind=wire.ADDON_PROFILE,
        renderer=renderer,
        taken=frozenset(taken),
    )
