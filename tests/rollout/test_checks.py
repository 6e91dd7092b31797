"""How a check judges a Cluster, or an object of a workload cluster."""

import pytest

from addons.api.rollouts import RolloutSpec
from addons.core import objects, readiness
from addons.core.inspection import WorkloadCheck
from addons.core.snapshot import Snapshot
from addons.rollout import checks
from addons.runtime.checks import lacks
from tests.support import fleet

EARLY, LATE = "2026-01-01T00:00:00Z", "2026-01-01T00:05:00Z"
STALE = "is for another generation"


def condition(type_, status="True", **more):
    return {"type": type_, "status": status, "lastTransitionTime": EARLY} | more


def healthy(api_version, kind, spec, *counts, **status):
    metadata = {"name": "a", "uid": "u", "generation": 2, "resourceVersion": "7"}
    status |= dict.fromkeys(counts, 3) | {"observedGeneration": 2}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec, "status": status}


def changed(obj, patch):
    if not isinstance(patch, dict) or not isinstance(obj, dict):
        return patch
    merged = obj | {key: changed(obj.get(key), value) for key, value in patch.items()}
    return {key: value for key, value in merged.items() if value is not None}


def status(**fields):
    return {"status": fields}


AVAILABLE, FINISHED = condition("Available"), condition("Progressing", reason="NewReplicaSetAvailable")
PODS = ("replicas", "updatedReplicas", "readyReplicas", "availableReplicas")
NODES = ("desiredNumberScheduled", "currentNumberScheduled", "updatedNumberScheduled")
DEPLOYMENT = healthy(
    "apps/v1",
    "Deployment",
    {"replicas": 3, "progressDeadlineSeconds": 600},
    *PODS,
    conditions=[AVAILABLE, FINISHED],
)
DAEMON_SET = healthy("apps/v1", "DaemonSet", {}, *NODES, "numberReady", "numberAvailable")
STATEFUL_SET = healthy(
    "apps/v1",
    "StatefulSet",
    {"replicas": 3},
    *PODS,
    "currentReplicas",
    currentRevision="a",
    updateRevision="a",
)
JOB = healthy("batch/v1", "Job", {}, conditions=[condition("Complete")], startTime=EARLY)
WIDGET = healthy(
    "example.com/v1", "Widget", {"password": "hunter2"}, conditions=[condition("Ready")], phase="Up"
)
UPDATING = status(updatedReplicas=1, currentReplicas=2, updateRevision="b")
ON_DELETE = {"spec": {"updateStrategy": {"type": "OnDelete"}}}
NAMES_READY = "self.status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')"


def partition(number):
    return {"spec": {"updateStrategy": {"rollingUpdate": {"partition": number}}}}


def check_of(obj, **fields):
    return WorkloadCheck(obj["apiVersion"], obj["kind"], **fields)


def lack(obj, **fields):
    return next((each.text for each in lacks(check_of(obj, **fields), obj)), "")


