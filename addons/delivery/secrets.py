"""The writes that keep a Cluster's plain Secrets. Other programs' keys, labels and owners are left alone."""

from collections.abc import Mapping

from addons.api import wire
from addons.api.wire import Part
from addons.core import content, objects, plan
from addons.core.content import Content
from addons.core.objects import SECRET, Object
from addons.core.plan import Write
from addons.delivery.observed import Observed
from addons.delivery.revisions import Revision
from addons.targets import ownership


def text(secret: Object | None, key: str) -> str | None:
    held = objects.dig(secret, "data", key)
    return None if held is None else content.held(held).text


def keep_values(
    observed: Observed,
    revision: Revision | None,
    annotations: Mapping[str, str | None],
    labels: Mapping[str, str] | None,
) -> list[Write]:
    """Without a revision the values stay, and without labels so do those."""
    data = {wire.VALUES_KEY: observed.content(revision.values)} if revision else {}
    if observed.values:
        return _update(observed, observed.values, data, annotations, labels)
    if not revision:
        return []
    secret = objects.with_annotations(_new(observed, Part.VALUES, data), annotations)
    neighbours = observed.addon.neighbour.new_secret_labels(observed.cluster)
    secret = _labelled(objects.with_metadata(secret, labels=objects.labels(secret) | neighbours), labels)
    return [plan.create(observed.addon.views.secrets, secret, repair=observed.expected)]


def keep_overlay(observed: Observed, revision: Revision | None) -> list[Write]:
    view, current = observed.addon.views.secrets, observed.overlay
    if revision is None:
        return _update(observed, current, {}, {}) if current and observed.addon.owns(current) else []
    if revision.overlay is None:
        return ownership.removal(observed.addon, view, current)
    data = {wire.OVERLAY_KEY: observed.content(revision.overlay)}
    if current:
        return _update(observed, current, data, {})
    return [plan.create(view, _new(observed, Part.OVERLAY, data))]


def remove(observed: Observed) -> list[Write]:
    addon, plain = observed.addon, (observed.overlay, observed.values)
    return [write for each in plain for write in ownership.removal(addon, addon.views.secrets, each)]


def _new(observed: Observed, part: Part, data: dict[str, Content]) -> Object:
    encoded = {key: each.encoded for key, each in data.items()}
    return ownership.new(observed.addon, SECRET, observed.cluster, part) | {"type": "Opaque", "data": encoded}


def _labelled(secret: Object, labels: Mapping[str, str] | None) -> Object:
    """With these in place of the ones that were asked for before."""
    before = objects.annotations(secret).get(wire.LABELS_ANNOTATION)
    if labels is None or not (labels or before):
        return secret
    others = {
        key: value for key, value in objects.labels(secret).items() if key not in (before or "").split(",")
    }
    secret = objects.with_metadata(secret, labels=others | dict(labels))
    return objects.with_annotations(secret, {wire.LABELS_ANNOTATION: ",".join(sorted(labels)) or None})


def _update(
    observed: Observed,
    current: Object,
    data: dict[str, Content],
    annotations: Mapping[str, str | None],
    labels: Mapping[str, str] | None = None,
) -> list[Write]:
    view, cluster = observed.addon.views.secrets, observed.cluster
    wanted = objects.with_annotations(
        ownership.marked(observed.addon, _labelled(current, labels), cluster, observed.reader), annotations
    )
    held = current.get("data", {})
    if changed := {key: each.encoded for key, each in data.items() if each != held.get(key)}:
        wanted["data"] = held | changed
    # We never leave a Secret of ours without its owner or its key, so someone else did.
    damaged = not ownership.is_owned(current, cluster) or not data.keys() <= held.keys()
    return plan.patch(view, current, wanted, repair=damaged and observed.addon.owns(current))
