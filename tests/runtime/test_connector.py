"""Which connection a request gets."""

import asyncio
import ssl

import aiohttp
from aiohttp import test_utils, web

from addons.runtime import connector


def connections(*steps):
    """A step is "light", "heavy" or "retire". Each request gives its connection's number."""
    peers = {}

    async def number(request):
        return web.json_response(peers.setdefault(request.transport, len(peers)))

    async def main():
        pools = connector.SplitConnector(ssl.create_default_context(), None, lambda: asyncio.sleep(0))
        taken = []
        async with test_utils.RawTestServer(number) as server, aiohttp.ClientSession(connector=pools) as http:
            for step in steps:
                if step == "retire":
                    pools.retire_connections()
                else:
                    connector.is_heavy.set(step == "heavy")
                    taken.append(await (await http.get(server.make_url("/"))).json())
        return taken

    return asyncio.run(main())


def test_heavy_requests_keep_to_connections_of_their_own():
    assert connections("light", "heavy", "light", "heavy") == [0, 1, 0, 1]


def test_both_pools_are_retired():
    assert connections("light", "heavy", "retire", "light", "heavy") == [0, 1, 2, 3]
