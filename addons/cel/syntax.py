"""CEL's tokens to a tree, by precedence climbing."""

import dataclasses
from collections.abc import Iterator, Sequence
from typing import Any

from addons.cel import overloads
from addons.cel.tokens import END, LITERAL, NAME, QUOTED_NAME, Fault, Token
from addons.core.limits import DEEPEST, INT64

# Where the macros keep their result. No expression can spell it.
TOTAL = "@result"

# Of brackets. Each takes several frames of Python's stack.
_MOST_NESTED = 32
_LEVELS = ("||", "&&", "== != < <= > >= in", "+ -", "* / %")
_PRECEDENCE = {sign: level for level, signs in enumerate(_LEVELS) for sign in signs.split()}
_MACROS = {
    *((name, 2) for name in ("all", "exists", "exists_one", "filter", "map", "optMap", "optFlatMap")),
    ("map", 3),
}
_TRANSFORMS = {(name, count) for name in ("transformList", "transformMap") for count in (3, 4)}
_RESERVED = {"as", "break", "const", "continue", "else", "for", "function", "if", "import"}
_RESERVED |= {"let", "loop", "namespace", "package", "return", "var", "void", "while"}
_FOUND = {END: "the end", LITERAL: "a literal", NAME: "a name", QUOTED_NAME: "a name in backticks"}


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
    # With this name for the index or the key, `item` is the value. Without, a map's items are its keys.
    key: str = ""


def parse(tokens: Sequence[Token]) -> Node:
    parser = _Parser(tokens)
    tree = parser.expression()
    parser.expect(END, "an operator")
    _require_shallow(tree, 1)
    return tree


def _require_shallow(node: Node, depth: int) -> None:
    if depth > DEEPEST:
        raise Fault(f"{node.place}: nested more than {DEEPEST} levels deep")
    if isinstance(node, Call):
        for argument in node.arguments:
            _require_shallow(argument, depth + 1)
    elif isinstance(node, Loop):
        for part in (node.items, node.start, node.condition, node.step, node.result):
            _require_shallow(part, depth + 1)


class _Parser:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self._ahead: list[Token] = list(reversed(tokens))
        self._depth = 0

    def _accept(self, kind: str) -> Token | None:
        return self._ahead.pop() if self._ahead[-1].kind == kind else None

    def expect(self, kind: str, wanted: str = "") -> Token:
        token = self._ahead.pop()
        if token.kind != kind:
            found = _FOUND.get(token.kind, repr(token.kind))
            raise Fault(f"{token.place}: expected {wanted or repr(kind)}, and found {found}")
        return token

    def expression(self) -> Node:
        if self._depth > _MOST_NESTED:
            raise Fault(f"{self._ahead[-1].place}: nested more than {_MOST_NESTED} levels deep")
        self._depth += 1
        node, branches = self._binary(0), []
        while mark := self._accept("?"):
            branches.append((mark.place, node, self._binary(0)))
            self.expect(":")
            node = self._binary(0)
        for place, condition, chosen in reversed(branches):
            node = Call(place, "_?_:_", (condition, chosen, node))
        self._depth -= 1
        return node

    def _binary(self, lowest: int) -> Node:
        node = self._unary()
        while (level := _PRECEDENCE.get(self._ahead[-1].kind, -1)) >= lowest:
            sign, _, place = self._ahead.pop()
            terms, places = [node, self._binary(level + 1)], [place]
            while sign in ("&&", "||") and (again := self._accept(sign)):
                places.append(again.place)
                terms.append(self._binary(level + 1))
            node = _balanced("@in" if sign == "in" else f"_{sign}_", terms, places)
        return node

    def _unary(self) -> Node:
        signs: list[Token] = []
        while self._ahead[-1].kind in ("!", "-") and not self._at_negative_number():
            sign = self._ahead.pop()
            if signs and signs[-1].kind == sign.kind:
                signs.pop()  # As in CEL's own parser, two of a kind cancel.
            else:
                signs.append(sign)
        node = self._member(self._primary())
        for sign in reversed(signs):
            node = Call(sign.place, f"{sign.kind}_", (node,))
        return node

    def _at_negative_number(self) -> bool:
        """The sign is part of it, or the least int could not be written."""
        return self._ahead[-1].kind == "-" and type(self._ahead[-2].value) in (int, float)

    def _member(self, node: Node) -> Node:
        while self._ahead[-1].kind in (".", "["):
            kind, _, place = self._ahead.pop()
            optional = self._accept("?")
            if kind == "[":
                node = Call(place, "_[?_]" if optional else "_[_]", (node, self.expression()))
                self.expect("]")
                continue
            field = self._accept(QUOTED_NAME) or self.expect(NAME, "the name of a field")
            if field.kind == NAME and not optional and (opening := self._accept("(")):
                node = _method(opening.place, node, field.value, self._arguments())
            else:
                node = Call(place, "_?._" if optional else "_._", (node, Constant(place, field.value)))
        if self._ahead[-1].kind == "{":
            raise Fault(f"{self._ahead[-1].place}: there are no message types")
        return node

    def _primary(self) -> Node:
        kind, _, place = self._ahead[-1]
        if kind in (LITERAL, "-"):
            value = -self._ahead.pop().value if self._accept("-") else self._ahead.pop().value
            if type(value) is int and value not in INT64:
                raise Fault(f"{place}: the number is too large for an int")
            return Constant(place, value)
        if self._accept("("):
            node = self.expression()
            self.expect(")")
            return node
        if self._accept("["):
            return self._list(place)
        if self._accept("{"):
            return self._map(place)
        name = self.expect(NAME, "a value").value
        if name in _RESERVED:
            raise Fault(f"{place}: {name} is a reserved word", word=name)
        if opening := self._accept("("):
            return _function(opening.place, name, self._arguments())
        return Name(place, name)

    def _items(self, closing: str) -> Iterator[None]:
        """Stops before each item, for the caller to read it. A list or a map may end with a comma."""
        more = not self._accept(closing)
        while more:
            yield
            if self._accept(","):
                more = closing == ")" or not self._accept(closing)
            else:
                self.expect(closing, f"',' or {closing!r}")
                more = False

    def _arguments(self) -> tuple[Node, ...]:
        return tuple([self.expression() for _ in self._items(")")])

    def _list(self, place: str) -> Node:
        items = [(self._accept("?"), self.expression()) for _ in self._items("]")]
        if any(mark for mark, _ in items):
            return Call(place, "[?]", tuple(_optional(place, *each) for each in items))
        return Call(place, "[]", tuple(item for _, item in items))

    def _map(self, place: str) -> Node:
        parts: list[Node] = []
        for _ in self._items("}"):
            mark, key = self._accept("?"), self.expression()
            self.expect(":")
            parts += key, _optional(place, mark, self.expression())
        return Call(place, "{?}", tuple(parts))


