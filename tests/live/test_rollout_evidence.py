"""A change goes on only if it was tried, and no accident makes a failure disappear."""

import contextlib
import json

import pytest

from addons.core import objects
from addons.sandbox.api import ApiError, ref
from tests.support import carvel, fleet, paths, staging, templated
from tests.support.controller import Controller
from tests.support.plane import Plane
from tests.support.staging import AVAILABLE, CANARY, EVERYONE, REST, Stage
from tests.support.waiting import consistently, eventually

A = "addons.internal/"
FIRST = fleet.settings(httpProxy="http://first:3128")
MISTYPED = CANARY | {"clusterSelector": {"matchLabels": {"ring": "cnaary"}}}
# Long enough for a permit that should not be given to be used.
MOMENT = 0.5


class Running(contextlib.ExitStack):
    """One plane and one controller for all these tests."""

    def start(self):
        self.controller = self.enter_context(Controller(self.plane, "--install-packages=kc")).wait_ready()

    def restart(self):
        assert "Traceback" not in self.controller.output()
        self.controller.kill()
        self.start()


@pytest.fixture(scope="module")
def running():
    with Running() as running:
        running.plane = running.enter_context(Plane(garbage_collector=False))
        running.plane.install_crds(*paths.CARVEL_CRDS, paths.CRDS)
        running.enter_context(running.plane.components("install"))
        running.start()
        yield running
        assert "Traceback" not in running.controller.output()


@pytest.fixture
def plane(running):
    return running.plane


@pytest.fixture
def stage(api, namespace):
    return Stage(api, namespace, FIRST)


def is_bad(api, install):
    secret = fleet.secret(install.asked_for(), objects.namespace(install.install))
    return "//bad" in fleet.text_in(api.get(secret))


@pytest.fixture
def installing(api, namespace):
    """A stage with installs, which fail for a proxy whose name starts with `bad`."""
    with carvel.running(api, namespace, fails=lambda each: is_bad(api, each)):
        yield installed_stage(api, namespace)


def installed_stage(api, namespace):
    stage = Stage(api, namespace, carvel.spec() | FIRST)
    for cluster in stage.clusters:
        api.create(carvel.kubeconfig_of(cluster))
    for cluster in stage.clusters:
        stage.wait_until_installed(cluster)
    return stage


def halt(stage, **spec):
    stage.govern(**spec).set_proxy("bad")
    stage.becomes("Halted", "/canary failed")
    return stage


def revisions(api, cluster):
    found = api.list("v1", "Secret", objects.namespace(cluster), labels=A + "revision-of")
    return [each for each in found if objects.owners(each)[0]["name"] == objects.name(cluster)]


def any_has(api, clusters, text):
    """Their values may be gone."""
    secrets = (api.find(fleet.secret_of(each)) for each in clusters)
    return any(each and text in fleet.text_in(each) for each in secrets)


def runs(stage):
    return json.loads(objects.annotations(stage.api.get(stage.rollout))[A + "state"])["runs"]


def delete(api, obj):
    api.delete(obj)
    eventually(lambda: not api.find(obj))


def held(stage, cluster, saying):
    eventually(lambda: saying in stage.wait_for(cluster, "Held"))


def test_a_halt_outlives_its_rollout_and_an_override(api, installing):
    stage = halt(installing)
    untouched = [api.get(fleet.secret_of(each)) for each in stage.rest]

    def is_halted_under(name):
        stage.rollout = ref(*staging.ROLLOUT, name)
        eventually(lambda: runs(stage)["kapp-controller"]["halted"])
        stage.becomes("Halted", "/canary failed")
        assert [api.get(each) for each in untouched] == untouched

    def named(prefix):
        return staging.rollout(prefix + stage.namespace, labels=stage.labels)

    # Another sorts earlier. Then it is renamed, to one that sorts later.
    original, earlier = stage.rollout, api.create(named("a-"))
    is_halted_under(objects.name(earlier))
    eventually(lambda: "3 belong to others" in fleet.condition(api.get(original))["message"])
    renamed = api.create(named("z-"))
    delete(api, original)
    delete(api, earlier)
    is_halted_under(objects.name(renamed))

    # `kubectl replace` drops the annotations and the finalizer.
    version = api.get(renamed)["metadata"]["resourceVersion"]
    api.request("PUT", api.path(renamed), objects.with_metadata(named("z-"), resourceVersion=version))
    is_halted_under(objects.name(renamed))

    delete(api, renamed)
    held(stage, stage.rest[0], "was deleted. Revert the change, create another rollout, or annotate")
    is_halted_under(objects.name(api.create(named(""))))

    # With the canary overridden, an unrelated edit does not carry the value on.
    api.create(fleet.profile(f"own-{stage.namespace}", FIRST, labels={"ring": "canary"}, priority=1))
    stage.reaches("bad")
    stage.edit(fleet.deployment(concurrency=77))
    stage.reaches("concurrency: 77", "canary")
    stage.becomes("Halted", "wave rest is left with rejected revisions")
    assert stage.having("bad") == []
    held(stage, stage.rest[0], "rejected")


