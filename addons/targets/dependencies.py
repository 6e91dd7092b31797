"""The graph that `dependsOn` makes of one Cluster's addons."""

from collections.abc import Iterator, Sequence

from addons.api.configs import TEMPLATE_PATH, ProfileSpec, TemplateSpec
from addons.api.errors import Unrenderable
from addons.api.wire import Reason
from addons.core import objects, spelling
from addons.targets import binding, profiles
from addons.targets.addon import Addon, addons_in_use
from addons.targets.model import ConfigModel
from addons.targets.target import Target

_FIELD = TemplateSpec.depends_on.key


def names(target: Target) -> list[str]:
    return target.template_with(_FIELD).depends_on


def of(target: Target, models: Sequence[ConfigModel]) -> Iterator[Target]:
    for name in names(target):
        yield from (_beside(target, Addon(name, each)) for each in models if each.serves(name))


def dependents(target: Target) -> Iterator[Target]:
    """Whichever addons a command was asked about."""
    model = target.addon.model
    for name in sorted(filter(model.serves, model.mentioned(target.reader))):
        if target.addon.name in _may_name(other := _beside(target, Addon(name, model))):
            yield other


def _may_name(target: Target) -> list[str]:
    if not target.is_undecided:
        return names(target)
    return [name for each in target.profiles for name in ProfileSpec.of(each).template.depends_on]


def require_sound(target: Target, models: Sequence[ConfigModel]) -> None:
    """Raise `Unrenderable` for a cycle, or a dependency that the Cluster lacks."""
    here = objects.title(target.cluster)
    if cycle := _cycle([target], models, set()):
        raise _error(target, cycle[1], f"makes a cycle on {here}: {' -> '.join(cycle)}", Reason.INVALID_INPUT)
    for each in () if target.is_absent else of(target, models):
        name = each.addon.name
        if each.is_absent:
            cause = f"{name} is to be Absent from {here}; make {target.addon.name} Absent too, or remove this"
            raise _error(target, name, cause, Reason.INVALID_INPUT)
        if not (each.config or each.profiles):
            known = [addon.name for addon in addons_in_use(models, target.reader)]
            hint = "" if name in known else spelling.suggestion(name, known)
            cause = f"no profile or config gives {here} the addon {name}{hint}"
            raise _error(target, name, cause, Reason.MISSING_REFERENCE)


def _cycle(path: list[Target], models: Sequence[ConfigModel], seen: set[str]) -> list[str]:
    """The way from the first of the path back to itself, if there is one."""
    for each in of(path[-1], models):
        name = each.addon.name
        if name == path[0].addon.name:
            return [*(step.addon.name for step in path), name]
        if name not in seen:
            seen.add(name)
            if found := _cycle([*path, each], models, seen):
                return found
    return []


def _beside(target: Target, addon: Addon) -> Target:
    config = binding.cluster_to_config(addon, target.cluster_key, target.reader)
    return Target(addon, target.cluster, config or {}, target.reader)


def _error(target: Target, name: str, cause: str, reason: Reason) -> Unrenderable:
    profile = profiles.setters(target.profiles, (_FIELD,))[0]
    return Unrenderable(profile, (*TEMPLATE_PATH, _FIELD, names(target).index(name)), cause, reason)
