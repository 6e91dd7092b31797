"""When the controller does its work: retries, resyncs, priority and the cap on requests."""

import itertools

import pytest

from addons.core import objects
from tests.support import batches, fleet
from tests.support.proxy import matching
from tests.support.waiting import consistently, eventually

pytestmark = pytest.mark.flavours("ours")


def test_one_key_backs_off_and_says_why_while_others_go_on(plane, api, namespace, proxy, start_controller):
    rule = proxy.fail(lambda r: r.path.endswith("/secrets") and b'"bad-' in r.body, 500, times=10_000)
    # First, or news of them could come late and cut a wait short.
    _, bad = fleet.create_pair(api, namespace, "bad")
    controller = start_controller(plane, "--cluster-concurrency=1", kubeconfig=proxy.kubeconfig)
    assert "the fault proxy answered 500" in fleet.wait_for_reason(api, bad, "WriteFailed")
    fleet.settled_pair(api, namespace, "good")
    eventually(lambda: len(rule.hits) >= 4)
    rule.release()
    batches.wait_rendered(api, namespace, 2)

    gaps = [later.at - earlier.at for earlier, later in itertools.pairwise(rule.hits)]
    assert all(gap >= 0.1 * 2**number for number, gap in enumerate(gaps)), gaps
    assert len(fleet.events(api, bad, "WriteFailed")) == 1
    assert controller.metric("workqueue_retries_total") == len(rule.hits)


def test_a_permanent_error_waits_for_a_changed_input(plane, api, namespace, start_controller):
    cluster, config = fleet.create_pair(api, namespace, cidr=None)
    controller = start_controller(plane)
    fleet.wait_for_reason(api, config, "InvalidInput")
    eventually(lambda: controller.metric("controller_runtime_terminal_reconcile_errors_total") == 1)
    consistently(lambda: batches.reconciles(controller) == 1)
    api.patch(cluster, {"spec": fleet.cluster("one")["spec"]})
    batches.wait_rendered(api, namespace, 1)
    assert controller.metric("workqueue_retries_total") == 0


@pytest.mark.flavours("ours", "theirs")
def test_resyncs_cost_no_request_and_no_log_line(plane, api, namespace, start_controller):
    _, broken = fleet.create_pair(api, namespace, "broken", cidr=None)
    orphan = api.create(fleet.config("orphan", namespace))
    controller = start_controller(plane, "--sync-period=100ms")
    fleet.settled_pair(api, namespace)
    fleet.wait_for_reason(api, broken, "InvalidInput")
    fleet.wait_for_reason(api, orphan, "NoCluster")

    def resyncs(count):
        start = batches.reconciles(controller)
        eventually(lambda: batches.reconciles(controller) >= start + 3 * count)

    resyncs(5)
    mark, log = plane.mark(), controller.output()
    resyncs(5)
    assert (mark.requests(), controller.output()) == ([], log)


def test_an_edit_is_served_before_the_backlog(plane, api, namespace, proxy, start_controller):
    *_, (cluster, config) = batches.create(api, namespace, 12)
    held = proxy.hold(batches.is_change)
    controller = start_controller(plane, "--cluster-concurrency=1", kubeconfig=proxy.kubeconfig)
    eventually(lambda: held.hits)
    fleet.set_concurrency(api, config, 7)
    # It is queued already, so nothing shows that the edit has arrived; but a later one on that watch does.
    api.create(fleet.config("marker-kapp-controller-package", namespace))
    eventually(lambda: controller.metric("workqueue_depth", controller=batches.CONTROLLER) == 12)
    held.release()
    batches.wait_rendered(api, namespace, 12)
    created = list(filter(matching("POST", "/secrets"), proxy.requests))
    assert objects.name(fleet.secret_of(cluster)).encode() in created[1].body


def test_concurrency_is_bounded_and_a_cold_start_is_two_writes_each(
    plane, api, namespace, proxy, start_controller
):
    batches.create(api, namespace, 8)
    held = proxy.hold(batches.is_change)
    controller = start_controller(plane, "--cluster-concurrency=3", kubeconfig=proxy.kubeconfig)
    eventually(lambda: len(held.hits) == 3)
    consistently(lambda: len(held.hits) == 3, 0.3)
    assert controller.metric("controller_runtime_active_workers") == 3
    held.release()
    batches.wait_rendered(api, namespace, 8)
    sent = sorted(request.method for request in proxy.requests if f"/namespaces/{namespace}/" in request.path)
    assert sent == ["PATCH"] * 8 + ["POST"] * 8


def test_requests_keep_under_the_cap(plane, api, namespace, proxy, start_controller):
    batches.create(api, namespace, 20)
    start_controller(plane, "--kube-api-qps=20", "--kube-api-burst=2", kubeconfig=proxy.kubeconfig)
    batches.wait_rendered(api, namespace, 20)
    writes = list(filter(batches.is_change, proxy.requests))
    # Forty writes take two seconds. The slack is for a first request that is held up on its way.
    assert writes[-1].at - writes[0].at > 1.3
