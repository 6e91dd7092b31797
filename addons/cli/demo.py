"""Start a real etcd and kube-apiserver on loopback, and show the controller at work on a few clusters."""

import base64
import contextlib
import datetime
import hashlib
import pathlib
import shlex
import subprocess
import sys
import time
from collections.abc import Callable

import click

from addons.api import schema, wire
from addons.api.wire import RolloutReason
from addons.cli import output
from addons.core import conditions, content, objects
from addons.core.conditions import Condition
from addons.core.objects import CLUSTER, SECRET, Key, Object
from addons.core.problems import UserError
from addons.delivery import secrets
from addons.manifests import files
from addons.sandbox import api, controlplane, flux, pki, processes
from addons.sources import certificates

_BASICS_FILE = pathlib.Path(__file__).with_name("demo.yaml")
_CHART_FILE = _BASICS_FILE.with_name("demo.chart.yaml")
_ADDONS = (sys.executable, "-m", "addons")
_NAMESPACE = "demo"
_PROFILED = ("dc1-east", "dc1-west")
_RINGS = {f"edge-{n}": ring for n, ring in enumerate(("canary", *["early"] * 2, *["rest"] * 4), 1)}
_FIRST, _GOOD, _BROKEN = "1.0.0", "1.1.0", "2.0.0"
_PLAYED = """\
Real:   the API server, the controller with all that it writes and decides, and each `addons` command.
Played: Flux and the clusters' health. The clusters exist on paper only, so no chart is fetched or
        installed. The demo writes the statuses that Flux would, and marks each Cluster Available.
        It also plays you, who edit and approve."""


@click.command(help=__doc__)
@click.option("--keep", is_flag=True, help="then leave it up until Ctrl-C, with a kubeconfig")
def main(keep: bool) -> int:
    _say("Starting etcd and kube-apiserver on loopback")
    with processes.unwinding_on_signals(), controlplane.ControlPlane() as plane:
        plane.install_crds(schema.crd_folder(), controlplane.CLUSTER_CRD, flux.CRDS)
        flags = ("--kubeconfig", str(plane.kubeconfig), "--health-addr=0", "--metrics-bind-addr=0")
        with processes.Child(
            [*_ADDONS, "run", *flags], plane.folder / "addons.log", name="addons run"
        ) as controller:
            _Basics(plane, controller, _BASICS_FILE).give()
            _Chart(plane, controller).give()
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


class _Chart(_Tour):
    def __init__(self, plane: controlplane.ControlPlane, controller: processes.Child) -> None:
        super().__init__(plane, controller, _CHART_FILE)
        published = {
            version: f"sha256:{hashlib.sha256(version.encode()).hexdigest()}"
            for version in (_FIRST, _GOOD, _BROKEN)
        }
        self._flux = flux.Flux(self._api, published, lambda version, _: version != _BROKEN)
        # By cluster: each version that Flux was given, in order.
        self._given: dict[str, list[str]] = {name: [] for name in _RINGS}

    def give(self) -> None:
        _say(f"Those changes went everywhere at once. Now {len(_RINGS)} more clusters get a chart, in waves:")
        output.raw(_CHART_FILE.read_text().partition("\n")[2])
        output.line()
        for line in _PLAYED.splitlines():
            output.line(line)
        self._add_clusters()

        _say(f"Installing {_FIRST}")
        self._api.create(self._examples["ingress"])
        self._follow("ingress", lambda status: status.get("readyClusters") == len(_RINGS))
        self._api.create(self._examples["edge"])
        self._follow_rollout(RolloutReason.COMPLETE)

        _say(f"A good upgrade: the profile's version becomes {_GOOD}")
        self._set_version(_GOOD)
        self._follow_rollout(RolloutReason.AWAITING_APPROVAL)
        self._show("rollout", "status", "edge")
        self._show("rollout", "approve", "edge")
        self._follow_rollout(RolloutReason.COMPLETE)

        _say(f"A bad upgrade: the Pods of {_BROKEN} never become ready")
        self._set_version(_BROKEN)
        self._follow_rollout(RolloutReason.ROLLED_BACK)
        self._show("rollout", "status", "edge")
        harmed = [name for name, versions in self._given.items() if _BROKEN in versions]
        running = {versions[-1] for versions in self._given.values()}
        output.line()
        output.line(f"Clusters that ever got {_BROKEN}: {', '.join(harmed)}")
        output.line(f"Versions in use now: {', '.join(sorted(running))}")

    def _add_clusters(self) -> None:
        available = Condition("Available", True, "Available", "said by the demo")
        for name, ring in _RINGS.items():
            cluster = objects.with_metadata(_cluster(name), labels={"site": "edge", "ring": ring})
            created = self._api.create(cluster)
            now = datetime.datetime.now(datetime.UTC)
            self._api.patch_status(created, conditions.updated(created, now, [available]))

    def _set_version(self, version: str) -> None:
        self._api.patch(self._examples["ingress"], {"spec": {"template": {"install": {"version": version}}}})

    def _follow_rollout(self, reason: RolloutReason) -> None:
        self._follow(
            "edge", lambda status: objects.dig(conditions.get(status, wire.READY), "reason") == reason
        )

    def _follow(self, example: str, done: Callable[[Object], bool]) -> None:
        """Play Flux until that object's status is as wanted, and Flux has nothing left to do."""

        def reached() -> bool:
            status = objects.dig(self._api.find(self._examples[example]), "status") or {}
            is_busy = self._flux.step()
            self._tell_results()
            return done(status) and not is_busy

        self._wait(reached)

    def _tell_results(self) -> None:
        for release in self._api.list(*flux.RELEASE):
            name, status = objects.owners(release)[0]["name"], release.get("status") or {}
            ready, version = conditions.get(status, wire.READY), status.get("lastAttemptedRevision")
            if not (ready and version) or ready["status"] == "Unknown" or self._given[name][-1:] == [version]:
                continue
            self._given[name].append(version)
            told = f"  Flux (played): {name} ({_RINGS[name]}) gets {version}: {ready['reason']}"
            output.line(told, "" if ready["status"] == "True" else output.RED)
            sys.stdout.flush()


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
    output.line(
        f"  {shlex.quote(str(plane.kubectl_path))} -n {_NAMESPACE} get kappconf,addonconfigs,helmreleases"
    )
    output.line(f"  tail -f {shlex.quote(str(controller.log))}")
    sys.stdout.flush()
    with contextlib.suppress(KeyboardInterrupt):
        while True:
            plane.check()
            controller.check()
            time.sleep(1)
