"""Rollouts over several addons, played on a snapshot by the real controllers."""

import pytest

from addons.api import schema, wire
from addons.controllers import parts
from addons.controllers.rollout import RolloutController
from addons.core import objects
from addons.core.clock import Clock
from addons.core.objects import SECRET
from addons.core.problems import UserError
from addons.preview import simulator
from addons.report import rollout_status
from addons.rollout import requests
from tests.support import carvel, fleet, offline, staging
from tests.support.charts import ChartFleet, chart
from tests.support.offline import KAPP, TEMPLATED
from tests.support.templated import cel, config_of, profile, secret_of

CANARY, OTHER = fleet.cluster("canary", labels={"ring": "canary"}), fleet.cluster("other")


class Fleet:
    def __init__(self, *contents, **spec):
        self.rollout = schema.with_defaults(staging.rollout("r", **spec), schema.of(wire.ROLLOUT))
        self.world = offline.world(CANARY, OTHER, *contents, clock=Clock(offline.NOW))
        self.rollouts = RolloutController([KAPP, TEMPLATED])
        self.controllers = [
            *(each for addon in (KAPP, TEMPLATED) for each in parts.controllers(addon)[:2]),
            self.rollouts,
        ]
        self.settle()
        self.put(self.rollout)

    def settle(self, seconds=20):
        simulator.settle(self.world, self.controllers, seconds)

    def put(self, *contents):
        for obj in contents:
            self.world.put(offline.stored(obj))
        self.settle()

    def delete(self, *contents):
        for obj in contents:
            self.world.set(objects.Kind(objects.group_of(obj), obj["kind"]), objects.key(obj), None)

    def get(self, obj):
        return offline.now_in(self.world, obj)

    def has(self, addon="app"):
        return [fleet.values_in(self.get(secret_of(each, addon)))["v"] for each in (CANARY, OTHER)]

    def secrets(self):
        found = (*self.world.all(KAPP.views.secrets), *self.world.all(KAPP.views.revisions))
        return [self.world.whole(SECRET, objects.key(each)) for each in found]

    @property
    def reason(self):
        return fleet.condition(self.get(self.rollout))["reason"]


def halted():
    made = Fleet(profile("p", {"v": "good"}), checks=[staging.AVAILABLE], timeout="1s")
    made.put(profile("p", {"v": "bad"}))
    assert (made.reason, made.has()) == ("Halted", ["bad", "good"])
    return made


def test_each_addon_has_its_own_state_in_the_metrics_and_a_standby_repeats_the_worst():
    made = halted()
    made.put(profile("q", {"v": 1}, addon="quiet"))

    def states(planned):
        return {(*each.about, each.label) for each in planned.samples if each.gauge.name == "addons_rollouts"}

    def leader_and_standby():
        rollout = made.world.get(made.rollouts.view, objects.key(made.rollout))
        step = made.world.step(made.rollouts, objects.key(rollout))
        return states(step.plan), states(made.rollouts.observe(rollout, made.world))

    leader, standby = leader_and_standby()
    assert standby == {("r", "app", "Halted")} < leader
    assert [reason != "Halted" for _, addon, reason in leader if addon == "quiet"] == [True]

    stored = made.get(made.rollout)
    made.put(stored | {"spec": stored["spec"] | {"addons": ["app", "misspelt"]}})
    assert leader_and_standby() == ({("r", "", "Unsupported")},) * 2


def test_a_canary_whose_config_is_stuck_in_deletion_has_not_tried_the_change():
    made = Fleet(profile("p", {"v": 1}))
    going = {"deletionTimestamp": objects.timestamp(made.world.now), "finalizers": ["example.com/backup"]}
    made.put(objects.with_metadata(made.get(config_of(CANARY)), **going), profile("p", {"v": 2}))
    assert (made.reason, made.has()) == ("NoCanary", [1, 1])
    made.delete(config_of(CANARY))
    made.settle()
    assert (made.reason, made.has()) == ("Complete", [2, 2])


def test_a_halt_outlasts_a_move_in_which_the_rollout_comes_before_the_profile():
    made = halted()
    profiles = [profile("p", {"v": "bad"})]
    rest = [CANARY, OTHER, *made.secrets(), *(made.get(config_of(each)) for each in (CANARY, OTHER))]
    made.delete(*profiles, *rest)
    made.put(objects.with_metadata(made.get(made.rollout), uid="another"))
    made.put(*profiles)
    made.put(*rest)
    assert (made.reason, made.has()) == ("Halted", ["bad", "good"])


@pytest.mark.parametrize("view", [TEMPLATED.views.configs, TEMPLATED.views.profiles])
def test_a_user_who_may_not_list_an_addon_is_not_told_that_it_is_complete(view, monkeypatch):
    made = Fleet(profile("p", {"v": 1}))
    assert rollout_status.of([KAPP, TEMPLATED], made.world, "r").reason == "Complete"
    monkeypatch.setattr(made.world, "_forbidden", frozenset([view]))
    with pytest.raises(UserError, match=f"could go unseen: you may not list {view.kind.name}s"):
        rollout_status.of([KAPP, TEMPLATED], made.world, "r")


