"""Fixtures for tests on a real control plane.

Each pytest process starts one plane of each flavour when it is first needed, and tests share it. A test
that would leave a plane changed for others (its CRDs, its RBAC, a restart) takes its own from `new_plane`.
"""

import contextlib

import pytest

from tests.support import webhooks
from tests.support.controller import Controller
from tests.support.plane import FLAVOURS, OURS, Plane
from tests.support.proxy import Proxy

_LOGS = pytest.StashKey[list]()
_LOG_LINES = 200


def pytest_generate_tests(metafunc):
    if "flavour" in metafunc.fixturenames:
        marker = metafunc.definition.get_closest_marker("flavours")
        flavours = marker.args if marker else FLAVOURS
        assert set(flavours) <= set(FLAVOURS), f"the flavours are {FLAVOURS}"
        metafunc.parametrize("flavour", flavours)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.failed:
        for child, start in item.stash.get(_LOGS, []):
            if child.log.exists():
                lines = child.output()[start:].splitlines()[-_LOG_LINES:]
                report.sections.append((f"Log of {child.name}", "\n".join(lines)))
    return report


def _show_on_failure(request, child):
    request.node.stash.setdefault(_LOGS, []).append((child, len(child.output())))


class _Shared:
    """The planes of this process, and the controller that is left running on each between tests."""

    def __init__(self, cleanup):
        self._cleanup = cleanup
        self._planes = {}
        self._controllers = {}

    def plane(self, flavour):
        if flavour not in self._planes:
            self._planes[flavour] = self._cleanup.enter_context(Plane(flavour))
        self._planes[flavour].check()
        return self._planes[flavour]

    def controller(self, plane):
        if plane not in self._controllers or not self._controllers[plane].running:
            self._controllers[plane] = self._cleanup.enter_context(Controller(plane))
        return self._controllers[plane]

    def stop_controller(self, plane):
        if controller := self._controllers.pop(plane, None):
            controller.kill()


@pytest.fixture(scope="session")
def _shared():
    with contextlib.ExitStack() as cleanup:
        yield _Shared(cleanup)


@pytest.fixture
def cleanup():
    """An ExitStack that unwinds when the test ends."""
    with contextlib.ExitStack() as stack:
        yield stack


@pytest.fixture
def plane(request, _shared, flavour):
    """The shared plane, once for each flavour. No controller runs on it unless the test asks for one."""
    plane = _shared.plane(flavour)
    if "controller" not in request.fixturenames:
        _shared.stop_controller(plane)
    for each in plane.api.list("addons.internal/v1alpha1", "AddonController"):
        # What an earlier test's controller published. One that still runs keeps its own right.
        if "controller" not in request.fixturenames or each["metadata"]["name"] != "fleet":
            plane.api.delete(each)
    return plane


@pytest.fixture
def api(plane):
    """The administrator's client, with no warnings yet."""
    plane.api.warnings.clear()
    return plane.api


@pytest.fixture
def new_namespace(plane):
    """Makes namespaces, as `Plane.new_namespace` does, that are emptied when the test ends."""
    made = []

    def make(prefix="test", **metadata):
        made.append(plane.new_namespace(prefix, **metadata))
        return made[-1]

    yield make
    for name in made:
        plane.sweep(name)


@pytest.fixture
def namespace(new_namespace):
    return new_namespace()


@pytest.fixture
def controller(request, _shared, plane):
    """A ready controller with default flags. The next test may get the same one, so compare counters."""
    controller = _shared.controller(plane)
    _show_on_failure(request, controller)
    return controller.wait_ready()


@pytest.fixture
def new_plane(cleanup):
    """`new_plane(flavour="ours", garbage_collector=True)` starts a plane for this test alone."""
    return lambda flavour=OURS, **options: cleanup.enter_context(Plane(flavour, **options))


@pytest.fixture
def start_controller(request, cleanup):
    """`start_controller(plane, *flags, wait=True, **options)` starts a `Controller` for this test alone."""

    def start(plane, *flags, wait=True, **options):
        controller = cleanup.enter_context(Controller(plane, *flags, **options))
        _show_on_failure(request, controller)
        return controller.wait_ready() if wait else controller

    return start


@pytest.fixture
def start_proxy(cleanup):
    """`start_proxy(plane)` starts a fault proxy. Give its `kubeconfig` to a controller."""
    return lambda plane: cleanup.enter_context(Proxy(plane))


@pytest.fixture
def proxy(plane, start_proxy):
    """A fault proxy in front of the shared plane."""
    return start_proxy(plane)


@pytest.fixture
def install_webhooks(cleanup):
    """`install_webhooks(plane, controller, *components)`, for a controller started with `webhooks=True`."""

    def install(plane, controller, *components, **options):
        return cleanup.enter_context(
            webhooks.installed(plane, controller.webhook_url, *components, **options)
        )

    return install
