"""Every rule of tenancy, met as tenants with no cluster-wide rights meet it, through the real webhooks."""

import contextlib
import itertools

import pytest
import yaml

from addons.core import objects
from addons.sandbox.api import ApiError, ref
from tests.support import docs, fleet, manifests, trees
from tests.support.trees import CREATED_BY, FINALIZER, FROM, PARENT, PROPAGATE, RBAC, TEMPLATE, TYPE, A
from tests.support.waiting import consistently, eventually

MORE_KINDS = {"Service": "services", "ServiceAccount": "serviceaccounts"}
CONFIG = {
    "labelKeys": ["team", "*/*"],
    "annotationKeys": ["contact"],
    "subNamespaceLabelKeys": ["team", "stage", "*/*"],
    "subNamespaceAnnotationKeys": ["note"],
    "namingPolicies": [
        {"root": "^org-(?P<unit>[a-z]+)", "match": "^${unit}-"},
        {"root": "^broken-", "match": "("},
    ],
    "watches": yaml.safe_load(trees.SHIPPED_CONFIG.read_text())["watches"]
    + [{"version": "v1", "kind": kind} for kind in MORE_KINDS],
}
numbers = itertools.count(1)


def unique(prefix):
    return f"{prefix}-t{next(numbers)}"


def cluster_role(name, *rules):
    listed = [
        {"apiGroups": [group], "resources": [*kinds], "verbs": [*verbs]} for group, kinds, verbs in rules
    ]
    return ref(f"{RBAC}/v1", "ClusterRole", name) | {"rules": listed}


def rights():
    """The controller's on the further kinds; and a tenant's, which go as far as relabelling its namespace."""
    grant = trees.binding("more-kinds", "", "more-kinds", manifests.CONTROLLER_USER)
    return [
        cluster_role("more-kinds", ("", MORE_KINDS.values(), ["*"])),
        grant | {"kind": "ClusterRoleBinding"},
        cluster_role(
            "tenant",
            ("", ["secrets"], ["*"]),
            ("", ["namespaces", "namespaces/status"], ["get", "patch", "delete"]),
            (A[:-1], ["subnamespaces"], ["*"]),
        ),
    ]


@pytest.fixture(scope="module")
def _running(tmp_path_factory):
    config = trees.write_config(tmp_path_factory.mktemp("tenancy") / "config.yaml", **CONFIG)
    controllers = {}
    with contextlib.ExitStack() as stack:

        def on(plane):
            if plane not in controllers:
                for obj in rights():
                    stack.callback(plane.api.delete, plane.api.create(obj))
                controllers[plane] = stack.enter_context(trees.running(plane, config))
            return controllers[plane]

        yield on


@pytest.fixture(autouse=True)
def tenancy(_running, plane):
    controller = _running(plane)
    start = len(controller.output())
    yield controller
    print(log := controller.output()[start:])
    assert "Traceback" not in log


class Tenant:
    """A user with a root of their own, and rights that reach down from it."""

    def __init__(self, plane, prefix="root", labels=None, **metadata):
        self._plane = plane
        self.user, self.root = unique("user"), unique(prefix)
        self.api = plane.api.impersonating(self.user)
        plane.api.create(trees.namespace(self.root, {TYPE: "root"} | (labels or {}), **metadata))
        self.admit(self.root, annotations={PROPAGATE: "update"})

    def admit(self, namespace, **metadata):
        self._plane.api.create(trees.binding(self.user, namespace, "tenant", self.user, **metadata))
        self._wait_for_rights(namespace)

    def child(self, parent=None, spec=None):
        name = unique("child")
        self.api.create(trees.sub(name, parent or self.root, spec))
        self._wait_for_rights(name)
        return name

    def plain(self):
        """A namespace of theirs outside any tree."""
        name = objects.name(self._plane.api.create(trees.namespace(unique("plain"))))
        self.admit(name)
        return name

    def _wait_for_rights(self, namespace):
        eventually(lambda: self._plane.allows("get", "secrets", user=self.user, namespace=namespace))


