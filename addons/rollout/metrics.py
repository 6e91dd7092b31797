"""A rollout's share of the metrics: a state for each addon, so that one addon's halt hides no other's."""

from collections.abc import Container, Sequence

from addons.api import wire
from addons.core import conditions, objects
from addons.core.conditions import Condition
from addons.core.objects import Object
from addons.core.plan import Gauge, Sample
from addons.rollout import run
from addons.rollout.progress import Progress

_BY = (wire.ROLLOUT_METRIC_LABEL, wire.ADDON_METRIC_LABEL)
BY_REASON = Gauge(
    "addons_rollouts",
    "The state of each addon in each AddonRollout",
    label="reason",
    values=tuple(wire.RolloutReason),
    by=_BY,
)
BLOCKED = Gauge(
    "addons_rollouts_blocked", "Whether a rollout waits for something that no timeout will end", by=_BY
)


def samples(rollout: Object, ready: Condition, found: Sequence[Progress]) -> tuple[Sample, ...]:
    name = objects.name(rollout)
    reasons: dict[str, str] = {each.addon: each.reason for each in found}
    if ready.reason not in reasons.values():
        # It is about the whole rollout, and outranks what the addons say.
        reasons = {"": ready.reason}
    return (
        *(Sample(BY_REASON, reason, about=(name, addon)) for addon, reason in reasons.items()),
        *(Sample(BLOCKED, value=each.is_blocked, about=(name, each.addon)) for each in found),
    )


def as_stored(rollout: Object) -> tuple[Sample, ...]:
    """The leader's most urgent sample, which a standby repeats so that its alert outlasts a failover."""
    if not (ready := conditions.get(rollout.get("status"), wire.READY)):
        return ()
    waves = objects.dig(rollout, "status", "waves") or ()
    addons = {each.get("addon") for each in waves} | run.state_of(rollout).runs.keys()
    about = (objects.name(rollout), _addon_in(ready["message"], addons))
    return (Sample(BY_REASON, ready["reason"], about=about),)


def _addon_in(message: str, addons: Container[str]) -> str:
    """A Ready condition that is about one addon begins with its name."""
    first = message.partition(":")[0]
    return first if first in addons else ""
