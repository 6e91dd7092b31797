"""Whatever the network and the API server do, every Secret ends up right and none is lost."""

import itertools
import json
import random

import pytest

from addons.core import objects
from addons.sandbox import pki
from addons.sandbox.api import ref
from tests.support import batches, cli, fleet
from tests.support.proxy import matching
from tests.support.waiting import consistently, eventually

pytestmark = pytest.mark.flavours("ours")


@pytest.fixture
def start(plane, proxy, start_controller):
    return lambda *flags, **options: start_controller(plane, *flags, kubeconfig=proxy.kubeconfig, **options)


def secrets(api, namespace):
    return {objects.name(each): each for each in api.list("v1", "Secret", namespace)}


def uids(api, namespace):
    return {name: each["metadata"]["uid"] for name, each in secrets(api, namespace).items()}


def assert_as_rendered(api, namespace):
    """Each config's Secret comes to hold what `addons render` prints, and to belong to its Cluster."""
    clusters, configs = api.list(*fleet.CLUSTER, namespace), api.list(*fleet.CONFIG, namespace)
    inputs = json.dumps({"apiVersion": "v1", "kind": "List", "items": clusters + configs})
    done = cli.addons("render", "-o", "json", "-", stdin=inputs)
    wanted = {objects.name(each): each for each in json.loads(done.stdout)["items"]}
    assert (done.returncode, len(wanted)) == (0, len(configs)), done.stderr
    owners = {objects.name(fleet.secret_of(each)): [fleet.owner(each)] for each in clusters}

    def right():
        live = secrets(api, namespace)
        for name, secret in wanted.items():
            text = fleet.text_in(secret)
            assert (fleet.text_in(live[name]), objects.owners(live[name])) == (text, owners[name]), name
            assert fleet.OUR_LABEL in objects.labels(live[name]), name
        return True

    eventually(right, 60)
    batches.wait_rendered(api, namespace, len(configs))


@pytest.mark.parametrize("expiry", [None, "event", "status"])
def test_changes_made_while_disconnected(api, namespace, proxy, start, expiry):
    edited, robbed, dropped, remade = batches.create(api, namespace, 4)
    controller = start()
    batches.wait_rendered(api, namespace, 4)
    eventually(lambda: len(proxy.open_watches()) >= 7)
    proxy.cut()
    fleet.set_concurrency(api, edited[1], 7)
    api.delete(fleet.secret_of(robbed[0]))
    api.delete(dropped[1])
    api.delete(remade[1])
    api.create(fleet.config_for(remade[0], fleet.deployment(concurrency=9), owned=True))
    fleet.create_pair(api, namespace, "new")
    if expiry:
        proxy.expire_watches(http_status=expiry == "status")
    proxy.restore()

    assert_as_rendered(api, namespace)
    eventually(lambda: controller.metric("addons_configs") == 4)
    assert len(secrets(api, namespace)) == 5
    lists = [r for r in proxy.requests if r.path.endswith("/kappcontrollerconfigs") and not r.is_watch]
    assert len(lists) == (2 if expiry else 1)


@pytest.mark.parametrize("answered", ["during the list", "after the list"])
def test_a_late_answer_does_not_hide_a_deletion(api, namespace, proxy, start, answered):
    def is_watch(request):
        return request.is_watch and request.path == "/api/v1/secrets"

    start()
    eventually(lambda: any(map(is_watch, proxy.open_watches())))
    answer = proxy.hold_answer(matching("POST", "/secrets"))
    cluster, _ = fleet.create_pair(api, namespace)
    secret = eventually(lambda: api.find(fleet.secret_of(cluster)))
    listing, watching = proxy.hold(matching("GET", "/api/v1/secrets")), proxy.hold(is_watch)
    proxy.expire_watches()
    eventually(lambda: listing.hits)
    api.delete(secret)
    if answered == "during the list":
        answer.release()
        batches.wait_rendered(api, namespace, 1)
    listing.release()
    eventually(lambda: watching.hits)
    proxy.clear()
    assert_as_rendered(api, namespace)


