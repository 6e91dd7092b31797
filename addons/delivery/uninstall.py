"""Carries out `state: Absent`, the one way in which a workload is ever uninstalled.

An installer's object may go without its workload, as in a move. So its absence is proof only if the record
says that it was deleted in a way that uninstalls.
"""

import dataclasses
from typing import NamedTuple

from addons.api.wire import UNFINISHED, InstallReason
from addons.core import objects
from addons.core.plan import Write
from addons.delivery.installer import InstallState, Reported
from addons.delivery.observed import Observed
from addons.delivery.revisions import ABSENT, DONE, NOTHING, Record, Stored

_UNINSTALLED = InstallState(InstallReason.UNINSTALLED, "its release has been uninstalled")
_NEVER_INSTALLED = InstallState(InstallReason.UNINSTALLED, "nothing of ours is installed")


class Step(NamedTuple):
    state: InstallState
    # It must be stored before the writes are made.
    record: Record | None
    writes: tuple[Write, ...] = ()


def step(observed: Observed, record: Record | None) -> Step:
    """The next one, for a Cluster whose live revision is `ABSENT`."""
    addon, uid = observed.addon, objects.uid(observed.cluster) or ""
    if not record:
        return Step(_NEVER_INSTALLED, None)
    if record.uninstall == DONE and not observed.installs:
        return Step(_UNINSTALLED, record)
    last = previous(observed)
    request = last.revision.install if last else None
    for installer in addon.installers:
        concerned = isinstance(request, installer.installs) or observed.installs.keys() & {*installer.written}
        if concerned and (found := installer.uninstall(observed, last)):
            committed = dataclasses.replace(record, uninstall=uid if found.is_committed else "")
            return Step(found.state, committed, tuple(found.writes))
    if record.uninstall == uid:
        return Step(_UNINSTALLED, dataclasses.replace(record, uninstall=DONE))
    if not (last and request):
        return Step(_NEVER_INSTALLED, record)
    # The workload may still run, and only such an object can remove it.
    installer = addon.installer_for(request)
    state = installer.state(observed, *last, Reported())
    if state.reason in UNFINISHED:
        cause = f"revision {last.revision.id} is taken up again, so that it can be uninstalled"
        state = InstallState(InstallReason.UNINSTALLING, cause)
    writes = installer.writes(observed, *last)
    return Step(state, dataclasses.replace(record, uninstall=""), tuple(writes))


def previous(observed: Observed) -> Stored | None:
    """What was live before `ABSENT`."""
    return next((each for each in observed.stored if each.revision != ABSENT), None)


def has_had_something(observed: Observed) -> bool:
    stored = any(each.revision != NOTHING for each in observed.stored)
    return stored or bool(observed.values or observed.installs)


def has_nothing(observed: Observed) -> bool:
    """Whether the addon has gone from the Cluster, or was never there."""
    live = observed.live
    if not live or live.revision != ABSENT:
        return not has_had_something(observed)
    return not observed.values and step(observed, live.record).state.reason is InstallReason.UNINSTALLED
