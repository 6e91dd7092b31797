"""Which of a Cluster's changed values is behind each change to its manifests, and which layer set it."""

import dataclasses
import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from addons.core import objects, problems
from addons.core.objects import Object
from addons.core.problems import Finding
from addons.delivery import sensitive_fields
from addons.delivery.sensitive_fields import Path
from addons.preview import placeholders, releases
from addons.preview.charts import Charts, Outcome, Request
from addons.preview.forecast import Forecast
from addons.preview.outlook import Outlook
from addons.preview.releases import ClusterRelease
from addons.report import manifest_changes
from addons.report.manifest_changes import Edit
from addons.sources.settings import Source
from addons.targets.install import ChartVersion

_NO_EFFECT = "changes no manifest of chart {}{}; is it misspelt, or the chart's default?"
# Each costs two more runs of helm.
_MOST_PROBED = 25
_ABSENT = object()


@dataclasses.dataclass(eq=False)
class Pair:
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


class Effects:
    """What each changed value does to the manifests, found by rendering them with that one put back."""

    def __init__(self, charts: Charts, pairs: Sequence[Pair]) -> None:
        self._charts = charts
        self._users: dict[tuple[str, ChartVersion, Path], list[Pair]] = {}
        for pair in pairs:
            for path in pair.edited if len(pair.edited) <= _MOST_PROBED else ():
                self._users.setdefault((pair.last.addon, pair.last.release.chart, path), []).append(pair)
        self._places: dict[tuple[str, ChartVersion, Path], set[tuple[str, str]] | None] = {}
        self._probe((key, users[0]) for key, users in self._users.items())
        # One that does nothing on the first Cluster may still do something on another.
        idle = [key for key, places in self._places.items() if places == set()]
        self._probe((key, each) for key in idle for each in self._users[key][1:])
        self._unprobed = [each for each in pairs if len(each.edited) > _MOST_PROBED]

    def _probe(self, wanted: Iterable[tuple[tuple[str, ChartVersion, Path], Pair]]) -> None:
        listed = list(wanted)
        outcomes = self._charts.render([pair.reverted(key[-1]) for key, pair in listed])
        for (key, pair), outcome in zip(listed, outcomes, strict=True):
            known = self._places.get(key, set())
            edits = manifest_changes.between(outcome.manifests, pair.outcomes[pair.last].manifests)
            self._places[key] = (
                None if known is None or outcome.has_failed else known | {each.place for each in edits}
            )

    def of(self, pair: Pair, path: Path) -> set[tuple[str, str]] | None:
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


def paths(pair: Pair, effects: Effects, edit: Edit) -> list[Path | None]:
    """The fields of the values that are behind an edit. None stands for the install."""
    known = {path: effects.of(pair, path) for path in pair.edited}
    if behind := [path for path, places in known.items() if places and edit.place in places]:
        return [*behind]
    if not (pair.old and pair.new) or pair.old.release.chart != pair.new.release.chart:
        return [None]
    return [path for path, places in known.items() if places != set()] or [*known] or [None]


def cause_in_words(pair: Pair, now: Forecast, path: Path | None) -> str:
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
