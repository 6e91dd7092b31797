"""CEL's types and errors, as Python's."""

import dataclasses
from typing import Any


class Error(Exception):
    """An error in CEL's sense, which `||` and `&&` may overlook. They never overlook a Fault."""

    place = ""
    word = ""  # as for a Fault


class Missing(Error):
    """A map lacks a key."""


class NotYet(Error):
    """A map lacks a key that is yet to come."""


@dataclasses.dataclass(frozen=True, slots=True)
class Type:
    name: str


@dataclasses.dataclass(frozen=True, slots=True)
class Optional:
    held: tuple[Any, ...] = ()  # one value, or none


@dataclasses.dataclass(frozen=True, slots=True)
class Parsed:
    """What a function made of a text. Two of a kind are equal if their canonical texts are."""

    text: str
    parts: Any = dataclasses.field(compare=False)


class Url(Parsed): ...


class Ip(Parsed): ...


class Cidr(Parsed): ...


class Semver(Parsed): ...


TYPES: dict[type, Type] = {
    type(None): Type("null_type"),
    bool: Type("bool"),
    int: Type("int"),
    float: Type("double"),
    str: Type("string"),
    bytes: Type("bytes"),
    list: Type("list"),
    dict: Type("map"),
    Type: Type("type"),
    Optional: Type("optional_type"),
    Url: Type("kubernetes.URL"),
    Ip: Type("net.IP"),
    Cidr: Type("net.CIDR"),
    Semver: Type("kubernetes.Semver"),
}
ANY = tuple(TYPES)
NUMBER = (int, float)
KEY = (str, int)
# Those that `string()` turns into text.
PRINTABLE = (int, float, bool, bytes, Ip, Cidr)