def test_a_failure_outlives_immediate_and_then_its_canary(api, installing):
    stage = halt(installing)
    for value, clusters in (("immediate", 0), (None, 1)):
        stage.annotate(stage.canary, A + "rollout", value)
        eventually(lambda n=clusters: api.get(stage.rollout)["status"]["waves"][0]["clusters"] == n)
    halted = runs(stage)["kapp-controller"]["last_halt"]
    stage.annotate(stage.rollout, A + "resume", "")
    eventually(lambda: runs(stage)["kapp-controller"]["last_halt"] > halted)
    stage.becomes("Halted", "/canary failed")
    assert stage.having("bad") == ["canary"]

    delete(api, stage.canary)
    stage.canary = api.patch(stage.rest.pop(0), {"metadata": {"labels": {"ring": "canary"}}})
    stage.edit(fleet.deployment(concurrency=77))
    stage.stays("bad", seconds=3 * MOMENT)
    stage.becomes("Halted")
    held(stage, stage.canary, "rejected")


def test_a_halt_outlives_every_secret_and_a_new_cluster_is_denied_the_failed_value(api, installing):
    stage = halt(installing)
    new = stage.join("new")
    held(stage, new, "it has a value that failed on another cluster")
    api.request("DELETE", api.collection_path("v1", "Secret", stage.namespace))
    for cluster in stage.clusters:
        api.create(carvel.kubeconfig_of(cluster))
    eventually(lambda: "bad" in fleet.text(api, stage.canary))
    consistently(lambda: not any_has(api, [*stage.rest, new], "bad"), 2 * MOMENT)
    stage.becomes("Halted")
    held(stage, stage.rest[0], "wave rest")
    stage.annotate(new, A + "rollout", "immediate")
    eventually(lambda: "bad" in fleet.text(api, new))


def test_neither_a_mistyped_selector_nor_lost_secrets_get_a_change_past_the_canary(api, stage):
    api.create(staging.rollout(stage.namespace, labels=stage.labels, waves=[MISTYPED, REST]))
    stage.becomes("NoCanary", "Wave canary selects no cluster")
    assert stage.ready["status"] == "False"
    stage.set_proxy("second")
    stage.becomes("NoCanary", "approve the change as untried")
    stage.stays("second", seconds=MOMENT)
    stage.approve("NoCanary")
    stage.reaches("second", *EVERYONE)
    stage.becomes("NoCanary", "Wave canary selects no cluster")

    api.patch(stage.rollout, {"spec": {"waves": [CANARY | {"soak": "1h"}, REST]}})
    stage.becomes("Complete")
    stage.set_proxy("third")
    stage.reaches("third", "canary")
    for each in revisions(api, stage.canary):
        api.delete(each)
    eventually(lambda: revisions(api, stage.canary))
    stage.stays("third", "canary", seconds=2 * MOMENT)
    stage.becomes("Progressing", "it soaks until")

    # None of these Clusters is Available. That does not make them new once their Secrets are gone.
    api.request("DELETE", api.collection_path("v1", "Secret", stage.namespace))
    eventually(lambda: "third" in fleet.text(api, stage.canary))
    consistently(lambda: not any_has(api, stage.rest, "third"), 2 * MOMENT)


def test_an_untried_value_goes_to_one_cluster_first_and_different_ones_go_side_by_side(api, namespace):
    stage = Stage(api, namespace, others="abc").govern(checks=[AVAILABLE], paused=True)
    for cluster, site in zip(stage.rest, ("east", "east", "west"), strict=True):
        stage.annotate(cluster, fleet.T + "tkg-http-proxy", f"http://{site}:3128")
    eventually(lambda: api.get(stage.rollout)["status"]["waves"][1]["pending"] == 3)
    api.patch(stage.rollout, {"spec": {"paused": False}})
    stage.reaches("west", "c")
    [first] = eventually(lambda: stage.having("east"))
    stage.stays("east", first, seconds=MOMENT)
    stage.set_available(stage.rest["ab".index(first)], True)
    stage.reaches("east", "a", "b")


