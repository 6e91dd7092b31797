"""Views whose rights are optional, under a manager in this process and a user of the test's own."""

import asyncio
import contextlib
import dataclasses
import logging

import pytest

from addons.core import objects
from addons.core.controller import Controller, Grant
from addons.core.objects import CONFIG_MAP, CRD, Key
from addons.core.plan import Plan
from addons.core.problems import UserError
from addons.core.views import View
from addons.runtime import cache, connection, informer, snapshot_loader
from addons.runtime.informer import Server
from addons.runtime.manager import Manager
from addons.runtime.readers import CacheReader
from addons.runtime.resources import Discovery
from addons.runtime.settings import Scope, Settings
from addons.sandbox.api import ApiError, ref
from tests.live.test_cache import Widgets
from tests.support.waiting import eventually

pytestmark = pytest.mark.flavours("ours")

RBAC = "rbac.authorization.k8s.io"
READ = ["list", "watch"]
POLL_SECONDS = 0.1


def state(reader, view):
    if reader.is_forbidden(view):
        assert not reader.serves(view)
        return "forbidden"
    return [objects.name(obj) for obj in reader.all(view)] if reader.serves(view) else "absent"


class Onlooker(Controller):
    """Has one key, and no watch on the view that it reads, so only a resync runs it again."""

    name = "onlooker"
    view = View(CONFIG_MAP, name="subject")

    def __init__(self, *views):
        self.reads = views
        self.grants = (Grant(views[0].kind, ("patch",)),)
        self.seen = []

    def reconcile(self, obj, reader):
        self.seen.append(state(reader, self.reads[0]))
        return Plan()


class Scene:
    def __init__(self, plane, namespace, runner):
        self.plane, self.namespace, self.run = plane, namespace, runner.run
        self.widgets = Widgets(plane.api)
        self.view = View(self.widgets.kind, optional_crd=objects.name(self.widgets.crd), optional_rights=True)
        self.user = f"system:serviceaccount:{namespace}:onlooker"
        self.role = ref(f"{RBAC}/v1", "ClusterRole", namespace)
        self.binding = ref(f"{RBAC}/v1", "ClusterRoleBinding", namespace) | {
            "roleRef": {"apiGroup": RBAC, "kind": "ClusterRole", "name": namespace},
            "subjects": [{"kind": "User", "name": self.user}],
        }
        self.manager = None
        # The view's states, at every turn of the event loop.
        self.states = []
        self._grants = 0
        for obj in (ref("v1", "ServiceAccount", "onlooker", namespace), self.binding):
            plane.api.create(obj)
        plane.api.create(objects.new(CONFIG_MAP, Key(namespace, "subject")))
        self.kubeconfig = str(plane.kubeconfig_for(plane.service_account_token(namespace, "onlooker")))

    def allow(self, widgets=(), crds=()):
        self._grants += 1
        canary = f"canary-{self._grants}"
        rights = [
            ("", "configmaps", READ),
            ("", "events", ["create"]),
            ("", canary, ["get"]),
            (self.widgets.kind.group, "widgets", widgets),
            (CRD.group, "customresourcedefinitions", crds),
        ]
        rules = [{"apiGroups": [g], "resources": [r], "verbs": verbs} for g, r, verbs in rights if verbs]
        self.plane.api.apply(self.role | {"rules": rules})
        eventually(lambda: self.plane.allows("get", canary, user=self.user))

    def install(self):
        self.widgets.install()
        self.plane.api.create(objects.new(self.widgets.kind, Key(self.namespace, "one")))

    def start(self, *more_views):
        self.controller, scope = Onlooker(self.view, *more_views), Scope(self.namespace)
        self.api = self.run(connection.connect(self.kubeconfig, None))
        settings = Settings(None, None, scope, 1, 3600, 60, 0, 0, None, None, None, None)
        server = Server(self.api, Discovery(self.api), scope, 60)
        self.manager = Manager(server, [self.controller], [], settings)
        self.run(self._start())

    async def _start(self):
        await self.manager.check()
        self.manager.start()
        await asyncio.wait_for(self.manager.synced.wait(), 30)

    async def _turn(self, seconds):
        loop = asyncio.get_running_loop()
        end = loop.time() + seconds
        while loop.time() < end:
            now = state(CacheReader(self.manager.cache), self.view)
            if self.states[-1:] != [now]:
                self.states.append(now)
            await asyncio.sleep(0)

    def idle(self):
        self.run(self._turn(6 * POLL_SECONDS))

    def reconciles_with(self, wanted):
        eventually(lambda: self.run(self._turn(0.05)) or self.controller.seen[-1] == wanted)
        assert self.manager.trouble() is None


