"""However much work is ready, the event loop comes round, and nobody is passed over."""

import asyncio
import contextlib
import functools
import itertools
import types

import pytest

from addons.core.reader import Body, Unread
from addons.runtime import api, readers, time_slicer


@pytest.fixture
def rounds(monkeypatch):
    """`rounds(work)` runs `work(slicer, note)` as a, b and c, and returns who took a note in each round."""
    # By this clock, any work outlasts a round.
    monkeypatch.setattr(time_slicer, "time", types.SimpleNamespace(monotonic=itertools.count().__next__))
    order = []

    async def probe():
        while True:
            order.append(" ")
            await asyncio.sleep(0)

    async def main(work):
        slicer, probing = time_slicer.TimeSlicer(), asyncio.create_task(probe())
        await asyncio.gather(*(work(slicer, functools.partial(order.append, name)) for name in "abc"))
        probing.cancel()
        return "".join(order).split()

    return lambda work: asyncio.run(main(work))


def test_long_work_takes_turns_with_everything_else(rounds):
    async def work(slicer, note):
        for _ in range(3):
            await slicer.take_turn()
            note()

    assert rounds(work) == list("aabcabcbc")


def test_reconciles_that_waited_for_one_body_go_on_in_turn(rounds):
    def unread(query, _holder):
        raise Unread(query)

    async def work(slicer, note):
        stub = types.SimpleNamespace
        cache = stub(server=stub(api=stub(time_slicer=slicer), scope=stub(watch_filter=None)))
        references = stub(read=unread, fetch=lambda _: asyncio.sleep(0, {}))
        reader = readers.ReconcileReader(cache, references, None, None, {}, leading=True)
        await reader.evaluate(lambda: (reader.answer(Body(None, ("team", "ca"))), note()))

    assert rounds(work) == list("abc")


def test_a_flow_that_outlasts_a_round_rests_as_long_while_others_go_on(monkeypatch):
    clock, order, rests = types.SimpleNamespace(now=0), [], []
    monkeypatch.setattr(time_slicer, "time", types.SimpleNamespace(monotonic=lambda: clock.now))

    async def work(slicer, flow, stretches, seconds):
        time_slicer.current_flow.set(flow)
        for _ in range(stretches):
            await slicer.take_turn()
            order.append(flow)
            clock.now += seconds
            await asyncio.sleep(0)

    async def main():
        slicer = time_slicer.TimeSlicer()
        monkeypatch.setattr(asyncio.get_running_loop(), "call_later", lambda *timer: rests.append(timer))
        costly = asyncio.gather(*(work(slicer, "costly", 1, 0.25) for _ in range(2)))
        await work(slicer, "cheap", 50, 0)
        [(seconds, end, *arguments)] = rests
        end(*arguments)
        await costly
        return seconds

    assert asyncio.run(main()) == 0.25
    assert order == ["cheap", "costly", *["cheap"] * 49, "costly"]


def test_requests_that_fail_together_go_on_in_turn(rounds):
    async def send(*_request):
        await asyncio.sleep(0)
        raise api.RequestFailed.__new__(api.RequestFailed)

    async def work(slicer, note):
        client = types.SimpleNamespace(
            time_slicer=slicer, _limit=None, _send=send, _network_errors=contextlib.nullcontext
        )
        with pytest.raises(api.RequestFailed):
            await api.Api.request(client, "GET", "/")
        note()

    assert rounds(work) == list("abc")