def test_first_values_are_staged_unless_the_cluster_is_new_and_have_nothing_to_go_back_to(api, stage):
    for cluster in stage.clusters:
        stage.set_available(cluster, True)
    new = stage.join("new")
    healthy = {"cluster": {"condition": "Healthy"}}
    stage.govern(checks=[healthy], timeout="1s", onFailure="Rollback")
    api.create(templated.profile(f"app-{stage.namespace}", {"size": 1}, labels=stage.labels))
    eventually(lambda: templated.values(api, new) == {"size": 1})
    message = stage.becomes("Halted", "/canary (it has nothing to go back to, and is left running revision")
    assert message.startswith("app: ")
    assert templated.values(api, stage.canary) == {"size": 1}
    assert not any(api.find(templated.secret_of(each)) for each in stage.rest)


def test_a_break_between_two_looks_starts_stable_for_again(stage):
    stage.set_available(stage.canary, True)
    stage.govern(checks=[AVAILABLE], stableFor="2s").set_proxy("second")
    stage.reaches("second", "canary")
    stage.stays("second", "canary", seconds=MOMENT)
    stage.set_available(stage.canary, False, since="2026-01-01T00:00:01Z")
    stage.set_available(stage.canary, True, since="2026-01-01T00:00:02Z")
    stage.stays("second", "canary", seconds=2)
    stage.reaches("second", *EVERYONE)


def test_it_is_rolled_back_only_when_the_return_is_installed(api, namespace):
    with carvel.running(api, namespace):
        stage = installed_stage(api, namespace).govern(onFailure="Rollback")
    stage.set_proxy("bad")
    install = carvel.Carvel(api, stage.canary)
    eventually(lambda: is_bad(api, install))
    install.run(carvel.FAILED)
    eventually(lambda: not is_bad(api, install))
    stage.becomes("Halted", "/canary (waiting for kapp-controller to apply")
    consistently(lambda: stage.ready["reason"] == "Halted", MOMENT)
    install.run()
    stage.becomes("RolledBack")


def test_what_was_only_written_needs_approval_and_what_is_held_is_not_complete(api, stage):
    stage.annotate(stage.rest[0], A + "rollout", "skip")
    stage.govern(requireProof=True).set_proxy("second")
    stage.becomes("AwaitingApproval", "only written")
    canary = api.get(stage.rollout)["status"]["waves"][0]
    assert (canary["written"], canary["proven"], stage.having("second")) == (1, 0, ["canary"])
    stage.approve()
    stage.becomes("ClustersHeld", "/a (it is skipped)")

    api.create(templated.profile(f"app-{stage.namespace}", {}, labels={"no": "cluster"}))
    api.patch(stage.rollout, {"spec": {"addons": ["app"]}})
    stage.annotate(stage.rest[0], A + "rollout", None)
    stage.becomes("ClustersHeld", "/a (it no longer selects the Cluster")
    assert stage.having("second") == ["canary", "b"]


def test_bad_fixes_all_go_to_the_cluster_that_has_failed(installing):
    stage = installing.govern(waves=[REST | {"maxUpdating": 1}])
    reached = set()
    for host in ("bad0", "bad1", "bad2", "bad3"):
        stage.set_proxy(host)
        [name] = eventually(lambda host=host: stage.having(host))
        cluster = stage.clusters[EVERYONE.index(name)]
        revision = objects.annotations(stage.api.get(fleet.secret_of(cluster)))[A + "revision"]
        stage.becomes("Halted", f"revision {revision} failed")
        reached |= set(stage.having("bad"))
    assert len(reached) == 1
    stage.set_proxy("good")
    stage.reaches("good", *EVERYONE)


