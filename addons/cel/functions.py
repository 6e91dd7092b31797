"""CEL's operators and functions over Python's values. Each pays for its work before doing it.

No error quotes an argument, which may be a password in any disguise.
"""

import base64
import dataclasses
import itertools
import math
import operator
import re
from collections.abc import Callable
from typing import Any

from addons.cel import refusals
from addons.cel.tokens import Fault
from addons.core.limits import INT64

MAX_STEPS = 100_000
CHARACTERS_PER_STEP = 64
LONGEST_PATTERN = 256

_PATTERN_BYTES = 128 * 1024
_STEPS_PER_PATTERN_CHARACTER = 100
_STEPS_PER_BAD_PATTERN = 10_000
_WHITESPACE = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)
_INTEGER = re.compile(r"([-+]?)0*([0-9]{1,19})")
_DOUBLE = re.compile(r"[-+]?(([0-9]++\.?[0-9]*+|\.[0-9]++)(e[-+]?[0-9]++)?|inf|infinity|nan)", re.I | re.A)
_BOOLEANS = dict.fromkeys(("1", "t", "true", "True", "TRUE"), True) | dict.fromkeys(
    ("0", "f", "false", "False", "FALSE"), False
)


class Error(Exception):
    """An error in CEL's sense, which `||` and `&&` may overlook. They never overlook a Fault."""

    place = ""


class Missing(Error):
    """A map lacks a key."""


class NotYet(Error):
    """A map lacks a key that is yet to come."""


@dataclasses.dataclass(frozen=True, slots=True)
class Type:
    name: str


@dataclasses.dataclass(frozen=True, slots=True)
class Optional:
    held: tuple[Any, ...] = ()  # one value, or none


TYPES: dict[type, Type] = {
    type(None): Type("null_type"),
    bool: Type("bool"),
    int: Type("int"),
    float: Type("double"),
    str: Type("string"),
    bytes: Type("bytes"),
    list: Type("list"),
    dict: Type("map"),
    Type: Type("type"),
    Optional: Type("optional_type"),
}


class Exhausted(Fault):
    """A meter has run out."""


class Meter:
    """A budget of work, which evaluations may share. Memory is taken only by work, so this bounds both."""

    def __init__(self, steps: int = MAX_STEPS) -> None:
        self._steps = self.left = steps
        self.patterns: dict[str, Any] = {}

    def spend(self, steps: int = 0, characters: int = 0) -> None:
        self.left -= steps + characters // CHARACTERS_PER_STEP
        if self.left < 0:
            raise Exhausted(f"takes more than {self._steps:,} steps")


_Function = Callable[..., Any]
_OVERLOADS: dict[tuple[str, tuple[type, ...]], _Function] = {}
_ANY = tuple(TYPES)
_NUMBER = (int, float)
_KEY = (str, int)


def apply(meter: Meter, name: str, arguments: list[Any]) -> Any:
    """Reading the text among the arguments is paid for here. A function pays for whatever more it does."""
    if name in _LITERALS:
        return _LITERALS[name](meter, arguments)
    kinds = tuple(map(type, arguments))
    function = _OVERLOADS.get((name, kinds))
    if function is None:
        raise mismatch(name, *arguments)
    if (str in kinds or bytes in kinds) and name not in _READS_NO_TEXT:
        meter.spend(1, sum([len(text) for text in arguments if type(text) in (str, bytes)]))
    try:
        return function(meter, *arguments)
    except UnicodeError:
        raise Error("text is not valid Unicode") from None


def mismatch(name: str, *arguments: Any) -> Error:
    kinds = ", ".join(TYPES[type(argument)].name for argument in arguments)
    return Error(f"'{name.replace('_', '').lstrip('@.') or '.'}' does not apply to ({kinds})")


def is_declared(name: str, count: int) -> bool:
    return name in _LITERALS or (name, count) in _DECLARED


