"""Builds the value that kubectl would send for one YAML document, and notes the line of each field.

kubectl reads YAML with go-yaml v2 and passes it on as JSON, and both steps leave their mark: `on` is true,
`4.0` is an integer, and every key is a string. Working from events lets the limits stop a document early,
where libyaml's own composer would overflow the C stack.
"""

import binascii
import dataclasses
import itertools
import math
from collections.abc import Callable, Iterator
from typing import Any

from addons.core.limits import DEEPEST, INT64
from addons.manifests import scalars, yamlevents
from addons.manifests.yamlevents import DocumentError, events

MAX_ALIAS_BYTES = 16 * 2**20  # of text that the aliases of one file may repeat

TOO_DEEP = f"nested more than {DEEPEST} levels deep"

_TAG_PREFIX = "tag:yaml.org,2002:"
_TAGGED_TYPES = {"null": type(None), "bool": bool, "int": int, "float": float}

# For each key or index of a collection: its line, counted from 0, and the outline of its value.
Outline = dict[str | int, tuple[int, "Outline"]]


@dataclasses.dataclass(slots=True)
class _Anchor:
    outline: Outline
    value: Any = None
    size: int = 0
    height: int | None = None  # once its value is complete


def build(text: str, alias_bytes: int = 0) -> "Tree":
    """Read one document, given how much the aliases of its file have repeated so far."""
    return Tree(yamlevents.read(text), alias_bytes)


def small_value(text: str, most: int) -> Any:
    """One document's value, if it takes at most so many events, and its aliases repeat so many bytes."""

    def limited(stream: Iterator[Any]) -> Iterator[Any]:
        yield from itertools.islice(stream, most)
        if event := next(stream, None):
            raise _error("has too many fields", event)

    return Tree(limited(yamlevents.read(text)), MAX_ALIAS_BYTES - most).value


