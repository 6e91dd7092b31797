"""Under a rollout a cluster takes no new version range, and one that it has is pinned."""

import pytest

from addons.api import schema
from addons.api.wire import ROLLOUT, ROLLOUT_FINALIZER
from addons.core import objects
from addons.core.objects import SECRET, with_metadata
from addons.installers.carvel import wire
from addons.sandbox.api import ref
from tests.support import carvel, fleet, offline, staging
from tests.support.offline import KAPP

CLUSTER = offline.stored(fleet.cluster("one"))
CONFIG = fleet.config_for(CLUSTER, owned=True)
INSTALL, APP = (ref(*kind, "one-kapp-controller-addon", "fleet") for kind in (carvel.INSTALL, carvel.APP))
ROLLOUT = with_metadata(
    schema.with_defaults(staging.rollout("r"), schema.of(ROLLOUT)),
    finalizers=[ROLLOUT_FINALIZER],
)
RANGE = ">=1.0.0"
SUCCESS = {"observedGeneration": 1, "conditions": [{"type": carvel.SUCCEEDED, "status": "True"}]}


class Site:
    def __init__(self, version=RANGE, *contents, **options):
        self.world = offline.world(CLUSTER, *contents, **options)
        self.edit(version)

    def edit(self, version, **settings):
        self.world.put(offline.stored(CONFIG | {"spec": carvel.spec(version) | fleet.settings(**settings)}))
        return self.settle()

    def settle(self):
        self.world.play(self.world.step(*offline.job(self.world, CONFIG)).plan.writes)
        offline.reconcile_config(self.world, CONFIG)
        return self

    def runs(self, version):
        template = {"template": [{"ytt": {"valuesFrom": self.install["spec"]["values"]}}]}
        app = with_metadata(APP, generation=1, annotations={carvel.VERSION: version})
        self.world.put(app | {"spec": template, "status": SUCCESS})
        return self.settle()

    def govern(self):
        self.world.put(offline.stored(ROLLOUT))
        return self.settle()

    def lose(self, kind, obj):
        self.world.set(kind, objects.key(obj), None)

    @property
    def install(self):
        return offline.now_in(self.world, INSTALL)

    @property
    def asked(self):
        return self.install["spec"]["packageRef"]["versionSelection"]["constraints"]

    def condition(self, type_="Ready"):
        return fleet.condition(offline.now_in(self.world, CONFIG), type_)


def test_without_a_rollout_a_range_is_kapp_controllers_to_resolve():
    site = Site().runs("1.2.0")
    assert site.asked == RANGE
    assert site.edit(">=2.0.0").asked == ">=2.0.0"


@pytest.mark.parametrize("version", ["1.2.0", "1.2.0+vendor.1", "1.2.0-rc.1"])
def test_a_range_is_pinned_with_a_warning_and_no_new_revision(version):
    site = Site().runs(version)
    values = site.install["spec"]["values"]
    assert (site.govern().asked, site.install["spec"]["values"]) == (version, values)
    assert (site.condition()["reason"], site.condition("Installed")["status"]) == ("Rendered", "True")
    assert f"version: is a range, which a rollout has pinned to {version}" in site.condition()["message"]


def test_a_range_is_pinned_only_to_what_it_was_resolved_to():
    site = Site("0.9.0").runs("0.9.0").edit(RANGE).govern()
    assert site.asked == RANGE
    assert site.runs("1.2.0").asked == "1.2.0"


def test_an_app_with_another_version_than_the_pinned_one_is_no_proof():
    site = Site().runs("1.2.0").govern().runs("1.3.0")
    assert (site.asked, site.condition("Installed")["status"]) == ("1.2.0", "False")


@pytest.mark.parametrize("lost", ["install", "revisions"])
def test_a_pin_outlives_either_of_its_copies(lost):
    site = Site().runs("1.2.0").govern()
    site.lose(wire.APP, APP)
    if lost == "install":
        site.lose(wire.PACKAGE_INSTALL, INSTALL)
    for secret in list(site.world.all(KAPP.views.revisions)) if lost == "revisions" else ():
        site.lose(SECRET, secret)
    assert (site.settle().asked, site.condition()["reason"]) == ("1.2.0", "Rendered")


def test_outside_the_rollout_a_pin_lasts_until_the_version_is_edited():
    site = Site().runs("1.2.0").govern()
    site.world.put(with_metadata(CLUSTER, annotations={"addons.internal/rollout": "immediate"}))
    assert site.edit(RANGE, httpProxy="http://other:1").asked == "1.2.0"
    assert site.edit("1.3.0").asked == "1.3.0"
    assert site.edit(RANGE).asked == RANGE


@pytest.mark.parametrize("before", ["1.2.0", RANGE])
@pytest.mark.parametrize("version", [">=1.2.0", "1.x", "1.2.0 || 1.3.0"])
def test_a_new_or_changed_range_is_refused_and_the_cluster_keeps_what_it_has(before, version):
    site = Site(before).runs("1.2.0").govern()
    install = site.install
    ready = site.edit(version, httpProxy="http://other:1").condition()
    assert ready["reason"] == "InvalidInput"
    assert "spec.install.version: must be one exact version" in ready["message"]
    assert (site.install, site.condition("Installed")["status"]) == (install, "True")
    (entry,) = site.world.step(*offline.job(site.world, CONFIG)).plan.notes
    assert "must be one exact version" in str(entry.obj)


def test_a_cluster_gets_no_range_as_its_first_install():
    site = Site(RANGE, ROLLOUT)
    assert (site.condition()["reason"], site.install) == ("InvalidInput", None)