@pytest.mark.parametrize(
    ("obj", "patch", "expected"),
    [
        *((each, {}, "") for each in (DEPLOYMENT, DAEMON_SET, STATEFUL_SET, JOB)),
        (DEPLOYMENT, {"metadata": {"generation": 3}}, f"its status {STALE}"),
        (DEPLOYMENT, {"metadata": {"deletionTimestamp": LATE}}, "it is being deleted"),
        (DEPLOYMENT, {"status": None}, "0 of 3 Pods are created"),
        (DEPLOYMENT, status(replicas=4, updatedReplicas=1), "1 of 3 Pods are updated"),
        (DEPLOYMENT, status(replicas=4), "it still has 4 Pods, and wants 3"),
        (DEPLOYMENT, status(readyReplicas=2), "2 of 3 Pods are ready"),
        (DEPLOYMENT, status(availableReplicas=None), "0 of 3 Pods are available"),
        (DEPLOYMENT, status(conditions=[FINISHED]), "Available is absent"),
        (DEPLOYMENT, status(conditions=[AVAILABLE]), "its rollout has not finished"),
        (DEPLOYMENT, status(conditions=[AVAILABLE]) | {"spec": {"progressDeadlineSeconds": 2**31 - 1}}, ""),
        (
            DEPLOYMENT,
            status(conditions=[AVAILABLE, FINISHED | {"reason": "ReplicaSetUpdated"}]),
            "its rollout has not finished",
        ),
        (
            DEPLOYMENT,
            status(
                conditions=[AVAILABLE, condition("Progressing", "False", reason="ProgressDeadlineExceeded")]
            ),
            "its rollout has stalled",
        ),
        (DEPLOYMENT, {"spec": {"replicas": 0}} | status(**dict.fromkeys(PODS)), ""),
        (DAEMON_SET, status(observedGeneration=None), "its controller has not seen it"),
        (DAEMON_SET, status(currentNumberScheduled=2), "2 of 3 Pods are scheduled"),
        (DAEMON_SET, status(updatedNumberScheduled=2), "2 of 3 Pods are updated"),
        (DAEMON_SET, status(numberReady=2), "2 of 3 Pods are ready"),
        (DAEMON_SET, status(numberAvailable=2), "2 of 3 Pods are available"),
        (STATEFUL_SET, status(readyReplicas=2), "2 of 3 Pods are ready"),
        (STATEFUL_SET, status(replicas=4), "it still has 4 Pods, and wants 3"),
        (STATEFUL_SET, status(currentReplicas=2), "2 of 3 Pods are updated"),
        (STATEFUL_SET, UPDATING, "its rollout has not finished"),
        (STATEFUL_SET, UPDATING | partition(0), "1 of 3 Pods are updated"),
        (STATEFUL_SET, UPDATING | partition(2), ""),
        (STATEFUL_SET, UPDATING | ON_DELETE, "1 of 3 Pods are updated"),
        (STATEFUL_SET, status(currentReplicas=None, updateRevision="b") | ON_DELETE, ""),
        (JOB, status(conditions=None, active=1), "it has not completed"),
        (JOB, status(conditions=[condition("Suspended")]), "it has not completed"),
        (JOB, status(conditions=[condition("Complete", "False")]), "it has not completed"),
        (JOB, status(conditions=[condition("Failed")]), "it has failed"),
        (WIDGET, {}, "the check needs a condition or an expr"),
        (DEPLOYMENT, {"apiVersion": "example.com/v1"}, "the check needs a condition or an expr"),
    ],
)
def test_with_no_condition(obj, patch, expected):
    assert lack(changed(obj, patch)) == expected


@pytest.mark.parametrize("asked", [{"condition": "Available"}, {"expr": "true"}])
def test_a_deployment_whose_new_pod_never_starts_fails_whatever_is_asked(asked):
    assert lack(DEPLOYMENT, **asked) == ""
    assert (
        lack(changed(DEPLOYMENT, status(replicas=4, updatedReplicas=1)), **asked) == "1 of 3 Pods are updated"
    )


def test_a_count_that_is_no_number_is_not_repeated():
    with pytest.raises(TypeError, match=r"^readyReplicas is not a number$"):
        lack(changed(DEPLOYMENT, status(readyReplicas="hunter2")))


@pytest.mark.parametrize(
    ("expr", "patch", "expected"),
    [
        ("self.status.phase == 'Up'", {}, ""),
        ("self.status.phase == 'Down'", {}, "expr is false"),
        ("self.status.phase == 'Up'", status(observedGeneration=1), f"its status {STALE}"),
        ("self.status.phase == 'Up'", status(conditions=[condition("Ready", observedGeneration=1)]), ""),
        (NAMES_READY, {}, ""),
        (NAMES_READY, status(conditions=[condition("Ready", observedGeneration=1)]), f"Ready {STALE}"),
        ("self.status.phase == 'Up'", {"status": None}, "expr fails: column 5: no such key 'status'"),
        ("self.spec.password", {}, "expr must give true or false"),
        ("1", {}, "expr must give true or false"),
        ("self.spec[self.spec.password]", {}, "expr fails: column 10: no such key"),
        ("int(self.spec.password) > 0", {}, "expr fails: column 4: cannot convert to int"),
        (
            "self.spec.all.all(a, self.spec.all.all(b, true))",
            {"spec": {"all": [0] * 1000}},
            "expr fails: takes more than 100,000 steps",
        ),
    ],
)
def test_an_expr(expr, patch, expected):
    assert lack(changed(WIDGET, patch), expr=expr) == expected


def test_a_condition_and_an_expr_must_both_hold():
    assert lack(WIDGET, condition="Ready", expr="false") == "expr is false"
    assert lack(WIDGET, condition="Synced", expr="true") == "Synced is absent"


