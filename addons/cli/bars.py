"""Draws waves as bars. Plain ASCII, so that they survive any log."""

from collections.abc import Mapping, Sequence

from addons.report.rollout_status import WaveStatus

WIDTH = 20
# For each state that a cluster can be in, from left to right: its sign, and its name in words.
STATES = {
    "upToDate": ("#", "up to date"),
    "new": ("+", "new"),
    "updating": (">", "updating"),
    "failed": ("!", "failed"),
    "rejected": ("x", "rejected"),
    "pending": (".", "pending"),
    "passedOver": ("-", "left out"),
    "unknown": ("?", "not known yet"),
}


def bar(states: Mapping[str, int]) -> str:
    """Every state that has a cluster gets a cell, so one failure among thousands still shows."""
    cells = {state: 1 for state in STATES if states.get(state)}
    for _ in range(WIDTH - len(cells) if cells else 0):
        cells[max(cells, key=lambda state: states[state] / (cells[state] + 0.5))] += 1
    return "[" + "".join(STATES[state][0] * count for state, count in cells.items()).ljust(WIDTH) + "]"


def lines(waves: Sequence[WaveStatus]) -> list[str]:
    several = len({each.addon for each in waves}) > 1
    names = [f"{each.addon}/{each.name}" if several else each.name for each in waves]
    return [
        f"{name.ljust(max(map(len, names)))}  {bar(wave.states)}  {_legend(wave.states)}"
        + (f"; window opens {wave.opens_at}" if wave.opens_at else "")
        for name, wave in zip(names, waves, strict=True)
    ]


def _legend(states: Mapping[str, int]) -> str:
    counted = (f"{states[state]} {words}" for state, (_, words) in STATES.items() if states.get(state))
    return ", ".join(counted) or "no clusters"
