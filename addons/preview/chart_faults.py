"""Which values helm's errors are about."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from addons.core import objects
from addons.core.objects import Object
from addons.delivery.sensitive_fields import Path
from addons.preview import placeholders

_SCHEMA = "don't meet the specifications of the schema"
_REFUSAL = re.compile(r"- at '(.*?)': (.*)", re.DOTALL)
_UNKNOWN = re.compile(r"additional properties (.*) not allowed")
_WRONG_TYPE = re.compile(r"got \w+, want [\w ]+")
_DOTTED = re.compile(r"\.Values((?:\.\w+)+)|(\w+(?:\.\w+)+)")


class Fault(NamedTuple):
    # In the values. None if helm does not say.
    path: Path | None
    cause: str
    # The schema has refused a placeholder, which tells nothing of the true value.
    is_moot: bool = False


def of(said: str, values: Object) -> list[Fault]:
    """`values` are those that helm got, with their placeholders."""
    unreal = dict(placeholders.unreal(values))
    if _SCHEMA not in said:
        doubt = "; it got placeholders for what is secret or stubbed, which may be why" if unreal else ""
        return [Fault(_named(said, values), f"fails: {_one_line(said)}{doubt}")]
    found = [
        Fault(path, f"refuses it by its schema: {_one_line(cause)}", _is_moot(path, cause, unreal))
        for path, cause in _refusals(said, values)
    ]
    return found or [Fault(None, f"fails: {_one_line(said)}")]


def _one_line(text: str) -> str:
    return placeholders.masked_message(" ".join(text.split()))


def _refusals(said: str, values: Object) -> Iterator[tuple[Path, str]]:
    """Under each chart's name they are listed with paths that start within that chart's values."""
    root: Path = ()
    for entry in re.split(r"\n(?=\S)", said)[1:]:
        if not (found := _REFUSAL.match(entry)):
            chart = entry.strip().removesuffix(":")
            root = (chart,) if isinstance(values.get(chart), dict) else ()
            continue
        steps = tuple(each.replace("~1", "/").replace("~0", "~") for each in found[1].split("/")[1:])
        # A chart may have a field of its own name.
        is_own = steps and steps[0] in values and objects.dig(values, *root, steps[0]) is None
        path = steps if is_own else root + steps
        if unknown := _UNKNOWN.match(found[2]):
            yield from (((*path, key), "it has no such field") for key in re.findall("'(.*?)'", unknown[1]))
        else:
            yield path, found[2]


def _is_moot(path: Path, cause: str, unreal: dict[Path, bool]) -> bool:
    # With alternatives, the causes are on further lines, and may be about any field below.
    is_nested = "\n" in cause.strip()
    is_of_type = bool(_WRONG_TYPE.fullmatch(cause.strip()))
    return any(
        (path[: len(field)] == field or (is_nested and field[: len(path)] == path))
        and not (is_typed and is_of_type)
        for field, is_typed in unreal.items()
    ) or any(placeholders.masked(step) != step for step in path)


def _named(said: str, values: Object) -> Path | None:
    """The last field that the message names, if the values have it or something above it."""
    for explicit, bare in reversed(_DOTTED.findall(said)):
        path = tuple((explicit[1:] or bare).split("."))
        if path[0] in values and (explicit or objects.dig(values, *path) is not None):
            return path
    return None
