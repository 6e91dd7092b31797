"""Approving, pinning and following one addon of several."""

import pytest

from addons.api import wire
from addons.core import objects
from addons.core.problems import UserError
from addons.report import rollout_status
from addons.rollout import requests, status
from tests.rollout.test_failures import APPROVED, HEALTHY, Checked, cluster
from tests.rollout.test_several_addons import CANARY, OTHER
from tests.support import fleet
from tests.support.charts import ChartFleet, chart
from tests.support.offline import KAPP, TEMPLATED
from tests.support.templated import config_of, profile

NEVER = {"cluster": {"condition": "Never"}, "addons": ["b"]}


def two(**spec):
    return Checked({"v": 1}, profile("b", {"v": 1}, addon="b"), **{"failing": ""} | spec)


def edit_both(made):
    made.put(profile("p", {"v": 2}), profile("b", {"v": 2}, addon="b"))


def approve(made, *named):
    patch, done = requests.approve(made.get(made.rollout), named)
    made.put(objects.with_annotations(made.get(made.rollout), patch["metadata"]["annotations"]))
    return done.splitlines()


def mark(made, its, value=wire.SKIP):
    made.put(objects.with_annotations(made.get(config_of(its)), {wire.ROLLOUT_ANNOTATION: value}))


def seen(made, *only):
    return rollout_status.of([KAPP, TEMPLATED], made.world, "r", only=only)


def test_one_addon_is_approved_and_the_other_waits():
    made = two(waves=APPROVED)
    edit_both(made)
    assert seen(made).message == "app, b: wave rest is waiting for approval."
    with pytest.raises(UserError, match="'c' is not waiting for approval; these are: app, b"):
        approve(made, "b", "c")
    assert approve(made, "b") == [
        "wave rest approved",
        "  releases b to 1 cluster of wave rest",
        "  still waiting: app to 1 cluster of wave rest",
    ]
    assert (made.has(), made.has("b")) == ([2, 1], [2, 2])
    assert [seen(made, name).reason for name in ("app", "b")] == ["AwaitingApproval", "Complete"]


def test_an_approval_releases_what_it_names_and_no_addon_that_is_still_on_its_canary():
    made = two(waves=APPROVED, checks=[HEALTHY, NEVER])
    edit_both(made)
    assert seen(made).notes[0].startswith("b: wave canary is waiting for")
    assert approve(made)[1:] == ["  releases app to 1 cluster of wave rest"]
    rollout = made.get(made.rollout)
    made.put(rollout | {"spec": rollout["spec"] | {"checks": [HEALTHY]}})
    assert (made.reason, made.has(), made.has("b")) == ("AwaitingApproval", [2, 2], [2, 1])


@pytest.mark.parametrize("second", [approve, Checked.approve], ids=["command", "kubectl"])
def test_a_second_approval_keeps_the_first(second):
    made = two(waves=[APPROVED[0], APPROVED[1] | {"window": {"cron": "0 22 * * *", "duration": "1h"}}])
    edit_both(made)
    assert approve(made, "b")[1].endswith("once its window opens at 2030-01-01T22:00:00Z")
    second(made)
    assert {seen(made, name).reason for name in ("app", "b")} == {"WaitingForWindow"}


def test_an_approval_that_names_no_addon_is_for_all():
    made = two(waves=APPROVED)
    edit_both(made)
    made.annotate(wire.APPROVAL_PREFIX + "rest", repr(made.world.clock.now))
    assert made.has() == made.has("b") == [2, 2]


def test_status_shows_only_addons_in_use():
    made = two()
    assert {each.addon for each in seen(made).waves} == {"app", "b"}
    assert {each.addon for each in seen(made, "b").waves} == {"b"}
    assert "kapp" not in str(made.get(made.rollout)["status"])
    with pytest.raises(UserError, match="no addon 'kapp-controller' on any cluster; it has app, b"):
        seen(made, "kapp-controller")


@pytest.mark.parametrize(
    ("version", "said"),
    [("1.1.0", "from version 1.1.0 to 1.0.0"), ("1.0.0", "to its earlier values at version 1.0.0")],
)
def test_a_rollback_names_the_chart_version(version, said):
    made = ChartFleet(chart("a"), onFailure="Rollback")
    made.put(chart("a", version, "bad"))
    assert made.verdict[1].startswith(f"a: rolled back {said} because fleet/canary failed")


def test_a_pinned_addon_keeps_its_values_and_the_other_goes_on():
    made = two()
    mark(made, OTHER)
    edit_both(made)
    assert (made.reason, made.has(), made.has("b")) == ("ClustersHeld", [2, 1], [2, 2])
    assert "other (its config is skipped)" in status.reported(made.get(made.rollout))["message"]
    ready = fleet.condition(made.get(config_of(OTHER)))["message"]
    assert ready.endswith("it is pinned: its config has the annotation addons.internal/rollout=skip.")
    mark(made, OTHER, None)
    assert (made.reason, made.has()) == ("Complete", [2, 2])


def test_a_pinned_canary_vouches_for_nothing():
    made = two()
    mark(made, CANARY)
    edit_both(made)
    assert (made.reason, made.has(), made.has("b")) == ("NoCanary", [1, 1], [2, 2])


@pytest.mark.parametrize(
    ("on_failure", "reason", "left"), [("Halt", "Halted", "bad"), ("Rollback", "RolledBack", 1)]
)
def test_a_pin_hides_no_failure_and_stops_no_rollback(on_failure, reason, left):
    second = objects.with_metadata(cluster("second"), labels={"ring": "canary"})
    waves = [APPROVED[0] | {"maxUpdating": 2}, {"name": "rest"}]
    made = Checked({"v": 1}, second, waves=waves, onFailure=on_failure)
    made.edit({"v": "bad"})
    mark(made, CANARY)
    mark(made, second)
    made.time_out()
    assert (made.reason, made.has(), made.values("second")) == (reason, [left, 1], {"v": left})


def test_a_pinned_cluster_takes_a_fix_only_once_it_has_failed():
    made = Checked({"v": 1})
    made.edit({"v": "bad"})
    mark(made, CANARY)
    made.edit({"v": 2})
    assert made.has() == ["bad", 1]
    made.time_out()
    assert made.has() == [2, 1]


def test_immediate_on_a_config_is_ignored_and_says_so():
    made = Checked({"v": 1})
    mark(made, OTHER, wire.IMMEDIATE)
    made.edit({"v": "bad"})
    made.time_out()
    assert (made.reason, made.has()) == ("Halted", ["bad", 1])
    made.edit({"v": 1})
    assert "immediate goes on the Cluster" in fleet.condition(made.get(config_of(OTHER)))["message"]


def test_immediate_on_the_cluster_overrides_a_pin():
    made = two(paused=True)
    mark(made, OTHER)
    made.put(objects.with_annotations(made.get(OTHER), {wire.ROLLOUT_ANNOTATION: wire.IMMEDIATE}))
    made.edit({"v": 2})
    assert made.has() == [1, 2]
