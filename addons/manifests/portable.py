"""Writes YAML that means the same to every reader, of YAML 1.1 or 1.2.

Consumers redeploy when a byte of their values changes, so no byte here depends on a library or on Unicode's
tables.
"""

import math
import re
from typing import Any

from addons.manifests import scalars

_STEP = "  "
# Readers look at most 1024 characters ahead for a key's colon.
_LONGEST_INLINE_KEY = 128

# Every number, time and indicator starts with something else.
_PLAIN = re.compile(r"[A-Za-z/](?:[A-Za-z0-9_./@+=,-]|[: ](?=[A-Za-z0-9/]))*+")
# ytt reads `#@` and `#!` as its own, so a line that starts with `#` is kept out of a block.
_BLOCK = re.compile(r"(?:\n*+(?! *+#)[ -~]++(?<! )(?:\n|\Z))++")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_UNPRINTABLE = (*range(0x20), *range(0x7F, 0xA1), 0x2028, 0x2029, 0xFEFF, 0xFFFE, 0xFFFF)
_ESCAPES = {code: f"\\u{code:04X}" for code in _UNPRINTABLE} | str.maketrans(
    {'"': r"\"", "\\": r"\\", "\n": r"\n", "\r": r"\r", "\t": r"\t"}
)


class TooLong(Exception):
    """The text would pass its limit."""


def dump(values: Any, most: float = math.inf) -> str:
    """Write JSON values in block style, with sorted keys. What JSON cannot hold raises an error.

    Indentation can make the text a hundred times longer than the values, so it stops at `most` characters.
    """
    writer = _Writer(most)
    writer.node(values, _STEP if isinstance(values, str) else "")
    return "".join(writer.pieces)


class _Writer:
    def __init__(self, room: float) -> None:
        self.pieces: list[str] = []
        self._room = room

    def _write(self, text: str) -> None:
        self._room -= len(text)
        if self._room < 0:
            raise TooLong
        self.pieces.append(text)

    def node(self, value: Any, indent: str) -> None:
        """Starts where the cursor is, and ends its last line. Further lines start with `indent`."""
        if isinstance(value, dict) and value:
            for position, key in enumerate(sorted(value)):
                self._write(indent if position else "")
                self._entry(key, value[key], indent)
        elif isinstance(value, list) and value:
            for position, item in enumerate(value):
                self._write(f"{indent if position else ''}- ")
                self.node(item, indent + _STEP)
        elif isinstance(value, str) and "\n" in value and value[0] not in " \n" and _BLOCK.fullmatch(value):
            self._write("|\n" if value.endswith("\n") else "|-\n")
            for line in value.removesuffix("\n").split("\n"):
                self._write(f"{indent}{line}\n" if line else "\n")
        else:
            self._write(_scalar(value) + "\n")

    def _entry(self, key: str, value: Any, indent: str) -> None:
        name, inner = _string(key), indent + _STEP
        if len(name) > _LONGEST_INLINE_KEY:
            name = f"? {name}\n{indent}"
        gap = f"\n{inner}" if value and isinstance(value, dict | list) else " "
        self._write(f"{name}:{gap}")
        self.node(value, inner)


def _scalar(value: Any) -> str:
    match value:
        case None:
            return "null"
        case bool():
            return "true" if value else "false"
        case int():
            return f"{value:d}"
        case float():
            if not math.isfinite(value):
                raise ValueError("JSON has no NaN or infinity")
            # YAML 1.1 takes a number for a float only if it has a point.
            return repr(value) if "." in repr(value) else repr(value).replace("e", ".0e")
        case dict():
            return "{}"
        case list():
            return "[]"
        case str():
            return _string(value)
    raise TypeError(f"cannot write a {type(value).__name__} as YAML")


def _string(text: str) -> str:
    # In lower case, since some readers take `yEs` for a boolean too.
    if _PLAIN.fullmatch(text) and not scalars.looks_typed(text.lower()):
        return text
    if _SURROGATE.search(text):
        raise ValueError("YAML has no lone surrogates")
    return f'"{text.translate(_ESCAPES)}"'
