"""The tables of `status`."""

from collections.abc import Callable, Sequence

from addons.cli import output
from addons.core.problems import some
from addons.report.overview import Version, WaveSummary
from addons.report.standing import Release
from addons.report.status import Row


def of_clusters(rows: Sequence[Row]) -> None:
    installs = any(row.installed is not None for row in rows)
    waits = any(row.waiting for row in rows)
    columns = {
        **dict.fromkeys(("namespace", "cluster", "addon", "config"), True),
        "wave": any(row.wave for row in rows),
        **dict.fromkeys(("ready", "reason", "drift"), True),
        "installed": installs,
        "revision": installs or waits,
        "installed_revision": installs,
        "version": installs,
        "waiting": waits,
        "message": True,
    }
    shown = [name for name, is_shown in columns.items() if is_shown]
    _table(shown, [([_cell(getattr(row, name)) for name in shown], _colour(row)) for row in rows])


def _cell(value: object) -> str:
    if isinstance(value, Release):
        return f"{value.version}@{value.revision}" if value.version else value.revision
    return "-" if value is None else str(value)


def _colour(row: Row) -> str:
    if row.failure or (row.ready is False and not row.waiting):
        return output.RED
    return output.YELLOW if row.drift != "none" or row.message else ""


def of_addons(waves: Sequence[WaveSummary]) -> None:
    cells: dict[str, Callable[[WaveSummary], str | None]] = {
        "addon": lambda each: each.addon,
        "rollout": lambda each: each.rollout,
        "wave": lambda each: each.wave,
        "clusters": lambda each: str(each.clusters),
        "running": lambda each: _versions(each.running, "values alone"),
        "waiting": lambda each: _versions(each.waiting, "new values"),
        "failed": lambda each: some(each.failed),
        "problems": lambda each: "; ".join(f"{reason}: {some(names)}" for reason, names in each.problems),
    }
    shown = [name for name, cell in cells.items() if any(map(cell, waves))]
    _table(shown, [([cells[name](each) or "-" for name in shown], _wave_colour(each)) for each in waves])


def _versions(versions: Sequence[Version], unversioned: str) -> str:
    return some(
        [
            f"{version or unversioned} on {clusters}" + (f" ({reason})" if reason else "")
            for version, reason, clusters in versions
        ]
    )


def _wave_colour(wave: WaveSummary) -> str:
    unsettled = wave.waiting or wave.problems or any(each.reason for each in wave.running)
    return output.RED if wave.failed else output.YELLOW if unsettled else ""


def _table(columns: Sequence[str], rows: Sequence[tuple[list[str], str]]) -> None:
    """Each row is its cells and its colour."""
    if not rows:
        return
    names = [name.upper().replace("_", "-") for name in columns]
    heading, *lines = output.aligned([names, *(cells for cells, _ in rows)])
    output.line(heading, output.BOLD)
    for text, (_, colour) in zip(lines, rows, strict=True):
        output.line(text, colour)
    output.line()
