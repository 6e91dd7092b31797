"""Cancels a deploy that a later revision has overtaken, and lifts the cancellation again.

kapp waits 15 minutes for a revision that never becomes ready, and its App starts on no other meanwhile.
kapp-controller copies `canceled` from the PackageInstall to the App, where it kills kapp. Nothing clears it.
"""

from addons.core import objects, plan
from addons.core.objects import Object
from addons.core.plan import Write
from addons.installers.carvel import wire
from addons.installers.carvel.views import INSTALLS


def is_ours(install: Object | None) -> bool:
    """Whether a PackageInstall's `canceled` is ours to lift. The mark comes and goes in the same write."""
    return bool(install and wire.CANCELED_ANNOTATION in objects.annotations(install))


def is_stopped_by_others(install: Object) -> bool:
    spec = install["spec"]
    return bool(spec.get("paused") or (spec.get("canceled") and not is_ours(install)))


def is_due(install: Object, app: Object | None) -> bool:
    if not app or not app["overtaken"] or "paused" in app["spec"]:
        return False
    return not is_stopped_by_others(install) and not objects.is_deleting(install)


def cancel(install: Object) -> list[Write]:
    marked = objects.with_annotations(install, {wire.CANCELED_ANNOTATION: ""})
    return plan.patch(INSTALLS, install, marked | {"spec": install["spec"] | {"canceled": True}})


def lift(install: Object) -> list[Write]:
    if not is_ours(install):
        return []
    spec = {field: value for field, value in install["spec"].items() if field != "canceled"}
    unmarked = objects.with_annotations(install, {wire.CANCELED_ANNOTATION: None})
    return plan.patch(INSTALLS, install, unmarked | {"spec": spec})