def sorted_keys(meter: Meter, mapping: dict[Any, Any]) -> list[Any]:
    meter.spend(len(mapping))
    meter.spend(characters=sum(len(key) for key in mapping if type(key) is str))
    return sorted(refusals.keys(mapping), key=lambda key: (type(key) is str, key))


def _define(names: str, *parameters: type | tuple[type, ...]) -> Callable[[_Function], _Function]:
    def register(function: _Function) -> _Function:
        choices = [kinds if isinstance(kinds, tuple) else (kinds,) for kinds in parameters]
        for name, kinds in itertools.product(names.split(), itertools.product(*choices)):
            _OVERLOADS[name, kinds] = function
        return function

    return register


def _simple(names: str, function: _Function, *parameters: type | tuple[type, ...]) -> None:
    """Define a function that does no more than read its text once."""
    _define(names, *parameters)(lambda _, *arguments: function(*arguments))


# Lists, maps and optionals


def _present(optional: Any) -> tuple[Any, ...]:
    if type(optional) is not Optional:
        raise mismatch("?", optional)
    return optional.held


def _map(meter: Meter, parts: list[Any]) -> dict[Any, Any]:
    built = {}
    for key, optional in zip(parts[::2], parts[1::2], strict=True):
        if type(key) not in _KEY:
            raise Error("a map's key must be a string or an int")
        meter.spend(1, len(key) if type(key) is str else 0)
        for value in _present(optional):
            if key in built:
                raise Error("a map has the same key twice")
            built[key] = value
    return built


_LITERALS: dict[str, _Function] = {
    "[]": lambda _, items: items,
    "[?]": lambda _, items: [value for item in items for value in _present(item)],
    "{?}": _map,
}


@_define("_[?_] _?._", (dict, Optional), (*_KEY, float))
@_define("_[?_]", list, _NUMBER)
@_define("_[_] _._", Optional, (*_KEY, float))
def _find(meter: Meter, within: Any, key: Any) -> Optional:
    if type(within) is Optional:
        if within.held and type(within.held[0]) is Optional:
            raise mismatch("_[?_]", within.held[0], key)
        found: Optional = apply(meter, "_[?_]", [within.held[0], key]) if within.held else within
        return found
    if type(within) is dict:
        return Optional((within[key],) if refusals.has(within, key) else ())
    return Optional((within[int(key)],) if 0 <= key < len(within) and key == int(key) else ())


@_define("_[_] _._", dict, (*_KEY, float))
def _value_of(_: Meter, mapping: dict[Any, Any], key: Any) -> Any:
    if not refusals.has(mapping, key):
        raise NotYet(cause) if (cause := refusals.awaited(mapping, key)) else Missing("no such key")
    return mapping[key]


@_define("_[_]", list, _NUMBER)
def _item(meter: Meter, items: list[Any], index: float) -> Any:
    return _held(_find(meter, items, index), "index out of range")


def _held(optional: Optional, otherwise: str = "an optional has no value") -> Any:
    if not optional.held:
        raise Error(otherwise)
    return optional.held[0]


def _size(value: Any) -> int:
    return refusals.size(value) if type(value) is dict else len(value)


@_define("_==_", _ANY, _ANY)
def _equal(meter: Meter, left: Any, right: Any) -> bool:
    # Python's own `==` takes true for 1, and has no bound on lists that share their parts.
    pending = [(left, right)]
    while pending:
        left, right = pending.pop()
        kind = type(left)
        if kind is not type(right) and not (kind in _NUMBER and type(right) in _NUMBER):
            return False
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


@_define("@in", _ANY, list)
def _among(meter: Meter, wanted: Any, items: list[Any]) -> bool:
    meter.spend(len(items))
    return any(_equal(meter, wanted, item) for item in items)


@_define("_+_", list, list)
def _concatenate(meter: Meter, left: list[Any], right: list[Any]) -> list[Any]:
    meter.spend(len(left) + len(right))
    return left + right


