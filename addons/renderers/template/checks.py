"""What is wrong with a profile's template, or doubtful in any layer's values."""

import contextlib
import functools
from collections.abc import Iterator, Sequence
from typing import Any

from addons import cel
from addons.api import wire
from addons.api.configs import TEMPLATE_PATH, ProfileSpec, SourcesSpec, TemplateSpec, addon_in
from addons.api.errors import Unrenderable
from addons.core import limits, memo, objects
from addons.core.objects import Object
from addons.core.problems import FieldPath, Finding, Problem
from addons.renderers.template import enabling, slips
from addons.renderers.template.budget import EXHAUSTED, Budget
from addons.renderers.template.slips import EXPRESSION as EXPRESSION
from addons.renderers.template.variables import INPUTS, VARIABLES
from addons.sources.settings import Source, Sources
from addons.targets.renderer import AllProfiles

VALUES, _LABELS = TemplateSpec.values.key, TemplateSpec.secret_labels.key
_MOST_EXPRESSIONS = 256
_OUR_LABELS = "addons.internal/"
_REMEMBERED_LAYERS = 1024
# For each variable that is empty by default: its settings, and the field of `sources` that gives them.
_SOURCED = {
    "proxy": ((wire.HTTP_PROXY, wire.HTTPS_PROXY, wire.NO_PROXY), SourcesSpec.proxy.key),
    "trust": ((wire.CA_CERTS,), SourcesSpec.ca_certs.key),
}


def values_in(layer: Source) -> Object | None:
    return TemplateSpec(objects.dig(layer.obj, *map(str, layer.path))).values


def is_expression(value: Any) -> bool:
    return isinstance(value, dict) and value.keys() == {EXPRESSION}


def budget_after(layers: Sequence[Source]) -> Budget:
    """What is left for evaluating, once the layers are read and compiled. Raises `Unrenderable`."""
    budget = Budget()
    for layer in layers:
        values = values_in(layer)
        try:
            _pay(budget, values, is_template=layer.path != ("spec",))
        except cel.Exhausted:
            raise Unrenderable(layer.obj, (*layer.path, VALUES), EXHAUSTED) from None
    return budget


def _pay(budget: Budget, values: Any, *, is_template: bool) -> None:
    budget.layer(values)
    for _, text in _expressions(values, ()) if is_template else ():
        if isinstance(text, str):
            budget.compiling(text, VARIABLES)


def _template_problems(template: Object) -> Iterator[Problem]:
    spec = TemplateSpec(template)
    try:
        _pay(Budget(), spec.values, is_template=True)
    except cel.Exhausted:
        yield Problem((VALUES,), EXHAUSTED)
        return
    if excess := next(limits.excesses(template), None):
        yield excess
        return
    found = list(_expressions(spec.values, (VALUES,)))
    if len(found) > _MOST_EXPRESSIONS:
        yield Problem((VALUES,), f"has {len(found)} expressions, and the limit is {_MOST_EXPRESSIONS}")
        return
    yield from slips.mistyped(spec.values, (VALUES,))
    for path, text in found:
        if not isinstance(text, str):
            yield Problem(path, "must be a string; put the expression in quotes")
            continue
        try:
            cel.compiled(text, VARIABLES)
        except cel.Fault as fault:
            yield Problem(path, f"does not compile: {fault}")
    for key, value in spec.secret_labels.items():
        if not (objects.is_label_key(key) and objects.is_label_value(value)):
            yield Problem((_LABELS, key), "is not a valid label")
        elif key.startswith(_OUR_LABELS):
            yield Problem((_LABELS, key), f"labels under {_OUR_LABELS} are the controller's own")


def profile_problems(spec: Object) -> Iterator[Problem]:
    yield from enabling.problems(spec)
    yield from (each.under(*TEMPLATE_PATH) for each in _template_problems(ProfileSpec(spec).template.raw))


def providers_read(profile: Object) -> frozenset[str]:
    """The Cluster's references to the objects whose fields its expressions name."""
    return _providers_read(memo.same(profile["spec"]))


def layer_warnings(sources: Sources, profiles: AllProfiles) -> Iterator[Finding]:
    for layer in sources.layers:
        doubts, readers = _reviewed(memo.same(values_in(layer)), is_template=layer is not sources.layers[-1])
        unfed = [
            Problem(at, cause)
            for name, at in readers.items()
            if (cause := _unfed(name, layer, sources, profiles))
        ]
        yield from (Finding(layer.obj, each.under(*layer.path)) for each in (*doubts, *unfed))


@functools.lru_cache(_REMEMBERED_LAYERS)
def _reviewed(values: memo.Same[Any], *, is_template: bool) -> tuple[list[Problem], dict[str, FieldPath]]:
    """What is doubtful for any Cluster, and the first place that reads each variable of `_SOURCED`."""
    doubts = list(slips.foreign(values.value, (VALUES,)))
    found = list(_expressions(values.value, (VALUES,)))
    readers: dict[str, FieldPath] = {}
    if is_template:
        for path, text in found:
            for name in sorted(cel.compiled(text, VARIABLES).reads & _SOURCED.keys()):
                readers.setdefault(name, path)
    else:
        places = [path for path, _ in found] + [each.path for each in slips.mistyped(values.value, (VALUES,))]
        cause = f"{EXPRESSION} has no meaning in an AddonConfig, and is written as typed; use an AddonProfile"
        doubts += (Problem(path, cause) for path in places)
    return doubts, readers


@functools.lru_cache(_REMEMBERED_LAYERS)
def _providers_read(profile: memo.Same[Object]) -> frozenset[str]:
    spec, names = ProfileSpec(profile.value), set[str]()
    for text in (spec.enabled_if, *(text for _, text in _expressions(spec.template.values, ()))):
        with contextlib.suppress(cel.Fault):
            names |= cel.compiled(text, VARIABLES).reads if text and isinstance(text, str) else set()
    return frozenset(filter(None, (INPUTS[name].provider for name in names)))


def _unfed(variable: str, layer: Source, sources: Sources, profiles: AllProfiles) -> str | None:
    """A profile may well read a proxy that another gives to only some Clusters."""
    settings, field = _SOURCED[variable]
    if not sources.taken.keys().isdisjoint(settings):
        return None
    for profile in profiles():
        given = ProfileSpec.of(profile).template.sources
        if given.raw.get(field) or given.topology:
            return None
    addon = addon_in(layer.obj)
    return f"reads {variable}, which is empty: no profile of {addon} has sources.{field} or topology"


def _expressions(value: Any, path: FieldPath) -> Iterator[tuple[FieldPath, Any]]:
    if is_expression(value):
        yield (*path, EXPRESSION), value[EXPRESSION]
    elif isinstance(value, dict | list) and len(path) <= limits.DEEPEST:
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _expressions(inner, (*path, step))
