"""What an AddonRollout's spec means: its durations in seconds, and a last wave that takes every cluster."""

import dataclasses
import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

from addons.api import nulls, wire
from addons.api.rollouts import Amount, RolloutSpec, WindowSpec
from addons.core import objects, selectors
from addons.core.objects import Object
from addons.rollout import checks
from addons.rollout.checks import Check
from addons.rollout.windows import Window


class Wave(NamedTuple):
    name: str
    selector: Object
    max_updating: Amount = "10%"
    soak: float = 0
    approval: bool = False
    window: Window | None = None

    def closed_until(self, now: float) -> float:
        """0 if it has no window, or that is open."""
        return self.window.closed_until(now) if self.window else 0

    def slots(self, size: int) -> int:
        return max(1, _clusters(self.max_updating, size, math.ceil))


@dataclasses.dataclass(frozen=True)
class Policy:
    name: str
    # The last selects every cluster.
    waves: tuple[Wave, ...]
    settle: float
    timeout: float
    max_failures: Amount
    rolls_back: bool
    paused: bool
    cluster_selector: Object = dataclasses.field(default_factory=dict)
    namespace_selector: Object = dataclasses.field(default_factory=dict)
    # Empty for all.
    addons: tuple[str, ...] = ()
    checks: tuple[Check, ...] = ()
    stable_for: float = 0
    require_proof: bool = False

    def covers(self, addon: str) -> bool:
        return not self.addons or addon in self.addons

    def wave_of(self, labels: Mapping[str, str]) -> Wave:
        return next(wave for wave in self.waves if selectors.matches(wave.selector, labels))

    def checks_of(self, addon: str) -> list[Check]:
        return [each for each in self.checks if each.covers(addon)]

    def soak(self, wave: Wave, *, canary: bool) -> float:
        """A cluster that is the first to try a value soaks no less than the first wave would have."""
        return max(wave.soak, self.waves[0].soak) if canary else wave.soak

    def tolerates(self, size: int) -> int:
        return _clusters(self.max_failures, size, math.floor)


def of(rollout: Object) -> Policy:
    """The rollout must have its defaults."""
    # A blank selector is refused, and meanwhile holds every Cluster that it may mean.
    spec = RolloutSpec(nulls.stripped(rollout["spec"]))
    waves = [
        Wave(
            each.name,
            each.cluster_selector,
            each.max_updating,
            _seconds(each.soak),
            each.approval,
            window_of(each.window),
        )
        for each in spec.waves
    ]
    if all(wave.selector for wave in waves):
        waves.append(Wave(wire.LAST_WAVE, {}))
    return Policy(
        objects.name(rollout),
        tuple(waves),
        settle=_seconds(spec.settle),
        timeout=_seconds(spec.timeout),
        max_failures=spec.max_failures,
        rolls_back=spec.on_failure == "Rollback",
        paused=spec.paused,
        cluster_selector=spec.cluster_selector,
        namespace_selector=spec.namespace_selector,
        addons=tuple(spec.addons),
        checks=checks.of(spec),
        stable_for=_seconds(spec.stable_for),
        require_proof=spec.require_proof,
    )


def window_of(spec: WindowSpec) -> Window | None:
    return Window(spec.cron, _seconds(spec.duration), spec.time_zone) if spec else None


def _clusters(amount: Amount, size: int, rounded: Callable[[float], int]) -> int:
    return amount if isinstance(amount, int) else rounded(int(amount.removesuffix("%")) * size / 100)


def _seconds(duration: str) -> float:
    import durationpy

    return float(durationpy.from_str(duration).total_seconds())
