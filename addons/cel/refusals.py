"""Fields of an input that no expression may ask for, not even to learn that they are absent."""

import dataclasses
from collections.abc import Mapping
from typing import Any

from addons.cel.tokens import Fault


@dataclasses.dataclass(frozen=True, slots=True)
class Refusals:
    """A map keeps these under this class, which is a key that no expression can spell."""

    causes: Mapping[str, str]
    whole: str = ""


def refuse(mapping: dict[Any, Any], causes: Mapping[str, str], *, whole: str = "") -> None:
    """Take fields out of an input's map. With a cause for the `whole`, it cannot be part of a result."""
    for field in causes:
        mapping.pop(field, None)
    earlier = mapping.get(Refusals) or Refusals({})
    mapping[Refusals] = Refusals({**earlier.causes, **causes}, whole or earlier.whole)


def has(mapping: dict[Any, Any], key: Any) -> bool:
    if key in mapping:
        return True
    if Refusals in mapping and (cause := mapping[Refusals].causes.get(key)):
        raise Fault(cause)
    return False


def size(mapping: dict[Any, Any]) -> int:
    return len(mapping) - (Refusals in mapping)


def keys(mapping: dict[Any, Any]) -> list[Any]:
    """For whatever takes a map as a whole."""
    if Refusals in mapping and (cause := mapping[Refusals].whole):
        raise Fault(cause)
    return [key for key in mapping if key is not Refusals]
