import pytest
from hypothesis import given
from hypothesis import strategies as st

from addons.api import schema
from addons.controllers import parts
from addons.controllers.profile_status import ProfileStatusController
from addons.core import objects
from addons.core.objects import key, name, with_metadata
from addons.core.plan import Verb
from addons.preview import forecast, simulator
from addons.report import status
from addons.sandbox.api import ref
from addons.targets import profiles, triggers
from addons.targets.target import target_key
from tests.support import fleet, offline
from tests.support.offline import KAPP

TARGETS = parts.controllers(KAPP).targets
CLUSTER = offline.stored(fleet.cluster("one", labels={"site": "dc1"}))
TARGET = target_key("kapp-controller", key(CLUSTER))
ALL = fleet.profile("all", {"namespace": "all"})
CREATE, PATCH, DELETE = (f"{verb} KappControllerConfig" for verb in ("create", "patch", "delete"))


def generate(world):
    """The first step's writes to the generated config, after which it needs no other."""

    def step():
        planned = world.step(TARGETS, TARGET).plan
        writes = (each for each in planned.writes if each.verb is not Verb.STATUS)
        return [each for each in writes if name(each.target) == name(fleet.generated_for(CLUSTER))]

    world.play(writes := step())
    assert not step()
    return [f"{each.verb} {each.target['kind']}" for each in writes]


def generated(*profiles):
    world = offline.world(CLUSTER, *profiles)
    generate(world)
    return offline.now_in(world, fleet.generated_for(CLUSTER))


def where(operator, *values):
    requirement = {"key": "site", "operator": operator, "values": list(values)}
    return fleet.profile("p", {}, clusterSelector={"matchExpressions": [requirement]})


def within(**labels):
    return fleet.profile("p", {}, namespaceSelector={"matchLabels": labels})


GENERATED = generated(ALL)
OTHER = fleet.profile("all", {"namespace": "other"})
RECORD = "addons.internal/profiles"
MOVED = with_metadata(GENERATED, annotations={RECORD: "uid-at-the-source/all"})
UNRECORDED = with_metadata(GENERATED, annotations={})
SECRET = forecast.forecast([KAPP], offline.world(CLUSTER, ALL)).configs[0].plan.writes[0].target
NAMESPACE = with_metadata(objects.new(objects.NAMESPACE, objects.Key("", "fleet")), labels={"team": "a"})
PLANS = {
    "selected": ([ALL], [CREATE]),
    "in order": ([ALL, GENERATED], []),
    "edited": ([fleet.profile("all", {"namespace": "x"}), GENERATED], [PATCH]),
    "unlinked": (
        [ALL, with_metadata(GENERATED, labels={"addons.internal/generated": "true"}, ownerReferences=[])],
        [PATCH],
    ),
    "other labels": ([fleet.profile("p", {}, labels={"site": "dc2"})], []),
    "In": ([where("In", "dc1", "dc2")], [CREATE]),
    "NotIn": ([where("NotIn", "dc1")], []),
    "Exists": ([where("Exists")], [CREATE]),
    "DoesNotExist": ([where("DoesNotExist")], []),
    "namespace label": ([within(team="a"), NAMESPACE], [CREATE]),
    "other namespace label": ([within(team="b"), NAMESPACE], []),
    "namespace name": ([within(**{"kubernetes.io/metadata.name": "fleet"})], [CREATE]),
    "no longer selected": ([GENERATED], [DELETE]),
    "own config first": ([ALL, fleet.config_for(CLUSTER)], []),
    "own config later": ([ALL, GENERATED, fleet.config_for(CLUSTER)], [DELETE]),
    "detached by dropping its label": ([OTHER, with_metadata(GENERATED, labels={}, annotations={})], []),
    "tanzu's": ([ALL, with_metadata(CLUSTER, labels={fleet.TKR: "v1"})], []),
    "paused": ([GENERATED, with_metadata(CLUSTER, annotations={fleet.PAUSED: ""})], []),
    "beside tanzu": ([ALL, offline.TANZU_CRD], [CREATE]),
    "moved, and matches": ([ALL, MOVED, SECRET], [PATCH]),
    "moved, and differs": ([OTHER, MOVED, SECRET], []),
    "moved, and none selects": ([MOVED, SECRET], []),
    "restored before its secret": ([OTHER, MOVED], []),
    "moved, and accepted": ([OTHER, with_metadata(MOVED, annotations={RECORD: "accept"}), SECRET], [PATCH]),
    "moved, and has its own config": ([OTHER, MOVED, SECRET, fleet.config_for(CLUSTER)], [DELETE]),
    "moved from the release": ([OTHER, UNRECORDED, SECRET], []),
    "made by the release": ([ALL, UNRECORDED | {"status": {"secretRef": "a"}}, SECRET], []),
    "made by the release, edited": ([OTHER, UNRECORDED | {"status": {"secretRef": "a"}}, SECRET], [PATCH]),
    "secret restored first, differs": ([OTHER, with_metadata(SECRET, ownerReferences=[])], []),
    "secret restored first, matches": ([ALL, with_metadata(SECRET, ownerReferences=[])], [CREATE]),
    "secret left by another config": ([OTHER, SECRET], [CREATE]),
}


