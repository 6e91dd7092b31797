"""The control plane that the demo and the other tests stand on."""

import concurrent.futures
import datetime
import os
import pathlib
import signal
import socket
import subprocess
import sys

import pytest
from cryptography import x509

from addons.core import objects
from addons.core.problems import UserError
from addons.sandbox import binaries, controlplane, pki, ports, processes
from addons.sandbox.api import ApiError, Client, ref
from tests.support.plane import Plane
from tests.support.waiting import eventually

pytestmark = pytest.mark.flavours("ours")

PARENT = """
import time
from addons.sandbox import controlplane, processes
with processes.unwinding_on_signals(), controlplane.ControlPlane() as plane:
    print(plane.folder, *(child.pid for child in plane.children.values()), flush=True)
    time.sleep(600)
"""
LIGHT_PARENT = """
import time
from addons.sandbox import processes
child = processes.Child(["sh", "-c", "sleep 600 & echo $$; wait"])
time.sleep(600)
"""


def living(groups):
    """The members of these process groups, zombies aside."""
    found = []
    for stat in pathlib.Path("/proc").glob("[0-9]*/stat"):
        try:
            state, _, group = stat.read_text().rpartition(")")[2].split()[:3]
        except OSError:
            continue
        if group in groups and state != "Z":
            found.append(stat.parent.name)
    return found


def start_parent(cleanup, script):
    parent = subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True)
    cleanup.enter_context(parent)
    cleanup.callback(parent.kill)
    return parent, parent.stdout.readline().split()


def program(folder, name, script="exit 0"):
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / name
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


@pytest.mark.parametrize("name", ["SIGTERM", "SIGINT", "SIGHUP", "SIGKILL"])
def test_children_and_their_children_end_with_the_parent(cleanup, name):
    parent, groups = start_parent(cleanup, LIGHT_PARENT)
    assert living(groups)
    parent.send_signal(signal.Signals[name])
    eventually(lambda: not living(groups))


def test_a_terminated_plane_leaves_no_process_and_no_file(cleanup):
    parent, (folder, *groups) = start_parent(cleanup, PARENT)
    assert living(groups)
    parent.terminate()
    assert parent.wait(30) == 128 + signal.SIGTERM
    assert not pathlib.Path(folder).exists()
    eventually(lambda: not living(groups))


def test_stop_kills_a_child_that_ignores_sigterm(tmp_path):
    with processes.Child(["sh", "-c", "trap '' TERM; echo up; sleep 600"], tmp_path / "log") as child:
        child.wait_until(lambda: "up" in child.output())
        assert child.stop(grace=0.1) == -signal.SIGKILL


def test_a_program_that_dies_is_reported_with_its_log(tmp_path, monkeypatch):
    real = binaries.find(binaries.APISERVER, binaries.KUBECTL)
    for name, path in real.items():
        (tmp_path / name).symlink_to(path)
    program(tmp_path, binaries.ETCD, "echo no space left on device; exit 3")
    monkeypatch.setenv("KUBEBUILDER_ASSETS", str(tmp_path))
    plane = controlplane.ControlPlane()
    with pytest.raises(UserError, match=r"(?s)etcd exited with status 3.*no space left on device"), plane:
        pass
    assert not plane.folder.exists()


def test_a_plane_survives_taken_ports_and_a_restart(monkeypatch, cleanup):
    taken = cleanup.enter_context(socket.create_server((ports.HOST, 0))).getsockname()[1]
    # The first attempt loses etcd's port, and the second the API server's.
    offered = iter([taken, ports.free_port(), ports.free_port(), taken, ports.free_port(), ports.free_port()])
    monkeypatch.setattr(ports, "free_port", lambda: next(offered))
    plane = cleanup.enter_context(Plane(garbage_collector=False))
    assert next(offered, None) is None
    kept = plane.api.create(ref("v1", "ConfigMap", "kept", "default"))

    plane.stop_apiserver()
    with pytest.raises(ApiError, match="no answer"):
        plane.api.get(kept)
    plane.start_apiserver()

    assert plane.api.get(kept) == kept


