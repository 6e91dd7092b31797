"""A change that waits for another addon, which may never come."""

import pytest

from addons.api import wire
from addons.controllers.rollout import RolloutController
from addons.core import objects
from addons.report import rollout_status
from tests.support import fleet
from tests.support.charts import CANARY, MODELS, OTHER, UP, ChartFleet, chart
from tests.support.templated import config_of

THIRD = fleet.cluster("third") | UP
CLUSTERS = (CANARY, OTHER, THIRD)


def chain(version):
    return [
        chart("cni", version),
        chart("mesh", version, dependsOn=["cni"]),
        chart("app", version, dependsOn=["mesh"]),
    ]


def pin(made, cluster, value=wire.SKIP, addon="cni"):
    config = made.find(config_of(cluster, addon))
    made.put(objects.with_annotations(config, {wire.ROLLOUT_ANNOTATION: value}), seconds=60)


def blocked(made):
    """The addons for which the alert fires."""
    (controller,) = (each for each in made.running if isinstance(each, RolloutController))
    found = made.process.step(controller, objects.key(made.rollout)).plan.result.addons
    return [each.addon for each in found if each.is_blocked]


def test_a_pin_leaves_out_all_that_wait_for_it_until_it_is_removed():
    made = ChartFleet(*chain("1.0.0"), clusters=CLUSTERS, timeout="30s")
    pin(made, OTHER)
    made.put(*chain("2.0.0"), seconds=60)
    assert made.runs("app", CLUSTERS) == ["2.0.0", "1.0.0", "2.0.0"]
    reason, message = made.verdict
    assert reason == "ClustersHeld" and "waits for mesh" in message
    assert rollout_status.of(MODELS, made.snapshot(), "r", only=["app"]).reason == "ClustersHeld"
    pin(made, OTHER, None)
    assert (made.verdict[0], made.runs("app", CLUSTERS)) == ("Complete", ["2.0.0"] * 3)


def test_a_canary_that_waits_for_a_pinned_addon_vouches_for_nothing():
    made = ChartFleet(*chain("1.0.0")[:2], timeout="30s")
    pin(made, CANARY)
    made.put(chart("cni", "2.0.0", name="own", priority=1, labels={"ring": "canary"}), chain("2.0.0")[1])
    assert (made.verdict[0], made.runs("mesh")) == ("NoCanary", ["1.0.0", "1.0.0"])


@pytest.mark.parametrize(
    ("value", "rollout", "expected"),
    [
        ("slow", {"addons": ["mesh"]}, ["mesh"]),
        ("slow", {"timeout": "1h"}, []),
        ("bad", {"timeout": "1h"}, ["mesh"]),
    ],
)
def test_the_wait_is_blocked_unless_a_rollout_is_bringing_the_other_addon_on(value, rollout, expected):
    made = ChartFleet(*chain("1.0.0")[:2], **rollout)
    made.put(chart("cni", "2.0.0", value), chain("2.0.0")[1])
    assert (made.runs("mesh"), blocked(made)) == (["1.0.0", "1.0.0"], expected)
