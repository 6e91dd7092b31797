"""The facts that are kept with one cluster, in the record of its live revision, and how they change.

They hold under whichever run or AddonRollout is looking.
"""

import dataclasses
from collections.abc import Callable
from dataclasses import replace

from addons.api import wire
from addons.core.objects import Object
from addons.delivery.revisions import NOTHING
from addons.rollout import changes, stored
from addons.rollout.changes import Change, Changes
from addons.rollout.run import Run

# The change from one revision to another, by their ids.
Compare = Callable[[str, str], Change]


@dataclasses.dataclass(frozen=True)
class MemberState:
    """Revisions are named by their ids."""

    # It holds the cluster even if it no longer selects it, or is missing.
    rollout: str = ""
    # That rollout was deleted on purpose, so the cluster is held only for as long as a change waits.
    orphaned: bool = False

    # What waits. In another wave it starts afresh, so that no approval covers it unseen.
    pending: str = dataclasses.field(default="", metadata={stored.KEY: wire.PENDING})
    pending_change: Change = frozenset()
    pending_since: float = 0.0
    wave: str = ""
    # It was waiting under another rollout, whose earlier waves may since have dropped their marks.
    carried: bool = False

    # The last run in which the cluster changed, and the proven revision that it had before that.
    run: float = 0.0
    before: str = ""
    # A later one that it has proven in that run.
    base: str = ""

    # How the live revision differs from the last proven one, and when it took that change.
    change: Change = frozenset()
    admitted_at: float = 0.0
    # No cluster may have tried all of that change, so it gets the first wave's soak in whatever wave it is.
    canary: bool = False
    # When it was found with no record. Its change may then hold values that it has long had.
    doubted_at: float = 0.0
    # When the live revision went on trial, for as long as it is not proven.
    trial: float = 0.0

    # What it has proven in that run, and whether with neither an install nor a check.
    tried: Change = frozenset()
    written: bool = False

    # What it gave up when it went back.
    withdrawn: Change = frozenset()

    # Its last failure, until it takes another change or is resumed.
    failed: str = ""
    failed_at: float = 0.0
    cause: str = ""

    # The changes that it may not take, and the halt that last added to them.
    rejections: Changes = ()
    rejected_at: float = 0.0

    def as_stored(self) -> Object:
        return stored.dump(self)

    def took_part(self, run: Run) -> bool:
        return run.open and self.run == run.started

    def has_changed(self, run: Run, live: str) -> bool:
        return self.took_part(run) and self.before != live

    def last_proven(self, live: str) -> str:
        """Empty if that is not known."""
        return self.base or self.before if self.trial else live

    def rejects(self, change: Change, *, correcting: bool = False) -> bool:
        """What it runs already does no new harm. If `correcting`, it may try part of a rejected change."""
        running = self.change if self.trial else frozenset()
        rejected = (each for each in self.rejections if each - running)
        return any(each <= change if correcting else (each - running) & change for each in rejected)


def of(gate: Object) -> MemberState:
    try:
        return stored.load(MemberState(), gate)
    except (TypeError, ValueError):
        return MemberState(rollout=str(gate.get("rollout", "")))


def under(marks: MemberState, rollout: str) -> MemberState:
    same = marks.rollout == rollout and not marks.orphaned
    if same:
        return marks
    return replace(marks, rollout=rollout, orphaned=False, wave="", carried=bool(marks.pending))


def freed(marks: MemberState) -> MemberState:
    """With no rollout, only what the next one must know is kept."""
    return under(marks, "") if marks.trial or (marks.pending and marks.rejections) else MemberState()


def caught_up(marks: MemberState, run: Run, live: str, now: float) -> MemberState:
    """With what has happened since the cluster last heard: a halt, a resume, or a lifted rejection."""
    if marks.rejected_at < run.last_halt:
        marks = rejecting(marks, run, *_caught_at_halt(marks, run, live))
    if marks.rejected_at < run.resumed_at:
        marks = replace(marks, rejections=())
    if marks.failed and marks.failed_at < run.resumed_at:
        trial = now if marks.failed == live else marks.trial
        marks = replace(marks, failed="", failed_at=0, cause="", trial=trial)
    lifted = {field for field, time in run.lifted.items() if time > marks.rejected_at}
    marks = replace(marks, rejections=changes.without(marks.rejections, lifted))
    if run.open and _is_unsettled(marks, run, live):
        # Its own run may have ended, or been another rollout's. It goes on in this one, with its way back.
        marks = replace(marks, run=run.started)
    return marks


