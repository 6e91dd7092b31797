"""Where one addon stands on one Cluster: what it runs, what waits, and what has failed."""

from typing import NamedTuple

from addons.api import wire
from addons.api.configs import ConfigStatus
from addons.api.wire import InstallReason, Reason
from addons.core import conditions, objects
from addons.core.conditions import Condition
from addons.delivery.gate import Case
from addons.delivery.installer import InstallState
from addons.delivery.revisions import ABSENT, Revision
from addons.preview.outlook import Outlook
from addons.rollout import placement, views

# A rollout has judged that a change failed. The cluster still has it, or is given what it had before.
FAILED = "Failed"
ROLLING_BACK = "RollingBack"
ROLLED_BACK = "RolledBack"
_VERDICTS = {FAILED: "", ROLLING_BACK: " and is being rolled back", ROLLED_BACK: " and was rolled back"}

_CANNOT_TELL = (InstallReason.NOT_ALLOWED, InstallReason.CANNOT_TELL)


class Release(NamedTuple):
    """A revision as people know it."""

    revision: str
    # None with no install.
    version: str | None = None

    @staticmethod
    def of(revision: Revision) -> "Release":
        version = revision.install.version if revision.install else None
        return Release(revision.id, wire.ABSENT if revision == ABSENT else version)

    def __str__(self) -> str:
        return f"{self.version} (revision {self.revision})" if self.version else f"revision {self.revision}"


class Failure(NamedTuple):
    reason: str
    cause: str
    revision: str
    version: str | None
    # None unless a rollout has recorded it.
    time: str | None = None

    @property
    def is_verdict(self) -> bool:
        """Whether a rollout says so, and not only the installer."""
        return self.reason in _VERDICTS

    def __str__(self) -> str:
        return f"{self.version or 'the change'} failed{_VERDICTS.get(self.reason, '')}: {self.cause}"


class Wave(NamedTuple):
    rollout: str
    name: str
    position: int
    # Why the rollout has halted for this addon, if it has.
    halt: str | None


class Standing(NamedTuple):
    failure: Failure | None = None
    # The one that it is to run now.
    given: Release | None = None
    # Whether it does. None with no install.
    installed: Condition | None = None
    # The last that it is known to have run.
    proven: Release | None = None
    # The one that it is to run once nothing holds it.
    waiting: Release | None = None
    wave: Wave | None = None


def of(outlook: Outlook) -> Standing:
    case, installed = outlook.case, _installed(outlook)
    has = given(outlook)
    now = Release.of(has) if has else None
    wanted = case.wanted if case and outlook.reason == Reason.HELD else None
    failure = _verdict(case) if case else None
    if not failure and now and installed and installed.reason == InstallReason.FAILED:
        failure = Failure(installed.reason, installed.message, *now)
    return Standing(
        failure,
        now,
        installed,
        _proven(outlook, now, installed),
        Release.of(wanted) if wanted else None,
        _wave(case) if case else None,
    )


def given(outlook: Outlook) -> Revision | None:
    if outlook.delivery:
        return outlook.delivery.choice.revision
    observed = outlook.case.observed if outlook.case else None
    return (observed.live_values or observed.written) if observed else None


def _installed(outlook: Outlook) -> Condition | None:
    """Worked out afresh, unless the user's flags or rights are less than the controller's."""
    stored = outlook.config.get("status") or {}
    said, fresh = conditions.get(stored, wire.INSTALLED), outlook.installed
    if outlook.reason == Reason.PAUSED and said:
        return InstallState(InstallReason.PAUSED, "nothing is proven during a pause").condition
    if not fresh or not said:
        return fresh
    if said["reason"] != InstallReason.WRITE_FAILED and fresh.reason not in _CANNOT_TELL:
        return fresh
    if stored.get("revision") != objects.dig(outlook.plan.status, "revision"):
        return InstallState(
            InstallReason.IN_PROGRESS, "the controller has not reported on this revision"
        ).condition
    return Condition(wire.INSTALLED, said["status"] == "True", said["reason"], said["message"])


def _proven(outlook: Outlook, now: Release | None, installed: Condition | None) -> Release | None:
    if not installed or installed.reason == InstallReason.UNINSTALLED:
        return None
    stored = ConfigStatus.of(outlook.config)
    if installed.holds and now and outlook.delivery:
        return Release(now.revision, outlook.delivery.version or stored.version or None)
    return Release(stored.installed_revision, stored.version or None) if stored.installed_revision else None


def _verdict(case: Case) -> Failure | None:
    """A record outlasts its failure, which is over once the cluster neither has that change nor wants it."""
    observed, state = case.observed, placement.state_in(case.observed)
    if not (state.rollout and state.failed_revision and observed.live):
        return None
    has_it = state.failed_revision == observed.live.revision.id
    wants_it = state.pending == state.failed_revision or state.rejects(state.pending_change, correcting=True)
    if not (has_it or wants_it):
        return None
    stored = observed.find(state.failed_revision)
    failed = Release.of(stored.revision) if stored else Release(state.failed_revision)
    reason = FAILED if has_it else ROLLING_BACK if state.verifying_since else ROLLED_BACK
    return Failure(reason, state.cause, *failed, objects.timestamp(state.failed_at))


def _wave(case: Case) -> Wave | None:
    place = placement.of(case.observed)
    if not (place and place.policy and place.wave):
        return None
    run = views.run_of(place.policy.name, case.observed.addon.name, case.observed.reader)
    halt = (run.cause or "no failure is recorded, as after `rollout undo`") if run.halted else None
    return Wave(place.policy.name, place.wave.name, place.policy.waves.index(place.wave), halt)
