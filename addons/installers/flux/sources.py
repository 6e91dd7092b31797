"""The objects from which Flux fetches a chart. All releases of it in a namespace share them.

A new version gets new ones. Were one edited, a release could get the old chart with the new values.
"""

from collections.abc import Iterable

from addons.core import objects, plan
from addons.core.controller import Controller, Grant, Watch
from addons.core.objects import Key, Object
from addons.core.plan import Again, Plan, Write
from addons.core.reader import Reader
from addons.core.views import View
from addons.installers.flux import views, wire
from addons.installers.flux.chart import Chart
from addons.installers.flux.views import CHARTS, OCI_REPOSITORIES, RELEASES, REPOSITORIES, SOURCES

# Another shard's new source may be seen before the revision that needs it.
_UNUSED_SECONDS = 5


def views_for(chart: Chart) -> tuple[View, ...]:
    """A HelmRelease refers to the last."""
    return (OCI_REPOSITORIES,) if chart.is_oci else (REPOSITORIES, CHARTS)


def of(chart: Chart, namespace: str, reader: Reader) -> list[Object]:
    found = (reader.get(view, Key(namespace, chart.source_name)) for view in views_for(chart))
    return list(filter(None, found))


def keep(chart: Chart, namespace: str, reader: Reader) -> list[Write]:
    """One that exists is written only to undo somebody's edit."""
    key, writes = Key(namespace, chart.source_name), []
    for view, spec in zip(views_for(chart), _specs(chart), strict=True):
        current = reader.get(view, key)
        if current and objects.is_deleting(current):
            continue
        wanted = (current or objects.new(view.kind, key)) | {
            "spec": spec if current else spec | {"interval": wire.INTERVAL}
        }
        if chart.is_oci and current:
            wanted = _pinned(wanted, pin(current))
        labels = objects.labels(wanted) | {wire.SOURCE_LABEL: "true"}
        writes += plan.ensure(view, current, objects.with_metadata(wanted, labels=labels))
    return writes


def _specs(chart: Chart) -> list[Object]:
    names = {"secretRef": chart.secret, "certSecretRef": chart.cert_secret}
    access = {field: {"name": name} for field, name in names.items() if name}
    if chart.is_oci:
        artifact = {
            "url": f"{chart.repository}/{chart.name}",
            # As Helm pushes it: a tag cannot hold a plus.
            "ref": {"tag": chart.version.replace("+", "_")},
            "layerSelector": {"mediaType": wire.CHART_MEDIA_TYPE, "operation": "copy"},
        }
        return [artifact | access]
    # A HelmRepository for each version, since an older one's index may not list it yet.
    repository = {"kind": wire.HELM_REPOSITORY.name, "name": chart.source_name}
    return [
        {"url": chart.repository, **access},
        {"chart": chart.name, "version": chart.version, "sourceRef": repository},
    ]


def pin(source: Object) -> str:
    return objects.dig(source, "spec", "ref", "digest") or ""


def _pinned(source: Object, digest: str) -> Object:
    spec = source["spec"]
    return source | {"spec": spec | {"ref": spec.get("ref", {}) | {"digest": digest}}} if digest else source


def rival(chart: Chart, namespace: str, reader: Reader) -> Object | None:
    """The first source to have pinned the chart's tag, unless this namespace has found the same digest.

    So the fleet gets no other bytes than the canary got. Whoever may write in one namespace can forge its
    pin, which is why that can stop a chart elsewhere, but is never copied.
    """
    if not chart.is_oci:
        return None
    (tag,) = views.by_tag({"spec": _specs(chart)[0]})
    pinned = filter(pin, reader.find(OCI_REPOSITORIES, views.by_tag, tag))
    first = min(pinned, key=_seniority, default=None)
    return first if first and pin(first) not in map(pin, of(chart, namespace, reader)) else None


def _seniority(source: Object) -> tuple[str, Key]:
    return source["metadata"].get("creationTimestamp", ""), objects.key(source)


class SourceController(Controller):
    """Pins and removes sources. They outlive Clusters, so that is no target's job."""

    name = "chartsource"
    view = OCI_REPOSITORIES
    watches = (
        *map(Watch, SOURCES),
        Watch(RELEASES, lambda release, reader: views.by_source(release), ignore_status=True),
        Watch(views.STORED_CHARTS, lambda secret, reader: views.by_source(secret)),
    )
    grants = tuple(Grant(each.kind, ("get", "patch", "delete")) for each in SOURCES)

    def keys(self, reader: Reader) -> Iterable[Key]:
        return {objects.key(each) for view in SOURCES for each in reader.all(view)}

    def subject(self, key: Key, reader: Reader) -> Object | None:
        return next(iter(_named(key, reader).values()), None)

    def reconcile(self, source: Object, reader: Reader) -> Plan:
        key = objects.key(source)
        users = (RELEASES, views.STORED_CHARTS)
        if all(reader.serves(view) and not reader.find(view, views.by_source, key) for view in users):
            if (left := _UNUSED_SECONDS - reader.age("unused")) > 0:
                return Plan(outcome=Again(left))
            return Plan(writes=tuple(plan.delete(*each) for each in _named(key, reader).items()))
        if not wire.OCI_REPOSITORY.describes(source) or pin(source):
            return Plan()
        digest = source["status"]["digest"]
        return Plan(writes=tuple(plan.patch(OCI_REPOSITORIES, source, _pinned(source, digest))))


def _named(key: Key, reader: Reader) -> dict[View, Object]:
    found = {view: reader.get(view, key) for view in reversed(SOURCES)}
    return {view: each for view, each in found.items() if each and not objects.is_deleting(each)}
