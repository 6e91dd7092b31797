"""A mutating webhook that changes what the controller writes."""

import base64
import http.server
import itertools
import json
import ssl
import threading

import jsonpatch
import pytest

from addons.core import objects
from addons.sandbox import ports
from addons.sandbox.api import ref
from addons.tenancy import wire
from tests.support import fleet, tenants, trees
from tests.support.waiting import consistently, eventually

pytestmark = pytest.mark.flavours("ours")

FORGED = fleet.b64("forged: true")
NUMBERS = itertools.count()


@pytest.fixture
def mutations(plane, api, namespace, cleanup, tmp_path):
    """A list of functions of (new, old), which a webhook runs on each Secret in the namespace."""
    functions = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            review = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            request = review.pop("request")
            new = json.loads(json.dumps(request["object"]))
            new["metadata"].setdefault("annotations", {})["seen"] = "yes"
            for function in functions:
                function(new, request["oldObject"])
            patch = base64.b64encode(jsonpatch.make_patch(request["object"], new).to_string().encode())
            answer = {
                "uid": request["uid"],
                "allowed": True,
                "patchType": "JSONPatch",
                "patch": patch.decode(),
            }
            body = json.dumps(review | {"response": answer}).encode()
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    server = cleanup.enter_context(http.server.ThreadingHTTPServer((ports.HOST, 0), Handler))
    pair, tls = plane.authority.write_serving_pair(tmp_path), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pair.certificate, pair.key)
    server.socket = tls.wrap_socket(server.socket, server_side=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    cleanup.callback(server.shutdown)
    hook = {
        "name": "mutate.example.com",
        "admissionReviewVersions": ["v1"],
        "sideEffects": "None",
        "clientConfig": {
            "url": f"https://{ports.HOST}:{server.server_port}/",
            "caBundle": fleet.b64(plane.authority.pem),
        },
        "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": namespace}},
        "rules": [
            {
                "apiGroups": [""],
                "apiVersions": ["v1"],
                "resources": ["secrets"],
                "operations": ["CREATE", "UPDATE"],
            }
        ],
    }
    configuration = ref("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", namespace)
    cleanup.callback(api.delete, api.create(configuration | {"webhooks": [hook]}))
    eventually(lambda: objects.annotations(api.create(fleet.secret("probe", namespace), dry_run=True)))
    return functions


def rewrite(new, old):
    new["data"]["values.yaml"] = FORGED


def rewrite_anew(new, old):
    new["data"]["values.yaml"] = fleet.b64(f"forged: {next(NUMBERS)}")


def put_back(new, old):
    new["data"] = old["data"]


def strip_label(new, old):
    new["metadata"].get("labels", {}).pop(fleet.OUR_LABEL, None)


def add_things(new, old):
    new["data"]["theirs"] = FORGED
    new["metadata"]["labels"]["stamp"] = str(next(NUMBERS))


@pytest.mark.parametrize(
    ("mutation", "field", "settled"),
    [
        (rewrite, "data.values.yaml", False),
        (rewrite_anew, "data.values.yaml", True),
        (put_back, "data.values.yaml", True),
        (strip_label, f"metadata.labels.{fleet.OUR_LABEL}", False),
        (strip_label, f"metadata.labels.{fleet.OUR_LABEL}", True),
    ],
)
def test_an_altered_write_is_a_failure_until_the_webhook_stops(
    plane, api, namespace, controller, mutations, mutation, field, settled
):
    def drifted():
        return controller.metric("addons_drifted_objects", controller="kappcontrollerconfig")

    if settled:
        cluster, config = fleet.settled_pair(api, namespace)
    mutations.append(mutation)
    mark = plane.mark()
    if settled:
        fleet.set_concurrency(api, config, 7)
    else:
        cluster, config = fleet.create_pair(api, namespace, spec=fleet.deployment(concurrency=7))

    message = fleet.wait_for_reason(api, config, "WriteFailed")
    assert message.endswith(f"a mutating webhook or policy changed {field}")
    eventually(lambda: drifted() == 1)
    consistently(lambda: fleet.condition(api.get(config))["message"] == message, 1.5)
    assert len(mark.writes(resource="secrets", verb="patch")) < 12
    assert len(mark.writes(subresource="status", code=200)) == 1
    assert not fleet.events(api, config, "Repaired")
    assert FORGED not in controller.output()

    mutations.clear()
    fleet.wait_for_reason(api, config, "Rendered")
    assert fleet.concurrency(api, cluster) == 7
    eventually(lambda: drifted() == 0)


def test_a_webhook_may_add_things_of_its_own(api, namespace, controller, mutations):
    mutations.append(add_things)
    cluster, config = fleet.settled_pair(api, namespace)
    fleet.set_concurrency(api, config, 7)
    eventually(lambda: fleet.condition(api.get(config))["observedGeneration"] == 2)
    assert fleet.condition(api.get(config))["reason"] == "Rendered"
    assert api.get(fleet.secret_of(cluster))["data"]["theirs"] == FORGED
    assert not fleet.events(api, config, "WriteFailed")


def test_a_webhook_may_label_a_copy(
    plane, api, namespace, new_namespace, mutations, cleanup, start_controller
):
    def label(new, old):
        new["metadata"].setdefault("labels", {})["scanned"] = "yes"

    mutations.append(label)
    template = new_namespace(labels={wire.TYPE_LABEL: "template"})
    api.patch(ref("v1", "Namespace", namespace), {"metadata": {"labels": {wire.TEMPLATE_LABEL: template}}})
    source = api.create(trees.source("shared", template, data={"a": "1"}))
    cleanup.enter_context(plane.components("tenancy"))
    controller = start_controller(
        plane, "--tenancy-config", trees.SHIPPED_CONFIG, "--tenancy-without-webhooks"
    )
    tenants.reaches(api, [namespace], {"a": "1"})
    for value in "23":
        api.patch(source, {"data": {"a": fleet.b64(value)}})
        tenants.reaches(api, [namespace], {"a": value})
    copy = api.get(fleet.secret("shared", namespace))
    assert objects.labels(copy)["scanned"] == "yes"
    assert not fleet.events(api, copy, "WriteFailed")
    assert controller.metric("addons_drifted_objects", controller="propagate-secret") == 0
