"""What some files would do to a live fleet, and what cannot be known of that."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from addons.api import wire
from addons.api.wire import ROLLOUT
from addons.controllers import generating
from addons.core import objects, plan
from addons.core.objects import CLUSTER, NAMESPACE, Key, Kind, Object
from addons.core.problems import some
from addons.core.snapshot import Snapshot
from addons.core.views import View
from addons.manifests.applying import LAST_APPLIED, Drops
from addons.preview import comparison, forecast, trees
from addons.preview.forecast import Forecast
from addons.preview.inputs import Inputs
from addons.rollout.views import ROLLOUTS
from addons.targets.addon import Addon, addons_in_use
from addons.tenancy import evidence
from addons.tenancy.config import Config
from addons.tenancy.wire import SUB_NAMESPACE

_DROPS_DOUBT = {
    Drops.FEWEST: "`kubectl apply` keeps the fields that the file lacks, and `kubectl replace` drops them",
    Drops.MOST: "another program set fields that the file lacks, and they go if that one applies it",
}


class _World(NamedTuple):
    forecast: Forecast
    assumed: Collection[str]
    unplanned: dict[str, set[str]]


class Proposal:
    """`existing` is what the server has for each of the inputs' entries.

    `prune` is the namespace in which the files are all that there is to be, or empty for everywhere.
    """

    def __init__(
        self,
        inputs: Inputs,
        existing: Sequence[Object | None],
        tenancy: Config | None,
        prune: str | None = None,
    ) -> None:
        self._inputs, self._tenancy, self._prune = inputs, tenancy, prune
        self._merged = {drops: inputs.merged(existing, drops) for drops in Drops}
        # Each object that some way of applying would change, as it is and as it would be.
        self._edits: list[tuple[Object | None, Object]] = []
        for merged in self._merged.values():
            pairs = zip(existing, merged, strict=True)
            self._edits += ((old, new) for old, new in pairs if _content(old) != _content(new))
        self.in_trees = [
            new
            for old, new in self._edits
            if trees.is_link(new) or evidence.is_marked(old) or evidence.is_marked(new)
        ]
        self._profiles = [new for _, new in self._edits if self._is_profile(new)]
        self.rollouts = [new for _, new in self._edits if ROLLOUT.describes(new)]

    @property
    def spreading(self) -> list[Object]:
        """The objects whose effects need not stay in one namespace."""
        return self.in_trees + self._profiles + self.rollouts

    def lacking(self, live: Snapshot) -> Iterator[tuple[View, Object]]:
        """The profiles and configs to prune."""
        for addon in addons_in_use(self._inputs.models, live) if self._prune is not None else ():
            found = [(addon.views.profiles, each) for each in addon.profiles(live)]
            found += (
                (addon.views.configs, each) for each in addon.configs(live) if not _is_generated(addon, each)
            )
            for view, obj in sorted(found, key=lambda pair: objects.key(pair[1])):
                if self._prune in ("", objects.namespace(obj)) and not self._inputs.has(
                    objects.identity(obj)
                ):
                    yield view, obj

    def lacking_rollouts(self, live: Snapshot) -> list[Object]:
        found = live.all(ROLLOUTS) if self._prune == "" else ()
        return sorted(
            (each for each in found if not self._inputs.has(objects.identity(each))), key=objects.key
        )

    def foresee(self, live: Snapshot, now: Forecast) -> tuple[Forecast, list[tuple[str, set[Key]]]]:
        """The likely forecast, and each doubt about it with the Clusters that it concerns."""
        worlds = {Drops.LIKELY: self._world(live, Drops.LIKELY)}
        doubtful = {drops: self._doubtful(drops) for drops in _DROPS_DOUBT}
        worlds |= {drops: self._world(live, drops) for drops, found in doubtful.items() if found}
        likely = worlds[Drops.LIKELY]
        doubts = [
            (
                f"{titles(found)}: {_DROPS_DOUBT[drops]}",
                comparison.differing(likely.forecast, worlds[drops].forecast),
            )
            for drops, found in doubtful.items()
            if found
        ]
        for cause, reached in likely.unplanned.items():
            doubts.append((cause, {key for key in likely.forecast.clusters if key.namespace in reached}))
        if likely.assumed:
            unassuming = self._world(live, Drops.LIKELY, assume=False).forecast
            cause = f"assumed that {' and '.join(sorted(likely.assumed))}; give --tenancy-config to be sure"
            doubts.append((cause, comparison.differing(likely.forecast, unassuming)))
        # A file that works only if it is merged is surely meant to be merged.
        if (merging := worlds.get(Drops.FEWEST)) and _fails(likely.forecast, now):
            changes = comparison.changing(merging.forecast, now)
            if changes and not _fails(merging.forecast, now):
                return merging.forecast, doubts
        return likely.forecast, doubts

    def on_whole_fleet(self, fleet: Snapshot, then: Forecast) -> Forecast:
        """`then` is what was foreseen for a part of it, which is not rendered again."""
        snapshot, _ = self._applied(fleet, Drops.LIKELY)
        return forecast.forecast(then.models, snapshot, renderings=then.snapshot.memo)

    def unseen(self, forbidden: Collection[Kind]) -> Iterator[str]:
        """What the files may do through kinds that the user may not list."""
        links = [each for each in self.in_trees if trees.is_link(each)]
        if NAMESPACE in forbidden and self.in_trees:
            yield f"{titles(self.in_trees)}: you may not list namespaces, so its tree was not followed"
        elif SUB_NAMESPACE in forbidden and links:
            yield f"{titles(links)}: you may not list SubNamespaces, which may set labels below it"
        if ROLLOUT in forbidden and self.rollouts:
            yield f"{titles(self.rollouts)}: you may not list {ROLLOUT.name}s, so its effect is not known"
        if ROLLOUT in forbidden and self._prune == "":
            yield f"you may not list {ROLLOUT.name}s, so which of them the files lack is not known"
        relabelled = [
            new
            for old, new in self._edits
            if CLUSTER.describes(new) and (not old or objects.labels(old) != objects.labels(new))
        ]
        for kind in (each.profile_kind for each in self._inputs.models if not each.is_optional):
            if kind in forbidden and (
                selecting := [*filter(kind.describes, self._profiles), *links, *relabelled]
            ):
                yield f"{titles(selecting)}: you may not list profiles, so which would apply is not known"

    def unserved(self, then: Snapshot) -> Iterator[str]:
        """The shared kinds' objects do nothing without both kinds."""
        for model in (each for each in self._inputs.models if each.is_optional):
            given = [each.stored for each in self._inputs.entries.values() if each.model is model]
            for view in (model.views.configs, model.views.profiles):
                if given and not then.serves(view):
                    yield f"{titles(given)}: the server has no {view.kind.name}s that you may list"

    def _world(self, live: Snapshot, drops: Drops, *, assume: bool = True) -> _World:
        snapshot, playout = self._applied(live, drops, assume=assume)
        foreseen = forecast.forecast(self._inputs.models, snapshot).released()
        return _World(foreseen, playout.assumed, playout.unplanned)

    def _applied(
        self, live: Snapshot, drops: Drops, *, assume: bool = True
    ) -> tuple[Snapshot, trees.Playout]:
        snapshot = live.copy()
        snapshot.play(plan.delete(view, obj) for view, obj in self.lacking(live))
        for rollout in self.lacking_rollouts(live):
            snapshot.set(ROLLOUT, objects.key(rollout), None)
        self._inputs.apply(snapshot, self._merged[drops], {objects.identity(new) for _, new in self._edits})
        playout = trees.Playout(self._inputs.models, snapshot, live, self._tenancy, assume=assume)
        if self.in_trees:
            playout.follow(self.in_trees)
        return snapshot, playout

    def _is_profile(self, obj: Object) -> bool:
        return any(model.profile_kind.describes(obj) for model in self._inputs.models)

    def _doubtful(self, drops: Drops) -> list[Object]:
        pairs = zip(self._merged[Drops.LIKELY], self._merged[drops], strict=True)
        return [likely for likely, other in pairs if _content(likely) != _content(other)]