@pytest.fixture
def tenant(plane):
    return Tenant(plane)


def denied(message):
    return pytest.raises(ApiError, match=f"admission webhook .* denied the request: .*{message}")


def relabel(api, name, labels):
    return api.patch(trees.namespace(name), {"metadata": {"labels": labels}})


def annotate(api, obj, annotations):
    return api.patch(obj, {"metadata": {"annotations": annotations}})


def labels(api, name):
    found = objects.labels(api.get(trees.namespace(name)))
    assert found.pop("kubernetes.io/metadata.name") == name
    return found


def data(api, namespace, name="shared"):
    secret = api.find(fleet.secret(name, namespace))
    return secret and {key: fleet.text_in(secret, key) for key in secret.get("data", {})}


def reaches(api, namespaces, wanted, name="shared"):
    eventually(lambda: all(data(api, namespace, name) == wanted for namespace in namespaces))


def caught_up(api, upstream, namespace):
    """Wait until the controller has dealt with every earlier change to a Secret."""
    name = unique("fence")
    api.create(trees.source(name, upstream))
    reaches(api, [namespace], {"key": "one"}, name)


def going(api, obj):
    found = api.find(obj)
    return not found or objects.is_deleting(found)


def new_template(api, **labels):
    return objects.name(api.create(trees.namespace(unique("template"), {TYPE: "template", **labels})))


def test_an_update_source_is_followed_exactly_down_every_level(api, tenant):
    child = tenant.child()
    below = [child, tenant.child(child), tenant.child()]
    tracking = {"argocd.argoproj.io/instance": "a", "app.kubernetes.io/name": "b"}
    source = tenant.api.create(
        trees.source(
            "shared",
            tenant.root,
            data={"a": "1", "b": "2"},
            labels={"kept": "yes", **tracking},
            annotations={"meta.helm.sh/release-name": "c"},
            finalizers=["example.com/hold"],
            ownerReferences=[fleet.owner(api.get(trees.namespace(tenant.root)))],
        )
    )
    reaches(api, below, {"a": "1", "b": "2"})
    deepest = api.get(fleet.secret("shared", below[1]))
    assert objects.labels(deepest) == {"kept": "yes", **CREATED_BY}
    assert objects.annotations(deepest) == {PROPAGATE: "update", FROM: child}
    assert (objects.owners(deepest), objects.finalizers(deepest)) == ([], [])
    assert [record["manager"] for record in deepest["metadata"]["managedFields"]] == ["accurate-controller"]

    changes = {"data": {"b": None}, "metadata": {"labels": {"kept": None}, "finalizers": None}}
    tenant.api.patch(source, changes)
    reaches(api, below, {"a": "1"})
    assert objects.labels(api.get(deepest)) == CREATED_BY

    tenant.api.delete(source)
    reaches(api, below, None)


def test_an_update_copy_is_put_back(api, tenant):
    child = tenant.child()
    tenant.api.create(trees.source("shared", tenant.root))
    copy = eventually(lambda: api.get(fleet.secret("shared", child)))
    for damage in (
        {"data": {"key": fleet.b64("mine"), "surplus": ""}},
        {"metadata": {"labels": None}},
        {"metadata": {"annotations": {PROPAGATE: None}}},
        {"immutable": True, "data": {"key": fleet.b64("mine")}},
    ):
        tenant.api.patch(copy, damage)
        eventually(lambda: content(api.get(copy)) == content(copy))
    tenant.api.delete(copy)
    reaches(api, [child], {"key": "one"})
    eventually(lambda: fleet.events(api, copy, "Repaired"))


def content(obj):
    return obj | {"metadata": objects.pick(obj["metadata"], ("labels", "annotations"))}


