"""Options and settings for every test."""

import compileall
import os
import signal

import hypothesis
import pytest

from addons.manifests import printing
from tests.support import paths

hypothesis.settings.register_profile(
    "repeatable",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[hypothesis.HealthCheck.too_slow],
)
hypothesis.settings.load_profile("repeatable")


def pytest_addoption(parser):
    parser.addoption("--update", action="store_true", help="rewrite the golden files in testdata/")


def pytest_configure(config):
    # Tests start hundreds of processes. Where Python may write no bytecode, each would compile it all again.
    compileall.compile_dir(paths.ROOT / "addons", quiet=1)
    # The control planes are small and short-lived, so their collectors can run less often.
    os.environ.setdefault("GOGC", "400")
    # Under nohup, or in a shell's background, these are ignored. Children inherit that, but not a handler.
    for number in (signal.SIGHUP, signal.SIGINT):
        if signal.getsignal(number) is signal.SIG_IGN:
            signal.signal(number, lambda *_: None)
    config.addinivalue_line("markers", "flavours(*names): give `plane` only these sets of CRDs")


def pytest_report_header():
    if paths.REAL_CRDS.is_dir():
        return f"Other projects' CRDs: the real ones in {paths.REAL_CRDS}"
    return f"Other projects' CRDs: stand-ins, because {paths.REAL_CRDS} is absent"


@pytest.fixture
def update(request):
    """Whether golden files are to be rewritten."""
    return request.config.getoption("--update")


@pytest.fixture
def manifest(tmp_path):
    """`manifest(*objects)` writes them to a file, and returns its path."""

    def write(*contents):
        (tmp_path / "in.yaml").write_text(printing.to_yaml(contents))
        return tmp_path / "in.yaml"

    return write
