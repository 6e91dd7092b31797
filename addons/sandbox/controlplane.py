"""Starts and stops a private Kubernetes control plane. It has no nodes, so no Pod ever runs."""

import base64
import contextlib
import json
import os
import pathlib
import secrets
import subprocess
import tempfile
from typing import Self

from addons.core import objects
from addons.core.objects import Object
from addons.core.problems import UserError
from addons.sandbox import api, binaries, pki, ports, processes

CLUSTER_CRD = pathlib.Path(__file__).with_name("cluster-crd.yaml")

_ADMIN = "admin"
_PORT_ATTEMPTS = 5


class ControlPlane:
    """etcd and kube-apiserver on loopback, for the length of a `with` block.

    `api` and `kubeconfig` have an administrator's rights.
    """

    _client_type = api.Client

    folder: pathlib.Path
    server: str
    kubeconfig: pathlib.Path
    api: api.Client

    def __init__(self) -> None:
        self.authority = pki.Authority("addons sandbox")
        self.children: dict[str, processes.Child] = {}
        self._tokens = {_ADMIN: secrets.token_urlsafe()}

    def __enter__(self) -> Self:
        self._programs = binaries.find(binaries.ETCD, binaries.APISERVER, binaries.KUBECTL)
        with contextlib.ExitStack() as cleanup:
            self.folder = pathlib.Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="addons-")))
            cleanup.callback(self._kill_all)
            self._start()
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self.api.close()
        self._cleanup.close()

    @property
    def kubectl_path(self) -> pathlib.Path:
        return self._programs[binaries.KUBECTL]

    def check(self) -> None:
        """Raise, with the end of its log, if one of the programs has died."""
        for child in self.children.values():
            child.check()

    def start_apiserver(self) -> None:
        self._spawn(binaries.APISERVER, *self._apiserver_arguments()).wait_until(self._apiserver_ready)

    def install_crds(self, *paths: pathlib.Path) -> None:
        """Apply files or folders of CRDs, and return once their kinds can be used."""
        self.kubectl("apply", "--server-side", "--force-conflicts", *(f"--filename={path}" for path in paths))
        self.wait_for_crds()

    def wait_for_crds(self) -> None:
        for crd in self.api.list(objects.CRD.api_version, objects.CRD.name):
            if not objects.is_deleting(crd):
                self._wait_for_crd(crd["spec"])

    def kubeconfig_for(self, token: str, *, server: str = "", namespace: str = "default") -> pathlib.Path:
        """Write a kubeconfig that logs in with this token."""
        cluster = {
            "server": server or self.server,
            "certificate-authority-data": base64.b64encode(self.authority.pem.encode()).decode(),
        }
        name = "sandbox"
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": name, "cluster": cluster}],
            "users": [{"name": name, "user": {"token": token}}],
            "contexts": [{"name": name, "context": {"cluster": name, "user": name, "namespace": namespace}}],
            "current-context": name,
        }
        return self._write(f"kubeconfig-{secrets.token_hex(4)}", json.dumps(config, indent=2))

    def kubectl(self, *args: str | pathlib.Path) -> str:
        """Run kubectl as the administrator, and return what it printed."""
        own = [f"--kubeconfig={self.kubeconfig}", f"--cache-dir={self.folder / 'kubectl-cache'}"]
        done = subprocess.run([self.kubectl_path, *own, *args], input="", capture_output=True, text=True)
        if done.returncode != 0:
            self.check()
            raise UserError(f"kubectl {args[0]} failed: {done.stderr.strip()}")
        return done.stdout

    def _start(self) -> None:
        for attempts_left in reversed(range(_PORT_ATTEMPTS)):
            try:
                self._start_on_new_ports()
                return
            except processes.ExitedError as error:
                # Another program can take a port between our choosing it and the child's binding it.
                if not attempts_left or "address already in use" not in str(error):
                    raise
                self._kill_all()

    def _start_on_new_ports(self) -> None:
        self._etcd_url = f"http://{ports.HOST}:{ports.free_port()}"
        self._port = ports.free_port()
        self.server = f"https://{ports.HOST}:{self._port}"
        self.kubeconfig = self.kubeconfig_for(self._tokens[_ADMIN])
        self.api = self._client_type(self.server, self.authority.pem, self._tokens[_ADMIN])
        self._serving = self.authority.write_serving_pair(self.folder)
        self._signing_key = self._write("service-accounts.key", pki.private_key_pem())
        etcd = self._spawn(
            binaries.ETCD,
            f"--data-dir={self.folder / f'etcd-{self._port}'}",
            f"--listen-client-urls={self._etcd_url}",
            f"--advertise-client-urls={self._etcd_url}",
            f"--listen-peer-urls=http://{ports.HOST}:0",
            "--heartbeat-interval=50",
            "--election-timeout=250",
            f"--quota-backend-bytes={8 * 2**30}",
            "--unsafe-no-fsync",
        )
        # The log, unlike the port, cannot be another etcd's.
        etcd.wait_until(lambda: "ready to serve client requests" in etcd.output())
        self.start_apiserver()

    def _apiserver_arguments(self) -> list[str]:
        users = "".join(f"{token},{user},{user},system:masters\n" for user, token in self._tokens.items())
        return [
            f"--etcd-servers={self._etcd_url}",
            f"--bind-address={ports.HOST}",
            f"--advertise-address={ports.HOST}",
            f"--secure-port={self._port}",
            f"--tls-cert-file={self._serving.certificate}",
            f"--tls-private-key-file={self._serving.key}",
            f"--token-auth-file={self._write('tokens.csv', users)}",
            f"--service-account-key-file={self._signing_key}",
            f"--service-account-signing-key-file={self._signing_key}",
            "--service-account-issuer=https://kubernetes.default.svc",
            "--service-cluster-ip-range=10.96.0.0/16",
            "--endpoint-reconciler-type=none",
            "--authorization-mode=RBAC",
            "--enable-admission-plugins=OwnerReferencesPermissionEnforcement",
        ]

    def _apiserver_ready(self) -> bool:
        self.children[binaries.ETCD].check()
        try:
            # A stranger that won the race for the port may never answer.
            self.api.request("GET", "/readyz", timeout=2)
            # These appear a moment after readiness.
            return all(self.api.find(api.ref("v1", "Namespace", name)) for name in ("kube-system", "default"))
        except api.ApiError:
            return False

    def _wait_for_crd(self, spec: Object) -> None:
        def discovered() -> bool:
            try:
                for version in spec["versions"]:
                    if version["served"]:
                        self.api.collection_path(f"{spec['group']}/{version['name']}", spec["names"]["kind"])
            except api.ApiError:
                return False
            return True

        self.children[binaries.APISERVER].wait_until(discovered)

    def _spawn(self, name: str, *arguments: str) -> processes.Child:
        # etcd refuses to start when one of the user's ETCD_* variables repeats a flag.
        env = {key: value for key, value in os.environ.items() if not key.startswith("ETCD_")}
        env["ETCD_UNSUPPORTED_ARCH"] = "arm64"  # 3.4 asks for this on Arm, and ignores it elsewhere
        child = processes.Child([self._programs[name], *arguments], self.folder / f"{name}.log", env=env)
        self.children[name] = child
        return child

    def _kill_all(self) -> None:
        while self.children:
            _, newest = self.children.popitem()
            newest.kill()

    def _write(self, name: str, text: str) -> pathlib.Path:
        return pki.write_private(self.folder / name, text)
