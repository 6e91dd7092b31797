"""How a rollout reports: its status and its Events."""

import datetime
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from addons.api.wire import READY, ROLLOUT_VERDICTS, RolloutReason
from addons.core import conditions, objects
from addons.core.conditions import Condition
from addons.core.objects import Object
from addons.core.plan import Event, Plan
from addons.core.problems import NAMED, some
from addons.core.reader import Reader
from addons.rollout import approvals, metrics
from addons.rollout.members import ASIDE, VERIFYING, WAITING, Phase
from addons.rollout.progress import Progress
from addons.rollout.run import RolloutState, Run
from addons.rollout.tally import Tally


class RolloutResult(NamedTuple):
    """For the commands."""

    ready: Condition
    addons: list[Progress]


def counts(tally: Tally) -> dict[str, int]:
    failed = list(tally.members(Phase.FAILED))
    fixing = sum(not each.runs_a_failure for each in tally.members(Phase.FIXING))
    return {
        "clusters": tally.size(),
        "pending": tally.size(*WAITING, Phase.REJECTED) + sum(bool(each.state.pending) for each in failed),
        "updating": tally.size(*VERIFYING) + fixing,
        "proven": tally.size(Phase.PROVEN),
        "written": tally.size(Phase.WRITTEN),
        "failed": len(tally.failures),
        "rejected": tally.size(Phase.REJECTED) + sum(each.rejected for each in failed),
        "passedOver": tally.size(*ASIDE),
        "new": tally.size(Phase.NEW),
    }


def ready(found: Sequence[Progress], remark: str = "") -> Condition:
    if not found:
        return Condition(
            READY, True, RolloutReason.COMPLETE, f"None of its clusters has an addon that it governs.{remark}"
        )
    worst = min(found, key=lambda each: list(RolloutReason).index(each.reason))
    alike = [each.addon for each in found if (each.reason, each.message) == (worst.reason, worst.message)]
    return Condition(
        READY,
        worst.reason is RolloutReason.COMPLETE,
        worst.reason,
        f"{some(alike)}: {worst.message}.{remark}",
    )


def report(rollout: Object, reader: Reader, condition: Condition, found: Sequence[Progress]) -> Plan:
    return Plan(
        status=_status(rollout, reader.now, condition, found),
        samples=metrics.samples(rollout, condition, found),
        result=RolloutResult(condition, list(found)),
    )


def reported(rollout: Object) -> Object:
    """The stored Ready condition, if it is about this spec."""
    said = conditions.get(rollout.get("status"), READY) or {}
    return said if said.get("observedGeneration") == objects.generation(rollout) else {}


def only_counts_change(rollout: Object, planned: Plan) -> bool:
    def gist(status: Object | None) -> tuple[object, ...]:
        ready = conditions.get(status, READY) or {}
        return ready.get("reason"), ready.get("observedGeneration"), objects.dig(status, "wave")

    return gist(rollout.get("status")) == gist(planned.status) and RolloutReason.PROGRESSING in gist(
        planned.status
    )


def _status(
    rollout: Object, now: datetime.datetime, condition: Condition, found: Sequence[Progress]
) -> Object:
    awaiting = next((each for each in found if each.approval), None)
    front = awaiting or next((each for each in found if each.verdict.run.open), None)
    waves: list[Object] = []
    failures: list[Object] = []
    for each in found:
        for tally in each.tallies:
            waves.append({"addon": each.addon, "name": tally.wave.name, **counts(tally)})
            if tally is each.verdict.tally and each.approval:
                waves[-1]["approval"] = str(each.approval)
            if tally.closed_until and tally.needs_its_window:
                waves[-1]["opensAt"] = objects.timestamp(tally.closed_until)
        for member in each.failures:
            failures.append(
                {"addon": each.addon, "cluster": str(member.cluster), "cause": member.state.cause}
            )
    return ROLLOUT_VERDICTS.status(rollout, now, [condition]) | {
        "wave": (front.verdict.tally.wave.name if front and front.verdict.tally else None),
        "approval": _approval(rollout, found, awaiting) if awaiting else None,
        "waves": waves or None,
        "failures": failures[:NAMED] or None,
    }


def _approval(rollout: Object, found: Sequence[Progress], first: Progress) -> str:
    """What approves the first wave that waits for that, for every addon that waits there."""
    assert first.verdict.tally
    wave = first.verdict.tally.wave
    there = (each for each in found if each.verdict.tally and each.verdict.tally.wave == wave)
    return approvals.adding(rollout, wave.name, {each.addon: its for each in there if (its := each.approval)})


def events(
    rollout: Object, before: RolloutState, after: RolloutState, found: Sequence[Progress]
) -> Iterator[Event]:
    for addon, new in after.runs.items():
        old = before.runs.get(addon, Run())
        if new.started != old.started:
            yield Event(rollout, "RunStarted", f"{addon}: a run has started", normal=True)
        if new.wave and new.wave != old.wave:
            yield Event(rollout, "WaveReached", f"{addon}: the run has reached wave {new.wave}", normal=True)
        if new.last_halt > old.last_halt:
            cause = next((each.message for each in found if each.addon == addon), "rolling back, as asked")
            yield Event(rollout, RolloutReason.HALTED, f"{addon}: {cause}")
        if old.open and not new.open:
            yield Event(rollout, "RunEnded", f"{addon}: the run has ended", normal=True)
