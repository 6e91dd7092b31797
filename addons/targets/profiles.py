"""Which profiles select a Cluster, and the spec that they add up to."""

import dataclasses
import functools
import hashlib
import itertools
import json
from collections.abc import Sequence

from addons.api import nulls, schema, wire
from addons.api.configs import TEMPLATE_PATH, ProfileSpec
from addons.api.errors import Unrenderable
from addons.api.wire import Part
from addons.core import memo, objects, selectors
from addons.core.objects import Key, Object
from addons.core.problems import FieldPath, Finding, Problem
from addons.core.reader import Reader
from addons.sources.settings import Source, Sources
from addons.targets import selection
from addons.targets.addon import Addon

_REMEMBERED_STACKS = 32
_Stack = memo.Same[Sequence[Object]]


def selecting(addon: Addon, cluster: Object, reader: Reader) -> list[Object]:
    """The profiles that take part on a Cluster, weakest first."""
    matched = matching(addon, cluster, reader)
    return [each for each in matched if is_enabled(addon, each, cluster, reader) is not False]


def is_enabled(addon: Addon, profile: Object, cluster: Object, reader: Reader) -> bool | None:
    """None if its `enabledIf` fails or waits. It then takes part, and so the Cluster gets the error."""
    if not ProfileSpec.of(profile).enabled_if:
        return True
    config = reader.get(addon.views.configs, addon.key(objects.key(cluster), Part.GENERATED))
    sources = Sources((config or {}) | {"spec": {}}, cluster, reader, ())
    try:
        _require_sound_spec(addon, profile)
        return addon.model.renderer.is_enabled(profile, cluster, sources)
    except Unrenderable:
        return None


def matching(addon: Addon, cluster: Object, reader: Reader) -> list[Object]:
    """The profiles whose selectors match a Cluster, weakest first."""
    likely = selection.profiles_for(cluster, reader.store(addon.views.profiles), addon.name, reader)
    found = [each for each in likely if selects(addon, each, cluster, reader)]
    return sorted(found, key=lambda profile: (ProfileSpec.of(profile).priority, objects.name(profile)))


def shapes(addon: Addon, reader: Reader) -> list[selection.Shape]:
    """Empty if it has no profile."""
    return selection.shapes(reader.store(addon.views.profiles), addon.name)


def selects(addon: Addon, profile: Object, cluster: Object, reader: Reader) -> bool:
    if addon.neighbour.manages(cluster) or objects.is_deleting(profile):
        return False
    spec = ProfileSpec.of(profile)
    return match(spec.cluster_selector, spec.namespace_selector, cluster, reader)


def match(cluster_selector: Object, namespace_selector: Object, cluster: Object, reader: Reader) -> bool:
    """Whether a Cluster's labels satisfy the first selector, and its namespace's the second."""
    if not selectors.matches(cluster_selector, objects.labels(cluster)):
        return False
    if not namespace_selector:
        return True
    key = Key("", objects.namespace(cluster))
    # A new namespace may not have reached the cache yet. Offline there may be no manifest for it at all.
    namespace = reader.get(selection.NAMESPACES, key) or reader.live(selection.NAMESPACES, key)
    return selectors.matches(namespace_selector, selection.namespace_labels(key.name, namespace))


def _stack(profiles: Sequence[Object]) -> _Stack:
    return memo.Same(profiles, tuple(id(each["spec"]) for each in profiles))


def digest(profiles: Sequence[Object]) -> str:
    """Of their specs, in order."""
    return _digest(_stack(profiles))


