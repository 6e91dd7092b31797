"""Reads from a workload cluster, whose kubeconfig and answers may both be a tenant's work.

`Api` would follow redirects, read answers of any size, quote the server and keep keys in files.
"""

import asyncio
import base64
import concurrent.futures
import contextlib
import json
import os
import socket
import ssl
from collections.abc import AsyncIterator, Mapping
from typing import Any

import aiohttp
import yarl
from aiohttp.abc import AbstractResolver, ResolveResult

from addons.core import jsontext
from addons.runtime.api import JSON
from addons.runtime.connector import verify_as_go
from addons.runtime.kubeconfig import Context

_ANSWER_BYTES = 2 * 2**20
_TOTAL_BYTES = 16 * 2**20
_MOST_ADDRESSES = 4
_TOO_LARGE = "the answer is too large; narrow the check"
NOT_KUBERNETES = "the answer is not a Kubernetes API server's"


class CheckFailed(Exception):
    """A check does not hold, or the workload cluster cannot be asked. The message is fit for a status."""


class AnswerTooLarge(CheckFailed):
    """A smaller one may still be asked for."""


class Resolver(AbstractResolver):
    """With threads of its own: a lookup cannot be cancelled, and the loop's few serve our own API server."""

    def __init__(self, threads: int) -> None:
        self._threads = concurrent.futures.ThreadPoolExecutor(threads, "resolver")

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        lookup = self._threads.submit(socket.getaddrinfo, host, port, family, socket.SOCK_STREAM)
        found = (await asyncio.wrap_future(lookup))[:_MOST_ADDRESSES]
        return [
            ResolveResult(hostname=host, host=str(at[0]), port=port, family=its_family, proto=proto, flags=0)
            for its_family, _, proto, _, at in found
        ]

    async def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)


class Remote:
    def __init__(self, context: Context, resolver: Resolver) -> None:
        """Credentials that cannot be loaded are a `ValueError` or an `ssl.SSLError`."""
        self.token: str = context.user.get("token", "").strip()
        if not self.token.isprintable():
            raise ValueError("the token has a control character")
        self._server = yarl.URL(context.cluster["server"])
        self._server_name = context.cluster.get("tls-server-name")
        self._tls = _tls(context)
        self._resolver = resolver
        self._bytes_left = _TOTAL_BYTES

    @contextlib.asynccontextmanager
    async def connected(self) -> AsyncIterator[None]:
        headers = {"User-Agent": "addons", "Accept": JSON, "Accept-Encoding": "identity"}
        if self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        with contextlib.ExitStack() as sockets:

            def new_socket(address: aiohttp.AddrInfoType) -> socket.socket:
                made = socket.socket(*address[:3])
                sockets.callback(_hang_up, made)
                return made

            async with aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(
                    ssl=self._tls, resolver=self._resolver, use_dns_cache=False, socket_factory=new_socket
                ),
                headers=headers,
                cookie_jar=aiohttp.DummyCookieJar(),
                auto_decompress=False,
                # Our proxy's password and our .netrc are not the tenant's to use.
                trust_env=False,
            ) as self._session:
                yield

    async def get(self, path: str, query: Mapping[str, str] | None = None) -> Any:
        """The decoded answer, or None for a 404."""
        url = (self._server / path.removeprefix("/")).with_query(query)
        try:
            async with self._session.get(
                url, allow_redirects=False, server_hostname=self._server_name
            ) as response:
                return None if response.status == 404 else jsontext.loads(await self._body(response))
        except aiohttp.ClientConnectorCertificateError:
            raise CheckFailed("the workload cluster's certificate is not trusted") from None
        except (aiohttp.ClientResponseError, json.JSONDecodeError):
            raise CheckFailed(NOT_KUBERNETES) from None
        except (aiohttp.ClientError, OSError, ValueError):
            raise CheckFailed("cannot reach the workload cluster") from None

    async def _body(self, response: aiohttp.ClientResponse) -> bytearray:
        if 300 <= response.status < 400:
            raise CheckFailed("the workload cluster answered with a redirect, which is refused")
        if response.status != 200:
            raise CheckFailed(f"the workload cluster answered {response.status}")
        if response.headers.get("Content-Encoding", "identity") != "identity":
            raise CheckFailed("the answer is compressed, which is refused")
        body = bytearray()
        async for chunk in response.content.iter_any():
            body += chunk
            self._bytes_left -= len(chunk)
            if self._bytes_left < 0:
                raise CheckFailed(_TOO_LARGE)
            if len(body) > _ANSWER_BYTES:
                raise AnswerTooLarge(_TOO_LARGE)
        return body


def _hang_up(connection: socket.socket) -> None:
    """asyncio would keep it for half a minute, waiting for a silent peer to end TLS."""
    with contextlib.suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


def _tls(context: Context) -> ssl.SSLContext:
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    verify_as_go(tls)
    if authority := context.cluster.get("certificate-authority-data"):
        tls.load_verify_locations(cadata=base64.b64decode(authority).decode("ascii", "ignore"))
    else:
        tls.load_default_certs()
    pair = [context.user.get(f"client-{part}-data", "") for part in ("certificate", "key")]
    if any(pair):
        # OpenSSL wants a path. This file is in memory alone, so not even SIGKILL leaves the key behind.
        with os.fdopen(os.memfd_create("client"), "wb", buffering=0) as file:
            file.write(b"\n".join(map(base64.b64decode, pair)))
            # With no password given, an encrypted key would ask our terminal for one.
            tls.load_cert_chain(f"/proc/self/fd/{file.fileno()}", password="")
    return tls
