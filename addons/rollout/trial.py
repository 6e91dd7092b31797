"""Rule 4: whether a revision that has gone live is proven, has failed, or must be waited for."""

import datetime
from typing import NamedTuple

from addons.core import conditions, objects
from addons.fleet import family
from addons.fleet import wire as fleet_wire
from addons.fleet.delivery.gate import Case
from addons.fleet.delivery.revisions import Stored
from addons.fleet.wire import InstallReason
from addons.rollout import checks, views
from addons.rollout.policy import Policy, Wave

_SHORTEST_POLL, _LONGEST_POLL = 1, 15
# After a restart or a pause, a cluster whose time ran out meanwhile gets this long to show that it is well.
_LAST_CHANCE = 30
# Kubernetes' timestamps drop the fraction of a second.
_ROUNDING = 1
_UNMET = "a check does not hold: "


class Finding(NamedTuple):
    # What it lacks. Empty once it is proven.
    cause: str = ""
    failed: bool = False
    # Seconds after which to look again.
    again: float = 0


def judge(case: Case, live: Stored, since: float, policy: Policy, wave: Wave) -> Finding:
    reader = case.history.reader
    now, watched = reader.now.timestamp(), reader.age(("trial", live.revision.id, since))
    if case.installed and case.installed.reason == InstallReason.FAILED:
        return Finding(case.installed.message, failed=True)
    # What it had before needs no second soak.
    soak = 0 if live.record.returned else wave.soak
    arrived = _arrival(case, live)
    soaked = max(since, arrived or 0) + (soak + _ROUNDING if soak else 0)
    cause: str | None
    if arrived is None:
        cause = (
            case.installed.message
            if case.installed and not case.installed.holds
            else "its values are not written yet"
        )
    elif now < soaked:
        return Finding(f"it soaks until {objects.timestamp(soaked)}", again=soaked - now)
    else:
        cause = "" if live.record.returned else _checks(case, policy, since)
        cause = cause and _UNMET + cause
    if cause == "":
        return Finding()
    left = max(soaked + policy.timeout - now, min(policy.timeout, _LAST_CHANCE) - watched)
    if left <= 0 and cause:
        return Finding(f"timed out: {cause}", failed=True)
    poll = min(max((now - soaked) / 4, _SHORTEST_POLL), _LONGEST_POLL)
    return Finding(cause or _last_answer(case), again=max(min(poll, left), _SHORTEST_POLL))


def _last_answer(case: Case) -> str:
    """It stands until the next one, or the rollout's status would change at every poll."""
    history = case.history
    seat = views.SEATS.get(history.reader, family.place(history.addon.name, objects.key(history.cluster)))
    return seat.member.note if seat and seat.member.note.startswith(_UNMET) else "its checks are running"


def is_written(case: Case, live: Stored) -> bool:
    written, revision = case.history.written, live.revision
    return bool(written and (written.values, written.overlay) == (revision.values, revision.overlay))


def _arrival(case: Case, live: Stored) -> float | None:
    """When the revision reached the cluster. A status only ever makes that later."""
    history, installed = case.history, case.installed
    if not history.values or not is_written(case, live):
        return None
    if not installed or installed.reason == InstallReason.MANAGED_BY_NEIGHBOUR:
        time = objects.annotations(history.values).get(fleet_wire.CHANGED_AT_ANNOTATION)
    elif installed.holds and conditions.stands(case.config, installed):
        time = objects.dig(conditions.get(case.config["status"], installed.type), "lastTransitionTime")
    else:
        return None
    try:
        return min(datetime.datetime.fromisoformat(time or "").timestamp(), history.reader.now.timestamp())
    except ValueError:
        return 0


def _checks(case: Case, policy: Policy, since: float) -> str | None:
    """Empty if all hold, and None while there is no answer."""
    history = case.history
    covering = [check for check in policy.checks if check.covers(history.addon.name)]
    found = checks.health(covering, objects.key(history.cluster), since, history.reader)
    return None if found is None else found.cause
