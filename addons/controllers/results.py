"""What became of a target, or of a config that no Cluster gets. Its status and the commands both say this."""

import dataclasses

from addons.api import wire
from addons.api.errors import Unrenderable
from addons.api.wire import Reason
from addons.core.conditions import Condition
from addons.core.plan import Plan
from addons.core.problems import Finding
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


def of(planned: Plan) -> Result | None:
    """None for an object that is ignored, on its way out, or has nothing to say."""
    return planned.result if isinstance(planned.result, Result) else None
