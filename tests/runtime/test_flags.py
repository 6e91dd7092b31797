"""The flags of `addons run`, which keep Tanzu's names and Go's forms."""

import pytest

from addons.cli import main, run
from addons.core.problems import UserError
from addons.runtime.settings import Address, Election


def settings(flags):
    _, parser = main.load("run")
    return run.settings(parser.parse_args(flags.split()))


@pytest.mark.parametrize(
    ("flags", "field", "value"),
    [
        ("", "election", None),
        ("--leader-elect=false", "election", None),
        ("--leader-elect", "election", Election("addons-leader", "", 15, 10, 2)),
        (
            "--leader-elect=true --leader-elect-id=mine --leader-elect-namespace=here"
            " --leader-elect-lease-duration=1m30s --leader-elect-renew-deadline=1m"
            " --leader-elect-retry-period=500ms",
            "election",
            Election("mine", "here", 90, 60, 0.5),
        ),
        ("", "sync_period", 600),
        ("--sync-period=1.5h", "sync_period", 5400),
        ("", "concurrency", 32),
        ("--cluster-concurrency=3", "concurrency", 3),
        ("--metrics-bind-addr=0", "metrics", None),
        ("--metrics-bind-addr=:8080", "metrics", Address("", 8080)),
        ("--health-addr=[::1]:8081", "health", Address("::1", 8081)),
    ],
)
def test_meaning(flags, field, value):
    assert getattr(settings(flags), field) == value


def test_each_shard_has_a_lease_of_its_own():
    shards = ["", "--namespace=a", "--namespace=b", "--watch-filter=a", "--namespace=a --watch-filter=a"]
    assert len({settings(f"--leader-elect {shard}").election.name for shard in shards}) == len(shards)


@pytest.mark.parametrize(
    "flag",
    [
        "--sync-period=10",
        "--sync-period=0s",
        "--sync-period=-1m",
        "--cluster-concurrency=0",
        "--kube-api-qps=nan",
        "--kube-api-qps=many",
        "--health-addr=8080",
        "--health-addr=:70000",
        "--leader-elect=maybe",
        "--namespace=Upper",
        "--watch-filter=a,b",
        "--log-format=xml",
    ],
)
def test_a_bad_value_names_its_flag(flag, capsys):
    with pytest.raises(SystemExit, match="2"):
        settings(flag)
    assert f"argument {flag.partition('=')[0]}:" in capsys.readouterr().err.splitlines()[-1]


@pytest.mark.parametrize(
    "flag",
    [
        "--leader-elect-lease-duration=10s",
        "--leader-elect-retry-period=9s",
        "--leader-elect-id=tanzu-addons-manager-leader-lock",
    ],
)
def test_an_unsafe_election_is_refused(flag):
    with pytest.raises(UserError, match=flag.partition("=")[0]):
        settings(f"--leader-elect {flag}")