@pytest.fixture
def scene(plane, namespace, monkeypatch, caplog):
    monkeypatch.setattr(cache, "_POLL_SECONDS", POLL_SECONDS)
    caplog.set_level(logging.INFO, cache.log.name)
    with asyncio.Runner() as runner:
        made = Scene(plane, namespace, runner)
        yield made
        if made.manager:
            runner.run(made.manager.stop())
            runner.run(made.api.close())
    for obj in (made.role, made.binding, made.widgets.crd):
        with contextlib.suppress(ApiError):  # not every test leaves the CRD
            plane.api.delete(obj)


def test_a_right_comes_and_goes_and_the_kind_never_looks_absent_or_empty(scene, monkeypatch, caplog):
    monkeypatch.setattr(informer, "_WATCH_SECONDS", (1, 1))
    scene.install()
    scene.allow()
    scene.start()
    scene.reconciles_with("forbidden")
    scene.allow(widgets=["list"])
    scene.idle()
    assert scene.controller.seen == ["forbidden"]
    assert caplog.text.count("may not list and watch") == 1

    for verbs, wanted in ((READ, ["one"]), ((), "forbidden"), (READ, ["one"])):
        scene.allow(widgets=verbs)
        scene.reconciles_with(wanted)
    assert scene.states == ["forbidden", ["one"], "forbidden", ["one"]]
    assert caplog.text.count("may not list and watch") == 2


def test_a_kind_comes_and_goes_though_neither_it_nor_its_crd_may_be_read(scene, caplog):
    scene.allow()
    scene.start()
    scene.reconciles_with("absent")
    scene.idle()
    assert caplog.text.count("doing without it") == 1
    scene.install()
    scene.reconciles_with("forbidden")
    scene.plane.api.delete(scene.widgets.crd)
    scene.reconciles_with("absent")


def test_polling_for_an_absent_kind_ends_once_its_crd_may_be_watched(scene):
    scene.allow()
    scene.start()
    scene.idle()
    mark = scene.plane.mark(scene.user)
    scene.allow(widgets=READ, crds=READ)
    eventually(lambda: scene.idle() or mark.requests(verb="watch", resource="customresourcedefinitions"))
    mark = scene.plane.mark(scene.user)
    scene.idle()
    assert mark.requests() == []
    scene.install()
    scene.reconciles_with(["one"])


def test_one_view_that_needs_its_rights_makes_the_grants_on_its_kind_required(scene):
    scene.install()
    scene.allow()
    with pytest.raises(UserError, match="missing permissions: list, watch, patch on widgets"):
        scene.start(dataclasses.replace(scene.view, optional_rights=False))


def test_a_survey_tells_forbidden_from_absent_and_from_empty(scene):
    views = [scene.view, View(objects.NAMESPACE)]

    def look():
        with snapshot_loader.survey(scene.kubeconfig, None) as opened:
            return opened.snapshot(views, scene.namespace, dispensable=views)

    scene.allow()
    assert [state(look(), view) for view in views] == ["absent", "forbidden"]
    scene.widgets.install()
    proposed = look().copy()
    proposed.put(objects.new(scene.view.kind, Key(scene.namespace, "proposed")))
    assert state(proposed, scene.view) == "forbidden"
    scene.allow(widgets=READ)
    assert state(look(), scene.view) == []
