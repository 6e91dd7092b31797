"""Changes go wave by wave, whatever caused them."""

import pytest

from addons.core import objects
from addons.sandbox import pki
from tests.support import carvel, fleet, paths, staging, trees
from tests.support.plane import Plane
from tests.support.staging import APPROVED, AVAILABLE, CANARY, EVERYONE, REST, Stage
from tests.support.waiting import consistently, eventually

A = "addons.internal/"
FIRST = fleet.settings(httpProxy="http://first:3128")


@pytest.fixture(scope="module")
def running():
    with Plane(garbage_collector=False) as plane:
        plane.install_crds(*paths.CARVEL_CRDS, paths.CRDS)
        flag = "--install-packages=kc"
        with plane.components("install"), trees.running(plane, trees.SHIPPED_CONFIG, flag) as controller:
            yield plane, controller
            assert "Traceback" not in controller.output()


@pytest.fixture
def plane(running):
    return running[0]


@pytest.fixture
def stage(api, namespace):
    return Stage(api, namespace, FIRST)


def test_a_profile_edit_waits_for_the_canary(stage, running):
    stage.govern(checks=[AVAILABLE])
    stage.set_proxy("second")
    stage.reaches("second", "canary")
    assert f"AddonRollout {stage.namespace}, wave rest" in stage.wait_for(stage.rest[0], "Held")
    stage.becomes("Progressing", "the Cluster's condition Available is absent")
    stage.stays("second", "canary")
    assert running[1].metric("addons_configs", addon="kapp-controller", reason="Held") == 2
    about = {"rollout": stage.namespace, "addon": "kapp-controller"}
    assert running[1].metric("addons_rollouts", **about, reason="Progressing") == 1

    for cluster in stage.clusters:
        stage.set_available(cluster, True)
    stage.reaches("second", *EVERYONE)
    stage.becomes("Complete")
    stage.wait_for(stage.rest[0], "Rendered")
    waves = stage.api.get(stage.rollout)["status"]["waves"]
    assert [(each["name"], each["clusters"], each["pending"]) for each in waves] == [
        ("canary", 1, 0),
        ("rest", 2, 0),
    ]

    def reasons():
        events = stage.api.list("v1", "Event", fields=f"involvedObject.name={stage.namespace}")
        return sorted(each["reason"] for each in events)

    eventually(lambda: reasons() == ["RunEnded", "RunStarted", *["WaveReached"] * 2])


def line_of(pem):
    return pem.splitlines()[-3]


def test_a_ca_secret_is_staged(api, namespace):
    old, new = pki.ca_pem("old"), pki.ca_pem("new")
    secret = api.create(fleet.secret("corp-ca", namespace, {"ca.crt": old}))
    stage = Stage(api, namespace, fleet.ca_source()).govern(waves=[CANARY, APPROVED])
    api.patch(secret, {"data": {"ca.crt": fleet.b64(new)}})
    stage.becomes("AwaitingApproval", "wave rest")
    assert stage.having(line_of(new)) == ["canary"]

    # A held Secret is repaired to what it had, which the CA Secret no longer holds.
    api.delete(fleet.secret_of(stage.rest[0]))
    stage.reaches(line_of(old), "a", "b")
    stage.approve()
    stage.reaches(line_of(new), *EVERYONE)
    stage.becomes("Complete")


def test_a_cluster_annotation_is_staged(api, namespace):
    stage = Stage(api, namespace).govern(waves=[CANARY, APPROVED])
    stage.annotate(stage.rest[0], fleet.T + "tkg-http-proxy", "http://own:3128")
    stage.becomes("AwaitingApproval")
    assert stage.having("own") == []
    stage.approve()
    stage.reaches("own", "a")
    stage.becomes("Complete")

    # The approval ended with its run.
    stage.annotate(stage.rest[0], fleet.T + "tkg-http-proxy", "http://next:3128")
    stage.becomes("AwaitingApproval")
    assert stage.having("next") == []


def test_a_ca_that_tenancy_carries_reaches_the_canary_first_though_it_is_furthest(api, new_namespace):
    old, new = pki.ca_pem("old"), pki.ca_pem("new")
    root = below = new_namespace(labels={trees.TYPE: "root"})
    source = api.create(trees.source("corp-ca", root, data={"ca.crt": old}))
    for _ in range(6):
        below = new_namespace(labels={trees.PARENT: below})
    eventually(lambda: api.find(fleet.secret("corp-ca", below)))
    stage = Stage(api, root, fleet.ca_source(), canary_in=below).govern(checks=[AVAILABLE])

    api.patch(source, {"data": {"ca.crt": fleet.b64(new)}})
    stage.becomes("Progressing", "Available is absent")
    stage.stays(line_of(new), "canary")
    stage.set_available(stage.canary, True)
    stage.reaches(line_of(new), *EVERYONE)


def test_a_failed_install_halts_and_a_correction_starts_again(api, namespace):
    stage = Stage(api, namespace, carvel.spec("1.0.0"))
    for cluster in stage.clusters:
        api.create(carvel.kubeconfig_of(cluster))
    installs = [carvel.Carvel(api, each) for each in stage.clusters]

    def versions():
        return [each.asked_version() for each in installs]

    with carvel.running(api, namespace, fails=lambda each: each.asked_version() == "2.0.0"):
        for cluster in stage.clusters:
            stage.wait_until_installed(cluster)
        stage.govern()
        stage.edit(carvel.spec("2.0.0"))
        assert f"{namespace}/canary failed: revision" in stage.becomes("Halted")
        assert versions() == ["2.0.0", "1.0.0", "1.0.0"]
        assert "rejected" in eventually(
            lambda: (text := stage.wait_for(stage.rest[0], "Held")).count("rej") and text
        )

        # Reverting is a return, and sets `downgradable` itself.
        stage.edit(carvel.spec("1.0.0"))
        stage.becomes("Complete")
        assert versions() == ["1.0.0"] * 3
        assert carvel.DOWNGRADABLE in objects.annotations(api.get(installs[0].install))

        stage.edit(carvel.spec("2.0.1"))
        eventually(lambda: versions() == ["2.0.1"] * 3)
        stage.becomes("Complete")


