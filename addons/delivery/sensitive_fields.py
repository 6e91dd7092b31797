"""Fields that hold a credential in a form that no mask would recognise.

A comment on the first line of the values names them. So every copy of the text carries its own warning,
whatever has become of the profile that it was made from.
"""

import dataclasses
import hashlib
import json
from collections.abc import Iterable, Sequence
from typing import Any

from addons.core import memo
from addons.core.objects import Object
from addons.manifests import documents

Path = tuple[str, ...]
_LEAD = "# addons.internal/secret-fields: "


@dataclasses.dataclass(frozen=True)
class Hidden:
    """Stands for such a field, with all below it. It shows whether that has changed, and no more."""

    digest: str


def notice(paths: Iterable[Path]) -> str:
    listed = sorted(set(paths))
    return f"{_LEAD}{json.dumps(listed)}\n" if listed else ""


def parsed(*texts: str | None) -> list[Object | None]:
    """Each text, with what any of them calls secret hidden. None for one that is not one YAML map."""
    given = [each or "" for each in texts]
    paths = [path for text in given for path in _paths(text)]
    return [tree and _as_map(_hiding(tree, paths)) for tree in map(_map_in, given)]


@memo.recent
def _map_in(text: str) -> Object | None:
    found, faults = documents.parse(text.encode(), "")
    return found[0].value if len(found) == 1 and not faults and isinstance(found[0].value, dict) else None


def _paths(text: str) -> list[Path]:
    if not text.startswith(_LEAD):
        return []
    try:
        return list(map(tuple, json.loads(text.partition("\n")[0].removeprefix(_LEAD))))
    except (TypeError, ValueError):
        return [()]


def _hiding(value: Any, paths: Sequence[Path]) -> Any:
    if () in paths:
        return Hidden(hashlib.sha256(repr(value).encode()).hexdigest())
    if not paths or not isinstance(value, dict):
        return value
    return {key: _hiding(each, [path[1:] for path in paths if path[0] == key]) for key, each in value.items()}


def _as_map(tree: Object | Hidden) -> Object:
    return {"*": tree} if isinstance(tree, Hidden) else tree
