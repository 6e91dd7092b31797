"""Deep and large objects stop nobody else, and large values leave no garbage."""

import json
import os
import signal

import pytest
import urllib3

from addons.sandbox import pki
from tests.support import cli, fleet, offline
from tests.support.waiting import eventually

pytestmark = pytest.mark.flavours("ours")


def send(plane, method, path, obj, depth):
    """With each "DEEP" nested that far, which is further than the sandbox's client can go."""
    pool = urllib3.PoolManager(ssl_context=plane.api._pool.connection_pool_kw["ssl_context"])
    body = json.dumps(obj).replace('"DEEP"', '{"f:a":' * depth + "{}" + "}" * depth)
    headers = plane.api._headers | {"Content-Type": "application/json"}
    with pool:
        answer = pool.request(method, plane.api._server + path, body=body, headers=headers)
    assert answer.status < 300, answer.data[:300]


def test_deep_clusters_stop_no_list_watch_get_or_command(new_plane, start_controller):
    plane = new_plane(garbage_collector=False)
    api, namespace = plane.api, plane.new_namespace()

    def add(name, depth, variable, value):
        variables = [{"name": variable, "value": value}, {"name": "huge", "value": [1e308, 2**70]}]
        cluster = fleet.cluster(name, namespace, spec={"topology": {"variables": variables}})
        send(plane, "POST", api.collection_path(*fleet.CLUSTER, namespace), cluster, depth)
        return cluster, api.create(fleet.config_for(cluster, {"sources": {"topology": True}}))

    served = [add("a", 260, "other", "DEEP"), add("b", 3000, "other", "DEEP")]
    controller = start_controller(plane)
    served.append(add("c", 1100, "proxy", {"httpProxy": "http://proxy:1", "other": "DEEP"}))
    unusable, config = add("d", 1100, "proxy", {"httpProxy": "DEEP"})
    served.append(fleet.create_pair(api, namespace, "e"))

    for _, each in served:
        fleet.wait_for_reason(api, each, "Rendered")
    assert "http://proxy:1" in fleet.text(api, served[2][0])
    assert fleet.wait_for_reason(api, config, "InvalidInput").endswith("httpProxy: must be a list")
    assert api.find(fleet.secret_of(unusable)) is None
    flags = ("--kubeconfig", plane.controller_kubeconfig, "-n", namespace)
    status = cli.addons("status", *flags).stdout
    assert (status.count("Rendered"), status.count("InvalidInput")) == (4, 1)
    assert "5 clusters" in cli.addons("diff", *flags).stdout
    assert "http://proxy:1" in cli.addons("explain", "c", *flags).stdout
    assert "exception" not in controller.output()


@pytest.mark.parametrize(
    "odd", ['{"a":' * 3000 + "1" + "}" * 3000, f'"{"x" * 2**21}"'], ids=["deep", "large"]
)
def test_admission_reviews_an_odd_object(plane, start_controller, odd):
    controller = start_controller(plane, webhooks=True)
    config = fleet.config("c", labels={fleet.CLUSTER_LABEL: "No_Such"}) | {"unread": "ODD"}
    resource = {"group": "run.tanzu.vmware.com", "version": "v1alpha3", "resource": "kappcontrollerconfigs"}
    request = {"uid": "1", "operation": "CREATE", "resource": resource, "userInfo": {}, "object": config}
    body = json.dumps({"request": request}).replace('"ODD"', odd)
    url = f"{controller.webhook_url}/validate-run-tanzu-vmware-com-v1alpha3-kappcontrollerconfig"
    with urllib3.PoolManager(ca_cert_data=plane.authority.pem) as pool:
        answer = pool.request("POST", url, body=body)
    assert answer.status == 200
    assert "cannot be the name of a Cluster" in answer.json()["response"]["status"]["message"]


# Turns the collector off. On a signal, it counts the large texts that only garbage holds.
PROBE = """
import gc, os, signal
collect = gc.collect
gc.disable()
gc.collect = lambda *_: None

def report(*_):
    gc.set_debug(gc.DEBUG_SAVEALL)
    collect()
    seen, pending, large = set(), list(gc.garbage), 0
    while pending:
        for each in gc.get_referents(pending.pop()):
            if id(each) not in seen:
                seen.add(id(each))
                large += isinstance(each, str | bytes) and len(each) > 50_000
                if not gc.is_tracked(each):
                    pending.append(each)
    # The signal may come in the middle of a log line, when sys.stderr cannot be entered again.
    os.write(2, b"garbage holds %d values" % large)

signal.signal(signal.SIGUSR1, report)
"""


def test_rotations_leave_no_values_for_the_collector(plane, api, namespace, start_controller, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(PROBE)
    path = os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")]))
    controller = start_controller(plane, env={"PYTHONPATH": path})
    cluster, config = fleet.settled_pair(api, namespace)
    for number in range(3):
        ca = pki.ca_pem(f"root {number}")
        api.patch(config, {"spec": fleet.settings(caCerts=ca * 150)})
        eventually(lambda ca=ca: ca.splitlines()[1] in fleet.text(api, cluster))
    api.patch(fleet.secret_of(cluster), {"immutable": True})
    api.patch(config, {"spec": fleet.deployment(concurrency=9)})
    fleet.wait_for_reason(api, config, "WriteFailed")
    os.kill(controller.pid, signal.SIGUSR1)
    eventually(lambda: controller.probe("/readyz") and "garbage holds" in controller.output())
    assert "garbage holds 0 values" in controller.output()


@pytest.mark.flavours("ours")
def test_a_page_that_turns_out_large_is_asked_for_again_in_parts(plane, api, namespace):
    for n in range(12):
        cluster = fleet.cluster(f"c{n}", namespace)
        api.create(
            fleet.secret_of(
                cluster, {"values.yaml": "x" * 700_000}, labels={fleet.OUR_LABEL: "kapp-controller"}
            )
        )
    mark = plane.mark("admin")
    done = offline.addons("status", "--kubeconfig", plane.kubeconfig, "-n", namespace)
    assert done.stdout.count("Orphaned") == 12
    pages = [
        each.uri for each in mark.requests(verb="list", resource="secrets") if "revision-of" not in each.uri
    ]
    assert [int(uri.partition("limit=")[2].partition("&")[0]) for uri in pages] == [100, 10, 4, 4, 4]