def test_the_run_of_an_addon_that_has_gone_ends():
    made = halted()
    made.delete(profile("p", {}), config_of(CANARY), config_of(OTHER), *made.secrets())
    assert rollout_status.of([KAPP, TEMPLATED], made.world, "r").reason != "Complete"
    made.settle()
    assert rollout_status.of([KAPP, TEMPLATED], made.world, "r").reason == "Complete"


def test_deleting_it_releases_an_addon_of_which_only_revisions_are_left():
    made = Fleet(profile("p", {"v": 1}))
    made.delete(
        profile("p", {}), *(kind(each) for kind in (config_of, secret_of) for each in (CANARY, OTHER))
    )
    going = objects.timestamp(made.world.now)
    made.put(objects.with_metadata(made.get(made.rollout), deletionTimestamp=going))
    assert not made.get(made.rollout)
    made.put(profile("p", {"v": 2}))
    assert made.has() == [2, 2]


@pytest.mark.parametrize(
    ("asked", "expected"),
    [("", (2, 1)), ("true", (2, 1)), ("old", (1, 2)), ("old,new", (1, 1)), ("x", (2, 2))],
)
def test_undo_leaves_another_addons_earlier_run_alone(asked, expected):
    made = Fleet(*(profile(name, {"v": 1}, addon=name) for name in ("old", "new")))
    for name in ("old", "new"):
        made.put(profile(name, {"v": 2}, addon=name))
    request = requests.undo(made.get(made.rollout), (), lambda addons: True)
    assert request.patch == {"metadata": {"annotations": {wire.UNDO_ANNOTATION: "new"}}}
    made.put(objects.with_annotations(made.get(made.rollout), {wire.UNDO_ANNOTATION: asked}))
    assert (made.has("old"), made.has("new")) == tuple([each] * 2 for each in expected)


def test_undo_takes_one_change_back_from_every_addon_that_it_reached():
    made = Fleet(*(profile(name, {"v": 1}, addon=name) for name in ("a", "b")))
    made.put(*(profile(name, {"v": 2}, addon=name) for name in ("a", "b")))
    made.put(objects.with_annotations(made.get(made.rollout), {wire.UNDO_ANNOTATION: ""}))
    assert made.has("a") == made.has("b") == [1, 1]


def test_an_install_that_succeeded_unseen_is_not_new():
    install = {"package": "kc", "version": "1.0.0"}
    made = Fleet(profile("p", {"v": 1}, install=install), paused=True)
    for cluster in (CANARY, OTHER):
        played = carvel.Carvel(None, cluster, "app")
        app = played._app_for(objects.with_metadata(made.get(played.install), uid="its"))
        succeeded = {"observedGeneration": 1, "conditions": [{"type": carvel.SUCCEEDED, "status": "True"}]}
        made.world.put(objects.with_metadata(app, generation=1) | {"status": succeeded})
    made.put(profile("p", {"v": 2}, install=install))
    assert (made.reason, made.has()) == ("Paused", [1, 1])


def test_a_trial_keeps_its_way_back_though_its_run_ends_meanwhile():
    made = Fleet(profile("p", {"v": "good"}), checks=[staging.AVAILABLE], onFailure="Rollback")
    made.put(profile("p", {"v": "bad"}))
    made.put(profile("p", {"v": cel("1 / 0")}))
    made.put(profile("p", {"v": "bad"}))
    made.world.clock.now += 3600
    made.settle()
    assert (made.reason, made.has()) == ("RolledBack", ["good", "good"])


def test_a_teams_own_addon_is_staged_and_concerns_no_other_cluster():
    made = Fleet(config_of(OTHER, values={"v": 1}), paused=True)
    made.put(config_of(OTHER, values={"v": 2}))
    assert (made.reason, fleet.values_in(made.get(secret_of(OTHER)))) == ("Paused", {"v": 1})
    assert [key.name for key in parts.controllers(TEMPLATED).targets.keys(made.world)] == ["other/app"]


def test_values_may_become_empty():
    made = Fleet(profile("p", {"v": 1}))
    bare = profile("p", {})
    del bare["spec"]["template"]["values"]
    made.put(bare)
    assert fleet.text_in(made.get(secret_of(OTHER))) == "{}\n"


def test_a_change_that_no_cluster_can_render_is_not_complete():
    made = Fleet(profile("p", {"v": 1}))
    made.put(profile("p", {"v": cel("cluster.metadata.labels.rnig")}))
    assert made.reason == rollout_status.of([KAPP, TEMPLATED], made.world, "r").reason == "Progressing"
    made.put(profile("p", {"v": cel("cluster.metadata.labels.ring")}))
    assert (made.reason, made.has()) == ("Complete", ["canary", 1])


def test_one_addons_run_reconciles_no_other():
    made = ChartFleet(chart("a"), chart("b"), waves=[staging.CANARY, staging.REST])
    step, seen = made.process.step, set()
    made.process.step = lambda controller, key: seen.add(key.name) or step(controller, key)
    made.put(chart("a", "1.1.0"))
    assert made.runs("a") == ["1.1.0", "1.1.0"]
    assert {name for name in seen if "/" in name} == {"canary/a", "other/a"}
