"""The engine on a real server: its writes against a snapshot's, and several views of one kind."""

import asyncio
import contextlib
import dataclasses
import itertools

import pytest

from addons.core import decision, objects, plan
from addons.core.controller import Controller
from addons.core.objects import CONFIG_MAP, NAMESPACE, Key, Kind
from addons.core.plan import Plan
from addons.core.reader import Body, Unread
from addons.core.snapshot import Snapshot
from addons.core.views import View
from addons.runtime import connection, snapshot_loader
from addons.runtime.applier import Applier
from addons.runtime.cache import Cache
from addons.runtime.informer import Server, Writer
from addons.runtime.references import References
from addons.runtime.resources import Discovery
from addons.runtime.settings import Scope
from addons.sandbox.api import ApiError, ref
from tests.support import manifests, trees
from tests.support.waiting import eventually
from tests.support.world import World

pytestmark = pytest.mark.flavours("ours")
numbers = itertools.count(1)


def keeping(*fields):
    return lambda obj: objects.trim(obj, "labels", "finalizers", "generation") | objects.pick(obj, fields)


class Idle(Controller):
    name = "idle"

    def __init__(self, view):
        self.view = view

    def reconcile(self, obj, reader):
        return Plan()


class Engine:
    """A cache and an applier in this process. Watches move only during `run`."""

    def __init__(self, runner, kubeconfig, views):
        self.run = runner.run
        self.api = self.run(connection.connect(str(kubeconfig), None))
        self.cache = Cache(Server(self.api, Discovery(self.api), Scope(), 60), views, asyncio.create_task)

    def write(self, write):
        writer = Writer("idle", objects.key(write.target), urgent=True)
        self.run(Applier(self.cache, Idle(write.view), writer, lambda: None).write(write))

    def until(self, condition):
        eventually(lambda: self.run(asyncio.sleep(0.02)) or condition())


@pytest.fixture
def start_engine(plane):
    engines = []

    def start(*views):
        engines.append(Engine(runner, plane.kubeconfig, views))
        return engines[-1]

    async def stop():
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        for engine in engines:
            await engine.api.close()

    with asyncio.Runner() as runner:
        yield start
        runner.run(stop())


class Widgets:
    """A kind of the test's own, whose spec and status take anything."""

    def __init__(self, api):
        self._api = api
        self.kind = Kind(f"engine{next(numbers)}.example.com", "Widget", "v1")
        self.crd = ref(objects.CRD.api_version, objects.CRD.name, f"widgets.{self.kind.group}")

    def install(self):
        schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
        version = {"name": "v1", "served": True, "storage": True, "subresources": {"status": {}}}
        spec = {
            "group": self.kind.group,
            "scope": "Namespaced",
            "names": {"kind": "Widget", "plural": "widgets"},
            "versions": [version | {"schema": schema}],
        }
        self._api.create(self.crd | {"spec": spec})
        eventually(lambda: self._api.list(self.kind.api_version, "Widget") == [])


@pytest.fixture
def widgets(api):
    made = Widgets(api)
    yield made
    with contextlib.suppress(ApiError):  # a test may have deleted it
        api.delete(made.crd)


def comparable(obj):
    """Without what only a server can assign."""
    return obj and obj | {
        "metadata": objects.pick(obj["metadata"], ("name", "labels", "annotations", "finalizers"))
        | {"generation": objects.generation(obj), "deleting": objects.is_deleting(obj)}
    }


