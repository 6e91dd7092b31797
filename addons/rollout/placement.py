"""Which rollout governs a Cluster. In any doubt, it stays held."""

from typing import NamedTuple

from addons.api import wire
from addons.core import objects
from addons.core.objects import Object
from addons.core.reader import Reader
from addons.delivery.observed import Observed
from addons.rollout import migration, views
from addons.rollout.changes import Changes
from addons.rollout.member_state import MemberState
from addons.rollout.policy import Policy, Wave
from addons.rollout.views import RolloutFacts
from addons.targets import profiles
from addons.targets.target import Target


class Place(NamedTuple):
    # None if the rollout is missing, or cannot be read.
    policy: Policy | None
    wave: Wave | None
    # Why the cluster cannot advance, if so.
    doubt: str = ""
    rivals: tuple[str, ...] = ()
    # Whether the cluster may be marked as the rollout's. Only its finalizer can take a mark off again.
    may_mark: bool = False
    # Its rollout was deleted on purpose, so it is held only while a change waits.
    released: bool = False
    # The changes that have failed on any cluster. None until the rollout has learnt that from its clusters.
    failed_changes: Changes | None = ()
    halted: bool = False

    def __str__(self) -> str:
        return (
            f"{wire.ROLLOUT.name} {self.policy.name}, wave {self.wave.name}"
            if self.policy and self.wave
            else ""
        )


def state_in(observed: Observed) -> MemberState:
    return migration.state_of(observed.stored[0]) if observed.stored else MemberState()


def is_skipped(obj: Object) -> bool:
    """Of a Cluster or a config."""
    return bool(obj) and objects.annotations(obj).get(wire.ROLLOUT_ANNOTATION) == wire.SKIP


def skipped_by(target: Target) -> str:
    """Which object has that annotation, in words, if either does."""
    holder = (
        "the Cluster" if is_skipped(target.cluster) else "its config" if is_skipped(target.config) else ""
    )
    return holder and f"{holder} has the annotation {wire.ROLLOUT_ANNOTATION}={wire.SKIP}"


def of(observed: Observed) -> Place | None:
    addon, cluster, reader = observed.addon, observed.cluster, observed.reader
    state = state_in(observed)
    holder = state.rollout
    # What a command's user may not list says nothing of the controller. Then only the cluster's mark counts.
    if not (holder or reader.all(views.POLICIES)):
        return None
    is_immediate = objects.annotations(cluster).get(wire.ROLLOUT_ANNOTATION) == wire.IMMEDIATE
    if is_immediate or addon.neighbour.is_present(reader):
        return None
    if reader.is_forbidden(views.POLICIES):
        return Place(None, None, f"you may not list {wire.ROLLOUT.name}s")
    rollouts = {objects.name(each): RolloutFacts.of(each) for each in reader.all(views.POLICIES)}
    names = sorted(name for name, each in rollouts.items() if _selects(each, addon.name, cluster, reader))
    if names:
        first = rollouts[names[0]]
        return Place(
            first.policy,
            first.policy.wave_of(objects.labels(cluster)),
            rivals=tuple(names[1:]),
            may_mark=first.may_mark,
            failed_changes=None if first.failed_changes is None else first.failed_changes.get(addon.name, ()),
            halted=addon.name in first.halted,
        )
    if not holder:
        return None
    exempt = f"annotate the Cluster {wire.ROLLOUT_ANNOTATION}={wire.IMMEDIATE}"
    if state.orphaned or (holder in rollouts and rollouts[holder].released):
        cure = f"Revert the change, create another rollout, or {exempt}"
        return Place(None, None, f"its {wire.ROLLOUT.name}, {holder}, was deleted. {cure}", released=True)
    cure = f"Bring that back, or {exempt}"
    if holder not in rollouts:
        return Place(None, None, f"its {wire.ROLLOUT.name}, {holder}, is missing. {cure}")
    policy = rollouts[holder].policy
    return Place(policy, policy.wave_of(objects.labels(cluster)), f"it no longer selects the Cluster. {cure}")


def _selects(rollout: RolloutFacts, addon: str, cluster: Object, reader: Reader) -> bool:
    policy = rollout.policy
    if rollout.released or not policy.covers(addon):
        return False
    return profiles.match(policy.cluster_selector, policy.namespace_selector, cluster, reader)
