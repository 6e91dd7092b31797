"""What is watched for an addon, and the few fields that are kept of each object."""

import functools
import re
from collections.abc import Callable

from addons.api import nulls, wire
from addons.api.configs import addon_in
from addons.core import conditions, content, memo, objects
from addons.core.objects import CLUSTER, CRD, SECRET, Key, Kind, Object
from addons.core.views import View
from addons.manifests import applying
from addons.sources import bypass, topology
from addons.targets import selection

# The API server goes on pruning by a CRD's old schema for a moment after it has announced the new one.
CRD_SETTLE_SECONDS = 2

# In a cached Secret: how much of its room other programs' keys take.
OTHERS_BYTES = "othersBytes"


def addon_of(obj: Object) -> list[str]:
    """The addon that a config or a profile names, or that an object of ours is marked with."""
    name = addon_in(obj)
    return [name] if name else marked_for(obj)


def marked_for(obj: Object) -> list[str]:
    """The addon that an object of ours is kept for."""
    labels = objects.labels(obj)
    name = labels.get(wire.ADDON_LABEL) or labels.get(wire.REVISION_LABEL)
    return [name] if name else []


def revision_of(secret: Object) -> list[tuple[str, Key]]:
    """The addon and the Cluster that a stored revision, or its overlay, is named after."""
    addon = objects.labels(secret).get(wire.REVISION_LABEL, "")
    ending = rf"-{re.escape(addon)}-(?:{wire.Part.OVERLAY}-)?[0-9a-f]{{{wire.ID_LENGTH}}}"
    found = re.fullmatch(f"(.+){ending}", objects.name(secret))
    return [(addon, Key(objects.namespace(secret), found[1]))] if found else []


def is_available(cluster: Object) -> bool:
    """Of a whole Cluster. Cluster API's v1beta1 calls it Ready, and in v1beta2 there is none of that name."""
    ready = "Ready" if cluster["apiVersion"].endswith("/v1beta1") else "Available"
    found = (conditions.get(cluster.get("status"), each) for each in ("Available", ready))
    return any(each and each.get("status") == "True" for each in found)


