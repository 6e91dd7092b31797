"""A control plane with deploy/ installed, on which the controller has exactly the rights that we ship."""

import contextlib
import itertools
import json
import secrets
import uuid

from addons.core import objects
from addons.sandbox import api, binaries, controlplane
from tests.support import audit, client, manifests, paths, waiting

OURS = "ours"
THEIRS = "theirs"
FLAVOURS = (OURS, THEIRS)

_CONTROLLER_MANAGER = "kube-controller-manager"
_TOKEN_SECONDS = 24 * 3600
_AUDIT_POLICY = {
    "apiVersion": "audit.k8s.io/v1",
    "kind": "Policy",
    "omitStages": ["RequestReceived"],
    "rules": [
        {"level": "None", "users": ["system:apiserver", _CONTROLLER_MANAGER]},
        {"level": "Metadata"},
    ],
}

# Makers come before what they make, so that a running controller does not put anything back.
_SWEPT = (
    ("addons.internal/v1alpha1", "AddonRollout"),
    ("addons.internal/v1alpha1", "AddonProfile"),
    ("addons.internal/v1alpha1", "AddonConfig"),
    ("addons.internal/v1alpha1", "KappControllerProfile"),
    ("run.tanzu.vmware.com/v1alpha3", "ClusterBootstrap"),
    ("run.tanzu.vmware.com/v1alpha3", "KappControllerConfig"),
    ("cluster.x-k8s.io/v1beta2", "Cluster"),
    ("packaging.carvel.dev/v1alpha1", "PackageInstall"),
    ("kappctrl.k14s.io/v1alpha1", "App"),
    ("v1", "Secret"),
)


