"""The conditions by which kstatus, and so Flux, judges an object of any kind.

An object is current once `status.observedGeneration` is its generation, unless `Reconciling` or `Stalled`
is True. Both are absent while all is well.
"""

import datetime
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from addons.core import conditions
from addons.core.conditions import Condition
from addons.core.objects import Object

RECONCILING, STALLED = TYPES = ("Reconciling", "Stalled")
# Our CRDs default `status.observedGeneration` to this, since kstatus takes an object without one for current.
_UNOBSERVED = {"observedGeneration": -1}


class Verdicts(NamedTuple):
    """What the reasons of a kind's conditions mean. Any other reason means that it is in progress."""

    current: Collection[str]
    # These last until somebody changes something.
    stalled: Collection[str]

    def lack(self, reason: str, message: str) -> Condition:
        """`Reconciling` or `Stalled`, for a reason that is not current."""
        return Condition(STALLED if reason in self.stalled else RECONCILING, True, reason, message)

    def summary(self, causes: Iterable[Condition]) -> Condition | None:
        """The first that is not current decides, since the later ones may be about what it will replace."""
        first = next((each for each in causes if each.reason not in self.current), None)
        return self.lack(first.reason, first.message) if first else None

    def status(
        self, obj: Object, now: datetime.datetime, wanted: Sequence[Condition], remove: Iterable[str] = ()
    ) -> Object:
        """`conditions.updated`, with the summary of the wanted conditions after them."""
        return updated(obj, now, self.summary(wanted), wanted, remove)


def updated(
    obj: Object,
    now: datetime.datetime,
    summary: Condition | None,
    wanted: Iterable[Condition] = (),
    remove: Iterable[str] = (),
) -> Object:
    """The object's status with this summary and no other."""
    outdated = [each for each in TYPES if not summary or each != summary.type]
    return conditions.updated(obj, now, [*wanted, *filter(None, [summary])], [*remove, *outdated])


def is_reported(obj: Object) -> bool:
    """Whether a controller has written its status."""
    return obj.get("status") not in (None, {}, _UNOBSERVED)