def test_a_late_answer_does_not_hide_a_rotation(api, namespace, proxy, start):
    old, new = pki.ca_pem("old"), pki.ca_pem("new")
    source = api.create(fleet.secret("corp-ca", namespace, {"ca.crt": old}))
    controller = start()
    answer = proxy.hold_answer(matching("GET", "/secrets/corp-ca"))
    first, _ = fleet.create_pair(api, namespace, "first", fleet.ca_source())
    eventually(lambda: answer.hits and controller.metric("controller_runtime_active_workers") == 1)
    api.patch(source, {"data": {"ca.crt": fleet.b64(new)}})
    # This one comes after the change, while the request from before it is still under way.
    second, _ = fleet.create_pair(api, namespace, "second", fleet.ca_source())
    eventually(
        lambda: (
            api.find(fleet.secret_of(second)) or controller.metric("controller_runtime_active_workers") == 2
        )
    )
    answer.release()
    for cluster in (first, second):
        eventually(lambda each=cluster: fleet.values(api, each)["kappController"]["config"]["caCerts"] == new)


def test_a_silent_watch_is_replaced_and_a_lost_server_fails_healthz(api, namespace, proxy, start):
    controller = start("--watch-timeout=2s")
    pair = fleet.settled_pair(api, namespace)
    proxy.silence_watches()
    batches.edit_lands(api, pair, 7)
    eventually(lambda: controller.probe("/healthz") == 200)
    proxy.cut()
    eventually(lambda: controller.probe("/healthz") == 503)
    proxy.restore()
    eventually(lambda: controller.probe("/healthz") == 200)
    batches.edit_lands(api, pair, 8)


def test_refusals_of_each_write_are_outlasted(api, namespace, proxy, start):
    start()
    throttled = proxy.fail(matching("POST", "/secrets"), 429, retry_after=1)
    pair = fleet.settled_pair(api, namespace)
    _, again = filter(throttled.when, proxy.requests)
    assert again.at - throttled.hits[0].at >= 1

    numbers = itertools.count(5)
    # With `forward` the write is made, and only its answer is lost.
    for code, forward in [(409, False), (429, False), (500, False), (503, True), (504, True)]:
        for path in ("/secrets/", "/status"):
            rule = proxy.fail(matching("PATCH", path), code, times=1 if forward else 2, forward=forward)
            batches.edit_lands(api, pair, next(numbers))
            batches.wait_rendered(api, namespace, 1)
            eventually(lambda rule=rule: rule.hits)
            rule.release()
        rule = proxy.fail(matching("POST", "/secrets"), code, forward=forward)
        api.delete(fleet.secret_of(pair[0]))
        eventually(lambda: api.find(fleet.secret_of(pair[0])))
        assert rule.hits
    assert_as_rendered(api, namespace)


def test_lists_that_fail_at_start_are_tried_again(api, namespace, proxy, start):
    fleet.create_pair(api, namespace)
    rules = [proxy.fail(matching("GET", path), 500, times=2) for path in ("/clusters", "/secrets")]
    start()
    assert_as_rendered(api, namespace)
    assert [len(rule.hits) for rule in rules] == [2, 2]


def test_sigkill_in_the_middle_of_a_batch(api, namespace, proxy, start):
    batches.create(api, namespace, 30)
    count = itertools.count()
    held = proxy.hold(lambda request: "/status" in request.path and next(count) >= 5)
    first = start("--cluster-concurrency=10")
    eventually(lambda: len(held.hits) == 10)
    first.kill()
    before = uids(api, namespace)
    assert len(before) == 15
    held.release()
    start()
    assert_as_rendered(api, namespace)
    assert before.items() <= uids(api, namespace).items()


def test_a_terminating_namespace_is_not_fought(api, namespace, new_namespace, proxy, start):
    controller = start()
    doomed = new_namespace()
    held = proxy.hold(matching("POST", f"/{doomed}/secrets"))
    cluster = api.create(fleet.cluster("one", doomed, finalizers=["example.com/hold"]))
    api.create(fleet.config_for(cluster, owned=True, finalizers=["example.com/hold"]))
    eventually(lambda: held.hits)
    api.delete(ref("v1", "Namespace", doomed))
    eventually(lambda: objects.is_deleting(api.get(cluster)))
    held.release()
    batches.edit_lands(api, fleet.settled_pair(api, namespace), 7)
    consistently(lambda: [request.status for request in filter(held.when, proxy.requests)] == [403], 0.5)
    assert controller.metric("workqueue_retries_total") == 0


def portable(obj, **metadata):
    kept = objects.pick(obj["metadata"], ("name", "namespace", "labels", "annotations")) | metadata
    return objects.pick(obj, ("apiVersion", "kind", "spec", "data", "type")) | {"metadata": kept}


