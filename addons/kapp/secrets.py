"""The writes that keep a Cluster's Secrets. Other programs' keys, labels and owners are left alone."""

import base64

from addons.core import objects, plan
from addons.core.objects import SECRET, Object
from addons.core.plan import Write
from addons.core.reader import Reader
from addons.kapp import binding, ownership, views, wire
from addons.kapp.values import Rendering


def keep_values(
    cluster: Object, rendering: Rendering | None, reader: Reader, *, existed: bool
) -> list[Write]:
    """Without a rendering the last good values stay, and only the metadata is kept right."""
    key = ownership.named(objects.key(cluster), wire.VALUES_SUFFIX)
    # Only Secrets with our label are cached. One that Tanzu made, or that lost the label, must be fetched.
    current = reader.get(views.SECRETS, key) or (reader.live(views.SECRETS, key) if existed else None)
    data = _data(wire.VALUES_KEY, rendering.text) if rendering else {}
    if current:
        return _update(current, cluster, data)
    if not rendering:
        return []
    secret = _new(cluster, wire.VALUES_SUFFIX, data)
    if binding.tanzu_manages(cluster):
        # This is how Tanzu notices the new Secret, and puts its own key back.
        labels = objects.labels(secret) | {wire.TANZU_CLUSTER_NAME_LABEL: objects.name(cluster)}
        secret = objects.with_metadata(secret, labels=labels)
    return [plan.create(views.SECRETS, secret, repair=existed)]


def keep_overlay(cluster: Object, rendering: Rendering | None, reader: Reader) -> list[Write]:
    current = reader.get(views.SECRETS, ownership.named(objects.key(cluster), wire.OVERLAY_SUFFIX))
    if rendering is None:
        return _update(current, cluster, {}) if current and ownership.is_ours(current) else []
    if rendering.overlay is None:
        return ownership.removal(views.SECRETS, current)
    data = _data(wire.OVERLAY_KEY, rendering.overlay)
    if current:
        return _update(current, cluster, data)
    return [plan.create(views.SECRETS, _new(cluster, wire.OVERLAY_SUFFIX, data))]


def text(secret: Object | None, key: str) -> str | None:
    encoded = objects.dig(secret, "data", key)
    return None if encoded is None else base64.b64decode(encoded).decode(errors="replace")


def _data(key: str, content: str) -> dict[str, str]:
    return {key: base64.b64encode(content.encode()).decode()}


def _new(cluster: Object, suffix: str, data: dict[str, str]) -> Object:
    return ownership.new(SECRET, cluster, suffix) | {"type": "Opaque", "data": data}


def _update(current: Object, cluster: Object, data: dict[str, str]) -> list[Write]:
    wanted = ownership.marked(current, cluster)
    if data:
        wanted["data"] = current.get("data", {}) | data
    # We never leave a Secret of ours without its owner or its key, so someone else did.
    damaged = (
        objects.owners(wanted) != objects.owners(current) or not data.keys() <= current.get("data", {}).keys()
    )
    return plan.patch(views.SECRETS, current, wanted, repair=damaged and ownership.is_ours(current))
