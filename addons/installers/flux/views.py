"""The few fields that are kept of Flux's objects. None of them changes at a periodic reconcile."""

import re
from collections.abc import Callable

from addons.api.configs import ProfileSpec
from addons.api.wire import ADDON_LABEL, ADDON_PROFILE, RECORD_ANNOTATION, REVISION_LABEL
from addons.core import conditions, memo, objects
from addons.core.objects import CLUSTER, SECRET, Key, Kind, Object
from addons.core.views import Index, Unreadable, View
from addons.delivery import revisions
from addons.installers.flux import wire
from addons.installers.flux.chart import Chart
from addons.targets.views import REVISIONS, is_available, marked_for

# Ours, even where we set nothing. Others may set the rest, such as `driftDetection`.
_RELEASE_FIELDS = (
    *("chart", "chartRef", "values", "valuesFrom", "postRenderers", "dependsOn"),
    *("kubeConfig", "serviceAccountName", "releaseName", "targetNamespace", "storageNamespace"),
    *("install", "upgrade", "interval", "timeout", "suspend"),
)
_SOURCE_FIELDS = (
    "url",
    "secretRef",
    "certSecretRef",
    "ref",
    "layerSelector",
    "chart",
    "version",
    "sourceRef",
)
_ATTEMPT = ("lastAttemptedGeneration", "lastAttemptedRevision", "lastAttemptedConfigDigest")
# A registry's answers for what it does not have. Flux never stalls on them.
_NOT_IN_REGISTRY = re.compile(r"\b(MANIFEST_UNKNOWN|NAME_UNKNOWN|NOT_FOUND|404 Not Found)\b")
_MARK_OF_CHART = f'"kind":"{Chart.kind}"'


def _release(obj: Object) -> Object:
    status = obj.get("status") or {}
    annotations = (wire.INSTALL_ANNOTATION, wire.SUSPENDED_ANNOTATION, wire.RELEASED_ANNOTATION)
    kept = objects.trim(obj, "labels", "ownerReferences", "generation", annotation_keys=annotations)
    # Flux's messages can quote the values.
    results = (each for each in status.get("conditions") or () if each["type"] in ("Ready", "Released"))
    working, action = conditions.get(status, "Reconciling") or {}, status.get("lastAttemptedReleaseAction")
    return kept | {
        "spec": objects.pick(obj["spec"], _RELEASE_FIELDS),
        "status": objects.pick(status, ("observedGeneration", *_ATTEMPT))
        | {each["type"]: memo.shared(objects.pick(each, ("status", "reason"))) for each in results}
        | {
            "hasFailed": bool(status.get("failures")),
            # Flux uninstalls only a release in its history. If it has tried to install, there was none.
            "knowsRelease": bool(status.get("history")) or action == "install",
            # Flux is still at work on an older generation, for which the present one waits.
            "overtaken": working.get("reason") == "Progressing"
            and working.get("observedGeneration") != objects.generation(obj),
        },
    }


def _source(obj: Object) -> Object:
    """`fault` is why it cannot fetch, and `hopeless` says that trying again is of no use."""
    status = obj.get("status") or {}
    found = (conditions.get(status, each) for each in ("Stalled", "FetchFailed", "BuildFailed"))
    fault = next((each for each in found if each and each["status"] == "True"), {})
    is_oci = wire.OCI_REPOSITORY.describes(obj)
    is_unknown = is_oci and _NOT_IN_REGISTRY.search(fault.get("message", ""))
    revision = objects.dig(status, "artifact", "revision") if is_oci else None
    return objects.trim(obj, "labels", "creationTimestamp") | {
        "spec": objects.pick(obj["spec"], _SOURCE_FIELDS),
        "status": {
            "fault": fault.get("reason", ""),
            "hopeless": fault.get("type") == "Stalled" or bool(is_unknown),
            "digest": (revision or "").rpartition("@")[2],
        },
    }


def _profile(obj: Object) -> Object:
    return objects.trim(obj) | {Chart.kind: bool(ProfileSpec.of(obj).template.install.chart)}


def _has_chart(obj: Object) -> bool:
    """Of a profile or a stored revision. It is asked at each change of one, so it parses nothing."""
    if SECRET.describes(obj):
        return _MARK_OF_CHART in objects.annotations(obj).get(RECORD_ANNOTATION, "")
    return not isinstance(obj, Unreadable) and obj[Chart.kind]


def _revision(obj: Object) -> Object:
    stored = revisions.stored_in(obj, [Chart]) if _has_chart(obj) else None
    chart = stored.revision.install if stored else None
    return objects.trim(obj) | {"source": chart.source_name if isinstance(chart, Chart) else None}


def by_source(obj: Object) -> list[Key]:
    """The source that a HelmRelease or a stored revision needs."""
    name = obj.get("source") or objects.dig(obj, "spec", "chartRef", "name")
    return [Key(objects.namespace(obj), name)] if name else []


def by_tag(source: Object) -> list[tuple[str, str]]:
    return [(source["spec"]["url"], objects.dig(source, "spec", "ref", "tag"))]


def _once_needed(kind: Kind, keep: Callable[[Object], Object], label: str, *indexes: Index) -> View:
    """A fleet with no chart watches none of these."""
    return View(
        kind,
        keep,
        labelled=label,
        indexes=indexes,
        metadata_only=kind == SECRET,
        optional_crd="" if kind == SECRET else kind.crd_name,
        after=(PROFILES, REVISIONS),
        needed_by=_has_chart,
    )


# It shares the watch of the other view of profiles.
PROFILES = View(ADDON_PROFILE, _profile, optional_crd=ADDON_PROFILE.crd_name, all_or_none=True)
RELEASES = _once_needed(wire.HELM_RELEASE, _release, ADDON_LABEL, marked_for, by_source)
REPOSITORIES = _once_needed(wire.HELM_REPOSITORY, _source, wire.SOURCE_LABEL)
CHARTS = _once_needed(wire.HELM_CHART, _source, wire.SOURCE_LABEL)
OCI_REPOSITORIES = _once_needed(wire.OCI_REPOSITORY, _source, wire.SOURCE_LABEL, by_tag)
SOURCES = (REPOSITORIES, CHARTS, OCI_REPOSITORIES)
STORED_CHARTS = _once_needed(SECRET, _revision, REVISION_LABEL, by_source)
# It is asked about when needed, and never watched.
CLUSTER_HEALTH = View(CLUSTER, lambda obj: objects.trim(obj) | {"available": is_available(obj)})
