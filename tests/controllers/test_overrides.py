"""A team's config over the fleet's baseline."""

import json

import pytest
import yaml

from addons.core import objects
from addons.preview import forecast
from tests.support import fleet, offline

CLUSTER = fleet.cluster("one", spec={"controlPlaneEndpoint": {"host": "api.one.example", "port": 6443}})
CLUSTER["spec"]["clusterNetwork"] |= {
    "pods": {"cidrBlocks": ["10.1.0.0/16", "fd01::/48"]},
    "serviceDomain": "k8s.one",
}
OWN = "10.1.0.0/16,fd01::/48,100.64.0.0/13,api.one.example,.k8s.one,.svc,localhost,127.0.0.1,::1"
BASE = fleet.profile(
    "base",
    {
        "namespace": "base",
        "kappController": {"deployment": {"concurrency": 6, "apiPort": 1}, "config": {"httpProxy": "a:1"}},
    },
)


def rendered(manifest, spec, *others):
    done = offline.addons("render", "--values", manifest(CLUSTER, fleet.config_for(CLUSTER, spec), *others))
    assert done.returncode == 0, done.stderr
    return yaml.safe_load(done.stdout), done.stderr


def test_a_config_lies_over_the_profiles_and_a_default_counts_as_unset(manifest):
    spec = {"inheritProfiles": True, "namespace": "tkg-system", **fleet.deployment(concurrency=8)}
    values, warnings = rendered(manifest, spec, BASE)
    deployment = values["kappController"]["deployment"]
    assert (values["namespace"], deployment["concurrency"], deployment["apiPort"]) == ("base", 8, 1)
    assert (values["kappController"]["config"], warnings) == ({"httpProxy": "a:1"}, "")

    path = manifest(CLUSTER, fleet.config_for(CLUSTER, spec), BASE)
    traced = {
        each["field"]: each
        for each in json.loads(offline.addons("explain", "one", "-f", path, "-ojson").stdout)["items"][0][
            "values"
        ]
    }
    assert traced["concurrency"]["source"] == "KappControllerConfig fleet/one-kapp-controller-package"
    assert [each["value"] for each in traced["concurrency"]["overrode"]] == [6, 4]
    assert traced["httpProxy"]["source"] == traced["apiPort"]["source"] == "KappControllerProfile base"


def test_with_no_profile_inheriting_changes_nothing(manifest):
    spec = fleet.deployment(concurrency=0, tolerations=[]) | {"nodeSelector": {}}
    assert rendered(manifest, spec | {"inheritProfiles": True}) == rendered(manifest, spec)


@pytest.mark.parametrize(
    ("template", "spec", "hidden"),
    [
        (fleet.settings(httpsProxy="a:1"), {}, "proxy"),
        ({"sources": {"proxy": {"secretRef": {"name": "a"}}}}, {}, "proxy"),
        (fleet.ca_source(), fleet.settings(httpProxy="b:1"), "CA"),
        (fleet.settings(httpsProxy="a:1"), fleet.settings(httpsProxy="b:1"), None),
        (fleet.settings(httpProxy="a:1", httpsProxy="a:1"), fleet.settings(httpProxy="b:1"), "proxy"),
        (fleet.settings(httpProxy="a:1"), fleet.settings(httpProxy="b:1"), None),
        ({"namespace": "other"}, {}, None),
    ],
)
def test_a_config_must_say_so_to_go_without_the_profiles_proxy_or_ca(manifest, template, spec, hidden):
    base, alone = fleet.profile("base", template), rendered(manifest, spec)
    assert rendered(manifest, spec | {"inheritProfiles": False}, base) == alone
    done = offline.addons("render", "--values", manifest(CLUSTER, fleet.config_for(CLUSTER, spec), base))
    if hidden:
        assert (done.returncode, done.stdout) == (1, "")
        assert f"hides the {hidden} of KappControllerProfile base; set it to true" in done.stderr
    else:
        assert (yaml.safe_load(done.stdout), done.stderr) == alone


TOPOLOGY = {"topology": {"variables": [{"name": "proxy", "value": {"httpProxy": "a:1"}}]}}
FROM_TOPOLOGY = {"sources": {"topology": True}}


def annotated(proxy):
    return objects.with_annotations(CLUSTER, {fleet.T + "tkg-http-proxy": proxy})


@pytest.mark.parametrize(
    ("cluster", "templates", "spec", "reason"),
    [
        (CLUSTER | {"spec": CLUSTER["spec"] | TOPOLOGY}, [FROM_TOPOLOGY], {}, "InvalidInput"),
        (CLUSTER | {"spec": CLUSTER["spec"] | TOPOLOGY}, [FROM_TOPOLOGY], FROM_TOPOLOGY, "Rendered"),
        (CLUSTER, [FROM_TOPOLOGY], {}, "Rendered"),
        (annotated("other:1"), [fleet.settings(httpProxy="a:1")], {}, "InvalidInput"),
        (annotated("a:1"), [fleet.settings(httpProxy="a:1")], {}, "Rendered"),
        (CLUSTER, [fleet.settings(httpProxy="a:1"), fleet.settings(httpProxy="")], {}, "Rendered"),
    ],
)
def test_only_what_would_be_lost_counts(cluster, templates, spec, reason):
    layers = [fleet.profile(f"p{n}", each) for n, each in enumerate(templates)]
    world = offline.world(cluster, fleet.config_for(cluster, spec), *layers)
    assert [each.reason for each in forecast.forecast([offline.KAPP], world).configs] == [reason]


@pytest.mark.parametrize(("owned", "reason"), [(True, "Rendered"), (False, "InvalidInput")])
def test_beside_tanzu_the_cure_is_one_that_its_crd_allows(owned, reason):
    config = fleet.config_for(offline.stored(CLUSTER), owned=owned)
    world = offline.world(CLUSTER, config, BASE, offline.TANZU_CRD)
    [found] = forecast.forecast([offline.KAPP], world).configs
    assert found.reason == reason and "write the proxy in this config too" in found.result.message


@pytest.mark.parametrize(
    ("settings", "no_proxy"),
    [
        ({}, None),
        ({"noProxy": "a"}, "a"),
        ({"httpsProxy": "p:1"}, OWN),
        (
            {"httpProxy": "p:1", "noProxy": "corp.example, .svc"},
            "corp.example,.svc," + OWN.replace(".svc,", ""),
        ),
    ],
)
def test_the_clusters_own_addresses_bypass_a_proxy(manifest, settings, no_proxy):
    values, _ = rendered(manifest, fleet.settings(**settings) | {"sources": {"clusterNoProxy": True}})
    assert values["kappController"].get("config", {}).get("noProxy") == no_proxy


def test_carvels_package_needs_its_format(manifest):
    install = {"install": {"package": "kapp-controller.carvel.dev", "version": "0.53.0"}}
    assert "set spec.format to Carvel" in rendered(manifest, install)[1]
    assert "spec.format" not in rendered(manifest, install | {"format": "Carvel"})[1]
