"""Whether a revision that has gone live is proven, has failed, or must be waited for."""

from collections.abc import Hashable
from typing import NamedTuple

from addons.api import wire
from addons.api.wire import InstallReason
from addons.core import objects
from addons.delivery.gate import Case
from addons.delivery.installer import Reported, is_finished
from addons.delivery.revisions import ABSENT, Stored
from addons.rollout import checks
from addons.rollout.checks import Health
from addons.rollout.member_state import MemberState
from addons.rollout.policy import Policy, Wave

_SHORTEST_POLL, _LONGEST_POLL = 1, 15
_LOOKS_WHILE_STABLE = 10
# After a restart or a pause, a cluster whose time ran out meanwhile gets this long to show that it is well.
_LAST_CHANCE = 30
# Kubernetes' timestamps drop the fraction of a second.
_ROUNDING = 1


class Seen(NamedTuple):
    """What one verification has found so far. It is kept in memory, so a restart proves nothing."""

    verifying_since: float = 0
    # When the installer was last busy with an earlier revision.
    busy_until: float = 0
    # Since when every check has held, and their `Health.transitions` then.
    stable_since: float = 0
    transitions: Hashable = ()
    # Why they last did not.
    unmet: str = ""


class Judgement(NamedTuple):
    """How one verification stands."""

    # What it lacks, or why it has failed.
    cause: str = ""
    proven: bool = False
    failed: bool = False
    # Seconds after which to look again.
    again: float = 0
    # It had neither an install nor a check to prove it.
    only_written: bool = False
    seen: Seen = Seen()
    # A command's flags or rights hide its install.
    unseen_install: bool = False


def judge(case: Case, live: Stored, state: MemberState, policy: Policy, wave: Wave, seen: Seen) -> Judgement:
    observed, reader = case.observed, case.observed.reader
    now, watched = (
        reader.now.timestamp(),
        reader.age(("verification", live.revision.id, state.verifying_since)),
    )
    if case.installed and case.installed.reason == InstallReason.FAILED:
        return Judgement(case.installed.message, failed=True)
    seen = seen if seen.verifying_since == state.verifying_since else Seen(state.verifying_since)
    seen = seen._replace(busy_until=now) if case.busy else seen

    # What it had before needs no second soak, and no check.
    asked = () if live.record.returned else policy.checks_of(observed.addon.name)
    if live.revision == ABSENT:
        # What those look at has just been removed.
        asked = [each for each in asked if not each.is_workload]
    soak = 0 if live.record.returned else policy.soak(wave, canary=state.canary)
    stable_for = policy.stable_for if asked else 0
    delivered_at = _delivered_at(case, live)
    start = max(state.verifying_since, seen.busy_until, delivered_at or 0)
    soaked = start + soak + _ROUNDING if soak else start
    due = max(soaked, start + stable_for)
    left = max(due + policy.timeout - now, min(policy.timeout, _LAST_CHANCE) - watched)
    poll = min(max((now - due) / 4, stable_for / _LOOKS_WHILE_STABLE, _SHORTEST_POLL), _LONGEST_POLL)

    def lacking(cause: str, seen: Seen) -> Judgement:
        if left <= 0:
            return Judgement(f"timed out: {cause}", failed=True)
        return Judgement(cause, again=max(min(poll, left), _SHORTEST_POLL), seen=seen)

    if delivered_at is None:
        return lacking(_why_undelivered(case), Seen(seen.verifying_since, seen.busy_until))
    soaking = f"it soaks until {objects.timestamp(soaked)}"
    if now < soaked - stable_for:
        return Judgement(soaking, again=soaked - stable_for - now, seen=seen)
    if not asked:
        return Judgement(proven=True, only_written=not _has_proof(case, live))

    health = checks.health(asked, objects.key(observed.cluster), state.verifying_since, reader)
    if health and (unmet := _unmet(health, seen)):
        return lacking(unmet, Seen(seen.verifying_since, seen.busy_until, unmet=unmet))
    if health and not seen.stable_since:
        seen = seen._replace(stable_since=now, transitions=health.transitions, unmet="")
    if not seen.stable_since:
        # The last answer stands until the next one, or the rollout's status would change at every poll.
        return Judgement(seen.unmet or "its checks are running", again=poll, seen=seen)
    proven_at = max(soaked, seen.stable_since + stable_for)
    if health and now >= proven_at:
        return Judgement(proven=True)
    cause = soaking if proven_at == soaked else f"its checks must hold until {objects.timestamp(proven_at)}"
    return Judgement(cause, again=min(poll, proven_at - now) if now < proven_at else poll, seen=seen)


def _unmet(health: Health, seen: Seen) -> str:
    if health.cause:
        return f"a check does not hold: {health.cause}"
    broke = seen.stable_since and health.transitions != seen.transitions
    return "a check has not held without a break" if broke else ""


def _why_undelivered(case: Case) -> str:
    installed = case.installed
    return installed.message if installed and not is_finished(installed) else "its values are not written yet"


def _has_proof(case: Case, live: Stored) -> bool:
    """Whether an installer has vouched for it. To be rid of values alone takes none."""
    return is_finished(case.installed) and (live.revision != ABSENT or bool(live.record.uninstall))


def _delivered_at(case: Case, live: Stored) -> float | None:
    """When the revision reached the cluster. A status only ever makes that later."""
    config, observed, installed = case.target.config, case.observed, case.installed
    now = observed.reader.now.timestamp()
    reported = Reported.of(config, live.revision)
    if not observed.is_written(live.revision):
        return None
    if not installed or installed.reason == InstallReason.MANAGED_BY_NEIGHBOUR:
        time = objects.dig(observed.values, "metadata", "annotations", wire.CHANGED_AT_ANNOTATION)
    elif is_finished(installed) and reported.reason == installed.reason:
        time = reported.since
    elif is_finished(installed):
        # No status says since when, or not yet.
        return now - observed.reader.age(("installed", live.revision.id))
    else:
        return None
    return min(objects.seconds(time), now)
