# ruff: noqa: B023
"""What `run` would do to a snapshot. Every command prints a part of this, so none can disagree with `run`."""

import dataclasses
import functools
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from addons.controllers import results
from addons.controllers.config import ConfigController, untouchable
from addons.controllers.generating import generate
from addons.controllers.results import Result
from addons.controllers.target import TargetController
from addons.core import objects, problems
from addons.core.conditions import Condition
from addons.core.controller import Controller
from addons.core.decision import Action, Decision
from addons.core.objects import Key, Object
from addons.core.plan import Plan, Stalled
from addons.core.problems import Finding
from addons.core.reader import Reader
from addons.core.snapshot import Snapshot, Step
from addons.delivery.gate import Gate
from addons.delivery.restore_guard import RestoreGuard
from addons.targets import binding, layering, profiles, triggers
from addons.targets.addon import Addon, addons_in_use
from addons.targets.model import ConfigModel
from addons.targets.target import Target, target_key
from addons.targets.views import CLUSTERS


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
    models: Sequence[ConfigModel]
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
        return set(map(objects.key, self.snapshot.all(CLUSTERS)))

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
        if not cluster or not addon.model.config_kind.describes(obj) or "spec" not in obj:
            return []
        return snapshot.evaluate(lambda _: layering.layers(Target(addon, cluster, obj, snapshot)), [0])[0]


def forecast(
    models: Sequence[ConfigModel],
    snapshot: Snapshot,
    only: Container[Key | None] | None = None,
    gate: Gate | None = None,
) -> Forecast:
    """For all Clusters, or `only` some. The profiles' writes are played on the snapshot first."""
    addons, generating, configs = addons_in_use(models, snapshot), [], list[Outlook]()
    for addon in addons:
        targets = TargetController(addon.model, [RestoreGuard(), *filter(None, [gate])])
        generator, unused = _Generator(addon), ConfigController(addon.model)
        keys = sorted(key for key in triggers.everywhere(addon, {}, snapshot) if only is None or key in only)
        for key, step in snapshot.evaluate(functools.partial(snapshot.step, generator), keys).items():
            if step:
                snapshot.play(step.plan.writes)
                generating.append(Outlook(addon, key, step))

        def outlook(config: Object) -> Outlook | None:
            link = binding.link(addon, config, snapshot)
            cluster = link.cluster if link else None
            if only is not None and cluster not in only:
                return None
            step = snapshot.step(unused, objects.key(config))
            if not step and cluster:
                step = snapshot.step(targets, target_key(addon.name, cluster))
                obj = snapshot.get(addon.views.clusters, cluster)
                if step and not step.unplanned and (cause := untouchable(addon, config, obj, snapshot)):
                    step = Step(config, Decision(Action.IGNORE, cause), Plan())
            return Outlook(addon, cluster, step._replace(obj=config)) if step else None

        own = {objects.key(each): each for each in addon.configs(snapshot)}
        keys = sorted(key for key, each in own.items() if not addon.neighbour.is_template(each))
        configs += filter(None, snapshot.evaluate(lambda key: outlook(own[key]), keys).values())
    return Forecast(models, addons, snapshot, generating, configs)


class _Generator(Controller):
    name = "generator"

    def __init__(self, addon: Addon) -> None:
        self._addon, self.view = addon, addon.views.clusters

    def reconcile(self, cluster: Object, reader: Reader) -> Plan:
        config = binding.cluster_to_config(self._addon, objects.key(cluster), reader) or {}
        target = Target(self._addon, cluster, config, reader)
        frozen = target.pause or untouchable(self._addon, config, cluster, reader)
        return Plan() if frozen else generate(target)