_define("_!=_", _ANY, _ANY)(lambda meter, left, right: not _equal(meter, left, right))
_define("@has", (dict, Optional), str)(lambda meter, within, key: bool(_find(meter, within, key).held))
_simple(
    "@in",
    lambda key, mapping: type(key) is not bool and refusals.has(mapping, key),
    (*_KEY, float, bool),
    dict,
)
_simple("size .size", _size, (str, bytes, list, dict))
_simple("optional.none", Optional)
_simple("optional.of", lambda value: Optional((value,)), _ANY)
_simple(
    "optional.ofNonZeroValue",
    lambda value: Optional((value,) if (_size(value) if type(value) is dict else value) else ()),
    _ANY,
)
_simple(".hasValue", lambda optional: bool(optional.held), Optional)
_simple(".value", _held, Optional)

# Numbers and order


def _int64(number: int) -> int:
    if number not in INT64:
        raise Error("integer overflow")
    return number


def _quotient(left: int, right: int) -> int:
    if right == 0:
        raise Error("division by zero")
    return _int64(abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1))


_simple("!_", operator.not_, bool)
_simple("-_", lambda number: _int64(-number), int)
_simple("_+_", lambda left, right: _int64(left + right), int, int)
_simple("_-_", lambda left, right: _int64(left - right), int, int)
_simple("_*_", lambda left, right: _int64(left * right), int, int)
_simple("_/_", _quotient, int, int)
_simple("_%_", lambda left, right: left - right * _quotient(left, right), int, int)
_simple("-_", operator.neg, float)
_simple("_-_", operator.sub, float, float)
_simple("_*_", operator.mul, float, float)
_simple(
    "_/_", lambda left, right: left / right if right else left * math.copysign(math.inf, right), float, float
)
for _kind in (float, str, bytes):
    _simple("_+_", operator.add, _kind, _kind)
for _name, _compare in {
    "_<_": operator.lt,
    "_<=_": operator.le,
    "_>_": operator.gt,
    "_>=_": operator.ge,
}.items():
    for _kinds in (_NUMBER, bool, str, bytes):
        _simple(_name, _compare, _kinds, _kinds)

# Conversions


@_define("int", (int, float, str))
def _int(meter: Meter, value: float | str) -> int:
    if isinstance(value, str):
        meter.spend(len(value))
        if found := _INTEGER.fullmatch(value):
            return _int64(int(found[1] + found[2]))
    elif abs(value) < math.inf:
        return _int64(int(value))
    raise Error("cannot convert to int")


@_define("double", (int, float, str))
def _double(meter: Meter, value: float | str) -> float:
    text = str(value)
    meter.spend(len(text))
    if not _DOUBLE.fullmatch(text):
        raise Error("cannot convert to double")
    return float(text)


@_define("bool", str)
def _bool(_: Meter, text: str) -> bool:
    if text not in _BOOLEANS:
        raise Error("cannot convert to bool")
    return _BOOLEANS[text]


@_define("base64.decode", str)
def _decode(_: Meter, text: str) -> bytes:
    try:
        return base64.b64decode(text + "=" * (-len(text) % 4), validate=True)
    except ValueError:
        raise Error("text is not base64") from None


_simple("dyn", lambda value: value, _ANY)
_simple("type", lambda value: TYPES[type(value)], _ANY)
_simple("bool", bool, bool)
_simple("bytes", bytes, bytes)
_simple("bytes", str.encode, str)
_simple("string", str, (str, int))
_simple("string", lambda truth: str(truth).lower(), bool)
_simple("string", lambda number: repr(number).removesuffix(".0"), float)
_simple("string", bytes.decode, bytes)
_simple("base64.encode", lambda data: base64.b64encode(data).decode(), bytes)

# Strings


