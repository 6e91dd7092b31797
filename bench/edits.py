"""How soon one edit reaches its Secret, as a watch on that Secret sees it."""

import asyncio
import statistics
import time

import uvloop

from addons.core import jsontext, objects
from bench import client, report, samples
from bench.process import Process
from tests.support import fleet as build

_EDITS_A_ROUND = 20
_MOST_RATIO = 2.5
_MOST_BUSY_SECONDS = 1
# Enough for the status write that follows a Secret's to be over.
_PAUSE_SECONDS = 0.05
_PATIENCE_SECONDS = 300


def at_rest(fleet):
    count = _EDITS_A_ROUND * fleet.stage.options.rounds
    with Process(fleet.stage, "edit") as process:
        process.settle(reconciles=len(fleet))
        fleet.stage.level()
        times = _edit(fleet, [*range(100, 100 + count), samples.CONCURRENCY])
        process.settle()
    fleet.check()
    rounds = [times[start : start + _EDITS_A_ROUND] for start in range(0, count, _EDITS_A_ROUND)]
    round_trips, reached = (
        [1000 * statistics.median(edit[part] for edit in edits) for edits in rounds] for part in (0, 1)
    )
    measure = "From an edit to its Secret, over the edit's round trip"
    yield report.ratio("edit", measure, reached, round_trips, _MOST_RATIO, " ms")


def while_busy(fleet):
    fleet.reset()
    with Process(fleet.stage, "busy") as process:
        process.wait_ready(_PATIENCE_SECONDS)
        backlog = process.counts()["backlog"]
        [(_, seconds)] = _edit(fleet, [99])
        left = process.counts()["backlog"]
        _edit(fleet, [samples.CONCURRENCY])
        process.settle()
    fleet.check()
    result = f"{seconds:.2f} s, with {backlog:,} waiting before it and {left:,} after"
    yield report.Row(
        "busy",
        f"An edit during a start of {len(fleet):,}",
        result if left else f"{result}: the start was over too soon to tell",
        f"within {_MOST_BUSY_SECONDS} s",
        seconds <= _MOST_BUSY_SECONDS if left else None,
        {"seconds": seconds, "backlog_before": backlog, "backlog_after": left},
    )


def _edit(fleet, concurrencies):
    """Edit the config that is last in line. For each edit: the seconds to its answer, and to its Secret."""
    api, cluster = fleet.stage.api, fleet.clusters[-1]
    namespace, name = objects.key(build.secret_of(cluster))
    config_path = api.path(fleet.config_of(cluster))
    query = {"watch": "true", "fieldSelector": f"metadata.name={name}", "resourceVersion": "0"}

    async def arrival(watch, concurrency):
        while line := await watch.content.readline():
            now = time.perf_counter()
            # A search, because parsing YAML here would delay the clock of the edit's answer.
            if f"concurrency: {concurrency}\n" in build.text_in(jsontext.loads(line)["object"]):
                return now
        raise AssertionError(f"the watch of {name} ended")

    async def edit_all():
        times = []
        async with (
            asyncio.timeout(_PATIENCE_SECONDS),
            fleet.stage.admin.session() as session,
            session.get(api.collection_path("v1", "Secret", namespace), params=query) as watch,
        ):
            watch.raise_for_status()
            await client.send(session, client.Call("GET", config_path))  # opens the edits' connection
            for concurrency in concurrencies:
                call = client.merge(config_path, {"spec": build.deployment(concurrency=concurrency)})
                arriving = asyncio.create_task(arrival(watch, concurrency))
                sent = time.perf_counter()
                await client.send(session, call)
                times.append((time.perf_counter() - sent, await arriving - sent))
                await asyncio.sleep(_PAUSE_SECONDS)
        return times

    return uvloop.run(edit_all())