class Views:
    """Those of one config model."""

    def __init__(
        self,
        config: Kind,
        profile: Kind,
        *,
        by_target: Callable[[Object], list[tuple[str, Key]]],
        annotations: tuple[str, ...],
        cluster_fields: tuple[tuple[str, ...], ...] | None,
        needed_by: Callable[[Object], bool] | None,
    ) -> None:
        """With `needed_by` the kinds may be missing, and no Cluster is watched until an object needs it."""
        # The index behind `cluster_to_config`.
        self.by_target = by_target
        self._annotations = (wire.PAUSED_ANNOTATION, wire.MOVE_ANNOTATION, *annotations)
        self._cluster_fields = cluster_fields
        self._is_optional = optional = needed_by is not None
        by_addon = (addon_of,) if optional else ()
        self.configs = View(
            config,
            self._config,
            indexes=(by_target, *by_addon),
            optional_crd=config.crd_name if optional else "",
            all_or_none=optional,
        )
        self.profiles = View(
            profile,
            self._profile,
            indexes=(selection.by_shape, selection.by_demand, *by_addon),
            optional_crd=profile.crd_name,
            all_or_none=optional,
        )
        # Stored revisions count, since a rollout may have to return or release what is left of an addon.
        after = (self.configs, self.profiles, REVISIONS)
        waking: Object = {"after": after, "needed_by": needed_by} if needed_by else {}
        self.clusters = View(
            CLUSTER,
            self._cluster,
            indexes=(selection.by_namespace, selection.by_label),
            sharded=True,
            **waking,
        )
        self.config_crd = View(CRD, _crd, name=config.crd_name, all_or_none=optional, **waking)
        self.crds = (self.config_crd, View(CRD, name=profile.crd_name, all_or_none=optional, **waking))
        self.secrets, self.revisions = SECRETS, REVISIONS

    def _config(self, obj: Object) -> Object:
        metadata = ("labels", "ownerReferences", "finalizers", "generation", "creationTimestamp")
        notes = (wire.PROFILES_ANNOTATION, wire.VERSIONS_ANNOTATION, wire.ROLLOUT_ANNOTATION)
        kept = objects.trim(obj, *metadata, annotation_keys=(*self._annotations, *notes))
        # Only the shared kinds hold users' own values, in which a null means something.
        spec = nulls.spec_as_written(obj, self.configs.kind) if self._is_optional else obj.get("spec")
        # A fleet has few distinct specs, and each would be the largest part of its cluster in memory.
        return kept | {"spec": memo.shared(spec)} | objects.pick(obj, ["status"])

    def _profile(self, obj: Object) -> Object:
        kind = self.profiles.kind
        spec = memo.shared(selection.guarded(nulls.spec_as_written(obj, kind), kind))
        return objects.trim(obj, "generation") | {"spec": spec} | objects.pick(obj, ["status"])

    def _cluster(self, obj: Object) -> Object:
        if self._cluster_fields is None:
            return _whole_cluster(obj)
        annotations = (*self._annotations, wire.ROLLOUT_ANNOTATION, *wire.SETTING_ANNOTATIONS.values())
        kept = objects.trim(obj, "labels", annotation_keys=annotations)
        # We never patch a Cluster, and its first annotation should not look like a change.
        if found := kept["metadata"].pop("annotations", None):
            kept["metadata"]["annotations"] = memo.sharing_texts(found)
        spec: Object = {}
        for *parents, field in (("paused",), *bypass.FIELDS, *self._cluster_fields):
            if value := objects.dig(obj, "spec", *parents, field):
                functools.reduce(lambda at, step: at.setdefault(step, {}), parents, spec)[field] = value
        if variables := topology.relevant_variables(obj):
            spec["topology"] = {"variables": memo.sharing_texts(variables)}
        return kept | {"spec": spec}


def _whole_cluster(obj: Object) -> Object:
    # That annotation repeats the spec, and depends on how the Cluster was applied.
    annotations = objects.annotations(obj).keys() - {applying.LAST_APPLIED}
    kept = objects.trim(obj, "labels", annotation_keys=sorted(annotations))
    whole: Object = memo.sharing_texts(kept | {"spec": obj.get("spec") or {}})
    return whole


def _crd(obj: Object) -> Object:
    path = ("schema", "openAPIV3Schema", "properties", "status", "properties")
    fields: list[str] = []
    for version in objects.dig(obj, "spec", "versions") or ():
        fields += objects.dig(version, *path) or ()
    return objects.trim(obj) | {"statusFields": fields}


def _revision(obj: Object) -> Object:
    return objects.trim(obj, "labels", "ownerReferences", annotation_keys=[wire.RECORD_ANNOTATION])


def _secret(obj: Object) -> Object:
    kept = objects.trim(
        obj, "labels", "ownerReferences", annotation_keys=(*wire.CHANGE_ANNOTATIONS, wire.LABELS_ANNOTATION)
    )
    if obj.get("data"):
        ours = objects.pick(obj["data"], (wire.VALUES_KEY, wire.OVERLAY_KEY))
        kept["data"] = {key: content.held(each) for key, each in ours.items()}
        if others := [text for key, text in obj["data"].items() if key not in kept["data"]]:
            kept[OTHERS_BYTES] = sum(len(text.rstrip("=")) * 3 // 4 for text in others)
    return kept


# For the commands, to list the Clusters whatever addons they have.
CLUSTERS = View(CLUSTER)
# All addons share these, so each sees a name that another has taken.
SECRETS = View(SECRET, _secret, labelled=wire.ADDON_LABEL, indexes=(addon_of,))
REVISIONS = View(
    SECRET, _revision, labelled=wire.REVISION_LABEL, indexes=(revision_of, addon_of), metadata_only=True
)
