"""Reads the member state that 0.1.0 stored. It names revisions, and holds no changes."""

from dataclasses import replace

from addons.core import objects
from addons.core.objects import Object
from addons.delivery.revisions import Stored
from addons.rollout import member_state
from addons.rollout.member_state import Compare, MemberState
from addons.rollout.run import Run

_ERA, _REJECTED = "era", "rejected"


def unread(gate: Object) -> Object:
    """What only `with_evidence` can make sense of, and so others must not drop."""
    return objects.pick(gate, (_ERA, _REJECTED))


def state_of(live: Stored) -> MemberState:
    found = member_state.of(live.record.gate)
    if found.failed_revision and not found.failed_at:
        verifying_since = (
            live.record.since if found.failed_revision == live.revision.id else found.verifying_since
        )
        return replace(found, failed_at=live.record.since, verifying_since=verifying_since)
    return found


def with_evidence(
    found: MemberState, live: Stored, run: Run, compare: Compare, *, provable: bool
) -> MemberState:
    """What its open run has proven counts as tried, and what that rejected stays so."""
    gate, id_ = live.record.gate, live.revision.id
    if found.has_changed(run, id_) and not (found.verifying_since or found.change):
        change = compare(found.before, id_)
        found = replace(found, change=change, tried=change, written=not provable)
    era = gate.get(_ERA)
    if isinstance(era, int | float) and era >= run.resumed_at:
        base = found.last_proven(id_)
        rejected = (compare(base, each) for each in (found.pending, id_) if each in gate.get(_REJECTED, ()))
        found = member_state.rejecting(found, run, *rejected)
        # If the rollout has lost its state as well, this is the best time that is left.
        found = replace(found, rejected_at=found.rejected_at or max(era, live.record.since))
    return found
