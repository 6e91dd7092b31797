"""Requests to the API server, through the kubernetes package's asyncio client, with plain dicts."""

import asyncio
import collections
import contextlib
import ssl
import time
import urllib.parse
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Iterator, Mapping
from typing import Any

import aiohttp
import multidict
import yarl
from kubernetes.aio import client

from addons.core.objects import Object
from addons.core.problems import UserError
from addons.runtime import decoding
from addons.runtime.connector import Fence as Fence
from addons.runtime.connector import SplitConnector, current_fence, is_heavy, verify_as_go
from addons.runtime.login import Login
from addons.runtime.time_slicer import TimeSlicer

JSON = "application/json"
_REQUEST_SECONDS = 30
_CONNECT_SECONDS = 10
_THROTTLED_TRIES = 10
_LONGEST_RETRY_AFTER = 60
_RELOGIN_SECONDS = 1
_HEAVY_AT_ONCE = 6
# A second, and at once. Each handshake takes the event loop several milliseconds.
_NEW_CONNECTIONS = (80, 8)


class RequestFailed(Exception):
    pass


class Unreachable(RequestFailed):
    """No answer came, so a write may or may not have been made."""


class Untrusted(Unreachable):
    """The server's certificate did not pass."""


class TooLarge(RequestFailed):
    pass


class Refused(RequestFailed):
    def __init__(self, code: int, status: Object) -> None:
        super().__init__(status.get("message") or f"HTTP status {code}")
        self.code = code
        self.status = status


class RateLimit:
    """A token bucket. Each caller books the next free slot, so they are served in order."""

    def __init__(self, per_second: float, burst: int) -> None:
        self._interval = 1 / per_second
        self._credit = (burst - 1) * self._interval
        self._next_slot = float("-inf")

    async def wait(self) -> None:
        now = time.monotonic()
        slot = max(self._next_slot, now - self._credit)
        self._next_slot = slot + self._interval
        if slot > now:
            await asyncio.sleep(slot - now)


