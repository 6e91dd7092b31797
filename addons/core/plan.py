"""What a controller wants done. `run` applies plans; the other commands print them."""

import dataclasses
import enum
from collections.abc import Callable, Iterable
from typing import NamedTuple

from addons.core import limits, objects, patches
from addons.core.objects import Object
from addons.core.problems import Finding, Unusable
from addons.core.views import View

WRITE_FAILED = "WriteFailed"
PLAN_FAILED = "PlanFailed"


class Verb(enum.StrEnum):
    CREATE = "create"
    PATCH = "patch"
    APPLY = "apply"
    STATUS = "status"
    DELETE = "delete"


@dataclasses.dataclass(frozen=True, slots=True)
class Write:
    """One request. It goes through only if the object is still as `before` shows it."""

    verb: Verb
    view: View
    before: Object | None
    after: Object | None
    # Someone else undid our work. The runtime also notices that for itself, when it sees it happen.
    repair: bool = False
    # For the log: what changed and why. It must hold no value.
    note: str = ""

    def __post_init__(self) -> None:
        # What is past a limit may have been cut down, and must not be written anywhere.
        for field, value in (self.after or {}).items():
            if self.verb is not Verb.PATCH or value != objects.dig(self.before, field):
                for problem in limits.excesses(value, (field,)):
                    raise Unusable(Finding(self.target, problem))

    @property
    def target(self) -> Object:
        target = self.after or self.before
        assert target is not None
        return target

    def operations(self) -> list[Object]:
        """The JSON Patch from `before` to `after`."""
        if self.verb is Verb.STATUS:
            return [{"op": "add", "path": "/status", "value": self.target["status"]}]
        return list(patches.operations(self.before, self.after))


def create(view: View, obj: Object, *, repair: bool = False) -> Write:
    return Write(Verb.CREATE, view, None, obj, repair)


def patch(view: View, before: Object, after: Object, *, repair: bool = False) -> list[Write]:
    """The write that turns one into the other, if they differ. Fields that neither shows are left alone."""
    return [] if before == after else [Write(Verb.PATCH, view, before, after, repair)]


def ensure(view: View, current: Object | None, wanted: Object) -> list[Write]:
    return patch(view, current, wanted) if current else [create(view, wanted)]


def apply(view: View, before: Object, fields: Object) -> Write:
    """A forced server-side apply: the server removes what the controller applied earlier and now omits."""
    return Write(Verb.APPLY, view, before, fields)


def delete(view: View, obj: Object) -> Write:
    return Write(Verb.DELETE, view, obj, None)


@dataclasses.dataclass(frozen=True, slots=True)
class Event:
    """The runtime does not repeat an Event that an object's last plan already had."""

    about: Object
    reason: str
    message: str
    # It is no Warning.
    normal: bool = False


class Note(NamedTuple):
    """Made by a `Board`."""

    view: View
    obj: Object


@dataclasses.dataclass(frozen=True, eq=False)
class Gauge:
    """A metric over all of a controller's objects. Its label takes only the values given here."""

    name: str
    help: str
    fold: Callable[[Iterable[float]], float] = sum
    label: str = ""
    values: tuple[str, ...] = ()
    # Further labels, which say what a series is about. `Controller.label_values` bounds them.
    by: tuple[str, ...] = ()


class Sample(NamedTuple):
    """One object's share of a gauge."""

    gauge: Gauge
    label: str = ""
    value: float = 1
    # One for each of the gauge's `by`.
    about: tuple[str, ...] = ()


@dataclasses.dataclass(frozen=True, slots=True)
class Done:
    pass


@dataclasses.dataclass(frozen=True, slots=True)
class Again:
    # With 0 the key never leaves the queue, so nobody takes its controller for idle meanwhile.
    seconds: float


@dataclasses.dataclass(frozen=True, slots=True)
class Postponed(Again):
    """Nothing could be worked out this time, so the last plan's ages stand, and its samples and notes."""


@dataclasses.dataclass(frozen=True, slots=True)
class Retry:
    """Try again, with backoff."""

    cause: str
    # Seconds after which to look again, however long the backoff. 0 is never.
    again: float = 0


@dataclasses.dataclass(frozen=True, slots=True)
class Stalled:
    """Trying again cannot help: wait for an input to change."""

    cause: Finding
    # Seconds after which to look again all the same, for the sake of what goes on meanwhile. 0 is never.
    again: float = 0


Outcome = Done | Again | Retry | Stalled


@dataclasses.dataclass(frozen=True, slots=True)
class Plan:
    # Made in order. The first that fails ends the plan.
    writes: tuple[Write, ...] = ()
    # The whole status that holds once the writes are made. None leaves it alone.
    status: Object | None = None
    events: tuple[Event, ...] = ()
    warnings: tuple[Finding, ...] = ()
    samples: tuple[Sample, ...] = ()
    # Posted once the writes are made. A plan that is put off or failed may have some all the same.
    notes: tuple[Note, ...] = ()
    outcome: Outcome = Done()
    # What the controller worked out on the way, in a type of its own, for the commands to print.
    result: object = None


def merged(first: Plan, *others: Plan) -> Plan:
    """All of them as one, with the first one's status and result. It comes again as soon as any would."""
    for each in others:
        first = Plan(
            first.writes + each.writes,
            first.status,
            first.events + each.events,
            first.warnings + each.warnings,
            first.samples + each.samples,
            first.notes + each.notes,
            _sooner(first.outcome, each.outcome),
            first.result,
        )
    return first


def after(*seconds: float) -> Outcome:
    """To come again at the first of these times. One that is 0 is never."""
    times = list(filter(None, seconds))
    return Again(min(times)) if times else Done()


def delay(outcome: Outcome) -> float | None:
    """Seconds until it asks for the next reconcile, if it does."""
    if isinstance(outcome, Again):
        return outcome.seconds
    return None if isinstance(outcome, Done) else outcome.again or None


def _sooner(first: Outcome, second: Outcome) -> Outcome:
    if isinstance(first, Done) or isinstance(second, Done):
        return second if isinstance(first, Done) else first
    seconds = min((each for each in (delay(first), delay(second)) if each is not None), default=None)
    if isinstance(first, Again):
        return type(first)(first.seconds if seconds is None else seconds)
    return Again(0) if seconds == 0 else dataclasses.replace(first, again=seconds or 0)
