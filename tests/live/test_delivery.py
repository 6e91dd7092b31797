"""Revisions, and proof of what a cluster runs, against what kapp-controller really reports."""

import json
import signal

import pytest

from addons.core import objects
from addons.sandbox.api import ref
from tests.support import carvel, fleet, moving, offline, paths
from tests.support.carvel import FAILED, RECONCILING, SUCCEEDED, Carvel
from tests.support.controller import Controller
from tests.support.plane import Plane
from tests.support.waiting import consistently, eventually

FLAG = "--install-packages=kc"
A = "addons.internal/"


@pytest.fixture(scope="module")
def running():
    with Plane(garbage_collector=False) as plane:
        plane.install_crds(*paths.CARVEL_CRDS)
        with plane.components("install"), Controller(plane, FLAG) as controller:
            yield plane, controller.wait_ready()


@pytest.fixture
def plane(running):
    return running[0]


class Site:
    """One Cluster with an install."""

    def __init__(self, plane, namespace, spec=None):
        self.plane, self.api, self.namespace = plane, plane.api, namespace
        self.cluster, self.config = fleet.settled_pair(self.api, namespace, spec=spec or carvel.spec())
        self.carvel = Carvel(self.api, self.cluster)

    @property
    def status(self):
        return self.api.get(self.config)["status"]

    @property
    def installed(self):
        return fleet.condition(self.api.get(self.config), "Installed")

    def becomes(self, reason):
        eventually(lambda: self.installed["reason"] == reason)
        return self.installed["message"]

    def stays(self, reason, seconds=0.6):
        consistently(lambda: self.installed["reason"] == reason, seconds)

    def edit(self, spec):
        """Returns the new revision."""
        before = self.status["revision"]
        self.api.patch(self.config, {"spec": spec})
        return eventually(lambda: self.status["revision"] != before and self.status["revision"])

    def stored(self):
        found = self.api.list("v1", "Secret", self.namespace, labels=A + "revision-of")
        return {objects.name(each).removeprefix("one-kapp-controller-"): each for each in found}

    def addons(self, *arguments):
        return offline.addons(*arguments, "-n", self.namespace, "--kubeconfig", self.plane.kubeconfig)


@pytest.fixture
def site(plane, namespace):
    site = Site(plane, namespace)
    plane.api.create(carvel.kubeconfig_of(site.cluster))
    site.carvel.run()
    site.becomes("InstallSucceeded")
    return site


def test_only_the_app_at_its_own_generation_is_proof(site, running):
    first = site.status["revision"]
    assert (site.status["installedRevision"], site.status["version"]) == (first, "0.53.0")
    second = site.edit(fleet.settings(httpProxy="http://me:hunter2@proxy:1"))
    assert site.carvel.asked_for() == f"one-kapp-controller-{second}"
    assert site.stored()[second]["data"] == site.api.get(fleet.secret_of(site.cluster))["data"]
    assert site.stored()[second]["immutable"]

    for misleading in (
        lambda: None,  # kapp-controller is down
        lambda: site.carvel.install_says(SUCCEEDED),
        site.carvel.pass_on,
        lambda: site.carvel.app_says(RECONCILING),
    ):
        misleading()
        site.stays("Installing")
    assert site.status["installedRevision"] == first
    ready = site.addons("status", "--wait", FLAG)
    assert (ready.returncode, ready.stdout.endswith("0 proven, 1 unfinished, 0 failed.\n")) == (0, True)
    for flags in ([FLAG], []):
        assert site.addons("status", "--wait", "--for=installed", "--timeout=1s", *flags).returncode == 1

    site.carvel.app_says(SUCCEEDED)
    site.becomes("InstallSucceeded")
    for flags in ([FLAG], []):
        done = site.addons("status", "--wait", "--for=installed", *flags)
        assert (done.returncode, done.stdout.splitlines()[1].split()[7:]) == (
            0,
            ["True", second, second, "0.53.0"],
        )
    assert site.plane.kubectl("get", "kappconf", "-n", site.namespace).split()[-4:-1] == [
        second,
        second,
        "0.53.0",
    ]
    controller = running[1]
    assert controller.metric("addons_installs", reason="InstallSucceeded") == 1
    assert (
        f"config.httpProxy from {objects.title(site.config)} spec.kappController.config.httpProxy"
        in controller.output()
    )
    assert "hunter2" not in controller.output()


@pytest.mark.parametrize("stop", ["paused", "canceled"])
def test_a_stopped_app_proves_nothing(site, stop):
    site.edit(fleet.deployment(concurrency=9))
    site.api.patch(site.carvel.install, {"spec": {stop: True}})
    site.carvel.pass_on()
    site.carvel.app_says(SUCCEEDED)
    assert site.becomes("InstallPaused").endswith(f"is {stop}")
    site.api.patch(site.carvel.install, {"spec": {stop: None}})
    site.carvel.pass_on()
    site.becomes("Installing")


