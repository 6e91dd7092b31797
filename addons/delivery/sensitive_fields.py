"""Fields that hold a credential in a form that no mask would recognise.

A comment on the first line of the values names them. So every copy of the text carries its own warning,
whatever has become of the profile that it was made from.
"""

import collections
import dataclasses
import hashlib
import json
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from addons.api import wire
from addons.core import memo, redaction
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
    paths = [path for text in given for path in paths_in(text)]
    return [tree and _as_map(_hiding(tree, paths)) for tree in map(map_in, given)]


@memo.recent
def map_in(text: str) -> Object | None:
    """With nothing hidden."""
    try:
        value = yamlvalues.small_value(text, _MOST_EVENTS)
    except DocumentError:
        return None
    return value if isinstance(value, dict) else None


def paths_in(text: str) -> list[Path]:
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


def masked(values: Object) -> Any:
    """With the mask in place of each hidden field, and of each credential that its shape gives away."""
    return _masked(values, "", set(redaction.credentials(values)))


def _masked(value: Any, key: str, known: Collection[str]) -> Any:
    """`known` has the credentials of the proxies, which may be repeated in any other field."""
    if isinstance(value, Hidden):
        return redaction.MASK
    if isinstance(value, dict):
        return {redaction.scrub(name): _masked(each, name, known) for name, each in value.items()}
    if isinstance(value, list):
        return [_masked(each, key, known) for each in value]
    if isinstance(value, bytes):
        return redaction.scrub(value.decode("latin-1")).encode("latin-1")
    if not isinstance(value, str):
        return value
    if redaction.names_proxy(key) or (
        key in wire.SETTING_ANNOTATIONS and key != wire.CA_CERTS and "@" in value
    ):
        return redaction.scrub(redaction.mask_proxy(value))
    return redaction.scrub(redaction.mask(value, known) if known else value)
