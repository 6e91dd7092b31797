"""Charts on a snapshot, with the real controllers and a stand-in for Flux."""

import pytest

from addons.api import wire
from addons.controllers import parts
from addons.controllers.rollout import RolloutController
from addons.core import objects
from addons.core.clock import Clock
from addons.core.objects import CLUSTER, Kind
from addons.core.views import View
from addons.installers.flux.installer import Flux
from addons.manifests import schema
from addons.preview import forecast, simulator
from addons.report import status
from addons.sandbox import flux
from tests.support import fleet, offline, staging
from tests.support.offline import KAPP, TEMPLATED
from tests.support.templated import config_of, profile

UP = {"status": {"conditions": [{"type": "Available", "status": "True"}]}}
CANARY = fleet.cluster("canary", labels={"ring": "canary", "app": "on"}) | UP
OTHER = fleet.cluster("other", "elsewhere", labels={"app": "on"}) | UP
HTTP = {"repository": "https://charts.example", "name": "demo"}
OCI = HTTP | {"repository": "oci://registry.example/charts"}
FIRST, SECOND = (f"sha256:{digit * 64}" for digit in "12")


def app(value="good", version="1.0.0", chart=HTTP, **install):
    return profile(
        "p", {"v": value}, labels={"app": "on"}, install={"chart": chart, "version": version, **install}
    )


def kind_of(obj):
    return Kind(objects.group_of(obj), obj["kind"])


class Fleet:
    """It is also the stand-in's client."""

    def __init__(self, *contents, clusters=(CANARY, OTHER), **rollout):
        self.world = offline.world(*clusters, clock=Clock(offline.NOW))
        self.controllers = [*parts.controllers(TEMPLATED)[:2], RolloutController([KAPP, TEMPLATED])]
        self.controllers += Flux.controllers
        self.outcomes = {"bad": False, "slow": None}
        published = {"1.0.0": FIRST, "1.1.0": FIRST}
        self.flux = flux.Flux(self, published, lambda version, values: self.outcomes.get(values["v"], True))
        self.put(*contents)
        if rollout:
            self.rollout = schema.with_defaults(staging.rollout("r", **rollout), schema.of(wire.ROLLOUT))
            self.put(self.rollout)

    def settle(self, seconds=20):
        for _ in range(5):
            simulator.settle(self.world, self.controllers, seconds / 5)
            while self.flux.step():
                simulator.settle(self.world, self.controllers)
                for cluster in self.list("cluster.x-k8s.io/v1beta2", "Cluster"):
                    self.require_true_claim(cluster)

    def require_true_claim(self, cluster):
        config = self.find(config_of(cluster))
        if config and self.installed(cluster)["status"] == "True" and not cluster["spec"].get("paused"):
            secret = fleet.secret(
                f"{objects.name(config)}-{config['status']['revision']}", objects.namespace(config)
            )
            assert self.flux.running[objects.key(config)][1] == fleet.values_in(self.find(secret))

    def put(self, *contents):
        for obj in contents:
            self.world.put(offline.stored(obj))
        self.settle()

    def delete(self, *contents):
        for obj in contents:
            self.world.set(kind_of(obj), objects.key(obj), None)
        self.settle()

    def find(self, obj):
        return offline.now_in(self.world, obj)

    def list(self, api_version, kind):
        return self.world.live_list(View(Kind(api_version.partition("/")[0], kind), lambda obj: obj))

    def patch(self, obj, changes):
        current = self.find(obj)
        merged = {name: current.get(name, {}) | fields for name, fields in changes.items()}
        after = current | {
            name: {k: v for k, v in each.items() if v is not None} for name, each in merged.items()
        }
        generation = objects.generation(current) + (after["spec"] != current["spec"])
        self.world.put(offline.stored(objects.with_metadata(after, generation=generation)))
        return after

    def patch_status(self, obj, fields):
        return self.patch(obj, {"status": fields})

    def release(self, cluster=CANARY):
        return self.find(config_of(cluster) | dict(zip(("apiVersion", "kind"), flux.RELEASE, strict=True)))

    def installed(self, cluster=CANARY):
        found = objects.dig(self.find(config_of(cluster)), "status", "conditions") or ()
        return next((each for each in found if each["type"] == "Installed"), {"status": None})

    @property
    def runs(self):
        found = (self.flux.running.get(objects.key(config_of(each))) for each in (CANARY, OTHER))
        return [each and (each[0], each[1]["v"]) for each in found]

    @property
    def is_suspended(self):
        return bool(self.release()["spec"].get("suspend"))

    @property
    def reason(self):
        return fleet.condition(self.find(self.rollout))["reason"]

    def sources(self, kind):
        return self.list(flux.SOURCE_API, kind)

    def status(self):
        rows = status.rows(forecast.forecast([TEMPLATED], self.world.copy()))
        return next(each for each in rows if each.cluster == "canary" and each.addon)