RECOVERED = status(conditions=[condition("Ready", lastTransitionTime=LATE)])
REWRITTEN = {"metadata": {"resourceVersion": "8"}}


def written(time):
    return {"metadata": {"managedFields": [{"time": LATE}, {"subresource": "status", "time": time}]}}


@pytest.mark.parametrize(
    ("obj", "asked", "patch", "differ"),
    [
        (WIDGET, {"condition": "Ready"}, RECOVERED, True),
        (WIDGET, {"expr": NAMES_READY}, RECOVERED, True),
        (WIDGET, {"expr": "self.status.phase == 'Up'"}, RECOVERED, False),
        (WIDGET, {"condition": "Ready"}, {"metadata": {"uid": "recreated"}}, True),
        (WIDGET, {"condition": "Ready"}, REWRITTEN | written(LATE), False),
        (
            WIDGET,
            {"condition": "Ready"},
            status(conditions=[AVAILABLE, condition("Ready", message="x")]),
            False,
        ),
        (changed(DAEMON_SET, written(EARLY)), {}, written(LATE), True),
        (changed(DAEMON_SET, written(EARLY)), {}, {"metadata": {"generation": 3}}, True),
        (changed(DAEMON_SET, written(EARLY)), {}, REWRITTEN, False),
        (DAEMON_SET, {}, REWRITTEN, True),
    ],
)
def test_transitions(obj, asked, patch, differ):
    types = check_of(obj, **asked).condition_types
    assert (readiness.transitions(obj, types) != readiness.transitions(changed(obj, patch), types)) == differ


def cluster_health(reported):
    cluster = objects.with_metadata(fleet.cluster("c", "ns"), generation=2) | {"status": reported}
    wanted = checks.of(RolloutSpec({"checks": [{"cluster": {"condition": "Available"}}]}))
    return checks.health(wanted, objects.key(cluster), None, Snapshot([cluster]))


def only(*arguments, **more):
    return {"conditions": [condition("Available", *arguments, **more)]}


@pytest.mark.parametrize(
    ("reported", "expected"),
    [
        (only(), ""),
        (only(observedGeneration=2) | {"observedGeneration": 2}, ""),
        ({"v1beta2": only()}, ""),
        ({"deprecated": {"v1beta1": only()}}, ""),
        ({"deprecated": {"v1beta1": only()}} | only("False"), "is False"),
        ({"v1beta2": only("False", reason="NoNodes")} | only(), "is False (NoNodes)"),
        (only(observedGeneration=1), STALE),
        (only(observedGeneration=1) | {"deprecated": {"v1beta1": only()}}, STALE),
        ({"deprecated": {"v1beta1": only()}, "observedGeneration": 1}, STALE),
        (only("Unknown"), "is Unknown"),
        ({}, "is absent"),
    ],
)
def test_a_cluster_check(reported, expected):
    assert cluster_health(reported).cause == (expected and f"the Cluster's condition Available {expected}")


def test_only_a_checked_condition_of_the_cluster_makes_a_transition():
    first = cluster_health(only())
    assert cluster_health({"conditions": [condition("Other", "False"), AVAILABLE]}) == first
    assert cluster_health(only(lastTransitionTime=LATE)).transitions != first.transitions


def workload(kind="Pod", api_version="v1", **more):
    return {"workload": {"apiVersion": api_version, "kind": kind} | more}


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        (workload(condition="Ready") | {"addons": ["dns"]}, None),
        (workload(expr="has(self.status)"), None),
        (workload("Job", "batch/v1"), None),
        (workload(expr="self."), "workload.expr: does not compile: column 6"),
        (workload(expr="status.ok"), "workload.expr: does not compile: column 1: unknown variable 'status'"),
        (workload(condition="Ready") | {"addons": ["dsn"]}, "addons[0]: dsn is not in spec.addons"),
    ],
)
def test_problems(entry, expected):
    found = [str(each) for each in checks.problems(RolloutSpec({"addons": ["dns"], "checks": [entry]}))]
    assert [each.startswith(f"spec.checks[0].{expected}") for each in found] == [True] * bool(expected), found


def test_addons_narrow_a_check():
    every, some = checks.of(RolloutSpec({"checks": [workload(), workload() | {"addons": ["dns"]}]}))
    assert [each.covers(name) for each in (every, some) for name in ("dns", "cni")] == [
        True,
        True,
        True,
        False,
    ]
