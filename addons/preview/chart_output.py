"""What `helm template` printed, as objects that are safe to show and fair to compare."""

import base64
import dataclasses
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from addons.core import objects, redaction
from addons.core.objects import SECRET, Object
from addons.manifests import documents
from addons.preview import placeholders
from addons.preview.helm import HelmError

GENERATED = "<generated>"
_SOURCE = re.compile(r"^---\n# Source: (.*)\n", re.MULTILINE)
# Two certificates can share some lines by chance, so each counts as one.
_LINE = re.compile(r"[^\n]*?-----BEGIN [^\n]*\n[\sA-Za-z0-9+/=]*-----END [^\n]*\n?|[^\n]*\n|[^\n]+")
_LABEL = re.compile(r"""\s*(?:- )?(?:["']?[\w./-]+["']?(?:: | = )|(?:--[\w.-]+|[\w.-]{4,})=(?=[^=\s]))?""")
_IN_CRDS = re.compile(r"(?:[^/]+/(?:charts/[^/]+/)*)?crds/")
_SECRET_FIELDS = ("data", "stringData")
_POLICY, _HOOK = "helm.sh/resource-policy", "helm.sh/hook"


@dataclasses.dataclass(frozen=True)
class Masked:
    """A value that is compared as it is, and never shown so."""

    value: Any = dataclasses.field(repr=False)
    shown: str


class Manifest(NamedTuple):
    # The chart's file.
    source: str
    body: Object

    @property
    def title(self) -> str:
        name, namespace = (shown(objects.dig(self.body, "metadata", each)) for each in ("name", "namespace"))
        place = f"{namespace}/" if namespace else ""
        return f"{shown(self.body.get('kind'))} {place}{name or GENERATED}"

    @property
    def is_kept(self) -> bool:
        """Whether Helm leaves it alone once the release no longer has it."""
        policy, hook = (objects.dig(self.body, "metadata", "annotations", each) for each in (_POLICY, _HOOK))
        return policy == "keep" or bool(hook or _IN_CRDS.match(self.source))


class Parser:
    """Most of what a chart prints is the same for every cluster, so equal texts share their objects."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, str], list[Manifest]] = {}

    def parse(self, text: str) -> list[Manifest]:
        first, *rest = _SOURCE.split(text)
        found = []
        for source, piece in zip(["", *rest[::2]], [first, *rest[1::2]], strict=True):
            if (source, piece) not in self._known:
                parsed, faults = documents.parse(piece.encode(), source)
                if faults:
                    raise HelmError(f"what {source} gives cannot be read: {faults[0].text}")
                bodies = (body for each in parsed for body in _objects(each.value))
                self._known[source, piece] = [Manifest(source, _decoded(each)) for each in bodies]
            found += self._known[source, piece]
        return found


def _objects(value: Any) -> Iterator[Object]:
    if isinstance(value, dict) and str(value.get("kind")).endswith("List") and "items" in value:
        for item in value["items"] or ():
            yield from _objects(item)
    elif isinstance(value, dict):
        yield value


def _is_secret(body: Object) -> bool:
    return bool(body.get("kind") == SECRET.name)


def _decoded(body: Object) -> Object:
    """So that one random line in a Secret's file does not hide a change to another."""

    def text(value: Any) -> Any:
        try:
            return base64.b64decode(value, validate=True).decode()
        except (TypeError, ValueError):
            return value

    if not (_is_secret(body) and isinstance(body.get("data"), dict)):
        return body
    return body | {"data": {key: text(each) for key, each in body["data"].items()}}


def settled(
    first: Sequence[Manifest], again: Sequence[Manifest], swapped: Sequence[Manifest]
) -> list[Manifest]:
    """What differs when it is run `again` is random, or tells the time.

    What else differs when the placeholders are `swapped` is made from a secret.
    """
    found = []
    for each, second, third in zip(first, _partners(first, again), _partners(first, swapped), strict=True):
        body = _settled(each.body, second, third)
        if _is_secret(each.body):
            body = body | {key: _hidden(compared(body[key])) for key in _SECRET_FIELDS if body.get(key)}
        found.append(Manifest(each.source, body))
    return found


def _partners(ours: Sequence[Manifest], theirs: Sequence[Manifest]) -> Iterator[Object]:
    """By file and order, since a name may be random. One that has none is its own."""
    left: dict[str, list[Object]] = {}
    for each in reversed(theirs):
        left.setdefault(each.source, []).append(each.body)
    for each in ours:
        yield left[each.source].pop() if left.get(each.source) else each.body


def _settled(one: Any, again: Any, swapped: Any) -> Any:
    if one == again == swapped:
        return one
    if isinstance(one, dict) and isinstance(again, dict):
        others = swapped if isinstance(swapped, dict) else {}
        common = {
            key: _settled(each, again[key], others.get(key, each))
            for key, each in one.items()
            if key in again
        }
        return common if one.keys() == again.keys() else common | {GENERATED: GENERATED}
    if isinstance(one, list) and isinstance(again, list) and len(one) == len(again):
        is_alike = isinstance(swapped, list) and len(one) == len(swapped)
        return list(map(_settled, one, again, swapped if is_alike else one))
    lines = [_LINE.findall(each) if isinstance(each, str) else [] for each in (one, again, swapped)]
    if not lines[0] or len(lines[0]) != len(lines[1]):
        return Masked(one, redaction.MASK) if one == again else GENERATED
    steady = [a if a == b else _marked(a, b, GENERATED) for a, b in zip(*lines[:2], strict=True)]
    if len(lines[2]) != len(steady):
        return Masked("".join(steady), redaction.MASK) if one == again else "".join(steady)
    safe = [
        _unsecret(line, other) if line == was else line
        for line, was, other in zip(steady, lines[0], lines[2], strict=True)
    ]
    return "".join(steady) if safe == steady else Masked("".join(steady), placeholders.masked("".join(safe)))


def _unsecret(line: str, swapped: str) -> str:
    """Where a placeholder stands as it was given, the rest of its line can be shown."""
    ours, theirs = placeholders.masked(line), placeholders.masked(swapped)
    return line if ours == theirs else _marked(line, swapped, redaction.MASK)


def _hidden(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: Masked(each, redaction.MASK) for key, each in data.items()}
    return Masked(data, redaction.MASK)


def _marked(line: str, other: str, mark: str) -> str:
    """The line keeps its label, such as `password: `."""
    label = found[0] if (found := _LABEL.match(line)) and other.startswith(found[0]) else ""
    return label + mark + "\n" * line.endswith("\n")


def shown(value: Any) -> Any:
    if isinstance(value, Masked):
        return value.shown
    if isinstance(value, dict):
        return {placeholders.masked(key): shown(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(shown, value))
    return placeholders.masked(value) if isinstance(value, str) else value


def compared(value: Any) -> Any:
    if isinstance(value, Masked):
        return value.value
    if isinstance(value, dict):
        return {key: compared(each) for key, each in value.items()}
    return list(map(compared, value)) if isinstance(value, list) else value
