"""Start a real etcd and kube-apiserver on loopback, and show the controller at work on a few clusters."""

import base64
import contextlib
import datetime
import pathlib
import re
import shlex
import subprocess
import sys
import time
from collections.abc import Callable

import click

from addons.api import wire
from addons.api.wire import RolloutReason
from addons.cli import output
from addons.core import conditions, content, objects
from addons.core.conditions import Condition
from addons.core.objects import CLUSTER, SECRET, Key, Object
from addons.core.problems import UserError
from addons.delivery import secrets
from addons.manifests import files, schema
from addons.sandbox import api, controlplane, pki, processes
from addons.sources import certificates

_BASICS_FILE = pathlib.Path(__file__).with_name("demo.yaml")
_ROLLOUT_FILE = _BASICS_FILE.with_name("demo.rollout.yaml")
_ADDONS = (sys.executable, "-m", "addons")
_NAMESPACE = "demo"
_PROFILED = ("dc1-east", "dc1-west")
_RINGS = {f"edge-{n}": ring for n, ring in enumerate(("canary", *["early"] * 2, *["rest"] * 4), 1)}
_OLD_PROXY, _NEW_PROXY, _MISTYPED_PROXY = "old-proxy.example", "new-proxy.example", "new-porxy.example"
_CHECKED = "ProxyReachable"


@click.command(help=__doc__)
@click.option("--keep", is_flag=True, help="then leave it up until Ctrl-C, with a kubeconfig")
def main(keep: bool) -> int:
    _say("Starting etcd and kube-apiserver on loopback")
    with processes.unwinding_on_signals(), controlplane.ControlPlane() as plane:
        plane.install_crds(schema.crd_folder(), controlplane.CLUSTER_CRD)
        flags = ("--kubeconfig", str(plane.kubeconfig), "--health-addr=0", "--metrics-bind-addr=0")
        with processes.Child(
            [*_ADDONS, "run", *flags], plane.folder / "addons.log", name="addons run"
        ) as controller:
            _Basics(plane, controller, _BASICS_FILE).give()
            _Waves(plane, controller).give()
            if keep:
                _stay(plane, controller)
            controller.stop()
    _say("Stopped. Nothing is left running.")
    return 0


class _Tour:
    def __init__(
        self, plane: controlplane.ControlPlane, controller: processes.Child, file: pathlib.Path
    ) -> None:
        self._api = plane.api
        self._kubeconfig = plane.kubeconfig
        self._controller = controller
        self._examples = {objects.name(each.obj): each.obj for each in files.read([str(file)])[0]}

    def _wait(self, done: Callable[[], bool]) -> None:
        self._controller.wait_until(done)

    def _values(self, cluster: str) -> str:
        return secrets.text(self._api.find(_secret(cluster)), wire.VALUES_KEY) or ""

    def _show(self, *command: str) -> None:
        _say(f"$ addons {' '.join(command)}")
        done = subprocess.run([*_ADDONS, *command, "--kubeconfig", self._kubeconfig], check=False)
        if done.returncode:
            raise UserError(f"`addons {command[0]}` exited with status {done.returncode}")


class _Basics(_Tour):
    def give(self) -> None:
        profile = self._examples.pop("behind-proxy")
        for obj in self._examples.values():
            self._api.create(obj)
        _say("Cluster prod has a config. These are the data values that its Secret holds:")
        self._wait(lambda: bool(self._values("prod")))
        output.raw(self._values("prod"))

        _say("Editing the config: concurrency 4 -> 8")
        edit = {"spec": {"kappController": {"deployment": {"concurrency": 8}}}}
        self._api.patch(self._examples["prod-kapp-controller-package"], edit)
        self._wait(lambda: "concurrency: 8" in self._values("prod"))
        output.line(f"The Secret followed: {self._line('prod', 'concurrency')}")

        _say("Deleting the Secret behind the controller's back")
        before = self._values("prod")
        self._api.delete(_secret("prod"))
        self._wait(lambda: self._values("prod") == before and bool(self._repairs()))
        output.line(f"It is back, with an Event: {self._repairs()[0]['message']}")

        _say("Adding a profile: every cluster at site dc1 gets a proxy and a CA, from two Secrets")
        pem = self._put_ca("Example Root 1")
        self._api.create(profile)
        self._await_ca(pem)
        _say("Rotating that CA Secret")
        self._await_ca(self._put_ca("Example Root 2"))
        output.line(f"  prod is {'untouched' if self._values('prod') == before else 'CHANGED'}")

        self._show("status", "-n", _NAMESPACE, "--wait")
        self._show("explain", "-n", _NAMESPACE, _PROFILED[0])

    def _put_ca(self, name: str) -> str:
        pem = pki.ca_pem(name)
        ca = objects.new(SECRET, Key(_NAMESPACE, "corp-ca"))
        self._api.apply(ca | {"data": {"ca.crt": base64.b64encode(pem.encode()).decode()}})
        return pem

    def _await_ca(self, pem: str) -> None:
        def trusted(cluster: str) -> tuple[certificates.Certificate, ...]:
            return certificates.extract(content.of_text(self._values(cluster))).certificates

        self._wait(
            lambda: all(trusted(cluster) == certificates.parse(pem).certificates for cluster in _PROFILED)
        )
        for cluster in _PROFILED:
            output.line(f"  {cluster} trusts {trusted(cluster)[0].subject}")

    def _line(self, cluster: str, field: str) -> str:
        return next(line.strip() for line in self._values(cluster).splitlines() if field in line)

    def _repairs(self) -> list[Object]:
        return self._api.list("v1", "Event", _NAMESPACE, fields="reason=Repaired")


