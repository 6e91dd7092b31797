"""Stands between a client and the real API server, and breaks the line in the ways that networks do."""

import asyncio
import dataclasses
import http
import json
import math
import secrets
import ssl
import threading
import time

import aiohttp
import yarl
from aiohttp import web

from addons.sandbox import ports

_REQUEST_HEADERS = ("Authorization", "Accept", "Content-Type", "User-Agent")
_RESPONSE_HEADERS = ("Content-Type", "Retry-After", "Warning")
_REASONS = {410: "Expired", 500: "InternalError", 504: "Timeout"}


@dataclasses.dataclass
class Request:
    """`at` is by `time.monotonic()`. `status` is None until the client has been answered."""

    method: str
    path: str
    query: dict
    body: bytes = dataclasses.field(repr=False)
    at: float
    status: int | None = None
    token: str = dataclasses.field(default="", repr=False)

    @property
    def is_watch(self):
        return self.query.get("watch", "").lower() in ("1", "true")

    @property
    def is_write(self):
        return self.method != "GET"


def matching(method=None, path=""):
    """A predicate for requests other than watches: by method, and by a part of the path."""
    return lambda request: not request.is_watch and method in (None, request.method) and path in request.path


@dataclasses.dataclass
class Rule:
    """One fault. `hits` are the requests that it has caught."""

    when: object
    times: float
    status: int | None = None
    retry_after: int | None = None
    forward: bool = False
    seconds: float = 0
    late: bool = False
    hits: list = dataclasses.field(default_factory=list)
    released: bool = False

    def release(self):
        """Catch no more requests, and let the waiting ones go on."""
        self.released = True


@dataclasses.dataclass(eq=False)
class _Watch:
    response: web.StreamResponse
    upstream: aiohttp.ClientResponse
    request: Request
    silent: bool = False
    expired: bool = False


