"""The PackageInstall that has the management cluster's kapp-controller install the package on a Cluster.

It runs with the Cluster's admin credentials, so only packages that the operator has listed are allowed.
"""

import re
from typing import NamedTuple

from addons.core import conditions, objects, plan
from addons.core.conditions import Condition
from addons.core.objects import Object
from addons.core.plan import Write
from addons.core.reader import Reader
from addons.kapp import binding, ownership, views, wire
from addons.kapp.options import Options

_PRERELEASE = re.compile(r"(?<![-+.\w])\d+\.\d+\.\d+-")

SUCCEEDED = "InstallSucceeded"
IN_PROGRESS = "Installing"
FAILED = "InstallFailed"
NOT_ALLOWED = "NotAllowed"
NO_CRD = "MissingCRD"
TANZU_MANAGED = "ManagedByTanzu"


class Installation(NamedTuple):
    writes: list[Write]
    condition: Condition | None


def current(cluster: Object, reader: Reader, options: Options) -> Object | None:
    key = ownership.named(objects.key(cluster), wire.INSTALL_SUFFIX)
    return reader.get(views.INSTALLS, key) if options.install_packages else None


def keep(config: Object, cluster: Object, reader: Reader, options: Options, *, overlay: bool) -> Installation:
    request = config["spec"].get("install")
    existing = current(cluster, reader, options)
    if not request:
        return Installation(ownership.removal(views.INSTALLS, existing), None)
    if binding.tanzu_manages(cluster):
        return _not_installed(TANZU_MANAGED, "Tanzu installs kapp-controller on this Cluster")
    if request["package"] not in options.install_packages:
        return _not_installed(
            NOT_ALLOWED, f"--install-packages does not name the package {request['package']}"
        )
    if not reader.serves(views.INSTALLS):
        return _not_installed(
            NO_CRD, "there is no PackageInstall CRD; install kapp-controller on the management cluster"
        )

    fresh = ownership.new(wire.PACKAGE_INSTALL, cluster, wire.INSTALL_SUFFIX)
    existing = existing or reader.live(views.INSTALLS, objects.key(fresh))
    if existing and not ownership.is_ours(existing):
        return _not_installed(
            wire.Reason.CONFLICT, f"{objects.title(existing)} is not ours; delete it, or spec.install"
        )
    wanted = _with_overlay(ownership.marked(existing or fresh, cluster), cluster, overlay)
    wanted["spec"] = _spec(request, objects.name(cluster))
    writes = (
        plan.patch(views.INSTALLS, existing, wanted) if existing else [plan.create(views.INSTALLS, wanted)]
    )
    return Installation(writes, _progress(wanted, changing=bool(writes)))


def _not_installed(reason: str, message: str) -> Installation:
    return Installation([], Condition(wire.INSTALLED, False, reason, message))


def _spec(request: Object, cluster: str) -> Object:
    selection: Object = {"constraints": request["version"]}
    if _PRERELEASE.search(request["version"]):
        # Otherwise kapp-controller passes over prereleases, even one that is asked for by name.
        selection["prereleases"] = {}
    return {
        "cluster": {
            "kubeconfigSecretRef": {"name": cluster + wire.KUBECONFIG_SUFFIX, "key": wire.KUBECONFIG_KEY}
        },
        "noopDelete": True,
        "packageRef": {"refName": request["package"], "versionSelection": selection},
        "values": [{"secretRef": {"name": cluster + wire.VALUES_SUFFIX}}],
    }


def _with_overlay(obj: Object, cluster: Object, overlay: bool) -> Object:
    annotations = {
        key: value for key, value in objects.annotations(obj).items() if key != wire.OVERLAY_ANNOTATION
    }
    if overlay:
        annotations[wire.OVERLAY_ANNOTATION] = objects.name(cluster) + wire.OVERLAY_SUFFIX
    return (
        obj
        if annotations == objects.annotations(obj)
        else objects.with_metadata(obj, annotations=annotations)
    )


def _progress(install: Object, *, changing: bool) -> Condition:
    status, title = install.get("status", {}), objects.title(install)
    if not changing and status.get("observedGeneration") == install["metadata"].get("generation"):
        if objects.dig(conditions.get(status, "ReconcileSucceeded"), "status") == "True":
            return Condition(wire.INSTALLED, True, SUCCEEDED, f"{title} has reconciled")
        if objects.dig(conditions.get(status, "ReconcileFailed"), "status") == "True":
            # Its own message can quote the values, so it is not copied.
            return Condition(wire.INSTALLED, False, FAILED, f"see status.usefulErrorMessage of {title}")
    return Condition(wire.INSTALLED, False, IN_PROGRESS, f"waiting for kapp-controller to reconcile {title}")
