"""What `rollout history` says: a rollout's runs, as far as the stored revisions still tell of them."""

import collections
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from addons.api.wire import RolloutReason
from addons.core import objects
from addons.core.objects import Object
from addons.core.snapshot import Snapshot
from addons.delivery.observed import Observed
from addons.delivery.revisions import Revision, Stored
from addons.report import revision_history
from addons.rollout import member_state, run
from addons.rollout.run import Run
from addons.targets.addon import Addon, addons_in_use
from addons.targets.model import ConfigModel

PROVEN, WRITTEN, UNPROVEN, FAILED = "proven", "written", "unproven", "failed"
RETURNED = "Returned"


class GivenRevision(NamedTuple):
    """One revision that one cluster was given."""

    cluster: str
    before: str
    revision: str
    time: str
    # None if the earlier revision is no longer stored.
    fields: list[str] | None
    result: str
    cause: str
    # The run put the cluster back on `before`.
    returned: bool


class PastRun(NamedTuple):
    addon: str
    started: str
    outcome: str
    changes: list[GivenRevision]


class _Taken(NamedTuple):
    observed: Observed
    stored: Stored
    state: member_state.MemberState


def of(models: Sequence[ConfigModel], snapshot: Snapshot, rollout: Object) -> list[PastRun]:
    """The latest first."""
    found = []
    for addon in addons_in_use(models, snapshot):
        last = run.state_of(rollout).runs.get(addon.name, Run())
        taken = list(_taken(addon, snapshot, objects.name(rollout)))
        by_start: dict[float, list[GivenRevision]] = collections.defaultdict(list)
        for index, change in _changes(taken, snapshot).items():
            by_start[taken[index].state.run].append(change)
        for started in {*by_start, last.started} - {0}:
            outcome = _outcome(by_start[started], last if started == last.started else Run())
            found.append(
                (started, PastRun(addon.name, objects.timestamp(started), outcome, by_start[started]))
            )
    return [each for _, each in sorted(found, key=lambda pair: -pair[0])]


def has_left_a_change(
    models: Sequence[ConfigModel], snapshot: Snapshot, rollout: Object, names: Collection[str]
) -> bool:
    """Whether some cluster still has what the last run of one of these addons gave it."""
    runs = run.state_of(rollout).runs
    for addon in addons_in_use(models, snapshot):
        started = runs.get(addon.name, Run()).started
        for each in _taken(addon, snapshot, objects.name(rollout)) if addon.name in names else ():
            if each.stored is each.observed.stored[0] and each.state.run == started:
                return True
    return False


def _taken(addon: Addon, snapshot: Snapshot, name: str) -> Iterator[_Taken]:
    for cluster in sorted(snapshot.all(addon.views.clusters), key=objects.key):
        observed = Observed(addon, cluster, snapshot)
        for stored in reversed(observed.stored):
            its = member_state.of(stored.record.gate)
            if its.rollout == name and its.run and its.before != stored.revision.id:
                yield _Taken(observed, stored, its)


def _changes(taken: Sequence[_Taken], snapshot: Snapshot) -> dict[int, GivenRevision]:
    return snapshot.evaluate(lambda index: _change(*taken[index]), range(len(taken)))


def _change(observed: Observed, stored: Stored, its: member_state.MemberState) -> GivenRevision:
    revision, before = stored.revision, observed.find(its.before)
    result = (
        FAILED
        if its.failed_revision == revision.id
        else UNPROVEN
        if its.verifying_since
        else _finished(revision, its)
    )
    return GivenRevision(
        str(objects.key(observed.cluster)),
        its.before,
        revision.id,
        objects.timestamp(stored.record.since),
        [each.field for each in revision_history.between(observed, before.revision, revision)]
        if before
        else None,
        result,
        its.cause if result == FAILED else "",
        returned=bool(
            before
            and not member_state.of(before.record.gate).verifying_since
            and before.record.sequence > stored.record.sequence
            and member_state.of(before.record.gate).run == its.run
        ),
    )


def _finished(revision: Revision, its: member_state.MemberState) -> str:
    return PROVEN if revision_history.has_proof(revision, its) else WRITTEN


def _outcome(changes: Sequence[GivenRevision], current: Run) -> str:
    latest = {each.cluster: each for each in changes}.values()
    if current.open:
        back = current.rolling_back and all(each.returned for each in latest)
        return str(RolloutReason.ROLLED_BACK if back else RolloutReason.HALTED) if current.halted else "Open"
    if latest and all(each.returned for each in latest):
        return RETURNED
    results = {UNPROVEN if each.returned else each.result for each in latest}
    if results and results <= {PROVEN, WRITTEN}:
        return "Written" if WRITTEN in results else "Proven"
    return "Ended"