def test_an_edit_that_comes_with_the_installers_status_is_no_repair(site, running):
    running[1].send_signal(signal.SIGSTOP)
    try:
        site.carvel.install_says(RECONCILING)
        site.api.patch(site.config, {"spec": fleet.deployment(concurrency=9)})
    finally:
        running[1].send_signal(signal.SIGCONT)
    site.becomes("Installing")
    site.stays("Installing")
    assert not fleet.events(site.api, site.config, "Repaired")


def test_a_fix_cancels_a_deploy_that_hangs_and_is_not_blamed_for_it(site):
    def is_canceled():
        return site.api.get(site.carvel.install)["spec"].get("canceled")

    site.edit(fleet.deployment(concurrency=8))
    site.carvel.run(RECONCILING)
    fix = site.edit(fleet.deployment(concurrency=9))
    assert not is_canceled()
    site.carvel.run()
    eventually(is_canceled)
    eventually(lambda: site.installed["message"].endswith("busy with an earlier revision"))
    site.carvel.run()
    eventually(lambda: not is_canceled())
    site.stays("Installing")
    site.carvel.run()
    site.becomes("InstallSucceeded")
    assert site.status["installedRevision"] == fix
    assert A + "canceled" not in objects.annotations(site.api.get(site.carvel.install))
    assert not site.api.list("v1", "Event", site.namespace)


@pytest.mark.parametrize(("result", "reason"), [(SUCCEEDED, "InstallSucceeded"), (FAILED, "InstallFailed")])
def test_a_periodic_sync_costs_no_write(site, result, reason):
    site.edit(fleet.deployment(concurrency=9))
    site.carvel.run(result)
    site.becomes(reason)
    eventually(lambda: result == SUCCEEDED or fleet.events(site.api, site.config, reason))
    mark = site.plane.mark()
    for type_ in (result, RECONCILING, result):  # only a sync that finds drift says Reconciling
        site.carvel.app_says(type_)
        site.carvel.install_says(type_)
        site.stays(reason)
    assert not mark.writes(namespace=site.namespace)


def test_an_old_failure_is_not_the_new_revisions_but_one_that_never_reaches_the_app_is(site):
    site.edit(fleet.deployment(concurrency=9))
    site.carvel.install_says(FAILED)
    site.stays("Installing", 1)
    site.carvel.pass_on("helmTemplate")
    site.carvel.app_says(SUCCEEDED)
    site.becomes("InstallSucceeded")

    site.edit({"install": {"version": "9.9.9"}})
    site.carvel.install_says(FAILED)
    assert "status of PackageInstall" in site.becomes("InstallFailed")
    assert site.addons("status", "--wait", FLAG).stdout.endswith("0 unfinished, 1 failed.\n")


def test_a_retry_after_a_failure_that_we_missed_is_no_proof(site):
    site.api.patch(site.cluster, {"spec": {"paused": True}})
    eventually(lambda: fleet.condition(site.api.get(site.config), "Paused"))
    site.carvel.app_says(FAILED)
    site.carvel.app_says(RECONCILING)
    assert site.installed["status"] == "True"
    site.api.patch(site.cluster, {"spec": {"paused": False}})
    site.becomes("Installing")


@pytest.mark.parametrize(("version", "reason"), [("0.54.0", "InstallFailed"), ("0.52.0", "Installing")])
def test_an_app_with_the_revisions_values_and_another_version_is_no_proof(site, version, reason):
    site.api.patch(site.cluster, {"spec": {"paused": True}})
    eventually(lambda: fleet.condition(site.api.get(site.config), "Paused"))
    by_hand = {"packageRef": {"versionSelection": {"constraints": version}}}
    site.api.patch(
        site.carvel.install, {"metadata": {"annotations": {carvel.DOWNGRADABLE: ""}}, "spec": by_hand}
    )
    site.carvel.run()
    site.api.patch(site.cluster, {"spec": {"paused": False}})
    eventually(lambda: site.carvel.asked_version() == "0.53.0")
    site.becomes(reason)
    site.api.patch(site.config, {"spec": {"install": {"allowDowngrade": True}}})
    eventually(lambda: carvel.DOWNGRADABLE in objects.annotations(site.api.get(site.carvel.install)))
    site.carvel.run()
    site.becomes("InstallSucceeded")


def test_a_cluster_without_a_kubeconfig_is_waiting_and_its_coming_is_no_failure(plane, namespace):
    site = Site(plane, namespace)
    site.carvel.pass_on()
    site.carvel.finds_no_kubeconfig()
    site.becomes("WaitingForCluster")
    site.carvel.app_says(RECONCILING)
    site.stays("WaitingForCluster")
    site.carvel.finds_no_kubeconfig()
    plane.api.create(carvel.kubeconfig_of(site.cluster))
    plane.api.patch(site.config, {"metadata": {"labels": {"any": "change"}}})
    site.becomes("Installing")
    assert not plane.api.list("v1", "Event", namespace)
    site.carvel.app_says(FAILED)
    site.becomes("InstallFailed")


