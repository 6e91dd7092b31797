"""Reads the YAML or JSON documents in a file as kubectl does, and remembers where each came from.

Like kubectl it cuts the file at `---` lines before parsing, so one broken document costs no other.
Also like kubectl, even with strict validation, it lets the last of two equal keys win.
"""

import codecs
import dataclasses
import functools
import json
import re
from collections.abc import Iterator
from typing import Any

from addons.core.limits import DEEPEST
from addons.core.problems import FieldPath
from addons.manifests import scalars, yamlvalues
from addons.manifests.yamlevents import DocumentError

MAX_FILE_BYTES = 256 * 2**20
TOO_LARGE = f"larger than the limit of {MAX_FILE_BYTES >> 20} MiB"

# Files that were joined together may each have brought a BOM.
_SEPARATOR = re.compile(r"\n\ufeff?---(.*)")
_JSON = json.JSONDecoder()
_JSON_TEXT = re.compile(r"[^ \t\r\n\ufeff]")
# What JSON allows in a string and libyaml does not, or would count as a line break.
_JSON_ONLY = re.compile(r"\\u[dD][89a-fA-F][0-9a-fA-F]{2}|[\x7f-\x9f\u2028\u2029\ufffe\uffff]")


@dataclasses.dataclass(frozen=True, slots=True)
class FileProblem:
    """What is wrong at one line of a file, or with the whole file when the line is 0."""

    source: str
    line: int
    text: str

    def __str__(self) -> str:
        return f"{self.source}:{self.line}: {self.text}" if self.line else f"{self.source}: {self.text}"


@dataclasses.dataclass(frozen=True, eq=False)
class Document:
    """One document that is not empty. Its aliases share their values, so never change one in place."""

    value: Any = dataclasses.field(repr=False)
    source: str
    _text: str = dataclasses.field(repr=False)
    _text_line: int
    _value_line: int

    def line(self, path: FieldPath = ()) -> int:
        """The line of a field's key, counted from 1, or that of the nearest ancestor that exists."""
        line, fields = self._value_line, self._outline if path else {}
        for step in path:
            if step not in fields:
                break
            offset, fields = fields[step]
            line = self._text_line + offset
        return line

    @functools.cached_property
    def _outline(self) -> yamlvalues.Outline:
        """Only errors need lines, so the text is read again for them."""
        text = _JSON_ONLY.sub("__", self._text) if self._text.startswith("{") else self._text
        try:
            return yamlvalues.build(text).outline
        except DocumentError:
            return {}  # JSON that is no YAML, such as a key on another line than its colon


def parse(data: bytes, source: str) -> tuple[list[Document], list[FileProblem]]:
    """The documents that could be read, and a problem for each that could not."""
    if len(data) > MAX_FILE_BYTES:
        return [], [FileProblem(source, 0, TOO_LARGE)]
    documents, problems, alias_bytes = [], [], 0
    for line, after_separator, text in _split(_decode(data)):
        if after_separator.strip()[:1] not in ("", "#"):
            problems.append(FileProblem(source, line - 1, "only a comment may follow --- on its line"))
            continue
        try:
            is_json = False
            for value, start, piece in _json_objects(text):
                documents.append(Document(value, source, piece, line + start, line + start))
                is_json = True
            if not is_json:
                tree = yamlvalues.build(text, alias_bytes)
                alias_bytes = tree.alias_bytes
                if tree.value is not None:
                    documents.append(Document(tree.value, source, text, line, line + tree.first_line))
        except DocumentError as error:
            problems.append(FileProblem(source, line + error.line, error.cause))
    return documents, problems


def _decode(data: bytes) -> str:
    utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if utf16 else "utf-8-sig", errors="replace")


def _split(text: str) -> Iterator[tuple[int, str, str]]:
    """Each stretch between separators: its first line, what followed the `---` above it, and its text."""
    pieces = _SEPARATOR.split("\n" + text.removesuffix("\n"))
    line = 1
    for after_separator, piece in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        # kubectl ends even the last line, which shows in a block scalar.
        yield line, after_separator, piece[1:] + "\n"
        line += piece.count("\n") + 1


def _json_objects(text: str) -> Iterator[tuple[Any, int, str]]:
    """Each of a run of JSON objects, with its line from 0 and its text. Nothing if the text is not JSON."""
    line = start = end = 0
    while following := _JSON_TEXT.search(text, end):
        line += text.count("\n", start, following.start())
        start, is_first = following.start(), end == 0
        if is_first and following[0] != "{":
            return
        try:
            value, end = _JSON.raw_decode(text, start)
            value = through_go(value, DEEPEST)
        except RecursionError:
            raise DocumentError(yamlvalues.TOO_DEEP, line) from None
        except (ValueError, OverflowError) as error:
            if is_first:
                return  # YAML's flow style starts with a brace too.
            if not isinstance(error, json.JSONDecodeError):
                raise DocumentError("invalid JSON: a number is out of range", line) from None
            cause = error.msg.removesuffix(" at").removesuffix(" starting")
            raise DocumentError(f"invalid JSON: {cause}", min(error.lineno, text.count("\n")) - 1) from None
        yield value, line, text[start:end]


def through_go(value: Any, levels_left: int) -> Any:
    """Decoded JSON as Go would pass it on. Raises `RecursionError` if it is too deep."""
    if isinstance(value, str):
        return scalars.json_string(value)
    if not isinstance(value, dict | list):
        return scalars.json_number(value) if type(value) in (int, float) else value
    if not levels_left:
        raise RecursionError
    if isinstance(value, list):
        return [through_go(item, levels_left - 1) for item in value]
    return {scalars.json_string(key): through_go(item, levels_left - 1) for key, item in value.items()}
