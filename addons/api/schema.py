"""What the API server does with a CRD's structural schema, so that offline commands see the same objects.

It knows only the keywords that our own schemas use.
"""

import functools
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from addons.core import spelling
from addons.core.limits import INT64
from addons.core.objects import Kind, Object
from addons.core.problems import FieldPath, Problem
from addons.manifests import documents

_STRING: Object = {"type": "string"}
_INTEGER: Object = {"type": "integer"}
_BOOLEAN: Object = {"type": "boolean"}
# Go reads a null into a map of strings as "", so `paused:` with no value still sets the annotation.
_STRING_MAP: Object = {"type": "object", "additionalProperties": {**_STRING, "default": ""}}
PRESERVE_UNKNOWN = "x-kubernetes-preserve-unknown-fields"
INT_OR_STRING = "x-kubernetes-int-or-string"
_RULES = "x-kubernetes-validations"
# In a pattern, it ends the words that say what the rest matches.
_END_OF_WORDS = " ^|"
# Too plain to be a URL with a password, or a key.
_QUOTABLE = re.compile(r"[\w ,;.*/%-]{1,40}")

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
    if schema.get(INT_OR_STRING):
        expected = "string" if actual == "string" else "integer"
    if actual != expected and not (expected == "integer" and actual == "number" and value.is_integer()):
        if (words := _words(schema)) and isinstance(value, int | float) and not _fits(str(value), schema):
            yield Problem(path, f"must be {words}")
            return
        hint = "; put it in quotes" if expected == "string" and isinstance(value, int | float) else ""
        yield Problem(path, f"must be {_SPOKEN[expected]}, not {_SPOKEN[actual]}{hint}")
        return
    found: list[Problem] = []
    if expected == "object":
        found += _check_fields(value, schema, path)
    elif expected == "array":
        found += _check_items(value, schema, path)
    found += (Problem(path, cause) for cause in _value_faults(value, schema))
    yield from found
    # A rule counts on the types and the bounds of what it reads.
    if _RULES in schema and not found:
        yield from (Problem(path, each["message"]) for each in schema[_RULES] if _breaks(value, each["rule"]))


def _breaks(value: Any, rule: str) -> bool:
    """Whether a CEL rule refuses a new object, to which no transition rule applies."""
    from addons import cel  # Only a field that has a rule pays for this import.

    expression = cel.compiled(rule, (cel.Variable("self"), cel.Variable("oldSelf")))
    try:
        return "oldSelf" not in expression.reads and not expression.evaluate({"self": value})
    except cel.Fault:
        return True


def blank(schema: Object) -> str:
    if schema.get("required"):
        return "is blank; fill it in, or remove the line"
    empty = {"object": "{}", "array": "[]"}.get(schema["type"], '""')
    return f"is blank; fill it in, or write {empty} if you mean it to be empty"


def _check_fields(value: Object, schema: Object, path: FieldPath) -> Iterator[Problem]:
    fields, others = schema.get("properties", {}), schema.get("additionalProperties")
    for name, item in value.items():
        if (field := fields.get(name, others)) is not None:
            yield from _check(item, field, (*path, name))
        elif not schema.get(PRESERVE_UNKNOWN):
            yield Problem((*path, name), "unknown field" + spelling.suggestion(name, fields))
    for name in schema.get("required", ()):
        if name not in value:
            yield Problem((*path, name), "required")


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
    if "pattern" in schema and isinstance(value, str) and not _fits(value, schema):
        quoted = f"; it is {value!r}" if _QUOTABLE.fullmatch(value) else ""
        yield f"must be {words}{quoted}" if (words := _words(schema)) else f"must match {schema['pattern']}"
    # The server does not hold `format: int32` to 32 bits.
    if schema.get("type") == "integer" and int(value) not in INT64:
        yield "must fit in 64 bits"
    if "minimum" in schema and not isinstance(value, str) and value < schema["minimum"]:
        yield f"must be at least {schema['minimum']}"


def _words(schema: Object) -> str:
    words, found, _ = schema.get("pattern", "").partition(_END_OF_WORDS)
    return words if found else ""


def _fits(text: str, schema: Object) -> bool:
    return bool(_matcher(schema["pattern"])(text))


def _count(number: int, unit: str) -> str:
    return f"{number} {unit}" if number == 1 else f"{number} {unit}s"


@functools.cache
def _matcher(pattern: str) -> Callable[[str], object]:
    import re2  # Go's dialect: in Python's, `$` also matches before a last newline.

    search: Callable[[str], object] = re2.compile(pattern).search
    return search
