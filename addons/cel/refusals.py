"""Fields of an input that no expression may ask for, and fields that are yet to come."""

import dataclasses
from collections.abc import Mapping
from typing import Any

from addons.cel.tokens import Fault


class Awaited(Fault):
    """It fails for want of a field that is yet to come."""


@dataclasses.dataclass(frozen=True, slots=True)
class Refusals:
    """A map keeps these under this class, which is a key that no expression can spell."""

    causes: Mapping[str, str] = dataclasses.field(default_factory=dict)
    whole: str = ""
    # The same two, for what is only awaited.
    awaited: Mapping[str, str] = dataclasses.field(default_factory=dict)
    awaited_whole: str = ""


def refuse(mapping: dict[Any, Any], causes: Mapping[str, str], *, whole: str = "") -> None:
    """Take fields out of an input's map, so that even `has()` fails. With `whole`, no result may hold it."""
    for field in causes:
        mapping.pop(field, None)
    had = mapping.get(Refusals) or Refusals()
    mapping[Refusals] = dataclasses.replace(had, causes={**had.causes, **causes}, whole=whole or had.whole)


def expect(mapping: dict[Any, Any], causes: Mapping[str, str], *, whole: str = "") -> None:
    """Say why fields may be absent for now. To need one is then `Awaited`, and `has()` is still false."""
    had = mapping.get(Refusals) or Refusals()
    mapping[Refusals] = dataclasses.replace(had, awaited={**had.awaited, **causes}, awaited_whole=whole)


def inherit(mapping: dict[Any, Any], source: dict[Any, Any]) -> None:
    """For a map that took all of another's keys: what that one lacks, it lacks for the same reasons."""
    if theirs := source.get(Refusals):
        had = mapping.get(Refusals) or Refusals()
        mapping[Refusals] = Refusals(
            {**had.causes, **theirs.causes}, awaited={**had.awaited, **theirs.awaited}
        )


def awaited(mapping: dict[Any, Any], key: Any) -> str | None:
    return mapping[Refusals].awaited.get(key) if Refusals in mapping else None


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
    if Refusals in mapping and (cause := mapping[Refusals].awaited_whole):
        raise Awaited(cause)
    return [key for key in mapping if key is not Refusals]
