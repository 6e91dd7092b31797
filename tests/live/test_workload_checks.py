"""Workload checks, with a second control plane as the workload cluster."""

import asyncio
import contextlib
import dataclasses
import gzip
import http.server
import json
import pathlib
import socket
import ssl
import tempfile
import threading
import time

import pytest
from cryptography.hazmat.primitives import serialization

from addons.core import objects, readiness
from addons.core.controller import Controller
from addons.core.inspection import Inspection, WorkloadCheck
from addons.core.objects import CONFIG_MAP, Key
from addons.core.plan import Plan
from addons.core.views import View
from addons.rollout import checks as rollout_checks
from addons.runtime import connection, inspector, remote
from addons.runtime.informer import Server
from addons.runtime.inspector import Inspector, Lane
from addons.runtime.manager import Manager
from addons.runtime.readers import ReconcileReader
from addons.runtime.resources import Discovery
from addons.runtime.settings import Scope, Settings
from addons.sandbox import pki, ports
from addons.sandbox.api import ApiError, ref
from tests.live.test_cache import Widgets
from tests.support import fleet, manifests, staging
from tests.support.plane import Plane

pytestmark = pytest.mark.flavours("ours")
READY = {"type": "Ready", "status": "True"}
HEALTHY = WorkloadCheck("apiregistration.k8s.io/v1", "APIService", "Available", name="v1.apps")
ASKER = ("test", Key("", "asker"))


@pytest.fixture(scope="module")
def workload(tmp_path_factory):
    """Its `client` is a certificate and key for the user "reader"."""
    authority, file = pki.Authority("clients"), tmp_path_factory.mktemp("clients") / "ca.crt"
    file.write_text(authority.pem)
    key = pki._new_key()
    certificate = authority._sign(pki._draft(pki._subject("reader"), key, None))
    with Plane(garbage_collector=False, apiserver_flags=[f"--client-ca-file={file}"]) as plane:
        plane.kubectl(
            "create", "clusterrolebinding", "reader", "--clusterrole=cluster-admin", "--user=reader"
        )
        plane.client = certificate, key
        plane.widgets = Widgets(plane.api)
        plane.widgets.install()
        yield plane


class Site:
    """An inspector in this process, with the controller's rights. It moves only while it is waited for."""

    def __init__(self, run, plane, namespace, workload):
        self.run, self.plane, self.namespace, self.workload = run, plane, namespace, workload
        api = run(connection.connect(str(plane.controller_kubeconfig), None))
        self.server = Server(api, Discovery(api), Scope(namespace), 60)
        self.woken, self.secrets = [], 0
        self.start()

    def start(self):
        self.inspector = Inspector(self.server, self.woken.append)

    def inspection(self, *checks, text=None, user=None, **cluster):
        config = json.loads(self.workload.kubeconfig.read_text())
        config["clusters"][0]["cluster"] |= cluster
        config["users"][0]["user"] |= user or {}
        self.secrets += 1
        data = {"value": text or json.dumps(config)}
        secret = self.plane.api.create(fleet.secret(f"s{self.secrets}", self.namespace, data))
        return Inspection(objects.key(secret), "value", checks or (HEALTHY,), "once")

    def call(self, function, *arguments):
        async def in_loop():
            return function(*arguments)

        return self.run(in_loop())

    def until(self, condition):
        async def wait():
            async with asyncio.timeout(30):
                while not condition():
                    await asyncio.sleep(0.005)

        self.run(wait())

    def take(self, inspection, asker=ASKER):
        return self.call(self.inspector.take, inspection, asker)

    def finish(self, inspection):
        assert self.take(inspection) is None
        self.until(lambda: ASKER in self.woken)
        self.woken.remove(ASKER)

    def look(self, inspection):
        self.finish(inspection)
        return self.take(inspection)

    def answer(self, inspection):
        return self.look(inspection).cause

    def ask(self, *checks, **options):
        return self.answer(self.inspection(*checks, **options))


