"""What `status` and `explain` say as a change fails, and afterwards."""

import pytest

from addons.cli import status_tables
from addons.core import objects
from addons.preview import forecast
from addons.report import explain, overview, status
from tests.support import fleet, staging, templated
from tests.support.charts import CANARY, MODELS, UP, ChartFleet, chart

# Its name sorts before the canary's.
EARLY = fleet.cluster("a") | UP
GOOD, BAD = chart("web"), chart("web", "2.0.0", "bad")


def broken(change=BAD, **rollout):
    made = ChartFleet(chart("cni"), GOOD, clusters=(EARLY, CANARY), **rollout)
    made.put(change)
    made.wait()
    return made


def rows(made):
    return status.rows(forecast.forecast(MODELS, made.snapshot()))


def explained(made, cluster):
    return explain.of_cluster(
        objects.key(cluster), forecast.forecast(MODELS, made.snapshot()), lambda _: None
    )


@pytest.mark.parametrize(
    ("on_failure", "reason", "running"),
    [("Halt", "Failed", ("2.0.0", "Failed", 1)), ("Rollback", "RolledBack", ("1.0.0", None, 1))],
)
def test_the_cause_comes_first_until_the_change_is_reverted(on_failure, reason, running):
    made = broken(onFailure=on_failure)
    failed, held, *_ = found = rows(made)
    assert (failed.cluster, failed.ready, failed.reason) == ("canary", False, reason)
    assert failed.message.startswith("2.0.0 failed") and failed.message.count("UpgradeFailed") == 1
    assert (held.reason, held.version, held.waiting.version, held.failure) == ("Held", "1.0.0", "2.0.0", None)
    assert [(each.addon, each.wave, each.running, each.failed) for each in overview.by_addon(found)] == [
        ("web", "canary", [running], ["fleet/canary"]),
        ("web", "rest", [("1.0.0", None, 1)], []),
        ("cni", "canary", [("1.0.0", None, 1)], []),
        ("cni", "rest", [("1.0.0", None, 1)], []),
    ]
    assert next(overview.headlines(found)) == "web has failed on fleet/canary"
    # As when the canary is in another namespace.
    assert "has halted web: fleet/canary failed" in next(overview.headlines([held]))

    web, cni = explained(made, CANARY)
    assert (web.addon, web.failure, cni.failure) == ("web", failed.failure, None)
    web, _ = explained(made, EARLY)
    assert (web.running.version, web.running.installed, web.waiting.version) == ("1.0.0", True, "2.0.0")
    assert [(each.field, each.old, each.new) for each in web.waiting.changes] == [
        ("v", "good", "bad"),
        ("install.version", "1.0.0", "2.0.0"),
    ]

    made.put(GOOD, seconds=60)
    made.wait()
    assert all(row.ready for row in rows(made)) and not list(overview.headlines(rows(made)))
    # Nor is the old failure blamed when another change waits.
    made.put(made.find(made.rollout) | {"spec": made.rollout["spec"] | {"paused": True}})
    made.put(chart("web", "1.1.0"))
    assert [row.reason for row in rows(made) if row.addon == "web"] == ["Held", "Held"]


def test_a_cluster_that_is_installed_but_fails_its_check_is_not_ready():
    check = {"cluster": {"condition": "Absent"}}
    made = broken(chart("web", "2.0.0"), checks=[check], timeout="1s")
    made.wait(60)
    first = rows(made)[0]
    assert (first.cluster, first.ready, first.reason, first.installed) == ("canary", False, "Failed", True)
    assert overview.by_addon([first])[0].running == [("2.0.0", "Failed", 1)]


def test_a_rollback_is_not_called_done_before_it_is():
    made = ChartFleet(GOOD, onFailure="Rollback")
    made.outcomes["good"] = None
    made.put(BAD)
    assert rows(made)[0].reason == "RollingBack"


def test_with_no_rollout_a_failed_install_comes_before_errors(capsys):
    made = broken()
    made.put(templated.profile("cni", {"v": templated.cel("1 / 0")}, addon="cni"))
    found = rows(made)
    assert [(row.addon, bool(row.failure)) for row in found] == [("web", True)] * 2 + [("cni", False)] * 2
    status_tables.of_addons(overview.by_addon(found))
    heading, web, cni, _ = (" ".join(each.split()) for each in capsys.readouterr().out.splitlines())
    assert heading == "ADDON CLUSTERS RUNNING FAILED PROBLEMS"
    assert web == "web 2 2.0.0 on 2 (InstallFailed) fleet/a, fleet/canary -"
    assert cni == "cni 2 1.0.0 on 2 - InvalidInput: fleet/a, fleet/canary"


def test_a_waiting_change_of_values_is_not_called_a_version():
    made = broken(chart("web", value="new"), waves=[staging.CANARY, staging.APPROVED])
    assert [each.waiting for each in overview.by_addon(rows(made)) if each.waiting] == [[(None, None, 1)]]


def test_a_change_that_no_wave_will_bring_is_called_pinned():
    pinned = objects.with_annotations(EARLY, {"addons.internal/rollout": "skip"})
    made = ChartFleet(GOOD, clusters=(EARLY, CANARY), waves=[staging.CANARY, staging.REST])
    made.patch(pinned, {"metadata": {"annotations": objects.annotations(pinned)}})
    made.put(chart("web", "1.1.0"))
    made.wait()
    found = rows(made)
    assert found[0].message.endswith("pinned: the Cluster has the annotation addons.internal/rollout=skip.")
    assert [each.problems for each in overview.by_addon(found)] == [[], [("Pinned", ["fleet/a"])]]


def test_first_values_that_wait_and_an_oci_charts_version():
    made = ChartFleet(waves=[staging.CANARY, staging.APPROVED])
    install = {"chart": {"repository": "oci://registry.example", "name": "web"}, "version": "1.0.0"}
    made.put(templated.profile("web", {"v": "good"}, addon="web", install=install))
    made.wait()
    canary, rest = overview.by_addon(rows(made))
    assert (canary.running, rest.running, rest.waiting) == ([("1.0.0", None, 1)], [], [("1.0.0", None, 1)])
