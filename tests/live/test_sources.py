"""CAs, proxies and topology variables that a config refers to."""

import datetime

import pytest

from addons.core import objects
from addons.sandbox import pki
from addons.sandbox.api import ref
from tests.support import fleet
from tests.support.waiting import eventually

SOON = datetime.datetime.now(datetime.UTC).replace(microsecond=0) + datetime.timedelta(days=9)
A, B = pki.ca_pem("A"), pki.ca_pem("B", SOON)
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
