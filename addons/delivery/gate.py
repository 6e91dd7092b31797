"""The admit step: which revision a cluster is to have now."""

import dataclasses
from collections.abc import Iterator
from typing import NamedTuple

from addons.core.conditions import Condition
from addons.core.controller import Watch
from addons.core.objects import Object
from addons.delivery.observed import Observed
from addons.delivery.revisions import Record, Revision
from addons.targets.addon import Addon
from addons.targets.rendering import Rendering


class Case(NamedTuple):
    config: Object
    observed: Observed
    # What the config renders now. None if it cannot be rendered.
    wanted: Revision | None
    # Whether the live stored revision is installed, if it has an install.
    installed: Condition | None
    # The installer cannot start on the live revision, because it is still busy with an earlier one.
    busy: bool = False


class Choice(NamedTuple):
    # None leaves the values as they are.
    revision: Revision | None
    # None for a revision that is not stored.
    record: Record | None = None
    # Why it is not the one that is wanted, if so.
    hold: str = ""
    # The ids of stored revisions that must not be pruned.
    needed: tuple[str, ...] = ()


class Gate:
    """This one lets every change through, and stores the revisions that have an install."""

    def watches(self, addon: Addon) -> Iterator[Watch]:
        """What else must reconcile a config, because it can change the choice."""
        yield from ()

    def check(self, config: Object, observed: Observed, rendering: Rendering) -> None:
        """Raise `Unrenderable` to refuse a rendering. The cluster then keeps what it has."""

    def choose(self, case: Case) -> Choice:
        observed = case.observed
        revision = case.wanted or last_good(case)
        if not revision or not revision.install:
            return Choice(case.wanted)
        record = observed.record_for(revision)
        if observed.live and not revision.install.selects_as(observed.live.revision.install):
            # A pin lasts until the version is edited, so that losing a rollout releases no new package.
            record = dataclasses.replace(record, pinned="")
        if observed.live and record is observed.live.record and case.installed and case.installed.holds:
            record = dataclasses.replace(record, good=True, new_cluster=False)
        return Choice(revision, record)


class Unrecorded(Gate):
    """For `render`, whose output must not depend on the time or on what came before."""

    def choose(self, case: Case) -> Choice:
        return Choice(case.wanted)


def last_good(case: Case) -> Revision | None:
    """What a config that cannot be rendered keeps."""
    if live := case.observed.live:
        return live.revision
    written = case.observed.written
    if written and written.id == case.observed.labelled:
        return written
    # A move leaves the installer's objects behind.
    return written and written._replace(
        install=written.install or case.observed.addon.install_in(case.config)
    )
