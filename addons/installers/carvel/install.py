"""The PackageInstall that has the management cluster's kapp-controller install a package on a Cluster."""

import re

from addons.api.wire import KUBECONFIG_KEY, KUBECONFIG_SUFFIX, Part
from addons.core import objects, plan
from addons.core.objects import Object
from addons.core.plan import Write
from addons.delivery.installer import Found
from addons.delivery.observed import Observed
from addons.delivery.revisions import Record, Revision
from addons.installers.carvel import package, wire
from addons.installers.carvel.package import Package
from addons.installers.carvel.views import APPS, INSTALLS
from addons.targets import ownership

_PRERELEASE = re.compile(r"(?<![-+.\w])\d+\.\d+\.\d+-")


def of(observed: Observed) -> Object | None:
    """The Cluster's PackageInstall, if it is ours."""
    return observed.installs.get(INSTALLS)


def existing(observed: Observed) -> Object | None:
    """Whatever has its name. One that is not ours is not cached."""
    return of(observed) or observed.reader.live(INSTALLS, observed.key(wire.PART))


def app_of(observed: Observed) -> Object | None:
    return observed.reader.get(APPS, observed.key(wire.PART)) if of(observed) else None


def constraints(install: Object) -> str:
    return objects.dig(install, "spec", "packageRef", "versionSelection", "constraints") or ""


def find(observed: Observed) -> Found:
    install = of(observed)
    if not install:
        return Found()
    annotations = objects.annotations(install)
    values = (objects.dig(each, "secretRef", "name") for each in install["spec"].get("values") or ())
    found = Found(
        named=frozenset(filter(None, (annotations.get(wire.OVERLAY_ANNOTATION), *values))),
        in_use=frozenset(filter(None, objects.dig(app_of(observed), "secrets") or ())),
    )
    asked = constraints(install)
    if objects.is_deleting(install) or not asked:
        return found
    version = annotations.get(wire.RANGE_ANNOTATION) or asked
    request = Package(
        version, install["spec"]["packageRef"]["refName"], wire.DOWNGRADABLE_ANNOTATION in annotations
    )
    return found._replace(install=request, pinned="" if asked == version else asked)


def keep(observed: Observed, revision: Revision, record: Record | None) -> list[Write]:
    """It names a stored revision's own Secrets, so that the App's spec tells which revision it runs."""
    addon, request = observed.addon, package.requested(revision, record)
    assert revision.install
    plain = observed.key(Part.VALUES), observed.key(Part.OVERLAY) if revision.overlay else None
    values, overlay = observed.keys(revision) if record else plain
    current = existing(observed)
    wanted = current or ownership.new(addon, wire.PACKAGE_INSTALL, observed.cluster, wire.PART)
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
    return plan.ensure(INSTALLS, current, wanted)


def refused_downgrade(observed: Observed, request: Package, record: Record | None) -> str:
    """Why kapp-controller will not take the version, if so. It goes by the last that it tried."""
    tried = objects.dig(of(observed), "status", "lastAttemptedVersion")
    if not tried or _may_downgrade(request, record):
        return ""
    import semver

    version, asked = request.version, observed.written and observed.written.install
    if not semver.Version.is_valid(version) and asked and asked.version == version:
        # What a range comes to is known only once kapp-controller has resolved it.
        version = objects.dig(of(observed), "status", "version") or version
    if all(map(semver.Version.is_valid, (version, tried))) and semver.Version.parse(version) < tried:
        return (
            f"kapp-controller will not go back from {tried} to {version}; "
            "set spec.install.allowDowngrade to true"
        )
    return ""


def has_other_version(app: Object, request: Package) -> bool:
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


def _may_downgrade(request: Package, record: Record | None) -> bool:
    return request.allow_downgrade or bool(record and record.returned)


def _spec(request: Package, cluster: str, values: str) -> Object:
    selection: Object = {"constraints": request.version}
    if _PRERELEASE.search(request.version):
        # Otherwise kapp-controller passes over prereleases, even one that is asked for by name.
        selection["prereleases"] = {}
    return {
        "cluster": {"kubeconfigSecretRef": {"name": cluster + KUBECONFIG_SUFFIX, "key": KUBECONFIG_KEY}},
        "noopDelete": True,
        "packageRef": {"refName": request.package, "versionSelection": selection},
        "values": [{"secretRef": {"name": values}}],
    }