def test_a_create_copy_is_the_childs_own_until_it_is_deleted(api, tenant):
    edited, untouched = tenant.child(), tenant.child()
    source = tenant.api.create(trees.source("shared", tenant.root, "create"))
    reaches(api, [edited, untouched], {"key": "one"})

    tenant.api.patch(source, {"data": {"key": fleet.b64("two")}})
    tenant.api.patch(fleet.secret("shared", edited), {"data": {"key": fleet.b64("mine")}})
    caught_up(api, tenant.root, edited)
    assert (data(api, edited), data(api, untouched)) == ({"key": "mine"}, {"key": "one"})

    tenant.api.delete(fleet.secret("shared", edited))
    reaches(api, [edited], {"key": "two"})
    tenant.api.delete(source)
    caught_up(api, tenant.root, edited)
    assert (data(api, edited), data(api, untouched)) == ({"key": "two"}, {"key": "one"})


def test_unmarking_a_source_removes_its_copies(api, tenant):
    child = tenant.child()
    source = tenant.api.create(trees.source("shared", tenant.root))
    reaches(api, [child], {"key": "one"})
    annotate(tenant.api, source, {PROPAGATE: None})
    reaches(api, [child], None)


def test_what_is_not_a_copy_is_never_changed_or_deleted(api, tenant):
    has_own, opts_out = tenant.child(), tenant.child()
    own = tenant.api.create(trees.source("shared", has_own, data={"key": "mine"}))
    source = tenant.api.create(trees.source("shared", tenant.root))
    reaches(api, [opts_out], {"key": "one"})
    former = annotate(tenant.api, fleet.secret("shared", opts_out), {FROM: None})
    for obj in (own, former):
        assert eventually(lambda obj=obj: fleet.events(api, obj, "Conflict"))[0]["type"] == "Warning"

    tenant.api.patch(source, {"data": {"key": fleet.b64("two")}})
    tenant.api.delete(source)
    caught_up(api, tenant.root, opts_out)
    assert (api.get(own), api.get(former)) == (own, former)


def test_immutable_fields_are_changed_by_replacing_the_copy(api, tenant):
    child = tenant.child()
    frozen = trees.source("shared", tenant.root) | {"immutable": True}
    grant = trees.binding("readers", tenant.root, "view", "someone", annotations={PROPAGATE: "update"})
    # In the child already, as if the sources had been made again while nothing was running.
    marks = {"namespace": child, "annotations": {PROPAGATE: "create", FROM: tenant.root}}
    api.create(objects.with_metadata(frozen, **marks) | {"type": "example.com/old"})
    old_grant = api.create(trees.binding("readers", role="edit", user="someone", **marks))

    api.create(frozen), api.create(grant)

    eventually(lambda: api.get(fleet.secret("shared", child))["type"] == "Opaque")
    eventually(lambda: api.get(old_grant)["roleRef"]["name"] == "view")


def test_assigned_fields_are_neither_copied_nor_fought_over(plane, api, tenant):
    child = tenant.child()

    def make(api_version, kind, name, **fields):
        marked = objects.with_metadata(
            ref(api_version, kind, name, tenant.root), annotations={PROPAGATE: "update"}
        )
        source = api.create(marked | fields)
        return source, eventually(lambda: api.get(ref(api_version, kind, name, child)))

    ports = [{"name": "web", "port": 80}]
    exposed = {"type": "LoadBalancer", "externalTrafficPolicy": "Local", "ports": ports}
    service, its_copy = make("v1", "Service", "exposed", spec=exposed)
    headless = make("v1", "Service", "headless", spec={"clusterIP": "None", "ports": ports})[1]
    account = make("v1", "ServiceAccount", "robot", secrets=[{"name": "token"}])[1]
    quota = make("v1", "ResourceQuota", "limits", spec={"hard": {"pods": "3"}})[1]
    rules = [{"apiGroups": [""], "resources": ["pods"], "verbs": ["get"]}]
    role = make(f"{RBAC}/v1", "Role", "pod-reader", rules=rules)[1]

    assert its_copy["spec"]["clusterIP"] != service["spec"]["clusterIP"]
    assert its_copy["spec"]["ports"][0]["nodePort"] != service["spec"]["ports"][0]["nodePort"]
    assert (headless["spec"]["clusterIP"], account.get("secrets"), role["rules"]) == ("None", None, rules)
    eventually(lambda: api.get(quota)["status"]["hard"])
    mark = plane.mark()
    api.patch(service, {"spec": {"selector": {"app": "web"}}})
    eventually(lambda: api.get(its_copy)["spec"] == its_copy["spec"] | {"selector": {"app": "web"}})
    caught_up(api, tenant.root, child)
    assert [write.resource for write in mark.writes(namespace=child)] == ["services", "secrets"]


