"""What an object would become if a manifest were applied to it, by the program that applied the last one."""

import enum
import json
from collections.abc import Container, Sequence
from typing import Any

from addons.core import objects
from addons.core.objects import Object
from addons.manifests import managed
from addons.manifests.managed import FieldManager

LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
_SET_BY_SERVER = (*objects.SET_BY_SERVER, "deletionTimestamp")
# Field managers. These set a field or two by hand, and never a manifest.
_BY_HAND = ("kubectl-annotate", "kubectl-label", "kubectl-patch", "kubectl-edit")
# These keep their own record of the last manifest, and remove what the next one drops.
_HELM = ("helm", "helm-controller")
# Flux also removes whatever was set with kubectl.
_FLUX = "kustomize-controller"


class Drops(enum.Enum):
    """How many of the fields that a manifest lacks go. Where the object tells who applies it, all agree."""

    LIKELY = enum.auto()
    FEWEST = enum.auto()
    MOST = enum.auto()


def applied(
    live: Object | None,
    manifest: Object,
    *,
    ours: bool = False,
    described: Object | None = None,
    drops: Drops = Drops.LIKELY,
    controllers: Container[str] = (),
) -> Object:
    """The spec of a kind of `ours` keeps its nulls, and is taken whole where no record says otherwise.

    `described` is the kind's schema. `controllers` are field managers that are known not to apply manifests.
    """
    metadata = {field: value for field, value in manifest["metadata"].items() if field not in _SET_BY_SERVER}
    # kubectl always adds an annotation of its own, so a manifest without any does not remove the map.
    metadata["annotations"] = metadata.get("annotations") or {}
    wanted = {field: value for field, value in manifest.items() if field != "status"} | {"metadata": metadata}
    if live is None:
        created: Object = _merge({}, wanted, {})
        return _with_nulls(created, wanted) if ours else created
    everyone, last = managed.managers(live), last_applied(live)
    candidates = [each for each in everyone if each.name not in _BY_HAND and each.name not in controllers]
    author = max(
        candidates, key=lambda each: (managed.overlap(each.fields, wanted), each.applies), default=None
    )
    server_side = bool(author and author.applies)
    recorded = server_side or last is not None

    leaving = [author] if author and (server_side or not recorded) else []
    if drops is Drops.FEWEST and not recorded:
        # `kubectl apply` removes nothing from such an object, though `kubectl replace` would.
        leaving = [each for each in leaving if each.name in _HELM]
    elif drops is Drops.MOST:
        leaving = [each for each in candidates if each.applies or not recorded]
        if any(each.name == _FLUX for each in leaving):
            leaving += [each for each in everyone if each.name.startswith("kubectl")]
    if ours and not recorded and drops is not Drops.FEWEST:
        last = {"spec": live.get("spec")}

    trees = [each.fields for each in everyone] if server_side else []
    merged: Object = _merge(_without(live, leaving), wanted, last, trees)
    merged = _with_atomic_maps(merged, wanted, described) if server_side else merged
    merged = _with_nulls(merged, wanted) if ours else merged
    kept = objects.pick(live["metadata"], _SET_BY_SERVER)
    return objects.with_metadata(merged, **kept) | objects.pick(live, ("apiVersion", "status"))


def _with_atomic_maps(merged: Any, wanted: Any, described: Object | None) -> Any:
    """A server-side apply replaces such a map whole, whoever has added to it."""
    if not (described and isinstance(merged, dict) and isinstance(wanted, dict)):
        return merged
    if described.get("x-kubernetes-map-type") == "atomic":
        return _merge({}, wanted, {})
    fields = described.get("properties", {})
    return {
        name: _with_atomic_maps(each, wanted.get(name), fields.get(name)) for name, each in merged.items()
    }


def _with_nulls(merged: Object, wanted: Object) -> Object:
    """They are put in the spec, so the record of the last manifest's must go."""

    def restored(value: Any, written: Any) -> Any:
        if not (isinstance(value, dict) and isinstance(written, dict)):
            return value
        return value | {name: restored(value.get(name), each) for name, each in written.items()}

    spec = restored(merged.get("spec"), wanted.get("spec"))
    return objects.with_annotations(merged, {LAST_APPLIED: None}) | {"spec": spec}


def applied_by(manager: str, live: Object, fields: Object) -> Object:
    """After a forced server-side apply by a known manager. The record of managers stays as it was."""
    leaving = [each for each in managed.managers(live) if each.applies and each.name == manager]
    return _merge(_without(live, leaving), fields, {})  # type: ignore[no-any-return]


def last_applied(live: Object) -> Any:
    try:
        return json.loads(objects.annotations(live)[LAST_APPLIED])
    except (KeyError, ValueError):
        return None


def _without(live: Object, leaving: Sequence[FieldManager]) -> Object:
    staying = [each.fields for each in managed.managers(live) if each not in leaving]
    for each in leaving:
        live = managed.released(live, each.fields, staying) if each.fields else live
    return live


def _merge(live: Any, wanted: Any, last: Any, trees: Sequence[Object] = ()) -> Any:
    """Fields that the last manifest had and this one lacks are removed; those that others set are kept."""
    if isinstance(wanted, list) and isinstance(live, list):
        return wanted + managed.unnamed(live, wanted, trees)
    if not isinstance(wanted, dict):
        return wanted
    live, last = (each if isinstance(each, dict) else {} for each in (live, last))
    merged = {field: value for field, value in live.items() if field not in last}
    for field, value in wanted.items():
        if value is None:
            merged.pop(field, None)
        else:
            below = [tree.get(f"f:{field}", {}) for tree in trees]
            merged[field] = _merge(live.get(field), value, last.get(field), below)
    return merged
