"""A chart's life on a real API server, with a stand-in for Flux."""

import pytest
import yaml

from addons.core import objects
from addons.sandbox import flux
from addons.sandbox.api import ApiError, ref
from tests.support import audit, carvel, fleet, kstatus, offline, paths
from tests.support.templated import config_of, profile
from tests.support.waiting import consistently, eventually

CHART = {"repository": "https://charts.example", "name": "demo", "secretRef": {"name": "login"}}
DIGEST = f"sha256:{'1' * 64}"
UP = {"type": "Available", "status": "True", "reason": "Up", "lastTransitionTime": "2026-01-01T00:00:00Z"}
RECONCILES = "controller_runtime_reconcile_total"


def test_the_life_of_a_chart(new_plane, start_controller, tmp_path):
    plane = new_plane(garbage_collector=False)
    api, namespace, since_start = plane.api, plane.new_namespace(), audit.Mark(plane)
    controller = start_controller(plane)
    cluster = api.create(fleet.cluster("one", namespace, finalizers=["example.com/hold"]))
    config, release = config_of(cluster), ref(*flux.RELEASE, "one-app", namespace)
    played = flux.Flux(api, {"1.0.0": DIGEST, "1.1.0": DIGEST}, lambda _, values: values["v"] != "bad")

    def edit(**template):
        api.patch(its_profile, {"spec": {"template": template}})

    def installed(reason, *, playing=True):
        def probe():
            if playing:
                played.step()
            found = fleet.condition(api.get(config), "Installed")
            assert found and found["reason"] == reason, found
            return found["message"]

        return eventually(probe, 60)

    def command(*arguments):
        return offline.addons(*arguments, "--kubeconfig", plane.kubeconfig, "-n", namespace)

    # With no chart, nothing of Flux's is asked for.
    its_profile = api.create(profile("p", {"v": "good"}))
    fleet.wait_for_reason(api, config, "Rendered")
    assert not [each for each in since_start.requests() if each.resource and "fluxcd" in each.uri]

    with pytest.raises(ApiError, match="never both"):
        edit(install={"chart": CHART, "package": "kc"})
    assert "install" not in api.patch(config, {"spec": {"install": {"chart": CHART}}})["spec"]
    edit(install={"chart": CHART, "version": "1.0.0"})
    installed("MissingCRD", playing=False)

    # Somebody else's HelmRelease is left alone until it goes.
    plane.install_crds(paths.FLUX_CRDS[0])
    spec = {"interval": "1m", "suspend": True, "chartRef": {"kind": "HelmChart", "name": "theirs"}}
    foreign = api.create(release | {"spec": spec})
    plane.install_crds(*paths.FLUX_CRDS)
    installed("Conflict", playing=False)
    assert api.get(foreign) == foreign
    api.delete(foreign)
    installed("WaitingForCluster", playing=False)
    api.patch_status(cluster, {"conditions": [UP | {"message": ""}]})
    installed("InstallSucceeded")
    assert objects.owners(api.get(release)) == [fleet.owner(cluster)]
    assert api.get(config)["status"]["version"] == "1.0.0"
    assert controller.metric("addons_installs", reason="InstallSucceeded") == 1
    assert command("status", "--wait", "--for", "installed").returncode == 0

    # Flux's periodic reconcile costs no write, and no reconcile.
    eventually(lambda: kstatus.of(api.get(its_profile)) == "Current")
    quiet, before = audit.Mark(plane), controller.metric(RECONCILES, controller="addonconfig")
    played.resync()
    assert played.step() and played.step()
    consistently(lambda: controller.metric(RECONCILES, controller="addonconfig") == before > 0)
    assert not quiet.writes()

    for install, said in (({"version": "1.1.0"}, "+ 1.1.0"), ({"releaseName": "new"}, "state: Absent")):
        changed = profile("p", {"v": "good"}, install={"chart": CHART, "version": "1.0.0"} | install)
        (tmp_path / "new.yaml").write_text(yaml.safe_dump(changed))
        shown = command("diff", "-f", tmp_path / "new.yaml")
        assert shown.returncode and said in shown.stdout + shown.stderr

    edit(values={"v": "bad"})
    said = installed("InstallFailed")
    assert "UpgradeFailed" in said and "stand-in" not in said
    edit(
        values={"v": "good"}, install={"chart": {"repository": "oci://registry.example"}, "version": "1.1.0"}
    )
    installed("InstallSucceeded")
    eventually(lambda: api.list(flux.SOURCE_API, "OCIRepository")[0]["spec"]["ref"]["digest"] == DIGEST)

    # An uninstall waits for the addon that depends on it. The next install waits for a dependency.
    api.create(carvel.kubeconfig_of(cluster))
    user = api.create(profile("user", {}, addon="user", dependsOn=["app"]))
    fleet.wait_for_reason(api, config_of(cluster, "user"), "Rendered")
    gone = api.get(its_profile)
    gone["spec"]["template"]["state"] = "Absent"
    (tmp_path / "new.yaml").write_text(yaml.safe_dump(gone))
    assert "app would be UNINSTALLED from 1" in command("diff", "-f", tmp_path / "new.yaml").stdout
    edit(state="Absent")
    eventually(lambda: "waits for user" in fleet.condition(api.get(config))["message"])
    assert "waits for user" in command("explain", "one").stdout
    api.patch(user, {"spec": {"template": {"state": "Absent"}}})
    installed("Uninstalled")
    assert not played.running and command("status", "--wait", "--for", "installed").returncode == 0
    api.patch(user, {"spec": {"template": {"state": None}}})
    edit(state=None)
    eventually(lambda: "waits for app" in fleet.condition(api.get(config_of(cluster, "user")))["message"])
    installed("InstallSucceeded")
    fleet.wait_for_reason(api, config_of(cluster, "user"), "Rendered")

    # The garbage collector deletes the HelmRelease, which by then uninstalls nothing.
    api.delete(cluster)
    eventually(lambda: api.get(release)["spec"]["suspend"])
    api.patch(cluster, {"metadata": {"finalizers": None}})
    plane.start_controller_manager()
    kinds = ("HelmRepository", "HelmChart", "OCIRepository")
    eventually(lambda: not played.step() and not any(api.list(flux.SOURCE_API, each) for each in kinds), 60)
    assert not api.find(release) and played.running[objects.key(release)][0] == "1.1.0"
    assert len(since_start.writes(verb="delete", resource="helmreleases")) == 1
