"""A whole render has one budget, whatever it is spent on."""

import tracemalloc

import pytest

from addons.api.errors import Unrenderable
from addons.cel import functions
from addons.manifests import portable
from addons.preview import forecast
from addons.renderers.template import budget, checks
from tests.support import fleet, offline
from tests.support.templated import PROXY_SOURCE, cel, config_of, profile

ONE = fleet.cluster("one")
PROXY = fleet.secret("corp-proxy", data={"httpsProxy": "http://operator:hunter2@proxy.example:3128"})


def looping(condition="true"):
    """About 80,000 steps."""
    return cel("[0,1,2,3,4,5,6,7,8,9].all(x, " * 4 + "true" + ")" * 4 + f" && {condition}")


def fields(count, value=1, prefix="k"):
    return {f"{prefix}{n}": value for n in range(count)}


def nested(value, depth):
    return nested({"a": value}, depth - 1) if depth else value


def result(*contents):
    [found] = forecast.forecast([offline.TEMPLATED], offline.world(ONE, *contents)).configs
    return found.result


OWN = config_of(ONE, values={})
LONG_LIST = cel("size([" + "1," * 2000 + "])")
COSTLY = {
    "many expressions": [profile("p", fields(256, looping()))],
    "many layers": [profile(f"p{n}", {f"k{n}": looping()}) for n in range(4)],
    "the second evaluation": [
        PROXY,
        profile("p", fields(2, looping("proxy.https != ''")), sources=PROXY_SOURCE),
    ],
    "compiling": [OWN, profile("p", fields(256, LONG_LIST))],
    "compiling what is overridden": [OWN, *(profile(f"p{n}", fields(4, LONG_LIST)) for n in range(3))],
    "a large result": [profile("p", {"a": cel("'" + "a" * 4000 + "'.split('').map(x, [x, x, x])")})],
    "a team's fields": [config_of(ONE, values=fields(20_000))],
}


@pytest.mark.parametrize("contents", COSTLY.values(), ids=COSTLY)
def test_a_render_stops_when_its_steps_are_spent(contents, monkeypatch):
    meters = []
    monkeypatch.setattr(checks, "Budget", lambda: meters.append(budget.Budget()) or meters[-1])
    # Nothing may work on a meter of its own.
    monkeypatch.setattr(functions.Meter.__init__, "__defaults__", (0,))
    found = result(*contents)
    assert (found.reason, found.rendering) == ("InvalidInput", None)
    assert "the values for one Cluster take more than 250,000 steps" in found.message
    # The last charge may be for compiling one whole expression.
    assert -60_000 < min(meter.left for meter in meters) < 0


def test_two_costly_expressions_fit_if_neither_reads_a_password():
    assert result(profile("p", fields(2, looping()))).rendering.values == "k0: true\nk1: true\n"


def test_a_large_real_profile_fits():
    written = nested(fields(3000, "registry.example/image:v1.2.3"), 3)
    written |= fields(256, cel("cluster.metadata.name + proxy.https"), "e")
    assert result(PROXY, profile("p", written, sources=PROXY_SOURCE)).rendering


def test_what_was_compiled_before_costs_the_same():
    layers = [checks.Source(profile("p", {"a": cel("'only here' + '!'")}), ("spec", "template"))]
    assert checks.budget_after(layers).left == checks.budget_after(layers).left


def test_a_profile_that_no_cluster_could_afford_is_refused_alone():
    [problem] = checks.profile_problems({"template": {"values": fields(256, LONG_LIST)}})
    assert (problem.path, problem.cause) == (("spec", "template", "values"), budget.EXHAUSTED)
    with pytest.raises(Unrenderable, match="250,000 steps"):
        checks.budget_after([checks.Source(profile("p", {}), ("spec", "template"))] * 500)


def test_indentation_is_bounded_while_the_yaml_is_built():
    written = nested("a\n" * 100_000, 90)
    assert "over 1,048,576 bytes of YAML" in result(config_of(ONE, values=written)).message
    tracemalloc.start()
    try:
        with pytest.raises(portable.TooLong):
            portable.dump(written, 2**20)
        # The whole text would be 18 MB.
        assert tracemalloc.get_traced_memory()[1] < 2**22
    finally:
        tracemalloc.stop()