GOOD = ("1.0.0", "good")
ROLLING = {"onFailure": "Rollback", "timeout": "2m"}


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (app("bad", "1.1.0"), "failed with UpgradeFailed"),
        (app(version="9.9.9"), "cannot get version 9.9.9 of the chart demo"),
        (app(version="9.9.9", chart=OCI), "says OCIArtifactPullFailed"),
    ],
)
def test_a_failure_stays_on_the_canary_and_is_rolled_back(edit, said):
    made = Fleet(app(), **ROLLING)
    made.put(edit)
    assert (made.reason, made.runs, made.installed()["status"]) == ("RolledBack", [GOOD, GOOD], "True")
    assert said in str(made.find(made.rollout)["status"])
    assert objects.generation(made.release(OTHER)) == 1
    made.put(app("better", "1.1.0"))
    assert (made.reason, made.runs) == ("Complete", [("1.1.0", "better")] * 2)


@pytest.mark.parametrize(
    "change",
    [
        {"timeout": "9m"},
        {"serviceAccountName": "helm"},
        {"chart": HTTP | {"repository": "https://mirror.example"}},
        {"chart": HTTP | {"secretRef": {"name": "login"}}},
        {"chart": HTTP | {"certSecretRef": {"name": "login"}}},
    ],
)
def test_every_field_is_staged(change):
    made = Fleet(app(), waves=[staging.CANARY, staging.APPROVED])
    made.put(app(**change))
    assert [objects.generation(made.release(each)) for each in (CANARY, OTHER)] == [2, 1]
    assert made.reason == "AwaitingApproval"


@pytest.mark.parametrize("works", [True, False])
def test_the_result_of_an_overtaken_upgrade_is_not_taken_for_the_next(works):
    made = Fleet(app(), clusters=[CANARY])
    made.put(app("slow"))
    made.put(app("next"))
    assert "still busy" in made.installed()["message"]
    made.outcomes |= {"slow": works, "next": None}
    while made.flux.step():
        simulator.settle(made.world, made.controllers)
        assert made.installed()["reason"] == "Installing"


def test_a_flux_that_stays_busy_does_not_stop_the_clock_for_ever():
    made = Fleet(app(timeout="1m"), timeout="1m")
    made.put(app("slow", timeout="1m"))
    made.put(app("next", timeout="1m"))
    made.settle(120)
    assert made.reason == "Progressing"
    made.settle(200)
    assert made.reason == "Halted"


@pytest.mark.parametrize(
    ("edit", "field"),
    [
        (app(releaseName="other"), "releaseName: cannot change from app to other"),
        (app(namespace="other"), "namespace: cannot change from app to other"),
        (app(chart=HTTP | {"name": "other"}), "chart.name: cannot change from demo to other"),
        (
            profile("p", {"v": 1}, install={"package": "kc", "version": "1.0.0"}),
            "package: cannot take the place",
        ),
    ],
)
def test_a_change_that_would_uninstall_is_refused(edit, field):
    made = Fleet(app(), clusters=[CANARY])
    before = made.release()
    made.put(edit)
    ready = fleet.condition(made.find(config_of(CANARY)))
    assert ready["reason"] == "InvalidInput" and "state: Absent" in ready["message"]
    assert f"AddonProfile p: spec.template.install.{field}" in ready["message"]
    assert (made.release(), made.installed()["status"]) == (before, "True")


def test_a_chart_that_never_reached_helm_may_be_corrected():
    made = Fleet(app(version="9.9.9", chart=HTTP | {"name": "dmeo"}), clusters=[CANARY])
    made.put(app(namespace="app"))
    assert made.runs[0] == GOOD


@pytest.mark.parametrize(
    ("layers", "said"),
    [
        ([app(version=">=1.0.0")], "version: must be one exact version"),
        ([app(version="1.0")], "version: must be one exact version"),
        ([app(chart={"name": "demo"})], "chart: no profile sets its repository"),
        ([app(allowDowngrade=True)], "allowDowngrade: cannot go with chart"),
        ([app(), profile("q", {}, install={"package": "kc"})], "chart: cannot go with package"),
    ],
)
def test_layers_that_add_up_to_no_one_chart_are_refused(layers, said):
    made = Fleet(*layers, clusters=[CANARY])
    assert f"spec.template.install.{said}" in fleet.condition(made.find(config_of(CANARY)))["message"]
    assert not made.release()


