"""Carries out a choice: stores the revision, writes the Secrets and the install, and asks for proof."""

import dataclasses
from collections.abc import Iterator, Sequence

from addons.api.configs import VERSION_PATH
from addons.api.wire import InstallReason
from addons.core import objects, problems
from addons.core.conditions import Condition
from addons.core.objects import Object
from addons.core.plan import Write
from addons.core.problems import Finding
from addons.delivery import change_annotations, secrets, store, uninstall
from addons.delivery.gate import Case, Choice
from addons.delivery.installer import InstallState, Mode, Reported
from addons.delivery.observed import Observed
from addons.delivery.revisions import ABSENT, NOTHING, Record, Revision, Stored
from addons.delivery.sensitive_fields import Path
from addons.targets import binding
from addons.targets.rendering import Rendering

_NEXT_STEP_SECONDS = 0.1


@dataclasses.dataclass(frozen=True, slots=True)
class Delivery:
    choice: Choice
    writes: tuple[Write, ...]
    installed: Condition | None
    # The one that the installer has.
    version: str | None
    warnings: tuple[Finding, ...]
    # Seconds after which to look again, or 0.
    again: float
    # Of the object whose result `installed` is, if it is one.
    generation: int | None = None


def with_install_state(case: Case) -> Case:
    """The case, with what the installer says of its live revision."""
    observed = case.observed
    state = _state(case.target.config, observed, *observed.live) if observed.live else None
    return case._replace(installed=state.condition if state else None, busy=bool(state and state.busy))


def deliver(case: Case, choice: Choice) -> Delivery:
    """The writes that give the cluster the chosen revision. Raises `Unrenderable`."""
    config, observed = case.target.config, case.observed
    rendering = None if choice.hold and choice.hold.finding else case.rendering
    observed.require_records()
    observed.require_name()
    revision, record = choice.revision, choice.record
    live = Stored(revision, record) if revision and record else None
    if live and revision == NOTHING:
        return Delivery(
            choice._replace(revision=None, record=None), tuple(store.keep(observed, live)), None, None, (), 0
        )
    if revision == ABSENT:
        return _uninstall(observed, choice)
    change = (
        change_annotations.of(observed, revision)
        if revision and observed.reader.keeps_history
        else change_annotations.ChangeAnnotations({}, [])
    )
    note = _sources(change.fields, rendering if revision == case.wanted else None)
    writes = store.keep(observed, live) if live else []
    writes += (
        dataclasses.replace(each, note=note) if note else each
        for each in secrets.keep_values(
            observed, revision, change.annotations, rendering.labels if rendering else None
        )
    )
    writes += secrets.keep_overlay(observed, revision)
    if not revision:
        return Delivery(choice, tuple(writes), None, None, (), 0)
    for installer in observed.addon.installers:
        if isinstance(revision.install, installer.installs):
            writes += installer.writes(observed, revision, record)
        else:
            writes += installer.release(observed)
    writes += store.prune(observed, live, choice.needed)
    state = _state(config, observed, revision, record)
    if not state:
        return Delivery(choice, tuple(writes), None, None, (), 0)
    warnings = tuple(problems.finding(config, VERSION_PATH, each) for each in _of_version(state, choice))
    return Delivery(
        choice, tuple(writes), state.condition, state.version, warnings, state.again, state.generation
    )


def _uninstall(observed: Observed, choice: Choice) -> Delivery:
    state, record, steps = uninstall.step(observed, choice.record)
    live = Stored(ABSENT, record) if record else None
    writes = [*(store.keep(observed, live) if live else ()), *steps]
    if state.reason is InstallReason.UNINSTALLED:
        writes += secrets.remove(observed)
    last = uninstall.previous(observed)
    writes += store.prune(observed, live, (*choice.needed, last.revision.id if last else ""))
    # Our own writes cause no reconcile.
    again = _NEXT_STEP_SECONDS if steps else state.again
    return Delivery(choice._replace(record=record), tuple(writes), state.condition, None, (), again)


def forget(observed: Observed) -> list[Write]:
    """For a Cluster with no config: the stored revisions go if the addon has."""
    return store.prune(observed, None) if observed.stored and uninstall.has_nothing(observed) else []


def release(observed: Observed) -> list[Write]:
    """The writes that let go of a Cluster's install, and leave its workload running."""
    return [write for each in observed.addon.installers for write in each.release(observed)]


def upkeep(observed: Observed, config: Object) -> list[Write]:
    """The installers' writes that are due whatever has become of the config, and even during a pause."""
    mode = _mode(observed, config)
    return [write for each in observed.addon.installers for write in each.upkeep(observed, mode)]


def _mode(observed: Observed, config: Object) -> Mode:
    if objects.is_deleting(observed.cluster):
        return Mode.CLUSTER_DELETING
    if binding.pause(observed.addon, config, observed.cluster) or binding.is_moving(config, observed.cluster):
        return Mode.PAUSED
    return Mode.ACTIVE if config else Mode.NO_CONFIG


def _state(
    config: Object, observed: Observed, revision: Revision, record: Record | None
) -> InstallState | None:
    if not revision.install:
        return None
    if revision == ABSENT:
        return uninstall.step(observed, record).state
    installer = observed.addon.installer_for(revision.install)
    return installer.state(observed, revision, record, Reported.of(config, revision))


def _of_version(state: InstallState, choice: Choice) -> Iterator[str]:
    if state.version_warning:
        yield state.version_warning
    if choice.record and (version := choice.record.pinned):
        yield f"is a range, which a rollout has pinned to {version}; write that version, or the one to go to"


def _sources(fields: Sequence[Path], rendering: Rendering | None) -> str:
    return ", ".join(
        f"{problems.field_name(path)} from {rendering.source_of(path) if rendering else 'a stored revision'}"
        for path in fields
    )