@pytest.fixture
def site(plane, namespace, workload):
    with asyncio.Runner() as runner:
        site = Site(runner.run, plane, namespace, workload)
        yield site
        runner.run(site.inspector.close())
        runner.run(site.server.api.close())


@pytest.fixture
def check(workload):
    return WorkloadCheck(workload.widgets.kind.api_version, "Widget", "Ready", workload.new_namespace())


def widget(workload, check, name, status, **metadata):
    obj = objects.with_metadata(ref(check.api_version, check.kind, name, check.namespace), **metadata)
    return workload.api.patch_status(workload.api.create(obj), status)


@pytest.fixture
def impostor(cleanup, workload, tmp_path):
    """`impostor(respond)` serves HTTPS with a certificate that the kubeconfig trusts."""

    def start(respond):
        class Handler(http.server.BaseHTTPRequestHandler):
            def do_GET(self):
                server.seen.append(self)
                with contextlib.suppress(OSError):
                    respond(self)

        pair, tls = workload.authority.write_serving_pair(tmp_path), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(pair.certificate, pair.key)
        server = cleanup.enter_context(http.server.ThreadingHTTPServer((ports.HOST, 0), Handler))
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.seen, server.url = [], f"https://{ports.HOST}:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        cleanup.callback(server.shutdown)
        return server

    return start


def sending(body, status="200 OK", header="Server: hunter2"):
    return lambda request: request.wfile.write(f"HTTP/1.0 {status}\r\n{header}\r\n\r\n".encode() + body)


def descriptors():
    return len(list(pathlib.Path("/proc/self/fd").iterdir()))


def test_the_condition_must_be_true_at_the_objects_generation(site, workload, check):
    token = json.loads(workload.kubeconfig.read_text())["users"][0]["user"]["token"]
    failed = READY | {"status": "False", "message": "hunter2"}
    stale = "is for another generation"
    cases = [
        ([READY], None, ""),
        ([READY | {"observedGeneration": 1}], 1, ""),
        ([READY], "1", ""),
        ([READY], 0, stale),
        ([READY | {"observedGeneration": 0}], 1, stale),
        ([READY | {"observedGeneration": 1}], 2, stale),
        ([], 1, "is absent"),
        ([READY | {"type": "Other"}], 1, "is absent"),
        ([READY, failed], 1, "is False"),
        ([READY | {"status": "hunter2"}], 1, "is Unknown"),
        ([failed | {"reason": "FetchFailed"}], 1, "is False (FetchFailed)"),
        ([failed | {"reason": "http://me:hunter2@proxy"}], 1, "is False (http...)"),
        ([failed | {"reason": "x" * 999}], 1, f"is False ({'x' * 64}...)"),
        ([failed | {"reason": token}], 1, "is False (...)"),
        ([failed | {"reason": {"a": "hunter2"}}], 1, "is False (...)"),
    ]
    for number, (conditions, observed, lack) in enumerate(cases):
        widget(workload, check, f"w{number}", {"conditions": conditions, "observedGeneration": observed})
        answer = site.ask(dataclasses.replace(check, name=f"w{number}"))
        assert answer == (lack and f"Widget {check.namespace}/w{number}: Ready {lack}")


def test_every_object_that_is_selected_counts_and_none_is_not_health(site, workload, check):
    assert site.ask(check) == "no Widget matches"
    for number in range(55):
        widget(workload, check, f"good-{number}", {"conditions": [READY]}, labels={"ring": "a"})
    assert site.ask(HEALTHY, check) == ""
    widget(workload, check, "on-the-last-page", {})
    last = f"Widget {check.namespace}/on-the-last-page: Ready is absent"
    assert site.ask(HEALTHY, check) == last
    for change, expected in [
        ({"selector": "ring in (a, b)"}, ""),
        ({"selector": "!ring"}, last),
        ({"selector": "ring=b"}, "no Widget matches"),
        ({"selector": "(("}, "the workload cluster answered 400"),
        ({"name": "good-7", "namespace": ""}, ""),
        ({"name": "absent"}, "no Widget matches"),
        ({"namespace": "default"}, "no Widget matches"),
        ({"namespace": "../x"}, "the check of Widget has an invalid apiVersion or namespace"),
        ({"kind": "Gadget"}, f"the workload cluster has no kind Gadget in {check.api_version}"),
        ({"api_version": "no.example/v1"}, "the workload cluster has no kind Widget in no.example/v1"),
        ({"api_version": "v1", "kind": "Node"}, "Node is cluster-scoped, but the check names a namespace"),
    ]:
        assert site.ask(dataclasses.replace(check, **change)) == expected


