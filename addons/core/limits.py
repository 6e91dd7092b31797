"""What we cannot use, though the API server stores it."""

import math
from collections.abc import Iterator
from typing import Any

from addons.core.problems import FieldPath, Problem

INT64 = range(-(2**63), 2**63)
DEEPEST = 100
# Decoding empties what lies deeper. So a value that was cut down is also, by far, too deep to be used.
DEEPEST_DECODED = 2 * DEEPEST
_NAMED_STEPS = 5


def excesses(value: Any, path: FieldPath = ()) -> Iterator[Problem]:
    """Ask before a value is used whole. Fields that are picked out one by one need no check."""
    if isinstance(value, dict | list):
        if len(path) >= DEEPEST:
            yield Problem(path[:_NAMED_STEPS], f"is nested more than {DEEPEST} levels deep")
            return
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(inner, dict | list | float):
                yield from excesses(inner, (*path, step))
    elif isinstance(value, float) and math.isinf(value):
        yield Problem(path, "is a number too large for 64 bits")
