"""A measurement, and the ways of showing it."""

import dataclasses
import importlib.metadata
import json
import pathlib
import platform
import re
import statistics
import subprocess
import sys
import time

import psutil

from addons.sandbox import binaries
from bench import samples

_STARTED = time.monotonic()


@dataclasses.dataclass(frozen=True)
class Row:
    """`met` is None for a row that only informs. `figures` are the numbers behind `result`."""

    key: str
    measure: str
    result: str
    target: str = ""
    met: bool | None = None
    figures: dict = dataclasses.field(default_factory=dict)

    @property
    def verdict(self):
        return {True: "met", False: "**missed**", None: ""}[self.met]


def spread(values, unit=""):
    """The median, and the range if there is more than one value."""
    median = statistics.median(values)
    digits = 2 if abs(median) < 10 else 1
    span = f" ({min(values):.{digits}f} to {max(values):.{digits}f})" if len(values) > 1 else ""
    return f"{median:.{digits}f}{unit}{span}"


def at_most(key, measure, values, target, unit, detail="", /, **figures):
    """`values` has one for each round, and their median must not pass the target."""
    median = statistics.median(values)
    result = spread(values, unit) + (f": {detail}" if detail else "")
    figures = {"median": median, "values": values, **figures}
    return Row(key, measure, result, f"at most {target}{unit}", median <= target, figures)


def ratio(key, measure, ours, bases, target, unit):
    """Divides round by round."""
    ratios = [one / base for one, base in zip(ours, bases, strict=True)]
    detail = f"{spread(ours, unit)} over {spread(bases, unit)}"
    return at_most(key, measure, ratios, target, "x", detail, ours=ours, bases=bases)


def progress(message):
    print(f"[{time.monotonic() - _STARTED:4.0f} s] {message}", file=sys.stderr, flush=True)


def line(row):
    return f"{row.measure}: {row.result}" + (f" [{row.target}: {row.verdict}]" if row.verdict else "")


def table(rows, setting):
    cells = [(row.measure, row.result, row.target, row.verdict) for row in rows]
    lines = [
        "|".join(["", *each, ""])
        for each in [("Measure", "Result", "Target", "Verdict"), ["---"] * 4, *cells]
    ]
    return "\n".join(["", *lines, "", *(f"- {name}: {value}" for name, value in setting.items())])


def as_json(rows, setting):
    return json.dumps({"setting": setting, "rows": list(map(dataclasses.asdict, rows))}, indent=2) + "\n"


def setting(options):
    """What a reader needs to know to compare two runs."""
    programs = [
        f"{name} {_version(path)}" for name, path in binaries.find(binaries.APISERVER, binaries.ETCD).items()
    ]
    packages = [
        f"{name} {importlib.metadata.version(name)}" for name in ("addons", "kopf", "aiohttp", "uvloop")
    ]
    memory = psutil.virtual_memory().total / 2**30
    found = {
        "Machine": f"{psutil.cpu_count()} cores of {_processor()}, {memory:.0f} GiB, {platform.system()}",
        "Load before the run": f"{psutil.getloadavg()[0]:.1f}",
        "Versions": ", ".join([f"Python {platform.python_version()}", *programs, *packages]),
        "Cluster CRD": "Cluster API's own"
        if samples.REAL_CLUSTER_CRD.exists()
        else "our minimal one, because Cluster API's own is absent",
        "Flags of `addons run`": " ".join(options.run_flags),
        "Slowed by": " ".join(options.wrap),
    }
    return {name: value for name, value in found.items() if value}


def _version(program):
    printed = subprocess.run([program, "--version"], capture_output=True, text=True, timeout=60).stdout
    return match[0] if (match := re.search(r"\d+\.\d+\.\d+", printed)) else "of unknown version"


def _processor():
    info = pathlib.Path("/proc/cpuinfo")
    match = info.exists() and re.search(r"model name\s*: (.*)", info.read_text())
    return match[1] if match else platform.machine()
