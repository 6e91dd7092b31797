"""Measure the controller on a real control plane, beside a bare client that makes only the needed writes."""

import argparse
import compileall
import pathlib
import shlex

from addons.sandbox import processes
from bench import report, suite
from bench.options import WAYS, Options
from tests.support import paths

_COUNTS = {
    "rounds": "repeats, of which the median counts",
    "per_namespace": "clusters in each namespace, wherever --clusters applies",
    "bundle_kb": "the size of a CA bundle",
    "rotations": "changes of the bundle in memory",
    "profiles": "profiles in overlap",
    "changes": "changes of each kind in a round of change",
    "creations": "clusters that come and go in turnover",
    "unrelated_mb": "how much the unrelated Secrets hold",
}


def _count(text):
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number")
    return int(text)


def _sizes(text):
    return tuple(sorted({_count(each) for each in text.split(",")}))


def _some_of(known):
    def parse(text):
        names = tuple(text.split(","))
        if unknown := [name for name in names if name not in known]:
            raise argparse.ArgumentTypeError(f"there is no {unknown[0]!r}; choose from {', '.join(known)}")
        return names

    return parse


def _output(text):
    path = pathlib.Path(text)
    if not path.parent.is_dir():
        raise argparse.ArgumentTypeError(f"there is no folder {path.parent}")
    return path


def _parser():
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    add = parser.add_argument
    add(
        "--sizes",
        metavar="N,...",
        type=_sizes,
        default=Options.sizes,
        help="fleet sizes; scenarios that need one take the smallest, the busy ones the largest, "
        "and the rollout both (default: %(default)s)",
    )
    add(
        "--only",
        metavar="SCENARIO,...",
        type=_some_of(suite.SCENARIOS),
        help=f"of {', '.join(suite.SCENARIOS)}",
    )
    add(
        "--clusters",
        metavar="N",
        type=_count,
        help="the fleet for memory and sizing (default: 1000), overlap and resync (400), change (500, "
        "against a tenth of it), and each batch of turnover (500); the others take --sizes",
    )
    add(
        "--ways",
        metavar="WAY,...",
        type=_some_of(WAYS),
        default=WAYS,
        help=f"how the bundle arrives in memory, of {', '.join(WAYS)}",
    )
    for name, meaning in _COUNTS.items():
        flag, default = f"--{name.replace('_', '-')}", getattr(Options, name)
        add(flag, metavar="N", type=_count, default=default, help=f"{meaning} (default: {default})")
    add("--json", metavar="FILE", type=_output, help="write every figure here")
    add("--plot", metavar="FILE", type=_output, help="draw the cold starts here, as .svg or .png")
    add(
        "--run-flags",
        metavar="FLAGS",
        type=shlex.split,
        default=(),
        help='more flags for `addons run`, as in --run-flags="--cluster-concurrency 32"',
    )
    add(
        "--wrap",
        metavar="COMMAND",
        type=shlex.split,
        default=(),
        help='start `addons run` under this, as in "py-spy record -o /tmp/{run}.svg --"; '
        "{run} becomes a name for each start",
    )
    add(
        "--python-flags",
        metavar="FLAGS",
        type=shlex.split,
        default=(),
        help='for its interpreter, as in --python-flags="-m cProfile -o /tmp/{run}.prof"',
    )
    return parser


def main():
    parser = _parser()
    arguments = vars(parser.parse_args())
    only, json_file, plot_file = (arguments.pop(name) for name in ("only", "json", "plot"))
    only = only or suite.SCENARIOS
    if plot_file and "cold" not in only:
        parser.error("--plot needs the scenario cold")
    options = Options(**arguments)
    # An installed copy has its bytecode, even where Python is told not to write any.
    compileall.compile_dir(paths.ROOT / "addons", quiet=1)
    setting = report.setting(options)
    rows = []
    with processes.unwinding_on_signals():
        try:
            for row in suite.run(options, only):
                rows.append(row)
                report.progress(report.line(row))
        finally:
            # A late failure should not cost the minutes of figures before it.
            print(report.table(rows, setting))
            if json_file:
                json_file.write_text(report.as_json(rows, setting))
    if plot_file:
        from bench import plot  # matplotlib is slow to import

        plot.draw(rows, plot_file)


if __name__ == "__main__":
    main()
