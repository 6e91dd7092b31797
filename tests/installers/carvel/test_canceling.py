"""When a deploy is canceled, when that is lifted, and what is reported meanwhile."""

import pytest

from addons.controllers import parts
from addons.core import objects
from addons.core.objects import with_metadata
from addons.delivery import steps
from addons.delivery.gate import Case
from addons.delivery.observed import Observed
from addons.sandbox.api import ref
from addons.targets.target import Target
from tests.support import carvel, fleet, offline
from tests.support.carvel import FAILED, RECONCILING, STOPPED, SUCCEEDED
from tests.support.offline import KAPP

CLUSTER = offline.stored(fleet.cluster("one"))
CONFIG = fleet.config_for(CLUSTER, carvel.spec(), owned=True)
INSTALL, APP = (ref(*kind, "one-kapp-controller-addon", "fleet") for kind in (carvel.INSTALL, carvel.APP))
MARK = "addons.internal/canceled"
CANCELED, PAUSED, OURS = {"canceled": True}, {"paused": True}, {"canceled": True, MARK: ""}
TARGETS = parts.controllers(KAPP).targets


def app(type_, *, behind=False, description="", **spec):
    status = {"observedGeneration": 2 if behind else 3, "friendlyDescription": description}
    return {"spec": spec, "status": status | {"conditions": [{"type": type_, "status": "True"}]}}


OVERTAKEN = app(RECONCILING, behind=True)


def world_with(stops, its_app, *, passed_on=True):
    world = offline.world(CLUSTER, CONFIG, carvel.kubeconfig_of(CLUSTER))
    offline.reconcile_config(world, CONFIG)
    install = objects.with_annotations(offline.now_in(world, INSTALL), {MARK: stops.get(MARK)})
    spec = install["spec"] | objects.pick(stops, ("paused", "canceled"))
    status = {"observedGeneration": 5 if passed_on else 4}
    world.put(with_metadata(install, generation=5) | {"spec": spec, "status": status})
    if its_app:
        template = {"template": [{"ytt": {"valuesFrom": spec["values"]}}]}
        world.put(with_metadata(APP, generation=3) | its_app | {"spec": its_app["spec"] | template})
    return world


def stops_after_a_start(world):
    [key] = TARGETS.keys(world)
    world.play(world.step(TARGETS, key).plan.writes)
    offline.reconcile(world, TARGETS, key)
    install = offline.now_in(world, INSTALL)
    return objects.pick(install["spec"] | objects.annotations(install), ("paused", "canceled", MARK))


KILLED = app(FAILED, description=STOPPED, canceled=True)
CASES = {
    # The PackageInstall's stops and the App; then the reason, whether it is busy, and the stops that follow.
    "idle": ({}, app(SUCCEEDED), "InstallSucceeded", False, {}),
    "no App yet": ({}, None, "Installing", False, {}),
    "at work on the live revision": ({}, app(RECONCILING), "Installing", False, {}),
    "about to start": ({}, app(FAILED, behind=True), "Installing", False, {}),
    "overtaken": ({}, OVERTAKEN, "Installing", True, OURS),
    "not passed on": (OURS, OVERTAKEN, "Installing", True, OURS),
    "passed on": (OURS, app(RECONCILING, behind=True, canceled=True), "Installing", True, OURS),
    "killed": (OURS, app(FAILED, behind=True, canceled=True), "Installing", True, {}),
    "stopped": (OURS, KILLED, "Installing", True, {}),
    "it ended by itself": (OURS, app(RECONCILING), "Installing", True, {}),
    "the App has gone": (OURS, None, "Installing", True, {}),
    "left by a crash": ({}, app(RECONCILING, behind=True, description=STOPPED), "Installing", False, {}),
    "a failure of its own": ({}, app(FAILED), "InstallFailed", False, {}),
    "lifted by hand": ({MARK: ""}, app(RECONCILING), "Installing", True, {}),
    "a user's cancel": (CANCELED, KILLED, "InstallPaused", False, CANCELED),
    "a user's cancel, in flight": (
        CANCELED,
        OVERTAKEN | {"spec": CANCELED},
        "InstallPaused",
        False,
        CANCELED,
    ),
    "a user's cancel on the App": ({}, KILLED, "InstallPaused", False, {}),
    "a user's pause": (PAUSED, OVERTAKEN | {"spec": PAUSED}, "InstallPaused", False, PAUSED),
    "a user's pause on the App": ({}, OVERTAKEN | {"spec": PAUSED}, "InstallPaused", False, {}),
    "both": (OURS | PAUSED, OVERTAKEN | {"spec": CANCELED | PAUSED}, "InstallPaused", False, PAUSED),
}


def case_in(world):
    target = Target(offline.KAPP_ADDON, CLUSTER, CONFIG, world)
    return steps.with_install_state(Case(target, Observed(target.addon, CLUSTER, world), None, None))


@pytest.mark.parametrize(("stops", "its_app", "reason", "busy", "after"), CASES.values(), ids=CASES)
def test_each_state_is_reported_and_leads_on(stops, its_app, reason, busy, after):
    world = world_with(stops, its_app)
    case = case_in(world)
    assert (case.installed.reason, case.busy) == (reason, busy)
    assert stops_after_a_start(world) == after


def test_a_lifted_cancellation_that_the_app_still_has_is_not_a_users():
    assert case_in(world_with({}, KILLED, passed_on=False)).installed.reason == "Installing"
    world = world_with({}, KILLED)
    world.age = lambda fact: 0
    assert case_in(world).installed.reason == "Installing"


@pytest.mark.parametrize("stops", [{}, OURS])
@pytest.mark.parametrize("accident", ["paused", "no config", "not allowed"])
def test_an_install_that_is_not_ours_to_change_is_not_left_canceled(stops, accident):
    world = world_with(stops, OVERTAKEN)
    if accident == "paused":
        world.put(CLUSTER | {"spec": CLUSTER["spec"] | PAUSED})
    elif accident == "no config":
        world.set(KAPP.config_kind, objects.key(CONFIG), None)
    else:
        install = offline.now_in(world, INSTALL)
        world.put(install | {"spec": install["spec"] | {"packageRef": {"refName": "other"}}})
        world.put(offline.stored(CONFIG | {"spec": {"install": {"package": "other", "version": "1.0.0"}}}))
    assert stops_after_a_start(world) == {}
