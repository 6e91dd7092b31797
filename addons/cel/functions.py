"""CEL's operators and conversions."""

import base64
import functools
import itertools
import math
import operator
import re
from collections.abc import Callable
from typing import Any

from addons.cel import refusals
from addons.cel.meter import Meter
from addons.cel.overloads import LITERALS, apply, define, mismatch, simple
from addons.cel.values import ANY, KEY, NUMBER, TYPES, Error, Missing, NotYet, Optional, Parsed
from addons.core import doubles
from addons.core.limits import INT64

_INTEGER = re.compile(r"([-+]?)0*([0-9]{1,19})")
_DOUBLE = re.compile(r"[-+]?(([0-9]++\.?[0-9]*+|\.[0-9]++)(e[-+]?[0-9]++)?|inf|infinity|nan)", re.I | re.A)
_BOOLEANS = dict.fromkeys(("1", "t", "true", "True", "TRUE"), True) | dict.fromkeys(
    ("0", "f", "false", "False", "FALSE"), False
)


# Lists, maps and optionals


def sorted_keys(meter: Meter, mapping: dict[Any, Any]) -> list[Any]:
    meter.spend(len(mapping))
    meter.spend(characters=sum(len(key) for key in mapping if type(key) is str))
    return sorted(refusals.keys(mapping), key=lambda key: (type(key) is str, key))


def _present(optional: Any) -> tuple[Any, ...]:
    if type(optional) is not Optional:
        raise mismatch("?", optional)
    return optional.held


def _map(meter: Meter, parts: list[Any]) -> dict[Any, Any]:
    built = {}
    for key, optional in zip(parts[::2], parts[1::2], strict=True):
        if type(key) not in KEY:
            raise Error("a map's key must be a string or an int")
        meter.spend(1, len(key) if type(key) is str else 0)
        for value in _present(optional):
            if key in built:
                raise Error("a map has the same key twice")
            built[key] = value
    return built


LITERALS.update(
    {
        "[]": lambda _, items: items,
        "[?]": lambda _, items: [value for item in items for value in _present(item)],
        "{?}": _map,
    }
)


@define("_[?_] _?._", (dict, Optional), (*KEY, float))
@define("_[?_]", list, NUMBER)
@define("_[_] _._", Optional, (*KEY, float))
def _find(meter: Meter, within: Any, key: Any) -> Optional:
    if type(within) is Optional:
        if within.held and type(within.held[0]) is Optional:
            raise mismatch("_[?_]", within.held[0], key)
        found: Optional = apply(meter, "_[?_]", [within.held[0], key]) if within.held else within
        return found
    if type(within) is dict:
        return Optional((within[key],) if refusals.has(within, key) else ())
    return Optional((within[int(key)],) if 0 <= key < len(within) and key == int(key) else ())


@define("_[_] _._", dict, (*KEY, float))
def _value_of(_: Meter, mapping: dict[Any, Any], key: Any) -> Any:
    if not refusals.has(mapping, key):
        raise NotYet(cause) if (cause := refusals.awaited(mapping, key)) else Missing("no such key")
    return mapping[key]


@define("_[_]", list, NUMBER)
def _item(meter: Meter, items: list[Any], index: float) -> Any:
    return _held(_find(meter, items, index), "index out of range")


def _held(optional: Optional, otherwise: str = "an optional has no value") -> Any:
    if not optional.held:
        raise Error(otherwise)
    return optional.held[0]


def _size(value: Any) -> int:
    return refusals.size(value) if type(value) is dict else len(value)


@define("_==_", ANY, ANY)
def _equal(meter: Meter, left: Any, right: Any) -> bool:
    # Python's own `==` takes true for 1, and has no bound on lists that share their parts.
    pending = [(left, right)]
    while pending:
        left, right = pending.pop()
        kind = type(left)
        if kind is not type(right):
            if kind not in NUMBER or type(right) not in NUMBER:
                return False
            left, right = float(left), float(right)
        if isinstance(left, Parsed):
            kind, left, right = str, left.text, right.text
        if kind is Optional:
            kind, left, right = list, left.held, right.held
        if kind is list or kind is dict:
            if _size(left) != _size(right):
                return False
            meter.spend(len(left))
            if kind is list:
                pending += zip(left, right, strict=True)
            elif (keys := sorted_keys(meter, left)) == sorted_keys(meter, right):
                pending += [(left[key], right[key]) for key in keys]
            else:
                return False
        else:
            if kind is str or kind is bytes:
                meter.spend(characters=min(len(left), len(right)))
            if left != right:
                return False
    return True


