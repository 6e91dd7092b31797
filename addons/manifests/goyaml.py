"""Writes the bytes that go-yaml v2.4's `Marshal` writes.

Consumers redeploy when a byte of their values changes, and no Python emitter quotes and folds as Go's does.
"""

import base64
import functools
import itertools
import re
import unicodedata
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from addons.core import doubles, memo
from addons.manifests import scalars

_V = TypeVar("_V")

_STEP = "  "
_WIDTH = 80
_LONGEST_INLINE_KEY = 128  # bytes
_BASE64_WIDTH = 70

_BREAKS = "\n\r\x85\u2028\u2029"
_BOM = "\ufeff"
# Tabs and everything past the Basic Multilingual Plane count as unprintable too.
_UNPRINTABLE = r"\x00-\x09\x0b-\x1f\x7f-\x9f\ufeff\ufffe\uffff\U00010000-\U0010ffff"

_BREAK = re.compile(f"[{_BREAKS}]")
_LINE = re.compile(f"([^{_BREAKS}]+)")
_NEEDS_ESCAPES = re.compile(f"[{_UNPRINTABLE}]| [{_BREAKS}]")
_SPACE_AFTER_BREAK = re.compile(f"[{_BREAKS}] ")
_LOOKS_LIKE_SYNTAX = re.compile(
    rf"""\A(?:[ #,\[\]{{}}&*!|>'"%@`]|[-?](?: |\Z)|---|\.\.\.)|:(?: |\Z)| #| \Z|[{_BREAKS}]"""
)
_ESCAPED = re.compile(rf'[{_UNPRINTABLE}{_BREAKS}"\\]')
_ESCAPES = dict(zip('\0\a\b\t\n\v\f\r\x1b"\\\x85\xa0\u2028\u2029', '0abtnvfre"\\N_LP', strict=True))

# Where a long line may be folded.
_LONE_SPACE = re.compile(r"(?<=[^ ]) (?=[^ ])")
_FIRST_SPACE = re.compile(r"(?<=[^ ]) (?=.)")

# Text that is written the same wherever it stands, and is short enough to remember.
_WORD = re.compile(rf"[!-~]{{0,{_LONGEST_INLINE_KEY}}}")
_LINES_OF_ASCII = re.compile(r"(?:[!-~][ -~]*+(?<! )\n)++")


def dump(document: Mapping[str, Any]) -> str:
    """Write nested mappings (in their own order), lists, strings, bytes, booleans, numbers and None."""
    # Joined once, or each level would copy a bundle.
    pieces: list[str] = []
    _node(pieces, document, "", 0)
    return "".join(pieces)


def sorted_map(mapping: Mapping[str, _V]) -> dict[str, _V]:
    """Order keys as go-yaml orders a Go map's: numbers by value, and letters after everything else."""
    keys = sorted(mapping)
    if not "".join(keys).isalpha():
        keys.sort(key=functools.cmp_to_key(_compare_keys))
    return {key: mapping[key] for key in keys}


def _compare_keys(left: str, right: str) -> int:
    at = next((i for i, (a, b) in enumerate(zip(left, right, strict=False)) if a != b), None)
    if at is None:
        return len(left) - len(right)
    a, b = left[at], right[at]
    if a.isalpha() or b.isalpha():
        return -1 if (a.isalpha(), a) < (b.isalpha(), b) else 1
    # A zero in the middle of a number is no leading zero, so both numbers get a 1 in front.
    in_number = "0" in (a, b) and _digits(left[:at][::-1]).strip("0") != ""
    return -1 if _rank(left[at:], in_number) < _rank(right[at:], in_number) else 1


def _digits(text: str) -> str:
    return "".join(itertools.takewhile(lambda char: unicodedata.category(char) == "Nd", text))


def _rank(rest: str, in_number: bool) -> tuple[int, int, str]:
    digits, number = _digits(rest), int(in_number)
    for digit in digits:  # Go adds up code points, in 64 bits that wrap.
        number = (number * 10 + ord(digit) - ord("0") + 2**63) % 2**64 - 2**63
    return number, len(digits), rest[0]


# Each function below starts where its caller left the cursor, and ends its last line.


def _mapping(out: list[str], mapping: Mapping[Any, Any], indent: str) -> None:
    inner, margin = indent + _STEP, ""
    for key, value in mapping.items():
        name = _inline_key(key)
        if name is None:
            out.append(f"{margin}? {_string(key, inner, len(inner))}{indent}: ")
            _node(out, value, inner, len(inner))
        elif isinstance(value, (str, int, float, bytes)) or not value:
            out.append(f"{margin}{name}: ")
            _node(out, value, inner, len(inner) + len(name))
        else:
            below = indent if isinstance(value, (list, tuple)) else inner
            out.append(f"{margin}{name}:\n{below}")
            _node(out, value, below, len(below))
        margin = indent