class Api:
    def __init__(
        self,
        login: Login,
        relogin: Callable[[], Awaitable[Login]],
        *,
        limit: RateLimit | None = None,
        compress: bool = False,
    ) -> None:
        self.login = login
        # By status code and method, for the metrics.
        self.requests: collections.Counter[tuple[str, str]] = collections.Counter()
        self.time_slicer = TimeSlicer()
        self._heavy_slots = asyncio.Semaphore(_HEAVY_AT_ONCE)
        self._relogin = relogin
        self._logged_in_at = float("-inf")
        self._login_lock = asyncio.Lock()
        self._limit = limit
        self._headers = {"User-Agent": "addons", "Accept-Encoding": "gzip" if compress else "identity"}
        self._client = self._new_client(login)
        verify_as_go(self._ssl_context)
        self._connector = SplitConnector(self._ssl_context, login.socks, RateLimit(*_NEW_CONNECTIONS).wait)
        login.configuration.client_session_kwargs = {
            "connector": self._connector,
            "trust_env": False,
            "cookie_jar": aiohttp.DummyCookieJar(),
            "read_bufsize": 2**18,
        }

    @staticmethod
    def _new_client(login: Login) -> Any:
        try:
            return client.ApiClient(login.configuration)
        except OSError as error:
            raise UserError(f"cannot load the kubeconfig's certificates: {error}") from None

    @property
    def host(self) -> str:
        return str(self._client.configuration.host)

    @property
    def _ssl_context(self) -> ssl.SSLContext:
        return self._client.rest_client.ssl_context  # type: ignore[no-any-return]

    async def close(self) -> None:
        await self._client.close()
        await self._connector.close()

    def session(self) -> aiohttp.ClientSession:
        """For a library that sends its own requests. They go the way that ours do, and as the same user."""
        configuration = self._client.configuration

        async def identify(
            request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
        ) -> aiohttp.ClientResponse:
            # A redirect can lead anywhere.
            if request.url.origin() != yarl.URL(self.host).origin():
                return await send(request)
            request.headers.update(await self._identity())
            request.server_hostname = configuration.tls_server_name
            response = await send(request)
            if response.status == 401:
                await self._log_in_again()
            return response

        return aiohttp.ClientSession(
            connector=self._connector,
            connector_owner=False,
            middlewares=[identify],
            proxy=configuration.proxy,
        )

    async def _identity(self) -> multidict.CIMultiDict[str]:
        login = self.login
        headers = multidict.CIMultiDict(login.impersonation)
        if token := await login.configuration.get_api_key_with_prefix("BearerToken"):
            headers["Authorization"] = token.strip()
        return headers

    @contextlib.asynccontextmanager
    async def heavy(self) -> AsyncIterator[None]:
        """Around a request that carries a large object, of which it holds several copies on its way."""
        async with self._heavy_slots:
            token = is_heavy.set(True)
            try:
                yield
            finally:
                is_heavy.reset(token)

    async def request(
        self,
        method: str,
        path: str,
        *,
        query: Mapping[str, object] | None = None,
        body: object = None,
        content_type: str = JSON,
        accept: str = JSON,
        fence: Fence | None = None,
        limited: bool = True,
        most_bytes: int = 0,
    ) -> Object:
        if limited and self._limit:
            await self._limit.wait()
        token = current_fence.set(fence)
        try:
            with self._network_errors(method):
                headers = {"Content-Type": content_type, "Accept": accept}
                response = await self._send(method, _url(path, query), headers, body, _REQUEST_TIMEOUT)
                data = await (_read(response, most_bytes) if most_bytes else response.read())
            if limited:
                await self.time_slicer.take_turn()
            return _decode(data)
        except RequestFailed:
            # As much work may follow a "not found" as follows an object.
            if limited:
                await self.time_slicer.take_turn()
            raise
        finally:
            current_fence.reset(token)

    async def stream(
        self, path: str, query: Mapping[str, object], accept: str, idle: float
    ) -> AsyncGenerator[list[Object], None]:
        """Batches of a watch's events, the first empty. Silence for `idle` seconds ends it."""
        timeout = aiohttp.ClientTimeout(connect=_CONNECT_SECONDS, sock_read=idle)
        with self._network_errors("GET"):
            response = await self._send("GET", _url(path, query), {"Accept": accept}, None, timeout)
            try:
                yield []
                partial = b""
                with contextlib.suppress(aiohttp.SocketTimeoutError):
                    async for chunk in response.content.iter_any():
                        *lines, partial = (partial + chunk).split(b"\n")
                        await self.time_slicer.take_turn()
                        yield [_decode(line) for line in lines if line]
            finally:
                response.close()

    async def _send(
        self, method: str, url: str, headers: dict[str, str], body: object, timeout: aiohttp.ClientTimeout
    ) -> aiohttp.ClientResponse:
        tries, logged_in_again = 0, False
        while True:
            tries += 1
            sent = await self._identity()
            sent.update(self._headers | headers)
            answer = await self._client.call_api(
                method, self.host + url, sent, body, _request_timeout=timeout
            )
            response: aiohttp.ClientResponse = answer.response
            self.requests[str(response.status), method] += 1
            if response.status < 300:
                return response
            status = _status(await response.read())
            delay = response.headers.get("Retry-After", "")
            if response.status == 401 and not logged_in_again:
                logged_in_again = True
                await self._log_in_again()
            elif (
                delay.isdigit()
                and tries < _THROTTLED_TRIES
                and (response.status == 429 or response.status >= 500)
            ):
                await asyncio.sleep(min(int(delay), _LONGEST_RETRY_AFTER))
            else:
                raise Refused(response.status, status)

    async def _log_in_again(self) -> None:
        """Tokens and certificates rotate. All the requests that fail together share one new login."""
        async with self._login_lock:
            if time.monotonic() - self._logged_in_at < _RELOGIN_SECONDS:
                return
            # A file may be half written, and the next failure tries again.
            with contextlib.suppress(UserError, OSError):
                login = await self._relogin()
                # Never take credentials that are meant for another server.
                if login.configuration.host == self.host:
                    if login.configuration.cert_file:
                        self._ssl_context.load_cert_chain(
                            login.configuration.cert_file, login.configuration.key_file
                        )
                        # A connection keeps the certificate that it was opened with.
                        self._connector.retire_connections()
                    self.login = login
            self._logged_in_at = time.monotonic()

    @contextlib.contextmanager
    def _network_errors(self, method: str) -> Iterator[None]:
        try:
            yield
        except (aiohttp.ClientError, OSError) as error:
            self.requests["<error>", method] += 1
            cause = getattr(error, "certificate_error", None) or getattr(error, "os_error", None) or error
            if isinstance(error, aiohttp.ClientHttpProxyError):
                # Its own words quote the proxy's URL, password and all.
                cause = f"the proxy answered {error.status}"
            raise (Untrusted if isinstance(cause, ssl.SSLCertVerificationError) else Unreachable)(
                f"cannot reach the API server at {self.host}: {str(cause) or 'timed out'}"
            ) from None


_REQUEST_TIMEOUT = aiohttp.ClientTimeout(connect=_CONNECT_SECONDS, sock_read=_REQUEST_SECONDS)


async def _read(response: aiohttp.ClientResponse, most_bytes: int) -> bytes:
    data = bytearray()
    async with response:
        async for chunk in response.content.iter_any():
            data += chunk
            if len(data) > most_bytes:
                raise TooLarge
    return bytes(data)


def _url(path: str, query: Mapping[str, object] | None) -> str:
    return f"{path}?{urllib.parse.urlencode(query)}" if query else path


def _decode(data: bytes) -> Object:
    try:
        decoded = decoding.decode(data)
    except ValueError:
        decoded = None
    if not isinstance(decoded, dict):
        raise Unreachable("the answer is not a Kubernetes API server's; check the address and any proxy")
    return decoded


def _status(data: bytes) -> Object:
    try:
        return _decode(data)
    except Unreachable:
        return {}
