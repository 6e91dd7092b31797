"""What the API server does with a CRD's structural schema, so that offline commands see the same objects.

It knows only the keywords that our own schemas use.
"""

import functools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from addons.core.objects import Kind, Object
from addons.core.problems import FieldPath, Problem
from addons.manifests import documents, scalars

_STRING: Object = {"type": "string"}
_INTEGER: Object = {"type": "integer"}
_BOOLEAN: Object = {"type": "boolean"}
# Go reads a null into a map of strings as "", so `paused:` with no value still sets the annotation.
_STRING_MAP: Object = {"type": "object", "additionalProperties": {**_STRING, "default": ""}}
PRESERVE_UNKNOWN = "x-kubernetes-preserve-unknown-fields"

OBJECT_META: Object = {
    "type": "object",
    "properties": {
        **dict.fromkeys(("name", "generateName", "namespace", "uid", "resourceVersion", "selfLink"), _STRING),
        **dict.fromkeys(("creationTimestamp", "deletionTimestamp"), _STRING),
        **dict.fromkeys(("generation", "deletionGracePeriodSeconds"), _INTEGER),
        **dict.fromkeys(("labels", "annotations"), _STRING_MAP),
        "finalizers": {"type": "array", "items": _STRING},
        "managedFields": {"type": "array", "items": {"type": "object", PRESERVE_UNKNOWN: True}},
        "ownerReferences": {
            "type": "array",
            "items": {
                "type": "object",
                # The server wants a uid too, but a manifest in Git cannot know it.
                "required": ["apiVersion", "kind", "name"],
                "properties": {
                    **dict.fromkeys(("apiVersion", "kind", "name", "uid"), _STRING),
                    **dict.fromkeys(("controller", "blockOwnerDeletion"), _BOOLEAN),
                },
            },
        },
    },
}

_TYPE_OF = {dict: "object", list: "array", str: "string", bool: "boolean", int: "integer", float: "number"}
_SPOKEN = {
    "object": "a mapping",
    "array": "a list",
    "string": "a string",
    "boolean": "a boolean",
    "integer": "an integer",
    "number": "a number",
    "null": "null",
}