class Plane(controlplane.ControlPlane):
    """The flavour "ours" has crds/ and the sandbox's Cluster; "theirs" is beside Tanzu, with their CRDs.

    `controller_kubeconfig` logs in with `controller_token`, as the ServiceAccount of deploy/.
    The file `audit_log` gets a JSON line for each request, without bodies.
    With `deployed=False` it starts empty, for a test that does the installing.
    """

    _client_type = client.Client

    def __init__(self, flavour=OURS, *, garbage_collector=True, apiserver_flags=(), deployed=True):
        super().__init__()
        self._tokens[_CONTROLLER_MANAGER] = secrets.token_urlsafe()
        self._apiserver_flags = apiserver_flags
        self._wants_controller_manager = False
        self.flavour = flavour
        self._garbage_collector = garbage_collector
        self._deployed = deployed
        self._numbers = itertools.count(1)

    def __enter__(self):
        if not self._deployed:
            return super().__enter__()
        with contextlib.ExitStack() as undo:
            super().__enter__()
            undo.push(super().__exit__)
            if self.flavour == THEIRS:
                self.install_crds(*paths.THEIR_CRDS)
                self.kubectl("apply", "-k", paths.DEPLOY / "tanzu")
                self.wait_for_crds()
            else:
                self.kubectl("apply", "-k", paths.DEPLOY)
                self.install_crds(paths.CRDS, controlplane.CLUSTER_CRD)
            if self._garbage_collector:
                self.start_controller_manager()
            self.controller_token = self.new_controller_token()
            self.controller_kubeconfig = self.kubeconfig_for(self.controller_token)
            undo.pop_all()
        return self

    @property
    def audit_log(self):
        return self.folder / "audit.jsonl"

    def stop_apiserver(self):
        """Kill the API server, as a crash would. etcd keeps the data."""
        # Left running, the controller manager would back off for up to half a minute.
        self._kill(_CONTROLLER_MANAGER)
        self._kill(binaries.APISERVER)

    def start_apiserver(self):
        super().start_apiserver()
        if self._wants_controller_manager:
            self.start_controller_manager()

    def restart_apiserver(self):
        self.stop_apiserver()
        self.start_apiserver()

    def start_controller_manager(self):
        """Start or restart garbage collection, namespace deletion, quotas and role aggregation.

        Call it after installing CRDs: the garbage collector looks for new kinds only every 30 s.
        """
        name = _CONTROLLER_MANAGER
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

    def service_account_token(self, namespace, name, *, bound_to=None):
        """A new token. One that is bound to a Secret stops working soon after that Secret is deleted."""
        spec = {"expirationSeconds": _TOKEN_SECONDS}
        if bound_to:
            spec["boundObjectRef"] = {"apiVersion": "v1", "kind": "Secret", "name": objects.name(bound_to)}
        path = self.api.path(api.ref("v1", "ServiceAccount", name, namespace))
        return self.api.request("POST", f"{path}/token", {"spec": spec})["status"]["token"]

    def new_controller_token(self, bound_to=None):
        return self.service_account_token(manifests.NAMESPACE, manifests.SERVICE_ACCOUNT, bound_to=bound_to)

    def new_namespace(self, prefix="test", **metadata):
        """Create a namespace, with `labels=` or `annotations=` if given, and return its name."""
        name = f"{prefix}-{next(self._numbers)}"
        self.api.create(objects.with_metadata(api.ref("v1", "Namespace", name), **metadata))
        return name

    def sweep(self, namespace):
        """Remove what would give a later test's controller work. Far cheaper than deleting the namespace."""
        for api_version, kind in _SWEPT:
            with _unless_gone():  # not every flavour serves every kind
                deleted = self.api.request("DELETE", self.api.collection_path(api_version, kind, namespace))
                if not deleted["items"]:
                    continue
                for held in self.api.list(api_version, kind, namespace):
                    with _unless_gone():
                        self.api.patch(held, {"metadata": {"finalizers": None}})

    def mark(self, user=manifests.CONTROLLER_USER):
        """Start counting the controller's requests, or another user's."""
        return audit.Mark(self, user)

    def allows(self, verb, resource, *, group="", user=manifests.CONTROLLER_USER, **attributes):
        """Whether RBAC lets the controller, or another user, do this."""
        spec = {
            "user": user,
            "resourceAttributes": {"verb": verb, "resource": resource, "group": group, **attributes},
        }
        review = {"apiVersion": "authorization.k8s.io/v1", "kind": "SubjectAccessReview", "metadata": {}}
        return self.api.create({**review, "spec": spec})["status"]["allowed"]

    @contextlib.contextmanager
    def components(self, *names):
        """Grant the rights that these of deploy/components/ add, for the length of a `with` block."""
        added = [obj for obj in manifests.added_by(*names) if obj["apiVersion"].startswith("rbac.")]
        # The authorizer follows changes in order: when it has seen these, it has seen the rest.
        canary = f"canary-{next(self._numbers)}"
        added += _canary_grant(canary)
        for obj in added:
            self.api.apply(obj)
        waiting.eventually(lambda: self.allows("get", canary))
        try:
            yield
        finally:
            for obj in added:
                self.api.delete(obj)
            waiting.eventually(lambda: not self.allows("get", canary))

    def _apiserver_arguments(self):
        return [
            *super()._apiserver_arguments(),
            f"--audit-policy-file={self._write('audit-policy.json', json.dumps(_AUDIT_POLICY))}",
            f"--audit-log-path={self.audit_log}",
            "--audit-log-maxsize=100000",  # megabytes: readers keep offsets, so it must never rotate
            *self._apiserver_flags,
        ]

    def _kill(self, name):
        if child := self.children.pop(name, None):
            child.kill()


def _canary_grant(name):
    group = "rbac.authorization.k8s.io"
    role = api.ref(f"{group}/v1", "ClusterRole", name)
    binding = api.ref(f"{group}/v1", "ClusterRoleBinding", name)
    role["rules"] = [{"apiGroups": [""], "resources": [name], "verbs": ["get"]}]
    binding["roleRef"] = {"apiGroup": group, "kind": "ClusterRole", "name": name}
    binding["subjects"] = [{"kind": "User", "name": manifests.CONTROLLER_USER}]
    return [role, binding]


@contextlib.contextmanager
def _unless_gone():
    try:
        yield
    except api.ApiError as error:
        if error.code != 404:
            raise
