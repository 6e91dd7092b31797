"""CEL text to tokens, with the value of each literal."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

# The kinds of token that are not their own text.
NAME, QUOTED_NAME, LITERAL, END = "<name>", "<quoted name>", "<literal>", "<end>"

_TOKEN = re.compile(
    r"""(?P<gap>(?:[ \t\n\f\r]++|//[^\n]*+)++)
    |(?P<quote>(?:[bB][rR]?|[rR][bB]?)?(?:'{3}|"{3}|'|"))
    |(?P<name>[A-Za-z_]\w*+)
    |(?P<double>\d*+\.\d++(?:[eE][-+]?\d++)?|\d++[eE][-+]?\d++)
    |(?P<integer>(?:0[xX][0-9a-fA-F]++|\d++)[uU]?)
    |(?P<sign>[=!<>]=|&&|\|\||[-+*/%!<>?:.,()\[\]{}])
    |`(?P<quoted>[-\w./ ]++)`
    |(?P<stray>.)""",
    re.VERBOSE | re.ASCII | re.DOTALL,
)
_ESCAPE = re.compile(r"\\([0-3][0-7]{2}|[xX][0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)", re.DOTALL)
_ESCAPES = dict(zip("abfnrtv\\?\"'`", "\a\b\f\n\r\t\v\\?\"'`", strict=True))
_LINE_END = re.compile(r"\r\n?")
_WORDS = {"true": True, "false": False, "null": None}
_MEANT = {"=": "==", "&": "&&", "|": "||"}


class Fault(Exception):
    """Why an expression does not compile, or has no value. It is one line, and quotes no input."""

    # The name in the expression that is to blame, if any.
    word = ""

    def __init__(self, cause: str, *, word: str = "") -> None:
        super().__init__(cause)
        self.word = word


class Token(NamedTuple):
    kind: str
    value: Any
    place: str


def scan(text: str) -> Iterator[Token]:
    """The last one is END."""
    at, line, line_start = 0, "", 0
    while found := _TOKEN.match(text, at):
        place, word, end = f"{line}column {at - line_start + 1}", found[0], found.end()
        match found.lastgroup:
            case "sign":
                yield Token(word, word, place)
            case "name" if word in _WORDS:
                yield Token(LITERAL, _WORDS[word], place)
            case "name":
                yield Token(word if word == "in" else NAME, word, place)
            case "quoted":
                yield Token(QUOTED_NAME, found["quoted"], place)
            case "integer" | "double":
                yield Token(LITERAL, _number(word, found.lastgroup, place), place)
            case "quote":
                value, end = _string(text, end, word.lower(), place)
                yield Token(LITERAL, value, place)
            case "stray":
                hint = f"; write {_MEANT[word]}" if word in _MEANT else ""
                raise Fault(f"{place}: unexpected character {word!a}{hint}")
        if (last := text.rfind("\n", at, end)) >= 0:
            number = text.count("\n", 0, end) + 1
            line, line_start = f"line {number}, ", last + 1
        at = end
    yield Token(END, None, f"{line}column {at - line_start + 1}")


def _number(word: str, kind: str | None, place: str) -> float:
    if word[-1] in "uU":
        raise Fault(f"{place}: there are no unsigned integers")
    if kind == "integer":
        return int(word, 16 if word[1:2] in ("x", "X") else 10)
    return float(word)


def _string(text: str, start: int, opening: str, place: str) -> tuple[str | bytes, int]:
    """Its value, and where it ends."""
    quote, is_raw, is_bytes = opening.lstrip("br"), "r" in opening, "b" in opening
    plain = "." if len(quote) == 3 else r"[^\r\n]"
    body = plain if is_raw else rf"\\.|(?!\\){plain}"
    found = re.compile(rf"((?:(?!{quote})(?:{body}))*+){quote}", re.DOTALL).match(text, start)
    if not found:
        raise Fault(f"{place}: the string has no closing {quote}")
    value = _LINE_END.sub("\n", found[1])
    if is_bytes:
        # One character for each byte, which is what an escape gives here.
        value = value.encode().decode("latin-1")
    if not is_raw:
        value = _ESCAPE.sub(lambda escape: _unescaped(escape[1], is_bytes, place), value)
    return value.encode("latin-1") if is_bytes else value, found.end()


def _unescaped(escape: str, is_bytes: bool, place: str) -> str:
    if escape in _ESCAPES:
        return _ESCAPES[escape]
    if len(escape) > 1 and not (is_bytes and escape[0] in "uU"):
        code = int(escape, 8) if escape[0].isdigit() else int(escape[1:], 16)
        if code <= 0x10FFFF and not 0xD800 <= code <= 0xDFFF:
            return chr(code)
    raise Fault(rf"{place}: the string has an invalid escape; write \\ for a backslash, or use r'...'")
