"""Charts on a snapshot, with the real controllers and a stand-in for Flux."""

import pytest

from addons.api import schema, wire
from addons.core import objects
from addons.preview import forecast
from addons.report import status
from addons.sandbox import flux
from tests.support import fleet, staging
from tests.support.charts import UP, ChartFleet
from tests.support.offline import TEMPLATED
from tests.support.templated import config_of, profile

CANARY = fleet.cluster("canary", labels={"ring": "canary", "app": "on"}) | UP
OTHER = fleet.cluster("other", "elsewhere", labels={"app": "on"}) | UP
HTTP = {"repository": "https://charts.example", "name": "demo"}
OCI = HTTP | {"repository": "oci://registry.example/charts"}
FIRST, SECOND = (f"sha256:{digit * 64}" for digit in "12")


def app(value="good", version="1.0.0", chart=HTTP, **install):
    return profile(
        "p", {"v": value}, labels={"app": "on"}, install={"chart": chart, "version": version, **install}
    )


def fleet_of(*contents, clusters=(CANARY, OTHER), **rollout):
    return ChartFleet(*contents, clusters=clusters, **rollout)


def installed(made, cluster=CANARY):
    return fleet.condition(made.find(config_of(cluster)), "Installed")


def runs(made):
    found = (made.flux.running.get(objects.key(config_of(each))) for each in (CANARY, OTHER))
    return [each and (each[0], each[1]["v"]) for each in found]


def is_suspended(made):
    return bool(made.release("app")["spec"].get("suspend"))


def status_row(made):
    rows = status.rows(forecast.forecast([TEMPLATED], made.snapshot()))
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
    made = fleet_of(app(), **ROLLING)
    made.put(edit)
    assert (made.verdict[0], runs(made), installed(made)["status"]) == ("RolledBack", [GOOD, GOOD], "True")
    assert said in str(made.find(made.rollout)["status"])
    assert objects.generation(made.release("app", OTHER)) == 1
    made.put(app("better", "1.1.0"))
    assert (made.verdict[0], runs(made)) == ("Complete", [("1.1.0", "better")] * 2)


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
    made = fleet_of(app(), waves=[staging.CANARY, staging.APPROVED])
    made.put(app(**change))
    assert [objects.generation(made.release("app", each)) for each in (CANARY, OTHER)] == [2, 1]
    assert made.verdict[0] == "AwaitingApproval"


@pytest.mark.parametrize("works", [True, False])
def test_the_result_of_an_overtaken_upgrade_is_not_taken_for_the_next(works):
    made = fleet_of(app(), clusters=[CANARY])
    made.put(app("slow"))
    made.put(app("next"))
    assert "still busy" in installed(made)["message"]
    made.outcomes |= {"slow": works, "next": None}
    made.is_flux_up = False
    while made.flux.step():
        made.wait(0)
        assert installed(made)["reason"] == "Installing"


def test_a_flux_that_stays_busy_does_not_stop_the_clock_for_ever():
    made = fleet_of(app(timeout="1m"), timeout="1m")
    made.put(app("slow", timeout="1m"))
    made.put(app("next", timeout="1m"))
    made.wait(120)
    assert made.verdict[0] == "Progressing"
    made.wait(200)
    assert made.verdict[0] == "Halted"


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
    made = fleet_of(app(), clusters=[CANARY])
    before = made.release("app")
    made.put(edit)
    ready = fleet.condition(made.find(config_of(CANARY)))
    assert ready["reason"] == "InvalidInput" and "state: Absent" in ready["message"]
    assert f"AddonProfile p: spec.template.install.{field}" in ready["message"]
    assert (made.release("app"), installed(made)["status"]) == (before, "True")


def test_a_chart_that_never_reached_helm_may_be_corrected():
    made = fleet_of(app(version="9.9.9", chart=HTTP | {"name": "dmeo"}), clusters=[CANARY])
    made.put(app(namespace="app"))
    assert runs(made)[0] == GOOD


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
    made = fleet_of(*layers, clusters=[CANARY])
    assert f"spec.template.install.{said}" in fleet.condition(made.find(config_of(CANARY)))["message"]
    assert not made.release("app")


def test_a_pause_suspends_and_only_our_own_suspension_is_lifted():
    made = fleet_of(app(), clusters=[CANARY])
    for paused in (True, False):
        made.patch(CANARY, {"spec": {"paused": paused}})
        made.wait()
        assert is_suspended(made) is paused
    assert installed(made)["status"] == "True"
    made.patch(made.release("app"), {"spec": {"suspend": True}})
    for paused in (True, False):
        made.patch(CANARY, {"spec": {"paused": paused}})
        made.wait()
        assert is_suspended(made)
    assert installed(made)["reason"] == "InstallPaused"


def unselect(made):
    made.patch(CANARY, {"metadata": {"labels": {"ring": "canary"}}})
    made.wait()


