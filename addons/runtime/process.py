"""The life of `addons run`. After the checks, kopf runs the manager and serves admission."""

import asyncio
import contextlib
import ctypes
import gc
import itertools
import logging
import signal
from collections.abc import Sequence
from typing import Any, cast

import kopf
import uvloop

from addons.core.admission import Webhook
from addons.core.controller import Controller
from addons.runtime import connection, endpoints, webhooks
from addons.runtime.api import Api, RateLimit
from addons.runtime.informer import Server
from addons.runtime.manager import Manager
from addons.runtime.resources import Discovery
from addons.runtime.settings import Settings

log = logging.getLogger(__name__)

# The caches are large and hold no cycles. So the young are walked in short steps, and the old hardly ever.
_GC_THRESHOLDS = (25_000, 1, 10**6)
# Libraries do leave cycles, as with a failed request. The thresholds count objects, however large, so we
# also collect by the clock: the young often, and everything now and then.
_SWEEP_SECONDS = 5
_SWEEPS_TO_A_FULL_ONE = 120
# So many can be walked in a pause that nobody notices.
_MOST_OLD = 50_000
# glibc holds on to freed pages, so the process would creep up as connections and their buffers come and go.
_release_free_pages = getattr(ctypes.CDLL(None), "malloc_trim", lambda _: None)
_DISCOVERY_RETRY_SECONDS = 5


def run(
    settings: Settings,
    controllers: Sequence[Controller],
    hooks: Sequence[Webhook] = (),
) -> int:
    """Run until a signal comes, and return the exit status."""
    gc.freeze()
    gc.set_threshold(*_GC_THRESHOLDS)
    with connection.explaining_failures(), contextlib.suppress(asyncio.CancelledError):
        return uvloop.run(_run(settings, controllers, hooks if settings.admission else ()))
    return 0


def _sweep(count: int = 1) -> None:
    gc.collect(1 if count % _SWEEPS_TO_A_FULL_ONE else 2)
    loop = asyncio.get_running_loop()
    # A moment later, so that the two pauses do not add up.
    loop.call_later(0.1, _release_free_pages, ctypes.c_size_t(0))
    loop.call_later(_SWEEP_SECONDS, _sweep, count + 1)


def _freeze_if_many() -> None:
    if len(gc.get_objects(2)) > _MOST_OLD:
        gc.collect()
        # They are nearly all the caches', which counting references frees. No collection walks them again.
        gc.freeze()


def _bound_the_old(loop: asyncio.AbstractEventLoop) -> None:
    """Look whenever objects have grown old. A timer would be too late for the first lists."""

    def collected(phase: str, info: dict[str, int]) -> None:
        if phase == "stop" and info["generation"] == 1 and not loop.is_closed():
            loop.call_soon_threadsafe(_freeze_if_many)

    gc.callbacks.append(collected)


def _cancel_on_signal() -> None:
    """Cancel the calling task, which unwinds in good order. Further signals leave it to do so."""
    task = asyncio.current_task()
    assert task is not None
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, lambda: task.cancelling() or task.cancel())


def _report(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    # uvloop complains of a connection that is given up during its handshake. Its request says all there is.
    if "transport" not in context:
        loop.default_exception_handler(context)


async def _run(
    settings: Settings,
    controllers: Sequence[Controller],
    hooks: Sequence[Webhook],
) -> int:
    _cancel_on_signal()
    asyncio.get_running_loop().set_exception_handler(_report)
    _bound_the_old(asyncio.get_running_loop())
    _sweep()
    limit = RateLimit(settings.qps, settings.burst) if settings.qps else None
    async with contextlib.AsyncExitStack() as stack:
        api = await connection.connect(settings.kubeconfig, settings.context, limit=limit)
        stack.push_async_callback(api.close)
        server = Server(api, Discovery(api), settings.scope, settings.watch_timeout)
        manager = Manager(server, controllers, hooks, settings)
        admission = None
        if settings.admission:
            webhooks.check(settings.admission)
            admission = webhooks.AdmissionServer(settings.admission, hooks)

        def unready() -> str | None:
            if not manager.synced.is_set():
                return "the caches have not synced"
            return "the webhook server is not listening" if admission and not admission.listening else None

        if settings.health:
            probes = {"/healthz": endpoints.probe(manager.trouble), "/readyz": endpoints.probe(unready)}
            await stack.enter_async_context(endpoints.serve("--health-addr", settings.health, probes))
        if settings.metrics:
            routes = {"/metrics": endpoints.exposition(manager.metrics.registry)}
            await stack.enter_async_context(endpoints.serve("--metrics-bind-addr", settings.metrics, routes))
        await manager.check()
        await _operate(api, manager, hooks, admission)
        if manager.refusal:
            raise manager.refusal
        return int(manager.crashed.is_set())


async def _operate(
    api: Api, manager: Manager, hooks: Sequence[Webhook], admission: webhooks.AdmissionServer | None
) -> None:
    registry = kopf.OperatorRegistry()
    for hook in hooks:
        webhooks.register(registry, hook, manager)

    @kopf.on.login(registry=registry)
    async def log_in(**_: Any) -> kopf.AiohttpSession:
        return kopf.AiohttpSession(server=api.host, aiohttp_session=api.session())

    @kopf.on.startup(registry=registry)
    async def start(**_: Any) -> None:
        log.info("starting", extra={"server": api.host})
        manager.start()

    @kopf.on.cleanup(registry=registry)
    async def stop(**_: Any) -> None:
        await manager.stop()
        log.info("stopped")
        # It is about to close its session under any discovery that it still has under way.
        logging.getLogger("kopf").setLevel(logging.CRITICAL)

    # No handler watches anything, and these would need rights that we do not otherwise want.
    settings = kopf.OperatorSettings()
    settings.scanning.disabled = True
    settings.posting.enabled = False
    settings.admission.server = admission
    # Its discovery must outlast an outage, as our watches do.
    settings.networking.error_backoffs = itertools.repeat(_DISCOVERY_RETRY_SECONDS)
    ours = asyncio.all_tasks()
    tasks = await kopf.spawn_tasks(
        registry=registry,
        settings=settings,
        standalone=True,
        clusterwide=True,
        stop_flag=manager.crashed,
        # Left to itself it looks up our user's name, which a container's numeric user does not have.
        identity=cast("Any", "addons"),
    )
    # kopf's own handlers raise on a second signal, and wait five seconds for any scraper's idle connection.
    _cancel_on_signal()
    await kopf.run_tasks(tasks, ignored=ours)
