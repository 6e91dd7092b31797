"""CEL expressions that give the same result in every process, for a bounded amount of work.

CEL's own library cuts text at a NUL, walks a map in a different order in each process, and has no bound on
memory.
"""

import dataclasses
import functools
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from addons.cel import cures, functions, overloads, refusals, syntax, tokens
from addons.cel.meter import Meter
from addons.cel.overloads import mismatch
from addons.cel.results import JsonCopier
from addons.cel.syntax import TOTAL, Call, Constant, Loop, Name, Node
from addons.cel.tokens import Fault
from addons.cel.values import TYPES, Error, Missing, NotYet, Optional

LONGEST_TEXT = 4096

_REMEMBERED = 1024
_STEPS_PER_ERROR = 5
# Each may cost a request, and a second evaluation of all that came before it.
_STEPS_PER_LOOKUP = 1000
# For compiling.
_STEPS_PER_EXPRESSION, _STEPS_PER_TOKEN = 40, 12
_LONGEST_QUOTE = 64
_TYPE_NAMES = {kind.name: kind for kind in TYPES.values()}
_PROBES = ("_?._", "_[?_]", "@has")
_SELECTIONS = ("_._", "_[_]", *_PROBES)
# These choose which of their arguments to evaluate.
_LAZY = {"_&&_": 2, "_||_": 2, "_?_:_": 3, ".or": 2, ".orValue": 2, "@not_strictly_false": 1}


class Variable(NamedTuple):
    name: str
    # Empty unless they are fixed.
    fields: tuple[str, ...] = ()
    # It is called with a name. Its input is a function of that, and of whether it is written as a literal.
    is_function: bool = False
    # `has()` and `.?` may ask for a field that is not among its fixed ones.
    may_probe: bool = False


@dataclasses.dataclass(frozen=True)
class Expression:
    reads: frozenset[str]
    # What it took to compile.
    steps: int
    _tree: Node = dataclasses.field(repr=False)
    _text: str = dataclasses.field(repr=False)

    def evaluate(self, inputs: Mapping[str, Any], meter: Meter | None = None) -> Any:
        """From JSON values for the names in `reads`, a JSON value that shares no list or map with them."""
        given = {name: inputs[name] for name in self.reads}
        meter = meter or Meter()
        run = _Run(meter, {name: each for name, each in given.items() if callable(each)})
        try:
            return JsonCopier(meter, "the result").copy(run.value(self._tree, _TYPE_NAMES | given))
        except NotYet as error:
            raise refusals.Awaited(str(error)) from None
        except Error as error:
            raise Fault(f"{error.place}: {error}{cures.of_key(self._text, error.word)}") from None


def compiled(text: str, variables: tuple[Variable, ...]) -> Expression:
    if len(text) > LONGEST_TEXT:
        raise Fault(f"is longer than {LONGEST_TEXT:,} characters")
    outcome = _compile(text, variables)
    if isinstance(outcome, str):
        raise Fault(outcome)
    return outcome


@functools.lru_cache(maxsize=_REMEMBERED)
def _compile(text: str, variables: tuple[Variable, ...]) -> Expression | str:
    try:
        text.encode()
        found = list(tokens.scan(text))
        tree = syntax.parse(found)
        steps = _STEPS_PER_EXPRESSION + _STEPS_PER_TOKEN * len(found) + len(text) // 2
        by_name = {each.name: each for each in variables}
        return Expression(frozenset(_reads(tree, by_name, frozenset())), steps, tree, text)
    except UnicodeError:
        return "is not valid Unicode"
    except Fault as fault:
        return f"{fault}{cures.of_key(text, fault.word)}"


def _reads(node: Node, variables: Mapping[str, Variable], local: frozenset[str]) -> Iterator[str]:
    """The variables that are named. Any other name that we do not know is a Fault."""
    match node:
        case Name(place, name) if name not in local and name not in _TYPE_NAMES:
            if name not in variables:
                known = f"{'are' if len(variables) > 1 else 'is only'} {', '.join(variables)}"
                raise Fault(f"{place}: unknown variable {_quote(name)}; there {known}", word=name)
            if variables[name].is_function:
                raise Fault(f'{place}: {name} is a function; write {name}("its-name")', word=name)
            yield name
        case Call(place, function, (argument,)) if function in variables and variables[function].is_function:
            yield function
            yield from _reads(argument, variables, local)
        case Call(place, function, (Name(name=name), *rest)) if (
            function.startswith(".") and name not in local and overloads.is_namespace(name)
        ):
            raise _unknown(place, name + function, len(rest))
        case Call(place, function, arguments):
            count = len(arguments)
            if _LAZY.get(function) != count and not overloads.is_declared(function, count):
                raise _unknown(place, function, count - function.startswith("."))
            for argument in arguments:
                yield from _reads(argument, variables, local)
            match arguments:
                case (Name(name=name), Constant(value=field)) if (
                    function in _SELECTIONS and name not in local
                ):
                    variable = variables.get(name, Variable(name))
                    fields = () if variable.may_probe and function in _PROBES else variable.fields
                    if fields and field not in fields:
                        raise Fault(
                            f"{place}: {name} has no field {_quote(field)}; it has {', '.join(fields)}"
                        )
        case Loop():
            yield from _reads(node.items, variables, local)
            yield from _reads(node.start, variables, local)
            yield from _reads(node.condition, variables, local | {node.key, node.item, node.total})
            yield from _reads(node.step, variables, local | {node.key, node.item, node.total})
            yield from _reads(node.result, variables, local | {node.total})


