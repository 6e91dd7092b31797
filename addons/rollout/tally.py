"""The members of one wave, by phase."""

import itertools
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from addons.rollout.members import Member, Phase
from addons.rollout.policy import Wave


class Tally(NamedTuple):
    wave: Wave
    # Each is in order of name, and its size costs nothing to ask.
    phases: Mapping[Phase, Collection[Member]]
    # Its approval covers the revisions that have been pending since this time, or earlier.
    approved_until: float = 0

    def members(self, *phases: Phase) -> Iterator[Member]:
        """With no phase, all of them."""
        return itertools.chain.from_iterable(self.phases.get(each, ()) for each in phases or Phase)

    def size(self, *phases: Phase) -> int:
        return sum(len(self.phases.get(each, ())) for each in phases or Phase)


def members(tallies: Iterable[Tally], *phases: Phase) -> Iterator[Member]:
    return itertools.chain.from_iterable(each.members(*phases) for each in tallies)


def size(tallies: Iterable[Tally], *phases: Phase) -> int:
    return sum(each.size(*phases) for each in tallies)
