"""The few fields that are kept of each PackageInstall and App."""

import re

from addons.api.wire import ADDON_LABEL
from addons.core import conditions, objects
from addons.core.objects import Object
from addons.core.views import View
from addons.installers.carvel import wire
from addons.targets.views import marked_for

_INSTALL_FIELDS = ("cluster", "noopDelete", "packageRef", "serviceAccountName", "values", *wire.STOPS)
# The template steps that every kapp-controller passes an install's values to. Some builds add `cue`.
_TAKE_VALUES = ("ytt", "helmTemplate")
_STOPPED = "Canceled/paused"
_NO_KUBECONFIG = re.compile(r'Preparing kapp: Getting kubeconfig secret: secrets "[^"]+" not found')


def _install(obj: Object) -> Object:
    annotations = (
        wire.OVERLAY_ANNOTATION,
        wire.DOWNGRADABLE_ANNOTATION,
        wire.CANCELED_ANNOTATION,
        wire.RANGE_ANNOTATION,
    )
    kept = objects.trim(obj, "labels", "ownerReferences", "generation", annotation_keys=annotations)
    status = _result(obj) | objects.pick(obj.get("status") or {}, ("version", "lastAttemptedVersion"))
    return kept | {"spec": objects.pick(obj["spec"], _INSTALL_FIELDS), "status": status}


def _app(obj: Object) -> Object:
    """Its `spec` is empty unless it is stopped, and `secrets` names those that it takes text from."""
    spec, status = obj["spec"], obj.get("status") or {}
    sources: list[Object] = []
    steps = spec.get("template") or ()
    for step in steps:
        for tool in (*_TAKE_VALUES, "cue"):
            sources += objects.dig(step, tool, "valuesFrom") or ()
        sources += objects.dig(step, "ytt", "inline", "pathsFrom") or ()
    annotations = (wire.VERSION_ANNOTATION, wire.PACKAGE_ANNOTATION, wire.MANUAL_ANNOTATION)
    return objects.trim(obj, "generation", annotation_keys=annotations) | {
        "spec": {field: True for field in wire.STOPS if spec.get(field)},
        "secrets": [objects.dig(each, "secretRef", "name") for each in sources],
        "takesValues": any(not step.keys().isdisjoint(_TAKE_VALUES) for step in steps),
        # These two outlast the condition, which `Reconciling` replaces.
        "lastSucceeded": bool(status.get("consecutiveReconcileSuccesses")),
        "lackedKubeconfig": bool(_NO_KUBECONFIG.match(status.get("usefulErrorMessage") or "")),
        "overtaken": _is_overtaken(obj),
        "status": _result(obj),
    }


def _is_overtaken(app: Object) -> bool:
    """Whether kapp-controller is still at work on an older generation, for which the present one waits."""
    status = app.get("status") or {}
    # A stopped App keeps its last condition, even a `Reconciling` that a crash left.
    if status.get("friendlyDescription") == _STOPPED:
        return False
    working = objects.dig(conditions.get(status, "Reconciling"), "status") == "True"
    return working and status.get("observedGeneration") != objects.generation(app)


def _result(obj: Object) -> Object:
    # kapp-controller's messages can quote the values.
    status = obj.get("status") or {}
    states = [objects.pick(each, ("type", "status")) for each in status.get("conditions") or ()]
    return objects.pick(status, ["observedGeneration"]) | {"conditions": states}


# All addons share these, so each sees a name that another has taken.
INSTALLS = View(
    wire.PACKAGE_INSTALL,
    _install,
    labelled=ADDON_LABEL,
    indexes=(marked_for,),
    optional_crd=wire.PACKAGE_INSTALL.crd_name,
)
APPS = View(wire.APP, _app, optional_crd=wire.APP.crd_name)
