"""`--wait` on a server that is down, slow or unwilling."""

import subprocess

import pytest

from addons.sandbox import pki
from tests.support import cli, fleet, offline
from tests.support.proxy import matching

pytestmark = pytest.mark.flavours("ours")


def status(kubeconfig, namespace, timeout):
    return ["status", "--wait", f"--timeout={timeout}", "-n", namespace, "--kubeconfig", str(kubeconfig)]


def test_outages_are_ridden_out(plane, api, namespace, proxy, start_controller, cleanup):
    fleet.create_pair(api, namespace)
    proxy.cut()
    command = [*cli.COMMAND, *status(proxy.kubeconfig, namespace, "1m")]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    waiter = cleanup.enter_context(subprocess.Popen(command, env=cli.environment(), text=True, **pipes))
    cleanup.callback(waiter.kill)

    def says(words):
        return any(words in line for line in waiter.stderr)

    assert says("cannot reach the API server")
    proxy.restore()
    assert says("0 of 1 ready")
    for code in (503, 403):
        proxy.fail(matching("GET", "/clusters"), code)
        assert says(f"answered {code}; trying again")
    start_controller(plane, wait=False)
    printed, _ = waiter.communicate()
    assert waiter.returncode == 0
    assert "1 ready, 0 not ready" in printed


@pytest.mark.parametrize("path", ["/apis/cluster.x-k8s.io", "/secrets"])
def test_a_server_that_never_answers_is_a_timeout(namespace, proxy, path):
    proxy.hold(matching("GET", path))
    done = cli.addons(*status(proxy.kubeconfig, namespace, "3s"), timeout=25)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr == "timed out before the fleet could be read\n"


def test_a_look_that_is_cut_short_leaves_the_one_before(api, namespace, proxy):
    fleet.create_pair(api, namespace)
    proxy.delay(matching("GET", "/clusters"), 0, times=1)
    proxy.hold(matching("GET", "/clusters"))
    done = offline.addons(*status(proxy.kubeconfig, namespace, "4s"))
    assert (done.returncode, done.stderr.splitlines()[-1]) == (1, "timed out with 1 not ready")


def test_an_outage_that_lasts_is_trouble(namespace, proxy):
    proxy.fail(matching("GET", "/secrets"), 503, times=1000)
    done = offline.addons(*status(proxy.kubeconfig, namespace, "2s"))
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.splitlines()[-1].startswith("error: the API server answered 503")


def test_a_bad_login_is_not_waited_for(plane, namespace):
    untrusting = plane.kubeconfig_for("wrong")
    authorities = fleet.b64(plane.authority.pem), fleet.b64(pki.ca_pem("other"))
    untrusting.write_text(untrusting.read_text().replace(*authorities))
    for kubeconfig, words in ((plane.kubeconfig_for("wrong"), "401"), (untrusting, "verify failed")):
        done = offline.addons(*status(kubeconfig, namespace, "20s"))
        (line,) = done.stderr.splitlines()
        assert done.returncode == 2
        assert words in line
