"""The infrastructure and control-plane objects that a Cluster refers to. A kind is watched once read."""

import functools
import re
from typing import NamedTuple

from addons.api.errors import Unrenderable
from addons.api.wire import Reason
from addons.core import api_versions, memo, objects
from addons.core.objects import CLUSTER, CRD, Key, Kind, Object
from addons.core.reader import Reader
from addons.core.views import View
from addons.manifests import applying

INFRASTRUCTURE, CONTROL_PLANE = FIELDS = ("infrastructureRef", "controlPlaneRef")
GROUPS = (f"infrastructure.{CLUSTER.group}", f"controlplane.{CLUSTER.group}")
# Only in a version that is not stored: the object as the other version has it.
CONVERSION_DATA = f"{CLUSTER.group}/conversion-data"

# A provider's CRD has such a label for each contract that it keeps. The value lists versions, divided by _.
_CONTRACT = re.compile(rf"{re.escape(CLUSTER.group)}/(v\d+(?:(?:alpha|beta)\d+)?)")
_STATUS = ("schema", "openAPIV3Schema", "properties", "status", "properties")


class Contract(NamedTuple):
    """What a provider's CRD says."""

    kind: Kind
    # Whether its status tells which Kubernetes runs.
    reports_version: bool = False


def _crd(obj: Object) -> Object:
    """In the same shape, without the megabyte of schema."""

    def version(served: Object) -> Object:
        inner: Object = dict.fromkeys(objects.dig(served, *_STATUS) or (), True)
        schema = functools.reduce(lambda at, step: {step: at}, _STATUS[::-1], inner)
        return objects.pick(served, ("name", "served")) | schema

    spec = {"scope": obj["spec"]["scope"], "versions": list(map(version, obj["spec"]["versions"]))}
    return objects.trim(obj, "labels") | {"spec": spec}


def _kept(obj: Object) -> Object:
    annotations = objects.annotations(obj).keys() - {applying.LAST_APPLIED, CONVERSION_DATA}
    kept = objects.trim(obj, "labels", annotation_keys=sorted(annotations))
    status = objects.pick(obj.get("status") or {}, ["version"])
    whole: Object = memo.sharing_texts(kept | {"spec": obj.get("spec") or {}, "status": status})
    return whole


CRDS = View(CRD, metadata_only=True, lazy=True, pack=_crd)


@functools.cache
def _view(kind: Kind) -> View:
    return View(kind, _kept, lazy=True, optional_crd=kind.crd_name)


def kind_in(cluster: Object, field: str) -> Kind | None:
    """That of the object which a field refers to, if it is filled in."""
    ref = objects.dig(cluster, "spec", field)
    if not isinstance(ref, dict) or not (
        ref.get("kind") and objects.is_object_name(str(ref.get("name", "")))
    ):
        return None
    return Kind(str(ref.get("apiGroup") or objects.group_of(ref)), str(ref["kind"]))


def contract(cluster: Object, field: str, reader: Reader) -> Contract | None:
    """None until there is a reference, and a CRD for it. Raises `Unrenderable`."""
    if not (kind := kind_in(cluster, field)):
        return None
    crd = reader.body(CRDS, Key("", kind.crd_name)) if objects.is_object_name(kind.crd_name) else None
    if not crd:
        # Files need bring none. Their object is taken in the version in which it is written.
        return Contract(kind) if reader.is_preview and kind.group else None
    kept = {
        found[1]: text for key, text in objects.labels(crd).items() if (found := _CONTRACT.fullmatch(key))
    }
    if not kept or crd["spec"]["scope"] != "Namespaced":
        cause = f"{objects.title(crd)} is no provider's: it must be namespaced, and have a contract label"
        raise Unrenderable(cluster, ("spec", field), cause)
    version = api_versions.newest(kept[api_versions.newest(kept)].split("_"))
    served = next((each for each in crd["spec"]["versions"] if each["name"] == version), None)
    if not (served and served.get("served")):
        cause = f"{objects.title(crd)} does not serve {version}, which its contract label names"
        raise Unrenderable(cluster, ("spec", field), cause)
    return Contract(kind._replace(version=version), "version" in (objects.dig(served, *_STATUS) or ()))


def read(cluster: Object, field: str, reader: Reader, *, any_version: bool = False) -> Object | None:
    """None while it is not there. `any_version` does for the contract's own fields. Raises `Unrenderable`."""
    if not (its := contract(cluster, field, reader)):
        return None
    view = _view(its.kind)
    found = reader.body(view, Key(objects.namespace(cluster), str(cluster["spec"][field]["name"])))
    if reader.is_forbidden(view):
        cause = f"the controller may not read it; grant list and watch on {its.kind.crd_name}"
        raise Unrenderable(cluster, ("spec", field), cause, Reason.FORBIDDEN)
    if found and not any_version and its.kind.version not in ("", found["apiVersion"].rpartition("/")[2]):
        # It is from a file, and only the server can convert it.
        cause = f"is not the one that expressions read; write it as {its.kind.version}"
        raise Unrenderable(found, ("apiVersion",), cause)
    return found and _kept(found)


def kubernetes_version(cluster: Object, control_plane: Object | None) -> str:
    """What the control plane reports, or else what is asked of it. Empty if nothing says."""
    return str(
        objects.dig(control_plane, "status", "version")
        or objects.dig(control_plane, "spec", "version")
        or objects.dig(cluster, "spec", "topology", "version")
        or ""
    )
