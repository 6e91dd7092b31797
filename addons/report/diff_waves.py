"""In what order the changes of a diff would go out, by the rules that `run` follows."""

import collections
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import NamedTuple

from addons.api import wire
from addons.api.wire import RolloutReason
from addons.core import objects
from addons.core.objects import Key
from addons.core.problems import some
from addons.core.snapshot import Snapshot
from addons.preview import staging
from addons.preview.forecast import Forecast
from addons.rollout import policy, run, status, views
from addons.rollout.choosing import RolloutHold
from addons.rollout.members import WAITING, Member, Phase
from addons.rollout.progress import Progress
from addons.rollout.rules import Wait
from addons.rollout.run import Run
from addons.rollout.tally import members as members_of
from addons.targets.addon import Addon

# While it waits for one of these, no wave is next.
_STOPPED = (Wait.HALT, Wait.REJECTED, Wait.NO_CANARY, Wait.MOVE, Wait.UNSEEN)


def _is_rejected(member: Member) -> bool:
    return member.rejected


def _is_reverted(member: Member) -> bool:
    return member.phase is Phase.RETURNING and member.state.pending == member.state.before


_MEMBER_NOTES = {
    _is_rejected: "rejected at a halt, so not taken unless the rollout is resumed",
    _is_reverted: "a rollback to what it had before, which waits for no wave",
}


class WaveDiff(NamedTuple):
    rollout: str
    # None if the rollout is missing, or may not be read.
    wave: str | None
    # No other wave has anything to do before it. None if that is not known.
    first: bool | None
    clusters: list[str]
    notes: list[str]


def of(
    then: Forecast,
    holds: Mapping[tuple[Addon, Key], RolloutHold],
    waiting: Collection[Key],
    *,
    whole: bool,
) -> list[WaveDiff]:
    """`waiting` were held before the files. Only a forecast for the `whole` fleet gives a verdict."""
    snapshot, progresses = then.snapshot, dict[tuple[str, str], Progress]()
    for name, result in staging.stage(then, adopting=True).results.items() if whole else ():
        progresses |= {(name, each.addon): each for each in result.addons}
    blocks: dict[tuple[str, str | None, Addon], dict[Key, RolloutHold]] = collections.defaultdict(dict)
    for (addon, key), hold in holds.items():
        blocks[hold.rollout, hold.wave, addon][key] = hold
    found: dict[tuple[str, int], dict[str, WaveDiff]] = collections.defaultdict(dict)
    for (name, wave, addon), members in blocks.items():
        progress = progresses.get((name, addon.name))
        names = [each.name for each in _policy(snapshot, name).waves] if wave else []
        returning = bool(progress and members.keys() <= _among(progress, _is_reverted))
        notes = list(_rollout_notes(snapshot, name, wave, addon, progress)) if wave and not returning else []
        if not wave and snapshot.is_forbidden(views.POLICIES):
            notes.append(f"you may not list {wire.ROLLOUT.name}s, so the order is not known")
        else:
            notes += [f"{key}: {each.cause}" for key, each in sorted(members.items()) if not each.in_turn]
        notes += _member_notes(progress, members) if progress else ()
        if earlier := sorted(str(key) for key in members if key in waiting):
            notes.append(f"{some(earlier)}: already held, and what waits there is shown too")
        first = _front(progress) == wave if progress else None
        block = WaveDiff(name, wave, first, sorted(map(str, members)), notes)
        found[name, names.index(wave) if wave else -1][addon.name] = block
    return [_as_one(found[place]) for place in sorted(found)]


def _as_one(by_addon: Mapping[str, WaveDiff]) -> WaveDiff:
    """Each addon goes through the waves by itself, so a note that is not true of all names its own."""
    blocks = list(by_addon.values())
    notes = []
    for note in dict.fromkeys(note for each in blocks for note in each.notes):
        addons = [addon for addon, each in by_addon.items() if note in each.notes]
        notes.append(note if len(addons) == len(blocks) else f"for {', '.join(addons)}: {note}")
    firsts = {each.first for each in blocks}
    clusters = sorted({name for each in blocks for name in each.clusters})
    return blocks[0]._replace(
        first=None if None in firsts else True in firsts, clusters=clusters, notes=notes
    )


def _policy(snapshot: Snapshot, name: str) -> policy.Policy:
    rollout = snapshot.get(views.ROLLOUTS, Key("", name))
    assert rollout
    return policy.of(rollout)


def _front(progress: Progress) -> str | None:
    _, wait, tally, _ = progress.verdict
    return tally.wave.name if tally and wait not in _STOPPED else None


def _rollout_notes(
    snapshot: Snapshot, name: str, wave: str, addon: Addon, progress: Progress | None
) -> Iterator[str]:
    rollout, rules = snapshot.get(views.ROLLOUTS, Key("", name)), _policy(snapshot, name)
    assert rollout
    stored = run.state_of(rollout).runs.get(addon.name, Run())
    if wire.ROLLOUT_FINALIZER not in objects.finalizers(rollout):
        yield "the rollout is new: apply it first, and wait until it is Complete, or a change may outrun it"
    if (said := status.reported(rollout)).get("reason") == RolloutReason.UNSUPPORTED:
        yield f"the controller does not advance this rollout: {said['message']}"
    if rules.paused:
        yield "the rollout is paused"
    if not progress:
        if stored.halted:
            yield "the rollout is halted now"
        yield "which wave goes first is not known: that takes a look at the whole fleet"
    elif progress.verdict.wait in _STOPPED:
        yield f"the rollout {'stays halted' if progress.verdict.run.halted else 'waits'}: {progress.message}"
    else:
        if stored.halted:
            yield "this ends the rollout's halt"
        order = [each.name for each in rules.waves]
        # A cluster that is left out may be in a wave that is over.
        if (front := _front(progress)) and order.index(front) < order.index(wave):
            yield f"wave {front} goes before it"
    if any(each.name == wave and each.approval for each in rules.waves):
        yield "needs approval" + ("" if not progress or _lacks_approval(progress, wave) else ", which it has")
    yield from (
        its.window.note(snapshot.now.timestamp()) for its in rules.waves if its.name == wave and its.window
    )


def _lacks_approval(progress: Progress, wave: str) -> bool:
    tally = next((each for each in progress.tallies if each.wave.name == wave), None)
    if not tally:
        return True
    times = [each.state.pending_since for each in tally.members(*WAITING)]
    return (
        not times or tally.approval.until <= progress.run.approvals_from or tally.approval.until < max(times)
    )


def _member_notes(progress: Progress, members: Collection[Key]) -> Iterator[str]:
    for test, note in _MEMBER_NOTES.items():
        if names := sorted(map(str, _among(progress, test).intersection(members))):
            yield f"{some(names)}: {note}"


def _among(progress: Progress, test: Callable[[Member], bool]) -> set[Key]:
    return {each.cluster for each in members_of(progress.tallies) if test(each)}
