"""Where planning raises, nothing may go on saying "ready" or "safe"."""

import json
import os

import pytest

from addons.sources import topology
from addons.tenancy import cloner, wire
from tests.support import fleet, offline, trees
from tests.support.waiting import eventually

pytestmark = pytest.mark.flavours("ours")

# No known input gets this far, so a label sets off a bug: in the Cluster's view, or in a config's reconcile.
BUGS = """
from addons.core import decision, objects
from addons.sources import topology

def break_on_label(module, name, position):
    whole = getattr(module, name)
    def broken(*arguments, **options):
        if objects.labels(arguments[position]).get("break") == name:
            raise TypeError
        return whole(*arguments, **options)
    setattr(module, name, broken)

break_on_label(topology, "relevant_variables", 0)
break_on_label(decision, "step", 1)
"""


def bug(*_):
    raise TypeError


def test_ready_is_withdrawn_until_there_is_a_plan_again(plane, api, namespace, start_controller, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(BUGS)
    path = os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")]))
    controller = start_controller(plane, env={"PYTHONPATH": path})
    cluster, config = fleet.settled_pair(api, namespace)
    for obj, where, cause in (
        (cluster, "relevant_variables", f"Cluster {namespace}/one: cannot be read"),
        (config, "step", "an internal error"),
    ):
        mark = plane.mark()
        api.patch(obj, {"metadata": {"labels": {"break": where}}})
        assert fleet.wait_for_reason(api, config, "PlanFailed").startswith(cause)
        assert fleet.condition(api.get(config))["status"] == "Unknown"
        eventually(lambda c=cause: any(c in e["message"] for e in fleet.events(api, config, "PlanFailed")))
        eventually(lambda: controller.metric("addons_configs", reason="Rendered") == 0)
        assert controller.metric("addons_drifted_objects", controller="kappcontrollerconfig") == 1
        api.patch(obj, {"metadata": {"labels": {"break": None}}})
        fleet.wait_for_reason(api, config, "Rendered")
        eventually(lambda m=mark: len(m.writes(subresource="status", code=200)) == 2)
    assert not fleet.events(api, config, "Repaired")


@pytest.fixture
def diff(plane, namespace):
    def run(*files):
        done = offline.addons("diff", *files, "-n", namespace, "-ojson", "--kubeconfig", plane.kubeconfig)
        return done.returncode, " ".join(json.loads(done.stdout)["unknown"])

    return run


def test_diff_does_not_call_an_unreadable_cluster_safe(
    api, namespace, controller, diff, manifest, monkeypatch
):
    cluster, _ = fleet.settled_pair(api, namespace)
    edit = manifest(fleet.config_for(cluster, fleet.deployment(concurrency=9)))
    assert (diff(), diff(edit)) == ((0, ""), (1, ""))
    monkeypatch.setattr(topology, "relevant_variables", bug)
    for status, unknown in (diff(), diff(edit)):
        assert (status, f"Cluster {namespace}/one: cannot be read" in unknown) == (2, True)


def test_diff_does_not_call_an_unplanned_copy_safe(
    api, namespace, new_namespace, controller, diff, manifest, monkeypatch
):
    child = new_namespace(labels={wire.TEMPLATE_LABEL: namespace})
    api.create(fleet.config_for(api.create(fleet.cluster("one", child)), fleet.ca_source()))
    monkeypatch.setattr(cloner, "clone", bug)
    status, unknown = diff(manifest(trees.source("corp-ca", namespace)))
    assert (status, f"Secret {child}/corp-ca: cannot be planned" in unknown) == (2, True)