def test_assets_come_before_the_path(tmp_path, monkeypatch):
    expected = {
        "etcd": program(tmp_path / "assets", "etcd"),
        "kubectl": program(tmp_path / "path", "kubectl"),
    }
    program(tmp_path / "path", "etcd")
    monkeypatch.setenv("KUBEBUILDER_ASSETS", str(tmp_path / "assets"))
    monkeypatch.setenv("PATH", str(tmp_path / "path"))
    assert binaries.find("etcd", "kubectl") == expected


@pytest.fixture
def installer(tmp_path, monkeypatch):
    """An empty machine, whose download step is a shell script that gets the prefix as $3."""
    monkeypatch.delenv("KUBEBUILDER_ASSETS", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    path = os.environ["PATH"]
    monkeypatch.setenv("PATH", str(tmp_path / "nothing"))

    def use(ending):
        script = f'PATH="{path}"; echo run >>"{tmp_path}/runs"; mkdir -p "$3/bin"; : >"$3/bin/etcd"; {ending}'
        monkeypatch.setattr(sys, "executable", str(program(tmp_path, "python", script)))
        return tmp_path / "runs"

    return use


def test_a_broken_install_is_reported_and_done_again(installer):
    installer("exit 1")
    with pytest.raises(UserError, match=r"cannot install etcd: .*KUBEBUILDER_ASSETS"):
        binaries.find("etcd")
    runs = installer("exit 0")
    assert binaries.find("etcd")["etcd"].exists()
    assert runs.read_text().count("run") == 2


def test_two_at_once_install_once(installer):
    runs = installer("sleep 0.3")
    with concurrent.futures.ThreadPoolExecutor() as pool:
        first, second = pool.map(binaries.find, ["etcd", "etcd"])
    assert first == second
    assert runs.read_text().count("run") == 1


@pytest.mark.parametrize("year", [2001, 2060])
def test_a_ca_has_the_chosen_name_and_expiry(year):
    expires = datetime.datetime(year, 2, 3, tzinfo=datetime.UTC)
    certificate = x509.load_pem_x509_certificate(pki.ca_pem("Example Root", expires).encode())
    assert (certificate.subject.rfc4514_string(), certificate.not_valid_after_utc) == (
        "CN=Example Root",
        expires,
    )


def test_the_client_takes_a_cluster_through_its_life(api, namespace):
    cluster = {**ref("cluster.x-k8s.io/v1beta2", "Cluster", "one", namespace), "spec": {"a": 1, "b": 2}}
    api.apply(cluster)
    api.patch(cluster, {"spec": {"a": None}})
    api.patch_status(cluster, {"phase": "Provisioned"})

    (listed,) = api.list("cluster.x-k8s.io/v1beta1", "Cluster", namespace)
    assert (listed["spec"], listed["status"]) == ({"b": 2}, {"phase": "Provisioned"})
    with pytest.raises(ApiError, match="already exists") as refusal:
        api.create(cluster)
    assert refusal.value.code == 409
    api.delete(cluster)
    assert api.find(cluster) is None


def test_warnings_reach_the_client(api, namespace):
    api.create({**ref("v1", "ConfigMap", "one", namespace), "date": {}})
    assert api.warnings == ['unknown field "date"']


def test_an_impersonated_user_has_only_its_own_rights(api, namespace):
    with pytest.raises(ApiError, match='User "tenant" cannot list'):
        api.impersonating("tenant").list("v1", "Secret", namespace)
    assert api.impersonating("tenant", "team", "system:masters").list("v1", "Secret", namespace) == []


def test_owners_are_guarded_and_orphans_collected(plane, api, namespace):
    owner = api.create(ref("cluster.x-k8s.io/v1beta2", "Cluster", "owner", namespace))
    link = {**objects.pick(owner, ["apiVersion", "kind"]), **objects.pick(owner["metadata"], ["name", "uid"])}
    secret = ref("v1", "Secret", "owned", namespace)
    controller = Client(plane.server, plane.authority.pem, plane.controller_token)
    with pytest.raises(ApiError, match="cannot set blockOwnerDeletion"):
        controller.create(
            objects.with_metadata(secret, ownerReferences=[{**link, "blockOwnerDeletion": True}])
        )
    controller.create(objects.with_metadata(secret, ownerReferences=[link]))

    api.delete(owner)

    eventually(lambda: api.find(secret) is None)