def _unknown(place: str, function: str, count: int) -> Fault:
    return Fault(f"{place}: unknown function {_quote(function)} of {count} argument{'s' * (count != 1)}")


def _quote(constant: Any) -> str:
    return repr(constant[:_LONGEST_QUOTE] if isinstance(constant, str | bytes) else constant)


class _Run:
    def __init__(self, meter: Meter, lookups: Mapping[str, Callable[[str, bool], Any]]) -> None:
        self._meter, self._lookups = meter, lookups

    def value(self, node: Any, scope: dict[str, Any]) -> Any:
        self._meter.spend(1)
        kind = type(node)
        if kind is Constant:
            return node.value
        try:
            if kind is Name:
                return _raised(scope[node.name])
            return self._call(node, scope) if kind is Call else self._loop(node, scope)
        except Error as error:
            self._meter.spend(_STEPS_PER_ERROR)
            if not error.place:
                error.place = node.place
                # A key is named only if the expression spells it out.
                if isinstance(error, Missing) and isinstance(key := node.arguments[1], Constant):
                    error.args = (f"{error} {_quote(key.value)}",)
                    error.word = key.value if node.function == "_._" else ""
            raise

    def _outcome(self, node: Node, scope: dict[str, Any]) -> Any:
        try:
            return self.value(node, scope)
        except Error as error:
            return error.with_traceback(None)

    def _call(self, call: Call, scope: dict[str, Any]) -> Any:
        function, nodes = call.function, call.arguments
        if function in _LAZY:
            return self._choose(function, nodes, scope)
        arguments = [self.value(node, scope) for node in nodes]
        if function == "_+_" and type(arguments[0]) is list and getattr(nodes[0], "name", "") == TOTAL:
            arguments[0] += arguments[1]  # In place, or `map` and `filter` would be quadratic.
            return arguments[0]
        self._meter.spend(1)
        if function in self._lookups:
            if type(arguments[0]) is not str:
                raise mismatch(function, *arguments)
            self._meter.spend(_STEPS_PER_LOOKUP, len(arguments[0]))
            return self._lookups[function](arguments[0], type(nodes[0]) is Constant)
        return overloads.apply(self._meter, function, arguments)

    def _choose(self, function: str, nodes: tuple[Node, ...], scope: dict[str, Any]) -> Any:
        first = self._outcome(nodes[0], scope)
        if function == "@not_strictly_false":
            return first is not False
        if function in ("_&&_", "_||_"):
            decisive = function == "_||_"
            if first is decisive or (second := self._outcome(nodes[1], scope)) is decisive:
                return decisive
            if type(_raised(first)) is not bool or type(_raised(second)) is not bool:
                raise mismatch(function, first, _raised(second))
            return not decisive
        if type(_raised(first)) is not (bool if function == "_?_:_" else Optional):
            raise mismatch(function, first)
        if function == "_?_:_":
            return self.value(nodes[1 if first else 2], scope)
        if first.held:
            return first if function == ".or" else first.held[0]
        second = self.value(nodes[1], scope)
        if function == ".or" and type(second) is not Optional:
            raise mismatch(function, first, second)
        return second

    def _loop(self, loop: Loop, scope: dict[str, Any]) -> Any:
        items = self.value(loop.items, scope)
        if type(items) not in (list, dict):
            raise Error(f"cannot iterate over {TYPES[type(items)].name}")
        is_map = type(items) is dict
        keys = functions.sorted_keys(self._meter, items) if is_map else range(len(items))
        # An error in what `cel.bind` names counts only where the name is used.
        inner = scope | {loop.total: self._outcome(loop.start, scope)}
        for key in keys:
            inner[loop.key], inner[loop.item] = key, key if is_map and not loop.key else items[key]
            if self.value(loop.condition, inner) is False:
                break
            inner[loop.total] = self._outcome(loop.step, inner)
        return self.value(loop.result, scope | {loop.total: inner[loop.total]})


def _raised(outcome: Any) -> Any:
    if isinstance(outcome, Error):
        raise outcome
    return outcome
