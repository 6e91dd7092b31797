"""Metrics, logs and alert rules, and that no credential reaches any of them."""

import json
import re

import pytest

from addons.core import objects
from addons.sandbox import pki
from addons.sandbox.api import ApiError, ref
from tests.support import batches, fleet, manifests, paths, staging, templated
from tests.support.waiting import eventually

pytestmark = pytest.mark.flavours("ours")

CONTROLLER_RUNTIME = {
    "controller_runtime_active_workers": {"controller"},
    "controller_runtime_max_concurrent_reconciles": {"controller"},
    "controller_runtime_reconcile_errors_total": {"controller"},
    "controller_runtime_reconcile_panics_total": {"controller"},
    "controller_runtime_reconcile_time_seconds_bucket": {"controller", "le"},
    "controller_runtime_reconcile_total": {"controller", "result"},
    "controller_runtime_terminal_reconcile_errors_total": {"controller"},
    "leader_election_master_status": {"name"},
    "rest_client_requests_total": {"code", "host", "method"},
    "workqueue_adds_total": {"controller", "name"},
    "workqueue_depth": {"controller", "name"},
    "workqueue_longest_running_processor_seconds": {"controller", "name"},
    "workqueue_queue_duration_seconds_bucket": {"controller", "name", "le"},
    "workqueue_retries_total": {"controller", "name"},
    "workqueue_unfinished_work_seconds": {"controller", "name"},
    "workqueue_work_duration_seconds_bucket": {"controller", "name", "le"},
}
PASSWORD = "hunter2-is-secret"


def test_metrics_are_those_that_dashboards_alerts_and_the_manual_name(
    plane, api, namespace, start_controller
):
    election = (
        "--leader-elect",
        "--leader-elect-id=metrics",
        f"--leader-elect-namespace={manifests.NAMESPACE}",
    )
    controller = start_controller(plane, *election)
    cluster, _ = fleet.settled_pair(api, namespace, spec=fleet.settings(caCerts=pki.ca_pem("corp")))
    eventually(lambda: controller.metric("addons_configs", reason="Rendered") == 1)
    served = {sample.name: set(sample.labels) for sample in controller.samples()}
    assert {name: served.get(name) for name in CONTROLLER_RUNTIME} == CONTROLLER_RUNTIME

    manual = "".join((paths.ROOT / "docs" / page).read_text() for page in ("operations.md", "monitoring.md"))
    (rules,) = (obj for obj in manifests.added_by("alerts") if obj["kind"] == "PrometheusRule")
    for rule in rules["spec"]["groups"][0]["rules"]:
        (name,) = re.findall(r"(\w+)\{", rule["expr"])
        labels = set(re.findall(r"\w+", "".join(re.findall(r"by (\(.*?\))", rule["expr"]))))
        assert name == "up" or labels <= served[name], rule["alert"]
        assert name == "up" or served[name] & {"addon", "rollout"} <= labels, rule["alert"]
        assert set(re.findall(r"\$labels\.(\w+)", rule["annotations"]["summary"])) == labels, rule["alert"]
        assert f"`{rule['alert']}`" in manual
    reasons = {sample.labels["reason"] for sample in controller.samples() if sample.name == "addons_configs"}
    for word in reasons | {name for name in served if name.startswith("addons_")}:
        assert f"`{word}`" in manual

    def series():
        # The requests are counted by status code, of which there are only so many.
        return {(s.name, *s.labels.items()) for s in controller.samples() if not s.name.startswith("rest_")}

    before = series()
    batches.create(api, namespace, 5)
    api.create(fleet.config("orphan", namespace))
    api.delete(fleet.secret_of(cluster))
    eventually(lambda: controller.metric("addons_configs", reason="Rendered") == 6)
    eventually(lambda: controller.metric("addons_configs", reason="NoCluster") == 1)
    eventually(lambda: controller.metric("addons_repairs_total") == 1)
    assert series() == before


