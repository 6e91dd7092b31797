"""What `explain` says: which config a Cluster gets, what would be done, and where each value came from."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from addons.api import wire
from addons.api.configs import ProfileSpec
from addons.api.errors import Unrenderable
from addons.core import conditions, objects
from addons.core.decision import Action, Decision
from addons.core.objects import Key, Object
from addons.delivery.observed import Observed
from addons.preview.forecast import Forecast
from addons.preview.outlook import Outlook
from addons.report import changes, display, revision_history, standing
from addons.report.changes import ObjectChange
from addons.report.rollout_status import RolloutStatus
from addons.report.standing import Failure, Release, Standing
from addons.rollout.views import POLICIES
from addons.sources.settings import FailedValue, Origin, Source
from addons.targets import binding, checks, profiles
from addons.targets.addon import Addon
from addons.targets.links import Link
from addons.targets.render import render
from addons.targets.rendering import DEFAULT, Rendering, Traced
from addons.targets.target import Target

_CANNOT_SEE = "What it waits for is not known: that takes a look at the rollout and the whole fleet."


class Candidate(NamedTuple):
    name: str
    link: str
    verdict: str


class Profile(NamedTuple):
    name: str
    priority: int
    used: bool
    # Its `enabledIf`, if that leaves it out.
    disabled_by: str | None = None


class State(NamedTuple):
    type: str
    status: str
    reason: str
    message: str


class Value(NamedTuple):
    field: str
    value: Any
    source: str
    overrode: list[Origin]
    note: str


class Held(NamedTuple):
    # None if it waits only for another addon.
    rollout: str | None
    wave: str | None
    cause: str
    # The rollout's, if it is what the cluster waits for and the whole fleet could be seen.
    reason: str | None = None
    message: str | None = None


class Running(NamedTuple):
    revision: str
    version: str | None
    # None with no install.
    installed: bool | None
    install_reason: str | None
    # What it was last known to run, if that is something else.
    last_installed: Release | None


class Waiting(NamedTuple):
    revision: str
    version: str | None
    # From what it runs.
    changes: list[changes.FieldChange]


@dataclasses.dataclass
class Explanation:
    """Everything in it is safe to print."""

    namespace: str
    cluster: str
    # None for a Cluster that has none.
    addon: str | None
    failure: Failure | None = None
    errors: list[str] = dataclasses.field(default_factory=list)
    # What Cluster API has yet to fill in, which is nobody's fault.
    awaited: list[str] = dataclasses.field(default_factory=list)
    held: Held | None = dataclasses.field(default=None, metadata=display.IF_ANY)
    running: Running | None = None
    waiting: Waiting | None = None
    config: str | None = None
    candidates: list[Candidate] = dataclasses.field(default_factory=list)
    profiles: list[Profile] = dataclasses.field(default_factory=list)
    decision: Decision | None = None
    conditions: list[State] = dataclasses.field(default_factory=list)
    changes: list[ObjectChange] = dataclasses.field(default_factory=list)
    values: list[Value] = dataclasses.field(default_factory=list)
    last_change: revision_history.LastChange | None = None
    revisions: list[revision_history.PastRevision] = dataclasses.field(default_factory=list)
    warnings: list[str] = dataclasses.field(default_factory=list)

    @property
    def severity(self) -> int:
        """The worst is 0."""
        return (*map(bool, (self.failure, self.errors, self.awaited, self.held, self.config)), True).index(
            True
        )


def of_cluster(
    key: Key, forecast: Forecast, status_of: Callable[[str], RolloutStatus | None]
) -> list[Explanation]:
    """One for each of the Cluster's addons, problems first. `status_of` gives a rollout's, if it is known."""
    found = [
        _explain(each, key, forecast, status_of) for each in forecast.addons if _matters(each, key, forecast)
    ]
    return sorted(found, key=lambda each: each.severity) or [Explanation(*key, None)]


def _matters(addon: Addon, key: Key, forecast: Forecast) -> bool:
    reader = forecast.snapshot
    if addon.model.chosen or any(
        _has_news(each) for each in forecast.by_cluster.get(key, ()) if each.addon == addon
    ):
        return True
    if not addon.model.is_optional:
        # Where other Clusters have it, that this one does not is worth saying.
        return bool(addon.configs(reader) or addon.profiles(reader) or addon.secrets(reader))
    cluster = reader.get(addon.views.clusters, key)
    return bool(cluster and profiles.matching(addon, cluster, reader))


def _has_news(outlook: Outlook) -> bool:
    return bool(outlook.result or outlook.blocked or outlook.generated or outlook.plan.writes)


def _explain(
    addon: Addon, key: Key, forecast: Forecast, status_of: Callable[[str], RolloutStatus | None]
) -> Explanation:
    claims = binding.claims(addon, key, forecast.snapshot)
    config = claims[0][0] if claims else None
    outlooks = [each for each in forecast.by_cluster.get(key, ()) if each.addon == addon]
    target = next((each for each in outlooks if each.is_target), None)
    winner = target if target and target.config else None
    in_force = forecast.layers(winner) if winner else []
    cluster = forecast.snapshot.get(addon.views.clusters, key)
    assert cluster is not None
    observed = Observed(addon, cluster, forecast.snapshot)
    report = Explanation(
        *key,
        addon=addon.name,
        config=objects.name(config) if config else None,
        candidates=[_candidate(addon, claim, claims[0]) for claim in claims],
        profiles=list(_profiles(addon, cluster, forecast, used=bool(in_force))),
        decision=_decision(winner) if winner else None,
        conditions=list(_states(winner)) if winner else [],
        changes=changes.describe(outlooks),
        last_change=revision_history.last_change(observed),
        revisions=revision_history.stored(observed),
    )
    for cause, reason in _obstacles(target) if target else ():
        _note(report, cause, reason)
    if target:
        its = standing.of(target)
        report.failure, report.running, report.waiting = (
            its.failure,
            _running(target, its),
            _waiting(target, its),
        )
    if winner and winner.reason == wire.Reason.HELD and (hold := winner.hold):
        report.held = Held(hold.rollout, hold.wave, hold.cause)
        if hold.in_turn and (found := status_of(hold.rollout)):
            message = " ".join([found.message, *found.notes])
            report.held = report.held._replace(reason=found.reason, message=message)
        elif hold.in_turn or forecast.snapshot.is_forbidden(POLICIES):
            report.held = report.held._replace(message=_CANNOT_SEE)
    elif winner and winner.reason == wire.Reason.HELD and winner.delivery and winner.delivery.choice.hold:
        report.held = Held(None, None, winner.delivery.choice.hold.cause)
    if winner is None:
        waiting = (each for its, each in forecast.awaiting_resume() if its == addon)
        report.warnings = [str(each) for each in waiting if objects.key(each.obj) == key]
    elif not winner.failure:
        try:
            rendering = _rendering(winner, forecast)
        except Unrenderable as error:
            _note(report, str(error), error.reason)
        else:
            report.values = [_value(each, winner.config, in_force) for each in rendering.trace()]
            report.warnings = [str(warning) for warning in rendering.warnings]
    return report


def _decision(outlook: Outlook) -> Decision:
    return Decision(Action.IGNORE, outlook.left_alone) if outlook.left_alone else outlook.decision


def _profiles(addon: Addon, cluster: Object, forecast: Forecast, *, used: bool) -> Iterator[Profile]:
    """Strongest first."""
    for each in reversed(profiles.matching(addon, cluster, forecast.snapshot)):
        name, spec = objects.name(each), ProfileSpec.of(each)
        if profiles.is_enabled(addon, each, cluster, forecast.snapshot) is False:
            yield Profile(name, spec.priority, False, spec.enabled_if)
        else:
            yield Profile(name, spec.priority, used)


def _obstacles(outlook: Outlook) -> Iterator[tuple[str, wire.Reason | None]]:
    if outlook.blocked:
        yield str(outlook.blocked.failure), outlook.blocked.reason
    if outlook.failure:
        yield str(outlook.failure), outlook.reason


def _note(report: Explanation, cause: str, reason: wire.Reason | None) -> None:
    causes = report.awaited if reason == wire.Reason.WAITING else report.errors
    if cause not in causes:
        causes.append(cause)


def _running(outlook: Outlook, its: Standing) -> Running | None:
    """None for a Cluster that has been given nothing yet, as in files."""
    observed = outlook.case.observed if outlook.case else None
    if not (its.given and observed and (observed.live_values or observed.written)):
        return None
    if not its.installed:
        # Until the Secret is written, it has what the Secret holds.
        has = Release.of(observed.written) if outlook.value_writes and observed.written else its.given
        return Running(*has, None, None, None)
    if its.installed.holds:
        return Running(*(its.proven or its.given), True, its.installed.reason, None)
    earlier = its.proven if its.proven and its.proven.revision != its.given.revision else None
    return Running(*its.given, False, its.installed.reason, earlier)


def _waiting(outlook: Outlook, its: Standing) -> Waiting | None:
    case = outlook.case
    if not (its.waiting and case and case.wanted):
        return None
    has = standing.given(outlook)
    # All of its first values are listed as values.
    return Waiting(*its.waiting, revision_history.between(case.observed, has, case.wanted) if has else [])


def _rendering(outlook: Outlook, forecast: Forecast) -> Rendering:
    if outlook.result and outlook.result.rendering:
        return outlook.result.rendering
    # The plan for a paused or ignored config has none, yet the values that it waits with are of interest.
    addon, config, reader = outlook.addon, outlook.config, forecast.snapshot
    cluster = checks.require_cluster(addon, binding.bind(addon, config, reader))
    return render(Target(addon, cluster, config, reader))


def _states(outlook: Outlook) -> Iterator[State]:
    for type_ in (wire.READY, wire.PAUSED, wire.INSTALLED):
        if found := conditions.get(outlook.plan.status, type_):
            yield State(type_, found["status"], found["reason"], found["message"])


def _candidate(addon: Addon, claim: tuple[Object, Link], best: tuple[Object, Link]) -> Candidate:
    (config, link), (winner, winning_link) = claim, best
    if config is winner:
        verdict = "won"
    elif addon.model.is_copy(config):
        verdict = "lost: a generated config yields to any other"
    elif link.strength != winning_link.strength:
        verdict = "lost: its link is weaker"
    elif config["metadata"].get("creationTimestamp") != winner["metadata"].get("creationTimestamp"):
        verdict = "lost: its link is as strong, but it is newer"
    else:
        verdict = "lost: its link is as strong and it is as old, but its name comes later"
    why = "profiles generated it" if addon.model.is_copy(config) else str(link)
    return Candidate(objects.name(config), why, verdict)


def _value(traced: Traced, config: Object, in_force: Sequence[Object]) -> Value:
    def shown(value: Any) -> Any:
        if isinstance(value, FailedValue):
            return f"(unreadable: {value.cause})"
        return display.shown(traced.field, value)

    first, *rest = _credited(traced.origins, config, in_force)
    overrode = [Origin(shown(each.value), str(each.source)) for each in rest]
    return Value(traced.field, shown(traced.value), str(first.source), overrode, traced.note)


def _credited(origins: Sequence[Origin], config: Object, in_force: Sequence[Object]) -> Iterator[Origin]:
    """With each layer in place of a config that is made of layers."""
    for origin in origins:
        source = origin.source
        if not isinstance(source, Source) or objects.identity(source.obj) != objects.identity(config):
            yield origin
        elif setters := profiles.setters(in_force, source.path[1:]):
            strongest = objects.title(setters[0])
            yield Origin(origin.value, f"{source.via}, by {strongest}" if source.via else strongest)
            for each in setters[1:]:
                yield Origin(profiles.value_in(each, source.path[1:]), objects.title(each))
        # The server's defaults hide whether an author wrote a default value out.
        elif origins[-1] != Origin(origin.value, DEFAULT):
            yield origin
