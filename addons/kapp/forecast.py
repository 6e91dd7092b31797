"""What `run` would do to a snapshot. Every command prints a part of this, so none can disagree with `run`."""

import dataclasses
import functools
from collections.abc import Container, Iterable

from addons.core import conditions, objects, problems
from addons.core.controller import Controller
from addons.core.objects import Key, Object
from addons.core.plan import Stalled, Write
from addons.core.problems import Finding
from addons.core.snapshot import Snapshot, Step
from addons.kapp import binding, controller, profile_controllers, profiles, status, views, wire
from addons.kapp.options import Options


@dataclasses.dataclass(frozen=True)
class Outlook:
    """One config's next reconcile."""

    step: Step
    cluster: Key | None

    @property
    def config(self) -> Object:
        return self.step.obj

    @property
    def reason(self) -> str | None:
        """None for a config that is ignored or on its way out."""
        return next((each.label for each in self.step.plan.samples if each.gauge is status.BY_REASON), None)

    @property
    def message(self) -> str:
        type_ = wire.PAUSED if self.reason == wire.Reason.PAUSED else wire.READY
        return str(
            objects.dig(conditions.get(self.step.plan.status, type_), "message") or self.step.decision.reason
        )


@dataclasses.dataclass(frozen=True)
class Forecast:
    # With the generated configs as they would be.
    snapshot: Snapshot
    # By Cluster: what profiles would do.
    generating: dict[Key, Step]
    outlooks: dict[Key, Outlook]

    def failures(self) -> list[tuple[Key | None, Finding]]:
        """What cannot be rendered, each with its Cluster."""
        steps = [*self.generating.items(), *((each.cluster, each.step) for each in self.outlooks.values())]
        return [
            (cluster, step.plan.outcome.cause)
            for cluster, step in steps
            if isinstance(step.plan.outcome, Stalled)
        ]

    def held_back(self) -> dict[Key, Finding]:
        """The Clusters that would get a generated config, but for a pause."""
        return {
            key: problems.finding(step.obj, (), f"gets no config from profiles yet, because {cause}")
            for key, step in self.generating.items()
            if (cause := binding.pause(None, step.obj))
            and not binding.cluster_to_config(key, self.snapshot)
            and self.snapshot.evaluate(self._selecting, [key])[key]
        }

    def at_source(self, finding: Finding) -> Finding:
        """A finding in a generated config, moved to the profile that set the field."""
        outlook = self.outlooks.get(objects.key(finding.obj)) if wire.CONFIG.describes(finding.obj) else None
        if (
            outlook
            and outlook.cluster
            and outlook.cluster in self.generating
            and binding.is_generated(finding.obj)
        ):
            selecting = self.snapshot.evaluate(self._selecting, [outlook.cluster])[outlook.cluster]
            return profiles.at_source(finding, selecting)
        return finding

    def _selecting(self, cluster: Key) -> list[Object]:
        return profiles.selecting(self.generating[cluster].obj, self.snapshot)

    def writes_by_cluster(self) -> dict[Key, list[Write]]:
        writes = {cluster: list(step.plan.writes) for cluster, step in self.generating.items()}
        for outlook in self.outlooks.values():
            if outlook.cluster:
                writes.setdefault(outlook.cluster, []).extend(outlook.step.plan.writes)
        return writes


def forecast(snapshot: Snapshot, options: Options, only: Container[Key | None] | None = None) -> Forecast:
    """For all Clusters, or `only` some. The profiles' writes are played on the snapshot first."""
    generator = profile_controllers.GeneratedConfigController()
    generating = _steps(
        snapshot, generator, [key for key in generator.keys(snapshot) if only is None or key in only]
    )
    for step in generating.values():
        snapshot.play(step.plan.writes)

    clusters: dict[Key, Key | None] = {}
    for config in snapshot.all(views.CONFIGS):
        link = binding.link(config, snapshot)
        cluster = link.cluster if link else None
        if not binding.is_template(config) and (only is None or cluster in only):
            clusters[objects.key(config)] = cluster
    steps = _steps(snapshot, controller.ConfigController(options), clusters)
    return Forecast(snapshot, generating, {key: Outlook(step, clusters[key]) for key, step in steps.items()})


def _steps(snapshot: Snapshot, planner: Controller, keys: Iterable[Key]) -> dict[Key, Step]:
    steps = snapshot.evaluate(functools.partial(snapshot.step, planner), sorted(keys))
    return {key: step for key, step in steps.items() if step}