def test_going_back_a_version_needs_a_field_that_diff_and_the_condition_name(site, manifest):
    lower = fleet.config_for(site.cluster, carvel.spec("0.52.0"))
    assert "spec.install.allowDowngrade" in site.addons("diff", manifest(lower), FLAG).stderr
    site.edit(lower["spec"])
    site.carvel.run()
    assert site.carvel.is_behind()
    assert "spec.install.allowDowngrade" in site.becomes("InstallFailed")
    site.api.patch(site.config, {"spec": {"install": {"allowDowngrade": True}}})
    site.becomes("Installing")
    assert carvel.DOWNGRADABLE in objects.annotations(site.api.get(site.carvel.install))


def test_pruning_keeps_the_live_one_the_last_good_one_three_more_and_what_the_app_names(site):
    good = site.status["revision"]
    named = site.edit(fleet.deployment(concurrency=10, tolerations=[{"operator": "Exists"}]))
    site.carvel.run(FAILED)
    later = [site.edit(fleet.deployment(concurrency=n, tolerations=None)) for n in range(11, 17)]
    revisions = {name for name in site.stored() if "overlay" not in name}
    assert (revisions, len(site.stored())) == ({good, named, *later[-4:]}, 8)

    site.carvel.run()
    eventually(lambda: len(site.stored()) == 5)
    [report] = json.loads(site.addons("explain", "one", "-ojson", FLAG).stdout)["items"]
    assert [each["revision"] for each in report["revisions"]] == later[:1:-1]
    assert [(each["old"], each["new"]) for each in report["revisions"][0]["changes"]] == [(15, 16)]
    assert report["lastChange"]["fields"] == ["concurrency"]
    assert f"{later[-1]} at " in site.addons("explain", "one", FLAG).stdout


def test_a_config_that_cannot_render_gets_everything_back_from_the_last_good_values(site):
    values, revision = fleet.text(site.api, site.cluster), site.status["revision"]
    site.api.patch(site.config, {"spec": fleet.ca_source() | {"install": {"version": "0.54.0"}}})
    fleet.wait_for_reason(site.api, site.config, "MissingReference")
    for lost in (site.carvel.install, fleet.secret_of(site.cluster), site.stored()[revision]):
        site.api.delete(lost)
        eventually(lambda lost=lost: site.api.find(lost))
    assert (fleet.text(site.api, site.cluster), site.carvel.asked_version()) == (values, "0.53.0")
    assert site.carvel.asked_for().endswith(revision)


def test_an_install_that_is_on_its_way_out_never_brings_its_values_back(site):
    site.api.patch(site.carvel.install, {"metadata": {"finalizers": ["example.com/kapp-controller-is-down"]}})
    site.api.patch(site.config, {"spec": {"install": None, **fleet.settings(httpProxy="new:1")}})
    eventually(lambda: objects.is_deleting(site.api.get(site.carvel.install)))
    site.api.patch(site.config, {"spec": fleet.ca_source()})
    fleet.wait_for_reason(site.api, site.config, "MissingReference")
    assert "new:1" in fleet.text(site.api, site.cluster)


def test_a_config_that_cannot_render_starts_no_install(api, namespace):
    cluster, config = fleet.settled_pair(api, namespace, spec={"format": "Carvel"})
    api.patch(config, {"spec": carvel.spec() | fleet.ca_source()})
    fleet.wait_for_reason(api, config, "MissingReference")
    assert not api.find(Carvel(api, cluster).install)


def test_without_the_flag_the_secrets_of_an_install_are_kept(new_plane, start_controller):
    plane = new_plane(garbage_collector=False)
    plane.install_crds(*paths.CARVEL_CRDS)
    with plane.components("install"), Controller(plane, FLAG) as controller:
        controller.wait_ready()
        site = Site(plane, plane.new_namespace())
        site.carvel.run()
    start_controller(plane)
    site.api.patch(site.config, {"spec": {"install": None}})
    eventually(lambda: "revision" not in site.status)
    assert site.carvel.asked_for().removeprefix("one-kapp-controller-") in site.stored()


def test_a_move_brings_the_revisions_and_the_install_comes_back(site, new_namespace):
    target = new_namespace()
    revision = site.edit(fleet.deployment(concurrency=9))
    [moved] = moving.move(site.api, site.namespace, site.api, target)
    assert eventually(Carvel(site.api, moved).asked_for).endswith(revision)
    assert len(site.api.list("v1", "Secret", target, labels=A + "revision-of")) == 3


