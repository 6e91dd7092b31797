import json
import os
import pty
import subprocess

import pytest
import yaml

from addons.sandbox import pki
from tests.support import cli, fleet, offline, templated
from tests.support.fleet import T

CA = pki.ca_pem("Corp Root")
CLUSTER = fleet.cluster("one", labels={"site": "dc1"}, annotations={T + "tkg-http-proxy": "old:hunter2@a:1"})


def explained(path):
    outputs = [
        offline.addons("explain", "one", "-f", path, *form).stdout
        for form in ([], ["-o", "json"], ["-oyaml"])
    ]
    assert not any("hunter2" in text or CA.splitlines()[1] in text for text in outputs)
    assert yaml.safe_load(outputs[2]) == json.loads(outputs[1])
    [report] = json.loads(outputs[1])["items"]
    return report, {each["field"]: each for each in report["values"]}, outputs[0]


def test_which_config_won_and_what_each_value_overrode(manifest):
    spec = {
        "kappController": {"deployment": {"concurrency": 8}, "config": {"httpProxy": "http://me:hunter2@b:2"}}
    }
    winner = fleet.config("mine", spec=spec | fleet.ca_source(), labels={fleet.CLUSTER_LABEL: "one"})
    path = manifest(CLUSTER, winner, fleet.config_for(CLUSTER), fleet.secret("corp-ca", data={"ca.crt": CA}))
    report, values, text = explained(path)
    assert [(each["name"], each["verdict"]) for each in report["candidates"]] == [
        ("mine", "won"),
        ("one-kapp-controller-package", "lost: its link is weaker"),
    ]
    assert report["decision"]["action"] == "INIT"
    assert values["concurrency"]["overrode"] == [{"value": 4, "source": "the default"}]
    assert values["httpProxy"]["value"] == "http://***@b:2"
    assert values["httpProxy"]["overrode"] == [
        {"value": "***@a:1", "source": f"Cluster fleet/one metadata.annotations[{T}tkg-http-proxy]"}
    ]
    assert values["caCerts"]["value"][0].startswith("CN=Corp Root, expires ")
    assert values["caCerts"]["source"].startswith("Secret corp-ca, by KappControllerConfig fleet/mine")
    assert "mine won (it has the label cluster.x-k8s.io/cluster-name)" in text


def test_values_are_traced_through_profiles(manifest):
    low = fleet.profile("low", {"namespace": "low", **fleet.settings(httpProxy="low:hunter2@c:3")})
    high = fleet.profile("high", fleet.settings(httpProxy="high:1"), priority=1)
    _, values, _ = explained(manifest(CLUSTER, low, high))
    assert values["namespace"]["source"] == "KappControllerProfile low"
    assert values["httpProxy"]["source"] == "KappControllerProfile high"
    assert [each["value"] for each in values["httpProxy"]["overrode"]] == ["***@c:3", "***@a:1"]


def test_failures_and_absences_are_explained(manifest):
    assert (
        "corp-ca does not exist"
        in explained(manifest(CLUSTER, fleet.config_for(CLUSTER, fleet.ca_source())))[0]["errors"][0]
    )
    elsewhere = fleet.profile("p", {}, labels={"site": "dc2"})
    assert "none claims this Cluster" in explained(manifest(CLUSTER, elsewhere))[2]
    report, _, text = explained(manifest(CLUSTER))
    assert (report["addon"], report["config"], "fleet/one has no addon" in text) == (None, None, True)
    for others, name, message in [
        ([], "two", "there is no Cluster two"),
        ([fleet.cluster("one", "b")], "one", "b/one, fleet/one"),
    ]:
        done = offline.addons("explain", name, "-f", manifest(CLUSTER, *others))
        assert done.returncode == 2
        assert message in done.stderr


def test_a_profile_that_enabled_if_leaves_out_is_listed(manifest):
    off = templated.profile("off", {"v": "off"}, priority=1)
    off["spec"]["enabledIf"] = "cluster.metadata.name == 'two'"
    for others in ([], [templated.profile("base", {"v": "base"})]):
        report, _, text = explained(manifest(CLUSTER, off, *others))
        assert [each["used"] for each in report["profiles"]] == [False, *(True for _ in others)]
        assert "off (priority 1): not used, because its enabledIf is false: cluster.metadata.name" in text
        assert "kapp-controller" not in text


