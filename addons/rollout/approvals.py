"""An approval of one wave, as its annotation and `status.approval` hold it."""

import math
from typing import NamedTuple

from addons.api import wire
from addons.core import objects
from addons.core.objects import Object

_UNTRIED = "-untried"


class Approval(NamedTuple):
    # It covers the revisions that have been pending since this time, or earlier.
    until: float = 0
    # It was given knowing that no canary could try them.
    untried: bool = False

    def __str__(self) -> str:
        return repr(self.until) + _UNTRIED * self.untried


def parsed(text: str) -> Approval:
    try:
        until = float(text.removesuffix(_UNTRIED))
    except ValueError:
        return Approval()
    return Approval(until, text.endswith(_UNTRIED)) if math.isfinite(until) else Approval()


def given(rollout: Object, wave: str, now: float) -> Approval:
    found = parsed(objects.annotations(rollout).get(wire.APPROVAL_PREFIX + wave, ""))
    # One for the future would cover what nobody has seen.
    return found if found.until <= now + 1 else Approval()
