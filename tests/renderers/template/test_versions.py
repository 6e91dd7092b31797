"""An upgrade of Cluster API changes no expression's result."""

import copy

import pytest
import yaml

from addons.preview import forecast
from tests.support import fleet, offline, paths
from tests.support.templated import cel, profile

SPECS = yaml.safe_load((paths.ROOT / "testdata/cluster-versions.yaml").read_text())
REAL_CRD = paths.REAL_CRDS / "cluster.x-k8s.io_clusters.yaml"
CONVERSION_DATA = "cluster.x-k8s.io/conversion-data"
ITEM = "[?0]"


def answer(text, version, spec=None):
    annotations = {"a": "b"} | ({CONVERSION_DATA: "{}"} if version == "v1beta1" else {})
    cluster = fleet.cluster("one", annotations=annotations)
    cluster |= {"apiVersion": f"cluster.x-k8s.io/{version}", "spec": spec or SPECS[version]}
    before = copy.deepcopy(cluster)
    world = offline.world(cluster, profile("p", {"a": cel(text)}))
    [found] = forecast.forecast([offline.TEMPLATED], world).configs
    assert cluster == before
    if found.reason == "Rendered":
        return yaml.safe_load(found.result.rendering.values).get("a")
    return f"{found.reason}: {found.result.message}"


def under_both(text):
    old, new = (answer(text, version) for version in SPECS)
    assert repr(old) == repr(new)
    return new


def paths_in_spec(value, path=""):
    yield path
    if isinstance(value, list):
        yield from paths_in_spec(value[0], path + ITEM) if value else ()
    elif isinstance(value, dict) and not path.endswith("value"):
        for name, inner in value.items():
            yield from paths_in_spec(inner, f'{path}[?"{name}"]')


def paths_in_schema(schema, path=""):
    yield path
    if "items" in schema:
        yield from paths_in_schema(schema["items"], path + ITEM)
    for name, inner in schema.get("properties", {}).items():
        yield from paths_in_schema(inner, f'{path}[?"{name}"]')


def differing():
    """The paths that only one version has: by the real CRD, or else by our own two specs."""
    if REAL_CRD.exists():
        versions = yaml.load(REAL_CRD.read_text(), yaml.CSafeLoader)["spec"]["versions"]
        schemas = {each["name"]: each["schema"]["openAPIV3Schema"]["properties"]["spec"] for each in versions}
        old, new = (set(paths_in_schema(schemas[version])) for version in SPECS)
        return sorted(old ^ new)
    old, new = (set(paths_in_spec(spec)) for spec in SPECS.values())
    blanks = ("controlPlaneEndpoint", "apiServerPort", "pods", "paused", "metadata", "failureDomain")
    return sorted(path for path in old ^ new if not any(blank in path for blank in blanks))


def test_a_path_of_either_version_is_served_under_both_or_refused_by_name():
    found = differing()
    assert len(found) > 100
    refused = set()
    for path in found:
        value = under_both(f"cluster.spec{path}.orValue(null)")
        assert value is not None, path
        if str(value).startswith("InvalidInput"):
            refused.add(name := path.split('"')[-2])
            assert f".{name} is not in Cluster API's v1beta2" in value
    assert refused == {"apiVersion", "uid", "resourceVersion", "fieldPath", "rolloutAfter", "definitionFrom"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[cluster.spec.topology.class, cluster.spec.topology.classRef.name]", ["quick", "quick"]),
        ("cluster.spec.infrastructureRef.apiGroup", "x.example"),
        ('cluster.spec.infrastructureRef["namespace"]', "fleet"),
        ("size(cluster.spec.infrastructureRef)", 4),
        ("cluster.spec.topology.controlPlane.nodeDrainTimeout", "1h30m0s"),
        ("cluster.spec.topology.controlPlane.nodeVolumeDetachTimeout", "1m1s"),
        ("cluster.spec.topology.controlPlane.deletion.nodeDeletionTimeoutSeconds", 0),
        ("cluster.spec.topology.controlPlane.replicas", 0),
        ("cluster.spec.topology.controlPlane.rollout.after", "2030-01-01T00:00:00Z"),
        ("[has(cluster.spec.paused), has(cluster.spec.controlPlaneEndpoint)]", [False, False]),
        ("cluster.spec.clusterNetwork", {"services": {"cidrBlocks": ["10.96.0.0/12"]}}),
        ("cluster.spec.topology.variables", SPECS["v1beta2"]["topology"]["variables"]),
        ('cluster.spec.topology.variables[1] == {"name": "off", "value": false}', True),
        ("cluster.spec.topology.variables[0].map(key, key)", ["name", "value"]),
        ("cluster.spec.topology.workers.machineDeployments[1].metadata", {"labels": {"blank": ""}}),
        ("cluster.metadata.annotations", {"a": "b"}),
        ("variables.blanks", {"text": "", "map": {}, "port": 0, "paused": False}),
        ("network.podRanges", []),
    ],
)
def test_values(text, expected):
    assert under_both(text) == expected


def test_a_whole_subtree_is_the_same_under_both():
    assert under_both("cluster.spec.topology").keys() >= {"class", "classRef", "controlPlane", "workers"}


@pytest.mark.parametrize(
    ("text", "cure"),
    [
        ("cluster.spec.infrastructureRef.apiVersion", "write apiGroup"),
        ('cluster.?spec.?controlPlaneRef.?apiVersion.orValue("")', "write apiGroup"),
        ("has(cluster.spec.infrastructureRef.apiVersion) || true", "write apiGroup"),
        ('"uid" in cluster.spec.infrastructureRef', "write kind and name"),
        (
            '[cluster.spec.infrastructureRef].map(each, each[?("api" + "Version")].hasValue())',
            "write apiGroup",
        ),
        ("cluster.spec.infrastructureRef", "name the fields that you need"),
        ("cluster.spec.infrastructureRef.map(key, key)", "name the fields that you need"),
        ("cluster", "name the fields that you need"),
        (f'"{CONVERSION_DATA}" in cluster.metadata.annotations', "read cluster.spec"),
    ],
)
def test_a_refusal_cannot_be_dodged_and_says_what_to_write(text, cure):
    said = under_both(text)
    assert said.startswith("InvalidInput") and cure in said


@pytest.mark.parametrize(
    ("written", "served"),
    [
        ("0", "0s"),
        ("1500ms", "1s"),
        (".5h", "30m0s"),
        ("1h", "1h0m0s"),
        ("-90.5s", "-1m30s"),
        ("1000000h", "596523h14m7s"),
        ("5 minutes", "controlPlane.nodeDrainTimeout is not a duration such as 5m30s"),
    ],
)
def test_durations(written, served):
    spec = {"topology": {"controlPlane": {"nodeDrainTimeout": written}}}
    found = answer("cluster.spec.topology.controlPlane.nodeDrainTimeout", "v1beta1", spec)
    assert found == served or (found.startswith("InvalidInput") and found.endswith(served))
