"""Observes and renders a target, which gives the case that the gates decide on."""

from addons.api.configs import ConfigStatus, TemplateSpec
from addons.api.errors import Unrenderable
from addons.api.wire import Part
from addons.controllers import config, generating
from addons.core.plan import Again, Plan, Stalled
from addons.delivery import steps
from addons.delivery.gate import Case, Doubt
from addons.delivery.observed import Observed
from addons.rollout.views import POLICIES
from addons.targets import profiles
from addons.targets.render import rendered
from addons.targets.target import Target


def of(target: Target, generation: Plan, *, leading: bool) -> Case:
    """`generation` is the plan for the config that its profiles give it."""
    observed, alone = _observed(target), left_alone(target)
    frozen = alone or target.pause or ""
    has_config = bool(target.config) and not awaits_config(target, generation)
    rendering, error = rendered(target) if has_config else (None, None)
    case = Case(
        target,
        observed,
        rendering,
        wanted=observed.revision_of(rendering) if rendering else None,
        error=error,
        doubt=_doubt(target, generation, error),
        frozen=frozen,
        delivers=has_config and not frozen,
        leading=leading,
    )
    return steps.with_install_state(case)


def left_alone(target: Target) -> str | None:
    return config.left_alone(target.addon, target.config, target.cluster, target.reader)


def awaits_config(target: Target, generation: Plan) -> bool:
    """A new or changed config is rendered by the next reconcile, which finds it as the server stored it."""
    return bool(generation.writes) and not generating.has_own_config(target)


def _observed(target: Target) -> Observed:
    addon = target.addon
    secret = addon.key(target.cluster_key, Part.VALUES)
    expected = ConfigStatus.of(target.config).secret_ref == secret.name
    observed = Observed(addon, target.cluster, target.reader, expected=expected)
    is_unknown = target.config and not (addon.model.adopts or observed.values or observed.foreign)
    if is_unknown and not _begins_with_its_secret(target):
        observed.look()
    return observed


def _begins_with_its_secret(target: Target) -> bool:
    """Whether its first write ever would create the values Secret, and so fail if the name is taken."""
    is_new = not ConfigStatus.of(target.config).raw.get("conditions")
    has_install = profiles.setters(target.profiles, (TemplateSpec.install.key,))
    return is_new and not (has_install or target.is_absent or target.reader.all(POLICIES))


def _doubt(target: Target, generation: Plan, error: Unrenderable | None) -> Doubt | None:
    if isinstance(generation.outcome, Stalled):
        return Doubt(str(generation.outcome.cause))
    if isinstance(generation.outcome, Again) or awaits_config(target, generation):
        return Doubt("its generated config is not up to date", is_passing=True)
    if not target.config and target.profiles:
        # Profiles give it another as soon as that one has gone.
        return Doubt("its config is being deleted")
    return Doubt(str(error)) if error else None