@pytest.mark.parametrize("owners", ["stripped", "stale"])
def test_a_restore_with_new_uids(api, namespace, start, owners):
    start()
    cluster, config = fleet.settled_pair(api, namespace, spec=fleet.deployment(concurrency=7))
    secret = api.get(fleet.secret_of(cluster))
    api.delete(cluster)
    eventually(lambda: not api.find(config) and not api.find(secret))

    stale = {"ownerReferences": objects.owners(secret)} if owners == "stale" else {}
    api.create(portable(secret, **stale))
    api.create(portable(config))
    restored = api.create(portable(cluster))
    assert_as_rendered(api, namespace)
    assert objects.owners(api.get(config)) == [fleet.owner(restored)]
    consistently(lambda: api.find(config) and fleet.text(api, cluster) == fleet.text_in(secret), 0.5)


def test_a_move_to_a_second_plane_whose_server_then_restarts(
    api, namespace, start, new_plane, start_controller
):
    start()
    cluster, config = fleet.settled_pair(api, namespace, spec={"deletionPolicy": "Delete"})
    secret = api.get(fleet.secret_of(cluster))
    target = new_plane()
    controller = start_controller(target)
    there = target.api

    # The steps of `clusterctl move`: pause, copy owners first, delete owners last, resume.
    cluster = api.patch(cluster, {"spec": {"paused": True}})
    there.create(ref("v1", "Namespace", namespace))
    owners = [fleet.owner(there.create(portable(cluster)))]
    there.create(portable(config, ownerReferences=owners))
    eventually(lambda: fleet.condition(there.get(config), "Paused"))
    there.create(portable(secret, ownerReferences=owners))
    before = uids(there, namespace)
    for obj in (secret, config, cluster):
        leaving = {"annotations": {"clusterctl.cluster.x-k8s.io/delete-for-move": ""}, "finalizers": None}
        api.patch(obj, {"metadata": leaving})
        api.delete(obj)
    there.patch(cluster, {"spec": {"paused": False}})
    assert_as_rendered(there, namespace)
    assert fleet.text(there, cluster) == fleet.text_in(secret)
    eventually(lambda: not api.find(config) and not api.find(secret))

    target.restart_apiserver()
    batches.edit_lands(there, (cluster, config), 7)
    assert uids(there, namespace) == before
    assert controller.probe("/healthz") == 200


def test_random_edits_and_faults_end_as_render_says(api, namespace, proxy, start):
    dice = random.Random(20)
    clusters = [cluster for cluster, _ in batches.create(api, namespace, 8)]
    running = [start()]
    batches.wait_rendered(api, namespace, 8)

    def edit(cluster):
        api.apply(fleet.config_for(cluster, fleet.deployment(concurrency=dice.randint(1, 99))))

    def annotate(cluster):
        proxy_url = f"http://proxy-{dice.randint(1, 99)}.example.com"
        api.patch(cluster, {"metadata": {"annotations": {f"{fleet.T}tkg-http-proxy": proxy_url}}})

    def remake(cluster):
        api.delete(fleet.config_for(cluster))
        edit(cluster)

    def damage(cluster):
        changes = dice.choice(
            [
                {"data": {"values.yaml": fleet.b64("wrong")}},
                {"metadata": {"labels": None}},
                {"metadata": {"ownerReferences": None}},
            ]
        )
        if api.find(fleet.secret_of(cluster)):
            api.patch(fleet.secret_of(cluster), changes)

    def rob(cluster):
        if api.find(fleet.secret_of(cluster)):
            api.delete(fleet.secret_of(cluster))

    def refuse():
        code = dice.choice([409, 429, 500, 503])
        proxy.fail(batches.is_change, code, times=dice.randint(1, 3), forward=dice.random() < 0.5)

    def lag():
        proxy.delay(batches.is_change, dice.random() / 5, times=5)

    def blink():
        proxy.cut()
        proxy.restore()

    for round_ in range(3):
        for _ in range(40):
            dice.choice([edit, edit, annotate, remake, damage, rob])(dice.choice(clusters))
            if dice.random() < 0.25:
                dice.choice([refuse, refuse, lag, blink, proxy.expire_watches])()
        if round_ == 1:
            proxy.clear()
            running.pop().kill()
            running.append(start())
        assert_as_rendered(api, namespace)
    assert running[0].metric("controller_runtime_reconcile_panics_total") == 0
