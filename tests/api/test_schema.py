import copy
import re

import pytest

from addons import cel
from addons.api import schema
from addons.core.objects import Kind

STRING = {"type": "string"}
INTEGER = {"type": "integer"}
DEFAULTED = {"type": "string", "default": "d"}


def fields(**properties):
    return {"type": "object", "properties": properties}


def map_of(values):
    return {"type": "object", "additionalProperties": values}


def list_of(items):
    return {"type": "array", "items": items}


def ruled(shape, rule):
    return shape | {"x-kubernetes-validations": [{"rule": rule, "message": "no good"}]}


WORDED = STRING | {"pattern": "a few a ^|^a+$"}
ROOT = fields(metadata={"type": "object"})


@pytest.mark.parametrize(
    ("shape", "value", "expected"),
    [
        (fields(a=DEFAULTED), {}, {"a": "d"}),
        (fields(a=DEFAULTED), {"a": None}, {"a": "d"}),
        (fields(a=DEFAULTED), {"a": ""}, {"a": ""}),
        (fields(a=STRING), {"a": None, "unknown": None}, {"unknown": None}),
        (fields(a=fields(b=DEFAULTED)), {}, {}),
        (fields(a=fields(b=DEFAULTED) | {"default": {}}), {}, {"a": {"b": "d"}}),
        (fields(a=fields(b=DEFAULTED)), {"a": [1]}, {"a": [1]}),
        (list_of(map_of(STRING)), [{"a": None, "b": "x"}, None], [{"b": "x"}, None]),
        (list_of(DEFAULTED), [None], ["d"]),
        (map_of(DEFAULTED), {"a": None}, {"a": "d"}),
        (ROOT, {"metadata": {"creationTimestamp": None}}, {"metadata": {}}),
        (ROOT, {"metadata": {"labels": {"a": None}, "name": None}}, {"metadata": {"labels": {"a": ""}}}),
    ],
)
def test_defaults(shape, value, expected):
    before = copy.deepcopy((value, shape))
    assert schema.with_defaults(value, shape) == expected
    assert (value, shape) == before