def pod_runner(kind, namespace):
    labels = {"app": kind.lower()}
    pod = {"metadata": {"labels": labels}, "spec": {"containers": [{"name": "c", "image": "c"}]}}
    if kind == "Job":
        pod["spec"]["restartPolicy"] = "Never"
        return ref("batch/v1", kind, "a", namespace) | {"spec": {"template": pod}}
    return ref("apps/v1", kind, "a", namespace) | {
        "spec": {"selector": {"matchLabels": labels}, "template": pod}
    }


def test_kinds_that_run_pods_must_be_rolled_out(site, workload, check):
    def counts(*fields):
        return dict.fromkeys((*fields, "observedGeneration"), 1)

    def true(type_, **more):
        return {"type": type_, "status": "True"} | more

    replicas = counts("replicas", "updatedReplicas", "readyReplicas", "availableReplicas")
    progress = [true("Available"), true("Progressing", reason="NewReplicaSetAvailable")]
    nodes = counts(
        "desiredNumberScheduled",
        "currentNumberScheduled",
        "updatedNumberScheduled",
        "numberReady",
        "numberAvailable",
    )
    times = dict.fromkeys(("startTime", "completionTime"), "2026-01-01T00:00:00Z")
    done = times | {"succeeded": 1, "conditions": [true("SuccessCriteriaMet"), true("Complete")]}
    for kind, at_first, healthy in [
        ("Job", "it has not completed", done),
        ("Deployment", "0 of 1 Pods are created", replicas | {"conditions": progress}),
        ("StatefulSet", "0 of 1 Pods are created", replicas),
        ("DaemonSet", "its controller has not seen it", nodes),
    ]:
        made = workload.api.create(pod_runner(kind, check.namespace))
        inspection = site.inspection(WorkloadCheck(made["apiVersion"], kind, namespace=check.namespace))
        assert site.answer(inspection) == f"{kind} {check.namespace}/a: {at_first}"
        workload.api.patch_status(made, healthy)
        before = site.look(inspection)
        assert before.cause == ""

    # The server notes each write to the second.
    time.sleep(1)
    workload.api.patch(made, {"metadata": {"labels": {"harmless": "yes"}}})
    assert site.look(inspection) == before
    for ready in (0, 1):
        workload.api.patch_status(made, {"numberReady": ready, "numberAvailable": ready})
    after = site.look(inspection)
    assert after.cause == "" and after.transitions != before.transitions
    workload.api.patch(made, {"spec": {"minReadySeconds": 5}})
    assert site.answer(inspection).endswith("its status is for another generation")


def test_large_objects_get_smaller_pages_and_an_expr_sees_each(site, workload, check):
    for number in range(9):
        data = {"padding": "x" * 2**18, "last": str(number == 8)}
        workload.api.create(ref("v1", "ConfigMap", f"m{number}", check.namespace) | {"data": data})
    maps = WorkloadCheck("v1", "ConfigMap", namespace=check.namespace, expr="self.kind == 'ConfigMap'")
    assert site.ask(maps) == ""
    not_last = dataclasses.replace(maps, expr="self.data.last == 'False'")
    assert site.ask(not_last) == f"ConfigMap {check.namespace}/m8: expr is false"


