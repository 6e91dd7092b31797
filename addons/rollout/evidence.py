"""What the clusters have shown of one addon's values. A change moves on by this, and by nothing else."""

import dataclasses
import functools
from collections.abc import Sequence

from addons.rollout import changes, tally
from addons.rollout.changes import Change
from addons.rollout.members import ASIDE, VERIFYING, Member, Phase
from addons.rollout.run import Run
from addons.rollout.tally import Tally

_MAY_BE_REJECTED = (Phase.REJECTED, Phase.FAILED, Phase.NEW, *VERIFYING, *ASIDE)


class Evidence:
    """As it bears on the wave that is next. Each answer walks the fleet, so it is worked out when asked."""

    def __init__(self, run: Run, tallies: Sequence[Tally], front: Tally) -> None:
        self._run, self._tallies = run, tallies
        self._earlier = tallies[: [each.wave for each in tallies].index(front.wave)]

    @property
    def is_first_wave(self) -> bool:
        return not self._earlier

    def untried(self, member: Member) -> Change:
        """The values of its pending change that no cluster has proven."""
        return member.state.pending_change - self._tried

    def verifying(self) -> set[str]:
        """The values that have a canary now."""
        found = tally.members(self._tallies, Phase.UPDATING, Phase.FIXING, Phase.PAUSED)
        trying = (each for each in found if each.state.verifying_since and not each.runs_a_failure)
        return set[str]().union(*(each.state.change for each in trying))

    def being_fixed(self) -> set[str]:
        """The values that a cluster has failed on with a fix already waiting, so that nothing halted."""
        fixing = tally.members(self._tallies, Phase.FIXING)
        return set[str]().union(*(each.state.change for each in fixing if each.runs_a_failure))

    def was_only_written(self, member: Member) -> bool:
        """Whether an earlier wave took this run's change, or its fields, with nothing to prove it by."""
        if self._earlier and member.state.carried and not member.is_provable:
            return True
        in_this_run, fields = self._written
        return in_this_run or not fields.isdisjoint(changes.fields(member.state.pending_change))

    @functools.cached_property
    def _tried(self) -> Change:
        return frozenset().union(*{each.state.tried for each in tally.members(self._tallies)})

    @functools.cached_property
    def _written(self) -> tuple[bool, set[str]]:
        written = [each.state for each in tally.members(self._earlier) if each.state.written]
        fields = changes.fields(frozenset().union(*(each.tried for each in written)))
        return any(each.took_part(self._run) for each in written), fields


def rejecting(tallies: Sequence[Tally]) -> list[Member]:
    """Those that would render something that is rejected."""
    return [each for each in tally.members(tallies, *_MAY_BE_REJECTED) if each.rejected]


def lifting(run: Run, tallies: Sequence[Tally]) -> Run:
    """The run, with each rejection lifted whose field some cluster has since changed, and proven."""
    rejected = {(run.failed_changes, run.last_halt)} if run.failed_changes else set()
    rejected |= {(each.state.rejections, each.state.rejected_at) for each in rejecting(tallies)}
    if not rejected:
        return run
    values: Change = frozenset()
    for rejections, _ in rejected:
        values = values.union(*rejections)
    proofs = _proofs(tallies, values, after=min(time for _, time in rejected))
    lifted = dict(run.lifted)
    for rejections, time in rejected if proofs else ():
        fields = changes.fields(frozenset().union(*rejections))
        lifted |= {
            field: proofs[field] for field in fields if proofs.get(field, 0) > max(time, lifted.get(field, 0))
        }
    since_halt = {field for field, time in lifted.items() if time > run.last_halt}
    return dataclasses.replace(
        run, lifted=lifted, failed_changes=changes.without(run.failed_changes, since_halt)
    )


def _proofs(tallies: Sequence[Tally], rejected: Change, after: float) -> dict[str, float]:
    """By field, when the latest proven change to it was taken. One begun before a halt says little."""
    proofs = set()
    for each in (member.state for member in tally.members(tallies) if not member.state.verifying_since):
        if each.admitted_at > after:
            proofs.add((each.admitted_at, each.change))
        elif each.doubted_at > after:
            # It may have changed nothing, but it has shown that these very values work.
            proofs.add((each.doubted_at, each.change & rejected))
    found: dict[str, float] = {}
    for time, change in sorted(proofs):
        found |= dict.fromkeys(changes.fields(change), time)
    return found
