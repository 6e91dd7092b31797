"""`spec.enabledIf`, by which a profile takes part on only some of the Clusters that it selects."""

from collections.abc import Iterator

from addons import cel
from addons.api.configs import ProfileSpec
from addons.core.objects import Object
from addons.core.problems import Problem
from addons.renderers.template.budget import Budget
from addons.renderers.template.facts import Facts
from addons.renderers.template.variables import INPUTS, VARIABLES
from addons.sources.settings import Source, Sources

_PATH = ("spec", ProfileSpec.enabled_if.key)


def problems(spec: Object) -> Iterator[Problem]:
    if not (text := ProfileSpec(spec).enabled_if):
        return
    try:
        reads = cel.compiled(text, VARIABLES).reads
    except cel.Fault as fault:
        yield Problem(_PATH, f"does not compile: {fault}")
        return
    for name in sorted(each for each in reads if not INPUTS[each].selects):
        yield Problem(
            _PATH, f"cannot read {name}, since it may read no Secret, and nothing that profiles give"
        )


def is_enabled(profile: Object, cluster: Object, sources: Sources) -> bool:
    """Raises `Unrenderable`, for a profile that is sound but whose expression fails."""
    facts, at = Facts(cluster, sources, Budget()), Source(profile, _PATH)
    # Either answer would be a guess at what the cluster gets.
    value, _ = facts.answer(ProfileSpec.of(profile).enabled_if, at, stub=None)
    if not isinstance(value, bool):
        raise facts.error(at, "must give true or false")
    return value