def _node(out: list[str], value: Any, indent: str, column: int) -> None:
    if isinstance(value, str):
        parts = list(map(_indenter(indent), value.parts)) if isinstance(value, scalars.Paragraphs) else ()
        out += ("|\n", *parts) if parts and all(parts) else (_string(value, indent, column),)
    elif isinstance(value, bool):
        out.append("true\n" if value else "false\n")
    elif isinstance(value, int):
        out.append(f"{value:d}\n")
    elif isinstance(value, float):
        out.append(f"{doubles.general(value)}\n")
    elif isinstance(value, (list, tuple)):
        inner = indent + _STEP
        for position, item in enumerate(value):
            out.append(f"{indent}- " if position else "- ")
            _node(out, item, inner, len(inner))
        if not value:
            out.append("[]\n")
    elif isinstance(value, Mapping):
        _mapping(out, value, indent)
        if not value:
            out.append("{}\n")
    elif isinstance(value, bytes):
        try:
            out.append(_string(value.decode(), indent, column))
        except UnicodeDecodeError:
            out.append(_binary(value, indent))
    elif value is None:
        out.append("null\n")
    else:
        raise TypeError(f"cannot write a {type(value).__name__} as YAML")


@functools.lru_cache(maxsize=1024)
def _word(text: str) -> str | None:
    return _flow(text, "", None) if _WORD.fullmatch(text) else None


def _inline_key(key: str) -> str | None:
    """A key as it stands before its colon, or None if it needs a `?` line of its own."""
    if len(key) > _LONGEST_INLINE_KEY:
        return None
    if word := _word(key):
        return word
    if len(key.encode()) > _LONGEST_INLINE_KEY or _BREAK.search(key):
        return None
    return _flow(key, "", None)


def _string(text: str, indent: str, column: int) -> str:
    if len(text) <= _LONGEST_INLINE_KEY and (word := _word(text)):
        return word + "\n"
    if "\n" not in text:
        return _flow(text, indent, column) + "\n"
    if lines := _indenter(indent)(text):  # certificates, mostly
        return "|\n" + lines
    if text.endswith(" ") or _NEEDS_ESCAPES.search(text):
        return _double_quoted(text, indent, column) + "\n"
    return _block(text, indent)


@functools.lru_cache(maxsize=4)
def _indenter(indent: str) -> Callable[[str], str]:
    def indented(text: str) -> str:
        plain = _LINES_OF_ASCII.fullmatch(text)
        return indent + text[:-1].replace("\n", "\n" + indent) + "\n" if plain else ""

    return memo.recent(indented)


def _binary(data: bytes, indent: str) -> str:
    text = base64.b64encode(data).decode()
    if len(text) < _BASE64_WIDTH:
        return f"!!binary {text}\n"
    lines = (text[at : at + _BASE64_WIDTH] + "\n" for at in range(0, len(text), _BASE64_WIDTH))
    return "!!binary " + _block("".join(lines), indent)


def _block(text: str, indent: str) -> str:
    header = f"|{len(_STEP)}" if text[0] in " " + _BREAKS else "|"
    body = _LINE.sub(lambda line: indent + line[0], text)
    if text[-1] not in _BREAKS:
        return f"{header}-\n{body}\n"
    if len(text) == 1 or text[-2] in _BREAKS:
        return f"{header}+\n{body}"
    return f"{header}\n{body}"


# The styles that stay on the cursor's line until they are folded. With no column they never are.


def _flow(text: str, indent: str, column: int | None) -> str:
    if scalars.looks_typed(text) or _NEEDS_ESCAPES.search(text) or _SPACE_AFTER_BREAK.search(text):
        return _double_quoted(text, indent, column)
    if _LOOKS_LIKE_SYNTAX.search(text):
        return _single_quoted(text, indent, column)
    return _fold(text, _LONE_SPACE, indent, column)


def _single_quoted(text: str, indent: str, column: int | None) -> str:
    # Unicode's line and paragraph separators are written bare, and start a new line.
    pieces = _LINE.split(text.replace("'", "''"))
    for at in range(1, len(pieces), 2):
        if pieces[at - 1]:
            pieces[at] = indent + _fold(pieces[at], _LONE_SPACE, indent, len(indent))
        else:
            pieces[at] = _fold(pieces[at], _LONE_SPACE, indent, column and column + 1)
    return f"'{''.join(pieces)}'"


def _double_quoted(text: str, indent: str, column: int | None) -> str:
    if text.startswith(_BOM):  # go-yaml tests each character for a BOM by looking at the first.
        return f'"{"".join(map(_escape, text))}"'
    escaped = _ESCAPED.sub(lambda match: _escape(match[0]), text)
    return f'"{_fold(escaped, _FIRST_SPACE, indent, column and column + 1)}"'


def _escape(char: str) -> str:
    if char in _ESCAPES:
        return "\\" + _ESCAPES[char]
    code = ord(char)
    return f"\\x{code:02X}" if code <= 0xFF else f"\\u{code:04X}" if code <= 0xFFFF else f"\\U{code:08X}"


def _fold(text: str, gaps: re.Pattern[str], indent: str, column: int | None) -> str:
    """Turn each first gap past the width into a line break."""
    if column is None:
        return text
    pieces, start = [], 0
    while gap := gaps.search(text, start + max(0, _WIDTH + 1 - column)):
        # A reader drops the spaces that begin a line, unless the first is escaped.
        margin = indent + "\\" if text[gap.end()] == " " else indent
        pieces += [text[start : gap.start()], "\n", margin]
        start, column = gap.end(), len(margin)
    return "".join(pieces) + text[start:]
