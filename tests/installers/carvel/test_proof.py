"""What a config's status may vouch for while its App syncs again, and what a user with few rights is told."""

import pytest

from addons.core import objects
from addons.installers.carvel.views import APPS, INSTALLS
from addons.sandbox.api import ref
from tests.support import carvel, fleet, offline
from tests.support.carvel import FAILED, RECONCILING, SUCCEEDED

CLUSTER = offline.stored(fleet.cluster("one"))
CONFIG = fleet.config_for(CLUSTER, carvel.spec(), owned=True)
INSTALL, APP = (ref(*kind, "one-kapp-controller-addon", "fleet") for kind in (carvel.INSTALL, carvel.APP))


def installed(world):
    offline.reconcile_config(world, CONFIG)
    return fleet.condition(offline.now_in(world, CONFIG), "Installed")


def put_app(world, type_, generation=3, successes=1):
    spec = {"template": [{"ytt": {"valuesFrom": offline.now_in(world, INSTALL)["spec"]["values"]}}]}
    status = {
        "observedGeneration": generation,
        "consecutiveReconcileSuccesses": successes,
        "conditions": [{"type": type_, "status": "True"}],
    }
    world.put(objects.with_metadata(APP, generation=generation) | {"spec": spec, "status": status})


def reworded(status):
    return status | {"conditions": [each | {"message": "other words"} for each in status["conditions"]]}


def without_generation(status):
    """As 11f7d85 wrote it."""
    return {field: value for field, value in status.items() if field != "installGeneration"}


def of_another_revision(status):
    return status | {"revision": "0" * 10, "installedRevision": "0" * 10}


@pytest.mark.parametrize(
    ("result", "edit", "syncing", "reason"),
    [
        (SUCCEEDED, reworded, {}, "InstallSucceeded"),
        (SUCCEEDED, dict, {"generation": 4}, "Installing"),
        (SUCCEEDED, dict, {"successes": 0}, "Installing"),
        (SUCCEEDED, without_generation, {}, "Installing"),
        (SUCCEEDED, of_another_revision, {}, "Installing"),
        (FAILED, reworded, {}, "InstallFailed"),
        (FAILED, dict, {"generation": 4}, "Installing"),
        (FAILED, without_generation, {}, "Installing"),
        (FAILED, of_another_revision, {}, "Installing"),
    ],
)
def test_a_result_outlasts_a_sync_only_for_its_own_revision_and_generation(result, edit, syncing, reason):
    world = offline.world(CLUSTER, CONFIG, carvel.kubeconfig_of(CLUSTER))
    installed(world)
    put_app(world, result)
    installed(world)
    config, install = offline.now_in(world, CONFIG), offline.now_in(world, INSTALL)
    world.put(config | {"status": edit(config["status"])})

    put_app(world, RECONCILING, **syncing)
    assert installed(world)["reason"] == reason
    assert offline.now_in(world, INSTALL) == install


@pytest.mark.parametrize("view", [INSTALLS, APPS])
def test_a_command_without_the_right_to_look_cannot_tell(view):
    said = installed(offline.world(CLUSTER, CONFIG, forbidden=[view]))
    assert (said["status"], said["reason"]) == ("False", "CannotTell")
    assert view.kind.crd_name in said["message"]