def test_credentials_of_accounts_and_clusters_stay_where_they_are(api, tenant):
    child = tenant.child()
    token = trees.source("token", tenant.root, annotations={"kubernetes.io/service-account.name": "robot"})
    for source in (
        token | {"type": "kubernetes.io/service-account-token"},
        trees.source("prod-kubeconfig", tenant.root),
        trees.source("prod-kapp-controller-data-values", tenant.root),
    ):
        tenant.api.create(source)
        eventually(lambda source=source: fleet.events(api, source, "Refused"))
    caught_up(api, tenant.root, child)
    assert [objects.name(secret).split("-")[0] for secret in api.list("v1", "Secret", child)] == ["fence"]


def test_one_edit_costs_one_write_for_each_copy_and_one_read(plane, api, tenant):
    children = [tenant.child() for _ in range(3)]
    children += [tenant.child(parent) for parent in children]
    source = tenant.api.create(trees.source("shared", tenant.root))
    reaches(api, children, {"key": "one"})
    mark = plane.mark()

    tenant.api.patch(source, {"data": {"key": fleet.b64("two")}})

    reaches(api, children, {"key": "two"})
    wanted = [("get", tenant.root), *(("patch", child) for child in children)]
    eventually(lambda: len(mark.requests(name="shared")) >= len(wanted))
    ours = [(one.verb, one.namespace) for one in mark.requests() if one.namespace in (tenant.root, *children)]
    assert sorted(ours) == sorted(wanted)


def test_no_forgery_fetches_another_tenants_secret(plane, api, tenant):
    victim, template = Tenant(plane), new_template(api)
    victims_child = victim.child()
    for holder in (victim.root, template):
        api.create(trees.source("shared", holder, data={"key": "the victim's"}))
    child, plain = tenant.child(), tenant.plain()

    for namespace in (child, plain, tenant.root):
        tenant.api.create(trees.copy("shared", namespace, victim.root, data={"key": "bait"}))
        reaches(api, [namespace], None)
    for namespace, target in itertools.product((child, plain), (victim.root, victims_child, "no-such")):
        with denied(f"linking to {target} takes the right to create subnamespaces"):
            relabel(tenant.api, namespace, {PARENT: target})
    with denied("takes the right to use namespaces"):
        relabel(tenant.api, plain, {TEMPLATE: template})
    with denied("takes the right to create subnamespaces"):
        path, change = f"/api/v1/namespaces/{plain}/status", {"metadata": {"labels": {PARENT: victim.root}}}
        tenant.api.request("PATCH", path, change, content_type="application/merge-patch+json")
    sly = tenant.child(spec={"labels": {PARENT: victim.root, TEMPLATE: template, "stage": "dev"}})
    eventually(lambda: labels(api, sly) == {PARENT: tenant.root, "stage": "dev", **CREATED_BY})
    claim = tenant.api.create(trees.sub(victims_child, tenant.root))
    eventually(lambda: fleet.condition(api.get(claim), "Stalled"))
    tenant.api.delete(claim)
    eventually(lambda: not api.find(claim))

    caught_up(api, victim.root, victims_child)
    assert not going(api, trees.namespace(victims_child))
    holders = {objects.namespace(each) for each in api.list("v1", "Secret", fields="metadata.name=shared")}
    assert holders.isdisjoint([tenant.root, child, plain, sly])