def test_health_is_never_a_look_from_before_the_last_answer(site, workload, check):
    made = widget(workload, check, "w", {"conditions": [READY]})
    cluster = site.plane.api.create(fleet.cluster("c", site.namespace))
    site.plane.api.create(
        fleet.secret("c-kubeconfig", site.namespace, {"value": workload.kubeconfig.read_text()})
    )
    both = [rollout_checks.Check("Ready"), rollout_checks.Check(workload=check)]
    cache = Manager(site.server, [], [], settings(site)).cache

    def health():
        reader = ReconcileReader(cache, None, site.inspector, ASKER, {}, leading=True)
        return site.run(reader.evaluate(lambda: rollout_checks.health(both, objects.key(cluster), 1, reader)))

    def look():
        assert health() is None
        site.until(lambda: site.woken)
        site.woken.clear()
        return health()

    assert look().cause == "the Cluster's condition Ready is absent"
    since = {"lastTransitionTime": "2026-01-01T00:00:00Z", "reason": "Fine", "message": ""}
    site.plane.api.patch_status(cluster, {"conditions": [READY | since]})
    first = look()
    assert (first.cause, look()) == ("", first)
    workload.api.patch_status(made, {"conditions": [READY | since]})
    second = look()
    assert second.cause == "" and second.transitions != first.transitions
    workload.api.patch_status(made, {"conditions": [READY | {"status": "False"}]})
    assert look().cause.endswith("Ready is False")


def test_the_crd_refuses_the_checks_that_ask_nothing(plane):
    def rollout(api_version, kind, **more):
        entry = {"workload": {"apiVersion": api_version, "kind": kind} | more, "addons": ["a"]}
        return staging.rollout("checked", labels={"no": "cluster"}, checks=[entry])

    fine = [rollout(*each) for each in readiness.ROLLED_OUT_KINDS]
    for each in (*fine, rollout("v1", "Node", condition="Ready"), rollout("v1", "Node", expr="true")):
        stored = plane.api.create(each)
        plane.api.delete(stored)
        assert stored["spec"]["checks"] == each["spec"]["checks"]
    for kind in (("v1", "Node"), ("apps/v1", "ReplicaSet"), ("apps.kruise.io/v1", "DaemonSet")):
        with pytest.raises(ApiError, match="needs a condition such as Ready, or an expr"):
            plane.api.create(rollout(*kind))


def test_a_client_certificate_only_reads_and_leaves_nothing(site, workload, monkeypatch, tmp_path):
    certificate, key = workload.client
    user = {"token": "", "client-certificate-data": fleet.b64(certificate)}
    inspection = site.inspection(user=user | {"client-key-data": fleet.b64(pki._key_pem(key))})
    site.ask()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    mark, before = workload.mark("reader"), descriptors()
    assert site.answer(inspection) == ""
    site.until(lambda: descriptors() <= before)
    assert not list(tmp_path.iterdir())
    assert [request.verb for request in mark.requests()] == ["get", "list"]

    locked = key.private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.PKCS8,
        serialization.BestAvailableEncryption(b"hunter2"),
    )
    assert "is not valid" in site.ask(user=user | {"client-key-data": fleet.b64(locked.decode())})


def test_a_kubeconfig_that_is_not_inline_is_refused_by_name(site, impostor, tmp_path):
    server, ran, file = impostor(sending(b"{}")), tmp_path / "ran", tmp_path / "file"
    file.write_text("hunter2")
    plugin = {"apiVersion": "client.authentication.k8s.io/v1", "command": "touch", "args": [str(ran)]}
    users = {
        "exec": plugin | {"interactiveMode": "Never"},
        "auth-provider": {"name": "oidc", "config": {"id-token": "hunter2"}},
        **dict.fromkeys(("tokenFile", "client-certificate", "client-key"), str(file)),
        **dict.fromkeys(("as", "username"), "admin"),
    }
    for field, value in users.items():
        answer = site.ask(server=server.url, user={"token": "", field: value})
        assert answer.endswith(f"is refused: its user has {field}")
    clusters = {"certificate-authority": str(file), "proxy-url": server.url, "insecure-skip-tls-verify": True}
    for field, value in clusters.items():
        assert site.ask(server=server.url, **{field: value}).endswith(f"is refused: its cluster has {field}")
    invalid, not_https = "is not valid; try it with kubectl", "must be an https:// URL with no query"
    for options, ending in [
        ({"user": {"token:hunter2": "x"}}, "its user has an unknown field"),
        ({"user": {"token": "hunter2\r\nHost: x"}}, invalid),
        ({"server": server.url.replace("https", "http")}, not_https),
        ({"server": f"{server.url}/any?x="}, not_https),
        ({"server": server.url.replace("//", "//me:hunter2@")}, invalid),
        ({"certificate-authority-data": "AAAA"}, invalid),
        ({"certificate-authority-data": "===="}, invalid),
        ({"text": "[hunter2]"}, invalid),
        ({"text": "current-context: hunter2"}, invalid),
        ({"text": "{hunter2"}, "it is not YAML"),
        ({"text": "#" * 70_000}, "it is larger than 64 KiB"),
    ]:
        assert site.ask(**{"server": server.url} | options).endswith(ending)
    assert not server.seen
    assert not ran.exists()


