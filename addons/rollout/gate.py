"""The gate of rollouts. It comes last, so that it knows what the other gates hold."""

from collections.abc import Callable, Iterable, Iterator

from addons.api.errors import Unrenderable
from addons.core import objects, plan
from addons.core.controller import Watch
from addons.core.objects import Key, Object
from addons.core.reader import Reader
from addons.delivery import gate, steps
from addons.delivery.gate import Case, Choice, Doubt, Hold
from addons.rollout import choosing, ranges, tracking, views
from addons.rollout.members import Phase
from addons.targets import selection, triggers
from addons.targets.addon import Addon
from addons.targets.model import ConfigModel
from addons.targets.target import split_key, target_key


class RolloutGate:
    def __init__(self, *, sharded: bool = False) -> None:
        self._sharded = sharded

    def watches(self, model: ConfigModel) -> Iterator[Watch]:
        def promoted(note: Object, reader: Reader) -> list[Key]:
            addon, _ = split_key(objects.key(note))
            return [objects.key(note)] if model.serves(addon) else []

        yield Watch(views.POLICIES, triggers.targets(model, triggers.everywhere))
        yield Watch(views.RUNS, triggers.targets(model, triggers.everywhere), concerns=_of_changed_runs)
        yield Watch(views.CLUSTERS, triggers.targets(model, _if_new))
        yield Watch(selection.NAMESPACES, triggers.targets(model, _in_namespace))
        yield Watch(views.PROMOTIONS.view, promoted)

    def decide(self, case: Case, choice: Choice) -> Choice:
        refusal = choice.hold if choice.hold and choice.hold.finding else _refusal(case)
        if refusal:
            case = case._replace(rendering=None, wanted=None, doubt=Doubt(refusal.cause))
        elif gate.is_moot(case):
            return choice
        else:
            case = case._replace(wait=choice.hold)
        planned = plan.merged(tracking.track(case), choice.plan)
        if not case.delivers:
            return choice._replace(plan=planned)
        if planned.writes:
            case = steps.with_install_state(case)
        try:
            choice = ranges.pinned(case.observed, choosing.choose(case, sharded=self._sharded))
        except Unrenderable as error:
            choice = Choice(None, hold=Hold.of_error(error))
        return choice._replace(hold=refusal or choice.hold, plan=planned)


def _of_changed_runs(old: Object, new: Object) -> Callable[[Key], bool]:
    """One addon's run must not have every other addon reconciled on every cluster."""
    addons = views.changed_runs(old, new)
    return lambda key: split_key(key)[0] in addons


def _refusal(case: Case) -> Hold | None:
    try:
        if case.rendering:
            ranges.check(case.target.config, case.observed, case.rendering)
    except Unrenderable as error:
        return ranges.Refusal.of_error(error)
    return None


def _if_new(addon: Addon, cluster: Object, reader: Reader) -> list[Key]:
    """Whether a Cluster has come up matters only to an addon that it has, and is new to."""
    key = objects.key(cluster)
    status = views.MEMBERS.get(reader, target_key(addon.name, key))
    return [key] if status and status.member.phase in (Phase.NEW, Phase.UNKNOWN) else []


def _in_namespace(addon: Addon, namespace: Object, reader: Reader) -> Iterable[Key]:
    looks = any(views.RolloutFacts.of(each).policy.namespace_selector for each in reader.all(views.POLICIES))
    return triggers.in_namespace(addon, namespace, reader) if looks else ()
