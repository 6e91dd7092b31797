"""A member is one cluster, for one addon, under one rollout. Its phase says where it stands."""

import enum
from typing import NamedTuple

from addons.core.objects import Key
from addons.rollout.member_state import MemberState


class Phase(enum.Enum):
    # It runs what it would render. It has proven that in this run; or only had it written; or had it before.
    PROVEN = enum.auto()
    WRITTEN = enum.auto()
    UP_TO_DATE = enum.auto()
    # It has a change to take, on top of a proven revision; or of one that is unproven or has failed.
    PENDING = enum.auto()
    FIXING = enum.auto()
    # It has a change that it may not take.
    REJECTED = enum.auto()
    # It is under verification with a change; or with what it had before.
    UPDATING = enum.auto()
    RETURNING = enum.auto()
    # It has failed, and has no fix to take.
    FAILED = enum.auto()
    # It had not come up when it got its first values.
    NEW = enum.auto()
    # It cannot take part: it is paused, as in a move; or it is skipped or cannot be rendered.
    PAUSED = enum.auto()
    PASSED_OVER = enum.auto()
    # We cannot tell yet whether it has a change; or a copy that we make of one of its inputs is on its way.
    UNKNOWN = enum.auto()
    ARRIVING = enum.auto()


WAITING = (Phase.FIXING, Phase.PENDING)
VERIFYING = (Phase.UPDATING, Phase.RETURNING)
ASIDE = (Phase.PAUSED, Phase.PASSED_OVER)
UNTOLD = (Phase.UNKNOWN, Phase.ARRIVING)


class Member(NamedTuple):
    cluster: Key
    phase: Phase
    state: MemberState = MemberState()
    # The id of its live revision.
    live: str = ""
    # What it would render is rejected, whether that is pending or live.
    rejected: bool = False
    # Why it is passed over, unproven or unknown.
    note: str = ""
    # Its inputs have an error, so it may have any change.
    in_error: bool = False
    # It has an install, but no revision any more, so nobody knows what it runs.
    is_lost: bool = False
    # An install or a check could prove its change.
    is_provable: bool = True
    # It is under verification, and a command's flags or rights hide its install.
    has_unseen_install: bool = False
    # Its change waits for another addon, so it takes no place in its wave yet. The note says which.
    is_blocked: bool = False
    # No rollout is bringing that addon on, so no timeout will end the wait.
    is_stranded: bool = False
    # In a rollback, the version of the chart or package that it leaves, and the one that it goes back to.
    versions: tuple[str, str] | None = None

    @property
    def runs_a_failure(self) -> bool:
        return bool(self.state.failed_revision) and self.state.failed_revision == self.live

    @property
    def keeps_its_change(self) -> bool:
        return bool(self.state.change) and self.state.change <= self.state.pending_change
