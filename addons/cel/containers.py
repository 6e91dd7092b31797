"""Functions that make a list or a map from another."""

import math
from typing import Any

from addons.cel import functions, refusals
from addons.cel.meter import Meter
from addons.cel.overloads import define
from addons.cel.values import ANY, KEY, Error


def _read(meter: Meter, items: list[Any], times: int) -> set[type]:
    """Pay to read each item so many times, and tell their types."""
    meter.spend(len(items))
    meter.spend(characters=times * sum(len(each) if type(each) in (str, bytes) else 8 for each in items))
    return set(map(type, items))


@define(".sort", list)
def _sort(meter: Meter, items: list[Any]) -> list[Any]:
    kinds = _read(meter, items, len(items).bit_length())
    if len(kinds) > 1 or not kinds <= {int, float, bool, str, bytes}:
        raise Error("'sort' needs items of one type: int, double, bool, string or bytes")
    if float in kinds and any(map(math.isnan, items)):
        raise Error("NaN has no order")
    return sorted(items)


@define(".distinct", list)
def _distinct(meter: Meter, items: list[Any]) -> list[Any]:
    # Python's equality is CEL's only for these.
    if _read(meter, items, 1) <= {str, int}:
        return list(dict.fromkeys(items))
    kept: list[Any] = []
    for item in items:
        if not functions.among(meter, item, kept):
            kept.append(item)
    return kept


@define(".merge", dict, dict)
def _merge(meter: Meter, *sources: dict[Any, Any]) -> dict[Any, Any]:
    merged: dict[Any, Any] = {}
    for source in sources:
        merged.update((key, source[key]) for key in functions.sorted_keys(meter, source))
        refusals.inherit(merged, source)
    return merged


@define("@insert", dict, KEY, ANY)
def _insert(_: Meter, total: dict[Any, Any], key: Any, value: Any) -> dict[Any, Any]:
    total[key] = value  # In place, or `transformMap` would be quadratic.
    return total
