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
    # It was waiting under another rollout, whose earlier waves may since have dropped their states.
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
    # When the live revision began to be verified, for as long as it is not proven.
    verifying_since: float = dataclasses.field(default=0.0, metadata={stored.KEY: wire.TRIAL})

    # What it has proven in that run, and whether with neither an install nor a check.
    tried: Change = frozenset()
    written: bool = False

    # What it gave up when it went back.
    withdrawn: Change = frozenset()

    # Its last failure, until it takes another change or is resumed.
    failed_revision: str = dataclasses.field(default="", metadata={stored.KEY: wire.FAILED_TRIAL})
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
        return self.base or self.before if self.verifying_since else live

    def rejects(self, change: Change, *, correcting: bool = False) -> bool:
        """What it runs already does no new harm. If `correcting`, it may try part of a rejected change."""
        running = self.change if self.verifying_since else frozenset()
        rejected = (each for each in self.rejections if each - running)
        return any(each <= change if correcting else (each - running) & change for each in rejected)


def of(gate: Object) -> MemberState:
    try:
        return stored.load(MemberState(), gate)
    except (TypeError, ValueError):
        return MemberState(rollout=str(gate.get("rollout", "")))


def under(state: MemberState, rollout: str) -> MemberState:
    same = state.rollout == rollout and not state.orphaned
    if same:
        return state
    return replace(state, rollout=rollout, orphaned=False, wave="", carried=bool(state.pending))


def freed(state: MemberState) -> MemberState:
    """With no rollout, only what the next one must know is kept."""
    return (
        under(state, "") if state.verifying_since or (state.pending and state.rejections) else MemberState()
    )


def caught_up(state: MemberState, run: Run, live: str, now: float) -> MemberState:
    """With what has happened since the cluster last heard: a halt, a resume, or a lifted rejection."""
    if state.rejected_at < run.last_halt:
        state = rejecting(state, run, *_caught_at_halt(state, run, live))
    if state.rejected_at < run.resumed_at:
        state = replace(state, rejections=())
    if state.failed_revision and state.failed_at < run.resumed_at:
        verifying_since = now if state.failed_revision == live else state.verifying_since
        state = replace(state, failed_revision="", failed_at=0, cause="", verifying_since=verifying_since)
    lifted = {field for field, time in run.lifted.items() if time > state.rejected_at}
    state = replace(state, rejections=changes.without(state.rejections, lifted))
    if run.open and _is_unsettled(state, run, live):
        # Its own run may have ended, or been another rollout's. It goes on in this one, with its way back.
        state = replace(state, run=run.started)
    return state


def _caught_at_halt(state: MemberState, run: Run, live: str) -> list[Change]:
    found = []
    if state.pending_since <= run.last_halt:
        # Among first values is every field, and most of them nobody has changed, or ever will.
        narrow = live == NOTHING.id and run.failed_changes
        found.append(
            changes.within(state.pending_change, run.failed_changes) if narrow else state.pending_change
        )
    if state.verifying_since <= run.last_halt and _is_unsettled(state, run, live):
        found.append(state.change)
    return found


def _is_unsettled(state: MemberState, run: Run, live: str) -> bool:
    """Its live revision is not proven, and is not just a failure that an earlier run tolerated."""
    tolerated = state.failed_revision == live and state.change not in (*state.rejections, *run.failed_changes)
    return bool(state.verifying_since) and (state.took_part(run) or not tolerated)


def rejecting(state: MemberState, run: Run, *more: Change) -> MemberState:
    if not any(more):
        return state
    rejections = changes.joined(state.rejections, more)
    return replace(state, rejections=rejections, rejected_at=max(state.rejected_at, run.last_halt))


def wanting(
    state: MemberState, run: Run, wave: str, live: str, wanted: str, compare: Compare, now: float
) -> MemberState:
    """With what the cluster would render. If some of that has failed elsewhere, it keeps that fact too."""
    if wanted == live:
        return replace(state, pending="", pending_change=frozenset(), pending_since=0, wave="", carried=False)
    if (wanted, wave) != (state.pending, state.wave):
        state = replace(state, pending_since=now, wave=wave)
    if wanted != state.pending or not state.pending_change:
        state = replace(state, pending=wanted, pending_change=compare(state.last_proven(live), wanted))
    shared = (each for each in run.failed_changes if each & state.pending_change)
    return rejecting(state, run, *shared)


def admitted(state: MemberState, run: Run, live: str, now: float, *, canary: bool) -> MemberState:
    proven, continuing = state.last_proven(live), state.took_part(run)
    return replace(
        _starting(state, now),
        run=run.started,
        before=state.before if continuing else proven,
        base=proven if continuing and proven != state.before else "",
        change=state.pending_change,
        admitted_at=now,
        canary=canary,
        tried=state.tried if continuing else frozenset(),
        written=state.written and continuing,
    )


def returned(state: MemberState, now: float) -> MemberState:
    """What it had proven in the run is withdrawn, and its failure is not."""
    back = replace(
        _starting(state, now), run=state.run, before=state.before, withdrawn=state.tried | state.change
    )
    return replace(back, failed_revision=state.failed_revision, failed_at=state.failed_at, cause=state.cause)


def unproven(state: MemberState, before: str, now: float) -> MemberState:
    """For a revision whose record is lost."""
    return replace(_starting(state, now), run=state.run, before=before, canary=True, doubted_at=now)


def taken_while_exempt(state: MemberState, before: str, now: float) -> MemberState:
    """For one that went live with no rollout's leave. Its proof lifts rejections, as any change's does."""
    return replace(unproven(state, before, now), admitted_at=now)


def _starting(state: MemberState, now: float) -> MemberState:
    return MemberState(
        state.rollout, verifying_since=now, rejections=state.rejections, rejected_at=state.rejected_at
    )


def proven(state: MemberState, live: str, *, written: bool) -> MemberState:
    tried = state.tried | state.change
    if state.failed_revision == live:
        # Only a return is judged again after it has failed.
        state = replace(state, failed_revision="", failed_at=0, cause="")
    return replace(
        state,
        verifying_since=0,
        base="",
        canary=False,
        tried=tried if len(tried) <= changes.MOST_VALUES else state.change,
        written=written and bool(state.change),
        # What waits is now a change from this revision.
        pending_change=frozenset(),
    )


def failed(state: MemberState, live: str, cause: str, now: float) -> MemberState:
    return (
        state
        if state.failed_revision == live
        else replace(state, failed_revision=live, failed_at=now, cause=cause)
    )
