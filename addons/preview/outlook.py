"""An outlook is what `run` would do next about one target, or about one config that no Cluster gets."""

import dataclasses
from collections.abc import Sequence

from addons.api.wire import InstallReason, Reason
from addons.controllers import results
from addons.controllers.results import Result, TargetResult
from addons.controllers.target_plan import carry_out
from addons.core import objects
from addons.core.conditions import Condition
from addons.core.decision import Decision
from addons.core.objects import SECRET, Key, Object
from addons.core.plan import Plan, Verb, Write
from addons.core.problems import Finding
from addons.core.snapshot import Step
from addons.delivery import gate
from addons.delivery.gate import Case
from addons.delivery.revisions import ABSENT
from addons.delivery.steps import Delivery
from addons.rollout import ranges
from addons.rollout.choosing import RolloutHold
from addons.targets import views
from addons.targets.addon import Addon


@dataclasses.dataclass(frozen=True, eq=False)
class Outlook:
    addon: Addon
    # None for a config that names no Cluster.
    cluster: Key | None
    # Empty for a target that has none.
    config: Object
    is_target: bool
    decision: Decision
    # The config's: none of its writes has been made. The installers' upkeep is no part of it.
    plan: Plan
    # Why there is no plan, if planning itself failed.
    unplanned: Finding | None = None
    left_alone: str | None = None
    # The writes to the config that profiles give it. They come first, and `plan` takes them as made.
    generated: tuple[Write, ...] = ()
    # Why profiles can give it no config, or no up-to-date one.
    blocked: Result | None = None
    # Why a rollout holds its change. It stays when the outlook is `released`.
    hold: RolloutHold | None = None
    case: Case | None = None

    @property
    def result(self) -> Result | None:
        return results.of(self.plan)

    @property
    def reason(self) -> Reason | None:
        return self.result.reason if self.result else None

    @property
    def message(self) -> str:
        return self.left_alone or (self.result.message if self.result else self.decision.reason)

    @property
    def failure(self) -> Finding | None:
        return self.result.failure if self.result else self.unplanned

    @property
    def awaited(self) -> Finding | None:
        """What an expression needs that Cluster API has yet to fill in."""
        return self.plan.warnings[0] if self.reason == Reason.WAITING and self.plan.warnings else None

    @property
    def delivery(self) -> Delivery | None:
        return self.result.delivery if self.result else None

    @property
    def installed(self) -> Condition | None:
        return self.delivery.installed if self.delivery else None

    @property
    def writes(self) -> list[Write]:
        """Those worth showing. A status and a stored revision only keep the books."""
        writes = (each for each in self.plan.writes if each.verb is not Verb.STATUS)
        return [each for each in writes if each.view is not views.REVISIONS]

    @property
    def value_writes(self) -> list[Write]:
        """Those that change what the workload cluster would receive."""
        writes = filter(self.reaches_cluster, self.writes)
        return [each for each in writes if payload(each.before) != payload(each.after)]

    @property
    def is_absent(self) -> bool:
        """Whether the revision that it is given is `state: Absent`."""
        return bool(self.delivery and self.delivery.choice.revision == ABSENT)

    @property
    def uninstalls(self) -> bool:
        """Whether the addon has yet to go. That takes several steps, and the next may be no write at all."""
        has_gone = self.installed and self.installed.reason == InstallReason.UNINSTALLED
        return self.is_absent and (not has_gone or bool(self.value_writes))

    def reaches_cluster(self, write: Write) -> bool:
        """Only a config is known to reach none, so no installer's change can pass for harmless."""
        return write.view is not self.addon.views.configs

    def released(self) -> "Outlook":
        """With the plan that gives it the rendering that waits, as if its turn had come."""
        case, delivery = self.case, self.delivery
        if not (case and case.wanted and delivery):
            return self
        choice, free = delivery.choice, gate.unhindered(case)
        is_refused = choice.hold and choice.hold.finding and not isinstance(choice.hold, ranges.Refusal)
        if is_refused or choice._replace(plan=Plan()) == free:
            return self
        planned = carry_out(case, free)
        writes = (*filter(_changes_finalizers, self.plan.writes), *planned.writes)
        return dataclasses.replace(self, plan=dataclasses.replace(planned, writes=writes))


def of_unused(addon: Addon, cluster: Key | None, config: Object, step: Step) -> Outlook:
    return Outlook(addon, cluster, config, False, step.decision, step.plan, step.unplanned)


def of_target(addon: Addon, cluster: Key, config: Object, steps: Sequence[Step]) -> Outlook:
    """All its steps but the last have only written the generated config."""
    last = steps[-1]
    found = target_result(last)
    others = (*found.upkeep, *found.generation.writes)
    writes = tuple(each for each in last.plan.writes if each not in others)
    generated: list[Write] = []
    for step in steps:
        generated += generation_writes(step)
    return Outlook(
        addon,
        cluster,
        config,
        True,
        last.decision,
        dataclasses.replace(last.plan, writes=writes) if config else Plan(),
        last.unplanned,
        found.left_alone,
        tuple(generated),
        results.of(found.generation),
        _hold(found),
        found.case,
    )


def target_result(step: Step) -> TargetResult:
    """Empty if it could not be planned."""
    return step.plan.result if isinstance(step.plan.result, TargetResult) else TargetResult()


def generation_writes(step: Step) -> Sequence[Write]:
    return target_result(step).generation.writes


def payload(obj: Object | None) -> object:
    """What of an object the workload cluster receives."""
    return objects.dig(obj, "data" if obj and SECRET.describes(obj) else "spec")


def _hold(found: TargetResult) -> RolloutHold | None:
    delivery = found.result.delivery if found.result else None
    hold = delivery.choice.hold if delivery else None
    return hold if isinstance(hold, RolloutHold) and found.case else None


def _changes_finalizers(write: Write) -> bool:
    before, after = write.before, write.after
    return bool(before and after and objects.finalizers(before) != objects.finalizers(after))
