"""What `diff --manifests` says: the objects that would change on the clusters, and which profile did it."""

import dataclasses
import functools
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from addons.core import objects, problems
from addons.core.objects import Key, Object
from addons.core.problems import Finding
from addons.delivery import sensitive_fields
from addons.delivery.sensitive_fields import Path
from addons.preview import placeholders, releases
from addons.preview.charts import Charts, Outcome, Request
from addons.preview.forecast import Forecast
from addons.preview.outlook import Outlook
from addons.preview.releases import ClusterRelease
from addons.report import display, manifest_changes, manifests
from addons.report.manifest_changes import UPDATE, Edit
from addons.sources.settings import Source
from addons.targets.install import ChartVersion

INSTALL, UPGRADE, UNINSTALL = "install", "upgrade", "uninstall"
_NO_EFFECT = "changes no manifest of chart {}{}; is it misspelt, or the chart's default?"
_SECRET_CHANGES = "a secret value changes, with an effect that its placeholder does not show"
# Each costs two more runs of helm.
_MOST_PROBED = 25
_ABSENT = object()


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


@dataclasses.dataclass(eq=False)
class _Pair:
    """What a Cluster has of an addon, and what it would get."""

    old: ClusterRelease | None
    new: ClusterRelease | None
    # The same target before the files are applied.
    earlier: Outlook | None
    requests: dict[ClusterRelease, Request] = dataclasses.field(default_factory=dict)
    outcomes: dict[ClusterRelease, Outcome] = dataclasses.field(default_factory=dict)

    @property
    def sides(self) -> list[ClusterRelease]:
        return [each for each in (self.old, self.new) if each]

    @property
    def last(self) -> ClusterRelease:
        return self.sides[-1]

    @property
    def proviso(self) -> str:
        return ", unless in generated text" if self.outcomes[self.last].has_generated else ""

    @functools.cached_property
    def edited(self) -> dict[Path, bool]:
        """Each field of the values that changes, and whether what is secret in it may be all that does."""
        if not (self.old and self.new):
            return {}
        hidden = sensitive_fields.parsed(self.old.text, self.new.text)
        before, after = (dict(objects.leaves(each)) for each in hidden)
        unreal = {path for each in self.requests.values() for path, _ in placeholders.unreal(each.values)}
        return {
            path: any(each[: len(path)] == path for each in unreal)
            or isinstance(after.get(path), sensitive_fields.Hidden)
            for path in after | before
            if path and repr(before.get(path, _ABSENT)) != repr(after.get(path, _ABSENT))
        }

    def reverted(self, path: Path) -> Request:
        """The new request, with one field as it was."""
        assert self.old and self.new
        old, new = self.requests[self.old], self.requests[self.new]
        return new._replace(values=_with(new.values, old.values, path))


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
    effects = _Effects(charts, pairs)
    found.blocks.extend(_blocks(pairs, effects, now))
    found.warnings.extend(effects.warnings())
    found.notes.extend(manifests.versionless(each.last for each in pairs))
    return found._replace(
        warnings=problems.merged(found.warnings), unknown=list(dict.fromkeys(found.unknown))
    )


def _pair(then: Forecast, its: Outlook, earlier: Outlook | None) -> _Pair | None:
    if not (its.case and its.delivery and (its.value_writes or its.uninstalls)):
        return None
    observed, wanted = its.case.observed, its.delivery.choice.revision
    had = observed.live_values or observed.written
    if its.uninstalls:
        old = releases.of(then, its, had) or releases.of(then, its, observed.written)
        return _Pair(old, None, earlier) if old else None
    new = releases.of(then, its, wanted) if had != wanted else None
    return _Pair(releases.of(then, its, had), new, earlier) if new else None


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


def _is_pulled(pair: _Pair, unpulled: dict[ChartVersion, str], found: Answer) -> bool:
    causes = [unpulled[each.release.chart] for each in pair.sides if each.release.chart in unpulled]
    found.errors.extend(pair.last.finding(None, each) for each in dict.fromkeys(causes))
    return not causes


def _rendered(charts: Charts, pairs: list[_Pair]) -> list[_Pair]:
    for pair in pairs:
        for side, other in zip(pair.sides, reversed(pair.sides), strict=True):
            pair.requests[side] = side.request(charts, other, follows=side is not pair.sides[0])
    outcomes = iter(charts.render([each for pair in pairs for each in pair.requests.values()]))
    for pair in pairs:
        pair.outcomes = {side: next(outcomes) for side in pair.requests}
    return pairs


def _has_rendered(pair: _Pair, found: Answer) -> bool:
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


