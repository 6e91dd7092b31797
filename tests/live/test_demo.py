import re
import signal
import subprocess

import psutil

from addons.sandbox import binaries, processes
from tests.support import cli, docs
from tests.support.waiting import eventually


def test_the_demo_shows_everything_stays_up_on_request_and_leaves_nothing(tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    with processes.Child(
        [*cli.COMMAND, "demo", "--keep"], tmp_path / "log", env=cli.environment({"TMPDIR": scratch})
    ) as demo:
        demo.wait_until(lambda: "tail -f" in demo.output(), timeout=300)
        shown = demo.output()
        for part in (
            "coreDNSIP: 100.64.0.10",
            "followed: concurrency: 8",
            "Event: Recreated",
            "dc1-west trusts CN=Example Root 2",
            "prod is untouched",
            "3 ready",
        ):
            assert part in shown
        good, bad = shown.split("A good upgrade")[1].split("A bad upgrade")
        before, after = good.split("$ addons rollout approve")
        assert "Played: Flux and the clusters' health" in shown
        upgraded = ("1.1.0", "UpgradeSucceeded")
        assert results(before) == [("canary", *upgraded), *[("early", *upgraded)] * 2]
        assert results(after) == [("rest", *upgraded)] * 4
        assert results(bad) == [("canary", "2.0.0", "UpgradeFailed"), ("canary", *upgraded)]
        for part, reason in ((before, "AwaitingApproval"), (bad, "RolledBack")):
            assert reason in part.split("$ addons rollout status")[1]
        assert "Clusters that ever got 2.0.0: edge-1\nVersions in use now: 1.1.0\n" in bad
        # The README quotes this part. Only where its lines wrap may differ.
        (quoted,) = docs.blocks("../README.md", "text")
        assert " ".join(quoted.split()) in " ".join(shown.split())
        kubeconfig = re.search(r"KUBECONFIG=(\S+)", shown)[1]
        kubectl = [
            binaries.find("kubectl")["kubectl"],
            "--kubeconfig",
            kubeconfig,
            "--cache-dir",
            tmp_path / "cache",
        ]
        configs = subprocess.check_output([*kubectl, "get", "kappconf,addonconfigs", "-A"], text=True)
        assert (configs.count("Rendered"), configs.count("Held")) == (3, 7)
        assert running_in(scratch)
        demo.send_signal(signal.SIGINT)
        assert demo.wait(30) == 0
    eventually(lambda: not running_in(scratch))
    assert not list(scratch.iterdir())


def results(text):
    return re.findall(r"Flux \(played\): \S+ \((\w+)\) gets (\S+): (\w+)", text)


def running_in(folder):
    commands = (" ".join(each.info["cmdline"] or ()) for each in psutil.process_iter(["cmdline"]))
    return [command for command in commands if str(folder) in command]
