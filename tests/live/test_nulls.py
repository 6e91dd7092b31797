"""One file gives the same values however it is applied, and `render` and `diff` say the same."""

import pytest
import yaml

from tests.support import fleet, offline, staging
from tests.support.plane import OURS
from tests.support.templated import config_of, profile, secret_of
from tests.support.waiting import consistently, eventually

pytestmark = pytest.mark.flavours(OURS)

# The first time, and later.
WAYS = {
    "client": [("apply",)] * 2,
    "server": [("apply", "--server-side")] * 2,
    "replace": [("create",), ("replace",)],
}
PLAIN = {"image": {"tag": "v1"}, "ports": [{"name": "web"}]}
NULLS = {"image": {"tag": "v1", "digest": None}, "ports": [{"name": "web", "host": None}], "cpu": None}


@pytest.fixture
def one(api, namespace, controller):
    return api.create(fleet.cluster("one", namespace, labels={"fleet": namespace}))


@pytest.fixture
def saved(tmp_path):
    def save(*contents):
        (tmp_path / "in.yaml").write_text(yaml.safe_dump_all(contents))
        return tmp_path / "in.yaml"

    return save


@pytest.mark.parametrize(("kind", "way"), [*(("profile", way) for way in WAYS), ("config", "client")])
def test_a_null_reaches_the_values_and_is_foreseen(kind, way, plane, api, namespace, one, saved):
    def holding(values):
        made = profile(namespace, values, labels={"fleet": namespace})
        return made if kind == "profile" else config_of(one, values=values)

    def diff(path):
        return offline.addons("diff", "--kubeconfig", plane.kubeconfig, "-n", namespace, path)

    for step, values in enumerate((NULLS, PLAIN, NULLS)):
        wanted = offline.addons("render", "--values", saved(one, holding(values))).stdout
        assert yaml.safe_load(wanted) == values
        path = saved(holding(values))
        foreseen = diff(path)
        assert foreseen.returncode == 1
        assert not step or "image.digest (" in foreseen.stdout
        assert "***" not in foreseen.stdout
        plane.kubectl(*WAYS[way][bool(step)], "-f", path)
        eventually(lambda wanted=wanted: fleet.text_in(api.get(secret_of(one))) == wanted)
        assert diff(path).returncode == 0


@pytest.mark.parametrize("kind", ["profile", "config"])
def test_a_server_side_apply_stores_the_values_of_its_file(kind, plane, api, namespace, one, saved):
    def file(values):
        made = profile(namespace, values, labels={"fleet": namespace})
        return saved(made if kind == "profile" else config_of(one, values=values))

    def apply(values):
        plane.kubectl("apply", "--server-side", "--force-conflicts", "-f", file(values))
        eventually(lambda: fleet.values_in(api.get(secret_of(one))) == values)

    # Key by key, the server would leave a null in place of each map that is emptied.
    for values in ({"resources": {"cpu": 1}}, {"resources": {}}, {}, PLAIN):
        apply(values)

    added = {"values": {"debug": True}}
    if kind == "profile":
        api.patch(profile(namespace, {}), {"spec": {"template": added}})
    else:
        api.patch(config_of(one), {"spec": added})
    eventually(lambda: fleet.values_in(api.get(secret_of(one)))["debug"])
    foreseen = offline.addons("diff", "--kubeconfig", plane.kubeconfig, "-n", namespace, file(PLAIN))
    assert (foreseen.returncode, "debug" in foreseen.stdout) == (1, True)
    apply(PLAIN)


@pytest.mark.parametrize("way", WAYS)
def test_blank_values_empty_no_secret(way, plane, api, namespace, one, saved):
    made = profile(namespace, PLAIN, labels={"fleet": namespace})
    plane.kubectl(*WAYS[way][0], "-f", saved(made))
    eventually(lambda: fleet.values_in(api.get(secret_of(one))) == PLAIN)

    made["spec"]["template"]["values"] = None
    plane.kubectl(*WAYS[way][1], "-f", saved(made))

    for each in (made, config_of(one)):
        eventually(lambda each=each: "values: is blank" in fleet.condition(api.get(each))["message"])
    consistently(lambda: fleet.values_in(api.get(secret_of(one))) == PLAIN, 0.3)


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    "blank", [{"kappController": {"config": None}}, {"sources": {"proxy": None}}], ids=str
)
def test_a_blank_drops_no_proxy(way, blank, plane, api, namespace, one, saved):
    made = fleet.profile(namespace, fleet.settings(httpsProxy="http://proxy:1"), labels={"fleet": namespace})
    plane.kubectl(*WAYS[way][0], "-f", saved(made))
    secret = eventually(lambda: api.find(fleet.secret_of(one)))

    made["spec"]["template"] = blank
    plane.kubectl(*WAYS[way][1], "-f", saved(made))

    assert "is blank" in fleet.wait_for_reason(api, made, "InvalidInput")
    assert api.get(secret)["data"] == secret["data"]


@pytest.mark.parametrize("way", WAYS)
def test_a_blank_label_selects_no_further_cluster(way, plane, api, namespace, one, saved):
    made = profile(namespace, PLAIN, labels={"fleet": namespace, "gpu": None})
    rollout = staging.rollout(
        namespace,
        labels={"fleet": namespace},
        waves=[{"name": "canary", "clusterSelector": {"matchLabels": None}}],
    )
    plane.kubectl(*WAYS[way][0], "-f", saved(made, rollout))

    assert "matchLabels.gpu: is blank" in fleet.wait_for_reason(api, made, "InvalidInput")
    assert "matchLabels: is blank" in fleet.wait_for_reason(api, rollout, "Unsupported")
    assert not api.find(secret_of(one))