class _Effects:
    """What each changed value does to the manifests, found by rendering them with that one put back."""

    def __init__(self, charts: Charts, pairs: Sequence[_Pair]) -> None:
        self._charts = charts
        self._users: dict[tuple[str, ChartVersion, Path], list[_Pair]] = {}
        for pair in pairs:
            for path in pair.edited if len(pair.edited) <= _MOST_PROBED else ():
                self._users.setdefault((pair.last.addon, pair.last.release.chart, path), []).append(pair)
        self._places: dict[tuple[str, ChartVersion, Path], set[tuple[str, str]] | None] = {}
        self._probe((key, users[0]) for key, users in self._users.items())
        # One that does nothing on the first Cluster may still do something on another.
        idle = [key for key, places in self._places.items() if places == set()]
        self._probe((key, each) for key in idle for each in self._users[key][1:])
        self._unprobed = [each for each in pairs if len(each.edited) > _MOST_PROBED]

    def _probe(self, wanted: Iterable[tuple[tuple[str, ChartVersion, Path], _Pair]]) -> None:
        listed = list(wanted)
        outcomes = self._charts.render([pair.reverted(key[-1]) for key, pair in listed])
        for (key, pair), outcome in zip(listed, outcomes, strict=True):
            known = self._places.get(key, set())
            edits = manifest_changes.between(outcome.manifests, pair.outcomes[pair.last].manifests)
            self._places[key] = (
                None if known is None or outcome.has_failed else known | {each.place for each in edits}
            )

    def of(self, pair: _Pair, path: Path) -> set[tuple[str, str]] | None:
        """The objects and fields that it changes. None if that is not known."""
        return self._places.get((pair.last.addon, pair.last.release.chart, path))

    def warnings(self) -> Iterator[Finding]:
        """Of no secret, whose true value helm has not seen, and of no field that is removed."""
        for (_, chart, path), users in self._users.items():
            for pair in users:
                is_set = pair.last.has(path) and not isinstance(objects.dig(pair.last.values, *path), dict)
                if is_set and self.of(pair, path) == set() and not pair.edited[path]:
                    yield pair.last.finding(path, _NO_EFFECT.format(chart, pair.proviso))
        for pair in self._unprobed:
            cause = (
                f"over {_MOST_PROBED} values change, so they are not checked one by one for having no effect"
            )
            yield pair.last.finding((), cause)


def _with(values: Object, old: Any, path: Path) -> Object:
    step, rest = path[0], path[1:]
    was = old.get(step, _ABSENT) if isinstance(old, dict) else _ABSENT
    if (
        rest
        and isinstance(inner := values.get(step, {}), dict)
        and (isinstance(was, dict) or _branches(inner))
    ):
        return values | {step: _with(inner, was, rest)}
    others = {key: each for key, each in values.items() if key != step}
    return others if was is _ABSENT else others | {step: was}


def _branches(values: Object) -> bool:
    return len(list(objects.leaves(values))) > 1


def _blocks(pairs: Sequence[_Pair], effects: _Effects, now: Forecast) -> Iterator[Block]:
    # By addon, action, object and field: each Cluster's edit, and all their causes.
    edits: dict[tuple[str, ...], dict[str, Edit | None]] = {}
    causes: dict[tuple[str, ...], dict[str, None]] = {}
    compared: dict[tuple[int, ...], list[Edit]] = {}
    for pair in pairs:
        old, new = (pair.outcomes[each].manifests if each else [] for each in (pair.old, pair.new))
        if (identity := (id(old) if old else 0, id(new) if new else 0)) not in compared:
            compared[identity] = list(manifest_changes.between(old, new))
        action = UPGRADE if pair.old and pair.new else INSTALL if pair.new else UNINSTALL
        cause_of = functools.cache(functools.partial(_cause, pair, now))
        found: list[tuple[Edit | None, str, list[Path | None]]] = [
            (each, "", _paths(pair, effects, each)) for each in compared[identity]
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


def _paths(pair: _Pair, effects: _Effects, edit: Edit) -> list[Path | None]:
    """The fields of the values that are behind an edit. None stands for the install."""
    known = {path: effects.of(pair, path) for path in pair.edited}
    if behind := [path for path, places in known.items() if places and edit.place in places]:
        return [*behind]
    if not (pair.old and pair.new) or pair.old.release.chart != pair.new.release.chart:
        return [None]
    return [path for path, places in known.items() if places != set()] or [*known] or [None]


def _cause(pair: _Pair, now: Forecast, path: Path | None) -> str:
    """The layer that sets a field, unless that only shows because another no longer does."""
    last, old = pair.last, pair.old
    is_moved = old and old.release.chart.version == last.release.chart.version
    at = path or (releases.REPOSITORY if is_moved else releases.VERSION)
    is_set = not path or last.has(path)
    source = releases.source(last.foreseen, last.outlook, last.nearest(path) if path else at)
    if pair.earlier and pair.new and old and (not path or old.has(path)):
        former = releases.source(now, pair.earlier, old.nearest(path) if path else at)
        is_other = objects.identity(former.obj) != objects.identity(source.obj)
        was_there = any(_says_the_same(each, source) for each in now.layers(pair.earlier))
        if former.path != ("spec",) and (not is_set or (is_other and was_there)):
            return f"the loss of {former}"
    if not is_set:
        return f"the loss of {placeholders.masked(problems.field_name(at))}"
    return str(source) if old else objects.title(source.obj)


def _says_the_same(layer: Object, source: Source) -> bool:
    was, now = (objects.dig(each, *map(str, source.path)) for each in (layer, source.obj))
    return objects.identity(layer) == objects.identity(source.obj) and was == now


def _variants(by_cluster: dict[str, Edit | None]) -> list[Variant]:
    found: dict[Edit, Variant] = {}
    for cluster, edit in sorted(by_cluster.items()):
        if edit and edit.action == UPDATE:
            found.setdefault(edit, Variant([], list(edit.old), list(edit.new))).clusters.append(cluster)
    return list(found.values())
