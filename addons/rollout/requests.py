"""What a person may ask of a rollout, each as a merge patch. They read nothing but the AddonRollout."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from addons.api import wire
from addons.api.rollouts import RolloutSpec
from addons.api.wire import RolloutReason
from addons.core import objects
from addons.core.objects import Object
from addons.core.problems import UserError
from addons.rollout import approvals, run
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


def approve(rollout: Object) -> RolloutRequest:
    """The status's value covers only what was pending when it was written, so a late one does no harm."""
    _require_no_undo(rollout)
    said, status = reported(rollout), rollout.get("status") or {}
    if not said:
        raise _refusal(rollout, "the controller has yet to report on this spec; try again shortly")
    wave, value = status.get("wave"), status.get("approval")
    runs = run.state_of(rollout).runs.values()
    if not (
        wave
        and value
        and any(each.open and each.approvals_from < approvals.parsed(value).until for each in runs)
    ):
        raise _refusal(rollout, f"no wave is waiting for approval; the controller last said {said['reason']}")
    if objects.annotations(rollout).get(wire.APPROVAL_PREFIX + wave) == value:
        raise _refusal(rollout, f"wave {wave} is already approved")
    return RolloutRequest(_annotating(wire.APPROVAL_PREFIX + wave, value), f"wave {wave} approved")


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