def _search(meter: Meter, text: str, part: str) -> None:
    """Python may compare much of the part at each position, until it changes to a linear method."""
    meter.spend(characters=len(text) * min(len(part) // 8, 16))


def _position(text: str, index: int) -> int:
    if not 0 <= index <= len(text):
        raise Error("index out of range")
    return index


@_define(".indexOf", str, str)
@_define(".indexOf", str, str, int)
def _index_of(meter: Meter, text: str, part: str, start: int = 0) -> int:
    _search(meter, text, part)
    return text.find(part, _position(text, start))


@_define(".lastIndexOf", str, str)
@_define(".lastIndexOf", str, str, int)
def _last_index_of(meter: Meter, text: str, part: str, start: int | None = None) -> int:
    head = text if start is None else text[: _position(text, start) + len(part)]
    back = _index_of(meter, head[::-1], part[::-1])  # `rfind` is quadratic at worst.
    return -1 if back < 0 else len(head) - len(part) - back


@_define(".substring", str, int)
@_define(".substring", str, int, int)
def _substring(_: Meter, text: str, start: int, end: int | None = None) -> str:
    head = text if end is None else text[: _position(text, end)]
    return head[_position(head, start) :]


@_define(".replace", str, str, str)
@_define(".replace", str, str, str, int)
def _replace(meter: Meter, text: str, old: str, new: str, most: int = -1) -> str:
    _search(meter, text, old)
    count = text.count(old) if most < 0 else min(most, text.count(old))
    meter.spend(characters=count * (len(new) + 1))
    return text.replace(old, new, count)


@_define(".split", str, str)
@_define(".split", str, str, int)
def _split(meter: Meter, text: str, separator: str, most: int = -1) -> list[str]:
    _search(meter, text, separator)
    count = text.count(separator) + 1 if separator else len(text)
    count = count if most < 0 else min(most, count)
    meter.spend(count)
    if count == 0:
        return []
    return text.split(separator, count - 1) if separator else [*text[: count - 1], text[count - 1 :]]


@_define(".join", list)
@_define(".join", list, str)
def _join(meter: Meter, items: list[Any], separator: str = "") -> str:
    meter.spend(len(items))
    if not all(type(item) is str for item in items):
        raise Error("'join' needs a list of strings")
    meter.spend(characters=sum(map(len, items)) + len(separator) * len(items))
    return separator.join(items)


@_define("matches .matches", str, str)
def _matches(meter: Meter, text: str, pattern: str) -> bool:
    if pattern not in meter.patterns:
        meter.patterns[pattern] = _regexp(meter, pattern)
    regexp, data = meter.patterns[pattern], text.encode()
    # At worst, RE2 runs each of its instructions on each byte.
    meter.spend(10, len(data) * regexp.programsize)
    return regexp.search(data) is not None


def _regexp(meter: Meter, pattern: str) -> Any:
    import re2

    if len(pattern) > LONGEST_PATTERN:
        raise Fault(f"a regular expression is longer than {LONGEST_PATTERN} characters")
    meter.spend(len(pattern) * _STEPS_PER_PATTERN_CHARACTER)
    options = re2.Options()
    options.log_errors, options.never_capture, options.max_mem = False, True, _PATTERN_BYTES
    try:
        regexp = re2.compile(pattern.encode(), options)
    except re2.error:
        meter.spend(_STEPS_PER_BAD_PATTERN)
        raise Error("a regular expression is not valid, or is too large") from None
    meter.spend(regexp.programsize)
    return regexp


_define(".contains", str, str)(lambda meter, text, part: _index_of(meter, text, part) >= 0)
_simple(".startsWith", str.startswith, str, str)
_simple(".endsWith", str.endswith, str, str)
_simple(".charAt", lambda text, index: text[_position(text, index) : index + 1], str, int)
_simple(".lowerAscii", lambda text: text.encode().lower().decode(), str)
_simple(".upperAscii", lambda text: text.encode().upper().decode(), str)
_simple(".trim", lambda text: text.strip(_WHITESPACE), str)

_READS_NO_TEXT = frozenset({"size", ".size", "dyn", "type", "optional.of", "_==_", "_!=_"})
_DECLARED = frozenset((name, len(kinds)) for name, kinds in _OVERLOADS)