def test_series_are_named_only_while_a_profile_or_a_rollout_has_the_name(
    plane, api, namespace, start_controller
):
    controller = start_controller(plane)

    def names(label):
        return {each.labels.get(label) for each in controller.samples()} - {None, "", "kapp-controller"}

    def rendered(addon):
        return controller.metric("addons_configs", addon=addon, reason="Rendered")

    cluster = api.create(fleet.cluster("one", namespace))
    configs = [api.create(templated.config_of(cluster, each, values={"a": 1})) for each in ("app", "x", "y")]
    eventually(lambda: rendered("") == 3)
    assert names("addon") == set()

    # It selects no Cluster, so the name must come and go without a reconcile.
    profile = api.create(templated.profile(namespace, {}, labels={"no": "cluster"}))
    eventually(lambda: (rendered("app"), rendered("")) == (1, 2))
    rollout = api.create(staging.rollout(namespace, waves=[staging.REST]))
    eventually(lambda: controller.metric("addons_rollouts", rollout=namespace, addon="app") == 1)
    assert (names("addon"), names("rollout")) == ({"app"}, {namespace})

    api.delete(rollout)
    api.delete(profile)
    eventually(lambda: names("addon") == names("rollout") == set())
    assert rendered("") == 3
    for config in configs:
        api.delete(config)
    eventually(lambda: rendered("") == 0)


def test_json_logs_have_a_line_for_each_change_with_both_ports_off(plane, api, namespace, start_controller):
    pair = fleet.create_pair(api, namespace)
    flags = ("--log-format=json", "--metrics-bind-addr=0", "--health-addr=0")
    controller = start_controller(plane, *flags, wait=False)
    batches.wait_rendered(api, namespace, 1)
    batches.edit_lands(api, pair, 7)
    assert controller.stop() == 0
    lines = [json.loads(line) for line in controller.output().splitlines()]
    # Its settings are published beside the first reconcile, in either order.
    (published,) = (line for line in lines if line.get("controller") == "addoncontroller")
    lines.remove(published)
    messages = ["starting", "caches have synced", "reconciled", "reconciled", "stopped"]
    assert [(line["level"], line["msg"]) for line in lines] == [("info", each) for each in messages]
    assert [(line["object"], line["decision"], line["changes"].split()[0]) for line in lines[-3:-1]] == [
        (f"{namespace}/one-kapp-controller-package", "INIT", "create"),
        (f"{namespace}/one-kapp-controller-package", "UPDATE", "patch"),
    ]


def test_a_policy_that_quotes_the_secret_leaks_nothing(api, namespace, controller, cleanup):
    def through(host):
        return fleet.settings(httpProxy=f"http://me:{PASSWORD}@{host}.example.com")

    cluster, config = fleet.settled_pair(api, namespace, spec=through("old"))
    secret, group = api.get(fleet.secret_of(cluster)), "admissionregistration.k8s.io/v1"
    rule = {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["UPDATE"], "resources": ["secrets"]}
    policy = {
        "matchConstraints": {
            "resourceRules": [rule],
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": namespace}},
        },
        "validations": [{"expression": "false", "messageExpression": "'saw ' + object.data['values.yaml']"}],
    }
    binding = {"policyName": namespace, "validationActions": ["Deny"]}
    for kind, spec in (("ValidatingAdmissionPolicy", policy), ("ValidatingAdmissionPolicyBinding", binding)):
        cleanup.callback(api.delete, api.create(ref(group, kind, namespace) | {"spec": spec}))

    def refusal():
        try:
            api.request("PUT", api.path(secret), secret, query={"dryRun": "All"})
        except ApiError as error:
            return error.message

    assert secret["data"]["values.yaml"][40:] in eventually(refusal)
    api.patch(config, {"spec": through("new")})
    message = fleet.wait_for_reason(api, config, "WriteFailed")
    assert f"ValidatingAdmissionPolicy '{namespace}'" in message and "saw" not in message
    events = eventually(lambda: fleet.events(api, config, "WriteFailed"))
    eventually(lambda: f"{namespace}/{objects.name(config)} error=" in controller.output())
    said = json.dumps([api.get(config)["status"], events, controller.output(), controller.samples()])
    assert PASSWORD not in said
    assert secret["data"]["values.yaml"][60:100] not in said