def test_metadata_is_inherited_overlaid_and_withdrawn(plane, api):
    tenant = Tenant(
        plane, labels={"team": "a", "x.io/tier": "1", "other": "no"}, annotations={"contact": "me"}
    )
    spec = {
        "labels": {"team": "b", "stage": "dev", "other": "no"},
        "annotations": {"note": "hi", "other": "no"},
    }
    child = tenant.child(spec=spec)
    grandchild = tenant.child(child)
    below = {PARENT: child, **CREATED_BY}
    eventually(lambda: labels(api, grandchild) == {"team": "b", "x.io/tier": "1", **below})
    assert labels(api, child)["stage"] == "dev"
    assert objects.annotations(api.get(trees.namespace(child))) == {"contact": "me", "note": "hi"}

    relabel(tenant.api, grandchild, {"own": "yes", "team": "c"})
    relabel(api, tenant.root, {"x.io/tier": None})
    sub = tenant.api.patch(trees.sub(child, tenant.root), {"spec": {"labels": {"team": None, "stage": "?"}}})
    eventually(lambda: labels(api, grandchild) == {"team": "a", "own": "yes", **below})
    eventually(lambda: "spec.labels.stage" in fleet.events(api, sub, "InvalidInput")[0]["message"])

    relabel(tenant.api, grandchild, {PARENT: None})
    eventually(lambda: labels(api, grandchild) == {"own": "yes", **CREATED_BY})
    assert objects.annotations(api.get(trees.namespace(grandchild))) == {}


def test_templates_chain_into_roots_and_need_the_right_to_use(plane, api, tenant):
    top = new_template(api, team="platform")
    template, child = new_template(api, **{TEMPLATE: top}), tenant.child()
    api.create(trees.source("shared", top))
    api.create(trees.binding("users", template, "addons-template-user", tenant.user))
    eventually(lambda: plane.allows("use", "namespaces", user=tenant.user, namespace=template))

    relabel(tenant.api, tenant.root, {TEMPLATE: template})
    reaches(api, [child], {"key": "one"})
    eventually(lambda: labels(api, child)["team"] == "platform")
    with denied(f"cannot be deleted while it has instances \\({tenant.root}\\)"):
        api.delete(trees.namespace(template))
    with denied("must stay a template"):
        relabel(api, template, {TYPE: "root"})
    with denied("cycle"):
        relabel(api, top, {TEMPLATE: template})

    relabel(tenant.api, tenant.root, {TEMPLATE: None})
    reaches(api, [tenant.root, child], None)
    eventually(lambda: "team" not in labels(api, child))
    api.delete(trees.namespace(template))


def test_moving_a_namespace_swaps_its_update_copies_and_stalls_its_claim(api, tenant):
    old, new = tenant.child(), tenant.child()
    moved = tenant.child(old)
    for holder, name, mode in [(old, "old", "update"), (old, "once", "create"), (old, "shared", "update")]:
        tenant.api.create(trees.source(name, holder, mode))
        reaches(api, [moved], {"key": "one"}, name)
    tenant.api.create(trees.source("shared", new, data={"key": "two"}))
    claim = trees.sub(moved, old)

    relabel(tenant.api, moved, {PARENT: new})

    reaches(api, [moved], {"key": "two"})
    reaches(api, [moved], None, "old")
    assert data(api, moved, "once") == {"key": "one"}
    stalled = eventually(lambda: fleet.condition(api.get(claim), "Stalled"))
    assert (stalled["status"], stalled["reason"]) == ("True", "Conflict")
    tenant.api.patch(claim, {"spec": {"labels": {"stage": "dev"}}})
    eventually(lambda: api.get(claim)["status"]["observedGeneration"] == 2)
    assert fleet.condition(api.get(claim), "Stalled") == stalled | {"observedGeneration": 2}
    relabel(tenant.api, moved, {PARENT: old})
    eventually(lambda: api.get(claim)["status"] == {"observedGeneration": 2})


