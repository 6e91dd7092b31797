"""CEL, the Common Expression Language, for whatever lets users write an expression."""

# Importing a family of functions defines them.
from addons.cel import addresses, containers, encodings, formatting, strings, urls, versions  # noqa: F401
from addons.cel.evaluator import LONGEST_TEXT, Expression, Variable, compiled
from addons.cel.meter import Exhausted, Meter
from addons.cel.refusals import Awaited, expect, refuse
from addons.cel.tokens import Fault

__all__ = [
    "LONGEST_TEXT",
    "Awaited",
    "Exhausted",
    "Expression",
    "Fault",
    "Meter",
    "Variable",
    "compiled",
    "expect",
    "refuse",
]
