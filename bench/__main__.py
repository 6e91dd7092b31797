"""Measure the controller on a real control plane, beside a bare client that makes only the needed writes."""

import argparse
import compileall
import dataclasses
import pathlib
import shlex

from addons.sandbox import processes
from bench import report, suite
from bench.options import Options
from tests.support import paths


def _count(text):
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number")
    return int(text)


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
        "--only",
        metavar="SCENARIO,...",
        type=_some_of(suite.SCENARIOS),
        default=suite.USUAL,
        help=f"of {', '.join(suite.SCENARIOS)}; the last runs only if it is named",
    )
    for each in dataclasses.fields(Options):
        if each.metadata:
            flag, meaning = (
                f"--{each.name.replace('_', '-')}",
                f"{each.metadata['help']} (default: %(default)s)",
            )
            add(flag, metavar="N", type=_count, default=each.default, help=meaning)
    add("--json", metavar="FILE", type=_output, help="write every figure here")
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
    return parser


def main():
    arguments = vars(_parser().parse_args())
    only, json_file = arguments.pop("only"), arguments.pop("json")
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


if __name__ == "__main__":
    main()
