"""The loop behind every `--wait`: it rides out outages, and keeps to its timeout."""

import contextlib
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

import click

from addons.cli import live, output

if TYPE_CHECKING:
    from addons.runtime.snapshot_loader import SnapshotLoader

Seen = TypeVar("Seen")
_SHORTEST_PAUSE = 1


def once(query: live.Query, look: Callable[["SnapshotLoader"], Seen]) -> Seen:
    with live.connect(query) as loader:
        return look(loader)


def until(
    query: live.Query,
    timeout: float,
    look: Callable[["SnapshotLoader"], Seen],
    awaited: Callable[[Seen], str | None],
) -> Seen:
    """Looks until `awaited`, which says what is still missing, gives None.

    Returns the last whole look, which after a timeout still has something awaited. With no time for one, it
    exits 1. If the last look to end was a failure, that is raised.
    """
    deadline = time.monotonic() + timeout
    # Imported late, so that help and completion need no client.
    from addons.runtime import connection
    from addons.runtime.api import RequestFailed
    from addons.runtime.snapshot_loader import OutOfTime

    seen, failure, said = None, None, None
    with contextlib.suppress(OutOfTime), live.connect(query, deadline) as loader:
        while (started := time.monotonic()) < deadline:
            try:
                seen, failure = look(loader), None
            except RequestFailed as error:
                # A server that is starting refuses what it will soon allow, so only a first refusal is final.
                if said is None and not connection.is_outage(error):
                    raise
                failure, pause = error, 0.0
                news: str | None = f"warning: {error}; trying again"
            else:
                if (news := awaited(seen)) is None:
                    break
                # Each look lists the fleet, so a large one is looked at less often.
                pause = 2 * (time.monotonic() - started)
            if said != (said := news):
                output.notes([news])
            time.sleep(max(0, min(max(_SHORTEST_PAUSE, pause), deadline - time.monotonic())))
    if failure:
        with connection.explaining_failures():
            raise failure
    if seen is None:
        output.notes(["timed out before the fleet could be read"])
        raise click.exceptions.Exit(1)
    return seen
