"""What the webhooks make of trees that are broken or half deleted. tests/live has the everyday rules."""

import pytest

from addons.core import objects
from addons.core.admission import Request
from addons.tenancy import admission
from tests.support import fleet
from tests.support.trees import FINALIZER, PARENT, TEMPLATE, TYPE, namespace, sub
from tests.support.world import World

GOING = {"deletionTimestamp": "2030-01-01T00:00:00Z"}
NAMESPACES = {
    objects.name(each): each
    for each in (
        namespace("root", {TYPE: "root"}),
        namespace("template", {TYPE: "template"}),
        namespace("mid", {PARENT: "root"}),
        namespace("leaf", {PARENT: "mid"}),
        namespace("leaving", {PARENT: "leaf"}, **GOING),
        namespace("held", {PARENT: "leaving"}),
        namespace("orphan", {PARENT: "lost"}),
        namespace("x", {PARENT: "y"}),
        namespace("y", {PARENT: "x"}),
        namespace("both", {PARENT: "root", TEMPLATE: "template"}),
    )
}


class Uncached(World):
    def store(self, view):
        raise AssertionError("admission read a cache")


def denial(webhook, old, new, *, permitted=True):
    state = Uncached([*NAMESPACES.values(), fleet.cluster("prod", "held")])
    state.permitted = permitted
    return webhook.review(Request(old, new), state).denial


def check(found, wanted):
    assert wanted in found if wanted else found == ""


@pytest.mark.parametrize(
    ("name", "labels", "wanted"),
    [
        ("orphan", {PARENT: "lost", "team": "a"}, ""),
        ("x", {PARENT: "root"}, ""),
        ("new", {PARENT: "x"}, "cycle at x"),
        ("lost", {PARENT: "orphan"}, "cycle at lost"),
        ("new", {PARENT: "orphan"}, "lost does not exist"),
        ("new", {PARENT: "leaving"}, "leaving is being deleted"),
        ("mid", {TEMPLATE: "template"}, "must keep a parent or become a root"),
        ("mid", {TEMPLATE: "template", TYPE: "root"}, ""),
        ("leaf", {}, ""),
        ("leaving", None, ""),
        ("leaf", None, ""),
        ("mid", None, "Namespace mid: cannot be deleted while it has sub-namespaces (leaf)"),
    ],
)
def test_namespaces(name, labels, wanted):
    new = None if labels is None else namespace(name, labels)
    check(denial(admission.NamespaceValidator(cascading=False), NAMESPACES.get(name), new), wanted)


@pytest.mark.parametrize(
    ("name", "labels", "wanted"),
    [
        ("leaf", {PARENT: "mid", "team": "a"}, ""),
        ("leaf", {TYPE: "root"}, ""),
        ("leaf", {PARENT: "root"}, "right to create subnamespaces"),
        ("both", {TEMPLATE: "template"}, "right to use namespaces"),
    ],
)
def test_only_a_link_that_comes_into_force_takes_a_right(name, labels, wanted):
    webhook = admission.NamespaceValidator(cascading=False)
    check(denial(webhook, NAMESPACES[name], namespace(name, labels), permitted=False), wanted)


@pytest.mark.parametrize(
    ("old", "new", "wanted"),
    [
        (None, sub("new", "leaf", {"annotations": {"Example.COM/Key": "any text"}}), ""),
        (None, sub("new", "orphan"), "lead to no root"),
        (None, sub("new", "x"), "lead to no root"),
        (None, sub("n" * 64, "root"), "at most 63"),
        (None, sub("new", "root", {"annotations": {"a": "b" * 2**18}}), "must total at most"),
        (sub("mid", "elsewhere"), None, ""),
        (sub("absent", "root"), None, ""),
        (sub("held", "leaving", finalizers=[FINALIZER]), None, ""),
        (sub("held", "leaving"), None, "Clusters would be deleted with it (held/prod)"),
    ],
)
def test_sub_namespaces(old, new, wanted):
    check(denial(admission.SubNamespaceValidator((), cascading=False), old, new), wanted)


@pytest.mark.parametrize(
    ("name", "permitted", "wanted"),
    [("lost", False, "may not patch"), ("lost", True, ""), ("mid", False, "")],
)
def test_adopting_an_orphan_takes_the_right_to_patch_it(name, permitted, wanted):
    webhook = admission.SubNamespaceValidator((), cascading=False)
    check(denial(webhook, None, sub(name, "root"), permitted=permitted), wanted)


@pytest.mark.parametrize("old", [None, sub("a", "root")])
def test_the_finalizer_is_added_once_and_only_at_creation(old):
    new = sub("a", "root", finalizers=[] if old else [FINALIZER])
    assert admission.SubNamespaceMutator().review(Request(old, new), World()).mutated is None