def crd_folder() -> Path:
    """Where our CRD files are: inside the package once installed, else at the top of the checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "crds" if (package / "crds").is_dir() else package.parent / "crds"


@functools.cache
def of(kind: Kind) -> Object:
    """The schema of the storage version of one of our kinds."""
    path = crd_folder() / f"{kind.name.lower()}s.yaml"
    found, problems = documents.parse(path.read_bytes(), str(path))
    if problems:
        raise ValueError(str(problems[0]))
    (stored,) = (version for version in found[0].value["spec"]["versions"] if version["storage"])
    schema: Object = stored["schema"]["openAPIV3Schema"]
    return schema


def with_defaults(value: Any, schema: Object) -> Any:
    """A copy with defaults for absent and null fields, and without the nulls that have no default.

    Unknown fields stay for `validate` to find. Parts that the schema does not describe are shared.
    """
    return _defaulted(value, _with_object_meta(schema))


def validate(value: Any, schema: Object) -> list[Problem]:
    """Every reason for which the server, with strict field validation, would refuse a defaulted value."""
    return list(_check(value, _with_object_meta(schema), ()))


def _with_object_meta(schema: Object) -> Object:
    fields = schema.get("properties", {})
    if "metadata" not in fields or "properties" in fields["metadata"]:
        return schema
    fields = {"apiVersion": _STRING, "kind": _STRING, **fields, "metadata": OBJECT_META}
    return schema | {"properties": fields}


def _defaulted(value: Any, schema: Object) -> Any:
    if value is None:
        value = schema.get("default")
    if isinstance(value, list) and "items" in schema:
        return [_defaulted(item, schema["items"]) for item in value]
    if not isinstance(value, dict):
        return value
    fields, others = schema.get("properties", {}), schema.get("additionalProperties")
    result = {}
    for name, item in value.items():
        field = fields.get(name, others)
        if field is None:
            result[name] = item
        elif item is not None or "default" in field or field.get("nullable"):
            result[name] = _defaulted(item, field)
    for name, field in fields.items():
        if "default" in field and name not in result:
            result[name] = _defaulted(field["default"], field)
    return result


def _check(value: Any, schema: Object, path: FieldPath) -> Iterator[Problem]:
    actual, expected = _TYPE_OF.get(type(value), "null"), schema.get("type", "")
    if value is None and schema.get("nullable"):
        yield Problem(path, blank(schema))
        return
    if schema.get("x-kubernetes-int-or-string"):
        expected = "string" if actual == "string" else "integer"
    if actual != expected and not (expected == "integer" and actual == "number" and value.is_integer()):
        hint = "; put it in quotes" if expected == "string" and isinstance(value, int | float) else ""
        yield Problem(path, f"must be {_SPOKEN[expected]}, not {_SPOKEN[actual]}{hint}")
        return
    if expected == "object":
        yield from _check_fields(value, schema, path)
    elif expected == "array":
        yield from _check_items(value, schema, path)
    yield from (Problem(path, cause) for cause in _value_faults(value, schema))


def blank(schema: Object) -> str:
    empty = {"object": "{}", "array": "[]"}.get(schema["type"], '""')
    return f"is blank; fill it in, or write {empty} if you mean it to be empty"


def _check_fields(value: Object, schema: Object, path: FieldPath) -> Iterator[Problem]:
    fields, others = schema.get("properties", {}), schema.get("additionalProperties")
    for name, item in value.items():
        if (field := fields.get(name, others)) is not None:
            yield from _check(item, field, (*path, name))
        elif not schema.get(PRESERVE_UNKNOWN):
            yield Problem((*path, name), "unknown field" + _suggestion(name, fields))
    for name in schema.get("required", ()):
        if name not in value:
            yield Problem((*path, name), "required")


def _suggestion(name: str, fields: Object) -> str:
    import difflib  # Only a mistake pays for this import.

    by_lower_case = {field.lower(): field for field in fields}
    close = difflib.get_close_matches(name.lower(), by_lower_case, n=1)
    return f"; did you mean {by_lower_case[close[0]]}?" if close else ""


def _check_items(items: list[Any], schema: Object, path: FieldPath) -> Iterator[Problem]:
    keys, seen = schema.get("x-kubernetes-list-map-keys"), set()
    for index, item in enumerate(items):
        yield from _check(item, schema["items"], (*path, index))
        if keys and isinstance(item, dict):
            if (identity := repr([item.get(key) for key in keys])) in seen:
                yield Problem((*path, index), "duplicate entry")
            seen.add(identity)


def _value_faults(value: Any, schema: Object) -> Iterator[str]:
    if "enum" in schema and value not in schema["enum"]:
        yield f"must be one of {', '.join(schema['enum'])}"
    if "minLength" in schema and len(value) < schema["minLength"]:
        yield f"must have at least {_count(schema['minLength'], 'character')}"
    for keyword, unit in (("maxLength", "character"), ("maxItems", "item"), ("maxProperties", "key")):
        if keyword in schema and len(value) > schema[keyword]:
            yield f"must have at most {_count(schema[keyword], unit)}"
    if "pattern" in schema and isinstance(value, str) and not _matcher(schema["pattern"])(value):
        yield f"must match {schema['pattern']}"
    # The server does not hold `format: int32` to 32 bits.
    if schema.get("type") == "integer" and int(value) not in scalars.INT64:
        yield "must fit in 64 bits"
    if "minimum" in schema and not isinstance(value, str) and value < schema["minimum"]:
        yield f"must be at least {schema['minimum']}"


def _count(number: int, unit: str) -> str:
    return f"{number} {unit}" if number == 1 else f"{number} {unit}s"


@functools.cache
def _matcher(pattern: str) -> Callable[[str], object]:
    import re2  # Go's dialect: in Python's, `$` also matches before a last newline.

    search: Callable[[str], object] = re2.compile(pattern).search
    return search