@pytest.mark.parametrize("rollout", [{}, ROLLING])
@pytest.mark.parametrize(
    "leave", [unselect, lambda made: made.put(profile("p", {"v": 2}, labels={"app": "on"}))]
)
def test_a_release_that_is_left_is_suspended_and_named_and_can_be_taken_up_again(leave, rollout):
    made = fleet_of(app(), **rollout)
    leave(made)
    secret = fleet.secret(made.release("app")["spec"]["valuesFrom"][0]["name"])
    assert (is_suspended(made), runs(made)[0], fleet.values_in(made.find(secret))) == (
        True,
        GOOD,
        {"v": "good"},
    )
    assert (
        "HelmRelease fleet/canary-app is suspended, and its release is left running"
        in status_row(made).message
    )
    made.put(CANARY, app("again"))
    assert (is_suspended(made), runs(made)[0], installed(made)["status"]) == (
        False,
        ("1.0.0", "again"),
        "True",
    )


def test_a_teams_own_config_does_not_keep_a_release_going():
    made = fleet_of(app(), config_of(CANARY, values={"own": 1}), clusters=[CANARY])
    unselect(made)
    assert is_suspended(made)


def test_a_return_is_carried_out_though_no_profile_selects_the_cluster_any_more():
    made = fleet_of(app(), **ROLLING)
    made.put(app("slow"))
    unselect(made)
    assert not is_suspended(made)
    made.outcomes["slow"] = False
    made.wait()
    assert (is_suspended(made), made.release("app")["status"]["conditions"][0]["reason"]) == (
        True,
        "UpgradeSucceeded",
    )


def test_a_failure_is_not_retried_where_no_profile_selects_the_cluster_unless_it_is_resumed():
    made = fleet_of(app(), onFailure="Halt", timeout="2m")
    made.put(app("bad"))
    unselect(made)
    assert (made.verdict[0], is_suspended(made)) == ("Halted", True)
    made.outcomes["bad"] = True
    made.ask(wire.RESUME_ANNOTATION)
    assert (is_suspended(made), runs(made)[0]) == (True, ("1.0.0", "bad"))


def test_a_cluster_that_is_being_built_waits_and_one_that_has_come_up_fails():
    made = fleet_of(app("bad"), clusters=[CANARY | {"status": {}}])
    assert installed(made)["reason"] == "WaitingForCluster" and "InstallFailed" in installed(made)["message"]
    for now in (UP, {"status": {}}):
        made.put(CANARY | now)
        assert installed(made)["reason"] == "InstallFailed"


def pins(made, tag):
    refs = ((objects.namespace(each), each["spec"]["ref"]) for each in made.server.all("OCIRepository"))
    return {namespace: ref.get("digest") for namespace, ref in refs if ref["tag"] == tag}


@pytest.mark.parametrize("pushed", [FIRST, SECOND])
def test_the_fleet_gets_no_other_bytes_than_the_canary_got(pushed):
    made = fleet_of(app(chart=OCI), waves=[staging.CANARY, staging.APPROVED])
    made.put(app(version="1.1.0", chart=OCI))
    made.flux.published["1.1.0"] = pushed
    waves = schema.with_defaults(staging.rollout("r"), schema.of(wire.ROLLOUT))["spec"]["waves"]
    made.patch(made.rollout, {"spec": {"waves": waves}})
    made.wait()
    assert pins(made, "1.1.0") == {"fleet": FIRST, "elsewhere": pushed}
    if pushed == SECOND:
        assert runs(made)[1] == GOOD and "the tag 1.1.0 has moved" in installed(made, OTHER)["message"]
        moved = next(each for each in made.server.all("OCIRepository") if SECOND in str(each["spec"]))
        made.patch(moved, {"spec": {"ref": {"tag": "1.1.0", "digest": FIRST}}})
        made.wait()
    assert runs(made) == [("1.1.0", "good")] * 2


def test_a_pin_from_another_namespace_is_never_copied_and_disturbs_nothing_that_runs():
    made = fleet_of(app(chart=OCI))
    theirs = next(each for each in made.server.all("OCIRepository") if objects.namespace(each) == "elsewhere")
    for each in made.server.all("OCIRepository"):
        made.patch(each, {"spec": {"ref": {"tag": "1.0.0", "digest": SECOND if each is theirs else FIRST}}})
    new = fleet.cluster("new", "third", labels={"app": "on"}) | UP
    made.put(new, app("next", chart=OCI))
    assert pins(made, "1.0.0")["third"] == FIRST and not made.release("app", new)
    assert objects.title(theirs) in installed(made, new)["message"]
    assert runs(made)[0] == ("1.0.0", "next")


def test_sources_are_shared_and_go_once_no_revision_needs_them():
    long = fleet.cluster("c" * 63, labels={"app": "on"}) | UP
    made = fleet_of(app(), clusters=[CANARY])
    made.put(long)
    assert sorted(len(objects.name(each)) for each in made.list(*flux.RELEASE)) == [10, 63]
    assert len(made.server.all("HelmChart")) == len(made.server.all("HelmRepository")) == 1
    made.put(app(version="1.1.0"))
    made.delete(long)
    assert len(made.server.all("HelmChart")) == 2
    made.delete(CANARY)
    assert not made.server.all("HelmChart") and not made.server.all("HelmRepository")