def test_each_fault_is_a_cause(site, workload):
    inspection = site.inspection()
    absent = Key(site.namespace, "absent")
    assert site.answer(dataclasses.replace(inspection, secret=absent)) == f"Secret {absent} does not exist"
    assert site.answer(dataclasses.replace(inspection, key="x")) == f"Secret {inspection.secret} has no key x"
    assert site.ask(user={"token": "hunter2"}) == "the workload cluster answered 401"
    powerless = workload.service_account_token(manifests.NAMESPACE, manifests.SERVICE_ACCOUNT)
    assert site.ask(user={"token": powerless}) == "the workload cluster answered 403"
    untrusted = "the workload cluster's certificate is not trusted"
    assert site.ask(**{"certificate-authority-data": fleet.b64(pki.ca_pem("other"))}) == untrusted
    assert site.ask(**{"tls-server-name": "other.example"}) == untrusted
    assert site.ask(server=workload.server.replace(ports.HOST, "localhost")) == ""
    with socket.socket() as closed:
        closed.bind((ports.HOST, 0))
        server = f"https://{ports.HOST}:{closed.getsockname()[1]}"
        assert site.ask(server=server) == "cannot reach the workload cluster"


def test_answers_are_bounded_and_never_quoted(site, impostor):
    elsewhere = impostor(sending(b"{}"))
    too_large = "the answer is too large; narrow the check"
    for respond, expected in [
        (sending(b"", "302 Found", f"Location: {elsewhere.url}"), "with a redirect, which is refused"),
        (sending(b'{"message": "hunter2"}', "500 hunter2"), "the workload cluster answered 500"),
        (sending(b" " * 3 * 2**20 + b"{}"), too_large),
        (
            sending(gzip.compress(b" " * 2**24), header="Content-Encoding: gzip"),
            "compressed, which is refused",
        ),
        (sending(b"hunter2"), remote.NOT_KUBERNETES),
        (sending(b"[" * 5000), remote.NOT_KUBERNETES),
        (sending(b'{"resources": ["hunter2"]}'), remote.NOT_KUBERNETES),
        (sending(b"", "hunter2"), remote.NOT_KUBERNETES),
    ]:
        assert site.ask(server=impostor(respond).url).endswith(expected)
    assert not elsewhere.seen

    listed = [{"kind": "APIService", "name": "apiservices", "namespaced": False}]
    endless = {"resources": listed, "items": [], "metadata": {"continue": "more"}, "padding": "x" * 2**20}
    assert site.ask(server=impostor(sending(json.dumps(endless).encode())).url) == too_large


def test_nothing_of_our_environment_is_sent(site, impostor, monkeypatch, tmp_path):
    server, proxy = impostor(sending(b"{}")), impostor(sending(b"{}"))
    (tmp_path / "netrc").write_text("default login me password hunter2")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    monkeypatch.setenv("https_proxy", proxy.url.replace("https://", "http://me:hunter2@"))
    monkeypatch.setenv("no_proxy", "")
    assert "has no kind" in site.ask(server=server.url, user={"token": ""})
    assert set(server.seen[0].headers) == {"Host", "User-Agent", "Accept", "Accept-Encoding"}


