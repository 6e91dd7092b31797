"""The shared code serves an installer that it has never heard of."""

import dataclasses

import pytest

from addons.api.wire import ADDON_LABEL, InstallReason
from addons.controllers.target import TargetController
from addons.core import objects, plan
from addons.core.objects import Kind
from addons.core.views import View
from addons.delivery import steps
from addons.delivery.installer import Found, InstallState, Mode
from addons.delivery.observed import Observed
from addons.preview import forecast
from addons.report import changes
from addons.targets import ownership
from addons.targets.addon import Addon
from addons.targets.install import Install
from addons.targets.target import target_key
from tests.support import carvel, fleet, offline

BUNDLES = View(
    Kind("example.com", "Bundle", "v1"),
    lambda obj: objects.trim(obj, "labels", "ownerReferences") | {"spec": obj["spec"]},
    labelled=ADDON_LABEL,
)


@dataclasses.dataclass(frozen=True)
class Bundle(Install):
    kind = "bundle"

    bundle: str

    @classmethod
    def declared_in(cls, spec):
        return cls(**spec.raw)

    @property
    def identity(self):
        return {"bundle": self.bundle, "version": self.version}


class Bundler:
    installs, views, written, grants = Bundle, (BUNDLES,), (BUNDLES,), ()

    def watches(self, model):
        return ()

    def kept(self, addon, cluster, reader):
        found = reader.get(BUNDLES, addon.key(objects.key(cluster), "bundle"))
        return {BUNDLES: found} if found else {}

    def find(self, observed):
        current = observed.installs.get(BUNDLES)
        return Found(Bundle(**current["spec"])) if current else Found()

    def refusal(self, observed, install):
        return None

    def state(self, observed, revision, record, last):
        return InstallState(InstallReason.IN_PROGRESS, "")

    def writes(self, observed, revision, record):
        current = observed.installs.get(BUNDLES)
        wanted = current or ownership.new(observed.addon, BUNDLES.kind, observed.cluster, "bundle")
        return plan.ensure(BUNDLES, current, wanted | {"spec": dataclasses.asdict(revision.install)})

    def release(self, observed):
        return ownership.removal(observed.addon, BUNDLES, observed.installs.get(BUNDLES))

    def upkeep(self, observed, mode):
        self.mode = mode
        return []


BUNDLER = Bundler()
MODEL = dataclasses.replace(offline.KAPP, installers=(*offline.KAPP.installers, BUNDLER))
ADDON = Addon("kapp-controller", MODEL)
CLUSTER = offline.stored(fleet.cluster("one"))
CONFIG = offline.stored(fleet.config_for(CLUSTER, carvel.spec(), owned=True))
TARGET = target_key(ADDON.name, objects.key(CLUSTER))


def ask_for_bundle(world, version):
    config = offline.now_in(world, CONFIG)
    world.put(config | {"spec": config["spec"] | {"install": {"bundle": "b", "version": version}}})


def test_a_change_of_installer_releases_the_old_install_and_stores_both_kinds():
    world = offline.world(CLUSTER, CONFIG)
    offline.reconcile(world, TargetController(MODEL), TARGET)
    ask_for_bundle(world, "v1")
    summary = offline.summary(offline.reconcile(world, TargetController(MODEL), TARGET))
    assert {"delete PackageInstall", "create Bundle"} <= set(summary)
    assert [each.revision.install.kind for each in Observed(ADDON, CLUSTER, world).stored] == [
        "bundle",
        "package",
    ]


def test_its_change_is_one_of_values():
    world = offline.world(CLUSTER, CONFIG)
    ask_for_bundle(world, "v1")
    offline.reconcile(world, TargetController(MODEL), TARGET)
    ask_for_bundle(world, "v2")
    (outlook,) = forecast.forecast([MODEL], world).configs
    assert [each.view for each in outlook.value_writes] == [BUNDLES]
    shown = [change for each in changes.describe([outlook]) for change in each.values]
    assert shown == [changes.FieldChange("spec.version", "v1", "v2")]


@pytest.mark.parametrize(
    ("metadata", "config", "mode"),
    [
        ({}, CONFIG, Mode.ACTIVE),
        ({}, None, Mode.NO_CONFIG),
        ({"annotations": {fleet.PAUSED: ""}}, None, Mode.PAUSED),
        ({"annotations": {"clusterctl.cluster.x-k8s.io/delete-for-move": ""}}, CONFIG, Mode.PAUSED),
        ({"deletionTimestamp": "2030-01-01T00:00:00Z"}, CONFIG, Mode.CLUSTER_DELETING),
    ],
)
def test_it_is_told_why_nothing_is_delivered(metadata, config, mode):
    cluster = objects.with_metadata(CLUSTER, **metadata)
    BUNDLER.mode = None
    steps.upkeep(Observed(ADDON, cluster, offline.world(cluster)), config)
    assert BUNDLER.mode is mode
