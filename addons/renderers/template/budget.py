"""What one render may cost, in CEL's steps.

Counting steps rather than time gives the same verdict on every machine, and in `render` as in the controller.
"""

from typing import Any

from addons import cel
from addons.core.limits import DEEPEST

MOST_STEPS = 250_000
EXHAUSTED = (
    f"the values for one Cluster take more than {MOST_STEPS:,} steps; use fewer fields or simpler expressions"
)

_PER_LAYER = 500
# To check, merge and write a value, and to read it back when two revisions are compared.
_PER_VALUE = 20
# Text is read several times over.
_TEXT = 8
_PER_MASKED_VALUE = 4
# Only a text with an `@` is searched word by word for a credential.
_PER_AT_SIGN, _SEARCH = 10, 4
_PER_UNCOMPILED_CHARACTER = 12


class Budget(cel.Meter):
    def __init__(self) -> None:
        super().__init__(MOST_STEPS)

    def writing(self, value: Any, depth: int) -> None:
        """Pay for a value that goes into the result, with all that it holds."""
        # Each level lengthens its path and its indentation.
        self.spend(_PER_VALUE + depth)
        if isinstance(value, str):
            self.spend(value.count("\n"), len(value) * _TEXT)
        elif isinstance(value, dict):
            self.spend(characters=sum(map(len, value)) * _TEXT)
        # What lies deeper is refused elsewhere.
        if isinstance(value, dict | list) and depth <= DEEPEST:
            for inner in value.values() if isinstance(value, dict) else value:
                self.writing(inner, depth + 1)

    def masking(self, value: Any) -> None:
        """Pay for a search of it for credentials."""
        self.spend(_PER_MASKED_VALUE)
        if isinstance(value, str):
            signs = value.count("@")
            self.spend(signs * _PER_AT_SIGN, len(value) * (_SEARCH if signs else 1))
        elif isinstance(value, dict | list):
            for inner in (*value, *value.values()) if isinstance(value, dict) else value:
                self.masking(inner)

    def compiling(self, text: str, variables: tuple[cel.Variable, ...]) -> None:
        """It costs the same when it is remembered, or the verdict would depend on what ran before."""
        try:
            steps = cel.compiled(text, variables).steps
        except cel.Fault:
            steps = min(len(text), cel.LONGEST_TEXT) * _PER_UNCOMPILED_CHARACTER
        self.spend(steps)

    def layer(self, values: Any) -> None:
        self.spend(_PER_LAYER)
        self.writing(values, 0)
