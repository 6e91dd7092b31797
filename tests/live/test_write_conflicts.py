"""Two writers that disagree."""

import contextlib
import threading

import pytest

from addons.core import objects
from addons.sandbox.api import ApiError
from tests.support import batches, cli, fleet, tenants, trees
from tests.support.waiting import consistently, eventually

pytestmark = pytest.mark.flavours("ours")

FORGED = {"data": {"values.yaml": fleet.b64("forged: true")}}


@contextlib.contextmanager
def rival(api, obj, changes):
    """Makes the same change 20 times a second, under the field manager `rival`."""
    stop = threading.Event()

    def insist():
        options = {"query": {"fieldManager": "rival"}, "content_type": "application/merge-patch+json"}
        while not stop.wait(0.05):
            with contextlib.suppress(ApiError):
                api.request("PATCH", api.path(obj), changes, **options)

    thread = threading.Thread(target=insist)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def ready(api, config):
    return fleet.condition(api.get(config))


def test_a_fight_over_a_secret_backs_off_says_so_and_ends(plane, api, namespace, controller):
    cluster, config = fleet.settled_pair(api, namespace)
    bystander = fleet.settled_pair(api, namespace, "bystander")
    secret, repairs = fleet.secret_of(cluster), controller.metric("addons_repairs_total")
    with rival(api, secret, FORGED):
        message = fleet.wait_for_reason(api, config, "WriteFailed")
        assert f"another writer (field manager rival) keeps changing {objects.title(secret)}" in message
        eventually(lambda: fleet.events(api, config, "WriteFailed"))
        [event] = fleet.events(api, config, "Repaired")
        assert event["count"] == controller.metric("addons_repairs_total") - repairs == 5
        since, mark = ready(api, config)["lastTransitionTime"], plane.mark()
        shown = cli.addons("status", "-n", namespace, "--kubeconfig", plane.controller_kubeconfig)
        assert "keeps changing" in shown.stdout

        eventually(lambda: api.get(event)["count"] == 6)
        assert api.get(event)["lastTimestamp"] > event["lastTimestamp"]
        consistently(lambda: ready(api, config)["message"] == message)
        assert [each.resource for each in mark.writes(code=200)] == ["secrets", "events"]

        batches.edit_lands(api, bystander, 9)
        api.patch(fleet.secret_of(bystander[0]), FORGED)
        eventually(lambda: fleet.concurrency(api, bystander[0]) == 9, 10)

    fleet.set_concurrency(api, config, 7)
    eventually(lambda: fleet.concurrency(api, cluster) == 7, 10)
    eventually(lambda: ready(api, config)["observedGeneration"] == 2)
    assert (ready(api, config)["status"], ready(api, config)["lastTransitionTime"]) == ("False", since)
    eventually(lambda: ready(api, config)["status"] == "True", 60)
    api.patch(secret, FORGED)
    eventually(lambda: fleet.concurrency(api, cluster) == 7, 10)
    assert ready(api, config)["status"] == "True"


def test_two_of_our_processes_with_different_flags_both_back_off(plane, api, namespace, start_controller):
    start_controller(plane)
    start_controller(plane, "--honor-skip-tls-verify")
    _, config = fleet.create_pair(api, namespace, spec=fleet.settings(dangerousSkipTLSVerify="example.com"))

    def at_rest():
        mark = plane.mark()
        consistently(lambda: "(field manager addons) keeps changing" in ready(api, config)["message"], 3)
        return not mark.writes()

    everything = plane.mark()
    eventually(at_rest)
    assert len(everything.writes(resource="secrets", code=200)) < 20


def test_a_fight_over_a_generated_config(plane, api, namespace, controller, cleanup):
    labels = {"fight": namespace}
    profile = api.create(fleet.profile(namespace, fleet.deployment(concurrency=5), labels=labels))
    cleanup.callback(api.delete, profile)
    cluster = api.create(fleet.cluster("one", namespace, labels=labels))
    generated = eventually(lambda: api.get(fleet.generated_for(cluster)))
    with rival(api, generated, {"spec": fleet.deployment(concurrency=6)}):
        [event] = eventually(lambda: fleet.events(api, cluster, "WriteFailed"))
        assert f"(field manager rival) keeps changing {objects.title(generated)}" in event["message"]
        assert controller.metric("addons_repairs_total", controller="kappcontrollerconfig") >= 4
        mark = plane.mark()
        consistently(lambda: not mark.writes(resource="kappcontrollerconfigs", subresource=""), 2)


def test_a_fight_over_a_copy(plane, api, cleanup, tmp_path):
    for obj in tenants.rights():
        cleanup.callback(api.delete, api.create(obj))
    cleanup.enter_context(
        trees.running(plane, trees.write_config(tmp_path / "config.yaml", **tenants.CONFIG))
    )
    tenant = tenants.Tenant(plane)
    child = tenant.child()
    source = api.create(trees.source("shared", tenant.root, data={"a": "1"}))
    tenants.reaches(api, [child], {"a": "1"})
    copy, mark = fleet.secret("shared", child), plane.mark()
    with rival(api, copy, {"data": {"a": fleet.b64("2")}}):
        [event] = eventually(lambda: fleet.events(api, copy, "WriteFailed"))
        assert "(field manager rival) keeps changing" in event["message"]
        consistently(lambda: len(mark.writes(resource="secrets", code=200)) == 5, 2)
    api.patch(source, {"data": {"b": fleet.b64("3")}})
    eventually(lambda: tenants.data(api, child) == {"a": "1", "b": "3"}, 5)
