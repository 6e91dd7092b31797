"""What `diff --manifests` says: the objects that would change on the clusters, and which profile did it."""

import dataclasses
import functools
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from addons.core import problems
from addons.core.objects import Key
from addons.core.problems import Finding
from addons.delivery.sensitive_fields import Path
from addons.preview import releases
from addons.preview.charts import Charts
from addons.preview.forecast import Forecast
from addons.preview.outlook import Outlook
from addons.report import display, manifest_causes, manifest_changes, manifests
from addons.report.manifest_causes import Effects, Pair
from addons.report.manifest_changes import UPDATE, Edit
from addons.targets.install import ChartVersion

INSTALL, UPGRADE, UNINSTALL = "install", "upgrade", "uninstall"
_SECRET_CHANGES = "a secret value changes, with an effect that its placeholder does not show"


class Variant(NamedTuple):
    clusters: list[str]
    # Both are empty if only what is masked differs.
    old: list[str]
    new: list[str]


@dataclasses.dataclass(frozen=True)
class Change:
    action: str
    object: str
    field: str = dataclasses.field(metadata=display.IF_ANY)
    variants: list[Variant] = dataclasses.field(metadata=display.IF_ANY)


class Block(NamedTuple):
    """The changes that some Clusters share, and that have the same causes."""

    addon: str
    action: str
    clusters: list[str]
    causes: list[str]
    changes: list[Change]
    note: str


class Answer(NamedTuple):
    blocks: list[Block]
    errors: list[Finding]
    warnings: list[Finding]
    unknown: list[str]
    notes: list[str]


def answer(
    charts: Charts, now: Forecast, then: Forecast, changing: Container[Key | None], brought: Container[Key]
) -> Answer:
    """`brought` has the Secrets that only the files have."""
    earlier = {(each.addon.name, each.cluster): each for each in now.outlooks if each.is_target}
    listed = (
        _pair(then, each, earlier.get((each.addon.name, each.cluster)))
        for each in then.configs
        if each.cluster in changing
    )
    pairs = list(filter(None, listed))
    found = Answer([], [], [], [], [])
    unpulled = releases.pull(charts, (side for each in pairs for side in each.sides), _withheld(now, brought))
    pairs = _rendered(charts, [each for each in pairs if _is_pulled(each, unpulled, found)])
    pairs = [each for each in pairs if _has_rendered(each, found)]
    effects = Effects(charts, pairs)
    found.blocks.extend(_blocks(pairs, effects, now))
    found.warnings.extend(effects.warnings())
    found.notes.extend(manifests.versionless(each.last for each in pairs))
    return found._replace(
        warnings=problems.merged(found.warnings), unknown=list(dict.fromkeys(found.unknown))
    )


def _pair(then: Forecast, its: Outlook, earlier: Outlook | None) -> Pair | None:
    if not (its.case and its.delivery and (its.value_writes or its.uninstalls)):
        return None
    observed, wanted = its.case.observed, its.delivery.choice.revision
    had = observed.live_values or observed.written
    if its.uninstalls:
        old = releases.of(then, its, had) or releases.of(then, its, observed.written)
        return Pair(old, None, earlier) if old else None
    new = releases.of(then, its, wanted) if had != wanted else None
    return Pair(releases.of(then, its, had), new, earlier) if new else None


def _withheld(now: Forecast, brought: Container[Key]) -> releases.Withheld:
    """Files that are under review must not be able to have a live password sent wherever they like."""
    revisions = (
        (its, each)
        for its in now.configs
        if its.case
        for each in (its.case.wanted, its.case.observed.live_values)
    )
    used = (each.install.release(its.addon.name) for its, each in revisions if each and each.install)
    known = {(each.secret, each.chart.repository) for each in used if each}
    cause = "the fleet does not yet use for that repository"
    return lambda secret, repository: "" if secret in brought or (secret.name, repository) in known else cause