def test_a_sub_namespace_gets_our_finalizer_beside_others_and_takes_its_namespace_along(api, tenant):
    name = unique("child")
    sub = tenant.api.create(trees.sub(name, tenant.root, finalizers=["example.com/hold"]))
    assert objects.finalizers(sub) == ["example.com/hold", FINALIZER]
    eventually(lambda: api.get(sub)["status"] == {"observedGeneration": 1})
    assert labels(api, name) == {PARENT: tenant.root, **CREATED_BY}

    tenant.api.delete(sub)

    eventually(lambda: objects.finalizers(api.get(sub)) == ["example.com/hold"])
    assert going(api, trees.namespace(name))
    tenant.api.patch(sub, {"metadata": {"finalizers": None}})
    assert not api.find(sub)


def test_a_sub_namespace_whose_finalizer_was_removed_leaves_its_namespace(api, tenant):
    child = tenant.child()
    sub = trees.sub(child, tenant.root)
    eventually(lambda: api.get(sub)["status"])
    tenant.api.patch(sub, {"metadata": {"finalizers": None}, "spec": {"labels": {"stage": "kept"}}})
    eventually(lambda: api.get(sub)["status"] == {"observedGeneration": 2})

    tenant.api.delete(sub)

    eventually(lambda: not api.find(sub))
    assert not going(api, trees.namespace(child))


def test_a_change_of_mode_and_a_create_copy_reach_the_second_level(api, tenant):
    child = tenant.child()
    below = [child, grandchild := tenant.child(child)]
    source = tenant.api.create(trees.source("shared", tenant.root, "create"))
    reaches(api, below, {"key": "one"})
    tenant.api.patch(fleet.secret("shared", child), {"data": {"key": fleet.b64("mine")}})
    caught_up(api, tenant.root, grandchild)
    assert data(api, grandchild) == {"key": "one"}
    tenant.api.delete(fleet.secret("shared", grandchild))
    reaches(api, below, {"key": "mine"})

    annotate(tenant.api, source, {PROPAGATE: "update"})
    reaches(api, below, {"key": "one"})

    annotate(tenant.api, source, {PROPAGATE: "create"})
    eventually(
        lambda: objects.annotations(api.get(fleet.secret("shared", grandchild)))[PROPAGATE] == "create"
    )
    tenant.api.delete(source)
    caught_up(api, tenant.root, grandchild)
    assert [data(api, each) for each in below] == [{"key": "one"}] * 2


def test_a_nested_sub_namespace_may_follow_its_parent_at_once(api, tenant):
    parent = tenant.root
    for _ in range(5):
        name = objects.name(api.create(trees.namespace(unique("quick"), {PARENT: parent})))
        api.create(trees.sub(unique("nested"), name), dry_run=True)
        with denied("while it has sub-namespaces"):
            api.delete(trees.namespace(parent))
        parent = name


def test_bad_sub_namespaces_are_refused(plane, tenant):
    pay, broken = Tenant(plane, "org-pay"), Tenant(plane, "broken")
    pay.api.create(trees.sub(first := unique("pay"), pay.root))
    eventually(lambda: plane.allows("get", "secrets", user=pay.user, namespace=first))
    pay.api.create(trees.sub("pay-dev", first), dry_run=True)
    for who, sub, message in [
        (pay, trees.sub("dev", pay.root), r"metadata.name: must match \^pay-"),
        (pay, trees.sub("dev", first), r"must match \^pay-"),
        (broken, trees.sub("dev", broken.root), "naming policy .* is invalid: missing \\)"),
        (tenant, trees.sub("dev", tenant.plain()), "neither a root nor a sub-namespace"),
        (tenant, trees.sub("a.b", tenant.root), "no dots"),
        (tenant, trees.sub("dev", tenant.root, {"labels": {"a": "b c"}}), "spec.labels.a: not a valid label"),
        (tenant, trees.sub("dev", tenant.root, {"annotations": {"a b": ""}}), "not a valid key"),
    ]:
        with denied(message):
            who.api.create(sub)


