"""One reconcile of a target, from top to bottom: generate, render, gate, write and verify."""

import dataclasses
from collections.abc import Iterable, Sequence

from addons.api.errors import Unrenderable
from addons.api.wire import Reason
from addons.controllers import cases, config_status, generating, owners, profile_status, results
from addons.controllers.results import Result, TargetResult
from addons.core import objects, plan
from addons.core.plan import Again, Done, Plan, Postponed, Write
from addons.delivery import debounce, gate, restore_guard, steps, version_guard
from addons.delivery.gate import Case, Choice, Gate, Hold
from addons.delivery.observed import Observed
from addons.targets.target import Target


def plan_for(target: Target, gates: Sequence[Gate], *, leading: bool) -> Plan:
    if objects.is_deleting(target.cluster):
        return _while_deleting(target)
    generation = generating.generate(target)
    case = cases.of(target, generation, leading=leading)
    choice = gate.decide(gates, case)

    if case.frozen:
        planned = plan.merged(_paused(target), choice.plan)
    elif cases.awaits_config(target, generation):
        planned = plan.merged(Plan(outcome=Postponed(0)), generation, choice.plan)
    elif target.config:
        planned = plan.merged(carry_out(case, choice), generation)
    else:
        left = (not target.profiles and steps.forget(case.observed)) or owners.of_orphans(target)
        planned = plan.merged(generation, choice.plan, Plan(writes=_besides(left, choice.plan.writes)))

    tally = profile_status.tally(target, results.of(planned), generation, frozen=case.frozen)
    upkeep = _upkeep(case, planned)
    result = TargetResult(
        results.of(planned) if target.config else None,
        cases.left_alone(target),
        case,
        Plan() if case.frozen else generation,
        choice.plan,
        upkeep.writes,
    )
    return dataclasses.replace(plan.merged(planned, upkeep, Plan(notes=tally)), result=result)


def _while_deleting(target: Target) -> Plan:
    observed = Observed(target.addon, target.cluster, target.reader)
    upkeep = tuple(steps.upkeep(observed, target.config))
    return Plan(writes=upkeep, result=TargetResult(left_alone=cases.left_alone(target), upkeep=upkeep))


def _paused(target: Target) -> Plan:
    if not target.config or not target.pause or cases.left_alone(target):
        return Plan()
    return config_status.paused(target.addon, target.config, target.reader.now, target.pause)


def carry_out(case: Case, choice: Choice) -> Plan:
    """The writes and the status that give a target the chosen revision."""
    target, adoption = case.target, _adoption(case.target)
    try:
        delivery = steps.deliver(case, choice)
    except Unrenderable as obstacle:
        stalled = config_status.stalled(target, Result.of_error(obstacle), obstacle.again)
        return plan.merged(stalled, Plan(writes=adoption), choice.plan)

    writes = adoption + _besides(choice.plan.writes, delivery.writes) + delivery.writes
    if refusal := _refusal(case, choice):
        result = Result(refusal.reason, refusal.cause, None, delivery, refusal.finding)
        report = config_status.stalled(target, result, delivery.again or refusal.again)
    else:
        assert case.rendering
        if wait := debounce.for_values(
            target, case.rendering, pending=debounce.alters(case.observed, writes)
        ):
            sample = config_status.counted(target.addon, Reason.RENDERED)
            return plan.merged(Plan(samples=(sample,), outcome=Postponed(wait)), choice.plan)
        recorded = version_guard.recorded(target, restore_guard.with_record(target))
        writes += tuple(plan.patch(target.addon.views.configs, target.config, recorded))
        report = config_status.report(target, config_status.rendered(case.rendering, delivery))
        report = dataclasses.replace(
            report, outcome=plan.after(delivery.again, choice.hold.again if choice.hold else 0)
        )

    # What a gate has told others was worked out before these writes.
    is_outdated = choice.plan.notes and any(each not in choice.plan.writes for each in delivery.writes)
    requeue = Plan(outcome=Again(0) if is_outdated else Done())
    return plan.merged(report, dataclasses.replace(choice.plan, writes=writes), requeue)


def _adoption(target: Target) -> tuple[Write, ...]:
    # A first owner would have a neighbour render a config that it ignores, and outrank its own.
    adopts = target.has_copy or not target.addon.neighbour.is_present(target.reader)
    return tuple(owners.of_config(target, add=adopts))


def _refusal(case: Case, choice: Choice) -> Hold | None:
    """What somebody must correct. A gate's word goes first, since it may explain why nothing renders."""
    if choice.hold and choice.hold.finding:
        return choice.hold
    return Hold.of_error(case.error) if case.error else None


def _upkeep(case: Case, planned: Plan) -> Plan:
    writes = steps.upkeep(case.observed, case.target.config)
    # They change the install's state, which the next status is to report.
    return Plan(writes=_besides(writes, planned.writes), outcome=Again(0) if writes else Done())


def _besides(writes: Iterable[Write], others: Iterable[Write]) -> tuple[Write, ...]:
    """Those to an object that the others leave alone, since each write starts from the object as cached."""
    taken = {objects.identity(each.target) for each in others}
    return tuple(each for each in writes if objects.identity(each.target) not in taken)
