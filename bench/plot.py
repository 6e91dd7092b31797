"""Draws a cold start's time and memory against the size of the fleet."""

import matplotlib
from matplotlib import figure, ticker

# Text stays text, and ids are not random, so the same figures give the same small file.
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "addons",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}
_OURS = {"label": "addons", "color": "#0b62a4", "marker": "o"}
_FLOOR = {"label": "floor: the writes alone", "color": "#666666", "marker": "s", "linestyle": "--"}


def draw(rows, path):
    points = [row.figures for row in rows if row.key == "cold"]
    sizes = [point["size"] for point in points]
    with matplotlib.rc_context(_STYLE):
        drawing = figure.Figure(figsize=(8, 3.2), layout="constrained")
        time, memory = drawing.subplots(1, 2)
        for axes, field, style in (
            (time, "seconds", _OURS),
            (time, "floor_seconds", _FLOOR),
            (memory, "peak_mb", _OURS),
        ):
            axes.plot(sizes, [point[field] for point in points], **style)
        time.set(title="Cold start, launch to last status", ylabel="seconds")
        memory.set(title="The controller's peak memory", ylabel="MB")
        time.legend(loc="upper left")
        for axes in (time, memory):
            axes.set(xlabel="configs", xticks=sizes, xlim=(0, sizes[-1] * 1.05))
            axes.set_ylim(0, axes.get_ylim()[1] * 1.2)
            axes.xaxis.set_major_formatter(ticker.StrMethodFormatter("{x:,.0f}"))
            axes.grid(axis="y", color="#e6e6e6")
        drawing.savefig(path, metadata={"Date": None, "Creator": None} if path.suffix == ".svg" else None)
