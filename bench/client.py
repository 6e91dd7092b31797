"""A bare asyncio client: ready-made requests on kept-alive connections, and nothing else."""

import asyncio
import gc
import ssl
from typing import NamedTuple

import aiohttp
import uvloop

from addons.core import jsontext

MERGE_PATCH = "application/merge-patch+json"
JSON_PATCH = "application/json-patch+json"
_JSON = "application/json"


class Call(NamedTuple):
    method: str
    path: str
    body: bytes | None = None
    content_type: str = _JSON


def create(api, obj):
    path = api.collection_path(obj["apiVersion"], obj["kind"], obj["metadata"].get("namespace", ""))
    return Call("POST", path, jsontext.dumps(obj))


def merge(path, changes):
    return Call("PATCH", path, jsontext.dumps(changes), MERGE_PATCH)


class Client:
    def __init__(self, plane, token):
        self._server = plane.server
        self._tls = ssl.create_default_context(cadata=plane.authority.pem)
        self._headers = {
            "Authorization": f"Bearer {token}",
            "Accept-Encoding": "identity",
            "User-Agent": "bench",
        }

    def session(self):
        return aiohttp.ClientSession(
            self._server,
            connector=aiohttp.TCPConnector(ssl=self._tls, limit=0),
            headers=self._headers,
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(connect=60, sock_read=60),
        )

    def run(self, jobs, concurrency=16):
        """Make each job's calls in order, with this many jobs under way at once."""
        waiting = iter(jobs)

        async def work(session):
            for job in waiting:
                for call in job:
                    await send(session, call)

        async def everything():
            async with self.session() as session, asyncio.TaskGroup() as group:
                for _ in range(concurrency):
                    group.create_task(work(session))

        # The benchmark holds whole fleets in memory, and the floor must not pay for walking them.
        gc.disable()
        try:
            uvloop.run(everything())
        finally:
            gc.enable()


async def send(session, call):
    headers = {"Content-Type": call.content_type}
    async with session.request(call.method, call.path, data=call.body, headers=headers) as response:
        answer = await response.read()
    assert response.ok, f"{call.method} {call.path} got {response.status}: {answer[:500].decode()}"
