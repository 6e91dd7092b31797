"""Which clusters a rollout holds, and why."""

from collections.abc import Sequence
from typing import NamedTuple

from addons.api.wire import Reason
from addons.controllers import family
from addons.core import objects
from addons.core.objects import Key
from addons.core.snapshot import Snapshot
from addons.delivery.gate import Case, Choice, Gate
from addons.delivery.observed import Observed
from addons.preview import forecast
from addons.preview.forecast import Outlook
from addons.rollout import placement, views, wire
from addons.rollout.gate import RolloutGate
from addons.targets.addon import Addon


class UsersGate(RolloutGate):
    """What the user may not read says nothing of the controller. Then only a cluster's own mark counts."""

    waits_for_state = False

    def choose(self, case: Case) -> Choice:
        if not case.observed.reader.is_forbidden(views.POLICIES):
            return super().choose(case)
        holder = placement.marks_in(case.observed).rollout
        if not holder:
            return Gate.choose(self, case)
        choice = super().choose(case)
        if not choice.hold or not case.wanted:
            return choice
        return choice._replace(hold=f"revision {case.wanted.id} is held by {wire.ROLLOUT.name} {holder}")


class Hold(NamedTuple):
    rollout: str
    # None if the rollout is missing, or may not be read.
    wave: str | None
    cause: str
    # Whether the rollout can admit it. If not, `cause` says all that there is to say.
    in_turn: bool


def of(outlook: Outlook, snapshot: Snapshot) -> Hold | None:
    delivery = outlook.result.delivery if outlook.result else None
    cluster = snapshot.get(outlook.addon.views.clusters, outlook.cluster) if outlook.cluster else None
    if outlook.reason != Reason.HELD or not delivery or not cluster:
        return None
    observed, cause = Observed(outlook.addon, cluster, snapshot), delivery.choice.hold
    place = placement.of(observed)
    if not place or not place.policy or not place.wave:
        return Hold(placement.marks_in(observed).rollout, None, cause, in_turn=False)
    if skipped := objects.annotations(cluster).get(wire.CLUSTER_ANNOTATION) == wire.SKIP:
        cause += f": the Cluster has the annotation {wire.CLUSTER_ANNOTATION}={wire.SKIP}"
    return Hold(place.policy.name, place.wave.name, cause, in_turn=not (place.doubt or skipped))


def holds(addons: Sequence[Addon], snapshot: Snapshot) -> dict[tuple[Addon, Key], Hold]:
    if not _may_hold(addons, snapshot):
        return {}
    gated = forecast.forecast(addons, snapshot.copy(), gate=UsersGate())
    outlooks = {(each.addon, each.cluster): each for each in gated.configs if each.reason == Reason.HELD}
    found = gated.snapshot.evaluate(lambda key: of(outlooks[key], gated.snapshot), outlooks)
    return {(addon, key): hold for (addon, key), hold in found.items() if key and hold}


def _may_hold(addons: Sequence[Addon], snapshot: Snapshot) -> bool:
    """A fleet with no rollout is not rendered twice."""
    return bool(snapshot.all(views.POLICIES)) or any(
        placement.marks_in(Observed(addon, cluster, snapshot)).rollout
        for addon in family.members(addons, snapshot)
        for cluster in snapshot.all(addon.views.clusters)
    )