def _caught_at_halt(marks: MemberState, run: Run, live: str) -> list[Change]:
    found = []
    if marks.pending_since <= run.last_halt:
        # Among first values is every field, and most of them nobody has changed, or ever will.
        narrow = live == NOTHING.id and run.failed
        found.append(changes.within(marks.pending_change, run.failed) if narrow else marks.pending_change)
    if marks.trial <= run.last_halt and _is_unsettled(marks, run, live):
        found.append(marks.change)
    return found


def _is_unsettled(marks: MemberState, run: Run, live: str) -> bool:
    """Its live revision is not proven, and is not just a failure that an earlier run tolerated."""
    tolerated = marks.failed == live and marks.change not in (*marks.rejections, *run.failed)
    return bool(marks.trial) and (marks.took_part(run) or not tolerated)


def rejecting(marks: MemberState, run: Run, *more: Change) -> MemberState:
    if not any(more):
        return marks
    rejections = changes.joined(marks.rejections, more)
    return replace(marks, rejections=rejections, rejected_at=max(marks.rejected_at, run.last_halt))


def wanting(
    marks: MemberState, run: Run, wave: str, live: str, wanted: str, compare: Compare, now: float
) -> MemberState:
    """With what the cluster would render. If some of that has failed elsewhere, it keeps that fact too."""
    if wanted == live:
        return replace(marks, pending="", pending_change=frozenset(), pending_since=0, wave="", carried=False)
    if (wanted, wave) != (marks.pending, marks.wave):
        marks = replace(marks, pending_since=now, wave=wave)
    if wanted != marks.pending or not marks.pending_change:
        marks = replace(marks, pending=wanted, pending_change=compare(marks.last_proven(live), wanted))
    shared = (each for each in run.failed if each & marks.pending_change)
    return rejecting(marks, run, *shared)


def admitted(marks: MemberState, run: Run, live: str, now: float, *, canary: bool) -> MemberState:
    proven, continuing = marks.last_proven(live), marks.took_part(run)
    return replace(
        _starting(marks, now),
        run=run.started,
        before=marks.before if continuing else proven,
        base=proven if continuing and proven != marks.before else "",
        change=marks.pending_change,
        admitted_at=now,
        canary=canary,
        tried=marks.tried if continuing else frozenset(),
        written=marks.written and continuing,
    )


def returned(marks: MemberState, now: float) -> MemberState:
    """What it had proven in the run is withdrawn, and its failure is not."""
    back = replace(
        _starting(marks, now), run=marks.run, before=marks.before, withdrawn=marks.tried | marks.change
    )
    return replace(back, failed=marks.failed, failed_at=marks.failed_at, cause=marks.cause)


def unproven(marks: MemberState, before: str, now: float) -> MemberState:
    """For a revision whose record is lost."""
    return replace(_starting(marks, now), run=marks.run, before=before, canary=True, doubted_at=now)


def taken_while_exempt(marks: MemberState, before: str, now: float) -> MemberState:
    """For one that went live with no rollout's leave. Its proof lifts rejections, as any change's does."""
    return replace(unproven(marks, before, now), admitted_at=now)


def _starting(marks: MemberState, now: float) -> MemberState:
    return MemberState(marks.rollout, trial=now, rejections=marks.rejections, rejected_at=marks.rejected_at)


def proven(marks: MemberState, live: str, *, written: bool) -> MemberState:
    tried = marks.tried | marks.change
    if marks.failed == live:
        # Only a return is judged again after it has failed.
        marks = replace(marks, failed="", failed_at=0, cause="")
    return replace(
        marks,
        trial=0,
        base="",
        canary=False,
        tried=tried if len(tried) <= changes.MOST_VALUES else marks.change,
        written=written and bool(marks.change),
        # What waits is now a change from this revision.
        pending_change=frozenset(),
    )


def failed(marks: MemberState, live: str, cause: str, now: float) -> MemberState:
    return marks if marks.failed == live else replace(marks, failed=live, failed_at=now, cause=cause)