def _optional(place: str, mark: Token | None, member: Node) -> Node:
    """A literal with optional members is built from optionals alone."""
    return member if mark else Call(place, "optional.of", (member,))


def _balanced(function: str, terms: list[Node], places: list[str]) -> Node:
    """So that a long chain of `&&` or `||` is not deep."""
    if not places:
        return terms[0]
    middle = len(places) // 2
    left = _balanced(function, terms[: middle + 1], places[:middle])
    right = _balanced(function, terms[middle + 1 :], places[middle + 1 :])
    return Call(places[middle], function, (left, right))


def _function(place: str, name: str, arguments: tuple[Node, ...]) -> Node:
    match name, arguments:
        case "has", (Call(function="_._") as selection,):
            return Call(place, "@has", selection.arguments)
        case "has", (Call(function="_-_" | "_/_" | "_[_]"),):
            raise Fault(f'{place}: has() takes one field, as in has(a.b); for any key, write "my-key" in a')
        case "has", _:
            raise Fault(f"{place}: has() takes one field, as in has(a.b)")
    return Call(place, name, arguments)


def _method(place: str, target: Node, name: str, arguments: tuple[Node, ...]) -> Node:
    if (name, len(arguments)) in _MACROS:
        return _macro(place, target, name, _first_name(place, name, arguments), arguments[1:])
    if (name, len(arguments)) in _TRANSFORMS:
        return _transform(place, target, name, arguments)
    qualified = f"{target.name}.{name}" if isinstance(target, Name) else ""
    if qualified == "cel.bind" and len(arguments) == 3:
        # A loop over nothing, whose total is the value.
        bound, never = _first_name(place, qualified, arguments), Constant(place, False)
        return Loop(place, "", Call(place, "[]", ()), bound, arguments[1], never, never, arguments[2])
    if qualified == "cel.bind" or overloads.is_declared(qualified, len(arguments)):
        return Call(place, qualified, arguments)
    return Call(place, f".{name}", (target, *arguments))


def _first_name(place: str, macro: str, arguments: tuple[Node, ...]) -> str:
    if not isinstance(arguments[0], Name):
        raise Fault(f"{place}: {macro}() takes a name first, as in {macro}(x, ...)")
    return arguments[0].name


def _transform(place: str, target: Node, name: str, arguments: tuple[Node, ...]) -> Node:
    key, item, *test, value = arguments
    if not isinstance(key, Name) or not isinstance(item, Name) or key.name == item.name:
        raise Fault(f"{place}: {name}() takes two different names first, as in {name}(k, v, ...)")
    total = Name(place, TOTAL)
    if name == "transformMap":
        start, step = Call(place, "{?}", ()), Call(place, "@insert", (total, key, value))
    else:
        start, step = Call(place, "[]", ()), Call(place, "_+_", (total, Call(place, "[]", (value,))))
    if test:
        step = Call(place, "_?_:_", (*test, step, total))
    return Loop(place, item.name, target, TOTAL, start, Constant(place, True), step, total, key.name)


def _macro(place: str, target: Node, name: str, item: str, body: tuple[Node, ...]) -> Node:
    """Each part that was written is used once, so the tree grows no faster than the text."""

    def call(function: str, *arguments: Node) -> Node:
        return Call(place, function, arguments)

    def loop(items: Node, start: Node, condition: Node, step: Node, result: Node) -> Node:
        return Loop(place, item, items, TOTAL, start, condition, step, result)

    total, always, one = Name(place, TOTAL), Constant(place, True), Constant(place, 1)
    match name:
        case "all":
            return loop(target, always, call("@not_strictly_false", total), call("_&&_", total, *body), total)
        case "exists":
            undecided = call("@not_strictly_false", call("!_", total))
            return loop(target, Constant(place, False), undecided, call("_||_", total, *body), total)
        case "exists_one":
            step = call("_?_:_", *body, call("_+_", total, one), total)
            return loop(target, Constant(place, 0), always, step, call("_==_", total, one))
        case "optMap" | "optFlatMap":
            step = call("optional.of", *body) if name == "optMap" else body[0]
            return loop(call("[?]", target), call("optional.none"), always, step, total)
    step = call("_+_", total, call("[]", Name(place, item) if name == "filter" else body[-1]))
    if name == "filter" or len(body) == 2:
        step = call("_?_:_", body[0], step, total)
    return loop(target, call("[]"), always, step, total)
