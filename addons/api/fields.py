"""Typed access to the dicts that the API server sends.

A `Fields` wraps a dict and copies nothing, so specs stay shared between objects. A TypedDict would be
lighter still, but mypy lets a misspelt key through its `get`.
"""

from collections.abc import Callable
from typing import Any, Generic, Self, TypeVar, overload

from addons.core.objects import Object

T = TypeVar("T")
F = TypeVar("F", bound="Fields")
_REQUIRED: Any = object()


class Fields:
    """One object of a CRD's schema. It is false if that is absent, and true if it is only empty."""

    def __init__(self, raw: Object | None) -> None:
        self.raw = raw or {}
        self._is_present = raw is not None

    def __bool__(self) -> bool:
        return self._is_present


class Field(Generic[T]):
    """An attribute of a `Fields`. Its `key` on the wire is its name in camelCase.

    `absent` is what it gives for a key that is missing or null. A field that the CRD requires, or has a
    default for, needs none.
    """

    def __init__(self, absent: T = _REQUIRED) -> None:
        self._absent = absent

    def __set_name__(self, owner: type[Fields], name: str) -> None:
        first, *rest = name.split("_")
        self.key = first + "".join(map(str.capitalize, rest))

    @overload
    def __get__(self, fields: None, owner: type[Fields]) -> Self: ...

    @overload
    def __get__(self, fields: Fields, owner: type[Fields]) -> T: ...

    def __get__(self, fields: Fields | None, owner: type[Fields]) -> Self | T:
        return self if fields is None else self._read(fields.raw)

    def _read(self, raw: Object) -> T:
        value: T | None = raw.get(self.key)
        if value is not None:
            return value
        if self._absent is _REQUIRED:
            raise KeyError(self.key)
        return self._absent


class Nested(Field[F]):
    """A field that holds an object."""

    def __init__(self, type_: Callable[[Object | None], F]) -> None:
        super().__init__(type_(None))
        self.type = type_

    def _read(self, raw: Object) -> F:
        return self.type(raw.get(self.key))


class ListOf(Field[list[F]]):
    """A field that holds a list of objects."""

    def __init__(self, type_: Callable[[Object | None], F]) -> None:
        super().__init__([])
        self.type = type_

    def _read(self, raw: Object) -> list[F]:
        return list(map(self.type, raw.get(self.key) or ()))
