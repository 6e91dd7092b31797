"""The approvals of one wave. Its annotation and `status.approval` list them as `addon=approval,...`.

One that names no addon is for all.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

from addons.api import wire
from addons.core import objects
from addons.core.objects import Object
from addons.rollout import run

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


def recorded(rollout: Object, wave: str, addon: str) -> Approval:
    entries = objects.annotations(rollout).get(wire.APPROVAL_PREFIX + wave, "").split(",")
    pairs = (each.rpartition("=") for each in entries)
    return max((parsed(text) for name, _, text in pairs if name in ("", addon)), default=Approval())


def given(rollout: Object, wave: str, addon: str, now: float) -> Approval:
    found = recorded(rollout, wave, addon)
    # One for the future would cover what nobody has seen.
    return found if found.until <= now + 1 else Approval()


def adding(rollout: Object, wave: str, more: Mapping[str, Approval]) -> str:
    """The annotation's value with these, and with the other addons' approvals that still stand."""
    kept = {
        addon: found
        for addon, its in run.state_of(rollout).runs.items()
        if its.open and (found := recorded(rollout, wave, addon)).until > its.approvals_from
    }
    return ",".join(f"{addon}={each}" for addon, each in sorted({**kept, **more}.items()))
