"""What `run` would do to a snapshot. Every command prints a part of this, so none can disagree with `run`."""

import dataclasses
import functools
from collections.abc import Container, Iterator, Sequence

from addons.controllers import parts
from addons.core import objects, problems
from addons.core.controller import Controller
from addons.core.objects import Key, Object
from addons.core.problems import Finding
from addons.core.snapshot import Memo, Snapshot
from addons.core.views import Unreadable
from addons.preview import outlook, simulator
from addons.preview.outlook import Outlook
from addons.rollout.choosing import RolloutHold
from addons.targets import binding, layering, profiles, triggers
from addons.targets.addon import Addon, addons_in_use
from addons.targets.model import ConfigModel
from addons.targets.target import Target, split_key, target_key
from addons.targets.views import CLUSTERS


@dataclasses.dataclass(frozen=True)
class Forecast:
    models: Sequence[ConfigModel]
    addons: Sequence[Addon]
    # With the generated configs as they would be.
    snapshot: Snapshot
    # In order of addon, then of config.
    outlooks: list[Outlook]

    @functools.cached_property
    def configs(self) -> list[Outlook]:
        """Those that have a config."""
        return [each for each in self.outlooks if each.config]

    @functools.cached_property
    def by_cluster(self) -> dict[Key, list[Outlook]]:
        found: dict[Key, list[Outlook]] = {}
        for each in self.outlooks:
            if each.cluster:
                found.setdefault(each.cluster, []).append(each)
        return found

    @property
    def clusters(self) -> set[Key]:
        return set(map(objects.key, self.snapshot.all(CLUSTERS)))

    @property
    def holds(self) -> dict[tuple[Addon, Key], RolloutHold]:
        return {(each.addon, each.cluster): each.hold for each in self.outlooks if each.cluster and each.hold}

    def released(self) -> "Forecast":
        """What would change in the end, once the rollouts have let it through. Nothing is rendered again."""
        outlooks = self.snapshot.evaluate(Outlook.released, self.outlooks)
        return dataclasses.replace(self, outlooks=list(outlooks.values()))

    def failures(self) -> Iterator[tuple[Outlook, Finding]]:
        """Those of profiles come first, since the others may follow from them."""
        for each in self.outlooks:
            if each.blocked and each.blocked.failure:
                yield each, each.blocked.failure
        for each in self.outlooks:
            if each.failure:
                yield each, each.failure

    def selecting(self, addon: Addon, cluster: Key) -> list[Object]:
        obj, snapshot = self.snapshot.get(addon.views.clusters, cluster), self.snapshot
        found = snapshot.evaluate(
            lambda _: profiles.selecting(addon, obj, snapshot) if obj else [], [cluster]
        )
        return found[cluster]

    def awaiting_resume(self) -> Iterator[tuple[Addon, Finding]]:
        """The Clusters that would get a generated config, but for a pause."""
        for each in self.outlooks:
            target = each.case.target if each.case and not each.config else None
            if target and target.pause and target.profiles:
                cause = f"gets no config from profiles yet, because {target.pause}"
                yield each.addon, problems.finding(target.cluster, (), cause)

    def at_source(self, its: Outlook, finding: Finding) -> Finding:
        """A finding in a config that takes from profiles, moved to the one that set the field."""
        if its.config and objects.identity(finding.obj) == objects.identity(its.config):
            return profiles.at_source(finding, self.layers(its))
        return finding

    def layers(self, its: Outlook) -> list[Object]:
        snapshot = self.snapshot
        cluster = snapshot.get(its.addon.views.clusters, its.cluster) if its.cluster else None
        if not cluster or "spec" not in its.config:
            return []
        target = Target(its.addon, cluster, its.config, snapshot)
        return snapshot.evaluate(lambda _: layering.layers(target), [0])[0]


def forecast(
    models: Sequence[ConfigModel],
    snapshot: Snapshot,
    only: Container[Key | None] | None = None,
    *,
    renderings: Memo | None = None,
) -> Forecast:
    """For all Clusters, or `only` some. The snapshot becomes a preview, and gets the generated configs.

    `renderings` is the memo of an earlier forecast from the same inputs.
    """
    snapshot.is_preview, snapshot.memo = True, dict(renderings or {})
    addons, outlooks = addons_in_use(models, snapshot), []
    for addon in addons:
        controllers = parts.controllers(addon.model, models)
        found = list(_targets(addon, controllers.targets, snapshot, only))
        found += _unused(addon, controllers.unused, snapshot, only)
        outlooks += sorted(found, key=_place)
    return Forecast(models, addons, snapshot, outlooks)


def _targets(
    addon: Addon, controller: Controller, snapshot: Snapshot, only: Container[Key | None] | None
) -> Iterator[Outlook]:
    clusters = sorted(key for key in triggers.everywhere(addon, {}, snapshot) if only is None or key in only)
    keys = [target_key(addon.name, each) for each in clusters]
    taken = simulator.run(snapshot, controller, keys, outlook.generation_writes)
    # One that cannot be read is the other controller's to report.
    configs = {
        objects.identity(each): each for each in addon.configs(snapshot) if not isinstance(each, Unreadable)
    }
    for key, steps in taken.items():
        config = configs.get(objects.identity(steps[-1].obj), {})
        yield outlook.of_target(addon, split_key(key)[1], config, steps)


def _unused(
    addon: Addon, controller: Controller, snapshot: Snapshot, only: Container[Key | None] | None
) -> Iterator[Outlook]:
    configs: dict[Key, tuple[Key | None, Object]] = {}
    for config in addon.configs(snapshot):
        link = binding.link(addon, config, snapshot)
        cluster = link.cluster if link else None
        if (only is None or cluster in only) and not addon.neighbour.is_template(config):
            configs[objects.key(config)] = cluster, config
    for key, steps in simulator.run(snapshot, controller, configs, simulator.no_write).items():
        yield outlook.of_unused(addon, *configs[key], steps[-1])


def _place(its: Outlook) -> Key:
    return objects.key(its.config) if its.config else its.cluster or Key("", "")
