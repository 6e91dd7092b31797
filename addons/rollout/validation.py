"""What is wrong with an AddonRollout's spec, though the API server has taken it."""

from collections.abc import Iterator, Sequence

from addons.api import nulls, wire
from addons.api.rollouts import RolloutSpec
from addons.core import selectors
from addons.core.objects import Object
from addons.core.problems import Problem
from addons.rollout import checks, policy, windows
from addons.targets import selection

# For each label, the values that a Cluster may have. None stands for no such label.
_Choices = dict[str, frozenset[str | None]]
# Stands for every value that no selector names. No label can have it.
_OTHER = "*"


def problems(written: Object) -> Iterator[Problem]:
    spec = RolloutSpec(written)
    if blanks := list(nulls.blanks(written, wire.ROLLOUT)):
        yield from blanks
        return
    yield from selection.selector_problems(written)
    for index, wave in enumerate(spec.waves):
        for problem in selectors.problems(wave.cluster_selector):
            yield problem.under("spec", "waves", index, "clusterSelector")
        if (window := policy.window_of(wave.window)) and (fault := windows.problem(window)):
            yield fault.under("spec", "waves", index, "window")
    yield from _unreachable(spec)
    yield from checks.problems(spec)


def _unreachable(spec: RolloutSpec) -> Iterator[Problem]:
    """The waves that no labels could put a Cluster in. Their soak and their approval would guard nothing."""
    waves = spec.waves
    scope = _asked(spec.cluster_selector)
    asked = [_asked(each.cluster_selector) for each in waves]
    anything = _anything([scope, *asked])
    in_scope = _narrowed(anything, scope)
    for index, wave in enumerate(waves):
        # A last wave for whatever is left is a precaution, even where nothing can be.
        if index == len(waves) - 1 and not asked[index] and all(asked[:index]):
            continue
        left = _narrowed(in_scope, asked[index])
        cause = "" if all(left.values()) else "no labels satisfy both its selector and spec.clusterSelector"
        for earlier, its in zip(waves[:index], asked, strict=False):
            if not cause and not all((left := _without(left, its)).values()):
                cause = f"wave {earlier.name} comes first and leaves it none; reorder them, or narrow that"
        if cause:
            yield Problem(("spec", "waves", index), f"wave {wave.name} can never have a Cluster: {cause}")


def _asked(selector: Object) -> list[Object]:
    return [each for _, each in selectors.requirements(selector)]


def _anything(groups: Sequence[list[Object]]) -> _Choices:
    # A label that nobody asks about, so that even selectors that ask nothing have choices to run out of.
    choices: _Choices = {"": frozenset([None])}
    for group in groups:
        for each in group:
            known = choices.get(each["key"], frozenset([None, _OTHER]))
            choices[each["key"]] = known.union(each.get("values", ()))
    return choices


def _narrowed(choices: _Choices, asked: list[Object]) -> _Choices:
    result = dict(choices)
    for each in asked:
        key = each["key"]
        result[key] = frozenset(value for value in result[key] if selectors.holds(each, value))
    return result


def _without(choices: _Choices, asked: list[Object]) -> _Choices:
    """What a selector leaves. Where that turns on several labels at once, it is taken to leave all."""
    taken = _narrowed(choices, asked)
    match [key for key in choices if taken[key] != choices[key]]:
        case []:
            return dict.fromkeys(choices, frozenset())
        case [key]:
            return choices | {key: choices[key] - taken[key]}
    return choices
