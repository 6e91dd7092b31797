"""References, profiles and installs."""

import datetime

import pytest

from addons.core import objects
from addons.sandbox import pki
from addons.sandbox.api import ref
from tests.support import fleet, paths
from tests.support.proxy import matching
from tests.support.waiting import consistently, eventually

SOON = datetime.datetime.now(datetime.UTC).replace(microsecond=0) + datetime.timedelta(days=9)
A, B = pki.ca_pem("A"), pki.ca_pem("B", SOON)
INSTALL = {"format": "Carvel", "install": {"package": "kc", "version": "0.53.0"}}
pytestmark = pytest.mark.flavours("ours")


def setting(api, cluster, name):
    return fleet.values(api, cluster)["kappController"]["config"][name]


def test_rotating_a_ca_updates_every_cluster_that_uses_it_and_no_other(
    plane, api, new_namespace, start_controller
):
    here, there = new_namespace(), new_namespace()
    mark = plane.mark()
    controller = start_controller(plane)
    fleet.settled_pair(api, here, "plain")
    assert all(
        "labelSelector" in each.uri
        for each in mark.requests(resource="secrets")
        if each.verb in ("list", "watch")
    )

    ca, *_ = (api.create(fleet.secret("corp-ca", each, {"ca.crt": A})) for each in (here, there))
    api.create(fleet.secret("unrelated", here, {"key": "value"}))
    users = [fleet.settled_pair(api, here, name, fleet.ca_source())[0] for name in ("a", "b")]
    elsewhere, _ = fleet.settled_pair(api, there, "c", fleet.ca_source())
    rotation = plane.mark()
    api.patch(ca, {"stringData": {"ca.crt": B}})
    eventually(lambda: all(setting(api, each, "caCerts") == B for each in users))
    assert sorted(each.name for each in rotation.writes(resource="secrets")) == [
        objects.name(fleet.secret_of(each)) for each in users
    ]
    assert len(rotation.requests(verb="get")) == 1
    assert not mark.requests(name="unrelated")
    assert setting(api, elsewhere, "caCerts") == A
    eventually(lambda: controller.metric("addons_ca_expiry_timestamp_seconds") == SOON.timestamp())
    eventually(lambda: "CN=B expires on" in fleet.condition(api.get(fleet.config_for(users[0])))["message"])


def test_a_missing_reference_keeps_the_last_good_secret_until_it_is_back(controller, api, namespace):
    sources = {
        "caCerts": [{"configMapKeyRef": {"name": "trust", "key": "ca"}}],
        "proxy": {"secretRef": {"name": "proxy"}},
    }
    cluster, config = fleet.create_pair(api, namespace, spec={"sources": sources})
    assert f"ConfigMap {namespace}/trust does not exist" in fleet.wait_for_reason(
        api, config, "MissingReference"
    )
    api.create(ref("v1", "ConfigMap", "trust", namespace) | {"data": {"ca": A}})
    proxy = api.create(fleet.secret("proxy", namespace, {"httpProxy": "http://me:hunter2@a:1"}))
    eventually(lambda: setting(api, cluster, "httpProxy") == "http://me:hunter2@a:1")
    api.delete(proxy)
    assert f"Secret {namespace}/proxy" in fleet.wait_for_reason(api, config, "MissingReference")
    assert (setting(api, cluster, "httpProxy"), setting(api, cluster, "caCerts")) == (
        "http://me:hunter2@a:1",
        A,
    )
    api.create(fleet.secret("proxy", namespace, {"httpProxy": "b:2"}))
    eventually(lambda: setting(api, cluster, "httpProxy") == "b:2")
    assert "hunter2" not in controller.output()