def test_waiting_for_the_cluster_is_no_error(manifest):
    host = templated.cel("cluster.spec.controlPlaneEndpoint.host")
    in_condition = templated.profile("p", {})
    in_condition["spec"]["enabledIf"] = f"{host['$cel']} != ''"
    for profile in (templated.profile("p", {"host": host}), in_condition):
        report, _, text = explained(manifest(CLUSTER, profile))
        assert (report["errors"], len(report["awaited"])) == ([], 1)
        assert text.splitlines()[1] == "Waiting for the Cluster" and "Errors" not in text


def test_what_is_missing_can_be_stubbed(manifest):
    path = manifest(CLUSTER, fleet.config_for(CLUSTER, fleet.ca_source()))
    [report] = json.loads(offline.addons("explain", "one", "-f", path, "--stub-missing", "-ojson").stdout)[
        "items"
    ]
    assert report["values"] and not report["errors"] and "is stubbed" in report["warnings"][0]
    assert "--stub-missing needs -f" in offline.addons("explain", "one", "--stub-missing").stderr


def test_explain_and_render_agree_on_a_name_that_is_too_long(manifest):
    cluster = fleet.cluster("c" * 230)
    path = manifest(cluster, fleet.config("mine", ownerReferences=[fleet.owner(cluster)]))
    report = json.loads(offline.addons("explain", "c" * 230, "-f", path, "-ojson").stdout)["items"][0]
    [error] = report["errors"]
    assert ("name is too long" in error, report["values"]) == (True, [])
    assert error in offline.addons("render", path).stderr


def test_a_paused_cluster_shows_the_values_that_it_waits_with(manifest):
    paused = fleet.config_for(CLUSTER, fleet.deployment(concurrency=8), annotations={fleet.PAUSED: ""})
    report, values, _ = explained(manifest(CLUSTER, paused))
    assert (report["changes"], values["concurrency"]["value"]) == ([], 8)


def test_a_node_label_is_not_taken_for_a_field(manifest):
    spec = {"nodeSelector": {"tolerations": "x", "coreDNSIP": "y"}}
    _, values, _ = explained(manifest(CLUSTER, fleet.config_for(CLUSTER, spec)))
    assert (len(values["tolerations"]["value"]), values["coreDNSIP"]["value"]) == (5, "100.64.0.10")


def test_topology_and_installs_are_explained(manifest):
    variables = [{"name": "proxy", "value": {"httpProxy": "topology:1"}}]
    spec = {"sources": {"topology": True}, "install": {"package": "kc", "version": "1.0.0"}}
    cluster = CLUSTER | {"spec": CLUSTER["spec"] | {"topology": {"variables": variables}}}
    report, values, _ = explained(manifest(cluster, fleet.config_for(cluster, spec)))
    assert values["httpProxy"]["source"] == "Cluster fleet/one spec.topology.variables"
    assert report["conditions"][1]["reason"] == "NotAllowed"


def test_a_crash_is_trouble_and_not_an_answer(manifest, monkeypatch):
    monkeypatch.setattr("addons.report.explain.of_cluster", None)
    assert offline.addons("explain", "one", "-f", manifest(CLUSTER)).returncode == 2


@pytest.mark.parametrize(("no_color", "start"), [("", b"\x1b[1m"), ("1", b"")])
def test_colour_only_on_a_terminal_and_never_from_users_text(manifest, no_color, start):
    path = manifest(CLUSTER, fleet.config_for(CLUSTER, {"namespace": "\x1b[2Jx\nErrors"}))
    assert "\x1b" not in explained(path)[2]
    ours, theirs = pty.openpty()
    environment = cli.environment({"TERM": "xterm", "NO_COLOR": no_color})
    with subprocess.Popen([*cli.COMMAND, "explain", "one", "-f", path], stdout=theirs, env=environment):
        assert os.read(ours, 4096).startswith(start + b"Cluster fleet/one")
    os.close(ours)
    os.close(theirs)
