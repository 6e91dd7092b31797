"""What a person may ask of a rollout, each as a merge patch, and what that does to its state."""

import dataclasses
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from addons.api import wire
from addons.api.rollouts import RolloutSpec
from addons.api.wire import RolloutReason
from addons.core import objects
from addons.core.objects import Object
from addons.core.problems import UserError
from addons.rollout import approvals, run
from addons.rollout.approvals import Approval
from addons.rollout.run import RolloutState
from addons.rollout.status import reported


class RolloutRequest(NamedTuple):
    patch: Object
    # What to tell the user once it is written.
    done: str


def pause(rollout: Object) -> RolloutRequest:
    if RolloutSpec.of(rollout).paused:
        raise _refusal(rollout, "it is already paused")
    return RolloutRequest({"spec": {"paused": True}}, "paused")


def resume(rollout: Object) -> RolloutRequest:
    _require_no_undo(rollout)
    state, asked = run.state_of(rollout), wire.RESUME_ANNOTATION in objects.annotations(rollout)
    # Some rejections are known only to the clusters, and show in the status.
    stuck = reported(rollout).get("reason") == RolloutReason.HALTED
    rejects = stuck or any(each.halted or each.failed_changes for each in state.runs.values())
    moved = state.uid not in ("", objects.uid(rollout))
    patch = _annotating(wire.RESUME_ANNOTATION, "true") if (rejects or moved) and not asked else {}
    if RolloutSpec.of(rollout).paused:
        patch["spec"] = {"paused": False}
    if not patch and asked:
        raise _refusal(rollout, "the controller has yet to take up an earlier resume")
    if not patch:
        raise _refusal(rollout, "there is nothing to resume: it is neither paused nor halted")
    return RolloutRequest(patch, "resumed" + ("; rejected revisions get another try" if rejects else ""))


def approve(rollout: Object, named: Collection[str] = ()) -> RolloutRequest:
    """Unless some addons are named: all that wait in `status.wave`.

    The status's values cover only what was pending when they were written, so a late one does no harm.
    """
    _require_no_undo(rollout)
    if not (said := reported(rollout)):
        raise _refusal(rollout, "the controller has yet to report on this spec; try again shortly")
    waiting = list(_awaiting_approval(rollout))
    if not waiting:
        raise _refusal(rollout, f"no wave is waiting for approval; the controller last said {said['reason']}")
    for name in sorted(set(named) - {each.addon for each in waiting}):
        others = ", ".join(each.addon for each in waiting)
        raise _refusal(rollout, f"{name!r} is not waiting for approval; these are: {others}")
    front = rollout["status"].get("wave")
    chosen = [each for each in waiting if (each.addon in named if named else each.wave == front)]
    waiting = [
        each for each in waiting if approvals.recorded(rollout, each.wave, each.addon) != each.approval
    ]
    if not (chosen := [each for each in chosen if each in waiting]):
        raise _refusal(rollout, f"{', '.join(named) or f'wave {front}'} is already approved")
    by_wave: dict[str, dict[str, Approval]] = {}
    for each in chosen:
        by_wave.setdefault(each.wave, {})[each.addon] = each.approval
    written = {
        wire.APPROVAL_PREFIX + wave: approvals.adding(rollout, wave, its) for wave, its in by_wave.items()
    }
    lines = [f"wave {', '.join(by_wave)} approved", *(f"  releases {each}" for each in chosen)]
    lines += (f"  still waiting: {each}" for each in waiting if each not in chosen)
    return RolloutRequest({"metadata": {"annotations": written}}, "\n".join(lines))


class _Awaiting(NamedTuple):
    addon: str
    wave: str
    approval: Approval
    clusters: int
    opens_at: str

    def __str__(self) -> str:
        text = f"{self.addon} to {self.clusters} cluster{'s' * (self.clusters != 1)} of wave {self.wave}"
        text += ", though no canary has tried it" * self.approval.untried
        return f"{text}, once its window opens at {self.opens_at}" if self.opens_at else text


def _awaiting_approval(rollout: Object) -> Iterator[_Awaiting]:
    runs = run.state_of(rollout).runs
    for each in rollout["status"].get("waves", ()):
        approval, its = approvals.parsed(each.get("approval", "")), runs.get(each["addon"], run.Run())
        if its.open and its.approvals_from < approval.until:
            clusters = each["pending"] - each["rejected"]
            yield _Awaiting(each["addon"], each["name"], approval, clusters, each.get("opensAt", ""))


def undo(rollout: Object, named: Collection[str], changed: Callable[[list[str]], bool]) -> RolloutRequest:
    """`changed` tells whether some cluster may still have what those addons' last runs gave it."""
    _require_no_undo(rollout)
    addons, state = run.to_undo(rollout, named), run.state_of(rollout)
    for name in sorted(set(named) - set(addons)):
        raise _refusal(rollout, f"there is nothing to undo: {name!r} has had no run")
    runs = [state.runs[addon] for addon in addons]
    if not runs:
        raise _refusal(rollout, "there is nothing to undo: it has had no run")
    if all(each.rolling_back for each in runs):
        raise _refusal(rollout, "there is nothing to undo: its run is already being rolled back, or has been")
    current = any(each.open for each in runs)
    if not current and not changed(addons):
        raise _refusal(rollout, "there is nothing to undo: no cluster still has a change from its last run")
    done = f"asked to roll back the {'current' if current else 'last'} run of {', '.join(addons)}"
    return RolloutRequest(_annotating(wire.UNDO_ANNOTATION, ",".join(addons)), done)


def _require_no_undo(rollout: Object) -> None:
    if wire.UNDO_ANNOTATION in objects.annotations(rollout):
        raise _refusal(rollout, "the controller has yet to take up an earlier undo")


def _annotating(key: str, value: str) -> Object:
    return {"metadata": {"annotations": {key: value}}}


def _refusal(rollout: Object, cause: str) -> UserError:
    return UserError(f"{objects.title(rollout)}: {cause}")


def undo_names(rollout: Object) -> set[str]:
    value = objects.annotations(rollout).get(wire.UNDO_ANNOTATION, "")
    return set() if value in ("", "true") else set(value.split(","))


def applied(rollout: Object, state: RolloutState, now: float) -> RolloutState:
    """The state, once the controller has acted on a request to undo or to resume."""
    asked = objects.annotations(rollout)
    if wire.UNDO_ANNOTATION in asked:
        addons = run.to_undo(rollout, undo_names(rollout))
        runs = {addon: state.runs[addon].halt(now, roll_back=True) for addon in addons}
        return dataclasses.replace(state, runs={**state.runs, **runs})
    if wire.RESUME_ANNOTATION in asked:
        runs = {addon: each.resumed(now) for addon, each in state.runs.items()}
        return dataclasses.replace(state, runs=runs, uid=state.uid and (objects.uid(rollout) or ""))
    return state
