"""The work queue's order, and the delays between tries."""

import asyncio
import collections
import types

import pytest

from addons.runtime import api, backoff
from addons.runtime.metrics import Metrics, QueueMetrics
from addons.runtime.queue import WorkQueue


def new_queue(**options):
    return WorkQueue(
        QueueMetrics(Metrics(types.SimpleNamespace(requests=collections.Counter())), "test"), **options
    )


@pytest.mark.parametrize(
    ("steps", "served"),
    [
        ("a b c", "a b c"),
        ("a b a", "a b"),
        ("a b c!", "c! a b"),
        ("a b b!", "b! a"),
        ("a! b! a", "a! b!"),
        ("a get a b", "b"),
        ("a get a a b done", "b a"),
        ("a b get a! a done", "a! b"),
        ("a get done", ""),
    ],
)
def test_order(steps, served):
    """A word adds that key, urgently with `!`. `get` takes the next key and `done` finishes it."""

    async def play():
        queue, taken = new_queue(), None
        for step in steps.split():
            if step == "get":
                taken, _ = await queue.get()
            elif step == "done":
                queue.done(taken)
            else:
                queue.add(step[0], urgent=step.endswith("!"))
        return [key + "!" * urgent for key, urgent in [await queue.get() for _ in range(len(queue))]]

    assert asyncio.run(play()) == served.split()


@pytest.mark.parametrize("urgent", [False, True])
def test_one_flows_backlog_leaves_another_its_share_of_the_workers(urgent):
    async def play():
        queue, served = new_queue(flow=lambda key: key[0]), []
        for n in range(200):
            queue.add(("costly", n), urgent=urgent)
        slow = [(await queue.get())[0] for _ in range(4)]
        for n in range(30):
            queue.add(("cheap", n))
        # The first worker that comes free does all the cheap keys, while the rest are still busy.
        queue.done(slow[0])
        for _ in range(31):
            key, _ = await queue.get()
            served.append(key[0])
            queue.done(key)
        return served

    assert asyncio.run(play()) == ["cheap"] * 30 + ["costly"]


def test_past_the_limit_only_a_flow_with_nothing_in_hand_is_served():
    async def play():
        queue = new_queue(flow=lambda key: key[0])
        for key in ["a1", "a2", "a3"]:
            queue.add(key)
        taken = [await queue.get(2), await queue.get(2)]
        spare = asyncio.create_task(queue.get(2))
        await asyncio.sleep(0)
        queue.add("b1")
        return [key for key, _ in (*taken, await asyncio.wait_for(spare, 10))]

    assert asyncio.run(play()) == ["a1", "a2", "b1"]


def test_flows_take_turns_at_one_worker():
    async def play():
        queue, served = new_queue(flow=lambda key: key[0]), []
        for key in ["a1", "a2", "a3", "b1", "b2"]:
            queue.add(key)
        while len(queue):
            served.append((await queue.get())[0])
            queue.done(served[-1])
        return served

    assert asyncio.run(play()) == ["a1", "b1", "a2", "b2", "a3"]


@pytest.mark.parametrize("delays", [(3600, 0.01), (0.01, 3600)])
def test_the_earlier_of_two_times_wakes_a_waiting_worker(delays):
    async def play():
        queue = new_queue()
        for seconds in delays:
            queue.add_after("a", seconds)
        assert len(queue) == 0
        return await asyncio.wait_for(queue.get(), 10)

    assert asyncio.run(play()) == ("a", False)


def test_failures_are_counted_for_each_key_until_it_succeeds(monkeypatch):
    counts = []
    monkeypatch.setattr(backoff, "delay", lambda failures, longest: counts.append(failures) or 1)

    async def play():
        queue = new_queue()
        for key in "aaba":
            queue.retry(key)
        queue.forget("a")
        for key in "ab":
            queue.retry(key)

    asyncio.run(play())
    assert counts == [1, 2, 1, 3, 1, 2]


@pytest.mark.parametrize(("failures", "most"), [(1, 0.2), (2, 0.4), (5, 3.2), (11, 120), (10**6, 120)])
def test_backoff_doubles_up_to_a_limit_with_jitter(failures, most):
    delays = sorted(backoff.delay(failures, 120) for _ in range(500))
    assert most / 2 <= delays[0] < most * 0.6
    assert most * 0.9 < delays[-1] <= most


@pytest.mark.parametrize(
    ("burst", "arrivals", "departures"),
    [
        (1, [0, 0, 0], [0, 0.5, 1]),
        (3, [0, 0, 0, 0, 0], [0, 0, 0, 0.5, 1]),
        (2, [0, 0, 60, 60, 60], [0, 0, 60, 60, 60.5]),
        (1, [0, 1, 2], [0, 1, 2]),
    ],
)
def test_a_rate_limit_of_two_a_second(monkeypatch, burst, arrivals, departures):
    limit, left = api.RateLimit(2, burst), []

    async def sleep(seconds):
        left[-1] += seconds

    monkeypatch.setattr(api, "time", types.SimpleNamespace(monotonic=lambda: left[-1]))
    monkeypatch.setattr(api, "asyncio", types.SimpleNamespace(sleep=sleep))
    for moment in arrivals:
        left.append(moment)
        asyncio.run(limit.wait())
    assert left == departures
