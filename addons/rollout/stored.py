"""A dataclass as the JSON that an annotation holds. A field that has its default is left out."""

import dataclasses
from typing import Any, TypeVar

from addons.core.objects import Object

T = TypeVar("T")
# For a field whose key is not its name.
KEY = "key"


def dump(remembered: Any) -> Object:
    values = ((_key(field), getattr(remembered, field.name)) for field in dataclasses.fields(remembered))
    return {key: _plain(value) for key, value in values if value}


def load(blank: T, stored: Object) -> T:
    """An annotation may have been edited, so each field is made the type of its default."""
    present = (field for field in dataclasses.fields(blank) if _key(field) in stored)  # type: ignore[arg-type]
    return type(blank)(
        **{each.name: _typed(getattr(blank, each.name), stored[_key(each)]) for each in present}
    )


def _key(field: dataclasses.Field[Any]) -> str:
    return str(field.metadata.get(KEY, field.name))


def _plain(value: Any) -> Any:
    if isinstance(value, frozenset):
        return " ".join(sorted(value))
    return list(map(_plain, value)) if isinstance(value, tuple) else value


def _typed(default: Any, value: Any) -> Any:
    if isinstance(default, frozenset):
        return frozenset(str(value).split())
    if isinstance(default, tuple):
        return tuple(_typed(frozenset(), each) for each in value)
    if isinstance(default, dict):
        return {str(key): float(each) for key, each in dict(value).items()}
    return type(default)(value)
