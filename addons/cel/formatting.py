"""`format`, as in cel-go's extension for strings."""

import math
import re
from typing import Any

from addons.cel import functions
from addons.cel.meter import Meter
from addons.cel.overloads import define
from addons.cel.values import NUMBER, TYPES, Error, Type
from addons.core import doubles
from addons.core.limits import DEEPEST

_MOST_PRECISION = 100
_STEPS_PER_CLAUSE = 4
# One may have 300 digits.
_STEPS_PER_DOUBLE = 15
_CLAUSE = re.compile(r"%%|%(?:\.0*([0-9]{1,3}))?([sdfebxXo])?")
_TAKES: dict[str, tuple[type, ...]] = {
    **dict.fromkeys("dfe", NUMBER),
    **dict.fromkeys("xX", (int, str, bytes)),
    "b": (int, bool),
    "o": (int,),
    "s": (*NUMBER, bool, str, bytes, list, dict, Type, type(None)),
}


@define(".format", str, list)
def _format(meter: Meter, template: str, arguments: list[Any]) -> str:
    meter.spend(template.count("%") * _STEPS_PER_CLAUSE)
    used = 0

    def fill(clause: re.Match[str]) -> str:
        nonlocal used
        if clause[0] == "%%":
            return "%"
        precision = int(clause[1] or 6)
        if not clause[2] or precision > _MOST_PRECISION:
            raise Error(
                f"'format' knows %s, %d, %f, %e, %b, %o, %x, %X and %%, and precisions to {_MOST_PRECISION}"
            )
        if used == len(arguments):
            raise Error("'format' has more clauses than values")
        used += 1
        return _text(meter, arguments[used - 1], clause[2], precision)

    return _CLAUSE.sub(fill, template)


def _text(meter: Meter, value: Any, verb: str = "s", precision: int = 0, depth: int = 0) -> str:
    kind = type(value)
    if kind not in _TAKES[verb]:
        raise Error(f"a clause of 'format' does not apply to ({TYPES[kind].name})")
    if kind is list or kind is dict:
        return _collection(meter, value, depth + 1)
    if kind is str or kind is bytes:
        # In hexadecimal, a character takes up to eight.
        meter.spend(1, len(value) * (1 if verb == "s" else 8))
        if verb == "s":
            return value if isinstance(value, str) else str(value.decode())
        digits: str = (value.encode() if kind is str else value).hex()
        return digits.upper() if verb == "X" else digits
    if kind is float or verb in "fe":
        meter.spend(_STEPS_PER_DOUBLE)
        if not math.isfinite(value):
            return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
        return f"{value:.{precision}{verb}}" if verb in "fe" else doubles.positional(value)
    meter.spend(1)
    if verb != "s":
        return format(value, verb)
    return "null" if value is None else value.name if kind is Type else str(value).lower()


def _collection(meter: Meter, value: Any, depth: int) -> str:
    if depth > DEEPEST:
        raise Error(f"a value of 'format' is nested more than {DEEPEST} levels deep")
    meter.spend(_STEPS_PER_CLAUSE + len(value))
    if type(value) is list:
        parts, brackets = [_text(meter, item, depth=depth) for item in value], "[]"
    else:
        keys = sorted(functions.sorted_keys(meter, value), key=str)
        parts, brackets = [f"{key}: {_text(meter, value[key], depth=depth)}" for key in keys], "{}"
    # Each level copies what it holds.
    meter.spend(characters=sum(map(len, parts)))
    return brackets[0] + ", ".join(parts) + brackets[1]