@functools.lru_cache(_REMEMBERED_STACKS)
def _digest(stack: _Stack) -> str:
    text = json.dumps([each["spec"] for each in stack.value], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[: wire.ID_LENGTH]


def spec(addon: Addon, profiles: Sequence[Object], reader: Reader) -> Object:
    """The profiles' templates, layered and then defaulted. Raises `Unrenderable`."""
    layered, result, faults = _added_up(addon, _stack(profiles))
    refusal = addon.neighbour.refusal(layered, reader)
    for problem in [refusal] if refusal else faults:
        setter = setters(profiles, problem.path[:1])[0]
        raise Unrenderable(setter, (*_root(setter), *problem.path), problem.cause)
    return result


@functools.lru_cache(_REMEMBERED_STACKS)
def _added_up(addon: Addon, stack: _Stack) -> tuple[Object, Object, list[Problem]]:
    addon.model.renderer.require_affordable([fields(each) for each in stack.value])
    layered: Object = {}
    for profile in stack.value:
        require_sound(addon, profile)
        layered = _layer(layered, _template(profile), addon.model.spec_schema)
    result: Object = schema.with_defaults(layered, addon.model.spec_schema)
    return layered, result, schema.validate(result, addon.model.spec_schema)


def require_sound(addon: Addon, layer: Object) -> None:
    for problem in (
        nulls.blanks(layer["spec"], addon.model.profile_kind)
        if addon.model.profile_kind.describes(layer)
        else ()
    ):
        raise Unrenderable(layer, problem.path, problem.cause)
    require_valid_selectors(layer)
    if addon.model.profile_kind.describes(layer):
        _require_sound_spec(addon, layer)


def _require_sound_spec(addon: Addon, profile: Object) -> None:
    if problem := _first_problem(addon, memo.same(profile["spec"])):
        raise Unrenderable(profile, problem.path, problem.cause)


@functools.lru_cache(_REMEMBERED_STACKS)
def _first_problem(addon: Addon, spec: memo.Same[Object]) -> Problem | None:
    return next(iter(addon.model.renderer.profile_problems(spec.value)), None)


def require_valid_selectors(profile: Object) -> None:
    if problem := selection.invalid_selector(profile):
        raise Unrenderable(profile, problem.path, problem.cause)


def as_layer(addon: Addon, config: Object) -> Object:
    """A config as the strongest layer. The server hides whether a default was written out, so none counts."""
    defaults = schema.with_defaults({}, addon.model.spec_schema)
    written = _unlike(objects.pick(config["spec"], addon.model.spec_schema["properties"]), defaults)
    return config | {"spec": memo.shared(written)}


def _unlike(fields: Object, defaults: Object) -> Object:
    return {
        name: _unlike(value, defaults[name]) if isinstance(defaults.get(name), dict) else value
        for name, value in fields.items()
        if value != defaults.get(name)
    }


def fields(layer: Object) -> Source:
    return Source(layer, _root(layer))


def _root(layer: Object) -> tuple[str, ...]:
    """Where a profile, or a config that is laid over profiles, has its fields."""
    return TEMPLATE_PATH if ProfileSpec.cluster_selector.key in layer["spec"] else ("spec",)


def _template(layer: Object) -> Object:
    return objects.dig(layer, *_root(layer)) or {}


def _layer(under: Object, over: Object, described: Object) -> Object:
    result = dict(under)
    for field, value in over.items():
        inner = objects.dig(described, "properties", field) or {}
        # An empty map of the user's own keys says "none", as a nodeSelector does, which a merge would lose.
        clears = not value and "additionalProperties" in inner
        merges = isinstance(value, dict) and isinstance(under.get(field), dict) and not clears
        result[field] = _layer(under[field], value, inner) if merges else value
    return result


def setters(profiles: Sequence[Object], path: FieldPath) -> list[Object]:
    """The profiles that set a field of the spec, strongest first."""
    return [each for each in reversed(profiles) if value_in(each, path) is not None]


def place(config: Object, path: FieldPath, layers: Sequence[Object]) -> tuple[Object, FieldPath]:
    """The layer that set a field of a config, and where."""
    # A list is set whole, by one layer.
    field = tuple(itertools.takewhile(lambda step: isinstance(step, str), path[1:]))
    if path[:1] == ("spec",) and (found := setters(layers, field)):
        return found[0], (*_root(found[0]), *path[1:])
    return config, path


def at_source(finding: Finding, layers: Sequence[Object]) -> Finding:
    obj, path = place(finding.obj, finding.problem.path, layers)
    return Finding(obj, dataclasses.replace(finding.problem, path=path), finding.missing)


def value_in(profile: Object, path: FieldPath) -> object:
    return objects.dig(_template(profile), *map(str, path))
