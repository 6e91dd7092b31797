"""Gates decide which revision a cluster is to have now. Each may hold a change back, and says why."""

import contextlib
import dataclasses
from collections.abc import Iterable, Iterator
from typing import NamedTuple, Protocol

from addons.api import wire
from addons.api.errors import Unrenderable
from addons.api.wire import Reason
from addons.core import objects
from addons.core.conditions import Condition
from addons.core.controller import Watch
from addons.core.objects import Key
from addons.core.plan import Plan
from addons.core.problems import Finding
from addons.delivery import uninstall
from addons.delivery.installer import is_finished
from addons.delivery.observed import Observed
from addons.delivery.revisions import ABSENT, Record, Revision
from addons.targets.model import ConfigModel
from addons.targets.rendering import Rendering
from addons.targets.target import Target


@dataclasses.dataclass(frozen=True)
class Hold:
    """Why a cluster does not get the revision that is wanted."""

    reason: Reason
    cause: str
    # Seconds after which it may end with no event, or 0.
    again: float = 0
    # What somebody must correct, unless it ends by itself.
    finding: Finding | None = None
    # The target that it waits for, if any.
    awaited: Key | None = None

    @classmethod
    def of_error(cls, error: Unrenderable) -> "Hold":
        return cls(error.reason, str(error), error.again, error.finding)


class Doubt(NamedTuple):
    """Why nobody can tell which revision a target will want."""

    cause: str
    # It ends by itself, and soon.
    is_passing: bool = False


class Case(NamedTuple):
    """All that a gate decides on."""

    target: Target
    observed: Observed
    # Both are None if it has no config, or one that cannot be rendered.
    rendering: Rendering | None
    wanted: Revision | None
    # Why its config cannot be rendered, if so.
    error: Unrenderable | None = None
    # Whether the live stored revision is installed, if it has an install.
    installed: Condition | None = None
    # The installer cannot start on the live revision, because it is still busy with an earlier one.
    busy: bool = False
    doubt: Doubt | None = None
    # An earlier gate's, which ends by itself. The wanted revision stands, but may not be taken yet.
    wait: Hold | None = None
    # Why nothing may be written for it, if so: a pause, or a move.
    frozen: str = ""
    # If not, no choice is carried out this time, and only the gates' own plans count.
    delivers: bool = True
    # A standby only measures.
    leading: bool = True


class Choice(NamedTuple):
    # None leaves the values as they are.
    revision: Revision | None
    # None for a revision that is not stored.
    record: Record | None = None
    hold: Hold | None = None
    # The ids of stored revisions that must not be pruned.
    needed: tuple[str, ...] = ()
    # The gates' own writes, notes and timers. They stand even if the choice cannot be carried out.
    plan: Plan = Plan()


class Gate(Protocol):
    def watches(self, model: ConfigModel) -> Iterable[Watch]:
        """What else can change its decision, each with the way to the targets' keys."""

    def decide(self, case: Case, choice: Choice) -> Choice:
        """Takes the choice of the gates before it, and returns that or another."""


def decide(gates: Iterable[Gate], case: Case) -> Choice:
    choice = unhindered(case)
    for gate in gates:
        choice = gate.decide(case, choice)
    return choice


def unhindered(case: Case) -> Choice:
    """The wanted revision, or else what the cluster has. One with an install is stored."""
    observed = case.observed
    revision = case.wanted or last_good(case)
    if not (revision and revision.install and observed.reader.keeps_history) or is_moot(case):
        return Choice(case.wanted)
    record = observed.record_for(revision)
    if observed.live and not revision.install.selects_as(observed.live.revision.install):
        # A pin lasts until the version is edited, so that losing a rollout releases no new package.
        record = dataclasses.replace(record, pinned="")
    if observed.live and record is observed.live.record and is_finished(case.installed):
        record = dataclasses.replace(record, good=True, new_cluster=False)
    return Choice(revision, record)


def is_moot(case: Case) -> bool:
    """Whether it is to be rid of an addon that it has never had. That changes nothing, and proves nothing."""
    return case.wanted == ABSENT and not uninstall.has_had_something(case.observed)


def had(case: Case) -> Iterator[str | None]:
    """The ids by which any object names the revision that it has, or had until its Secrets were lost."""
    observed = case.observed
    if observed.live_values:
        yield observed.live_values.id
        return
    yield from (observed.labelled, observed.written.id if observed.written else None)
    if not observed.values:
        yield objects.dig(case.target.config, "status", "revision")
        yield from (name[-wire.ID_LENGTH :] for name in observed.named_by_install)


def is_unchanged(case: Case) -> bool:
    """Whether it wants what its Secret holds, or what was already waiting for it."""
    observed = case.observed
    if not observed.values:
        observed.look()
    waiting = observed.live and observed.live.record.gate.get(wire.PENDING)
    has = observed.labelled or (observed.written and observed.written.id)
    return case.wanted is not None and case.wanted.id in (has, waiting)


def holding(case: Case, hold: Hold) -> Choice:
    """The cluster keeps what it has."""
    return unhindered(case._replace(rendering=None, wanted=None))._replace(hold=hold)


def last_good(case: Case) -> Revision | None:
    """What a config that cannot be rendered keeps."""
    if live := case.observed.live:
        return live.revision
    written = case.observed.written
    if case.target.config and written and not written.install and written.id != case.observed.labelled:
        # A move leaves the installer's objects behind.
        with contextlib.suppress(Unrenderable):
            return written._replace(install=case.target.addon.install_in(case.target.config))
    return written
