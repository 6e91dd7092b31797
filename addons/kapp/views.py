"""What this addon watches, and the few fields that it keeps of each object."""

import functools
import json

from addons.core import objects
from addons.core.objects import CLUSTER, CONFIG_MAP, CRD, NAMESPACE, SECRET, Key, Object
from addons.core.reader import Reader
from addons.core.views import View
from addons.kapp import links, topology, wire

# The API server goes on pruning by a CRD's old schema for a moment after it has announced the new one.
CRD_SETTLE_SECONDS = 2

_PAUSE_AND_MOVE = (wire.PAUSED_ANNOTATION, wire.MOVE_ANNOTATION)
_CONFIG_ANNOTATIONS = (*_PAUSE_AND_MOVE, wire.TEMPLATE_ANNOTATION)
_CLUSTER_ANNOTATIONS = (*_PAUSE_AND_MOVE, wire.TANZU_PAUSED_ANNOTATION, *wire.SETTING_ANNOTATIONS.values())
_INSTALL_FIELDS = ("cluster", "noopDelete", "packageRef", "serviceAccountName", "values")


# A fleet has few distinct specs, and each would otherwise be the largest part of its cluster in memory.
_shared = functools.lru_cache(maxsize=256)(json.loads)


def _config(obj: Object) -> Object:
    metadata = ("labels", "ownerReferences", "finalizers", "generation", "creationTimestamp")
    kept = objects.trim(obj, *metadata, annotation_keys=_CONFIG_ANNOTATIONS)
    return kept | {"spec": _shared(json.dumps(obj.get("spec")))} | objects.pick(obj, ["status"])


def _cluster(obj: Object) -> Object:
    kept = objects.trim(obj, "labels", annotation_keys=_CLUSTER_ANNOTATIONS)
    if not kept["metadata"].get("annotations"):
        # We never patch a Cluster, and its first annotation should not look like a change.
        kept["metadata"].pop("annotations", None)
    spec: Object = {}
    if objects.dig(obj, "spec", "paused") is True:
        spec["paused"] = True
    if services := objects.dig(obj, "spec", "clusterNetwork", "services"):
        spec["clusterNetwork"] = {"services": services}
    if variables := topology.relevant_variables(obj):
        spec["topology"] = {"variables": variables}
    return kept | {"spec": spec}


def _secret(obj: Object) -> Object:
    kept = objects.trim(obj, "labels", "ownerReferences")
    if obj.get("data"):
        kept["data"] = objects.pick(obj["data"], (wire.VALUES_KEY, wire.OVERLAY_KEY))
    return kept


def _bootstrap(obj: Object) -> Object:
    provider = objects.dig(obj, "spec", "kapp", "valuesFrom", "providerRef")
    return objects.trim(obj) | {"spec": {"kapp": {"valuesFrom": {"providerRef": provider}}}}


def _profile(obj: Object) -> Object:
    return objects.trim(obj, "generation") | objects.pick(obj, ("spec", "status"))


def _namespace(obj: Object) -> Object:
    return objects.trim(obj, "labels")


def _install(obj: Object) -> Object:
    kept = objects.trim(
        obj, "labels", "ownerReferences", "generation", annotation_keys=[wire.OVERLAY_ANNOTATION]
    )
    status = obj.get("status") or {}
    return kept | {
        "spec": objects.pick(obj["spec"], _INSTALL_FIELDS),
        "status": objects.pick(status, ("observedGeneration", "conditions", "version")),
    }


def _config_crd(obj: Object) -> Object:
    path = ("schema", "openAPIV3Schema", "properties", "status", "properties", "conditions")
    ours = obj.get("ours") or any(
        objects.dig(each, *path) for each in objects.dig(obj, "spec", "versions") or ()
    )
    return objects.trim(obj) | {"ours": ours}


CONFIGS = View(wire.CONFIG, _config, indexes=(links.by_cluster,))
CLUSTERS = View(CLUSTER, _cluster, sharded=True)
SECRETS = View(SECRET, _secret, labels=wire.OUR_LABELS)
BOOTSTRAPS = View(
    wire.BOOTSTRAP,
    _bootstrap,
    indexes=(links.by_config,),
    optional_crd="clusterbootstraps.run.tanzu.vmware.com",
)
PROFILES = View(wire.PROFILE, _profile, optional_crd="kappcontrollerprofiles.addons.internal")
NAMESPACES = View(NAMESPACE, _namespace, metadata_only=True)
INSTALLS = View(
    wire.PACKAGE_INSTALL,
    _install,
    labels=wire.OUR_LABELS,
    optional_crd="packageinstalls.packaging.carvel.dev",
)
CONFIG_CRD = View(CRD, _config_crd, name="kappcontrollerconfigs.run.tanzu.vmware.com")
REFERENCED_SECRETS = View(SECRET, metadata_only=True, lazy=True)
REFERENCED_CONFIG_MAPS = View(CONFIG_MAP, metadata_only=True, lazy=True)


def beside_tanzu(reader: Reader) -> bool:
    """Whether the config CRD is Tanzu's. Tanzu puts it back for as long as its controller runs."""
    crd = reader.get(CONFIG_CRD, Key("", CONFIG_CRD.name))
    return crd is not None and not crd["ours"]
