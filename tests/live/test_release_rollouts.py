"""Today's code on the runs that 11f7d85 stored, from outside. testdata/release/README.md describes them."""

import json

import pytest

from addons.core import objects
from addons.sandbox.api import ref
from tests.support import carvel, cli, fleet, paths, release, staging, templated
from tests.support.plane import Plane
from tests.support.waiting import consistently, eventually

STORED = release.load("stored.yaml", release.RECORDINGS / "11f7d85")
REASONS = {"halted": "Halted", "awaiting": "AwaitingApproval", "finished": "Complete"}
INSTALL_FLAG = "--install-packages=app"


class Scene:
    """One recorded namespace, with the profile and the rollout of the same name."""

    def __init__(self, plane, name):
        self.plane, self.api, self.name = plane, plane.api, name
        self.rollout = ref(*staging.ROLLOUT, name)
        self.clusters = [fleet.cluster(each, name) for each in staging.EVERYONE]

    def tags(self):
        """The image tag of `canary`, `a` and `b`, as their Secrets and their PackageInstalls both have it."""
        found = []
        for cluster in self.clusters:
            asked_for = fleet.secret(carvel.Carvel(self.api, cluster, "app").asked_for(), self.name)
            values = fleet.values_in(self.api.get(asked_for))
            assert values == templated.values(self.api, cluster)
            found.append(int(values["image"].removeprefix(f"{self.name}:")))
        return found

    def revisions(self):
        return [self.api.get(templated.config_of(each))["status"]["revision"] for each in self.clusters]

    def becomes(self, reason):
        def has_it():
            rollout = self.api.get(self.rollout)
            ready = fleet.condition(rollout)
            assert (ready["reason"], ready["observedGeneration"]) == (reason, objects.generation(rollout))
            return True

        eventually(has_it)

    def still_is(self, reason):
        """A harmless edit tells today's verdict from the one that the release left in the status."""
        timeout = f"{objects.generation(self.api.get(self.rollout))}h"
        self.api.patch(self.rollout, {"spec": {"timeout": timeout}})
        self.becomes(reason)

    def command(self, verb, *arguments):
        done = cli.addons("rollout", verb, self.name, "--kubeconfig", self.plane.kubeconfig, *arguments)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def installer(self):
        return carvel.running(self.api, self.name)


@pytest.fixture(scope="module")
def own_plane():
    with Plane(garbage_collector=False) as plane:
        plane.install_crds(*paths.CARVEL_CRDS)
        for name in REASONS:
            plane.api.create(ref("v1", "Namespace", name))
        with plane.components("install"):
            yield plane


@pytest.fixture
def restored(own_plane, cleanup):
    """`restored(name)` puts back one recorded scene."""

    def restore(name):
        cleanup.callback(own_plane.sweep, name)
        its_own = [obj for obj in STORED if (objects.namespace(obj) or objects.name(obj)) == name]
        release.restore(own_plane.api, [obj for obj in its_own if obj["kind"] != "Namespace"])
        return Scene(own_plane, name)

    return restore


@pytest.fixture
def upgrade(own_plane, start_controller):
    """`upgrade()` starts today's controller, and waits until it has looked at every config."""

    def start():
        controller = start_controller(own_plane, INSTALL_FLAG)
        count = len(own_plane.api.list(*templated.CONFIG))
        eventually(lambda: controller.metric("addons_configs") == count and is_idle(controller))

    return start


def is_idle(controller):
    busy = ("workqueue_depth", "controller_runtime_active_workers")
    return not any(sample.value for sample in controller.samples() if sample.name in busy)


def deployed(api):
    """All that an installer reads, and what people wrote. A new UID or generation shows a passing change."""
    found = {}
    for key, obj in release.everything(api, STORED).items():
        if obj["kind"] != "AddonRollout":
            found[key] = objects.uid(obj), objects.generation(obj), objects.pick(obj, ("data", "spec"))
    return found


def records(api):
    """Of the finished run. Those of an open one gain what it has proven and rejected."""
    secrets = api.list("v1", "Secret", "finished")
    return {objects.key(each): objects.annotations(each).get("addons.internal/record") for each in secrets}


def test_an_upgrade_redeploys_nothing_and_every_run_stays_where_it_was(own_plane, restored, upgrade):
    api, scenes = own_plane.api, [restored(name) for name in REASONS]
    before, revisions = deployed(api), [scene.revisions() for scene in scenes]
    recorded = records(api)

    upgrade()

    for scene in scenes:
        scene.still_is(REASONS[scene.name])
    assert {scene.name: scene.tags() for scene in scenes} == {
        "halted": [2, 1, 1],
        "awaiting": [2, 1, 1],
        "finished": [2, 2, 2],
    }
    consistently(lambda: deployed(api) == before)
    assert any(recorded.values()) and records(api) == recorded
    assert [scene.revisions() for scene in scenes] == revisions
    report = json.loads(scenes[0].command("status", INSTALL_FLAG, "-ojson"))
    assert report["reason"] == "Halted"
    assert [failure["cluster"] for failure in report["failures"]] == ["halted/canary"]


def test_what_a_run_has_proven_counts_as_tried(restored, upgrade):
    scene = restored("awaiting")
    upgrade()
    scene.still_is("AwaitingApproval")

    scene.command("approve")

    # No installer runs yet, so neither of the two can have tried it for the other.
    eventually(lambda: scene.tags() == [2, 2, 2])
    with scene.installer():
        scene.becomes("Complete")
    assert [templated.values(scene.api, each)["replicas"] for each in scene.clusters] == [1, 1, 3]


def test_every_run_can_be_undone(restored, upgrade, cleanup):
    scenes = [restored(name) for name in REASONS]
    upgrade()

    for scene in scenes:
        cleanup.enter_context(scene.installer())
        scene.command("undo")

    for scene in scenes:
        eventually(lambda scene=scene: scene.tags() == [1, 1, 1])
        scene.becomes("RolledBack")


def test_a_fix_ends_the_halt_and_starts_at_the_canary(restored, upgrade):
    scene = restored("halted")
    upgrade()

    fix = {"spec": {"template": {"values": {"image": "halted:3"}}}}
    scene.api.patch(ref(*templated.PROFILE, scene.name), fix)

    eventually(lambda: scene.tags() == [3, 1, 1])
    consistently(lambda: scene.tags() == [3, 1, 1])
    with scene.installer():
        eventually(lambda: scene.tags() == [3, 3, 3])
        scene.becomes("Complete")


@pytest.mark.parametrize("name", ["halted", "renamed"], ids=["replaced", "renamed"])
def test_what_has_failed_stays_failed_under_the_next_rollout(name, restored, upgrade):
    scene = restored("halted")
    upgrade()
    scene.still_is("Halted")
    api, old = scene.api, scene.api.get(scene.rollout)

    scene.rollout = ref(*staging.ROLLOUT, name)
    manifest = scene.rollout | {"spec": old["spec"]}
    if name == scene.name:
        version = objects.pick(old["metadata"], ["resourceVersion"])
        api.replace(objects.with_metadata(manifest, **version))
    else:
        api.create(manifest)
        api.delete(old)
        eventually(lambda: not api.find(old))

    consistently(lambda: scene.tags() == [2, 1, 1], 4)
    scene.still_is("Halted")
    assert scene.tags() == [2, 1, 1]