@pytest.mark.parametrize(("others", "writes"), PLANS.values(), ids=PLANS)
def test_plan(others, writes):
    assert generate(offline.world(CLUSTER, *others)) == writes


def test_layers_go_by_priority_then_name_and_defaults_come_last():
    spec = generated(
        fleet.profile(
            "z-low", fleet.deployment(concurrency=1, apiPort=1, tolerations=[{"key": "low"}, {"key": "b"}])
        ),
        fleet.profile("b", {"namespace": "b", "nodeSelector": {"b": "b"}}, priority=5),
        fleet.profile("a", {"namespace": "a", "nodeSelector": {"a": "a"}}, priority=5),
        fleet.profile("high", fleet.deployment(concurrency=0, tolerations=[{"key": "high"}]), priority=9),
    )["spec"]
    assert (spec["namespace"], spec["nodeSelector"]) == ("b", {"a": "a", "b": "b"})
    chosen = objects.pick(
        spec["kappController"]["deployment"], ("concurrency", "apiPort", "tolerations", "hostNetwork")
    )
    assert chosen == {"concurrency": 0, "apiPort": 1, "tolerations": [{"key": "high"}], "hostNetwork": True}


def test_an_empty_node_selector_overrides_a_weaker_one():
    profiles = fleet.profile("a", {"nodeSelector": {"a": "a"}}), fleet.profile("b", {"nodeSelector": {}})
    assert generated(*profiles)["spec"]["nodeSelector"] == {}


def count(world, profile):
    simulator.run(world, TARGETS, TARGETS.keys(world), simulator.no_write)
    offline.reconcile(world, ProfileStatusController(KAPP), profile)


@pytest.mark.parametrize(
    ("template", "others", "message"),
    [
        ({"install": {"package": "kc"}}, [], "spec.template.install.version: required"),
        ({"format": "Carvel"}, [offline.TANZU_CRD], "spec.template.format: is refused beside Tanzu"),
    ],
)
def test_a_profile_that_gives_no_valid_config_says_so_and_changes_nothing(template, others, message):
    profile = fleet.profile("all", template)
    world = offline.world(CLUSTER, GENERATED, profile, *others)
    assert not generate(world)
    step = world.step(TARGETS, TARGET)
    assert step.plan.events[0].message.startswith(f"KappControllerProfile all: {message}")
    count(world, profile)
    assert message in fleet.condition(offline.now_in(world, profile))["message"]


