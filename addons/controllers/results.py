"""What became of a target, or of a config that no Cluster gets. Its status and the commands both say this."""

import dataclasses
from typing import NamedTuple

from addons.api import wire
from addons.api.errors import Unrenderable
from addons.api.wire import Reason
from addons.core.conditions import Condition
from addons.core.plan import Plan, Write
from addons.core.problems import Finding
from addons.delivery.gate import Case
from addons.delivery.steps import Delivery
from addons.targets.rendering import Rendering


@dataclasses.dataclass(frozen=True, slots=True)
class Result:
    reason: Reason
    message: str
    rendering: Rendering | None = None
    delivery: Delivery | None = None
    # What somebody must correct before the Cluster gets other values.
    failure: Finding | None = None

    @staticmethod
    def of_error(error: Unrenderable) -> "Result":
        return Result(error.reason, str(error), failure=error.finding)

    @property
    def conditions(self) -> list[Condition]:
        """`Ready`, and `Installed` if there is an install."""
        ready = Condition(wire.READY, self.reason == Reason.RENDERED, self.reason, self.message)
        installed = self.delivery.installed if self.delivery else None
        return [ready, installed] if installed else [ready]


class TargetResult(NamedTuple):
    """One reconcile of a target, with the parts that its plan was put together from."""

    # None if it has no config, is left alone, or must wait.
    result: Result | None = None
    # Why not even its config's status may be written, if so.
    left_alone: str | None = None
    # What the gates decided on. None once its Cluster is being deleted.
    case: Case | None = None
    # For the config that profiles give it. If they can give none, its result says why.
    generation: Plan = Plan()
    # The gates' own records.
    gates: Plan = Plan()
    # The installers' writes that change nothing of what the cluster is to run.
    upkeep: tuple[Write, ...] = ()


def of(planned: Plan) -> Result | None:
    """None for an object that is ignored, on its way out, or has nothing to say."""
    found = planned.result.result if isinstance(planned.result, TargetResult) else planned.result
    return found if isinstance(found, Result) else None