@contextlib.contextmanager
def refusing(api, namespace, expression):
    """The writes of Secrets for which this is true."""
    rule = {
        "apiGroups": [""],
        "apiVersions": ["v1"],
        "operations": ["CREATE", "UPDATE"],
        "resources": ["secrets"],
    }
    policy = {
        "matchConstraints": {
            "resourceRules": [rule],
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": namespace}},
        },
        "validations": [{"expression": f"!(object.metadata.name == 'probe' || {expression})"}],
    }
    binding = {"policyName": namespace, "validationActions": ["Deny"]}

    def is_in_force():
        try:
            api.create(fleet.secret("probe", namespace), dry_run=True)
        except ApiError as error:
            return "denied request" in error.message

    with contextlib.ExitStack() as made:
        for kind, spec in (
            ("ValidatingAdmissionPolicy", policy),
            ("ValidatingAdmissionPolicyBinding", binding),
        ):
            obj = ref("admissionregistration.k8s.io/v1", kind, namespace) | {"spec": spec}
            made.callback(api.delete, api.create(obj))
        eventually(is_in_force)
        yield


def test_clusters_whose_writes_are_refused_fail_at_the_timeout(api, stage):
    api.patch(stage.rest[0], {"metadata": {"labels": {"ring": "canary"}}})
    stage.govern(waves=[CANARY | {"maxUpdating": 2}, REST], timeout="1m")
    revision = "request.operation == 'CREATE' && object.metadata.name.startsWith('canary-')"
    values = f"object.metadata.name == '{objects.name(fleet.secret_of(stage.rest[0]))}'"
    with refusing(api, stage.namespace, f"{revision} || {values}"):
        stage.set_proxy("second")
        # Once the canary has timed out, the other would get no turn.
        eventually(lambda: api.get(stage.rollout)["status"]["waves"][0]["updating"])
        api.patch(stage.rollout, {"spec": {"timeout": "1s"}})
        stage.becomes("Halted", "/canary failed: timed out")
        stage.becomes("Halted", "/a failed: timed out: its values are not written yet")
        assert stage.having("second") == []
    api.patch(stage.rollout, {"spec": {"timeout": "1m"}})
    stage.annotate(stage.rollout, A + "resume", "")
    stage.reaches("second", *EVERYONE)


def test_a_cluster_that_cannot_even_record_its_change_fails_at_the_timeout(api, namespace):
    stage = Stage(api, namespace, FIRST, others=()).govern(timeout="1s")
    with refusing(api, namespace, "object.metadata.name.startsWith('canary-')"):
        stage.set_proxy("second")
        stage.becomes("Halted", "/canary failed: timed out")


def test_what_deleted_profiles_leave_is_undone_released_and_pruned_after_a_restart(
    api, running, new_namespace
):
    stages = [Stage(api, new_namespace(), FIRST, others=()) for _ in range(3)]
    at_once, later, released = stages
    labels = {"ring": "canary"}
    app = api.create(templated.profile(f"app-{later.namespace}", {"size": 1}, labels=labels))

    def has(stage, proxy, size):
        return stage.having(proxy) and templated.values(api, stage.canary) == {"size": size}

    def undo(stage):
        stage.annotate(stage.rollout, A + "undo", "app,kapp-controller")
        eventually(lambda: has(stage, "first", 1))

    def holders():
        """By addon, the rollout that the latest record names."""
        records = [
            (objects.labels(each)[A + "revision-of"], json.loads(objects.annotations(each)[A + "record"]))
            for each in revisions(api, released.canary)
        ]
        records.sort(key=lambda each: each[1]["sequence"])
        return {addon: objects.dig(record, "gate", "rollout") for addon, record in records}

    eventually(lambda: all(has(each, "first", 1) for each in stages))
    for stage in stages:
        api.create(staging.rollout(stage.namespace, labels=stage.labels))
    for stage in stages:
        stage.becomes("Complete")
    for stage in stages:
        stage.set_proxy("second")
    api.patch(app, {"spec": {"template": {"values": {"size": 2}}}})
    eventually(lambda: all(has(each, "second", 2) for each in stages))
    for stage in stages:
        stage.becomes("Complete")
    for profile in (app, *(each.profile for each in stages)):
        api.delete(profile)
    eventually(lambda: not (api.list(*fleet.CONFIG) or api.list(*templated.CONFIG)))

    undo(at_once)
    running.restart()
    undo(later)
    assert holders() == dict.fromkeys(("app", "kapp-controller"), released.namespace)
    delete(api, released.rollout)
    assert not any(holders().values())

    # With the last trace of an addon, its closed run goes. The garbage collector would delete the Secrets.
    eventually(lambda: not runs(later)["app"].get("open"))
    for stage in stages:
        api.delete(stage.canary)
        api.request("DELETE", api.collection_path("v1", "Secret", stage.namespace))
    eventually(lambda: "app" not in runs(later))
