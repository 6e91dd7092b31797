"""What is watched for rollouts, and the boards on which their controllers tell each other things."""

import dataclasses
from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from addons.api import nulls, wire
from addons.core import boards, objects
from addons.core.objects import CLUSTER, CRD, SECRET, Key, Object
from addons.core.reader import Reader
from addons.core.views import View
from addons.rollout import policy, run
from addons.rollout.changes import Changes
from addons.rollout.members import Member
from addons.rollout.policy import Policy
from addons.rollout.run import Run
from addons.rollout.verification import Seen
from addons.targets import selection
from addons.targets.views import is_available

_ANNOTATIONS = (wire.STATE_ANNOTATION, wire.RESUME_ANNOTATION, wire.UNDO_ANNOTATION)
# In a cached object: what its view has worked out.
_FACTS = "facts"


def _whole(obj: Object) -> Object:
    approvals = (key for key in objects.annotations(obj) if key.startswith(wire.APPROVAL_PREFIX))
    kept = objects.trim(obj, "generation", "finalizers", annotation_keys=(*_ANNOTATIONS, *approvals))
    return kept | {"spec": nulls.spec_as_written(obj, wire.ROLLOUT)} | objects.pick(obj, ["status"])


class RolloutFacts(NamedTuple):
    """What an object of `POLICIES` holds."""

    policy: Policy
    # It has its finalizer, which alone can take its mark off a cluster again.
    may_mark: bool
    # It is being deleted on purpose.
    released: bool
    # By addon. None until it has learnt them from its clusters.
    failed_changes: dict[str, Changes] | None
    # The addons whose runs have halted.
    halted: set[str]

    @staticmethod
    def of(kept: Object) -> "RolloutFacts":
        facts: RolloutFacts = kept[_FACTS]
        return facts


class ClusterFacts(NamedTuple):
    """What an object of `CLUSTERS` holds."""

    available: bool = False
    # It is paused, exempt, or being deleted.
    aside: bool = False
    # Seconds since the epoch. 0 for one that is only in a file.
    created: float = 0

    @staticmethod
    def of(kept: Object) -> "ClusterFacts":
        facts: ClusterFacts = kept[_FACTS]
        return facts


def _policy(obj: Object) -> Object:
    state = run.state_of(obj)
    failed = {addon: each.failed_changes for addon, each in state.runs.items() if each.failed_changes}
    facts = RolloutFacts(
        policy.of(obj),
        may_mark=wire.ROLLOUT_FINALIZER in objects.finalizers(obj),
        released=state.released,
        failed_changes=failed if state.uid else None,
        halted={addon for addon, each in state.runs.items() if each.halted},
    )
    return objects.trim(obj) | {_FACTS: facts}


def _runs(obj: Object) -> Object:
    # Each new wave would otherwise have every cluster reconciled.
    runs = {addon: dataclasses.replace(each, wave="") for addon, each in run.state_of(obj).runs.items()}
    return objects.trim(obj) | {_FACTS: runs}


def _rollouts(keep: Callable[[Object], Object]) -> View:
    return View(wire.ROLLOUT, keep, optional_crd=wire.ROLLOUT.crd_name, all_or_none=True)


def _cluster(obj: Object) -> Object:
    annotations = objects.annotations(obj)
    paused = objects.dig(obj, "spec", "paused") or wire.PAUSED_ANNOTATION in annotations
    exempt = annotations.get(wire.ROLLOUT_ANNOTATION) in (wire.SKIP, wire.IMMEDIATE)
    facts = ClusterFacts(
        available=is_available(obj),
        aside=bool(paused or exempt or objects.is_deleting(obj)),
        created=objects.seconds(obj["metadata"].get("creationTimestamp")),
    )
    return objects.trim(obj, "labels") | {_FACTS: facts}


# They share one watch. Each controller has the view that changes only when it must act.
ROLLOUTS, POLICIES, RUNS = _rollouts(_whole), _rollouts(_policy), _rollouts(_runs)
# These two are asked about when needed, and never watched.
SECRET_AGES = View(SECRET, lambda obj: objects.trim(obj, "creationTimestamp"), metadata_only=True)
ROLLOUT_CRD = View(CRD, name=wire.ROLLOUT.crd_name, metadata_only=True)
# A fleet with no rollout does not watch the status of its Clusters.
CLUSTERS = View(
    CLUSTER, _cluster, indexes=(selection.by_namespace, selection.by_label), sharded=True, after=(POLICIES,)
)


def run_of(rollout: str, addon: str, reader: Reader) -> Run:
    return objects.dig(reader.get(RUNS, Key("", rollout)), _FACTS, addon) or Run()


def changed_runs(old: Object, new: Object) -> set[str]:
    """The addons whose runs differ between two objects of `RUNS`."""
    before, after = old[_FACTS], new[_FACTS]
    return {addon for addon in before | after if before.get(addon) != after.get(addon)}


class MemberStatus(NamedTuple):
    """A member, and where it belongs."""

    rollout: str
    addon: str
    wave: str
    member: Member
    # Other rollouts that select it.
    rivals: tuple[str, ...] = ()
    # The names of the Secrets and ConfigMaps that it refers to.
    references: frozenset[str] = frozenset()
    seen: Seen = Seen()


class Promotion(NamedTuple):
    """Leave to take the revision that has been pending since then."""

    pending: str
    pending_since: float
    canary: bool = False


def _places(entry: MemberStatus) -> Iterator[Hashable]:
    yield entry.rollout
    yield from (("rival", name) for name in entry.rivals)
    yield entry.rollout, entry.addon
    yield entry.rollout, entry.addon, entry.wave, entry.member.phase


MEMBERS: boards.Board[MemberStatus] = boards.Board("MemberStatus", _places)
PROMOTIONS: boards.Board[Promotion] = boards.Board("Promotion")
