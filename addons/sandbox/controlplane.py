"""Starts and stops a private Kubernetes control plane. It has no nodes, so no Pod ever runs."""

import base64
import contextlib
import json
import os
import pathlib
import secrets
import subprocess
import tempfile
import uuid
from collections.abc import Sequence
from typing import Self

from addons.core import objects
from addons.core.objects import Object
from addons.core.problems import UserError
from addons.sandbox import api, binaries, pki, ports, processes

CLUSTER_CRD = pathlib.Path(__file__).with_name("cluster-crd.yaml")

_ADMIN = "admin"
_PORT_ATTEMPTS = 5
_TOKEN_SECONDS = 24 * 3600
_AUDIT_POLICY = {
    "apiVersion": "audit.k8s.io/v1",
    "kind": "Policy",
    "omitStages": ["RequestReceived"],
    "rules": [
        {"level": "None", "users": ["system:apiserver", binaries.CONTROLLER_MANAGER]},
        {"level": "Metadata"},
    ],
}


class ControlPlane:
    """etcd and kube-apiserver on loopback, for the length of a `with` block.

    `api` and `kubeconfig` have an administrator's rights. With `audit`, the file `audit_log` gets a JSON
    line for each request, without bodies.
    """

    folder: pathlib.Path
    server: str
    kubeconfig: pathlib.Path
    api: api.Client

    def __init__(self, *, audit: bool = False, apiserver_flags: Sequence[str] = ()) -> None:
        self.authority = pki.Authority("addons sandbox")
        self.children: dict[str, processes.Child] = {}
        self._audit = audit
        self._apiserver_flags = apiserver_flags
        self._tokens = {user: secrets.token_urlsafe() for user in (_ADMIN, binaries.CONTROLLER_MANAGER)}
        self._wants_controller_manager = False
        self._cleanup = contextlib.ExitStack()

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
    def audit_log(self) -> pathlib.Path:
        return self.folder / "audit.jsonl"

    @property
    def kubectl_path(self) -> pathlib.Path:
        return self._programs[binaries.KUBECTL]

    def check(self) -> None:
        """Raise, with the end of its log, if one of the programs has died."""
        for child in self.children.values():
            child.check()

    def stop_apiserver(self) -> None:
        """Kill the API server, as a crash would. etcd keeps the data."""
        # Left running, the controller manager would back off for up to half a minute.
        self._kill(binaries.CONTROLLER_MANAGER)
        self._kill(binaries.APISERVER)

    def start_apiserver(self) -> None:
        self._spawn(binaries.APISERVER, *self._apiserver_arguments()).wait_until(self._apiserver_ready)
        if self._wants_controller_manager:
            self.start_controller_manager()

    def restart_apiserver(self) -> None:
        self.stop_apiserver()
        self.start_apiserver()

    def start_controller_manager(self) -> None:
        """Start or restart garbage collection, namespace deletion, quotas and role aggregation.

        Call it after installing CRDs: the garbage collector looks for new kinds only every 30 s.
        """
        name = binaries.CONTROLLER_MANAGER
        self._programs |= binaries.find(name)
        self._wants_controller_manager = True
        self._kill(name)
        child = self._spawn(
            name,
            f"--kubeconfig={self.kubeconfig_for(self._tokens[name])}",
            "--controllers=garbagecollector,namespace,resourcequota,clusterrole-aggregation",
            "--leader-elect=false",
            "--secure-port=0",
            "--kube-api-qps=500",
            "--kube-api-burst=1000",
        )
        # No health check says that the collector has synced, but it shows by removing an orphan.
        owner = {"apiVersion": "v1", "kind": "ConfigMap", "name": "absent", "uid": str(uuid.uuid4())}
        orphan = objects.new(objects.CONFIG_MAP, objects.Key("kube-system", f"orphan-{owner['uid']}"))
        self.api.create(objects.with_metadata(orphan, ownerReferences=[owner]))
        child.wait_until(lambda: self.api.find(orphan) is None)

    def install_crds(self, *paths: pathlib.Path) -> None:
        """Apply files or folders of CRDs, and return once their kinds can be used."""
        self.kubectl("apply", "--server-side", "--force-conflicts", *(f"--filename={path}" for path in paths))
        self.wait_for_crds()

    def wait_for_crds(self) -> None:
        for crd in self.api.list(objects.CRD.api_version, objects.CRD.name):
            if not objects.is_deleting(crd):
                self._wait_for_crd(crd["spec"])

    def service_account_token(self, namespace: str, name: str, *, bound_to: Object | None = None) -> str:
        """A new token. One that is bound to a Secret stops working soon after that Secret is deleted."""
        spec: Object = {"expirationSeconds": _TOKEN_SECONDS}
        if bound_to:
            spec["boundObjectRef"] = {"apiVersion": "v1", "kind": "Secret", "name": objects.name(bound_to)}
        path = self.api.path(api.ref("v1", "ServiceAccount", name, namespace))
        return str(self.api.request("POST", f"{path}/token", {"spec": spec})["status"]["token"])

    def kubeconfig_for(
        self, token: str | pathlib.Path, *, server: str = "", namespace: str = "default"
    ) -> pathlib.Path:
        """Write a kubeconfig with a token, or with the path of a file that holds one."""
        cluster = {
            "server": server or self.server,
            "certificate-authority-data": base64.b64encode(self.authority.pem.encode()).decode(),
        }
        user = {"token": token} if isinstance(token, str) else {"tokenFile": str(token)}
        name = "sandbox"
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": name, "cluster": cluster}],
            "users": [{"name": name, "user": user}],
            "contexts": [{"name": name, "context": {"cluster": name, "user": name, "namespace": namespace}}],
            "current-context": name,
        }
        return self._write(f"kubeconfig-{secrets.token_hex(4)}", json.dumps(config, indent=2))

    def kubectl(self, *args: str | pathlib.Path, stdin: str = "") -> str:
        """Run kubectl as the administrator, and return what it printed."""
        own = [f"--kubeconfig={self.kubeconfig}", f"--cache-dir={self.folder / 'kubectl-cache'}"]
        done = subprocess.run([self.kubectl_path, *own, *args], input=stdin, capture_output=True, text=True)
        if done.returncode != 0:
            self.check()
            raise UserError(f"kubectl {' '.join(map(str, args[:1]))} failed: {done.stderr.strip()}")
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
        self.api = api.Client(self.server, self.authority.pem, self._tokens[_ADMIN])
        self._serving = self.authority.write_serving_pair(self.folder)
        self._signing_key = self._write("service-accounts.key", pki.private_key_pem())
        etcd = self._spawn(
            binaries.ETCD,
            f"--data-dir={self.folder / f'etcd-{self._port}'}",
            f"--listen-client-urls={self._etcd_url}",
            f"--advertise-client-urls={self._etcd_url}",
            f"--listen-peer-urls=http://{ports.HOST}:0",
            "--heartbeat-interval=10",
            "--election-timeout=100",
            f"--quota-backend-bytes={8 * 2**30}",
            "--unsafe-no-fsync",
        )
        # The log, unlike the port, cannot be another etcd's.
        etcd.wait_until(lambda: "ready to serve client requests" in etcd.output())
        self.start_apiserver()

    def _apiserver_arguments(self) -> list[str]:
        users = "".join(f"{token},{user},{user},system:masters\n" for user, token in self._tokens.items())
        arguments = [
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
        if self._audit:
            arguments += [
                f"--audit-policy-file={self._write('audit-policy.json', json.dumps(_AUDIT_POLICY))}",
                f"--audit-log-path={self.audit_log}",
                "--audit-log-maxsize=100000",  # megabytes: readers keep offsets, so it must never rotate
            ]
        return [*arguments, *self._apiserver_flags]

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

    def _kill(self, name: str) -> None:
        if child := self.children.pop(name, None):
            child.kill()

    def _kill_all(self) -> None:
        for name in reversed(list(self.children)):
            self._kill(name)

    def _write(self, name: str, text: str) -> pathlib.Path:
        return pki.write_private(self.folder / name, text)
