"""Functions of text."""

import hashlib
from typing import Any

from addons.cel.meter import Meter
from addons.cel.overloads import define, simple
from addons.cel.tokens import Fault
from addons.cel.values import Error

LONGEST_PATTERN = 256

_PATTERN_BYTES = 128 * 1024
_STEPS_PER_PATTERN_CHARACTER = 100
_STEPS_PER_BAD_PATTERN = 10_000
_WHITESPACE = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)


def _search(meter: Meter, text: str, part: str) -> None:
    """Python may compare much of the part at each position, until it changes to a linear method."""
    meter.spend(characters=len(text) * min(len(part) // 8, 16))


def _position(text: str, index: int) -> int:
    if not 0 <= index <= len(text):
        raise Error("index out of range")
    return index


@define(".indexOf", str, str)
@define(".indexOf", str, str, int)
def _index_of(meter: Meter, text: str, part: str, start: int = 0) -> int:
    _search(meter, text, part)
    return text.find(part, _position(text, start))


@define(".lastIndexOf", str, str)
@define(".lastIndexOf", str, str, int)
def _last_index_of(meter: Meter, text: str, part: str, start: int | None = None) -> int:
    head = text if start is None else text[: _position(text, start) + len(part)]
    back = _index_of(meter, head[::-1], part[::-1])  # `rfind` is quadratic at worst.
    return -1 if back < 0 else len(head) - len(part) - back


@define(".substring", str, int)
@define(".substring", str, int, int)
def _substring(_: Meter, text: str, start: int, end: int | None = None) -> str:
    head = text if end is None else text[: _position(text, end)]
    return head[_position(head, start) :]


@define(".replace", str, str, str)
@define(".replace", str, str, str, int)
def _replace(meter: Meter, text: str, old: str, new: str, most: int = -1) -> str:
    _search(meter, text, old)
    count = text.count(old) if most < 0 else min(most, text.count(old))
    meter.spend(characters=count * (len(new) + 1))
    return text.replace(old, new, count)


@define(".split", str, str)
@define(".split", str, str, int)
def _split(meter: Meter, text: str, separator: str, most: int = -1) -> list[str]:
    _search(meter, text, separator)
    count = text.count(separator) + 1 if separator else len(text)
    count = count if most < 0 else min(most, count)
    meter.spend(count)
    if count == 0:
        return []
    return text.split(separator, count - 1) if separator else [*text[: count - 1], text[count - 1 :]]


@define(".join", list)
@define(".join", list, str)
def _join(meter: Meter, items: list[Any], separator: str = "") -> str:
    meter.spend(len(items))
    if not all(type(item) is str for item in items):
        raise Error("'join' needs a list of strings")
    meter.spend(characters=sum(map(len, items)) + len(separator) * len(items))
    return separator.join(items)


@define("matches .matches", str, str)
def _matches(meter: Meter, text: str, pattern: str) -> bool:
    return _first_match(meter, text, pattern) is not None


@define(".find", str, str)
def _find(meter: Meter, text: str, pattern: str) -> str:
    found = _first_match(meter, text, pattern)
    return found[0].decode() if found else ""


@define("sha256", (str, bytes))
def _sha256(meter: Meter, data: str | bytes) -> str:
    meter.spend(2)
    return hashlib.sha256(data.encode() if isinstance(data, str) else data).hexdigest()


def _first_match(meter: Meter, text: str, pattern: str) -> Any:
    if pattern not in meter.patterns:
        meter.patterns[pattern] = _regexp(meter, pattern)
    regexp, data = meter.patterns[pattern], text.encode()
    # At worst, RE2 runs each of its instructions on each byte.
    meter.spend(10, len(data) * regexp.programsize)
    return regexp.search(data)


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


define(".contains", str, str)(lambda meter, text, part: _index_of(meter, text, part) >= 0)
simple(".startsWith", str.startswith, str, str)
simple(".endsWith", str.endswith, str, str)
simple(".charAt", lambda text, index: text[_position(text, index) : index + 1], str, int)
simple(".lowerAscii", lambda text: text.encode().lower().decode(), str)
simple(".upperAscii", lambda text: text.encode().upper().decode(), str)
simple(".trim", lambda text: text.strip(_WHITESPACE), str)