def test_a_pause_suspends_and_only_our_own_suspension_is_lifted():
    made = Fleet(app(), clusters=[CANARY])
    for paused in (True, False):
        made.patch(CANARY, {"spec": {"paused": paused}})
        made.settle()
        assert made.is_suspended is paused
    assert made.installed()["status"] == "True"
    made.patch(made.release(), {"spec": {"suspend": True}})
    for paused in (True, False):
        made.patch(CANARY, {"spec": {"paused": paused}})
        made.settle()
        assert made.is_suspended
    assert made.installed()["reason"] == "InstallPaused"


def unselect(made):
    made.patch(CANARY, {"metadata": {"labels": {"ring": "canary"}}})
    made.settle()


@pytest.mark.parametrize("rollout", [{}, ROLLING])
@pytest.mark.parametrize(
    "leave", [unselect, lambda made: made.put(profile("p", {"v": 2}, labels={"app": "on"}))]
)
def test_a_release_that_is_left_is_suspended_and_named_and_can_be_taken_up_again(leave, rollout):
    made = Fleet(app(), **rollout)
    leave(made)
    secret = fleet.secret(made.release()["spec"]["valuesFrom"][0]["name"])
    assert (made.is_suspended, made.runs[0], fleet.values_in(made.find(secret))) == (
        True,
        GOOD,
        {"v": "good"},
    )
    assert (
        "HelmRelease fleet/canary-app is suspended, and its release is left running" in made.status().message
    )
    made.put(CANARY, app("again"))
    assert (made.is_suspended, made.runs[0], made.installed()["status"]) == (
        False,
        ("1.0.0", "again"),
        "True",
    )


def test_a_teams_own_config_does_not_keep_a_release_going():
    made = Fleet(app(), config_of(CANARY, values={"own": 1}), clusters=[CANARY])
    unselect(made)
    assert made.is_suspended


def test_a_return_is_carried_out_though_no_profile_selects_the_cluster_any_more():
    made = Fleet(app(), **ROLLING)
    made.put(app("slow"))
    unselect(made)
    assert not made.is_suspended
    made.outcomes["slow"] = False
    made.settle()
    assert (made.is_suspended, made.release()["status"]["conditions"][0]["reason"]) == (
        True,
        "UpgradeSucceeded",
    )


def test_a_cluster_that_is_being_built_waits_and_one_that_has_come_up_fails():
    made = Fleet(app("bad"), clusters=[CANARY | {"status": {}}])
    assert (
        made.installed()["reason"] == "WaitingForCluster" and "InstallFailed" in made.installed()["message"]
    )
    for now in (UP, {"status": {}}):
        made.put(CANARY | now)
        assert made.installed()["reason"] == "InstallFailed"


def test_the_fleet_gets_the_bytes_that_the_canary_got():
    made = Fleet(app(chart=OCI), waves=[staging.CANARY, staging.APPROVED])
    made.put(app(version="1.1.0", chart=OCI))
    made.flux.published["1.1.0"] = SECOND
    made.patch(
        made.rollout,
        {
            "spec": {
                "waves": schema.with_defaults(staging.rollout("r"), schema.of(wire.ROLLOUT))["spec"]["waves"]
            }
        },
    )
    made.settle()
    assert made.runs == [("1.1.0", "good")] * 2
    assert [each["spec"]["ref"]["digest"] for each in made.sources("OCIRepository")] == [FIRST] * 4


def test_sources_are_shared_and_go_once_no_revision_needs_them():
    long = fleet.cluster("c" * 63, labels={"app": "on"}) | UP
    made = Fleet(app(), clusters=[CANARY])
    made.world.put(offline.stored(long))
    simulator.settle(made.world, made.controllers)
    assert sorted(len(objects.name(each)) for each in made.list(*flux.RELEASE)) == [10, 63]
    assert len(made.sources("HelmChart")) == len(made.sources("HelmRepository")) == 1
    made.world.set(CLUSTER, objects.key(long), None)
    made.delete(CANARY, *made.list(*flux.RELEASE))
    assert made.sources("HelmChart")
    made.delete(*made.list("", "Secret"))
    assert not made.sources("HelmChart") and not made.sources("HelmRepository")
