"""Sub-namespaces, templates, moves and inherited metadata, as tenants meet them."""

from addons.core import objects
from tests.support import fleet, tenants, trees
from tests.support.tenants import Tenant, data, denied, going, labels, new_template, reaches, relabel, unique
from tests.support.trees import CREATED_BY, FINALIZER, PARENT, TEMPLATE, TYPE
from tests.support.waiting import eventually

running, tenancy, tenant = tenants.running, tenants.tenancy, tenants.tenant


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
    eventually(lambda: api.get(sub)["status"]["observedGeneration"] > 0)
    tenant.api.patch(sub, {"metadata": {"finalizers": None}, "spec": {"labels": {"stage": "kept"}}})
    eventually(lambda: api.get(sub)["status"] == {"observedGeneration": 2})

    tenant.api.delete(sub)

    eventually(lambda: not api.find(sub))
    assert not going(api, trees.namespace(child))


def test_a_deleted_namespace_is_passed_over_and_then_made_again(api, tenant):
    first, last = sorted([tenant.child(), tenant.child()])
    uid = tenant.api.delete(trees.namespace(first))["metadata"]["uid"]
    tenant.api.create(trees.source("shared", tenant.root))
    reaches(api, [last], {"key": "one"})
    eventually(lambda: api.get(trees.namespace(first))["metadata"]["uid"] != uid, timeout=60)
    reaches(api, [first], {"key": "one"})
