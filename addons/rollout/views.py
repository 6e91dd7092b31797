"""What is watched for rollouts, and the boards on which their controllers tell each other things."""

import dataclasses
from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from addons.core import boards, objects
from addons.core.objects import CRD, Object
from addons.core.views import View
from addons.rollout import policy, run, wire
from addons.rollout.members import Member

_ANNOTATIONS = (wire.STATE_ANNOTATION, wire.RESUME_ANNOTATION, wire.UNDO_ANNOTATION)


def _whole(obj: Object) -> Object:
    approvals = (key for key in objects.annotations(obj) if key.startswith(wire.APPROVAL_PREFIX))
    kept = objects.trim(obj, "generation", "finalizers", annotation_keys=(*_ANNOTATIONS, *approvals))
    return kept | objects.pick(obj, ("spec", "status"))


def _policy(obj: Object) -> Object:
    ready = wire.FINALIZER in objects.finalizers(obj)
    return objects.trim(obj) | {
        "policy": policy.of(obj),
        "marks": ready,
        "released": run.state_of(obj).released,
    }


def _runs(obj: Object) -> Object:
    # Each new wave would otherwise have every cluster reconciled.
    runs = {addon: dataclasses.replace(each, wave="") for addon, each in run.state_of(obj).runs.items()}
    return objects.trim(obj) | {"runs": runs}


def _rollouts(keep: Callable[[Object], Object]) -> View:
    return View(wire.ROLLOUT, keep, optional_crd=wire.ROLLOUT.crd_name, optional_rights=True)


# They share one watch. Each controller has the view that changes only when it must act.
ROLLOUTS, POLICIES, RUNS = _rollouts(_whole), _rollouts(_policy), _rollouts(_runs)
# It is asked about when needed, and never watched.
ROLLOUT_CRD = View(CRD, name=wire.ROLLOUT.crd_name, metadata_only=True)


class Seat(NamedTuple):
    """A member, and where it belongs."""

    rollout: str
    addon: str
    wave: str
    member: Member
    # Other rollouts that select it.
    rivals: tuple[str, ...] = ()
    # The names of the Secrets and ConfigMaps that it refers to.
    references: frozenset[str] = frozenset()


class Permit(NamedTuple):
    """Leave to take the revision that has been pending since then, or with `back` to return."""

    pending: str
    pending_since: float
    back: bool = False


def _places(seat: Seat) -> Iterator[Hashable]:
    yield seat.rollout
    yield from (("rival", name) for name in seat.rivals)
    yield from ((seat.rollout, seat.addon, seat.wave, group) for group in seat.member.groups)


SEATS: boards.Board[Seat] = boards.Board("Seat", _places)
PERMITS: boards.Board[Permit] = boards.Board("Permit")
