"""A revision's record: today's format, the first release's, and a later one's."""

import json

import pytest

from addons.api.wire import RECORD_ANNOTATION
from addons.core import objects
from addons.delivery import revisions, store
from addons.delivery.observed import Observed
from addons.delivery.revisions import Record, Revision, Stored
from addons.installers.carvel.package import Package
from tests.support import carvel, fleet, offline

CLUSTER = offline.stored(fleet.cluster("one"))
CONFIG = fleet.config_for(CLUSTER, carvel.spec("1.0.0"), owned=True)
# From testdata/release/11f7d85, where its id is 35286aae48.
DIGEST = "bb4de0c41eb5e34f89ef44bf7135b0db573253d49f76894dde2d5dcf69bf54c1"
REVISION = Revision(DIGEST, None, Package("1.0.0", "app"))


def read(record):
    secret = objects.with_annotations(fleet.secret("a-app-35286aae48", "fleet"), {RECORD_ANNOTATION: record})
    return revisions.stored_in(secret, [Package])


def test_a_record_names_its_format_and_its_installs_kind_and_fields():
    stored = Stored(REVISION, Record(3, 1.5, new_cluster=True, gate={"rollout": "r"}))
    assert json.loads(stored.annotation) == {
        "format": 2,
        "values": DIGEST,
        "install": {"kind": "package", "package": "app", "version": "1.0.0", "allow_downgrade": False},
        "sequence": 3,
        "since": 1.5,
        "untried": True,
        "gate": {"rollout": "r"},
    }
    assert read(stored.annotation) == stored


def test_the_first_format_is_read_and_gives_the_same_id():
    record = {"values": DIGEST, "install": ["app", "1.0.0", True], "sequence": 1, "since": 2, "untried": True}
    revision = REVISION._replace(install=Package("1.0.0", "app", allow_downgrade=True))
    assert read(json.dumps(record)) == Stored(revision, Record(1, 2, new_cluster=True))


@pytest.mark.parametrize(
    "damage",
    [
        {"format": "two"},
        {"format": float("inf")},
        {"install": {"kind": "package", "version": "1.0.0"}},
        {"install": {"package": "app", "version": "1.0.0"}},
        {"install": {"kind": "package", "package": ["app"], "version": "1.0.0"}},
        {"install": {"kind": "package", "package": "app", "version": "2.0.0"}},
        {"install": 1},
    ],
)
def test_a_damaged_record_is_no_record(damage):
    assert read(json.dumps(json.loads(Stored(REVISION, Record(1, 2)).annotation) | damage)) is None


def edited(world, version):
    world.put(
        offline.now_in(world, CONFIG)
        | {"spec": offline.stored(CONFIG | {"spec": carvel.spec(version)})["spec"]}
    )
    return offline.reconcile_config(world, CONFIG)


def rewrite_live_record(world, change):
    observed = Observed(offline.KAPP_ADDON, CLUSTER, world)
    secret = offline.now_in(world, observed.secrets[observed.keys(observed.live.revision)[0]])
    record = change(json.loads(objects.annotations(secret)[RECORD_ANNOTATION]))
    world.put(secret := objects.with_annotations(secret, {RECORD_ANNOTATION: json.dumps(record)}))
    return secret


def in_first_format(record):
    del record["format"]
    return record | {
        "install": [record["install"][each] for each in ("package", "version", "allow_downgrade")]
    }


def test_a_record_in_the_first_format_is_rewritten_only_when_it_changes():
    world = offline.world(CLUSTER, CONFIG)
    edited(world, "1.0.0")
    secret = rewrite_live_record(world, in_first_format)
    assert offline.summary(edited(world, "1.0.0")) == []

    edited(world, "2.0.0")
    assert offline.now_in(world, secret) == secret
    edited(world, "1.0.0")
    record = json.loads(objects.annotations(offline.now_in(world, secret))[RECORD_ANNOTATION])
    assert (record["format"], record["sequence"]) == (2, 3)


@pytest.mark.parametrize(
    ("later", "cause"),
    [
        ({"format": 3}, "is in format 3"),
        ({"install": {"kind": "bundle"}}, "has an install of the kind 'bundle'"),
    ],
)
@pytest.mark.parametrize("version", ["1.0.0", "2.0.0", "3.0.0"])
def test_a_later_releases_record_stops_every_write_and_says_so(later, cause, version):
    world = offline.world(CLUSTER, CONFIG)
    edited(world, "1.0.0")
    edited(world, "2.0.0")
    secret = rewrite_live_record(world, lambda record: record | later)

    assert offline.summary(edited(world, version)) == ["status KappControllerConfig"]
    ready = fleet.condition(offline.now_in(world, CONFIG))
    assert ready["reason"] == "Conflict"
    assert f"{objects.name(secret)}: its record {cause}" in ready["message"]
    observed = Observed(offline.KAPP_ADDON, CLUSTER, world)
    assert (observed.live, store.prune(observed, None)) == (None, [])