def _is_generated(addon: Addon, config: Object) -> bool:
    return generating.is_bare(config) or addon.model.is_copy(config)


def on_resume(then: Forecast, before: Forecast | None) -> set[Key]:
    """The paused Clusters whose values would change once they are resumed."""
    paused = comparison.paused(then)
    if not paused:
        return set()
    resumed = _resumed(then, paused)
    if before:
        return comparison.differing(resumed, _resumed(before, paused))
    return comparison.changing(resumed, None)


def _resumed(foreseen: Forecast, clusters: set[Key]) -> Forecast:
    snapshot = foreseen.snapshot.copy()
    paused = [(CLUSTER, key) for key in clusters]
    paused += [
        (each.addon.model.config_kind, objects.key(each.config))
        for each in foreseen.configs
        if each.cluster in clusters
    ]
    for kind, key in paused:
        if obj := snapshot.whole(kind, key):
            spec = {field: value for field, value in obj.get("spec", {}).items() if field != "paused"}
            snapshot.put(objects.with_annotations(obj, {wire.PAUSED_ANNOTATION: None}) | {"spec": spec})
    return forecast.forecast(foreseen.models, snapshot, only=clusters).released()


def _fails(then: Forecast, now: Forecast) -> bool:
    return bool(comparison.caused_failures(then, now, lambda _: True))


def _content(obj: Object | None) -> object:
    """The server fills in a Secret's type, and a namespace's spec and name label."""
    if obj is None:
        return None
    labels = objects.labels(obj) | {objects.NAMESPACE_NAME_LABEL: ""}
    fields = ("data", "binaryData") + (() if NAMESPACE.describes(obj) else ("spec",))
    annotations = objects.annotations(obj) | {LAST_APPLIED: ""}
    return labels, annotations, objects.owners(obj), [obj.get(each) or None for each in fields]


def titles(found: Collection[Object]) -> str:
    return some(sorted(set(map(objects.title, found))))