@pytest.mark.parametrize(
    ("shape", "good", "bad", "problem"),
    [
        (STRING, "1", 1, "must be a string, not an integer; put it in quotes"),
        (STRING, "", [], "must be a string, not a list"),
        (INTEGER, 1, True, "must be an integer, not a boolean"),
        (INTEGER, 4.0, 4.5, "must be an integer, not a number"),
        (INTEGER, 2**63 - 1, 2.0**63, "must fit in 64 bits"),
        (INTEGER | {"minimum": 0}, 0, -1, "must be at least 0"),
        (STRING | {"enum": ["A", "B"]}, "A", "hunter2", "must be one of A, B"),
        (STRING | {"pattern": "^a+$"}, "aa", "aa\n", "must match ^a+$"),
        (WORDED, "aa", "a few a ", "must be a few a; it is 'a few a '"),
        (WORDED, "aa", "me:hunter2@proxy", "must be a few a"),
        (WORDED, "aa", 90, "must be a few a"),
        (ruled(STRING, "self != 'b'"), "a", "b", "no good"),
        (ruled(STRING, "self == oldSelf"), "a", [], "must be a string, not a list"),
        (ruled(fields(a=INTEGER), "self.a > 0"), {"a": 1}, {}, "no good"),
        (ruled(fields(a=INTEGER), "self.a > 0"), {"a": 1}, {"a": ""}, "a: must be an integer, not a string"),
        (STRING | {"minLength": 1}, "a", "", "must have at least 1 character"),
        (STRING | {"maxLength": 2}, "éé", "abc", "must have at most 2 characters"),
        (list_of(STRING) | {"maxItems": 1}, ["a"], ["a", "b"], "must have at most 1 item"),
        (
            list_of(map_of(STRING)) | {"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["k"]},
            [{"k": "a"}, {"k": "b"}],
            [{"k": "a"}, {"k": "a", "other": ""}],
            "[1]: duplicate entry",
        ),
        (list_of(map_of(STRING)), [{}], [None], "[0]: must be a mapping, not null"),
        (map_of(STRING) | {"maxProperties": 0}, {}, {"a": ""}, "must have at most 0 keys"),
        (map_of(INTEGER), {"a.b": 1}, {"a.b": ""}, "[a.b]: must be an integer, not a string"),
        (fields(a=STRING) | {"required": ["a"]}, {"a": ""}, {}, "a: required"),
        (fields(apiPort=INTEGER), {}, {"APIport": 1}, "APIport: unknown field; did you mean apiPort?"),
        (fields(apiPort=INTEGER), {}, {"zzz": None}, "zzz: unknown field"),
        (
            fields(a=INTEGER) | {"x-kubernetes-preserve-unknown-fields": True},
            {"b": {"c": 1}},
            {"a": {}},
            "a: must be an integer, not a mapping",
        ),
        (
            ROOT,
            {"kind": "A", "metadata": {"managedFields": [{"fieldsV1": {}}]}},
            {"metadata": {"lables": {}}},
            "metadata.lables: unknown field; did you mean labels?",
        ),
        (
            schema.OBJECT_META,
            {"ownerReferences": [{"apiVersion": "v1", "kind": "A", "name": "a"}]},
            {"ownerReferences": [{"apiVersion": "v1", "kind": "A"}]},
            "ownerReferences[0].name: required",
        ),
    ],
)
def test_validation(shape, good, bad, problem):
    assert schema.validate(good, shape) == []
    assert [str(each) for each in schema.validate(bad, shape)] == [problem]


def test_every_problem_is_reported_under_the_given_path():
    problems = schema.validate({"spec": {"a": 1, "b": 1}}, fields(spec=fields(a=STRING)))
    assert [each.path for each in problems] == [("spec", "a"), ("spec", "b")]


def nodes(shape):
    yield shape
    below = [shape[keyword] for keyword in ("items", "additionalProperties") if keyword in shape]
    for each in [*below, *shape.get("properties", {}).values()]:
        yield from nodes(each)


CHECKED = {
    "nullable",
    *("x-kubernetes-int-or-string", "x-kubernetes-validations"),
    *("type", "properties", "additionalProperties", "items", "default", "required"),
    *("enum", "pattern", "minimum", "minLength", "maxLength", "maxItems", "maxProperties"),
    *("x-kubernetes-preserve-unknown-fields", "x-kubernetes-list-type", "x-kubernetes-list-map-keys"),
}
# These refuse nothing.
UNCHECKED = {"description", "x-kubernetes-map-type"}


def test_our_crds_use_only_what_is_checked():
    names = [path.name for path in schema.crd_folder().glob("*.yaml")]
    assert names
    for name in names:
        root = schema.of(Kind("", name.removesuffix("s.yaml")))
        in_status = list(nodes(root["properties"].get("status", STRING)))
        for node in nodes(root):
            assert node.keys() - CHECKED - UNCHECKED <= {"format"}, name
            type_ = "integer" if node.get("x-kubernetes-int-or-string") else node["type"]
            assert type_ in ("object", "array", "string", "boolean", "integer"), name
            assert node.get("x-kubernetes-list-type") in (None, "atomic", "map"), name
            assert node.get("format") in (None, "int32", "int64") or node in in_status, name
            assert all(isinstance(choice, str) and choice for choice in node.get("enum", ())), name
            if "pattern" in node:
                assert re.match(r"[^|()\[\]*+?]*such as [^|()\[\]*+?]+ \^\|\^", node["pattern"]), name
            for rule in node.get("x-kubernetes-validations", ()):
                assert rule.keys() == {"rule", "message"}, name
                cel.compiled(rule["rule"], (cel.Variable("self"), cel.Variable("oldSelf")))
