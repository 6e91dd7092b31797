"""When a change of values must wait, because what it was planned from may be about to change again."""

from collections.abc import Iterable

from addons.api import wire
from addons.api.configs import ConfigStatus
from addons.core import conditions, objects
from addons.core.objects import Object
from addons.core.plan import Write
from addons.core.reader import Reader
from addons.core.views import View
from addons.delivery.observed import Observed
from addons.targets.addon import Addon
from addons.targets.rendering import Rendering
from addons.targets.target import Target

# `kubectl delete --all` goes one object at a time, and no state on the way is one that anybody wants.
_BURST_SECONDS = 3
# A neighbour's patch names no version, so one for an earlier edit could land on top of ours.
_NEIGHBOUR_SECONDS = 2
# Facts that were first asked about this close together began at once.
_AT_ONCE_SECONDS = 0.5


def for_removals(view: View, reader: Reader) -> float:
    """Seconds until a burst of deletions counts as over."""
    return max(0, _BURST_SECONDS - reader.since_removal(view))


def alters(observed: Observed, writes: Iterable[Write]) -> bool:
    """Whether they change what a Cluster has. Its first values, and labels and owners, need never wait."""

    def content(obj: Object | None) -> Object | None:
        return obj and objects.pick(obj, ("data", "spec"))

    return any(
        content(write.before) != content(write.after) for write in writes if write.before or observed.values
    )


def for_values(target: Target, rendering: Rendering, *, pending: bool = True) -> float:
    """Seconds to leave a Cluster's Secrets and install alone, if a change to them is `pending`.

    Ask at every reconcile, so that repairs need not wait.
    """
    addon, config, reader = target.addon, target.config, target.reader
    # Twice as long for profiles, so that a generated config has followed them by then.
    for_profiles = 2 * _BURST_SECONDS - reader.since_removal(addon.views.profiles)
    burst = max(for_removals(addon.views.configs, reader), for_profiles)
    seconds = burst if _is_heir(target, waiting=pending and burst > 0) else 0
    if target.inherits:
        seconds = max(seconds, for_removals(addon.views.profiles, reader))
    if addon.neighbour.is_present(reader) and addon.neighbour.renders(config):
        edit = objects.uid(config), objects.generation(config), hash(rendering.values)
        seconds = max(seconds, _NEIGHBOUR_SECONDS - reader.age(edit))
    return seconds if pending else 0


def _is_heir(target: Target, *, waiting: bool) -> bool:
    """Whether it takes over from a config that has gone, and so may be the next to go."""
    reader = target.reader
    if target.addon.neighbour.is_present(reader):
        # Its CRD keeps no condition. An heir is one whose change has waited for as long as it has won.
        uid = objects.uid(target.config)
        won = reader.age(("won", uid))
        return waiting and won - reader.age(("waiting", uid)) < _AT_ONCE_SECONDS
    status = ConfigStatus.of(target.config)
    lost = objects.dig(conditions.get(status.raw, wire.READY), "reason") == wire.Reason.CONFLICT
    return lost or (target.has_copy and status.secret_ref is None)


def crd_going(addon: Addon, reader: Reader, *, live: bool = False) -> str | None:
    """Deleting a CRD deletes its objects one by one, which is nobody's wish for any cluster."""
    for view in addon.views.crds:
        for crd in reader.live_list(view) if live else reader.all(view):
            if objects.is_deleting(crd):
                return f"the CRD {objects.name(crd)} is being deleted"
    return None
