"""Whether a cluster runs a revision.

Only the App can tell. The PackageInstall first reports its old result at its new generation, and a paused
App reports success at a generation that it has not applied.
"""

from typing import NamedTuple

from addons.api import wire
from addons.api.wire import InstallReason, Part
from addons.core import conditions, content, objects
from addons.core.conditions import Condition
from addons.core.objects import Key, Object
from addons.delivery.observed import Observed
from addons.delivery.revisions import Record, Revision
from addons.installers.carvel import canceling, install
from addons.installers.carvel.install import not_installed
from addons.sources import references
from addons.targets.rendering import Install

_SUCCEEDED, _FAILED = "ReconcileSucceeded", "ReconcileFailed"
# A PackageInstall and its App come by two watches, so either may be seen this long before the other.
_DOUBT_SECONDS = 3
# A PackageInstall that is not ours is not watched either.
_UNWATCHED_SECONDS = 60
_NO_VALUES = content.of(b"{}\n").digest


class Proof(NamedTuple):
    condition: Condition
    # Seconds after which it may be different with no event.
    again: float = 0
    # The installer cannot start on this revision, because it is still busy with an earlier one.
    busy: bool = False


def of(observed: Observed, config: Object, revision: Revision, record: Record | None) -> Proof | None:
    request = install.request_for(revision, record)
    if not request:
        return None
    if obstacle := install.obstacle(observed, request):
        return Proof(obstacle, _UNWATCHED_SECONDS if obstacle.reason == InstallReason.CONFLICT else 0)
    if observed.reader.is_forbidden(observed.addon.views.apps):
        cause = f"only the App can prove an install: grant list and watch on {wire.APP.crd_name}"
        return Proof(not_installed(InstallReason.MISSING_RIGHT, cause))
    name, app = observed.keys(revision)[0].name, observed.app
    if refusal := install.refused_downgrade(observed, request, record):
        return Proof(not_installed(InstallReason.FAILED, refusal))
    if app and not any(map(objects.is_deleting, (app, observed.install or app))):
        if name in app["secrets"] and not install.has_other_version(app, request):
            return _by_app(observed, config, app, revision)
        if wire.MANUAL_ANNOTATION in objects.annotations(app):
            cause = f"{objects.title(app)} takes no change while it is annotated {wire.MANUAL_ANNOTATION}"
            return Proof(not_installed(InstallReason.PAUSED, cause))
        if follows_without_values(observed, app, request):
            return _without_values(observed, config, app, revision)
    asked = objects.dig(observed.install, "spec", "values") == [{"secretRef": {"name": name}}]
    if asked and observed.install and _result(observed.install) == _FAILED:
        # It never reached the App, as when there is no such version.
        doubt = _DOUBT_SECONDS - observed.reader.age((_FAILED, name, objects.generation(observed.install)))
        if doubt > 0:
            return _waiting(observed, revision, doubt)
        return _given_kubeconfig(observed, Proof(_failure(observed.install, revision)))
    return _waiting(observed, revision)


def follows_without_values(observed: Observed, app: Object, request: Install) -> bool:
    """Whether the App is the one that is asked for, though it will never name a revision."""
    return not _takes_values(observed, app) and _has_package(observed, app, request)


def _takes_values(observed: Observed, app: Object) -> bool:
    ours = observed.key("").name
    return app["takesValues"] or any(name.startswith(ours) for name in filter(None, app["secrets"]))


def _has_package(observed: Observed, app: Object, request: Install) -> bool:
    """Whether the App was made from the package and the version that are asked for."""
    annotations, asked = objects.annotations(app), observed.install
    assert asked
    version = annotations.get(wire.VERSION_ANNOTATION)
    if not version or annotations.get(wire.PACKAGE_ANNOTATION) != request.package:
        return False
    if version == request.version:
        return True
    if install.has_other_version(app, request):
        return False
    # Only the PackageInstall knows what a range comes to. One that matches nothing leaves the old version.
    selected = objects.dig(asked, "spec", "packageRef", "versionSelection", "constraints") == request.version
    is_current = asked["status"].get("observedGeneration") == objects.generation(asked)
    return selected and is_current and _result(asked) != _FAILED and asked["status"].get("version") == version


