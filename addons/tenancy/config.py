"""Reads Accurate's config file by the rules that Accurate does: sigs.k8s.io/yaml, then encoding/json."""

import dataclasses
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from addons.api import schema
from addons.core.objects import Kind, Object
from addons.core.problems import Problem, UserError
from addons.manifests import documents
from addons.manifests.documents import Document, FileProblem
from addons.tenancy import patterns, wire
from addons.tenancy.naming import NamingPolicy
from addons.tenancy.patterns import BadPattern, Globs

_PASSED_ON = ("labelKeys", "annotationKeys", "subNamespaceLabelKeys", "subNamespaceAnnotationKeys")
_EXCLUDES = ("propagateLabelKeyExcludes", "propagateAnnotationKeyExcludes")
# Accurate's compiled form of the policies, which its parser also takes.
_IGNORED = "namingpolicyregexps"
_ZERO: Object = {"object": {}, "array": [], "string": ""}
_STRING = {"type": "string"}


def _list_of(*fields: str) -> Object:
    return {"type": "array", "items": {"type": "object", "properties": dict.fromkeys(fields, _STRING)}}


_SCHEMA: Object = {
    "type": "object",
    "properties": {
        **{name: {"type": "array", "items": _STRING} for name in _PASSED_ON + _EXCLUDES},
        "watches": _list_of("group", "version", "kind"),
        "namingPolicies": _list_of("root", "match"),
    },
}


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


def parse(data: bytes, source: str) -> Config:
    """Raises `UserError` with the line, key and cause of each fault."""
    found, broken = documents.parse(data, source)
    if broken:
        raise UserError("\n".join(map(str, broken)))
    fields = _as_go_reads(found[0].value if found else None, _SCHEMA)
    if problems := schema.validate(fields, _SCHEMA) or list(_problems(fields)):
        faults = sorted((_placed(found[0], each) for each in problems), key=lambda fault: fault.line)
        raise UserError("\n".join(map(str, faults)))
    watches: dict[Kind, str] = {}
    for index, each in enumerate(fields["watches"]):
        kind = Kind(each["group"], each["kind"], each["version"])
        # Two versions of a kind are the same objects.
        if not any(other.group == kind.group and other.name == kind.name for other in watches):
            watches[kind] = str(_placed(found[0], Problem(("watches", index), ""))).removesuffix(": ")
    return Config(
        inherited=KeyLists(Globs(fields["labelKeys"]), Globs(fields["annotationKeys"])),
        permitted=KeyLists(
            Globs(fields["subNamespaceLabelKeys"]), Globs(fields["subNamespaceAnnotationKeys"])
        ),
        excluded=KeyLists(*(Globs([*fields[name], *wire.GITOPS_KEYS]) for name in _EXCLUDES)),
        watches=watches,
        naming_policies=tuple(NamingPolicy(each["root"], each["match"]) for each in fields["namingPolicies"]),
    )


def _as_go_reads(value: Any, shape: Object) -> Any:
    """In Go a key may be in any case, absent or null is a zero value, and any scalar will do for a string."""
    match shape["type"], value:
        case wanted, None:
            return _as_go_reads(_ZERO[wanted], shape)
        case "string", int() | float():
            return str(value).lower()
        case "array", list():
            return [_as_go_reads(item, shape["items"]) for item in value]
        case "object", dict():
            known = shape["properties"]
            read = {name: _as_go_reads(value.get(_spelling(name, value)), known[name]) for name in known}
            taken = {_IGNORED, *map(str.casefold, known)}
            return read | {key: item for key, item in value.items() if key.casefold() not in taken}
    return value


def _spelling(name: str, written: Object) -> str:
    """Of keys that differ only in case, Go is left with the last in sorted order."""
    return max((key for key in written if key.casefold() == name.casefold()), default=name)


def _placed(document: Document, problem: Problem) -> FileProblem:
    path = problem.path
    if path:
        path = (_spelling(str(path[0]), document.value), *path[1:])
    return FileProblem(document.source, document.line(path), str(Problem(path, problem.cause)))


def _problems(fields: Object) -> Iterator[Problem]:
    for name in _PASSED_ON + _EXCLUDES:
        for index, glob in enumerate(fields[name]):
            if name in _PASSED_ON and glob.startswith(wire.PREFIX):
                yield Problem((name, index), f"keys under {wire.PREFIX} cannot be passed on")
            try:
                patterns.translate(glob)
            except BadPattern as error:
                yield Problem((name, index), f"not a glob: {error}")
    for index, watch in enumerate(fields["watches"]):
        if not watch["kind"]:
            yield Problem(("watches", index, "kind"), "required")
        elif not watch["group"] and not watch["version"]:
            yield Problem(("watches", index, "version"), "required")
    for index, policy in enumerate(fields["namingPolicies"]):
        try:
            NamingPolicy(policy["root"], policy["match"])
        except BadPattern as error:
            yield Problem(("namingPolicies", index, "root"), f"not an RE2 expression: {error}")