@define("@in", ANY, list)
def among(meter: Meter, wanted: Any, items: list[Any]) -> bool:
    meter.spend(len(items))
    return any(_equal(meter, wanted, item) for item in items)


@define("_+_", list, list)
def _concatenate(meter: Meter, left: list[Any], right: list[Any]) -> list[Any]:
    meter.spend(len(left) + len(right))
    return left + right


define("_!=_", ANY, ANY)(lambda meter, left, right: not _equal(meter, left, right))
define("@has", (dict, Optional), str)(lambda meter, within, key: bool(_find(meter, within, key).held))
simple(
    "@in",
    lambda key, mapping: type(key) is not bool and refusals.has(mapping, key),
    (*KEY, float, bool),
    dict,
)
simple("size .size", _size, (str, bytes, list, dict))
simple("optional.none", Optional)
simple("optional.of", lambda value: Optional((value,)), ANY)
simple(
    "optional.ofNonZeroValue",
    lambda value: Optional((value,) if (_size(value) if type(value) is dict else value) else ()),
    ANY,
)
simple(".hasValue", lambda optional: bool(optional.held), Optional)
simple(".value", _held, Optional)

# Numbers and order


def _int64(number: int) -> int:
    if number not in INT64:
        raise Error("integer overflow")
    return number


def _quotient(left: int, right: int) -> int:
    if right == 0:
        raise Error("division by zero")
    return _int64(abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1))


def _as_doubles(compare: Callable[[float, float], bool], left: float, right: float) -> bool:
    """CEL rounds the int, where Python would compare exactly."""
    return compare(float(left), float(right))


simple("!_", operator.not_, bool)
simple("-_", lambda number: _int64(-number), int)
simple("_+_", lambda left, right: _int64(left + right), int, int)
simple("_-_", lambda left, right: _int64(left - right), int, int)
simple("_*_", lambda left, right: _int64(left * right), int, int)
simple("_/_", _quotient, int, int)
simple("_%_", lambda left, right: left - right * _quotient(left, right), int, int)
simple("-_", operator.neg, float)
simple("_-_", operator.sub, float, float)
simple("_*_", operator.mul, float, float)
simple(
    "_/_", lambda left, right: left / right if right else left * math.copysign(math.inf, right), float, float
)
for _kind in (float, str, bytes):
    simple("_+_", operator.add, _kind, _kind)
for _name, _compare in {
    "_<_": operator.lt,
    "_<=_": operator.le,
    "_>_": operator.gt,
    "_>=_": operator.ge,
}.items():
    for _ordered in (int, float, bool, str, bytes):
        simple(_name, _compare, _ordered, _ordered)
    for _kinds in itertools.permutations(NUMBER):
        simple(_name, functools.partial(_as_doubles, _compare), *_kinds)

# Conversions


@define("int", (int, float, str))
def _int(meter: Meter, value: float | str) -> int:
    if isinstance(value, str):
        meter.spend(len(value))
        if found := _INTEGER.fullmatch(value):
            return _int64(int(found[1] + found[2]))
    elif isinstance(value, int):
        return _int64(value)
    elif math.isfinite(value):
        # CEL leaves out both ends of the range.
        _int64(int(abs(value)))
        return int(value)
    raise Error("cannot convert to int")


@define("double", (int, float, str))
def _double(meter: Meter, value: float | str) -> float:
    text = str(value)
    meter.spend(len(text))
    if not _DOUBLE.fullmatch(text):
        raise Error("cannot convert to double")
    return float(text)


@define("bool", str)
def _bool(_: Meter, text: str) -> bool:
    if text not in _BOOLEANS:
        raise Error("cannot convert to bool")
    return _BOOLEANS[text]


@define("base64.decode", str)
def _decode(_: Meter, text: str) -> bytes:
    try:
        return base64.b64decode(text + "=" * (-len(text) % 4), validate=True)
    except ValueError:
        raise Error("text is not base64") from None


simple("dyn", lambda value: value, ANY)
simple("type", lambda value: TYPES[type(value)], ANY)
simple("bool", bool, bool)
simple("bytes", bytes, bytes)
simple("bytes", str.encode, str)
simple("string", str, (str, int))
simple("string", lambda truth: str(truth).lower(), bool)
simple("string", doubles.general, float)
simple("string", bytes.decode, bytes)
simple("base64.encode", lambda data: base64.b64encode(data).decode(), bytes)
