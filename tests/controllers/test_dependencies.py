"""`dependsOn`."""

import pytest
import yaml

from addons.api import wire
from addons.core import objects
from addons.preview import forecast
from tests.support import carvel, fleet, offline, staging
from tests.support.charts import CANARY, MODELS, OTHER, UP, ChartFleet, chart
from tests.support.providers import enabled_if
from tests.support.templated import profile, secret_of

GOVERNED = {"timeout": "30s", "onFailure": "Rollback"}
either_way = pytest.mark.parametrize("rollout", [{}, GOVERNED], ids=["free", "governed"])


def app(*arguments, needs=("cni",), **options):
    return chart("app", *arguments, dependsOn=list(needs), **options)


@either_way
@pytest.mark.parametrize("seed", range(3))
def test_a_first_install_waits_until_its_dependency_is_installed(rollout, seed):
    made = ChartFleet(seed=seed, **rollout)
    made.put(app(), chart("cni", value="slow"))
    reason, message = made.says("app")
    assert reason == "Held" and "waits for cni, which is not installed (Installing)" in message
    assert not made.release("app") and not made.find(secret_of(CANARY))
    made.outcomes["slow"] = True
    made.wait()
    assert made.runs("app") == made.runs("cni") == ["1.0.0", "1.0.0"]


@either_way
def test_an_upgrade_waits_for_a_dependency_that_is_still_ready_at_its_old_version(rollout):
    made = ChartFleet(chart("cni"), app(), **rollout)
    # As one `kubectl apply` would.
    made.put(app("2.0.0"), seconds=0.5)
    made.put(chart("cni", "2.0.0", "slow"))
    assert made.runs("app") == ["1.0.0", "1.0.0"]
    made.outcomes["slow"] = True
    made.wait()
    assert made.runs("app") == ["2.0.0", "2.0.0"]


def test_another_change_waits_only_for_the_live_revision_of_its_dependency():
    made = ChartFleet(chart("cni"), app(), addons=["cni"], waves=[staging.CANARY, staging.APPROVED])
    made.put(chart("cni", "2.0.0"), app(value="other"))
    assert made.runs("cni") == ["2.0.0", "1.0.0"] and made.says("app", cluster=OTHER)[0] == "Rendered"
    made.put(app("2.0.0"))
    assert made.runs("app") == ["2.0.0", "1.0.0"]
    assert "cni, which has yet to take its revision" in made.says("app", cluster=OTHER)[1]
    made.put(chart("cni", "3.0.0", "bad"))
    made.put(app("2.0.0", "third"))
    assert "not installed (InstallFailed)" in made.says("app")[1]


def test_waiting_uses_no_slot_and_none_of_the_timeout():
    third = fleet.cluster("third") | UP
    stuck = chart("cni", value="slow", name="stuck", priority=1, labels={"cni": "stuck"})
    waves = [staging.CANARY, staging.REST | {"maxUpdating": 1}]
    made = ChartFleet(
        chart("cni"), stuck, app(), clusters=(CANARY, OTHER, third), addons=["app"], waves=waves, **GOVERNED
    )
    made.put(objects.with_metadata(OTHER, labels={"cni": "stuck"}), app("2.0.0"), seconds=120)
    assert made.runs("app", (CANARY, OTHER, third)) == ["2.0.0", "1.0.0", "2.0.0"]
    assert made.verdict[0] == "Progressing" and "waits for cni" in made.verdict[1]
    made.outcomes["slow"] = True
    made.wait()
    assert (made.runs("app"), made.verdict[0]) == (["2.0.0", "2.0.0"], "Complete")


def test_a_canary_that_waits_holds_the_later_waves():
    stuck = chart("cni", value="slow", name="stuck", priority=1, labels={"ring": "canary"})
    made = ChartFleet(chart("cni"), app(), addons=["app"], **GOVERNED)
    made.put(stuck, app("2.0.0"), seconds=120)
    assert (made.runs("app"), made.verdict[0]) == (["1.0.0", "1.0.0"], "Progressing")


@pytest.mark.parametrize("rollout", [{}, GOVERNED | {"addons": ["app"]}], ids=["free", "governed"])
def test_a_return_waits_for_no_dependency(rollout):
    made = ChartFleet(chart("cni"), app(), **rollout)
    first = made.release("app")["spec"]
    made.put(app("2.0.0", "slow"), seconds=5)
    made.put(chart("cni", "2.0.0", "bad"), seconds=1)
    assert made.release("app")["spec"] != first
    made.put(*([] if rollout else [app()]), seconds=40)
    assert made.release("app")["spec"] == first


def test_a_repair_waits_for_no_dependency():
    made = ChartFleet(chart("cni"), app())
    made.put(chart("cni", "2.0.0", "bad"))
    made.delete(*(fleet.secret(name) for name in made.secrets("app")))
    assert made.find(secret_of(CANARY)) and made.says("app")[0] == "Rendered"


