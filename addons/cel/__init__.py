"""CEL, the Common Expression Language, for whatever lets users write an expression."""

from addons.cel.evaluator import Expression, Variable, compiled
from addons.cel.syntax import Fault

__all__ = ["Expression", "Fault", "Variable", "compiled"]
