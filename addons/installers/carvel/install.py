"""The PackageInstall that has the management cluster's kapp-controller install a package on a Cluster."""

import re

from addons.api import wire
from addons.api.wire import InstallReason, Part
from addons.core import objects, plan
from addons.core.conditions import Condition
from addons.core.objects import Object
from addons.core.plan import Write
from addons.delivery.observed import Observed
from addons.delivery.revisions import Record, Revision
from addons.targets import ownership
from addons.targets.rendering import Install

_PRERELEASE = re.compile(r"(?<![-+.\w])\d+\.\d+\.\d+-")


def not_installed(reason: InstallReason, message: str) -> Condition:
    return Condition(wire.INSTALLED, False, reason, message)


def obstacle(observed: Observed, request: Install) -> Condition | None:
    """Why we may not keep the PackageInstall, if so."""
    addon, reader, view = observed.addon, observed.reader, observed.addon.views.installs
    if addon.neighbour.manages(observed.cluster):
        cause = f"{addon.neighbour.name} installs {addon.name} on this Cluster"
        return not_installed(InstallReason.MANAGED_BY_NEIGHBOUR, cause)
    if request.package not in observed.installable:
        cause = f"--install-packages does not name the package {request.package}"
        return not_installed(InstallReason.NOT_ALLOWED, cause)
    if not reader.serves(view):
        cause = "there is no PackageInstall CRD; install kapp-controller on the management cluster"
        return not_installed(InstallReason.NO_CRD, cause)
    if (existing := _existing(observed)) and not addon.owns(existing):
        cause = f"{objects.title(existing)} is not ours; delete it, or spec.install"
        return not_installed(InstallReason.CONFLICT, cause)
    return None


def request_for(revision: Revision, record: Record | None) -> Install | None:
    """What kapp-controller is asked for."""
    request = revision.install
    return request._replace(version=record.pinned) if request and record and record.pinned else request


def keep(observed: Observed, revision: Revision, record: Record | None) -> list[Write]:
    """It names a stored revision's own Secrets, so that the App's spec tells which revision it runs."""
    addon, view, request = observed.addon, observed.addon.views.installs, request_for(revision, record)
    if not request or not revision.install:
        return ownership.removal(addon, view, observed.install)
    if obstacle(observed, request):
        return []
    plain = observed.key(Part.VALUES), observed.key(Part.OVERLAY) if revision.overlay else None
    values, overlay = observed.keys(revision) if record else plain
    existing = _existing(observed)
    wanted = existing or ownership.new(addon, wire.PACKAGE_INSTALL, observed.cluster, Part.INSTALL)
    annotations = {
        wire.OVERLAY_ANNOTATION: overlay.name if overlay else None,
        wire.DOWNGRADABLE_ANNOTATION: "" if _may_downgrade(request, record) else None,
        wire.RANGE_ANNOTATION: None if request == revision.install else revision.install.version,
    }
    wanted = objects.with_annotations(
        ownership.marked(addon, wanted, observed.cluster, observed.reader), annotations
    )
    stops = objects.pick(wanted.get("spec", {}), wire.STOPS)
    wanted["spec"] = _spec(request, objects.name(observed.cluster), values.name) | stops
    return plan.ensure(view, existing, wanted)


def refused_downgrade(observed: Observed, request: Install, record: Record | None) -> str | None:
    """kapp-controller compares with the last version that it tried, even one that failed."""
    tried = objects.dig(observed.install, "status", "lastAttemptedVersion")
    if not tried or _may_downgrade(request, record):
        return None
    import semver

    version, asked = request.version, observed.written and observed.written.install
    if not semver.Version.is_valid(version) and asked and asked.version == version:
        # What a range comes to is known only once kapp-controller has resolved it.
        version = objects.dig(observed.install, "status", "version") or version
    if all(map(semver.Version.is_valid, (version, tried))) and semver.Version.parse(version) < tried:
        return (
            f"kapp-controller will not go back from {tried} to {version}; "
            "set spec.install.allowDowngrade to true"
        )
    return None


def has_other_version(app: Object, request: Install) -> bool:
    """As after someone has edited the PackageInstall's version. A range is kapp-controller's to resolve."""
    has = objects.annotations(app).get(wire.VERSION_ANNOTATION, "")
    if has == request.version:
        return False
    import semver

    # Build metadata, as in 1.2.3+vendor.1, does not count.
    return (
        all(map(semver.Version.is_valid, (has, request.version)))
        and semver.Version.parse(has).compare(request.version) != 0
    )


def _may_downgrade(request: Install, record: Record | None) -> bool:
    return request.allow_downgrade or bool(record and record.returned)


def _existing(observed: Observed) -> Object | None:
    return observed.install or observed.reader.live(observed.addon.views.installs, observed.key(Part.INSTALL))


def _spec(request: Install, cluster: str, values: str) -> Object:
    selection: Object = {"constraints": request.version}
    if _PRERELEASE.search(request.version):
        # Otherwise kapp-controller passes over prereleases, even one that is asked for by name.
        selection["prereleases"] = {}
    return {
        "cluster": {
            "kubeconfigSecretRef": {"name": cluster + wire.KUBECONFIG_SUFFIX, "key": wire.KUBECONFIG_KEY}
        },
        "noopDelete": True,
        "packageRef": {"refName": request.package, "versionSelection": selection},
        "values": [{"secretRef": {"name": values}}],
    }
