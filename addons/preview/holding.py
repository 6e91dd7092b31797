"""Which clusters a rollout holds, and why."""

import dataclasses
from collections.abc import Sequence

from addons.api import wire
from addons.api.wire import Reason
from addons.core.objects import Key
from addons.core.snapshot import Snapshot
from addons.delivery.gate import Case, Choice
from addons.delivery.observed import Observed
from addons.preview import forecast
from addons.preview.forecast import Outlook
from addons.rollout import choosing, placement, views
from addons.rollout.choosing import RolloutHold
from addons.rollout.gate import RolloutGate
from addons.targets.addon import Addon, addons_in_use
from addons.targets.model import ConfigModel


class UsersGate(RolloutGate):
    """What the user may not read says nothing of the controller. Then only a cluster's own mark counts."""

    def decide(self, case: Case, choice: Choice) -> Choice:
        observed = case.observed
        if observed.reader.is_forbidden(views.POLICIES) and not placement.state_in(observed).rollout:
            return choice
        return super().decide(case._replace(leading=False), choice)

    def _choose(self, case: Case) -> Choice:
        choice = choosing.choose(case, waits_for_state=False)
        if not (choice.hold and case.wanted and case.observed.reader.is_forbidden(views.POLICIES)):
            return choice
        holder = placement.state_in(case.observed).rollout
        cause = f"revision {case.wanted.id} is held by {wire.ROLLOUT.name} {holder}"
        return choice._replace(hold=dataclasses.replace(choice.hold, cause=cause))


def of(outlook: Outlook, snapshot: Snapshot) -> RolloutHold | None:
    delivery = outlook.result.delivery if outlook.result else None
    hold = delivery.choice.hold if delivery else None
    cluster = snapshot.get(outlook.addon.views.clusters, outlook.cluster) if outlook.cluster else None
    if not isinstance(hold, RolloutHold) or not cluster:
        return None
    if hold.wave and placement.is_skipped(cluster):
        cause = f"{hold.cause}: the Cluster has the annotation {wire.ROLLOUT_ANNOTATION}={wire.SKIP}"
        return dataclasses.replace(hold, cause=cause)
    return hold


def holds(models: Sequence[ConfigModel], snapshot: Snapshot) -> dict[tuple[Addon, Key], RolloutHold]:
    if not _may_hold(models, snapshot):
        return {}
    gated = forecast.forecast(models, snapshot.copy(), gate=UsersGate())
    outlooks = {(each.addon, each.cluster): each for each in gated.configs if each.reason == Reason.HELD}
    found = gated.snapshot.evaluate(lambda key: of(outlooks[key], gated.snapshot), outlooks)
    return {(addon, key): hold for (addon, key), hold in found.items() if key and hold}


def _may_hold(models: Sequence[ConfigModel], snapshot: Snapshot) -> bool:
    """A fleet with no rollout is not rendered twice."""
    return bool(snapshot.all(views.POLICIES)) or any(
        placement.state_in(Observed(addon, cluster, snapshot)).rollout
        for addon in addons_in_use(models, snapshot)
        for cluster in snapshot.all(addon.views.clusters)
    )
