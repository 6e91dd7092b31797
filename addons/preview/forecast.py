"""What `run` would do to a snapshot. Every command prints a part of this, so none can disagree with `run`."""

import dataclasses
import functools
from collections.abc import Container, Iterator, Mapping, Sequence
from typing import NamedTuple

from addons.controllers import family, results
from addons.controllers.config import ConfigController
from addons.controllers.generating import GeneratedConfigController
from addons.controllers.results import Result
from addons.core import objects, problems
from addons.core.conditions import Condition
from addons.core.controller import Controller
from addons.core.objects import Key, Object
from addons.core.plan import Stalled
from addons.core.problems import Finding
from addons.core.snapshot import Snapshot, Step
from addons.delivery.gate import Gate
from addons.targets import binding, layering, profiles
from addons.targets.addon import Addon


class Outlook(NamedTuple):
    """The next reconcile of one config, or of the profiles of one Cluster."""

    addon: Addon
    cluster: Key | None
    step: Step

    @property
    def result(self) -> Result | None:
        return results.of(self.step.plan)

    @property
    def reason(self) -> str | None:
        return self.result.reason if self.result else None

    @property
    def message(self) -> str:
        return self.result.message if self.result else self.step.decision.reason

    @property
    def installed(self) -> Condition | None:
        return self.result.delivery.installed if self.result and self.result.delivery else None

    @property
    def failure(self) -> Finding | None:
        outcome = self.step.plan.outcome
        return outcome.cause if isinstance(outcome, Stalled) else None


@dataclasses.dataclass(frozen=True)
class Forecast:
    addons: Sequence[Addon]
    # With the generated configs as they would be.
    snapshot: Snapshot
    generating: list[Outlook]
    configs: list[Outlook]

    @property
    def outlooks(self) -> list[Outlook]:
        return self.generating + self.configs

    @functools.cached_property
    def by_cluster(self) -> dict[Key, list[Outlook]]:
        found: dict[Key, list[Outlook]] = {}
        for outlook in self.outlooks:
            if outlook.cluster:
                found.setdefault(outlook.cluster, []).append(outlook)
        return found

    @property
    def clusters(self) -> set[Key]:
        return {
            objects.key(each) for addon in self.addons[:1] for each in self.snapshot.all(addon.views.clusters)
        }

    def selecting(self, addon: Addon, cluster: Key) -> list[Object]:
        obj, snapshot = self.snapshot.get(addon.views.clusters, cluster), self.snapshot
        found = snapshot.evaluate(
            lambda _: profiles.selecting(addon, obj, snapshot) if obj else [], [cluster]
        )
        return found[cluster]

    def awaiting_resume(self) -> Iterator[tuple[Addon, Finding]]:
        """The Clusters that would get a generated config, but for a pause."""
        for addon, cluster, step in self.generating:
            if (
                cluster
                and (cause := binding.pause(addon, None, step.obj))
                and not binding.cluster_to_config(addon, cluster, self.snapshot)
                and self.selecting(addon, cluster)
            ):
                yield (
                    addon,
                    problems.finding(step.obj, (), f"gets no config from profiles yet, because {cause}"),
                )

    def at_source(self, outlook: Outlook, finding: Finding) -> Finding:
        """A finding in a config that takes from profiles, moved to the one that set the field."""
        if outlook.cluster and objects.identity(finding.obj) == objects.identity(outlook.step.obj):
            return profiles.at_source(finding, self.layers(outlook))
        return finding

    def layers(self, outlook: Outlook) -> list[Object]:
        addon, obj, snapshot = outlook.addon, outlook.step.obj, self.snapshot
        cluster = snapshot.get(addon.views.clusters, outlook.cluster) if outlook.cluster else None
        if not cluster or not addon.config_kind.describes(obj) or "spec" not in obj:
            return []
        return snapshot.evaluate(lambda _: layering.layers(addon, obj, cluster, snapshot), [0])[0]


def forecast(
    addons: Sequence[Addon],
    snapshot: Snapshot,
    only: Container[Key | None] | None = None,
    gate: Gate | None = None,
) -> Forecast:
    """For all Clusters, or `only` some. The profiles' writes are played on the snapshot first."""

    def outlooks(addon: Addon, planner: Controller, clusters: Mapping[Key, Key | None]) -> list[Outlook]:
        keys = sorted(key for key, cluster in clusters.items() if only is None or cluster in only)
        steps = snapshot.evaluate(functools.partial(snapshot.step, planner), keys)
        return [Outlook(addon, clusters[key], step) for key, step in steps.items() if step]

    addons, generating, configs = family.members(addons, snapshot), [], []
    for addon in addons:
        generator = GeneratedConfigController(addon)
        for outlook in outlooks(addon, generator, {key: key for key in generator.keys(snapshot)}):
            snapshot.play(outlook.step.plan.writes)
            generating.append(outlook)
        links = {
            objects.key(config): binding.link(addon, config, snapshot)
            for config in addon.configs(snapshot)
            if not addon.neighbour.is_template(config)
        }
        clusters = {key: link.cluster if link else None for key, link in links.items()}
        configs += outlooks(addon, ConfigController(addon, gate), clusters)
    return Forecast(addons, snapshot, generating, configs)
