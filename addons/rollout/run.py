"""What a rollout remembers. It is kept in an annotation, since a move drops every status."""

import dataclasses
import json
from collections.abc import Collection, Mapping

from addons.api import wire
from addons.core import objects
from addons.core.objects import Object
from addons.rollout import policy, stored
from addons.rollout.changes import Changes


@dataclasses.dataclass(frozen=True)
class Run:
    """One addon's current or last run, and what failed before it. Times are seconds since the epoch."""

    # It is also the run's name.
    started: float = 0.0
    open: bool = False
    # When the oldest verification began that it took over from another run, if any.
    inherited: float = 0.0
    halted: bool = False
    rolling_back: bool = False
    # Why it halted, in case the clusters that failed can no longer say.
    cause: str = ""
    # The wave that it has reached.
    wave: str = ""
    # By field: when a cluster took a change to it that it then proved. That lifts earlier rejections.
    lifted: Mapping[str, float] = dataclasses.field(default_factory=dict)

    # These outlive the run.
    last_halt: float = 0.0
    resumed_at: float = dataclasses.field(default=0.0, metadata={stored.KEY: "era"})
    # The changes that have failed and are still rejected, on every cluster.
    failed_changes: Changes = dataclasses.field(default=(), metadata={stored.KEY: "failed"})

    def next(self, now: float) -> "Run":
        return Run(
            now,
            open=True,
            last_halt=self.last_halt,
            resumed_at=self.resumed_at,
            failed_changes=self.failed_changes,
        )

    def halt(self, now: float, *, roll_back: bool, cause: str = "") -> "Run":
        return dataclasses.replace(
            self, open=True, halted=True, last_halt=now, rolling_back=roll_back, cause=cause
        )

    def going_on(self) -> "Run":
        return dataclasses.replace(self, halted=False, rolling_back=False, cause="")

    def resumed(self, now: float) -> "Run":
        return dataclasses.replace(self.going_on(), resumed_at=now, failed_changes=(), lifted={})

    def ended(self) -> "Run":
        return dataclasses.replace(self.going_on(), open=False, lifted={})

    @property
    def approvals_from(self) -> float:
        """An approval ends at a halt, and with its run."""
        return max(self.started, self.last_halt)


@dataclasses.dataclass(frozen=True)
class RolloutState:
    # By addon.
    runs: Mapping[str, Run] = dataclasses.field(default_factory=dict)
    # Of the AddonRollout that wrote this. Another means that it was moved or restored, and none that it has
    # yet to learn from its clusters what has failed.
    uid: str = ""
    # It is being deleted on purpose, so its clusters may go.
    released: bool = False

    @property
    def annotation(self) -> str:
        fields = vars(self) | {"runs": {addon: stored.dump(each) for addon, each in self.runs.items()}}
        return json.dumps(fields, separators=(",", ":"), sort_keys=True)


def to_undo(rollout: Object, named: Collection[str]) -> list[str]:
    """Unless some addons are named: those of the open runs, or else of the last."""
    covers = policy.of(rollout).covers
    runs = {addon: each for addon, each in state_of(rollout).runs.items() if each.started and covers(addon)}
    if named or not runs:
        return sorted(runs.keys() & set(named))
    # One change that reaches several addons starts their runs at the same moment.
    starts = {each.started for each in runs.values() if each.open} or {
        max(each.started for each in runs.values())
    }
    return sorted(addon for addon, each in runs.items() if each.started in starts)


def state_of(rollout: Object) -> RolloutState:
    """Without it, each cluster's own record still says what is held, unproven and rejected there."""
    try:
        fields = json.loads(objects.annotations(rollout)[wire.STATE_ANNOTATION])
        runs = {addon: stored.load(Run(), each) for addon, each in fields["runs"].items()}
        return RolloutState(
            runs, str(fields["uid"]), fields["released"] is True and objects.is_deleting(rollout)
        )
    except (AttributeError, KeyError, TypeError, ValueError):
        return RolloutState()