def test_a_secret_with_a_revisions_name_and_other_content_is_never_installed(site):
    first = site.status["revision"]
    second = site.edit(fleet.deployment(concurrency=9))
    site.edit(fleet.deployment(concurrency=4))
    site.api.delete(site.stored()[second])
    site.api.create(fleet.secret(f"one-kapp-controller-{second}", site.namespace, {"values.yaml": "a: b"}))
    fleet.set_concurrency(site.api, site.config, 9)
    assert "not its content" in fleet.wait_for_reason(site.api, site.config, "Conflict")
    assert site.carvel.asked_for().endswith(first)


def test_a_plain_config_is_stamped_in_the_request_that_changes_its_values(plane, api, namespace):
    cluster, config = fleet.settled_pair(api, namespace)
    first, mark = objects.annotations(api.get(fleet.secret_of(cluster))), plane.mark()
    api.patch(cluster, {"metadata": {"annotations": {fleet.T + "tkg-http-proxy": "me:hunter2@a:1"}}})
    eventually(lambda: "hunter2" in fleet.text(api, cluster))
    second = objects.annotations(api.get(fleet.secret_of(cluster)))
    assert second[A + "changed-fields"] == "kappController.config.httpProxy"
    assert second[A + "revision"] != first[A + "revision"]
    consistently(lambda: len(mark.writes(namespace=namespace)) == 1, 0.5)

    api.patch(fleet.secret_of(cluster), {"stringData": {"values.yaml": "a: b"}})
    eventually(lambda: fleet.events(api, config, "Repaired"))
    assert objects.annotations(api.get(fleet.secret_of(cluster))) == second
    assert len(api.list("v1", "Secret", namespace)) == 1


def test_a_config_that_inherits_follows_profiles_and_survives_their_loss(api, new_namespace):
    source, target = new_namespace(labels={"zone": "dmz"}), new_namespace()
    dmz = {"matchLabels": {"zone": "dmz"}}
    api.create(fleet.profile("base", {}))
    profile = api.create(fleet.profile("dmz", fleet.settings(httpProxy="a:1"), namespaceSelector=dmz))
    cluster = api.create(fleet.cluster("one", source))
    eventually(lambda: "httpProxy: a:1" in fleet.text(api, cluster))
    config = api.create(fleet.config_for(cluster, fleet.deployment(concurrency=8)))
    assert "hides the proxy of KappControllerProfile dmz" in fleet.wait_for_reason(
        api, config, "InvalidInput"
    )
    assert ("httpProxy: a:1" in fleet.text(api, cluster), fleet.concurrency(api, cluster)) == (True, 4)
    api.patch(config, {"spec": {"inheritProfiles": True}})
    api.patch(profile, {"spec": {"template": fleet.settings(httpProxy="b:2")}})
    eventually(lambda: "httpProxy: b:2" in fleet.text(api, cluster))
    assert fleet.concurrency(api, cluster) == 8

    [moved] = moving.move(api, source, api, target)
    fleet.wait_for_reason(api, fleet.config_for(moved), "ProfilesChanged")
    api.patch(ref("v1", "Namespace", target), {"metadata": {"labels": {"zone": "dmz"}}})
    fleet.wait_for_reason(api, fleet.config_for(moved), "Rendered")
    for name in ("dmz", "base"):
        api.delete(fleet.profile(name, {}))
    assert "no profile selects" in fleet.wait_for_reason(api, fleet.config_for(moved), "ProfilesChanged")
    assert "httpProxy: b:2" in fleet.text(api, moved)


def test_an_heir_waits_before_it_touches_an_install(plane, api, namespace):
    bare = {"format": "Carvel"}
    specs = {
        "install": (bare | {"install": {"package": "kc", "version": "0.53.0"}}, bare),
        "version": [bare | {"install": {"package": "kc", "version": each}} for each in ("0.53.0", "0.54.0")],
        "overlay": (bare, {}),
    }
    winners, spares = [], []
    for name, (first, second) in specs.items():
        winners.append(fleet.settled_pair(api, namespace, name, first)[1])
        spare = fleet.config(f"{name}-spare", namespace, spec=second, labels={fleet.CLUSTER_LABEL: name})
        spares.append(api.create(spare))
        fleet.wait_for_reason(api, spare, "Conflict")
    mark = plane.mark()

    def delivered():
        return [
            each
            for each in mark.writes(namespace=namespace)
            if each.resource in ("secrets", "packageinstalls")
        ]

    for winner in winners:
        api.delete(winner)
    consistently(lambda: not delivered(), 1.5)
    for spare in spares:
        fleet.wait_for_reason(api, spare, "Rendered")
    assert {(each.verb, each.name) for each in delivered()} >= {
        ("delete", "install-kapp-controller-addon"),
        ("patch", "version-kapp-controller-addon"),
        ("delete", "overlay-kapp-controller-overlay"),
    }
