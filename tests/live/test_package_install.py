"""The PackageInstall of a config: when it is allowed, and its life."""

import pytest

from addons.sandbox.api import ref
from tests.support import fleet, paths
from tests.support.waiting import eventually

INSTALL = {"format": "Carvel", "install": {"package": "kc", "version": "0.53.0"}}
pytestmark = pytest.mark.flavours("ours")


def test_an_install_is_not_allowed_by_default(controller, api, namespace):
    cluster, config = fleet.settled_pair(api, namespace, spec=INSTALL)
    assert (fleet.condition(config)["status"], fleet.condition(config, "Installed")["reason"]) == (
        "True",
        "NotAllowed",
    )
    assert "#@overlay/replace" in fleet.text_in(
        api.get(fleet.secret("one-kapp-controller-overlay", namespace)), "tolerations.yaml"
    )
    assert fleet.values(api, cluster)["packagingGlobalNamespace"] == "tkg-system"


def test_the_life_of_an_install(new_plane, start_controller):
    plane = new_plane(garbage_collector=False)
    api, namespace = plane.api, plane.new_namespace()

    def installed(config, reason):
        return eventually(
            lambda: (found := fleet.condition(api.get(config), "Installed"))["reason"] == reason and found
        )

    def install_of(name):
        return ref(
            "packaging.carvel.dev/v1alpha1", "PackageInstall", f"{name}-kapp-controller-addon", namespace
        )

    with plane.components("install"):
        start_controller(plane, "--install-packages=kc")
        _, config = fleet.settled_pair(api, namespace, spec=INSTALL)
        installed(config, "MissingCRD")
        plane.install_crds(*paths.CARVEL_CRDS)
        installed(config, "Installing")
        install = api.get(install_of("one"))
        api.patch(install, {"spec": {"serviceAccountName": "admin", "syncPeriod": "1m"}})
        eventually(lambda: api.get(install)["spec"] == install["spec"] | {"syncPeriod": "1m"})

        foreign = api.create(install_of("two") | {"spec": {"serviceAccountName": "theirs"}})
        installed(fleet.settled_pair(api, namespace, "two", INSTALL)[1], "Conflict")
        assert api.get(foreign) == foreign

        api.patch(config, {"spec": {"install": None}})
        eventually(lambda: not api.find(install) and not fleet.condition(api.get(config), "Installed"))

        api.create(
            ref("v1", "ResourceQuota", "none", namespace)
            | {"spec": {"hard": {"count/packageinstalls.packaging.carvel.dev": "0"}}}
        )
        api.patch_status(
            ref("v1", "ResourceQuota", "none", namespace),
            {"hard": {"count/packageinstalls.packaging.carvel.dev": "0"}},
        )
        refused = fleet.settled_pair(api, namespace, "three", INSTALL)[1]
        assert "quota" in installed(refused, "WriteFailed")["message"]
        assert fleet.condition(api.get(refused))["status"] == "True"
