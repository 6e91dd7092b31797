"""`state: Absent`."""

import pytest
import yaml

from addons.api import wire
from addons.core import objects
from addons.preview import forecast
from addons.report import diff, explain, rollout_history, status
from addons.sandbox.api import ref
from tests.support import carvel, fleet, offline, staging
from tests.support.charts import CANARY, MODELS, OTHER, UP, ChartFleet, chart
from tests.support.templated import config_of, profile, secret_of

GOVERNED = {"timeout": "30s", "onFailure": "Rollback"}
GONE = chart("app", state="Absent")
BOTH = ["1.0.0", "1.0.0"]
either_way = pytest.mark.parametrize("rollout", [{}, GOVERNED], ids=["free", "governed"])


def reason(made, addon="app", cluster=CANARY):
    return made.says(addon, "Installed", cluster)[0]


@either_way
def test_the_release_goes_and_then_its_values_and_with_the_profile_its_revisions(rollout):
    made = ChartFleet(chart("app"), **rollout)
    made.is_flux_up = False
    made.put(GONE)
    assert (reason(made), made.runs("app")) == ("Uninstalling", BOTH) and made.find(secret_of(CANARY))
    assert objects.is_deleting(made.release("app", OTHER)) != bool(rollout)
    made.is_flux_up = True
    made.wait()
    stored = made.find(config_of(CANARY))["status"]
    assert made.runs("app") == [None, None] and not made.find(secret_of(CANARY))
    assert [(each["type"], each["status"], each["reason"]) for each in stored["conditions"]] == [
        ("Ready", "True", "Rendered"),
        ("Installed", "False", "Uninstalled"),
    ]
    assert not stored.keys() & {"secretRef", "installedRevision", "version"}
    assert not rollout or made.verdict[0] == "Complete"
    made.delete(GONE)
    assert made.secrets("app") == made.server.all("HelmChart") == made.server.all("AddonConfig") == []


@either_way
def test_it_can_be_installed_again_under_another_name_and_uninstalled_again(rollout):
    made = ChartFleet(chart("app"), **rollout)
    renamed = chart("app", "2.0.0")
    renamed["spec"]["template"]["install"]["releaseName"] = "renamed"
    for edit, runs in ((GONE, None), (renamed, "2.0.0"), (GONE, None)):
        made.put(edit)
        assert made.runs("app") == [runs, runs]


def test_undo_installs_again():
    made = ChartFleet(chart("app"), waves=[staging.CANARY, staging.APPROVED], **GOVERNED)
    made.put(GONE)
    assert (made.runs("app"), made.verdict[0]) == ([None, "1.0.0"], "AwaitingApproval")
    made.ask(wire.UNDO_ANNOTATION)
    assert (made.runs("app"), made.verdict[0]) == (BOTH, "RolledBack") and made.find(secret_of(CANARY))


def test_cluster_checks_judge_it():
    made = ChartFleet(chart("app"), checks=[staging.AVAILABLE], **GOVERNED)
    made.put(CANARY | {"status": {}}, GONE, seconds=90)
    assert (made.runs("app"), made.verdict[0]) == (BOTH, "RolledBack")


@pytest.mark.parametrize("had", [[], [chart("app"), GONE]], ids=["nothing", "Absent"])
def test_a_return_never_uninstalls(had):
    made = ChartFleet(waves=[staging.CANARY, staging.REST], checks=[staging.AVAILABLE], **GOVERNED)
    for each in had:
        made.put(each)
    made.put(CANARY | {"status": {"conditions": UP["status"]["conditions"]}}, chart("app", "2.0.0", "slow"))
    made.outcomes["slow"] = False
    made.wait(60)
    assert made.verdict[0] == "Halted" and "nothing to go back to" in made.verdict[1]
    assert not objects.is_deleting(made.release("app")) and not made.release("app", OTHER)


