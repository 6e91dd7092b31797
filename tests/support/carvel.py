"""Stands in for kapp-controller. Each method replays what the real one (e4b48222) was seen to write."""

import contextlib
import threading

import semver

from addons.core import objects
from addons.sandbox.api import ApiError, ref
from tests.support import fleet
from tests.support.waiting import eventually

INSTALL = ("packaging.carvel.dev/v1alpha1", "PackageInstall")
APP = ("kappctrl.k14s.io/v1alpha1", "App")
SUCCEEDED, FAILED, RECONCILING = "ReconcileSucceeded", "ReconcileFailed", "Reconciling"
OVERLAY = "ext.packaging.carvel.dev/ytt-paths-from-secret-name.0"
DOWNGRADABLE = "packaging.carvel.dev/downgradable"
VERSION = "packaging.carvel.dev/package-version"
STOPPED = "Canceled/paused"
_STOPS = ("paused", "canceled")
_DESCRIPTIONS = {SUCCEEDED: "Reconcile succeeded", FAILED: "Reconcile failed", RECONCILING: "Reconciling"}
_WAITING = {"stdout": "---- waiting on 1 changes [0/1 done] ----"}


def spec(version="0.53.0", **install):
    return {"format": "Carvel", "install": {"package": "kc", "version": version, **install}}


def kubeconfig_of(cluster, text="unused"):
    return fleet.secret(f"{objects.name(cluster)}-kubeconfig", objects.namespace(cluster), {"value": text})


class Carvel:
    """The PackageInstall and the App of one Cluster."""

    def __init__(self, api, cluster, addon="kapp-controller"):
        self._api = api
        # The versions among which a range such as >=1.0.0 chooses.
        self.published = []
        name, namespace = f"{objects.name(cluster)}-{addon}-addon", objects.namespace(cluster)
        self.install, self.app = ref(*INSTALL, name, namespace), ref(*APP, name, namespace)

    def asked_for(self):
        """The Secret that the PackageInstall names."""
        return self._api.get(self.install)["spec"]["values"][0]["secretRef"]["name"]

    def asked_version(self):
        return _version(self._api.get(self.install))

    def _resolved(self, install):
        asked = _version(install)
        matching = [each for each in map(semver.Version.parse, self.published) if each.match(asked)]
        return str(max(matching, default=asked))

    def install_says(self, type_, **fields):
        self._says(self.install, type_, fields)

    def app_says(
        self, type_, error="Deploying: Error (see .status.usefulErrorMessage for details)", **fields
    ):
        """The error and the counts of the last result stay while it is `Reconciling`."""
        status = self._api.get(self.app).get("status", {})
        fields = {"friendlyDescription": _DESCRIPTIONS[type_], "deploy": None} | fields
        if type_ != RECONCILING:
            counts = {SUCCEEDED: "consecutiveReconcileSuccesses", FAILED: "consecutiveReconcileFailures"}
            fields |= dict.fromkeys(counts.values()) | {counts[type_]: status.get(counts[type_], 0) + 1}
            fields["usefulErrorMessage"] = error if type_ == FAILED else None
        self._says(self.app, type_, fields)

    def finds_no_kubeconfig(self):
        name = self._api.get(self.install)["spec"]["cluster"]["kubeconfigSecretRef"]["name"]
        self.app_says(FAILED, f'Preparing kapp: Getting kubeconfig secret: secrets "{name}" not found')
        self.install_says(FAILED)

    def _says(self, obj, type_, fields):
        status = {"observedGeneration": objects.generation(self._api.get(obj)), **fields}
        self._api.patch_status(obj, status | {"conditions": [{"type": type_, "status": "True"}]})

    def pass_on(self, step="ytt"):
        """The App gets the PackageInstall's Secrets and a new generation, and keeps its old status."""
        self._api.apply(self._app_for(self._api.get(self.install), step))

    def _app_for(self, install, step="ytt"):
        template = {"valuesFrom": install["spec"]["values"]}
        if step == "ytt" and (overlay := objects.annotations(install).get(OVERLAY)):
            template["inline"] = {"pathsFrom": [{"secretRef": {"name": overlay}}]}
        owners = [fleet.owner(install, controller=True)]
        app = objects.with_metadata(
            self.app, annotations={VERSION: self._resolved(install)}, ownerReferences=owners
        )
        steps = {
            "fetch": [{"imgpkgBundle": {"image": f"kc:{self._resolved(install)}"}}],
            "template": [{step: template}],
        }
        return app | {"spec": steps | objects.pick(install["spec"], _STOPS)}

    def run(self, result=SUCCEEDED):
        """One whole round, in which the PackageInstall first repeats the App's old result.

        A lower version never reaches the App unless that is allowed, and a stopped App applies nothing.
        With `RECONCILING` the package never becomes ready, and the App takes up nothing until it is canceled.
        """
        install = eventually(lambda: self._api.find(self.install))
        version = self._resolved(install)
        if _is_refused(install, version):
            self.install_says(FAILED, version=version)
            return
        earlier = objects.dig(self._api.find(self.app), "status", "conditions") or [{"type": RECONCILING}]
        app = self._api.apply(self._app_for(install))
        self.install_says(earlier[0]["type"], version=version, lastAttemptedVersion=version)
        if objects.dig(app, "status", "deploy") == _WAITING:
            if not app["spec"].get("canceled"):
                return
            self.app_says(FAILED, observedGeneration=app["status"]["observedGeneration"])
            self.install_says(FAILED)
        if any(map(app["spec"].get, _STOPS)):
            stopped = {"observedGeneration": objects.generation(app), "friendlyDescription": STOPPED}
            self._api.patch_status(self.app, stopped)
            return
        for type_ in (RECONCILING, result):
            self.app_says(type_, deploy=_WAITING if result == RECONCILING else None)
            self.install_says(type_)

    def is_behind(self):
        app = self._api.find(self.app)
        return not app or app["spec"] != self._app_for(self._api.get(self.install))["spec"]


def _version(install):
    return install["spec"]["packageRef"]["versionSelection"]["constraints"]


def _is_refused(install, version):
    versions = version, objects.dig(install, "status", "lastAttemptedVersion") or ""
    if DOWNGRADABLE in objects.annotations(install) or not all(map(semver.Version.is_valid, versions)):
        return False
    return semver.Version.parse(versions[0]) < versions[1]


@contextlib.contextmanager
def running(api, namespace, fails=lambda carvel: False):
    """Runs each PackageInstall of a namespace that changes."""
    stop = threading.Event()

    def work():
        while not stop.wait(0.1):
            for install in api.list(*INSTALL, namespace):
                cluster = fleet.cluster(objects.owners(install)[0]["name"], namespace)
                carvel = Carvel(api, cluster, objects.labels(install)[fleet.OUR_LABEL])
                with contextlib.suppress(ApiError):  # it may be deleted meanwhile
                    if carvel.is_behind():
                        carvel.run(FAILED if fails(carvel) else SUCCEEDED)

    thread = threading.Thread(target=work)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
