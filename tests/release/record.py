"""Records what a commit stores, as testdata/release/COMMIT/stored.yaml.

    python -m tests.release.record COMMIT

It exports the commit and runs itself again there, so the controller, CRDs and harness are all that commit's.
"""

import os
import pathlib
import subprocess
import sys
import tempfile

import yaml

from addons.core import objects
from addons.sandbox.api import ref
from tests.support import carvel, fleet, paths, staging, templated
from tests.support.controller import Controller
from tests.support.plane import Plane
from tests.support.waiting import consistently, eventually

HEADER = "# What a real API server held once `run` had settled. Owners come before what they own.\n"
CLUSTER_SCOPED = (("v1", "Namespace"), templated.PROFILE, staging.ROLLOUT)
NAMESPACED = (fleet.CLUSTER, templated.CONFIG, ("v1", "Secret"), carvel.INSTALL, carvel.APP)
# Each names a namespace, a profile and a rollout. With it are its last wave, and where its run comes to rest.
SCENES = {
    "halted": (staging.REST, "Halted"),
    "awaiting": (staging.APPROVED, "AwaitingApproval"),
    "finished": (staging.REST, "Complete"),
}
AVAILABLE = {
    "type": "Available",
    "status": "True",
    "reason": "Available",
    "message": "",
    "lastTransitionTime": "2026-01-01T00:00:00Z",
}


def wait_for(api, rollout, reason):
    def has_it():
        ready = fleet.condition(api.get(rollout))
        assert ready["reason"] == reason, (objects.name(rollout), ready)
        return True

    eventually(has_it)


def play(api, name, last_wave, reason):
    """Install one image on three Clusters, and then roll out another."""
    # No two scenes share a value, so that none can lend its proof or its failure to another.
    first, second = f"{name}:1", f"{name}:2"
    labels, install = {"fleet": name}, {"package": "app", "version": "1.0.0"}
    api.create(ref("v1", "Namespace", name))
    clusters = [
        api.create(fleet.cluster(each, name, labels=labels | {"ring": each})) for each in staging.EVERYONE
    ]
    for cluster in clusters:
        api.patch_status(cluster, {"conditions": [AVAILABLE]})
        api.create(carvel.kubeconfig_of(cluster))
    api.create(templated.config_of(clusters[-1], values={"replicas": 3}))
    values = {"image": first, "replicas": 1, "cluster": templated.cel("cluster.metadata.name")}
    profile = api.create(templated.profile(name, values, labels=labels, install=install))

    def all_are_installed():
        configs = [api.get(templated.config_of(cluster)) for cluster in clusters]
        return all(fleet.condition(config, "Installed")["status"] == "True" for config in configs)

    def fails(each):
        asked_for = api.get(fleet.secret(each.asked_for(), name))
        return reason == "Halted" and fleet.values_in(asked_for)["image"] == second

    with carvel.running(api, name, fails):
        eventually(all_are_installed)
        rollout = api.create(staging.rollout(name, labels=labels, waves=[staging.CANARY, last_wave]))
        wait_for(api, rollout, "Complete")
        api.patch(profile, {"spec": {"template": {"values": {"image": second}}}})
        last = clusters[-1] if reason == "Complete" else clusters[0]
        eventually(lambda: templated.values(api, last)["image"] == second)
        wait_for(api, rollout, reason)


def stored(api):
    found = [obj for kind in CLUSTER_SCOPED for obj in api.list(*kind) if objects.name(obj) in SCENES]
    for kind in NAMESPACED:
        found += [obj for obj in api.list(*kind) if objects.namespace(obj) in SCENES]
    return found


def record(file):
    with Plane(garbage_collector=False) as plane:
        api = plane.api
        plane.install_crds(*paths.CARVEL_CRDS)
        with plane.components("install"), Controller(plane, "--install-packages=app") as controller:
            controller.wait_ready()
            for name, scene in SCENES.items():
                play(api, name, *scene)

            def at_rest():
                found = stored(api)
                return consistently(lambda: stored(api) == found, 5) and found

            found = eventually(at_rest, 60)
    file.parent.mkdir(exist_ok=True)
    file.write_text(HEADER + yaml.safe_dump_all(found, sort_keys=False, default_flow_style=None, width=110))


def record_in_an_export(commit):
    file = paths.ROOT / "testdata/release" / commit / "stored.yaml"
    if file.exists():
        sys.exit(f"{file} exists, and what a release stored does not change")
    archive = subprocess.check_output(["git", "archive", commit], cwd=paths.ROOT)
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
        environment = os.environ | {"PYTHONPATH": folder}
        subprocess.run([sys.executable, __file__, "--here", file], cwd=folder, env=environment, check=True)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--here", file]:
            record(pathlib.Path(file))
        case [commit]:
            record_in_an_export(commit)
        case _:
            sys.exit(__doc__)