def test_a_canary_that_never_had_the_addon_proves_nothing():
    others = [fleet.cluster(name, labels={"has": "app"}) | UP for name in "ab"]
    made = ChartFleet(chart("app", labels={"has": "app"}), clusters=(CANARY, *others), **GOVERNED)
    made.is_flux_up = False
    made.put(GONE)
    assert reason(made) == "Uninstalled" and not [each for each in made.secrets("app") if "canary" in each]
    assert [objects.is_deleting(made.release("app", each)) for each in others] == [True, False]


def test_a_helm_release_that_went_without_its_release_is_no_proof():
    made = ChartFleet(chart("app"))
    made.process.stop()
    made.process = None
    made.server.remove(made.release("app"))
    made.server.put(offline.stored(GONE))
    made.is_flux_up = False
    made.restart()
    made.wait()
    assert reason(made) == "Uninstalling" and not objects.is_deleting(made.release("app"))
    made.is_flux_up = True
    made.wait()
    assert (reason(made), made.runs("app")) == ("Uninstalled", [None, None])


def test_nor_is_one_that_was_suspended_on_its_way_out():
    made = ChartFleet(chart("app"))
    made.is_flux_up = False
    made.put(GONE)
    made.patch(made.release("app"), {"spec": {"suspend": True}})
    made.wait()
    made.is_flux_up = True
    made.wait()
    assert (reason(made), made.runs("app")) == ("Uninstalled", [None, None])


def test_it_waits_for_what_flux_would_skip_the_uninstall_over():
    made = ChartFleet(chart("app"))
    made.patch(made.release("app"), {"spec": {"suspend": True}})
    made.delete(carvel.kubeconfig_of(OTHER))
    made.put(GONE)
    assert (reason(made), made.runs("app")) == ("InstallPaused", BOTH)
    assert "other-kubeconfig" in made.says("app", "Installed", OTHER)[1]
    made.patch(made.release("app"), {"spec": {"suspend": None}})
    made.put(carvel.kubeconfig_of(OTHER))
    assert made.runs("app") == [None, None]


def test_a_release_that_was_left_behind_can_be_uninstalled():
    made = ChartFleet(chart("app"))
    made.delete(chart("app"))
    assert made.runs("app") == BOTH
    made.put(profile("app", {}, state="Absent"))
    assert made.runs("app") == [None, None]


def test_a_stronger_profile_keeps_it_and_values_that_fail_do_not():
    kept = profile("kept", {}, priority=1, labels={"ring": "canary"}, state="Present")
    made = ChartFleet(chart("app"), kept)
    made.put(GONE, profile("broken", {"w": {"$cel": "1 / 0"}}))
    assert made.runs("app") == ["1.0.0", None]


@either_way
def test_it_waits_for_the_addons_that_depend_on_it(rollout):
    made = ChartFleet(chart("cni"), chart("app", dependsOn=["cni"]), **rollout)
    made.put(chart("cni", state="Absent"))
    assert "waits for app, which depends on it, to go; make that Absent too" in made.says("cni")[1]
    made.is_flux_up = False
    made.put(chart("app", dependsOn=["cni"], state="Absent"))
    assert objects.is_deleting(made.release("app")) and not objects.is_deleting(made.release("cni"))
    made.is_flux_up = True
    made.wait()
    assert made.runs("app") == made.runs("cni") == [None, None]


def test_values_alone_are_deleted_which_proves_nothing():
    made = ChartFleet(profile("app", {"v": 1}), requireProof=True)
    made.put(profile("app", {"v": 1}, state="Absent"))
    assert not made.find(secret_of(CANARY)) and made.find(secret_of(OTHER))
    assert made.verdict[0] == "AwaitingApproval"


def test_a_package_is_uninstalled_only_through_its_app():
    install = ref(*carvel.INSTALL, "canary-app-addon", "fleet")
    package = {"package": "kc", "version": "1.0.0"}
    made = ChartFleet(profile("app", {"v": 1}, install=package), clusters=[CANARY])
    played = carvel.Carvel(made, CANARY, "app")
    made.get, made.apply = made.find, made.server.put
    played.run()
    made.patch(
        install, {"metadata": {"finalizers": ["finalizers.packageinstall.packaging.carvel.dev/delete"]}}
    )
    made.wait()
    assert reason(made) == "InstallSucceeded"
    made.delete(played.app)
    made.put(profile("app", {}, state="Absent"))
    assert made.find(install)["spec"]["noopDelete"] and not objects.is_deleting(made.find(install))
    played.run()
    made.wait()
    assert not made.find(install)["spec"]["noopDelete"] and objects.is_deleting(made.find(install))
    assert reason(made) == "Uninstalling"
    made.server.remove(install)
    made.wait()
    assert reason(made) == "Uninstalled" and not made.find(install)