def test_a_cluster_costs_at_most_twelve_writes_and_none_when_all_is_quiet(plane, api, namespace):
    stage = Stage(api, namespace, carvel.spec() | FIRST, others=[f"c{n}" for n in range(7)])
    with carvel.running(api, namespace):
        for cluster in stage.clusters:
            stage.wait_until_installed(cluster)
        stage.govern()
        # The first changes have no old revision to prune.
        for host in ("second", "third", "fourth", "fifth"):
            mark = plane.mark()
            stage.set_proxy(host)
            eventually(lambda host=host: len(stage.having(host)) == 8)
            stage.becomes("Complete")

    def is_quiet():
        since = plane.mark()
        return consistently(lambda: not since.writes(), 2.5)

    eventually(is_quiet)
    assert 8 < len(mark.writes(namespace=namespace)) <= 12 * 8


def test_undo_returns_everyone_and_resume_tries_again(stage):
    stage.govern()
    stage.set_proxy("second")
    stage.reaches("second", *EVERYONE)
    stage.becomes("Complete")
    stage.annotate(stage.rollout, A + "undo", "")
    stage.becomes("RolledBack")
    assert stage.having("first") == list(EVERYONE)
    stage.stays("second")
    stage.annotate(stage.rollout, A + "resume", "")
    stage.reaches("second", *EVERYONE)
    stage.becomes("Complete")


def test_new_skipped_and_immediate_clusters(stage):
    stage.govern(paused=True)
    stage.annotate(stage.rest[0], A + "rollout", "immediate")
    stage.annotate(stage.canary, A + "rollout", "skip")
    stage.set_proxy("second")
    stage.becomes("Paused")
    stage.rest.append(stage.join("new"))
    stage.reaches("second", "a", "new")

    stage.api.patch(stage.rollout, {"spec": {"paused": False}})
    stage.becomes("NoCanary", "/canary (it is skipped)")
    stage.stays("second", "a", "new")
    stage.annotate(stage.canary, A + "rollout", None)
    stage.reaches("second", *EVERYONE, "new")
    stage.becomes("Complete")


def test_a_change_settles_and_a_wave_keeps_to_its_slots(stage):
    stage.govern(settle="3s", waves=[REST | {"maxUpdating": 1}], checks=[AVAILABLE])
    stage.set_proxy("second")
    stage.becomes("Progressing", "when the change has settled")
    stage.set_proxy("third")
    stage.stays("first", *EVERYONE)
    # Each settles from when it noticed the change, so any may be first.
    [first] = eventually(lambda: stage.having("third"))
    stage.stays("third", first)
    stage.set_available(stage.clusters[EVERYONE.index(first)], True)
    eventually(lambda: len(stage.having("third")) == 2)


def test_neither_narrowing_nor_deleting_the_rollout_releases_a_waiting_change(stage):
    stage.govern(paused=True)
    stage.set_proxy("second")
    stage.becomes("Paused")
    stage.api.patch(stage.rollout, {"spec": {"clusterSelector": {"matchLabels": {"no": "body"}}}})
    eventually(lambda: "no longer selects" in stage.wait_for(stage.canary, "Held"))
    stage.api.delete(stage.rollout)
    eventually(lambda: not stage.api.find(stage.rollout))
    eventually(lambda: "was deleted" in stage.wait_for(stage.canary, "Held"))
    stage.stays("second")

    # With nothing waiting, a cluster is free.
    stage.edit(FIRST)
    eventually(lambda: not stage.api.list("v1", "Secret", stage.namespace, labels=A + "revision-of"))
    stage.set_proxy("third")
    stage.reaches("third", *EVERYONE)


def test_workload_checks_need_their_flag(stage):
    check = {"workload": {"apiVersion": "v1", "kind": "Node", "condition": "Ready"}}
    stage.api.create(staging.rollout(stage.namespace, labels=stage.labels, checks=[check]))
    stage.becomes("Unsupported", "--workload-checks")
    stage.set_proxy("second")
    stage.wait_for(stage.canary, "Held")
    stage.stays("second")


def test_a_range_is_pinned_and_a_new_one_is_refused(api, namespace):
    stage = Stage(api, namespace, carvel.spec(">=1.0.0"), others=())
    installer, config = carvel.Carvel(api, stage.canary), fleet.generated_for(stage.canary)
    api.create(carvel.kubeconfig_of(stage.canary))
    installer.published = ["1.0.0"]
    installer.run()
    stage.wait_until_installed(stage.canary)
    revision = api.get(config)["status"]["revision"]
    stage.govern()
    eventually(lambda: installer.asked_version() == "1.0.0")
    installer.published.append("1.1.0")
    assert not installer.is_behind()

    stage.edit(carvel.spec(">=1.1.0"))
    assert "must be one exact version" in stage.wait_for(stage.canary, "InvalidInput")
    consistently(lambda: api.get(config)["status"]["revision"] == revision)
    stage.edit(carvel.spec("1.1.0"))
    eventually(lambda: installer.asked_version() == "1.1.0")
    installer.run(carvel.FAILED)
    stage.becomes("Halted")

    stage.edit(carvel.spec(">=1.0.0"))
    eventually(lambda: installer.asked_version() == "1.0.0")
    installer.run()
    eventually(lambda: api.get(config)["status"]["installedRevision"] == revision)
    stage.becomes("Complete")
