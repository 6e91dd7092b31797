"""The controller publishes its settings, and the commands answer by them or say that they cannot tell."""

import json

import pytest

from addons.sandbox.api import ref
from tests.support import carvel, fleet, offline, paths
from tests.support.plane import Plane
from tests.support.waiting import consistently, eventually

KIND = ("addons.internal/v1alpha1", "AddonController")
RBAC = "rbac.authorization.k8s.io"
SKIPS_TLS = fleet.settings(dangerousSkipTLSVerify="registry.corp")


@pytest.fixture(scope="module")
def installing():
    with Plane(garbage_collector=False) as plane:
        plane.install_crds(*paths.CARVEL_CRDS)
        with plane.components("install"):
            yield plane


@pytest.fixture
def plane(installing):
    yield installing
    installing.api.request("DELETE", installing.api.collection_path(*KIND))


def addons(plane, *arguments, kubeconfig=None):
    return offline.addons(*arguments, "--kubeconfig", kubeconfig or plane.kubeconfig)


def reader(plane, namespace, name, groups):
    """Someone with rights in one namespace alone."""
    rules = [{"apiGroups": groups, "resources": ["*"], "verbs": ["*"]}]
    plane.api.create(ref("v1", "ServiceAccount", name, namespace))
    plane.api.create(ref(f"{RBAC}/v1", "Role", name, namespace) | {"rules": rules})
    subjects = [{"kind": "ServiceAccount", "name": name, "namespace": namespace}]
    binding = {"roleRef": {"apiGroup": RBAC, "kind": "Role", "name": name}, "subjects": subjects}
    plane.api.create(ref(f"{RBAC}/v1", "RoleBinding", name, namespace) | binding)
    user = f"system:serviceaccount:{namespace}:{name}"
    eventually(lambda: plane.allows("list", "secrets", user=user, namespace=namespace))
    assert not plane.allows("create", "addoncontrollers", group="addons.internal", user=user)
    return plane.kubeconfig_for(plane.service_account_token(namespace, name), namespace=namespace)


def test_an_upgrade_of_the_package_is_never_called_safe(plane, api, namespace, start_controller, manifest):
    controller = start_controller(plane, "--install-packages=kc")
    cluster, config = fleet.settled_pair(api, namespace, spec=carvel.spec("0.53.0"))
    plain, _ = fleet.settled_pair(api, namespace, "plain")
    stored = eventually(lambda: api.find(ref(*KIND, "fleet")))
    assert stored["settings"] == {"installPackages": ["kc"]}

    def diff(*objects, flags=(), **login):
        return addons(
            plane, "diff", "-n", namespace, *([manifest(*objects)] if objects else []), *flags, **login
        )

    upgrade = fleet.config_for(cluster, carvel.spec("0.54.0"))
    done = diff(upgrade)
    assert (done.returncode, "+ 0.54.0" in done.stdout) == (1, True)
    assert (diff().returncode, diff(upgrade, flags=["--install-packages="]).returncode) == (0, 0)

    team = reader(plane, namespace, "team", ["*"])
    done = diff(upgrade, kubeconfig=team)
    assert (done.returncode, "you may not list AddonControllers" in done.stdout) == (2, True)
    assert diff(upgrade, flags=["--install-packages=kc"], kubeconfig=team).returncode == 1
    assert diff(fleet.config_for(plain), kubeconfig=team).returncode == 0
    assert diff(fleet.config_for(plain, fleet.deployment(concurrency=9)), kubeconfig=team).returncode == 1

    blind = reader(plane, namespace, "blind", ["", "cluster.x-k8s.io", "run.tanzu.vmware.com"])
    with plane.components("user-roles"):
        assert diff(upgrade, kubeconfig=team).returncode == 1
        done = diff(upgrade, kubeconfig=blind)
        assert (done.returncode, "you may not list PackageInstalls" in done.stdout) == (2, True)
        assert diff(fleet.config_for(plain), kubeconfig=blind).returncode == 0
        assert addons(plane, "status", "--wait", kubeconfig=blind).returncode == 0

    api.patch(stored, {"settings": {"installPackages": None}})
    eventually(lambda: api.get(stored)["settings"] == stored["settings"])
    api.delete(stored)
    eventually(lambda: api.find(stored))
    controller.kill()
    mark = plane.mark()
    controller = start_controller(plane, "--install-packages=kc")
    consistently(lambda: not mark.writes(resource="addoncontrollers"), 0.3)

    # As under an older controller, which publishes nothing.
    controller.kill()
    api.delete(stored)
    assert (diff().returncode, diff(upgrade).returncode) == (0, 2)
    api.patch(config, {"spec": {"install": None}})
    assert diff().returncode == 2


def test_each_shard_has_its_own(plane, api, new_namespace, start_controller):
    honouring, dropping = new_namespace(), new_namespace()
    start_controller(plane, f"--namespace={honouring}", "--honor-skip-tls-verify")
    start_controller(plane, f"--namespace={dropping}")
    clusters = [fleet.settled_pair(api, each, spec=SKIPS_TLS)[0] for each in (honouring, dropping)]
    assert ["registry.corp" in fleet.text(api, each) for each in clusters] == [True, False]
    eventually(lambda: len(api.list(*KIND)) == 2)
    assert addons(plane, "diff", "-A").returncode == 0
    assert "2 ready, 0 not ready, 0 drifted" in addons(plane, "status", "-A").stdout
    assert "dangerousSkipTLSVerify: registry.corp" in addons(plane, "explain", f"{honouring}/one").stdout
    assert addons(plane, "diff", "-A", "--no-honor-skip-tls-verify").returncode == 1

    team = {"kubeconfig": reader(plane, honouring, "team", ["*"])}
    done = addons(plane, "diff", **team)
    assert (done.returncode, "cannot tell whether values would change" in done.stdout) == (2, True)
    (row,) = json.loads(addons(plane, "status", "-ojson", **team).stdout)["items"]
    assert (row["ready"], row["reason"], row["drift"]) == (False, "CannotTell", "unknown")
    assert "cannot tell" in addons(plane, "explain", "one", **team).stdout
    assert addons(plane, "diff", "--honor-skip-tls-verify", **team).returncode == 0
