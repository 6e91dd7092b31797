"""Fields that hold a credential in a form that no mask would recognise.

A comment on the first line of the values names them. So every copy of the text carries its own warning,
whatever has become of the profile that it was made from.
"""

import collections
import dataclasses
import hashlib
import json
from collections.abc import Iterable, Sequence
from typing import Any

from addons.core import memo
from addons.core.objects import Object
from addons.manifests import yamlvalues
from addons.manifests.yamlevents import DocumentError

Path = tuple[str, ...]
_LEAD = "# addons.internal/secret-fields: "
# Anyone may have written the text. A field takes up to three events, and a render has under 12,500 fields.
_MOST_EVENTS = 50_000


@dataclasses.dataclass(frozen=True)
class Hidden:
    """Stands for such a field, with all below it. It shows whether that has changed, and no more."""

    digest: str


def notice(paths: Iterable[Path]) -> str:
    listed = sorted(set(paths))
    return f"{_LEAD}{json.dumps(listed)}\n" if listed else ""


def parsed(*texts: str | None) -> list[Object | None]:
    """Each text, with what any of them calls secret hidden. None for one that is no YAML map, or is huge."""
    given = [each or "" for each in texts]
    paths = [path for text in given for path in _paths(text)]
    return [tree and _as_map(_hiding(tree, paths)) for tree in map(_map_in, given)]


@memo.recent
def _map_in(text: str) -> Object | None:
    try:
        value = yamlvalues.small_value(text, _MOST_EVENTS)
    except DocumentError:
        return None
    return value if isinstance(value, dict) else None


def _paths(text: str) -> list[Path]:
    if not text.startswith(_LEAD):
        return []
    try:
        listed = json.loads(text.partition("\n")[0].removeprefix(_LEAD))
        return [tuple(map(str, each)) for each in listed]
    except (TypeError, ValueError, RecursionError):
        return [()]


def _hiding(value: Any, paths: Sequence[Path]) -> Any:
    if () in paths:
        return Hidden(hashlib.sha256(repr(value).encode()).hexdigest())
    if not paths or not isinstance(value, dict):
        return value
    below = collections.defaultdict(list)
    for path in paths:
        below[path[0]].append(path[1:])
    return {key: _hiding(each, below[key]) for key, each in value.items()}


def _as_map(tree: Object | Hidden) -> Object:
    return {"*": tree} if isinstance(tree, Hidden) else tree