def test_a_new_cluster_stays_new_while_it_waits():
    made = ChartFleet(chart("cni"), app(), waves=[staging.CANARY, staging.APPROVED])
    new, made.is_flux_up = fleet.cluster("new"), False
    made.put(new)
    assert made.release("cni", new) and not made.release("app", new)
    made.put(new | UP)
    made.is_flux_up = True
    made.wait()
    assert (made.runs("app", [new]), made.verdict[0]) == (["1.0.0"], "Complete")


def test_a_dependency_with_no_install_need_only_be_written():
    made = ChartFleet(app(needs=["base"]), profile("base", {"v": {"$cel": "1 / 0"}}, addon="base"))
    assert "base, whose next revision is not known" in made.says("app")[1]
    made.put(profile("base", {"v": 1}, addon="base"))
    assert made.runs("app") == ["1.0.0", "1.0.0"]


@pytest.mark.parametrize(("template", "runs"), [({}, "1.0.0"), (carvel.spec(), None)])
def test_kapp_controller_can_be_a_dependency(template, runs):
    made = ChartFleet(app(needs=["kapp-controller"]))
    assert made.says("app")[0] == "MissingReference"
    made.put(fleet.profile("kapp", template))
    assert made.runs("app") == [runs, runs]
    assert made.says("app")[0] == ("Rendered" if runs else "Held")


def test_an_error_ends_when_the_other_addon_is_mended():
    made = ChartFleet(chart("cni"), app())
    made.put(chart("cni", dependsOn=["app"]))
    assert made.says("app")[0] == made.says("cni")[0] == "InvalidInput"
    made.put(chart("cni"))
    assert made.says("app")[0] == made.says("cni")[0] == "Rendered"


def test_a_preview_shows_the_change_that_waits():
    made = ChartFleet(chart("cni"), app())
    made.put(chart("cni", "2.0.0", "slow"), app("2.0.0"))
    foreseen = forecast.forecast(MODELS, offline.world(*made.server.objects.values()))
    held, released = (each.configs[0] for each in (foreseen, foreseen.released()))
    assert (held.addon.name, held.reason, held.value_writes) == ("app", wire.Reason.HELD, [])
    assert "HelmRelease" in [each.target["kind"] for each in released.value_writes]


def render(tmp_path, *contents, arguments=()):
    (tmp_path / "fleet.yaml").write_text(yaml.safe_dump_all([fleet.cluster("one"), *contents]))
    return offline.addons("render", *arguments, tmp_path / "fleet.yaml")


@pytest.mark.parametrize("arguments", [(), ("--addon", "app")])
def test_render_waits_for_nothing(tmp_path, arguments):
    done = render(tmp_path, chart("cni"), app(), arguments=arguments)
    assert (done.returncode, done.stderr) == (0, "") and "name: one-app\n" in done.stdout


@pytest.mark.parametrize(
    ("contents", "said"),
    [
        ([app(needs=["app"])], "dependsOn[0]: makes a cycle on Cluster fleet/one: app -> app"),
        (
            [
                app(needs=["b", "cni"]),
                chart("b"),
                chart("cni", dependsOn=["c"]),
                chart("c", dependsOn=["app"]),
            ],
            "dependsOn[1]: makes a cycle on Cluster fleet/one: app -> cni -> c -> app",
        ),
        ([app(needs=["cilum"]), chart("cilium")], "the addon cilum; did you mean"),
        ([app(), chart("cni", labels={"no": "where"})], "no profile or config gives Cluster fleet/one the"),
        ([app(), chart("cni", state="Absent")], "cni is to be Absent from Cluster fleet/one"),
    ],
)
def test_render_refuses(tmp_path, contents, said):
    done = render(tmp_path, *contents)
    assert done.returncode and said in done.stderr, done.stderr


@pytest.mark.parametrize("failing", ["kubernetes.minor > 32", "cluster.metadata.labels.zone == 'a'"])
def test_a_profile_that_may_not_be_enabled_frees_no_dependency(failing):
    made = ChartFleet(chart("cni"), app())
    made.put(enabled_if(profile("alone", {}, priority=1, dependsOn=[]), failing))
    made.put(chart("cni", state="Absent"))
    assert made.runs("cni") == ["1.0.0", "1.0.0"]
    assert "waits for app" in made.says("cni")[1]


def test_a_dependency_is_not_called_absent_while_that_is_not_known():
    made = ChartFleet(chart("cni"), app())
    gone = profile("gone", {}, addon="cni", priority=1, state="Absent")
    made.put(enabled_if(gone, "kubernetes.minor > 32"), app(value="other"))
    assert (made.says("cni")[0], made.says("app")[0]) == ("WaitingForCluster", "Rendered")
    assert made.runs("cni") == ["1.0.0", "1.0.0"]
