"""The contract of an installer, which has another controller put a revision on the workload cluster.

To add one, implement `Installer` and its kind of `Install`, and list it in `cli/catalog.py`. Like a
controller, it is a set of pure functions of what it can read.
"""

import enum
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from addons.api import wire
from addons.api.configs import ConfigStatus
from addons.api.wire import InstallReason
from addons.core import conditions
from addons.core.conditions import Condition
from addons.core.controller import Controller, Grant, Watch
from addons.core.objects import Object
from addons.core.plan import Write
from addons.core.problems import Problem
from addons.core.reader import Reader
from addons.core.views import View
from addons.delivery.revisions import Record, Revision, Stored
from addons.targets.addon import Addon
from addons.targets.install import Install
from addons.targets.model import ConfigModel

if TYPE_CHECKING:
    from addons.delivery.observed import Observed


class Found(NamedTuple):
    """What an installer's objects say of one addon on one Cluster, whoever put it there."""

    # What they ask for.
    install: Install | None = None
    # The one version that they hold its range to, if any.
    pinned: str = ""
    # The names of the Secrets that they take text from.
    named: frozenset[str] = frozenset()
    # Those that the other controller still works from, even once our objects name others.
    in_use: frozenset[str] = frozenset()
    # The installer is off or may not look, so there may be objects that it does not see.
    blind: bool = False
    # For people: what is left on the cluster with nobody to look after it, if anything is.
    left: str = ""


class InstallState(NamedTuple):
    """How the install of one revision stands."""

    reason: InstallReason
    # For people. No decision depends on it.
    message: str
    # The version that the other controller has.
    version: str | None = None
    # Of the object whose result this is, if it is one.
    generation: int | None = None
    # It cannot start on this revision, because it is still busy with an earlier one.
    busy: bool = False
    # Seconds after which it may be different with no event, or 0.
    again: float = 0
    # What is wrong with the version that is asked for, if anything.
    version_warning: str = ""

    @property
    def condition(self) -> Condition:
        return Condition(wire.INSTALLED, self.reason is InstallReason.SUCCEEDED, self.reason, self.message)


def cannot_tell(view: View) -> InstallState:
    return InstallState(
        InstallReason.CANNOT_TELL, f"cannot tell, since you may not list {view.kind.crd_name}"
    )


def is_finished(installed: Condition | None) -> bool:
    """Whether the cluster is as a revision asks, be that with the addon or without."""
    return installed is not None and installed.reason in wire.FINISHED


class Uninstall(NamedTuple):
    """The next step in removing a workload, through the object that has installed it."""

    state: InstallState
    writes: Sequence[Write] = ()
    # Once the writes are made, the object will go only when the workload has.
    is_committed: bool = False


class Reported(NamedTuple):
    """The state of a revision's install that a config's status has stored."""

    reason: str = ""
    generation: int | None = None
    # The condition's `lastTransitionTime`.
    since: str | None = None

    @staticmethod
    def of(config: Object, revision: Revision) -> "Reported":
        """Empty if the status is about another revision."""
        status = ConfigStatus.of(config)
        said = conditions.get(status.raw, wire.INSTALLED) or {}
        about = (
            status.installed_revision if said.get("reason") == InstallReason.SUCCEEDED else status.revision
        )
        if not said or about != revision.id:
            return Reported()
        return Reported(said["reason"], status.install_generation, said.get("lastTransitionTime"))


class Mode(enum.Enum):
    """Whether revisions are being delivered to a Cluster, or why not."""

    ACTIVE = enum.auto()
    # The Cluster or the config is paused, or clusterctl is moving it.
    PAUSED = enum.auto()
    CLUSTER_DELETING = enum.auto()
    NO_CONFIG = enum.auto()


class Installer(Protocol):
    @property
    def installs(self) -> type[Install]:
        """Its kind of install."""

    @property
    def views(self) -> tuple[View, ...]:
        """All that it reads from a cache. Empty while it is off."""

    @property
    def written(self) -> tuple[View, ...]:
        """The views of the objects that it writes."""

    @property
    def grants(self) -> tuple[Grant, ...]:
        """What it needs beyond listing and watching its views."""

    @property
    def controllers(self) -> tuple[Controller, ...]:
        """For what it must look after that belongs to no one Cluster."""

    def watches(self, model: ConfigModel) -> Iterable[Watch]:
        """Each gives the keys of the targets that a change concerns, which are many for a shared object."""

    def kept(self, addon: Addon, cluster: Object, reader: Reader) -> dict[View, Object]:
        """The cached objects that have the names of those it keeps for this Cluster alone."""

    def find(self, observed: "Observed") -> Found:
        """What those objects say."""

    def refusal(self, observed: "Observed", install: Install) -> Problem | None:
        """Why they may not be changed to this install of its kind. The path starts within `spec.install`."""

    def state(
        self, observed: "Observed", revision: Revision, record: Record | None, last: Reported
    ) -> InstallState:
        """Of a revision with its kind of install. `SUCCEEDED` is proof that the cluster runs just that."""

    def resolved(self, observed: "Observed", install: Install) -> str:
        """The version that a range has come to. Empty while that is not known."""

    def writes(self, observed: "Observed", revision: Revision, record: Record | None) -> list[Write]:
        """What it takes to install a revision with its kind of install, shared objects included.

        They follow the writes of the Secrets. With no record, only the plain Secrets hold the revision.
        """

    def release(self, observed: "Observed") -> list[Write]:
        """What it takes to let go of an install that is no longer asked for. The workload must stay."""

    def uninstall(self, observed: "Observed", last: Stored | None) -> Uninstall | None:
        """For `state: Absent`, after the revision `last`. None only if its object is known not to exist."""

    def upkeep(self, observed: "Observed", mode: Mode) -> list[Write]:
        """The writes that are due whatever has become of the config, and even during a pause."""
