"""The members of one wave, by phase."""

import itertools
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from addons.rollout.approvals import Approval
from addons.rollout.members import WAITING, Member, Phase
from addons.rollout.policy import Wave


class Tally(NamedTuple):
    wave: Wave
    # Each is in order of name, and its size costs nothing to ask.
    phases: Mapping[Phase, Collection[Member]]
    approval: Approval = Approval()
    # When its window next opens. 0 if it has none, or that is open.
    closed_until: float = 0

    @property
    def opening(self) -> str:
        """That time in words, or nothing."""
        window = self.wave.window
        return window.in_words(self.closed_until) if window and self.closed_until else ""

    @property
    def needs_its_window(self) -> bool:
        return bool(self.wave.window and self.size(*WAITING))

    def members(self, *phases: Phase) -> Iterator[Member]:
        """With no phase, all of them."""
        return itertools.chain.from_iterable(self.phases.get(each, ()) for each in phases or Phase)

    @property
    def failures(self) -> list[Member]:
        """Those that have failed, and have at most an edit to take that keeps all that failed."""
        edited = (each for each in self.members(Phase.FIXING) if each.runs_a_failure)
        return [*self.members(Phase.FAILED), *(each for each in edited if each.keeps_its_change)]

    def size(self, *phases: Phase) -> int:
        return sum(len(self.phases.get(each, ())) for each in phases or Phase)


def members(tallies: Iterable[Tally], *phases: Phase) -> Iterator[Member]:
    return itertools.chain.from_iterable(each.members(*phases) for each in tallies)


def size(tallies: Iterable[Tally], *phases: Phase) -> int:
    return sum(each.size(*phases) for each in tallies)
