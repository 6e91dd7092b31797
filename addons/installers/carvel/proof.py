"""Whether a cluster runs a revision.

Only the App can tell. The PackageInstall first reports its old result at its new generation, and a paused
App reports success at a generation that it has not applied.
"""

from addons.api.wire import InstallReason
from addons.core import conditions, content, objects
from addons.core.objects import Object
from addons.delivery.installer import InstallState, Reported, cannot_tell
from addons.delivery.observed import Observed
from addons.delivery.revisions import Record, Revision
from addons.installers.carvel import canceling, install, package, wire
from addons.installers.carvel.package import Package
from addons.installers.carvel.views import APPS
from addons.sources import references

_SUCCEEDED, _FAILED = "ReconcileSucceeded", "ReconcileFailed"
# A PackageInstall and its App come by two watches, so either may be seen this long before the other.
_DOUBT_SECONDS = 3
_NO_VALUES = content.of(b"{}\n").digest


def of(observed: Observed, revision: Revision, record: Record | None, last: Reported) -> InstallState:
    if observed.reader.is_forbidden(APPS):
        return cannot_tell(APPS)
    request, name = package.requested(revision, record), observed.keys(revision)[0].name
    asked, app = install.of(observed), install.app_of(observed)
    if refusal := install.refused_downgrade(observed, request, record):
        return InstallState(InstallReason.FAILED, refusal)
    if asked and app and not any(map(objects.is_deleting, (app, asked))):
        if name in app["secrets"] and not install.has_other_version(app, request):
            return _by_app(observed, app, revision, last)
        if wire.MANUAL_ANNOTATION in objects.annotations(app):
            cause = f"{objects.title(app)} takes no change while it is annotated {wire.MANUAL_ANNOTATION}"
            return InstallState(InstallReason.PAUSED, cause)
        if _follows_without_values(observed, app, request):
            return _without_values(observed, app, revision, last)
    names_it = objects.dig(asked, "spec", "values") == [{"secretRef": {"name": name}}]
    if asked and names_it and _result(asked) == _FAILED:
        # It never reached the App, as when there is no such version.
        doubt = _DOUBT_SECONDS - observed.reader.age((_FAILED, name, objects.generation(asked)))
        if doubt > 0:
            return _waiting(observed, revision, doubt)
        return _given_kubeconfig(observed, _failure(asked, revision))
    return _waiting(observed, revision)


def resolved(observed: Observed, request: Package) -> str:
    """The App's version. Empty while that may have come from another request."""
    app = install.app_of(observed)
    if not app:
        return ""
    revisions = [each.revision for each in observed.stored if request.selects_as(each.revision.install)]
    follows = any(observed.keys(each)[0].name in app["secrets"] for each in revisions)
    follows = follows or _follows_without_values(observed, app, request)
    return objects.annotations(app).get(wire.VERSION_ANNOTATION, "") if follows else ""


def _follows_without_values(observed: Observed, app: Object, request: Package) -> bool:
    """Whether the App is the one that is asked for, though it will never name a revision."""
    return not _takes_values(observed, app) and _has_package(observed, app, request)


def _takes_values(observed: Observed, app: Object) -> bool:
    ours = observed.key("").name
    return app["takesValues"] or any(name.startswith(ours) for name in filter(None, app["secrets"]))


def _has_package(observed: Observed, app: Object, request: Package) -> bool:
    """Whether the App was made from the package and the version that are asked for."""
    annotations, asked = objects.annotations(app), install.of(observed)
    assert asked
    version = annotations.get(wire.VERSION_ANNOTATION)
    if not version or annotations.get(wire.PACKAGE_ANNOTATION) != request.package:
        return False
    if version == request.version:
        return True
    if install.has_other_version(app, request):
        return False
    # Only the PackageInstall knows what a range comes to. One that matches nothing leaves the old version.
    selected = install.constraints(asked) == request.version
    is_current = asked["status"].get("observedGeneration") == objects.generation(asked)
    return selected and is_current and _result(asked) != _FAILED and asked["status"].get("version") == version


def _without_values(observed: Observed, app: Object, revision: Revision, last: Reported) -> InstallState:
    """kapp-controller drops the values of such a package without a word, and reports success."""
    if (revision.values, revision.overlay) == (_NO_VALUES, None):
        return _by_app(observed, app, revision, last)
    cause = (
        f"revision {revision.id} failed: the package of {objects.title(app)} has no ytt or helmTemplate "
        "step, so kapp-controller installs it without its values. Add such a step, or give it no values"
    )
    return InstallState(InstallReason.FAILED, cause)


def _by_app(observed: Observed, app: Object, revision: Revision, last: Reported) -> InstallState:
    if app["spec"]:
        return _stopped(observed, app, revision)
    generation = objects.generation(app)
    applied = f"{objects.title(app)} has applied revision {revision.id}, at its generation {generation}"
    succeeded = InstallState(InstallReason.SUCCEEDED, applied, generation=generation)
    failed = _failure(app, revision)._replace(generation=generation)
    result, waiting = _result(app), _waiting(observed, revision)
    if result == _SUCCEEDED:
        return succeeded
    if result == _FAILED:
        # A failure for want of the kubeconfig outlasts its cause, until the next retry.
        return _given_kubeconfig(observed, waiting if app["lackedKubeconfig"] else failed)
    # A periodic sync, or a retry, changes nothing that we knew of this very generation. But we may have
    # missed a failure since.
    if (last.reason, last.generation) == (InstallReason.SUCCEEDED, generation) and app["lastSucceeded"]:
        return succeeded
    if (last.reason, last.generation) == (InstallReason.FAILED, generation):
        return failed
    return _given_kubeconfig(observed, waiting) if last.reason == InstallReason.WAITING else waiting


def _stopped(observed: Observed, app: Object, revision: Revision) -> InstallState:
    """Its result says nothing: a deploy that is canceled ends in `ReconcileFailed`."""
    stops, asked = list(app["spec"]), install.of(observed)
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
    return InstallState(InstallReason.PAUSED, f"{objects.title(app)} is {' and '.join(stops)}")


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


def _waiting(observed: Observed, revision: Revision, again: float = 0) -> InstallState:
    where = f"{wire.PACKAGE_INSTALL.name} {observed.key(wire.PART)}"
    message = f"waiting for kapp-controller to apply revision {revision.id}, through {where}"
    # The wait is the earlier revision's doing until our cancellation of it is lifted.
    busy = bool(objects.dig(install.app_of(observed), "overtaken")) or canceling.is_ours(install.of(observed))
    if busy:
        message += "; it is still busy with an earlier revision"
    return InstallState(InstallReason.IN_PROGRESS, message, busy=busy, again=again)


def _failure(obj: Object, revision: Revision) -> InstallState:
    # Its own message can quote the values, so it is not copied.
    where = f"{objects.title(obj)}, at its generation {objects.generation(obj)}"
    return InstallState(InstallReason.FAILED, f"revision {revision.id} failed: see the status of {where}")


def _given_kubeconfig(observed: Observed, state: InstallState) -> InstallState:
    """kapp-controller also fails for a Cluster that is still being created, which is no fault."""
    if observed.reader.live(references.SECRETS, observed.kubeconfig):
        return state
    return InstallState(
        InstallReason.WAITING, f"waiting for Cluster API to write Secret {observed.kubeconfig}"
    )