class _Waves(_Tour):
    def __init__(self, plane: controlplane.ControlPlane, controller: processes.Child) -> None:
        super().__init__(plane, controller, _ROLLOUT_FILE)
        # What the monitoring has seen.
        self._proxies = dict.fromkeys(_RINGS, "")
        self._harmed: list[str] = []

    def give(self) -> None:
        profile, rollout = self._examples["edge-proxy"], self._examples["edge"]
        self._api.create(profile)
        for name, ring in _RINGS.items():
            self._api.create(objects.with_metadata(_cluster(name), labels={"site": "edge", "ring": ring}))
        self._wait(lambda: self._monitor(quiet=True) == {_OLD_PROXY})

        _say(f"Those changes went everywhere at once. Now {len(_RINGS)} more clusters get an AddonRollout:")
        output.raw(_ROLLOUT_FILE.read_text().rpartition("---\n")[2])
        output.line()
        output.line(
            "These clusters exist on paper only, so the demo plays their monitoring: it reads the proxy"
        )
        output.line(
            f"in each one's Secret, and sets the Cluster's condition {_CHECKED} by whether it knows that"
        )
        output.line("host. It also plays you, who edit and approve. The controller does all the rest.")
        self._api.create(rollout)
        self._follow(RolloutReason.COMPLETE)

        _say(f"A good change: the profile's proxy becomes {_NEW_PROXY}")
        self._set_proxy(_NEW_PROXY)
        self._follow(RolloutReason.AWAITING_APPROVAL)
        self._show("rollout", "status", "edge")
        self._show("rollout", "approve", "edge")
        self._follow(RolloutReason.COMPLETE)
        self._show("rollout", "status", "edge")

        _say(f"A bad change: someone mistypes it as {_MISTYPED_PROXY}")
        self._set_proxy(_MISTYPED_PROXY)
        self._follow(RolloutReason.ROLLED_BACK)
        self._show("rollout", "status", "edge")
        output.line()
        output.line(f"The monitoring saw the typo on: {', '.join(self._harmed)}")
        output.line(f"Proxies in use now: {', '.join(sorted(self._monitor()))}")

    def _set_proxy(self, host: str) -> None:
        template = {"kappController": {"config": {"httpsProxy": f"http://{host}:3128"}}}
        self._api.patch(self._examples["edge-proxy"], {"spec": {"template": template}})

    def _follow(self, reason: RolloutReason) -> None:
        def reached() -> bool:
            status = objects.dig(self._api.find(self._examples["edge"]), "status")
            self._monitor()
            return bool(objects.dig(conditions.get(status, wire.READY), "reason") == reason)

        self._wait(reached)

    def _monitor(self, *, quiet: bool = False) -> set[str]:
        """One round of it. Returns the proxies that it found."""
        for name, before in self._proxies.items():
            found = re.search(r"httpsProxy: http://([^:]+)", self._values(name))
            if not found or found[1] == before:
                continue
            host = self._proxies[name] = found[1]
            reachable = host in (_OLD_PROXY, _NEW_PROXY)
            condition = Condition(_CHECKED, reachable, "Connected" if reachable else "NoSuchHost", host)
            status = conditions.updated(_cluster(name), datetime.datetime.now(datetime.UTC), [condition])
            self._api.patch_status(_cluster(name), status)
            if not reachable:
                self._harmed.append(name)
            if not quiet:
                seen = f"  monitoring: {name} ({_RINGS[name]}) now uses {host}: {_CHECKED}={reachable}"
                output.line(seen, "" if reachable else output.RED)
                sys.stdout.flush()
        return set(self._proxies.values())


def _cluster(name: str) -> Object:
    return api.ref(f"{CLUSTER.group}/v1beta2", CLUSTER.name, name, _NAMESPACE)


def _secret(cluster: str) -> Object:
    return objects.new(SECRET, Key(_NAMESPACE, f"{cluster}-kapp-controller-data-values"))


def _say(text: str) -> None:
    output.line()
    output.line(text, output.BOLD)
    sys.stdout.flush()


def _stay(plane: controlplane.ControlPlane, controller: processes.Child) -> None:
    _say("Still up, until Ctrl-C. In another terminal:")
    output.line(f"  export KUBECONFIG={shlex.quote(str(plane.kubeconfig))}")
    output.line(f"  {shlex.quote(str(plane.kubectl_path))} -n {_NAMESPACE} get kappconf")
    output.line(f"  tail -f {shlex.quote(str(controller.log))}")
    sys.stdout.flush()
    with contextlib.suppress(KeyboardInterrupt):
        while True:
            plane.check()
            controller.check()
            time.sleep(1)