def _is_pulled(pair: Pair, unpulled: dict[ChartVersion, str], found: Answer) -> bool:
    causes = [unpulled[each.release.chart] for each in pair.sides if each.release.chart in unpulled]
    found.errors.extend(pair.last.finding(None, each) for each in dict.fromkeys(causes))
    return not causes


def _rendered(charts: Charts, pairs: list[Pair]) -> list[Pair]:
    for pair in pairs:
        for side, other in zip(pair.sides, reversed(pair.sides), strict=True):
            pair.requests[side] = side.request(charts, other, follows=side is not pair.sides[0])
    outcomes = iter(charts.render([each for pair in pairs for each in pair.requests.values()]))
    for pair in pairs:
        pair.outcomes = {side: next(outcomes) for side in pair.requests}
    return pairs


def _has_rendered(pair: Pair, found: Answer) -> bool:
    """A fault in what runs now is no error, since the change may be what mends it."""
    if new := pair.new:
        found.errors.extend(new.errors(pair.outcomes[new]))
        found.warnings.extend(new.unchecked(pair.outcomes[new]))
    if (old := pair.old) and pair.outcomes[old].has_failed:
        cause = next(each.cause for each in pair.outcomes[old].faults if not each.is_moot)
        found.unknown.append(
            f"the manifests of {old.addon} that {old.cluster} has now: chart {old.release.chart} {cause}"
        )
    return not any(each.has_failed for each in pair.outcomes.values())


def _blocks(pairs: Sequence[Pair], effects: Effects, now: Forecast) -> Iterator[Block]:
    # By addon, action, object and field: each Cluster's edit, and all their causes.
    edits: dict[tuple[str, ...], dict[str, Edit | None]] = {}
    causes: dict[tuple[str, ...], dict[str, None]] = {}
    compared: dict[tuple[int, ...], list[Edit]] = {}
    for pair in pairs:
        old, new = (pair.outcomes[each].manifests if each else [] for each in (pair.old, pair.new))
        if (identity := (id(old) if old else 0, id(new) if new else 0)) not in compared:
            compared[identity] = list(manifest_changes.between(old, new))
        action = UPGRADE if pair.old and pair.new else INSTALL if pair.new else UNINSTALL
        cause_of = functools.cache(functools.partial(manifest_causes.cause_in_words, pair, now))
        found: list[tuple[Edit | None, str, list[Path | None]]] = [
            (each, "", manifest_causes.paths(pair, effects, each)) for each in compared[identity]
        ]
        if unseen := [
            path
            for path, is_secret in pair.edited.items()
            if is_secret and not (found and effects.of(pair, path))
        ]:
            found.append((None, _SECRET_CHANGES, [*unseen]))
        for edit, note, paths in found or [
            (None, f"no manifest changes{pair.proviso}", [*pair.edited] or [None])
        ]:
            key = pair.last.addon, action, note, *(edit[:3] if edit else ())
            edits.setdefault(key, {})[str(pair.last.cluster)] = edit
            causes.setdefault(key, {}).update(dict.fromkeys(map(cause_of, paths)))
    blocks: dict[object, Block] = {}
    for key, by_cluster in edits.items():
        addon, action, note, *place = key
        block = Block(addon, action, sorted(by_cluster), sorted(causes[key]), [], note)
        block = blocks.setdefault((addon, action, note, *block.clusters, *block.causes), block)
        if place:
            block.changes.append(Change(place[0], place[1], place[2], _variants(by_cluster)))
    yield from sorted(blocks.values(), key=lambda each: (each.addon, -len(each.clusters), each.clusters))


def _variants(by_cluster: dict[str, Edit | None]) -> list[Variant]:
    found: dict[Edit, Variant] = {}
    for cluster, edit in sorted(by_cluster.items()):
        if edit and edit.action == UPDATE:
            found.setdefault(edit, Variant([], list(edit.old), list(edit.new))).clusters.append(cluster)
    return list(found.values())
