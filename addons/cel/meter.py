"""The bound on an expression's work."""

from typing import Any

from addons.cel.tokens import Fault

MAX_STEPS = 100_000
CHARACTERS_PER_STEP = 64


class Exhausted(Fault):
    """A meter has run out."""


class Meter:
    """A budget of work, which evaluations may share. Memory is taken only by work, so this bounds both."""

    def __init__(self, steps: int = MAX_STEPS) -> None:
        self._steps = self.left = steps
        self.patterns: dict[str, Any] = {}

    def spend(self, steps: int = 0, characters: int = 0) -> None:
        self.left -= steps + characters // CHARACTERS_PER_STEP
        if self.left < 0:
            raise Exhausted(f"takes more than {self._steps:,} steps")
