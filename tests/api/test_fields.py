"""The typed fields, and that they say what the CRDs say."""

import collections
import contextlib

import pytest

from addons.api import schema, wire
from addons.api.configs import ConfigSpec, ConfigStatus, ProfileSpec, TemplateSpec
from addons.api.fields import Field, ListOf, Nested
from addons.api.rollouts import RolloutSpec
from addons.renderers.kapp import wire as kapp
from addons.renderers.kapp.spec import KappSpec


def part(kind, *path):
    described = schema.of(kind)
    for step in path:
        described = described["properties"][step]
    return described


# Each type, and every schema that it reads.
READS = {
    ConfigSpec: [part(wire.ADDON_CONFIG, "spec"), part(kapp.CONFIG, "spec")],
    TemplateSpec: [part(each, "spec", "template") for each in (wire.ADDON_PROFILE, kapp.PROFILE)],
    ProfileSpec: [part(each, "spec") for each in (wire.ADDON_PROFILE, kapp.PROFILE)],
    ConfigStatus: [part(each, "status") for each in (wire.ADDON_CONFIG, kapp.CONFIG)],
    KappSpec: [part(kapp.CONFIG, "spec")],
    RolloutSpec: [part(wire.ROLLOUT, "spec")],
}
# Read through `core/conditions.py`.
COMMON = {"conditions", "observedGeneration"}


def fields_of(type_):
    found = (getattr(type_, name) for name in dir(type_))
    return {each.key: each for each in found if isinstance(each, Field)}


def pairs(type_, described):
    """The type with its schema, and then each type within it."""
    yield type_, described
    for key, field in fields_of(type_).items():
        inner = described["properties"].get(key)
        if inner and isinstance(field, Nested):
            yield from pairs(field.type, inner)
        elif inner and isinstance(field, ListOf):
            yield from pairs(field.type, inner["items"])


SCHEMAS = collections.defaultdict(list)
for root, schemas in READS.items():
    for each in schemas:
        for type_, described in pairs(root, each):
            SCHEMAS[type_].append(described)


@pytest.mark.parametrize("type_", SCHEMAS)
def test_each_field_that_a_type_declares_is_in_a_crd(type_):
    known = set().union(*(each["properties"] for each in SCHEMAS[type_]))
    inherited = fields_of(type_.__base__).keys() if type_.__base__ in SCHEMAS else set()
    assert fields_of(type_).keys() - inherited <= known


@pytest.mark.parametrize("type_", SCHEMAS)
def test_each_field_of_a_crd_is_in_a_type(type_):
    typed = fields_of(KappSpec if type_ in (ConfigSpec, TemplateSpec) else type_)
    for described in SCHEMAS[type_]:
        assert described["properties"].keys() - COMMON <= typed.keys()


@pytest.mark.parametrize("type_", SCHEMAS)
def test_a_field_is_required_only_if_the_server_always_gives_it_and_no_default_is_repeated(type_):
    for key, field in fields_of(type_).items():
        for described in SCHEMAS[type_]:
            has_default = described["properties"].get(key, {}).get("default", {}) != {}
            if key not in described.get("required", ()):
                with pytest.raises(KeyError) if has_default else contextlib.nullcontext():
                    field.__get__(type_({}), type_)


def test_nothing_is_copied():
    values = {"a": 1}
    assert ProfileSpec({"template": {"values": values}}).template.values is values


def test_an_empty_object_is_present_and_a_null_is_absent():
    assert ConfigSpec({"install": {}}).install
    assert not ConfigSpec({"install": None}).install
    assert ConfigSpec({}).install.version == ""
    assert ConfigSpec({"inheritProfiles": False}).inherit_profiles is False


def test_a_profile_that_lacks_its_selector_does_not_select_everything():
    with pytest.raises(KeyError, match="clusterSelector"):
        _ = ProfileSpec({}).cluster_selector