def test_a_snapshot_plays_each_write_as_the_server_does(api, namespace, widgets, start_engine):
    widgets.install()
    view, key = View(widgets.kind, keeping("spec", "status")), Key(namespace, "one")
    engine, snapshot = start_engine(), Snapshot()
    fresh = objects.new(widgets.kind, key) | {"spec": {"a": {"b": 1, "c": [1, 2]}}, "unseen": "stays"}

    def create(_):
        return [plan.create(view, fresh)]

    def spec(value):
        return lambda obj: plan.patch(view, obj, obj | {"spec": value})

    def metadata(**fields):
        return lambda obj: plan.patch(view, obj, objects.with_metadata(obj, **fields))

    def status(value):
        return lambda obj: decision.with_status(Idle(view), obj, snapshot, Plan(status=value)).writes

    def delete(obj):
        return [plan.delete(view, obj)]

    statuses = [
        {"top": 1, "map": {"a": 1, "deep": {"b": 2, "c": 3}}, "list": [{"x": 1, "y": 2}, {"x": 3}]},
        {"top": 1, "map": {"a": 1, "deep": {"b": 2}}, "list": [{"x": 1}]},
        {"map": {"deep": {}}, "list": []},
        {"map": {"a": None, "deep": "text"}, "list": [{"x": None}]},
        {"map": {"deep": {"b": 1}}},
        {},
    ]
    settling = [spec({"a": {"c": [2]}}), metadata(labels={"a": "b"}), *map(status, statuses)]
    held = [metadata(finalizers=["x.io/a"]), metadata(finalizers=[], labels={})]
    held += [metadata(finalizers=["x.io/a", "x.io/b"]), delete, delete, metadata(finalizers=["x.io/b"])]
    for number, step in enumerate([create, *settling, delete, create, *held, metadata(finalizers=[])]):
        before = api.find(fresh)
        (write,) = step(before and view.keep(before))
        engine.write(write)
        snapshot.play([write])
        stored = api.find(fresh)
        assert comparable(snapshot.whole(widgets.kind, key)) == comparable(stored), f"step {number}"
        if step in settling:
            assert not step(view.keep(stored)), f"step {number} would be written again"
    assert stored is None


def test_the_table_tests_apply_labels_as_the_server_does(api, new_namespace, start_engine):
    view, engine = View(NAMESPACE), start_engine()
    namespace = trees.namespace(new_namespace(labels={"own": "yes", "taken": "no"}))
    world = World([comparable(api.get(namespace))])
    for labels in ({"a": "1", "b": "2", "taken": "yes"}, {"a": "3"}, {}):
        write = plan.apply(view, api.get(namespace), objects.with_metadata(namespace, labels=labels))
        engine.write(write)
        world.play([write])
        played = world.whole(NAMESPACE, objects.key(namespace))
        assert objects.labels(played) == objects.labels(api.get(namespace))


def config_map(name, namespace, **labels):
    made = objects.with_metadata(objects.new(CONFIG_MAP, Key(namespace, name)), labels=labels)
    return made | {"data": {"key": name}, "immutable": False}


DATA, FLAGS = View(CONFIG_MAP, keeping("data")), View(CONFIG_MAP, keeping("immutable"))
MARKED = View(CONFIG_MAP, keeping("data"), labels={"marked": "yes"})
NAMES = View(CONFIG_MAP, metadata_only=True)


@contextlib.contextmanager
def loaded(plane, views, namespace):
    with snapshot_loader.connect(str(plane.kubeconfig), None) as opened:
        yield opened.snapshot(views, namespace)


def sent(mark, resource):
    return sorted(one.verb for one in mark.requests(resource=resource, user_agent="addons"))


@pytest.fixture
def mark(plane, api):
    review = {"apiVersion": "authentication.k8s.io/v1", "kind": "SelfSubjectReview", "metadata": {}}
    return plane.mark(api.create(review)["status"]["userInfo"]["username"])


@pytest.mark.parametrize("views", [[DATA, FLAGS, MARKED, NAMES], [NAMES, MARKED, FLAGS, DATA]])
def test_each_view_of_a_snapshot_is_cut_from_the_whole_object(plane, api, namespace, mark, views):
    marked = api.create(config_map("marked", namespace, marked="yes"))
    plain = api.create(config_map("plain", namespace))
    with loaded(plane, views, namespace) as snapshot:
        for view, obj in itertools.product(views, (marked, plain)):
            assert snapshot.get(view, objects.key(obj)) == (view.keep(obj) if view.selects(obj) else None)
            assert snapshot.live(view, objects.key(obj)) == view.keep(obj)
        assert snapshot.body(NAMES, objects.key(plain)) == plain
    assert sent(mark, "configmaps") == ["list"] * 3


def test_a_snapshot_never_takes_metadata_for_a_body(plane, api, namespace, mark):
    read, patched = (api.create(config_map(name, namespace)) for name in ("read", "patched"))
    with loaded(plane, [NAMES], namespace) as snapshot:
        assert snapshot.body(NAMES, Key(namespace, "absent")) is None
        with pytest.raises(Unread):
            snapshot.live(DATA, objects.key(read))
        with pytest.raises(Unread):
            snapshot.live_list(DATA)
        bodies = snapshot.evaluate(lambda key: snapshot.body(NAMES, key), [objects.key(read)])
        assert list(bodies.values()) == [read]
        seen = snapshot.get(NAMES, objects.key(patched))
        snapshot.play(plan.patch(NAMES, seen, objects.with_metadata(seen, labels={"a": "b"})))
        assert snapshot.body(NAMES, objects.key(patched)) == objects.with_metadata(patched, labels={"a": "b"})
    assert sent(mark, "configmaps") == ["get", "get", "list"]


