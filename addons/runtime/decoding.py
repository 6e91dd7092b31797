"""Decodes any JSON that the API server sends. It nests ten times deeper than Python's libraries can."""

import contextlib
import json
import re
from typing import Any

from addons.core import jsontext, limits

_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"|[][{}]')
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
# Such an answer seldom has enough brackets to be deep, and counting them is quicker still.
_SHORT = 2**14
_LONGEST_INTEGER = len(str(-(2**63)))


def decode(data: bytes) -> Any:
    """Raises `ValueError` for what is not JSON. `limits.excesses` finds whatever had to be cut down."""
    if jsontext.IS_FAST:
        with contextlib.suppress(ValueError, TypeError):
            decoded = jsontext.loads(data)
            # orjson reads 1,024 levels but writes only 254, which makes this the quickest test of depth.
            if len(data) > _SHORT or data.count(b"{") + data.count(b"[") > limits.DEEPEST_DECODED:
                jsontext.dumps(decoded)
            return decoded
    return json.loads(_tamed(data.decode(errors="replace")), parse_int=_integer)


def _tamed(text: str) -> str:
    """With the deepest maps and lists emptied, and half a surrogate pair replaced, as Go replaces it."""
    pieces, depth, start = [], 0, 0
    for found in _STRING_OR_BRACKET.finditer(text):
        token = found[0]
        if token in "[{":
            depth += 1
            if depth == limits.DEEPEST_DECODED:
                pieces.append(text[start : found.end()])
        elif token in "]}":
            if depth == limits.DEEPEST_DECODED:
                start = found.start()
            depth -= 1
        elif depth < limits.DEEPEST_DECODED and _SURROGATE.search(token):
            whole = json.loads(token).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            pieces += text[start : found.start()], json.dumps(whole)
            start = found.end()
    if depth:
        raise ValueError("the brackets do not match")
    return "".join(pieces) + text[start:]


def _integer(digits: str) -> int | float:
    return (
        int(digits) if len(digits) <= _LONGEST_INTEGER and -(2**63) <= int(digits) < 2**64 else float(digits)
    )