class Tree:
    """A document's value and outline. An alias shares its anchor's value, and is charged as a copy."""

    def __init__(
        self, stream: Iterator[Any], alias_bytes: int, pay: Callable[[int], None] | None = None
    ) -> None:
        """`pay` is told the size of each alias before it is followed."""
        self.value: Any = None
        self.first_line = 0
        self.outline: Outline = {}
        self.alias_bytes = alias_bytes
        self._stream, self._pay = stream, pay
        self._anchors: dict[str, _Anchor] = {}
        self._deepest = 0
        starts = (event for event in stream if type(event) is events.DocumentStartEvent)
        if next(starts, None):
            root = next(stream)
            self.value, self.first_line = self._value(root, 0, self.outline), root.start_mark.line
        if second := next(starts, None):
            raise _error(yamlevents.SECOND_DOCUMENT, second)

    def _value(self, event: Any, depth: int, outline: Outline) -> Any:
        value = self._node(event, depth, outline)
        if type(value) not in (int, float):
            return value
        if not math.isfinite(value):
            raise _error("infinity and NaN cannot be sent as JSON; quote it if it is text", event)
        return scalars.json_number(value)

    def _node(self, event: Any, depth: int, outline: Outline) -> Any:
        if event.anchor is None:
            is_scalar = type(event) is events.ScalarEvent
            return _scalar(event) if is_scalar else self._content(event, depth, outline)[0]
        if type(event) is events.AliasEvent:
            return self._alias(event, depth, outline)
        anchor = self._anchors[event.anchor] = _Anchor(outline)
        aliased, deepest, self._deepest = self.alias_bytes, self._deepest, depth
        anchor.value, last = self._content(event, depth, outline)
        anchor.size = last.end_mark.index - event.start_mark.index + self.alias_bytes - aliased
        anchor.height, self._deepest = self._deepest - depth, max(deepest, self._deepest)
        return anchor.value

    def _alias(self, event: Any, depth: int, outline: Outline) -> Any:
        anchor = self._anchors.get(event.anchor)
        if anchor is None:
            raise _error("an alias names no earlier anchor; quote text that starts with *", event)
        if anchor.height is None:
            raise _error("an alias refers to the value that contains it", event)
        if self._pay:
            self._pay(anchor.size)
        self.alias_bytes += anchor.size
        if self.alias_bytes > MAX_ALIAS_BYTES:
            raise _error(f"aliases expand to more than the limit of {MAX_ALIAS_BYTES >> 20} MiB", event)
        self._reach(depth + anchor.height, event)
        outline.update(anchor.outline)
        return anchor.value

    def _reach(self, depth: int, event: Any) -> None:
        if depth > DEEPEST:
            raise _error(TOO_DEEP, event)
        self._deepest = max(depth, self._deepest)

    def _content(self, event: Any, depth: int, outline: Outline) -> tuple[Any, Any]:
        """The value that an event starts, and the event that ends it."""
        if type(event) is events.ScalarEvent:
            return _scalar(event), event
        self._reach(depth + 1, event)
        if type(event) is events.MappingStartEvent:
            return self._mapping(depth + 1, outline)
        items: list[Any] = []
        while type(event := next(self._stream)) is not events.SequenceEndEvent:
            inner: Outline = {}
            outline[len(items)] = event.start_mark.line, inner
            items.append(self._value(event, depth + 1, inner))
        return items, event

    def _mapping(self, depth: int, outline: Outline) -> tuple[dict[str, Any], Any]:
        mapping: dict[str, Any] = {}
        while type(event := next(self._stream)) is not events.MappingEndEvent:
            key = _key_name(self._node(event, depth, {}), event)
            if key == "<<" and _is_merge(event):
                self._merge(mapping, depth, outline)
            else:
                inner: Outline = {}
                outline[key] = event.start_mark.line, inner
                mapping[key] = self._value(next(self._stream), depth, inner)
        return mapping, event

    def _merge(self, mapping: dict[str, Any], depth: int, outline: Outline) -> None:
        inner: Outline = {}
        value = self._node(event := next(self._stream), depth, inner)
        sources = [(value, inner)]
        if type(event) is events.SequenceStartEvent:
            sources = [(item, inner[index][1]) for index, item in enumerate(value)]
        # Against the YAML specification, go-yaml v2 lets a merge replace the keys written above it.
        for source, lines in reversed(sources):
            if not isinstance(source, dict):
                raise _error("<< merges only a mapping or a list of mappings", event)
            mapping.update(source)
            outline.update(lines)


def _error(cause: str, event: Any) -> DocumentError:
    return DocumentError(cause, event.start_mark.line)


def _is_merge(key: Any) -> bool:
    return type(key) is events.ScalarEvent and (key.implicit[0] or key.tag == _TAG_PREFIX + "merge")


def _scalar(event: Any) -> scalars.Scalar:
    text: str = event.value
    if event.tag is None:
        return text if event.style else scalars.resolve(text)
    tag = event.tag.removeprefix(_TAG_PREFIX) if event.tag.startswith(_TAG_PREFIX) else ""
    if tag == "binary":
        try:
            data = binascii.a2b_base64(text.replace("\n", "").replace("\r", ""), strict_mode=True)
        except ValueError:
            raise _error("the value tagged !!binary is not base64", event) from None
        return scalars.json_string(data.decode(errors="surrogateescape"))
    if tag in _TAGGED_TYPES:
        value = scalars.resolve(text)
        if tag == "float" and type(value) is int and value in INT64:
            return float(value)
        if type(value) is _TAGGED_TYPES[tag]:
            return value
    elif tag != "timestamp" or scalars.is_timestamp(text):
        return text
    raise _error(f"the value does not fit its tag !!{tag}", event)


def _key_name(key: Any, event: Any) -> str:
    """The string that a key becomes in JSON."""
    if isinstance(key, str):
        return key
    if isinstance(key, int) and key in INT64:
        return str(key).lower()
    # kubectl squeezes a float through 32 bits, which spare six digits in this range.
    if isinstance(key, float) and float(f"{key:g}") == key and (not key or 1e-37 < abs(key) < 1e38):
        return f"{key:g}"
    raise _error("a key must be a string; quote it, and any {{ template }}", event)
