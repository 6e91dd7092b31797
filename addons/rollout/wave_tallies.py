"""Counts one addon's statuses into a tally for each wave, making up for what a status cannot say itself."""

import dataclasses
import math
from collections.abc import Collection, Iterator, Sequence

from addons.core import objects
from addons.core.objects import Object
from addons.core.reader import Reader
from addons.rollout import approvals, views
from addons.rollout.members import Member, Phase
from addons.rollout.policy import Policy, Wave
from addons.rollout.run import Run
from addons.rollout.tally import Tally
from addons.targets import profiles
from addons.targets.addon import Addon
from addons.targets.target import split_key, target_key


def tallies(
    rollout: Object,
    policy: Policy,
    addon: str,
    run: Run,
    reader: Reader,
    failing: Sequence[tuple[Wave, Member]],
    arriving: Sequence[Member],
) -> list[Tally]:
    """The statuses of the `failing` are out of date. For the `arriving`, tenancy has yet to copy."""
    found: list[Tally] = []
    now = reader.now.timestamp()
    for wave in policy.waves:
        phases: dict[Phase, Collection[Member]] = {
            phase: views.MEMBERS.group(
                reader, (policy.name, addon, wave.name, phase), lambda entry: entry.member
            )
            for phase in Phase
        }
        stale = {member.cluster: member for its, member in failing if its == wave}
        unknown = {each.cluster: each for each in phases[Phase.UNKNOWN]} | stale
        if unknown:
            judged = [
                _judged(each, policy, addon, run, reader, refused=each.cluster in stale)
                for each in unknown.values()
            ]
            for phase in Phase if stale else (Phase.UNKNOWN, Phase.FAILED):
                others = (each for each in phases[phase] if each.cluster not in unknown)
                phases[phase] = [*others, *(each for each in judged if each.phase is phase)]
        if arriving and not found:
            phases[Phase.ARRIVING] = [*arriving, *phases[Phase.ARRIVING]]
        found.append(
            Tally(wave, phases, approvals.given(rollout, wave.name, addon, now), wave.closed_until(now))
        )
    return found


def failing(addon: Addon, policy: Policy, reader: Reader) -> Iterator[tuple[Wave, Member]]:
    """The rollout's clusters whose statuses may be out of date, or missing."""
    known = reader.store(addon.views.clusters)
    for target in reader.backlog(addon.model.controller_name).failing:
        name, key = split_key(target)
        if not (name == addon.name and known and (cluster := known.objects.get(key))):
            continue
        entry = views.MEMBERS.get(reader, target)
        selected = profiles.match(policy.cluster_selector, policy.namespace_selector, cluster, reader)
        if entry.rollout == policy.name if entry else selected:
            last = entry.member if entry else Member(key, Phase.UNKNOWN)
            note = "its reconcile is failing; see its Events and the log"
            yield policy.wave_of(objects.labels(cluster)), last._replace(phase=Phase.UNKNOWN, note=note)


def _judged(member: Member, policy: Policy, addon: str, run: Run, reader: Reader, *, refused: bool) -> Member:
    """One whose writes are refused can record neither that it was admitted, nor that it has failed."""
    now, state = reader.now.timestamp(), member.state
    promotion = views.PROMOTIONS.get(reader, target_key(addon, member.cluster))
    if promotion and promotion.pending == state.pending:
        state = dataclasses.replace(state, change=state.pending_change, verifying_since=now)
        member = member._replace(phase=Phase.UPDATING, state=state)
    elif not state.verifying_since:
        # What it last took was proven, and is not to blame.
        state = dataclasses.replace(state, change=state.pending_change)
    # Nor can it record that it has a change, so no run may have opened for it.
    since = run.resumed_at if refused else (run.started, run.resumed_at)
    # The commands, whose every age is infinite, leave that verdict to the controller.
    overdue = reader.age(("unknown", addon, member.cluster, since)) - policy.timeout
    if not (run.open or refused) or not 0 <= overdue < math.inf:
        return member
    cause = f"timed out: {member.note}"
    state = dataclasses.replace(
        state, run=run.started, failed_revision=member.live or "?", failed_at=now - overdue, cause=cause
    )
    return member._replace(phase=Phase.FAILED, state=state, in_error=True)
