"""The JSON Schemas of `make dist`, under a real validator."""

import json

import jsonschema
import pytest
import yaml

from addons.api import schema
from addons.core import objects
from deploy.packaging import schemas
from tests.support import fleet, paths, staging
from tests.support.templated import cel, config_of, profile

PROFILE, ROLLOUT = profile("p", {}), staging.rollout("r")


@pytest.fixture(scope="module")
def validators(tmp_path_factory):
    found = {}
    for file in schemas.write(tmp_path_factory.mktemp("dist")).glob("*/*.json"):
        document = json.loads(file.read_text())
        jsonschema.Draft7Validator.check_schema(document)
        found[document["title"]] = jsonschema.Draft7Validator(document)
    assert len(found) == len(list(schema.crd_folder().glob("*.yaml")))
    return found


def test_the_examples_are_valid(validators):
    files = [
        file for name in ("example", "addons") for file in (paths.ROOT / "testdata" / name).rglob("*.yaml")
    ]
    found = [obj for file in files for obj in yaml.load_all(file.read_text(), yaml.CSafeLoader)]
    ours = [obj for obj in found if obj and obj.get("kind") in validators]
    assert {"AddonProfile", "AddonConfig"} <= {obj["kind"] for obj in ours}
    for obj in ours:
        validators[obj["kind"]].validate(obj)


def with_spec(obj, **fields):
    return obj | {"spec": obj["spec"] | fields}


CASES = {
    "a typo": (with_spec(PROFILE, priorty=1), False),
    "a typo at the top": (PROFILE | {"sepc": {}}, False),
    "a typo in metadata": (objects.with_metadata(PROFILE, lables={}), False),
    "a typo in a list": (with_spec(ROLLOUT, waves=[{"name": "w", "saok": "1m"}]), False),
    "a typo in kapp's": (fleet.config("c", spec=fleet.deployment(concurency=1)), False),
    "kapp's": (fleet.config("c", spec=fleet.deployment(concurrency=1)), True),
    "a missing field": (PROFILE | {"spec": {"addon": "a"}}, False),
    "free-form values": (profile("p", {"a": {"b": None, "c": [1, None]}, "d": cel("1")}), True),
    "values that are a list": (profile("p", []), False),
    "a number": (with_spec(ROLLOUT, maxFailures=3), True),
    "a share": (with_spec(ROLLOUT, maxFailures="10%"), True),
    "a number in quotes": (with_spec(ROLLOUT, maxFailures="3"), False),
    "a negative number": (with_spec(ROLLOUT, maxFailures=-1), False),
    "a fraction": (with_spec(ROLLOUT, maxFailures=0.5), False),
    "a blank selector, which would select all": (with_spec(PROFILE, clusterSelector=None), False),
    "a blank label value": (profile("p", {}, labels={"env": None}), False),
    "blank values in a profile": (profile("p", None), False),
    "a blank required field": (with_spec(PROFILE, addon=None), False),
    "a blank item": (with_spec(ROLLOUT, waves=[None]), False),
    "a blank optional field": (config_of(fleet.cluster("one"), values=None), True),
    "a blank choice": (with_spec(ROLLOUT, onFailure=None), True),
    "an unknown choice": (with_spec(ROLLOUT, onFailure="Panic"), False),
    "kubectl's blank timestamp": (objects.with_metadata(PROFILE, creationTimestamp=None), True),
}


@pytest.mark.parametrize(("obj", "valid"), CASES.values(), ids=CASES)
def test_an_editor_agrees_with_the_commands(validators, obj, valid):
    described = schema.of(objects.Kind(objects.group_of(obj), obj["kind"]))
    assert (not schema.validate(schema.with_defaults(obj, described), described)) == valid
    assert validators[obj["kind"]].is_valid(obj) == valid


@pytest.mark.parametrize("wrong", [{"kind": "AddonConfig"}, {"apiVersion": "addons.internal/v1"}])
def test_another_kind_or_version_is_refused(validators, wrong):
    assert not validators["AddonProfile"].is_valid(PROFILE | wrong)
