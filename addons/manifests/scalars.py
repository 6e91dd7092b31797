"""What an unquoted scalar means to go-yaml v2.4, which both reads manifests for kubectl and wrote the values.

Its rules are near YAML 1.1 but not the same, so no Python resolver can stand in. The reader and the
writer share them here.
"""

import math
import re
from collections.abc import Iterable

from addons.core.limits import INT64

Scalar = bool | int | float | str | None

_UINT64 = range(2**64)

_WORDS: dict[str, Scalar] = {
    word: meaning
    for meaning, words in (
        (True, ("y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON")),
        (False, ("n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF")),
        (None, ("", "~", "null", "Null", "NULL")),
        (math.nan, (".nan", ".NaN", ".NAN")),
        (math.inf, (".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF")),
        (-math.inf, ("-.inf", "-.Inf", "-.INF")),
    )
    for word in words
}
_NUMBER_STARTS = frozenset("+-.0123456789")

# Leading zeros aside, the digits are counted so that a huge number is never converted just to be refused.
_INTEGERS = (
    (re.compile(r"([-+]?)(0|[1-9][0-9]{0,19})"), 10),
    (re.compile(r"([-+]?)0[oO]?([0-7]+)"), 8),
    (re.compile(r"([-+]?)0[xX]([0-9a-fA-F]+)"), 16),
    (re.compile(r"([-+]?)0[bB]([01]+)"), 2),
    (re.compile(r"0b([-+])([01]+)"), 2),
)
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
# After a leading point Go's own syntax applies, where an underscore must stand between digits.
_FRACTION = re.compile(r"\.[0-9]+(_[0-9]+)*([eE][-+]?[0-9]+(_[0-9]+)*)?")
_BASE_60 = re.compile(r"[-+]?[0-9][0-9_]*(:[0-5]?[0-9])+(\.[0-9_]*)?")
_SURROGATE = re.compile("[\ud800-\udfff]")

_CLOCK = r"(?:[01]?[0-9]|2[0-3]):[0-5]?[0-9]:[0-5]?[0-9](?:[.,][0-9]+)?"
_ZONE = r"(?:Z|[-+](?:[01][0-9]|2[0-4]):(?:[0-5][0-9]|60))"
_TIMESTAMP = re.compile(rf"([0-9]{{4}})-(0?[1-9]|1[0-2])-([0-9][0-9]?)(?:[Tt]{_CLOCK}{_ZONE}| +{_CLOCK})?")


def resolve(text: str) -> Scalar:
    """The value of an unquoted scalar. A timestamp stays text, as it does for kubectl."""
    if text[:1] not in _NUMBER_STARTS or text in _WORDS:
        return _WORDS.get(text, text)
    if text[0] == ".":
        return _float(text, _FRACTION, otherwise=text)
    digits = text.replace("_", "")
    for pattern, base in _INTEGERS:
        if match := pattern.fullmatch(digits):
            number = int(match[1] + match[2], base)
            if number in (INT64 if match[1] else _UINT64):
                return number
    return _float(digits, _FLOAT, otherwise=text)


def _float(digits: str, syntax: re.Pattern[str], otherwise: str) -> float | str:
    return number if syntax.fullmatch(digits) and math.isfinite(number := float(digits)) else otherwise


def is_timestamp(text: str) -> bool:
    match = _TIMESTAMP.fullmatch(text)
    if not match:
        return False
    year, month, day = map(int, match.groups())
    leap = year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
    return 1 <= day <= (31, 28 + leap, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)[month - 1]


def looks_typed(text: str) -> bool:
    """Whether go-yaml quotes a string lest it be read as a null, a boolean, a number or a time."""
    if text[:1] not in _NUMBER_STARTS:
        return text in _WORDS
    return not isinstance(resolve(text), str) or is_timestamp(text) or _BASE_60.fullmatch(text) is not None


def json_number(number: float) -> float:
    """Through Go's JSON, a whole number is an integer if it fits in 64 bits, and a float otherwise."""
    whole = int(number)
    return whole if whole == number and whole in INT64 else float(number)


def json_string(text: str) -> str:
    """Go's JSON replaces whatever is not Unicode."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


class Paragraphs(str):
    """Text that knows the parts that it was joined from, so that a writer need lay out each only once."""

    parts: tuple[str, ...]

    @classmethod
    def of(cls, parts: Iterable[str]) -> "Paragraphs":
        text = cls("".join(kept := tuple(parts)))
        text.parts = kept
        return text
