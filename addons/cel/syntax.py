"""CEL text to a tree, by the parser of CEL's own project, which also expands the macros.

The library hands over its tree only as a serialized `cel.expr.ParsedExpr`. The numbers below are the fields
of that message, from CEL's `syntax.proto`.
"""

import collections
import dataclasses
import functools
import re
import struct
from typing import Any

from addons.core.limits import DEEPEST

_COMPLAINT = re.compile(r"<input>:(-?\d+):(-?\d+): (?:Syntax error: )?(.*)")
_LONGEST_COMPLAINT = 120


class Fault(Exception):
    """Why an expression does not compile, or has no value. It is one line, and quotes no input."""


@dataclasses.dataclass(frozen=True, slots=True)
class Node:
    place: str


@dataclasses.dataclass(frozen=True, slots=True)
class Constant(Node):
    value: Any


@dataclasses.dataclass(frozen=True, slots=True)
class Name(Node):
    name: str


@dataclasses.dataclass(frozen=True, slots=True)
class Call(Node):
    """A function, an operator or a literal list or map. A method's name starts with a dot."""

    function: str
    arguments: tuple[Node, ...]


@dataclasses.dataclass(frozen=True, slots=True)
class Loop(Node):
    """What a macro such as `map` or `exists` stands for."""

    item: str
    items: Node
    total: str
    start: Node
    condition: Node
    step: Node
    result: Node


def parse(text: str) -> Node:
    try:
        wrapped = _parser().compile(text, disable_check=True).serialize()
    except RuntimeError as error:
        found = _COMPLAINT.search(str(error))
        cause = (found[3] if found else str(error).partition("\n")[0]).removesuffix(" [INVALID_ARGUMENT]")
        cause = "".join(char if char.isprintable() else "?" for char in cause[:_LONGEST_COMPLAINT])
        placed = found and int(found[1]) > 0
        raise Fault(
            f"{_place(int(found[1]), int(found[2]))}: {cause}" if found and placed else cause
        ) from None
    parsed = _Message(wrapped).one(2)
    offsets = {entry.number(1): entry.number(2) for entry in parsed.one(3).each(4)}
    places = {
        node: _place(text.count("\n", 0, at) + 1, at - text.rfind("\n", 0, at))
        for node, at in offsets.items()
    }
    return _node(parsed.one(2), places, 1)


@functools.cache
def _parser() -> Any:
    from cel_expr_python import cel
    from cel_expr_python.ext import ext_optional

    return cel.NewEnv(extensions=[ext_optional.ExtOptional()], options=cel.Options(enable_pratt_parser=True))


def _place(line: int, column: int) -> str:
    return f"column {column}" if line == 1 else f"line {line}, column {column}"


class _Message:
    """A message in protobuf's wire format."""

    def __init__(self, data: bytes) -> None:
        self.fields: dict[int, list[Any]] = collections.defaultdict(list)
        at = 0
        while at < len(data):
            tag, at = _varint(data, at)
            value: int | bytes
            if tag & 7 == 0:
                value, at = _varint(data, at)
            else:
                size, at = _varint(data, at) if tag & 7 == 2 else (8, at)
                value, at = data[at : at + size], at + size
            self.fields[tag >> 3].append(value)

    def number(self, field: int) -> int:
        return int(self.fields.get(field, [0])[0])

    def data(self, field: int) -> bytes:
        return b"".join(self.fields.get(field, ()))

    def text(self, field: int) -> str:
        return self.data(field).decode()

    def one(self, field: int) -> "_Message":
        return _Message(self.data(field))

    def each(self, field: int) -> list["_Message"]:
        return [_Message(data) for data in self.fields.get(field, ())]

    def packed(self, field: int) -> set[int]:
        data, at, numbers = self.data(field), 0, set()
        while at < len(data):
            number, at = _varint(data, at)
            numbers.add(number)
        return numbers


def _varint(data: bytes, at: int) -> tuple[int, int]:
    number = shift = 0
    while data[at] & 0x80:
        number, shift, at = number | (data[at] & 0x7F) << shift, shift + 7, at + 1
    number |= data[at] << shift
    return number - (number >> 63 << 64), at + 1


def _node(expr: _Message, places: dict[int, str], depth: int) -> Node:
    place = places.get(expr.number(2), _place(1, 1))
    if depth > DEEPEST:
        raise Fault(f"{place}: nested more than {DEEPEST} levels deep")

    def inner(message: _Message) -> Node:
        return _node(message, places, depth + 1)

    def member(message: _Message, optional: object) -> Node:
        """A literal with optional members is built from optionals alone."""
        return inner(message) if optional else Call(place, "optional.of", (inner(message),))

    kind = max(expr.fields)
    body = expr.one(kind)
    match kind:
        case 3:
            return Constant(place, _constant(body, place))
        case 4:
            return Name(place, body.text(1))
        case 5:
            return Call(
                place,
                "@has" if body.number(3) else "_._",
                (inner(body.one(1)), Constant(place, body.text(2))),
            )
        case 6:
            function, target = body.text(2), [inner(message) for message in body.each(1)]
            match target:
                case [Name(name="base64" | "optional" as space)]:
                    function, target = f"{space}.{function}", []
                case [_]:
                    function = "." + function
            return Call(place, function, (*target, *map(inner, body.each(3))))
        case 7:
            if optional := body.packed(2):
                return Call(
                    place, "[?]", tuple(member(m, at in optional) for at, m in enumerate(body.each(1)))
                )
            return Call(place, "[]", tuple(map(inner, body.each(1))))
        case 8 if not body.text(1):
            pairs = [(inner(entry.one(3)), member(entry.one(4), entry.number(5))) for entry in body.each(2)]
            return Call(place, "{?}", tuple(node for pair in pairs for node in pair))
        case 9:
            items, start, condition, step, result = (inner(body.one(field)) for field in (2, 4, 5, 6, 7))
            return Loop(place, body.text(1), items, body.text(3), start, condition, step, result)
    raise Fault(f"{place}: there are no message types")


def _constant(constant: _Message, place: str) -> Any:
    match max(constant.fields):
        case 1:
            return None
        case 2:
            return bool(constant.number(2))
        case 3:
            return constant.number(3)
        case 5:
            return struct.unpack("<d", constant.data(5))[0]
        case 6:
            return constant.text(6)
        case 7:
            return constant.data(7)
    raise Fault(f"{place}: there are no unsigned integers")
