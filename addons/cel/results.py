"""CEL's values to JSON's."""

import math
from typing import Any

from addons.cel import refusals
from addons.cel.meter import Meter
from addons.cel.tokens import Fault
from addons.cel.values import PRINTABLE, TYPES, Optional
from addons.core.limits import DEEPEST

_MOST_BYTES = 2**20


class JsonCopier:
    """Copies one value, with its keys sorted. A fault calls it by `name`."""

    def __init__(self, meter: Meter, name: str, steps_each: int = 1) -> None:
        self._meter, self._name, self._steps_each = meter, name, steps_each
        self.text_bytes = 0

    def copy(self, value: Any, depth: int = 0) -> Any:
        self._meter.spend(self._steps_each)
        kind = type(value)
        if depth > DEEPEST:
            raise self._fault(f"is nested more than {DEEPEST} levels deep")
        if kind is list:
            return [self.copy(item, depth + 1) for item in value]
        if kind is dict:
            keys = refusals.keys(value)
            if not all(type(key) is str for key in keys):
                raise self._fault("has a key that is not a string")
            return {self.copy(key): self.copy(value[key], depth + 1) for key in sorted(keys)}
        if kind is str:
            try:
                self.text_bytes += len(value.encode())
            except UnicodeError:
                raise self._fault("has text that is not valid Unicode") from None
            if self.text_bytes > _MOST_BYTES:
                raise self._fault(f"has more than {_MOST_BYTES:,} bytes of text")
        elif kind is float and not math.isfinite(value):
            raise self._fault("has NaN or infinity, which JSON cannot hold")
        elif kind is Optional:
            raise self._fault("has an optional; end it with .orValue(null) or another default")
        elif value is not None and kind not in (bool, int, float):
            cure = "; make text with string()" if kind in PRINTABLE else ""
            raise self._fault(f"has a value of type {TYPES[kind].name}, which JSON cannot hold{cure}")
        return value

    def _fault(self, cause: str) -> Fault:
        return Fault(f"{self._name} {cause}")
