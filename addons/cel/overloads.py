"""The table of operators and functions, by name and by the types of their arguments.

Each pays for its work before doing it. No error quotes an argument, which may be a password in any disguise.
"""

import itertools
from collections.abc import Callable
from typing import Any

from addons.cel.meter import Meter
from addons.cel.values import PRINTABLE, TYPES, Error

Function = Callable[..., Any]

# These build a list or a map from any number of parts.
LITERALS: dict[str, Function] = {}

_OVERLOADS: dict[tuple[str, tuple[type, ...]], Function] = {}
_DECLARED: set[tuple[str, int]] = set()
_READS_NO_TEXT = frozenset({"size", ".size", "dyn", "type", "optional.of", "_==_", "_!=_", "@insert"})


def define(names: str, *parameters: type | tuple[type, ...]) -> Callable[[Function], Function]:
    """The function takes the meter, and then its arguments. A method's name starts with a dot."""

    def register(function: Function) -> Function:
        choices = [kinds if isinstance(kinds, tuple) else (kinds,) for kinds in parameters]
        for name, kinds in itertools.product(names.split(), itertools.product(*choices)):
            _OVERLOADS[name, kinds] = function
            _DECLARED.add((name, len(kinds)))
        return function

    return register


def simple(names: str, function: Function, *parameters: type | tuple[type, ...]) -> None:
    """Define a function that does no more than read its text once."""
    define(names, *parameters)(lambda _, *arguments: function(*arguments))


def succeeds(function: Function) -> Function:
    """Makes `isIP` of `ip`, and so on."""

    def attempt(*arguments: Any) -> bool:
        try:
            function(*arguments)
        except Error:
            return False
        return True

    return attempt


def is_declared(name: str, count: int) -> bool:
    return name in LITERALS or (name, count) in _DECLARED


def is_namespace(name: str) -> bool:
    return any(each.startswith(f"{name}.") for each, _ in _DECLARED)


def apply(meter: Meter, name: str, arguments: list[Any]) -> Any:
    """Reading the text among the arguments is paid for here. A function pays for whatever more it does."""
    if name in LITERALS:
        return LITERALS[name](meter, arguments)
    kinds = tuple(map(type, arguments))
    function = _OVERLOADS.get((name, kinds))
    if function is None:
        raise mismatch(name, *arguments)
    if (str in kinds or bytes in kinds) and name not in _READS_NO_TEXT:
        meter.spend(1, sum([len(text) for text in arguments if type(text) in (str, bytes)]))
    try:
        return function(meter, *arguments)
    except UnicodeError:
        raise Error("text is not valid Unicode") from None


def mismatch(name: str, *arguments: Any) -> Error:
    kinds = list(map(type, arguments))
    names = ", ".join(TYPES[kind].name for kind in kinds)
    cause = f"'{name.replace('_', '').lstrip('@.') or '.'}' does not apply to ({names})"
    if name == "_+_" and str in kinds and any(kind in PRINTABLE for kind in kinds):
        cause += "; make text with string(), as in host + string(port)"
    return Error(cause)