class Proxy:
    """Serves on a thread of its own inside a `with` block. `kubeconfig` is the controller's, through here."""

    def __init__(self, plane):
        self.requests = []
        self._plane = plane
        self._port = ports.free_port()
        self.url = f"https://{ports.HOST}:{self._port}"
        self.kubeconfig = plane.kubeconfig_for(plane.controller_token, server=self.url)
        self._rules = []
        self._watches = set()
        self._stale = {}
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)

    def __enter__(self):
        self._thread.start()
        self._run(self._start())
        return self

    def __exit__(self, *_):
        self._run(self._stop())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def open_watches(self):
        """The requests of the watches that are passing events on."""
        return [watch.request for watch in list(self._watches) if not watch.silent]

    def cut(self):
        """Reset every connection, and refuse new ones until `restore()`."""
        self._run(self._cut())

    def restore(self):
        self._run(self._listen())

    def silence_watches(self):
        """Keep the open watches' sockets open, but never send on them again. New watches work."""
        for watch in list(self._watches):
            watch.silent = True

    def expire_watches(self, *, http_status=False):
        """End open watches with a 410 event, and answer 410 to each resumed one until it has listed afresh.

        It also works during a cut. A resumed watch gets an ERROR event, or with `http_status` a plain 410.
        """
        self._run(self._expire(http_status))

    def fail(self, when, status, *, times=1, retry_after=None, forward=False):
        """Answer the next matching requests with `status`. With `forward`, the server acts on them first."""
        return self._add(Rule(when, times, status=status, retry_after=retry_after, forward=forward))

    def delay(self, when, seconds, *, times=math.inf):
        return self._add(Rule(when, times, seconds=seconds))

    def hold(self, when, *, times=math.inf):
        """Keep matching requests from the server until `release()`. One whose client hangs up is dropped."""
        return self.delay(when, math.inf, times=times)

    def hold_answer(self, when):
        """Let the server act on the next matching request, but keep its answer until `release()`."""
        return self._add(Rule(when, 1, late=True))

    def clear(self):
        """Release every rule."""
        for rule in self._rules:
            rule.release()

    def _add(self, rule):
        self._rules.append(rule)
        return rule

    def _run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(30)

    async def _start(self):
        pair = self._plane.authority.write_serving_pair(self._plane.folder / f"proxy-{secrets.token_hex(3)}")
        self._tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self._tls.load_cert_chain(pair.certificate, pair.key)
        trust = ssl.create_default_context(cadata=self._plane.authority.pem)
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(ssl=trust, limit=0), timeout=aiohttp.ClientTimeout()
        )
        self._server = web.Server(self._handle, handler_cancellation=True, access_log=None)
        self._listener = None
        await self._listen()

    async def _stop(self):
        await self._cut()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)
        await self._session.close()

    async def _listen(self):
        if self._listener is None:
            self._listener = await self._loop.create_server(
                self._server, ports.HOST, self._port, ssl=self._tls
            )

    async def _cut(self):
        if self._listener is not None:
            self._listener.close()
            self._listener = None
        for connection in self._server.connections:
            if connection.transport:
                connection.transport.abort()

    async def _expire(self, http_status):
        self._stale = {_stream(request): http_status for request in self.requests if request.is_watch}
        for watch in self._watches:
            watch.expired = True
            watch.upstream.close()

    async def _handle(self, incoming):
        body = await incoming.content.read()
        request = Request(incoming.method, incoming.path, dict(incoming.query), body, time.monotonic())
        request.token = incoming.headers.get("Authorization", "").partition(" ")[2]
        try:
            if self._listener is None:  # its handshake was under way at the cut
                raise ConnectionResetError
            self.requests.append(request)
            response = await self._answer(incoming, request)
        except (aiohttp.ClientError, ConnectionError):
            if incoming.transport:
                incoming.transport.abort()
            return web.Response()
        request.status = response.status
        return response

    async def _answer(self, incoming, request):
        if rule := self._catch(request):
            while not rule.released and time.monotonic() < request.at + rule.seconds:
                await asyncio.sleep(0.01)
            if rule.status:
                if rule.forward:
                    async with self._forward(incoming, request):
                        pass
                headers = {} if rule.retry_after is None else {"Retry-After": str(rule.retry_after)}
                return web.json_response(_status(rule.status), status=rule.status, headers=headers)
        if _resumes(request) and _stream(request) in self._stale:
            if self._stale[_stream(request)]:
                return web.json_response(_status(410), status=410)
            return web.Response(body=_expiry_event(), content_type="application/json")
        async with self._forward(incoming, request) as upstream:
            if upstream.ok and not request.is_write:
                self._stale.pop(_stream(request), None)
            headers = [
                (key, value) for key in _RESPONSE_HEADERS for value in upstream.headers.getall(key, [])
            ]
            while rule and rule.late and not rule.released:
                await asyncio.sleep(0.01)
            if not (request.is_watch and upstream.ok):
                return web.Response(status=upstream.status, headers=headers, body=await upstream.read())
            response = web.StreamResponse(status=upstream.status, headers=headers)
            await response.prepare(incoming)
            request.status = response.status
            await self._relay(_Watch(response, upstream, request))
            return response

    def _catch(self, request):
        for rule in self._rules:
            if not rule.released and len(rule.hits) < rule.times and rule.when(request):
                rule.hits.append(request)
                return rule
        return None

    def _forward(self, incoming, request):
        headers = {key: incoming.headers[key] for key in _REQUEST_HEADERS if key in incoming.headers}
        url = yarl.URL(self._plane.server + incoming.raw_path, encoded=True)
        return self._session.request(request.method, url, headers=headers, data=request.body or None)

    async def _relay(self, watch):
        self._watches.add(watch)
        try:
            partial = b""
            while chunk := await _next_chunk(watch):
                # Whole lines only, so that a fault never lands inside an event.
                lines, newline, partial = (partial + chunk).rpartition(b"\n")
                if newline and not watch.silent:
                    await watch.response.write(lines + newline)
            if watch.silent:
                await asyncio.Future()  # cancelled when the client gives up
            if watch.expired:
                await watch.response.write(_expiry_event())
        finally:
            self._watches.discard(watch)


async def _next_chunk(watch):
    try:
        return await watch.upstream.content.readany()
    except aiohttp.ClientError:
        if watch.expired or watch.silent:
            return b""
        raise


def _stream(request):
    """What a list and the watch that follows it have in common."""
    return request.path, request.query.get("labelSelector", ""), request.query.get("fieldSelector", "")


def _resumes(request):
    afresh = request.query.get("resourceVersion", "0") in ("", "0") or "sendInitialEvents" in request.query
    return request.is_watch and not afresh


def _status(code):
    return {
        "apiVersion": "v1",
        "kind": "Status",
        "metadata": {},
        "status": "Failure",
        "code": code,
        "reason": _REASONS.get(code) or http.HTTPStatus(code).phrase.replace(" ", ""),
        "message": f"the fault proxy answered {code}",
    }


def _expiry_event():
    return json.dumps({"type": "ERROR", "object": _status(410)}).encode() + b"\n"