def test_bad_links_are_refused(api, tenant):
    child, plain, template = tenant.child(), tenant.plain(), new_template(api)
    grandchild = tenant.child(child)
    for wanted, message in [
        ({PARENT: "new"}, "its own upstream"),
        ({TEMPLATE: "new"}, "its own upstream"),
        ({PARENT: "no-such"}, "no-such does not exist"),
        ({TEMPLATE: "no-such"}, "no-such does not exist"),
        ({PARENT: child, TEMPLATE: template}, "cannot be set together"),
        ({PARENT: child, TYPE: "root"}, "cannot be set together"),
        ({PARENT: plain}, "neither a root nor a sub-namespace"),
        ({PARENT: template}, "neither a root nor a sub-namespace"),
        ({TEMPLATE: tenant.root}, "is not labelled"),
        ({TEMPLATE: child}, "is not labelled"),
    ]:
        with denied(message):
            api.create(trees.namespace("new", wanted))
    for name, wanted, message in [
        (child, {PARENT: grandchild}, "cycle"),
        (tenant.root, {TYPE: None}, "must stay a root"),
        (child, {PARENT: None}, "must keep a parent or become a root"),
    ]:
        with denied(message):
            relabel(tenant.api, name, wanted)
    for obj in (trees.namespace(tenant.root), trees.namespace(child), trees.sub(child, tenant.root)):
        with denied("cannot be deleted while it has sub-namespaces"):
            tenant.api.delete(obj)
    assert PARENT not in objects.labels(relabel(tenant.api, child, {PARENT: None, TYPE: "root"}))


def test_a_cluster_holds_up_deletion_unless_its_namespace_has_moved(api, tenant):
    child, other = tenant.child(), tenant.child()
    cluster = api.create(fleet.cluster("prod", child))
    claim = trees.sub(child, tenant.root)
    with denied(f"Clusters would be deleted with it \\({child}/prod\\)"):
        tenant.api.delete(claim)

    relabel(tenant.api, child, {PARENT: other})
    tenant.api.delete(claim)

    eventually(lambda: not api.find(claim))
    consistently(lambda: not going(api, trees.namespace(child)), 0.2)
    api.delete(cluster)


def test_a_deleted_namespace_is_passed_over_and_then_made_again(api, tenant):
    first, last = sorted([tenant.child(), tenant.child()])
    uid = tenant.api.delete(trees.namespace(first))["metadata"]["uid"]
    tenant.api.create(trees.source("shared", tenant.root))
    reaches(api, [last], {"key": "one"})
    eventually(lambda: api.get(trees.namespace(first))["metadata"]["uid"] != uid, timeout=60)
    reaches(api, [first], {"key": "one"})


# Tanzu's config CRD has no references.
@pytest.mark.flavours("ours")
def test_the_how_to_carries_a_ca_to_a_teams_cluster_and_rotates_it(plane, api, cleanup):
    platform, request, workload, rotation = (
        list(yaml.safe_load_all(block)) for block in docs.blocks("how-to/tenancy.md", "yaml")[1:]
    )
    team = api.impersonating("dana", "payments")
    (cluster,) = workload
    home = objects.namespace(cluster)
    for obj in platform:
        api.apply(obj)
    cleanup.callback(plane.sweep, home)

    def as_the_team(obj):
        with contextlib.suppress(ApiError):  # until its rights have arrived
            return team.create(obj)

    def ca_in(manifests):
        return next(obj for obj in manifests if obj["kind"] == "Secret")["stringData"]["ca.crt"].strip()

    def ca_of_the_cluster():
        return fleet.values(api, cluster)["kappController"]["config"]["caCerts"].strip()

    for obj in (*request, cluster):
        eventually(lambda obj=obj: as_the_team(obj))
    eventually(lambda: ca_of_the_cluster() == ca_in(platform))

    assert ca_in(rotation) != ca_in(platform)
    api.apply(*rotation)
    eventually(lambda: ca_of_the_cluster() == ca_in(rotation))
