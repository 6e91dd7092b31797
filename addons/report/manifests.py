"""What `render --manifests` says: the objects that Helm makes of each Cluster's charts."""

import dataclasses
import hashlib
from collections.abc import Iterable, Iterator

from addons.core import problems
from addons.core.objects import Object
from addons.core.problems import Finding
from addons.preview import chart_output, releases
from addons.preview.charts import Charts
from addons.preview.inputs import Inputs
from addons.preview.releases import ClusterRelease
from addons.report.render import Rendered


@dataclasses.dataclass(frozen=True)
class Manifests:
    """Those that some Clusters have in common."""

    addon: str
    chart: str
    version: str
    clusters: list[str]
    items: list[Object]


def render(report: Rendered, inputs: Inputs, charts: Charts) -> tuple[Rendered, list[Manifests]]:
    """The report, with each share's manifests in place of its objects."""
    foreseen = report.foreseen
    found = [each for its in foreseen.configs if (each := releases.wanted(foreseen, its))]
    unpulled = releases.pull(charts, found)
    failures = {
        each: [each.finding(None, unpulled[each.release.chart])]
        for each in found
        if each.release.chart in unpulled
    }
    pulled = [each for each in found if each not in failures]
    shares = {key: dataclasses.replace(each, objects=[]) for key, each in report.shares.items()}
    groups: dict[object, Manifests] = {}
    unchecked: list[Finding] = []
    # By the identity of an outcome, which many Clusters may share: its objects, and their digest.
    shown: dict[int, tuple[list[Object], bytes]] = {}
    for each, outcome in zip(pulled, charts.render([each.request(charts) for each in pulled]), strict=True):
        if outcome.has_failed:
            failures[each] = list(each.errors(outcome))
            continue
        unchecked += each.unchecked(outcome)
        if id(outcome) not in shown:
            items = [chart_output.shown(body) for _, body in outcome.manifests]
            shown[id(outcome)] = items, hashlib.sha256(repr(items).encode()).digest()
        (items, digest), (_, name, version) = shown[id(outcome)], each.release.chart
        group = groups.setdefault(
            (each.addon, name, version, digest), Manifests(each.addon, name, version, [], items)
        )
        group.clusters.append(str(each.cluster))
        shares[each.addon, each.cluster].objects.extend(items)
    for each, faults in failures.items():
        shares[each.addon, each.cluster].errors.extend(
            error for fault in faults for error in inputs.explained(fault)
        )
    merged = problems.merged(fault for faults in failures.values() for fault in faults)
    notes = [
        *(inputs.locate(each, "note: ") for each in problems.merged(unchecked)),
        *_chartless(report, found),
    ]
    return dataclasses.replace(
        report,
        shares=shares,
        errors=[*report.errors, *(error for fault in merged for error in inputs.explained(fault))],
        notes=[*report.notes, *notes, *versionless(pulled)],
    ), list(groups.values())


def _chartless(report: Rendered, found: Iterable[ClusterRelease]) -> Iterator[str]:
    have = {(each.addon, each.cluster) for each in found}
    if rest := sorted({key[0] for key, share in report.shares.items() if share.objects and key not in have}):
        yield f"note: left out where they have no chart: {', '.join(rest)}"


def versionless(found: Iterable[ClusterRelease]) -> Iterator[str]:
    if clusters := sorted({str(each.cluster) for each in found if not each.kubernetes}):
        yield f"note: helm assumed a version of Kubernetes, as none is known for {problems.some(clusters)}"
