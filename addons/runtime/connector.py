"""The sockets that lead to the API server: direct or through SOCKS, and fenced."""

import asyncio
import contextvars
import ssl
import weakref
from collections.abc import Awaitable, Callable
from typing import Any

import aiohttp
import python_socks
import yarl
from aiohttp.client_proto import ResponseHandler
from python_socks.async_.asyncio import Proxy

_SOCKS_PORT = 1080

# Called at the last moment before a request leaves. It stops the request by raising.
Fence = Callable[[], None]
current_fence: contextvars.ContextVar[Fence | None] = contextvars.ContextVar("fence", default=None)
is_heavy = contextvars.ContextVar("heavy", default=False)


def verify_as_go(context: ssl.SSLContext) -> None:
    """Any certificate that is given is an anchor, root or not, and a common name names no host."""
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    context.hostname_checks_common_name = False


class Connector(aiohttp.TCPConnector):
    def __init__(
        self, context: ssl.SSLContext, socks: yarl.URL | None, pace: Callable[[], Awaitable[None]]
    ) -> None:
        super().__init__(limit=0, ssl=context)
        self._context = context
        self._socks = socks
        self._pace = pace
        self._used: weakref.WeakSet[Any] = weakref.WeakSet()
        self._retired: weakref.WeakSet[Any] = weakref.WeakSet()

    def retire_connections(self) -> None:
        """Send no new request on those that are open now. Requests under way are left to finish."""
        self._retired |= self._used

    async def connect(self, *args: Any, **kwargs: Any) -> Any:
        while (connection := await super().connect(*args, **kwargs)).protocol in self._retired:
            connection.close()
        self._used.add(connection.protocol)
        # A process can be frozen while it waits for a connection, so the fence comes after the wait.
        if fence := current_fence.get():
            try:
                fence()
            except BaseException:
                connection.release()
                raise
        return connection

    async def _create_connection(
        self, req: aiohttp.ClientRequest, traces: Any, timeout: aiohttp.ClientTimeout
    ) -> ResponseHandler:
        """aiohttp-socks hooks in too, but would check the certificate against the wrong name."""
        await self._pace()
        if not (socks := self._socks):
            return await super()._create_connection(req, traces, timeout)
        host, port = req.url.raw_host or "", req.url.port or 0
        via = socks.raw_host or "", socks.port or _SOCKS_PORT
        try:
            proxy = Proxy(python_socks.ProxyType.SOCKS5, *via, socks.user, socks.password, rdns=True)
            tunnel = await proxy.connect(host, port)
        except python_socks.ProxyError as error:
            raise aiohttp.ClientConnectionError(f"the SOCKS proxy answered: {error}") from None
        _, protocol = await asyncio.get_running_loop().create_connection(
            self._factory,
            sock=tunnel,
            ssl=self._context if req.is_ssl() else None,
            server_hostname=(req.server_hostname or host) if req.is_ssl() else None,
        )
        return protocol


class SplitConnector(Connector):
    """Heavy requests have a pool of their own, since a connection's TLS buffers grow and never shrink."""

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self._heavy = Connector(*args)

    def retire_connections(self) -> None:
        super().retire_connections()
        self._heavy.retire_connections()

    async def connect(self, *args: Any, **kwargs: Any) -> Any:
        connect = self._heavy.connect if is_heavy.get() else super().connect
        return await connect(*args, **kwargs)

    async def close(self, **options: Any) -> None:
        await self._heavy.close(**options)
        await super().close(**options)