def test_a_server_that_falls_silent_keeps_no_socket(site, impostor, cleanup, monkeypatch):
    monkeypatch.setattr(inspector, "LANES", (Lane(1, 1),))
    site.start()
    over = threading.Event()
    server = impostor(lambda request: over.wait())
    cleanup.callback(over.set)
    inspection = site.inspection(server=server.url)
    site.answer(dataclasses.replace(inspection, key="warms the connection"))
    before = descriptors()
    assert site.answer(inspection) == "the workload cluster took more than 1s to answer"
    site.run(asyncio.sleep(0.1))
    assert descriptors() <= before + len(server.seen)


def test_dead_clusters_queue_behind_one_another(site, cleanup, monkeypatch):
    monkeypatch.setattr(inspector, "LANES", (Lane(3, 1), Lane(1, 600)))
    site.start()
    listener = cleanup.enter_context(socket.create_server((ports.HOST, 0)))
    listener.setblocking(False)
    dead = site.inspection(server=f"https://{ports.HOST}:{listener.getsockname()[1]}")
    live, accepted = site.inspection(), []

    def still_open():
        with contextlib.suppress(BlockingIOError):
            while True:
                accepted.append(cleanup.enter_context(listener.accept()[0]))
        return sum(map(is_open, accepted))

    def is_open(each):
        try:
            while each.recv(2**16, socket.MSG_DONTWAIT):
                pass
        except BlockingIOError:
            return True
        return False

    for occasion in range(6):
        site.take(dataclasses.replace(dead, occasion=occasion), ("test", Key("", "dead")))
    site.take(live)
    counts = []
    site.until(lambda: counts.append(still_open()) or site.woken)
    assert (site.woken, site.take(live).cause) == ([ASKER], "")
    assert 3 <= max(counts) <= 4
    site.run(site.inspector.close())
    site.until(lambda: not still_open())


def test_an_answer_goes_to_one_reconcile_and_does_not_keep(site, monkeypatch):
    inspection = site.inspection()
    cache = Manager(site.server, [], [], settings(site)).cache

    def reader(leading=True):
        return ReconcileReader(cache, None, site.inspector, ASKER, {}, leading=leading)

    mark, early = site.plane.mark(), reader()
    assert site.call(reader(leading=False).inspect, dataclasses.replace(inspection, occasion=1)) is None
    assert site.call(lambda: [each.inspect(inspection) for each in (early, reader())]) == [None, None]
    site.until(lambda: site.woken)
    assert len(mark.requests(resource="secrets")) == 1
    assert site.woken.pop() == ASKER
    later = reader()
    readers = [early, reader(leading=False), later, later, reader()]
    answers = site.call(lambda: [each.inspect(inspection) for each in readers])
    assert [each and each.cause for each in answers] == [None, None, "", "", None]

    monkeypatch.setattr(inspector, "_ANSWER_SECONDS", 0.01)
    site.until(lambda: site.woken)
    site.run(asyncio.sleep(0.05))
    assert site.take(inspection) is None


def settings(site):
    return Settings(None, None, site.server.scope, 1, 3600, 60, 0, 0, None, None, None, None)


def test_the_end_of_an_inspection_reconciles_the_key_that_asked(site):
    inspection, answers = site.inspection(), []
    site.plane.api.create(ref("v1", "ConfigMap", "asker", site.namespace))

    class Asking(Controller):
        name = "asking"
        view = View(CONFIG_MAP, lambda obj: objects.trim(obj), name="asker")

        def reconcile(self, obj, reader):
            answers.append(reader.inspect(inspection))
            return Plan()

    api = site.run(connection.connect(str(site.plane.kubeconfig), None))
    manager = Manager(Server(api, Discovery(api), site.server.scope, 60), [Asking()], [], settings(site))
    site.call(manager.start)
    site.until(lambda: any(answers))
    site.run(manager.stop())
    site.run(api.close())
    assert [each and each.cause for each in answers] == [None, ""]