def test_topology_variables_and_their_secret_are_followed(controller, api, namespace):
    def topology(proxy):
        trust = {"name": "trust", "value": {"additionalTrustedCAs": [{"name": "corp"}]}}
        return {"topology": {"variables": [trust, {"name": "proxy", "value": {"httpProxy": proxy}}]}}

    ca = api.create(fleet.secret("one-user-trusted-ca-secret", namespace, {"corp": fleet.b64(A)}))
    cluster = api.create(fleet.cluster("one", namespace, spec=topology("a:1")))
    api.create(fleet.config_for(cluster, {"sources": {"topology": True}}))
    eventually(lambda: setting(api, cluster, "caCerts") == A)
    api.patch(cluster, {"spec": topology("b:2")})
    api.patch(ca, {"stringData": {"corp": fleet.b64(B)}})
    eventually(lambda: (setting(api, cluster, "httpProxy"), setting(api, cluster, "caCerts")) == ("b:2", B))


@pytest.mark.flavours("ours", "theirs")
def test_the_life_of_a_profile(controller, plane, api, namespace):
    def counts():
        return [api.get(profile)["status"][f"{each}Clusters"] for each in ("matched", "ready", "ownConfig")]

    cluster = api.create(fleet.cluster("one", namespace, labels={"site": "dc1"}))
    tanzus = api.create(fleet.cluster("tanzu", namespace, labels={"site": "dc1", fleet.TKR: "v1"}))
    generated = fleet.generated_for(cluster)
    profile = api.create(fleet.profile("dc1", fleet.deployment(concurrency=5), labels={"site": "dc1"}))
    eventually(lambda: fleet.concurrency(api, cluster) == 5 and counts() == [1, 1, 0])
    assert objects.owners(api.get(generated)) == [fleet.owner(cluster)]
    assert not api.find(fleet.generated_for(tanzus))
    mark = plane.mark()
    consistently(lambda: not mark.writes(), 1.5)

    fleet.set_concurrency(api, generated, 99)
    eventually(lambda: api.get(generated)["spec"]["kappController"]["deployment"]["concurrency"] == 5)
    api.patch(profile, {"spec": {"template": fleet.deployment(concurrency=6)}})
    eventually(lambda: fleet.concurrency(api, cluster) == 6)

    own = api.create(fleet.config_for(cluster))
    eventually(
        lambda: fleet.concurrency(api, cluster) == 4 and not api.find(generated) and counts() == [1, 0, 1]
    )
    api.delete(own)
    eventually(lambda: fleet.concurrency(api, cluster) == 6)

    api.patch(cluster, {"metadata": {"labels": {"site": "dc2"}}})
    eventually(lambda: not api.find(generated) and counts() == [0, 0, 0])
    assert fleet.concurrency(api, cluster) == 6


def test_a_profiles_status_is_planned_again_after_a_conflict(
    plane, api, namespace, start_proxy, start_controller
):
    proxy = start_proxy(plane)
    controller = start_controller(plane, kubeconfig=proxy.kubeconfig)
    conflict = proxy.fail(matching("PATCH", "/kappcontrollerprofiles/none/status"), 409)
    profile = api.create(fleet.profile("none", {}, labels={"only": namespace}))
    eventually(lambda: fleet.condition(api.get(profile)))
    assert conflict.hits
    assert "will retry" not in controller.output()


def test_a_namespace_selector_follows_the_namespaces_labels(controller, api, namespace):
    cluster = api.create(fleet.cluster("one", namespace))
    profile = api.create(fleet.profile("team", {}, namespaceSelector={"matchLabels": {"team": namespace}}))
    eventually(lambda: api.get(profile)["status"]["matchedClusters"] == 0)
    api.patch(ref("v1", "Namespace", namespace), {"metadata": {"labels": {"team": namespace}}})
    eventually(lambda: fleet.concurrency(api, cluster) == 4)


@pytest.mark.flavours("theirs")
def test_a_profile_that_would_change_the_bytes_is_refused_beside_tanzu(controller, api, namespace):
    cluster = api.create(fleet.cluster("one", namespace))
    profile = api.create(fleet.profile("all", {"nodeSelector": {}}))
    eventually(
        lambda: (
            "spec.template.nodeSelector: is refused beside Tanzu"
            in fleet.condition(api.get(profile))["message"]
        )
    )
    assert not api.find(fleet.generated_for(cluster))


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
