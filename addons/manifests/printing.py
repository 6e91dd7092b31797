"""Prints objects for people and for pipes, so that every YAML reader gets the same values back."""

import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ruamel.yaml import CBaseDumper, events

from addons.manifests import scalars

# Beyond what go-yaml quotes: all that a YAML 1.1 or 1.2 reader might take for a number, a time or a merge.
_TYPED_ELSEWHERE = re.compile(
    r"[-+]?(0[xob][0-9a-f_]*|[0-9_:]*+(\.[0-9_]*+)?(e[-+]?[0-9]+)?)|[0-9]{4}-[0-9]+-[0-9]+([t\s].*)?|=|<<",
    re.IGNORECASE,
)
# Line breaks in YAML 1.1 and ordinary characters in 1.2, so safe only when escaped.
_DISPUTED_BREAK = re.compile("[\x85\u2028\u2029]")
_NEVER_FOLD = -1


def to_yaml(documents: Iterable[Any]) -> str:
    """The documents with `---` between them, keys in their own order, and multi-line strings as blocks."""
    output = io.StringIO()
    emit = CBaseDumper(output, allow_unicode=True, width=_NEVER_FOLD).emit
    emit(events.StreamStartEvent())
    for document in documents:
        for event in (events.DocumentStartEvent(), *_node(document), events.DocumentEndEvent()):
            emit(event)
    emit(events.StreamEndEvent())
    return output.getvalue()


def to_json(value: Any) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"


def _node(value: Any) -> Iterator[events.Event]:
    if isinstance(value, str):
        yield events.ScalarEvent(None, None, (True, True), str(value), style=_style(value))
    elif isinstance(value, Mapping):
        yield events.MappingStartEvent(None, None, True, flow_style=False)
        for key, item in value.items():
            yield from _node(key)
            yield from _node(item)
        yield events.MappingEndEvent()
    elif isinstance(value, list | tuple):
        yield events.SequenceStartEvent(None, None, True, flow_style=False)
        for item in value:
            yield from _node(item)
        yield events.SequenceEndEvent()
    else:
        text = json.dumps(value, allow_nan=False)
        if isinstance(value, float) and "." not in text:  # YAML 1.1 takes 1e+21 for a string.
            text = text.replace("e", ".0e")
        yield events.ScalarEvent(None, None, (True, False), text)


def _style(text: str) -> str | None:
    """The style to ask for. libyaml still falls back to quotes where the syntax demands them."""
    if not text.isascii() and _DISPUTED_BREAK.search(text):
        return '"'
    if "\n" in text:
        return "|"
    return '"' if scalars.looks_typed(text) or _TYPED_ELSEWHERE.fullmatch(text) else None