def test_a_generated_config_never_takes_its_secret_along():
    world = offline.world(CLUSTER, fleet.profile("all", {"deletionPolicy": "Delete"}))
    [outlook] = forecast.forecast([KAPP], world).configs
    assert offline.summary(outlook) == ["create Secret", "status KappControllerConfig"]


def test_a_paused_cluster_that_a_profile_selects_is_reported_as_paused():
    world = offline.world(ALL, with_metadata(CLUSTER, annotations={fleet.PAUSED: ""}))
    [row] = status.rows(forecast.forecast([KAPP], world))
    assert (row.ready, row.reason) == (False, "Paused")


def test_a_taken_name_is_a_conflict_in_the_metrics_and_in_status():
    world = offline.world(ALL, CLUSTER, fleet.config("one-kapp-controller-profile"))
    assert [each.label for each in offline.reconcile(world, TARGETS, TARGET).plan.samples] == ["Conflict"]
    assert [row.reason for row in status.rows(forecast.forecast([KAPP], world)) if row.cluster] == [
        "Conflict"
    ]


def test_status_counts():
    own = fleet.cluster("own")
    clusters = (
        CLUSTER,
        own,
        fleet.cluster("broken", cidr=None),
        fleet.cluster("tanzu", labels={fleet.TKR: "v1"}),
    )
    world = offline.world(ALL, fleet.config_for(own), *clusters)
    for outlook in forecast.forecast([KAPP], world).configs:
        world.play(outlook.plan.writes)
    count(world, ALL)
    status = offline.now_in(world, ALL)["status"]
    assert [status[f"{each}Clusters"] for each in ("matched", "ready", "ownConfig")] == [3, 1, 1]


LABELS = st.dictionaries(st.sampled_from("ab"), st.sampled_from("12"))
REQUIREMENTS = st.builds(
    lambda key, operator, values: {
        "key": key,
        "operator": operator,
        "values": values if "In" in operator else [],
    },
    st.sampled_from("ab"),
    st.sampled_from(["In", "NotIn", "Exists", "DoesNotExist"]),
    st.lists(st.sampled_from("123"), min_size=1, max_size=3),
)
SELECTORS = st.fixed_dictionaries(
    {}, optional={"matchLabels": LABELS, "matchExpressions": st.lists(REQUIREMENTS, max_size=2)}
)


@given(st.lists(st.tuples(SELECTORS, SELECTORS), max_size=4), st.lists(st.tuples(LABELS, LABELS), max_size=4))
def test_the_indexes_find_what_a_walk_of_the_fleet_would(asked, labelled):
    every = [
        fleet.profile(f"p{n}", {}, clusterSelector=a, namespaceSelector=b) for n, (a, b) in enumerate(asked)
    ]
    clusters = [fleet.cluster("c", f"n{n}", labels=labels) for n, (labels, _) in enumerate(labelled)]
    spaces = [
        with_metadata(ref("v1", "Namespace", f"n{n}"), labels=labels)
        for n, (_, labels) in enumerate(labelled)
    ]
    world = offline.world(*every, *clusters, *spaces)
    for cluster in clusters:
        selecting = [each for each in every if profiles.selects(offline.KAPP_ADDON, each, cluster, world)]
        assert list(map(name, profiles.selecting(offline.KAPP_ADDON, cluster, world))) == list(
            map(name, selecting)
        )
        assert all(
            key(cluster) in set(triggers.of_profile(offline.KAPP_ADDON, each, world)) for each in selecting
        )


def test_the_template_is_the_configs_spec_without_defaults():
    def bare(node):
        if not isinstance(node, dict):
            return node
        # Two profiles may each give a part of `install`.
        dropped = ("default", "nullable", "required" if "package" in node.get("properties", {}) else "")
        return {key: bare(value) for key, value in node.items() if key not in dropped}

    template = schema.of(KAPP.profile_kind)["properties"]["spec"]["properties"]["template"]
    fields = bare(KAPP.spec_schema["properties"])
    del fields["inheritProfiles"]
    assert bare(template["properties"]) == fields