def test_kapp_controller_cannot_be_absent(tmp_path):
    (tmp_path / "a.yaml").write_text(yaml.safe_dump_all([CANARY, fleet.profile("p", {"state": "Absent"})]))
    done = offline.addons("render", tmp_path / "a.yaml")
    assert done.returncode and "spec.template.state" in done.stderr


def test_render_gives_an_absent_addon_nothing_and_says_why(tmp_path):
    (tmp_path / "a.yaml").write_text(yaml.safe_dump_all([CANARY, GONE]))
    done = offline.addons("render", "--strict", tmp_path / "a.yaml")
    note = "note: app is Absent, so it is uninstalled from fleet/canary\n"
    assert (done.returncode, done.stdout, done.stderr) == (0, "", note)
    offline.addons("render", "--values", "--output-dir", tmp_path / "golden", tmp_path / "a.yaml")
    assert [each.name for each in (tmp_path / "golden/fleet/canary").iterdir()] == ["app.absent.txt"]


def test_an_exemption_that_is_applied_a_moment_later_is_in_time():
    made = ChartFleet(chart("app"))
    made.put(GONE, seconds=1)
    made.put(profile("kept", {}, priority=1, labels={"ring": "canary"}, state="Present"))
    assert made.runs("app") == ["1.0.0", None]


@either_way
def test_what_worked_before_an_uninstall_does_not_hold_up_the_next(rollout):
    made = ChartFleet(chart("app"), clusters=[CANARY], **rollout)
    for edit in (GONE, chart("app", "9.9.9"), GONE):
        made.put(edit)
    assert reason(made) == "Uninstalled" and not made.release("app")


def uninstalls(made, *edits):
    """What a diff says, and on how many clusters values would change."""
    now, edited = forecast.forecast(MODELS, made.snapshot()).released(), made.snapshot()
    for each in edits:
        edited.put(offline.stored(each))
    report = diff.compare(forecast.forecast(MODELS, edited).released(), now if edits else None, bool)
    return report.uninstalls, report.summary.values


@either_way
def test_a_diff_names_an_uninstall_even_if_its_next_step_is_no_write(rollout):
    made = ChartFleet(chart("app"), **rollout)
    made.patch(made.release("app"), {"spec": {"suspend": True}})
    made.delete(carvel.kubeconfig_of(OTHER))
    everywhere = {"app": ["fleet/canary", "fleet/other"]}, 2
    assert (uninstalls(made), uninstalls(made, GONE)) == (({}, 0), everywhere)
    made.put(GONE, seconds=10)
    assert uninstalls(made) == everywhere
    made.patch(made.release("app"), {"spec": {"suspend": None}})
    made.put(carvel.kubeconfig_of(OTHER))
    assert uninstalls(made) == ({}, 0)


def test_the_reports_say_what_it_waits_for_and_that_it_has_gone():
    made = ChartFleet(chart("cni"), chart("app", dependsOn=["cni"]), addons=["app"])
    made.put(chart("cni", state="Absent"))
    explained = explain.of_cluster(objects.key(CANARY), forecast.forecast(MODELS, made.snapshot()), None)
    assert "waits for app" in next(each for each in explained if each.addon == "cni").held.cause
    made.put(chart("app", dependsOn=["cni"], state="Absent"), seconds=60)
    rows = status.rows(forecast.forecast(MODELS, made.snapshot()))
    assert [each.message for each in rows] == ["Uninstalled: its release has been uninstalled"] * 4
    (run,) = rollout_history.of(MODELS, made.snapshot(), made.find(made.rollout))
    assert [(each.fields, each.result) for each in run.changes] == [(["state"], "proven")] * 2
