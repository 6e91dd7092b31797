"""Reads Accurate's config file by the rules that Accurate does: sigs.k8s.io/yaml, then encoding/json."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from addons.core import spelling
from addons.core.objects import Kind
from addons.core.problems import FieldPath, Problem, UserError
from addons.manifests import documents
from addons.manifests.documents import Document, FileProblem
from addons.tenancy import patterns, wire
from addons.tenancy.naming import NamingPolicy
from addons.tenancy.patterns import BadPattern, Globs

_KEYS = (
    "labelKeys",
    "annotationKeys",
    "subNamespaceLabelKeys",
    "subNamespaceAnnotationKeys",
    "propagateLabelKeyExcludes",
    "propagateAnnotationKeyExcludes",
    "watches",
    "namingPolicies",
    # Accurate's compiled form of the policies, which its parser also takes. Ignored.
    "NamingPolicyRegexps",
)


class KeyLists(NamedTuple):
    """Named as the two fields of an object's metadata are."""

    labels: Globs
    annotations: Globs


@dataclasses.dataclass(frozen=True)
class Config:
    # What a namespace takes from its upstream, and from its SubNamespace.
    inherited: KeyLists
    permitted: KeyLists
    # What copies go without.
    excluded: KeyLists
    # Each kind, with the place in the file that names it.
    watches: Mapping[Kind, str]
    naming_policies: tuple[NamingPolicy, ...]


class _Field(NamedTuple):
    value: Any
    path: FieldPath


def parse(data: bytes, source: str) -> Config:
    """Raises `UserError` with the line, key and cause of every fault."""
    found, broken = documents.parse(data, source)
    if broken:
        raise UserError("\n".join(map(str, broken)))
    decoder = _Decoder(found[0] if found else None)
    config = decoder.config()
    if decoder.faults:
        raise UserError("\n".join(map(str, sorted(decoder.faults, key=lambda fault: fault.line))))
    return config


class _Decoder:
    """As in Go, a key may be in any case, null is a zero value, and any scalar will do for a string."""

    def __init__(self, document: Document | None) -> None:
        self._document = document
        self.faults: list[FileProblem] = []

    def config(self) -> Config:
        top = self._struct(_Field(self._document and self._document.value, ()), _KEYS)
        return Config(
            inherited=KeyLists(self._keys(top["labelKeys"]), self._keys(top["annotationKeys"])),
            permitted=KeyLists(
                self._keys(top["subNamespaceLabelKeys"]), self._keys(top["subNamespaceAnnotationKeys"])
            ),
            excluded=KeyLists(
                self._excludes(top["propagateLabelKeyExcludes"]),
                self._excludes(top["propagateAnnotationKeyExcludes"]),
            ),
            watches=self._watches(top["watches"]),
            naming_policies=tuple(self._policies(top["namingPolicies"])),
        )

    def _keys(self, field: _Field) -> Globs:
        globs = dict(self._globs(field))
        for path, glob in globs.items():
            if glob.startswith(wire.PREFIX):
                self._fault(path, f"keys under {wire.PREFIX} cannot be passed on")
        return Globs(globs.values())

    def _excludes(self, field: _Field) -> Globs:
        return Globs([*(glob for _, glob in self._globs(field)), *wire.GITOPS_KEYS])

    def _globs(self, field: _Field) -> Iterator[tuple[FieldPath, str]]:
        for item in self._list(field):
            glob = self._string(item)
            try:
                patterns.translate(glob)
            except BadPattern as error:
                self._fault(item.path, f"not a glob: {error}")
            else:
                yield item.path, glob

    def _watches(self, field: _Field) -> dict[Kind, str]:
        watches: dict[Kind, str] = {}
        for item in self._list(field):
            group, name, version = map(
                self._string, self._struct(item, ("group", "kind", "version")).values()
            )
            kind = Kind(group, name, version)
            if not kind.name:
                self._fault((*item.path, "kind"), "required")
            elif not kind.group and not kind.version:
                self._fault((*item.path, "version"), "required")
            # Two versions of a kind are the same objects.
            elif not any(other.group == group and other.name == name for other in watches):
                watches[kind] = str(self._at(item.path, "")).removesuffix(": ")
        return watches

    def _policies(self, field: _Field) -> Iterator[NamingPolicy]:
        for item in self._list(field):
            root, match = self._struct(item, ("root", "match")).values()
            try:
                yield NamingPolicy(self._string(root), self._string(match))
            except BadPattern as error:
                self._fault(root.path, f"not an RE2 expression: {error}")

    def _struct(self, field: _Field, names: Sequence[str]) -> dict[str, _Field]:
        fields = {name: _Field(None, (*field.path, name)) for name in names}
        folded = {name.casefold(): name for name in names}
        # Of keys that differ only in case, Go is left with the last in sorted order.
        for key, value in sorted((self._typed(field, dict, "a mapping") or {}).items()):
            if name := folded.get(key.casefold()):
                fields[name] = _Field(value, (*field.path, key))
            else:
                self._fault((*field.path, key), "unknown key" + spelling.suggestion(key, names))
        return fields

    def _list(self, field: _Field) -> list[_Field]:
        items = self._typed(field, list, "a list") or ()
        return [_Field(item, (*field.path, index)) for index, item in enumerate(items)]

    def _string(self, field: _Field) -> str:
        if isinstance(field.value, int | float):
            return str(field.value).lower()
        return self._typed(field, str, "a string") or ""

    def _typed(self, field: _Field, wanted: type, spoken: str) -> Any:
        if field.value is None or isinstance(field.value, wanted):
            return field.value
        self._fault(field.path, f"must be {spoken}")
        return None

    def _fault(self, path: FieldPath, cause: str) -> None:
        self.faults.append(self._at(path, cause))

    def _at(self, path: FieldPath, cause: str) -> FileProblem:
        assert self._document
        return FileProblem(self._document.source, self._document.line(path), str(Problem(path, cause)))
