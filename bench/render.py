"""`addons render` as a whole process, beside Python processes that do much less."""

import pathlib
import subprocess
import sys
import tempfile
import time

import yaml

from bench import report, samples
from tests.support import cli, fleet

_PARSE = "import sys, yaml; list(yaml.load_all(open(sys.argv[1], 'rb'), yaml.CSafeLoader))"


def measure(options):
    size, repeats = options.configs, 2 * options.rounds - 1
    with tempfile.TemporaryDirectory() as folder:
        many, one = (_write(pathlib.Path(folder), pairs) for pairs in (size, 1))
        title = f"`render`, {size:,} pairs, over parsing the file with libyaml"
        yield _compare("render", title, many, size, [_PARSE, many], repeats, target=3)
        title = "`render`, one pair, over `import kopf`"
        yield _compare("render-one", title, one, 1, ["import kopf"], repeats, target=0.5)


def _write(folder, pairs):
    """As a Git repository holds them: without status or managed fields."""
    clusters = (samples.cluster(number, "fleet") for number in range(pairs))
    documents = (obj for each in clusters for obj in (each, fleet.config_for(each, samples.config_spec())))
    path = folder / f"{pairs}.yaml"
    path.write_text(yaml.dump_all(documents, Dumper=yaml.CSafeDumper))
    return path


def _compare(key, title, file, pairs, script, repeats, *, target):
    commands = [*cli.COMMAND, "render", file], [sys.executable, "-c", *script]
    # The first run of each is not timed: it fills the caches of files and bytecode.
    printed, _ = (subprocess.check_output(command, timeout=300) for command in commands)
    values = map(fleet.values_in, yaml.load_all(printed, yaml.CSafeLoader))
    addresses = [each["kappController"]["deployment"]["coreDNSIP"] for each in values]
    assert addresses == list(map(samples.dns_address, range(pairs))), "render printed the wrong Secrets"

    ours, bases = zip(*(map(_time, commands) for _ in range(repeats)), strict=True)
    return report.ratio(key, title, ours, bases, target, " s")


def _time(command):
    started = time.perf_counter()
    # With a pipe, the wait ends when the process does. Without one, a timeout makes it poll.
    subprocess.check_output(command, timeout=300)
    return time.perf_counter() - started
