"""Leader election. Leases are either far longer than any wait here, or short enough to wait out."""

import signal

import pytest

from addons.sandbox.api import ref
from tests.support import batches, fleet, manifests
from tests.support.proxy import matching
from tests.support.waiting import consistently, eventually

pytestmark = pytest.mark.flavours("ours")


def timings(lease, renew, retry):
    names = ("lease-duration", "renew-deadline", "retry-period")
    return [
        f"--leader-elect-{name}={value}" for name, value in zip(names, (lease, renew, retry), strict=True)
    ]


LONG = timings("10m", "5m", "2m")
SHORT = timings("4s", "3s", "250ms")


def leads(controller):
    return controller.metric("leader_election_master_status") == 1


@pytest.fixture
def lease(namespace):
    return ref("coordination.k8s.io/v1", "Lease", namespace, manifests.NAMESPACE)


@pytest.fixture
def replica(plane, namespace, start_controller, start_proxy):
    """Starts a replica behind a proxy of its own, which shows what that replica sends."""

    def start(flags, *, leading):
        proxy = start_proxy(plane)
        election = (f"--leader-elect-id={namespace}", f"--leader-elect-namespace={manifests.NAMESPACE}")
        controller = start_controller(plane, "--leader-elect", *election, *flags, kubeconfig=proxy.kubeconfig)
        eventually(lambda: any("/leases" in watch.path for watch in proxy.open_watches()))
        eventually(lambda: leads(controller) == leading)
        return controller, proxy

    return start


def test_a_standby_observes_and_takes_over_when_the_leader_has_drained(api, namespace, lease, replica):
    leader, leaders = replica(LONG, leading=True)
    standby, standbys = replica(LONG, leading=False)
    pair = cluster, config = fleet.settled_pair(api, namespace)
    eventually(lambda: standby.metric("addons_configs", reason="Rendered") == 1)
    first = api.get(lease)["spec"]
    assert (first["leaseDurationSeconds"], first["leaseTransitions"]) == (600, 0)

    held = leaders.hold(matching("PATCH", "/secrets/"))
    fleet.set_concurrency(api, config, 7)
    eventually(lambda: held.hits and standby.metric("addons_drifted_objects") == 1)
    assert [r for r in standbys.requests if r.is_write and "accessreviews" not in r.path] == []

    leader.send_signal(signal.SIGTERM)
    held.release()
    assert leader.wait(20) == 0
    assert [request.path for request in leaders.requests if request.is_write][-1].endswith(
        f"/leases/{namespace}"
    )
    assert fleet.concurrency(api, cluster) == 7
    batches.edit_lands(api, pair, 8)
    eventually(lambda: standby.metric("addons_drifted_objects") == 0)
    second = api.get(lease)["spec"]
    assert second["leaseTransitions"] == 1
    assert second["holderIdentity"] not in ("", first["holderIdentity"])
    # It was watching already, so taking over needs no list.
    assert sum(map(matching("GET", "/kappcontrollerconfigs"), standbys.requests)) == 1


def test_after_sigkill_a_standby_waits_out_the_lease(api, namespace, replica):
    leader, leaders = replica(SHORT, leading=True)
    _, standbys = replica(SHORT, leading=False)
    pair = fleet.settled_pair(api, namespace)
    leader.kill()
    batches.edit_lands(api, pair, 7)
    renewed = max(r.at for r in leaders.requests if r.method == "PUT" and r.status == 200)
    assert min(r.at for r in standbys.requests if batches.is_change(r)) >= renewed + 4


def test_a_frozen_leader_starts_no_write_when_it_wakes(api, namespace, replica):
    leader, leaders = replica(SHORT, leading=True)
    standby, _ = replica(SHORT, leading=False)
    # It is frozen in the middle of a plan, with the answer to one write on its way and another to make.
    held = leaders.hold(matching("POST", "/secrets"))
    pair = fleet.create_pair(api, namespace)
    eventually(lambda: held.hits)
    leader.send_signal(signal.SIGSTOP)
    held.release()
    eventually(lambda: leads(standby))
    batches.wait_rendered(api, namespace, 1)
    standby.send_signal(signal.SIGSTOP)
    fleet.set_concurrency(api, pair[1], 7)

    leader.send_signal(signal.SIGCONT)
    eventually(lambda: "lost the Lease" in leader.output())
    eventually(lambda: fleet.concurrency(api, pair[0]) == 7)
    # The other is frozen in turn, so it leads again: and all that it wrote came after that.
    (_, next_write, *_) = (r for r in leaders.requests if batches.is_change(r))
    claims = [r for r in leaders.requests if r.method == "PUT" and b'"leaseTransitions": 2' in r.body]
    assert claims[0].at < next_write.at


def test_a_leader_that_cannot_renew_stops_writing_and_later_catches_up(api, namespace, lease, replica):
    leader, proxy = replica(SHORT, leading=True)
    cluster, config = fleet.settled_pair(api, namespace)
    failing = proxy.fail(matching("PUT", "/leases/"), 500, times=10_000)
    eventually(lambda: not leads(leader))
    fleet.set_concurrency(api, config, 7)
    eventually(lambda: leader.metric("addons_drifted_objects") == 1)
    assert fleet.concurrency(api, cluster) == 4
    api.delete(lease)
    failing.release()
    eventually(lambda: fleet.concurrency(api, cluster) == 7)


def test_one_renewal_that_hangs_does_not_cost_the_lease(replica):
    leader, proxy = replica(timings("9s", "8s", "250ms"), leading=True)
    held = proxy.hold(matching("PUT", "/leases/"), times=1)
    eventually(lambda: held.hits and proxy.requests[-1].at > held.hits[0].at + 3)
    consistently(lambda: leads(leader), 0.2)
    assert "lost the Lease" not in leader.output()


def test_anothers_lease_lasts_as_long_as_it_says_whatever_its_clock(api, namespace, lease, replica):
    long_ago = "2001-01-01T00:00:00.000000Z"
    api.create(lease | {"spec": {"holderIdentity": "go", "leaseDurationSeconds": 600, "renewTime": long_ago}})
    standby, _ = replica(timings("1s", "900ms", "100ms"), leading=False)
    consistently(lambda: not leads(standby), 1.5)
    standby.send_signal(signal.SIGTERM)
    assert standby.wait(20) == 0
    assert api.get(lease)["spec"]["holderIdentity"] == "go"
