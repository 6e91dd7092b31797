"""The gate of `dependsOn`.

It works out each dependency's case afresh. A status may lag, and one that is still `Installed` at the old
version would let an upgrade through.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from addons.api.errors import Unrenderable
from addons.api.wire import InstallReason, Reason
from addons.controllers import cases, generating
from addons.core import boards, objects, plan
from addons.core.controller import Watch
from addons.core.objects import Key, Object
from addons.core.plan import Plan
from addons.core.reader import Reader
from addons.delivery import gate, uninstall
from addons.delivery.gate import Case, Choice, Hold
from addons.delivery.revisions import ABSENT, Revision
from addons.rollout import views
from addons.targets import dependencies, triggers
from addons.targets.model import ConfigModel
from addons.targets.target import Target, split_key

# One `kubectl apply` edits one profile after another. The dependency's may be the later one, and so may
# the one that exempts a cluster from `Absent`.
_SETTLE_SECONDS = 2


class _Interest(NamedTuple):
    target: Key
    # The targets whose changes matter to it.
    others: tuple[Key, ...]
    is_waiting: bool


_INTERESTS = boards.Board[_Interest]("Interest", lambda each: each.others)


class DependencyGate:
    def __init__(self, models: Sequence[ConfigModel]) -> None:
        self._models = models

    def watches(self, model: ConfigModel) -> Iterator[Watch]:
        for other in self._models:
            yield Watch(other.views.configs, _interested(triggers.targets(other, triggers.of_config)))
            yield Watch(other.views.secrets, _interested(triggers.targets(other, triggers.of_secret)))
        # A rollout leaves a cluster out for as long as it leaves out what that waits for.
        yield Watch(views.MEMBERS.view, _waiting_for(model))
        # What it waits for may have happened before its note was posted.
        yield Watch(_INTERESTS.view, _if_waiting)

    def decide(self, case: Case, choice: Choice) -> Choice:
        target = case.target
        if choice.hold or not case.wanted or not (target.is_absent or dependencies.names(target)):
            return choice
        needed = list(dependencies.of(target, self._models))
        dependents = list(dependencies.dependents(target)) if target.is_absent else []
        try:
            dependencies.require_sound(target, self._models)
            hold = _wait(case, case.wanted, dependents if target.is_absent else needed)
        except Unrenderable as error:
            hold = Hold.of_error(error)
        interest = _Interest(target.key, tuple(each.key for each in (*needed, *dependents)), bool(hold))
        own = Plan(
            notes=(_INTERESTS.note(target.key, interest),), outcome=plan.after(hold.again if hold else 0)
        )
        return (gate.holding(case, hold) if hold else choice)._replace(plan=plan.merged(choice.plan, own))


def _wait(case: Case, wanted: Revision, others: Sequence[Target]) -> Hold | None:
    reader = case.target.reader
    is_concerned = others or (wanted == ABSENT and not gate.is_moot(case))
    if not (is_concerned and reader.keeps_history) or wanted.id in gate.had(case) or _is_return(case, wanted):
        return None
    has = case.observed.live_values or case.observed.written
    is_major = has in (None, ABSENT) or _version(has) != _version(wanted)
    left = _SETTLE_SECONDS - reader.age(("dependsOn", wanted.id)) if is_major else 0
    for other in others:
        its = cases.of(other, generating.generate(other), leading=False)
        if lack := _until_gone(its) if wanted == ABSENT else _until_installed(its, its_wanted=is_major):
            cause = f"revision {wanted.id} waits for {other.addon.name}, {lack}"
            return Hold(Reason.HELD, cause, awaited=other.key)
    names = ", ".join(each.addon.name for each in others) or "its profiles"
    cause = f"revision {wanted.id} waits a moment for any change to {names}"
    return Hold(Reason.HELD, cause, again=left) if left > 0 else None


def _version(revision: Revision | None) -> str | None:
    return revision.install.version if revision and revision.install else None


def _is_return(case: Case, wanted: Revision) -> bool:
    """Whether it goes back from a revision that has never worked to the last one that did."""
    good = next((each.revision for each in case.observed.stored if each.record.good), None)
    return wanted != ABSENT and good is not None and good.id == wanted.id


def _until_installed(its: Case, *, its_wanted: bool) -> str:
    """What a dependency lacks, if anything."""
    observed, installed = its.observed, its.installed
    has = observed.live_values or observed.written
    if its_wanted and (its.doubt or not its.wanted):
        return f"whose next revision is not known: {its.doubt.cause if its.doubt else 'it has no config'}"
    if not has or has == ABSENT:
        return "which is not there yet"
    if its_wanted and its.wanted and its.wanted.id != has.id:
        return f"which has yet to take its revision {its.wanted.id}"
    if not installed or installed.reason == InstallReason.MANAGED_BY_NEIGHBOUR:
        return "" if observed.is_written(has) else "whose values are not written yet"
    return "" if installed.holds else f"which is not installed ({installed.reason})"


def _until_gone(its: Case) -> str:
    if its.target.is_absent and uninstall.has_nothing(its.observed):
        return ""
    return "which depends on it, to go" + ("" if its.target.is_absent else "; make that Absent too")


def _interested(others: triggers.Keys) -> triggers.Keys:
    def keys(obj: Object, reader: Reader) -> Iterator[Key]:
        for other in others(obj, reader) if reader.all(_INTERESTS.view) else ():
            yield from _INTERESTS.group(reader, other, lambda each: each.target)

    return keys


def _if_waiting(note: Object, reader: Reader) -> Iterable[Key]:
    return [objects.key(note)] if _INTERESTS.value(note).is_waiting else []


def _waiting_for(model: ConfigModel) -> triggers.Keys:
    def keys(note: Object, reader: Reader) -> Iterator[Key]:
        for each in _INTERESTS.group(reader, objects.key(note), lambda each: each):
            if each.is_waiting and model.serves(split_key(each.target)[0]):
                yield each.target

    return keys