def test_a_write_through_one_view_is_seen_at_once_by_its_siblings(api, namespace, mark, start_engine):
    lazy = dataclasses.replace(FLAGS, lazy=True, sharded=True)
    engine, key, heard = start_engine(DATA, lazy, NAMES), Key(namespace, "one"), []
    cache = engine.cache

    def listen(change):
        if change.key == key:
            heard.append(
                (change.view, bool(change.writer), [key in cache.store(v).objects for v in (DATA, lazy)])
            )

    cache.listeners.append(listen)
    engine.run(cache.sync(DATA))
    engine.write(plan.create(DATA, config_map("one", namespace)))

    assert heard == [(DATA, True, [True, True]), (lazy, True, [True, True])]
    assert cache.store(lazy).objects[key]["immutable"] is False
    engine.run(cache.sync(lazy))
    api.delete(config_map("one", namespace))
    engine.until(lambda: len(heard) > 2)
    assert heard[2:] == [(DATA, False, [False, False]), (lazy, False, [False, False])]
    assert cache.store(NAMES) is None
    assert sent(mark, "configmaps") == ["create", "list", "watch"]


def test_a_write_reaches_each_watch_of_its_kind_that_selects_it(api, namespace, new_namespace, start_engine):
    names = View(CONFIG_MAP, lambda obj: obj, metadata_only=True)
    shard = View(CONFIG_MAP, sharded=True)
    views, key = (DATA, names, MARKED, shard), Key(namespace, "one")
    engine, heard, woken = start_engine(), [], []
    server = dataclasses.replace(engine.cache.server, scope=Scope(namespace, "blue"))
    cache = engine.cache = Cache(server, views, asyncio.create_task)
    references = References(cache, lambda holders, change: woken.extend(holders))
    cache.listeners.append(lambda change: heard.append((change.view, change.key.name, bool(change.writer))))
    for view in views:
        engine.run(cache.sync(view))
    assert references.read(Body(names, key), ("other", key)) is None

    engine.write(plan.create(DATA, config_map("one", namespace)))
    engine.write(plan.create(DATA, config_map("outside", new_namespace())))

    assert heard == [(DATA, "one", True), (names, "one", True)]
    assert woken == [("other", key)]
    assert cache.store(names).objects[key].keys() == {"apiVersion", "kind", "metadata"}
    api.create(config_map("later", namespace))
    engine.until(lambda: (names, "later", False) in heard)
    assert woken == [("other", key)]


def test_optional_siblings_come_and_go_together(api, namespace, widgets, mark, start_engine):
    crd = objects.name(widgets.crd)
    views = [View(widgets.kind, keeping(field), optional_crd=crd) for field in ("spec", "status")]
    engine = start_engine(*views)
    for view in views:
        engine.run(engine.cache.sync(view))
        assert engine.cache.store(view) is None

    widgets.install()
    made = api.create(objects.new(widgets.kind, Key(namespace, "one")) | {"spec": {"a": 1}})
    engine.until(lambda: all(store and store.objects for store in map(engine.cache.store, views)))
    for view in views:
        assert engine.cache.store(view).objects == {objects.key(made): view.keep(made)}
    assert sent(mark, "widgets").count("list") == 1

    api.delete(widgets.crd)
    engine.until(lambda: not any(map(engine.cache.store, views)))


def test_run_lists_and_watches_each_selection_once(plane, cleanup, start_controller):
    """The config controller and tenancy have three views of Namespace and five of Secret between them."""
    cleanup.enter_context(plane.components("tenancy"))
    mark = plane.mark(manifests.CONTROLLER_USER)
    start_controller(plane, "--tenancy-config", trees.SHIPPED_CONFIG, "--tenancy-without-webhooks")

    def count(verb, resource):
        return sum("continue=" not in one.uri for one in mark.requests(verb=verb, resource=resource))

    eventually(lambda: count("watch", "namespaces") and count("watch", "secrets") >= 4)
    assert [count(verb, "namespaces") for verb in ("list", "watch")] == [1, 1]
    # Our values, our revisions, tenancy's copies, and the names of all.
    assert [count(verb, "secrets") for verb in ("list", "watch")] == [4, 4]