def _without_values(observed: Observed, config: Object, app: Object, revision: Revision) -> Proof:
    """kapp-controller drops the values of such a package without a word, and reports success."""
    if (revision.values, revision.overlay) == (_NO_VALUES, None):
        return _by_app(observed, config, app, revision)
    cause = (
        f"revision {revision.id} failed: the package of {objects.title(app)} has no ytt or helmTemplate "
        "step, so kapp-controller installs it without its values. Add such a step, or give it no values"
    )
    return Proof(not_installed(InstallReason.FAILED, cause))


def _by_app(observed: Observed, config: Object, app: Object, revision: Revision) -> Proof:
    title = objects.title(app)
    if app["spec"]:
        return _stopped(observed, app, revision)
    applied = f"{title} has applied revision {revision.id}, at its generation {objects.generation(app)}"
    succeeded, failed = (
        Condition(wire.INSTALLED, True, InstallReason.SUCCEEDED, applied),
        _failure(app, revision),
    )
    result, waiting = _result(app), _waiting(observed, revision)
    if result == _SUCCEEDED:
        return Proof(succeeded)
    if result == _FAILED:
        # A failure for want of the kubeconfig outlasts its cause, until the next retry.
        return _given_kubeconfig(observed, waiting if app["lackedKubeconfig"] else Proof(failed))
    # A periodic sync, or a retry, changes nothing that we knew of this very generation. But we may have
    # missed a failure since.
    if app["lastSucceeded"] and conditions.stands(config, succeeded):
        return Proof(succeeded)
    if conditions.stands(config, failed):
        return Proof(failed)
    return (
        _given_kubeconfig(observed, waiting)
        if conditions.stands(config, _no_kubeconfig(observed))
        else waiting
    )


def _stopped(observed: Observed, app: Object, revision: Revision) -> Proof:
    """Its result says nothing: a deploy that is canceled ends in `ReconcileFailed`."""
    stops, asked = list(app["spec"]), observed.install
    assert asked
    if canceling.is_ours(asked):
        stops = [each for each in stops if each != "canceled"]
    elif stops == ["canceled"] and not canceling.is_stopped_by_others(asked):
        # It may be our cancellation, which is lifted, and which kapp-controller has yet to take off the App.
        seen = asked["status"].get("observedGeneration", objects.generation(asked))
        if seen != objects.generation(asked):
            return _waiting(observed, revision)
        doubt = _DOUBT_SECONDS - observed.reader.age(("canceled", objects.generation(app)))
        if doubt > 0:
            return _waiting(observed, revision, doubt)
    if not stops:
        return _waiting(observed, revision)
    return Proof(not_installed(InstallReason.PAUSED, f"{objects.title(app)} is {' and '.join(stops)}"))


def has_succeeded(obj: Object) -> bool:
    return _result(obj) == _SUCCEEDED


def _result(obj: Object) -> str | None:
    status = obj["status"]
    if status.get("observedGeneration") != objects.generation(obj):
        return None
    found = (
        each
        for each in (_FAILED, _SUCCEEDED)
        if objects.dig(conditions.get(status, each), "status") == "True"
    )
    return next(found, None)


def _waiting(observed: Observed, revision: Revision, again: float = 0) -> Proof:
    where = f"{wire.PACKAGE_INSTALL.name} {observed.key(Part.INSTALL)}"
    message = f"waiting for kapp-controller to apply revision {revision.id}, through {where}"
    # The wait is the earlier revision's doing until our cancellation of it is lifted.
    busy = bool(observed.app and observed.app["overtaken"]) or canceling.is_ours(observed.install)
    if busy:
        message += "; it is still busy with an earlier revision"
    return Proof(not_installed(InstallReason.IN_PROGRESS, message), again, busy)


def _failure(obj: Object, revision: Revision) -> Condition:
    # Its own message can quote the values, so it is not copied.
    where = f"{objects.title(obj)}, at its generation {objects.generation(obj)}"
    return not_installed(InstallReason.FAILED, f"revision {revision.id} failed: see the status of {where}")


def _given_kubeconfig(observed: Observed, proof: Proof) -> Proof:
    """kapp-controller also fails for a Cluster that is still being created, which is no fault."""
    if observed.reader.live(references.SECRETS, kubeconfig(observed)):
        return proof
    return Proof(_no_kubeconfig(observed))


def kubeconfig(observed: Observed) -> Key:
    return Key(objects.namespace(observed.cluster), objects.name(observed.cluster) + wire.KUBECONFIG_SUFFIX)


def _no_kubeconfig(observed: Observed) -> Condition:
    return not_installed(
        InstallReason.WAITING, f"waiting for Cluster API to write Secret {kubeconfig(observed)}"
    )
