"""A wave starts a change only while its window is open."""

import pytest

from addons.cli import bars
from addons.controllers.webhooks import RolloutWebhook
from addons.core import objects
from addons.core.admission import Request
from addons.preview import simulator
from addons.report import rollout_status
from addons.rollout import status
from addons.rollout.windows import Window
from tests.cli.test_input_mistakes import render
from tests.rollout.simulation.inputs import OPEN_FOR, OPENS_EVERY
from tests.rollout.simulation.world import World
from tests.rollout.test_failures import Checked, cluster
from tests.rollout.test_several_addons import OTHER, Fleet
from tests.support import staging
from tests.support.offline import KAPP, TEMPLATED
from tests.support.templated import profile, secret_of

# The clock starts at midnight.
AT_TEN = {"cron": "0 22 * * *", "duration": "1h"}
TEN = "2030-01-01T22:00:00Z"


def waves(window=AT_TEN, **more):
    return [staging.CANARY, staging.REST | {"window": window} | more]


def skip_to(made, time):
    made.world.clock.now = objects.seconds(time)
    made.settle()


@pytest.mark.parametrize(
    ("cron", "hours", "now", "opens"),
    [
        ("0 22 * * MON-THU", 4, "2030-01-03T20:59:59Z", "2030-01-03T21:00:00Z"),
        ("0 22 * * MON-THU", 4, "2030-01-03T21:00:00Z", None),
        ("0 22 * * MON-THU", 4, "2030-01-04T00:59:59Z", None),
        ("0 22 * * MON-THU", 4, "2030-01-04T01:00:00Z", "2030-01-07T21:00:00Z"),
        # One that outlasts its period never closes.
        ("0 * * * *", 2, "2030-01-04T01:00:00Z", None),
        ("0 0 29 2 *", 1, "2030-01-01T00:00:00Z", "2032-02-28T23:00:00Z"),
        # On 31 March, 02:00 becomes 03:00, at 01:00 UTC.
        ("0 22 * * *", 1, "2030-03-30T22:00:00Z", "2030-03-31T20:00:00Z"),
        ("30 2 * * *", 1, "2030-03-31T00:59:59Z", "2030-03-31T01:00:00Z"),
        ("30 2 * * *", 1, "2030-03-31T01:59:59Z", None),
        ("30 2 * * *", 1, "2030-03-31T02:00:00Z", "2030-04-01T00:30:00Z"),
        ("0 0 * * *", 4, "2030-03-31T02:59:59Z", None),
        ("0 0 * * *", 4, "2030-03-31T03:00:00Z", "2030-03-31T22:00:00Z"),
        # On 27 October, 03:00 becomes 02:00, at 01:00 UTC.
        ("0 22 * * *", 1, "2030-10-26T21:00:00Z", "2030-10-27T21:00:00Z"),
        ("30 2 * * *", 0.25, "2030-10-27T00:29:59Z", "2030-10-27T00:30:00Z"),
        ("30 2 * * *", 0.25, "2030-10-27T00:44:59Z", None),
        ("30 2 * * *", 0.25, "2030-10-27T01:20:00Z", "2030-10-28T01:30:00Z"),
        ("30 2 * * *", 0.25, "2030-10-27T01:35:00Z", "2030-10-28T01:30:00Z"),
        ("0 0 * * *", 4, "2030-10-27T01:59:59Z", None),
        ("0 0 * * *", 4, "2030-10-27T02:00:00Z", "2030-10-27T23:00:00Z"),
    ],
)
def test_when_it_opens_in_berlin(cron, hours, now, opens):
    found = Window(cron, hours * 3600, "Europe/Berlin").closed_until(objects.seconds(now))
    assert (objects.timestamp(found) if found else None) == opens


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"cron": "0 25 * * *"}, "cron: '0 25 * * *' can never fire: bad hour"),
        ({"cron": "0 0 30 2 *"}, "cron: '0 0 30 2 *' can never fire: bad day-of-month"),
        ({"cron": "0 0 */20 2 MON#2"}, "cron: '0 0 */20 2 MON#2' never fires"),
        ({"cron": "@daily"}, "cron: '@daily' must have five fields"),
        ({"cron": "0 0 22 * * *"}, "cron: '0 0 22 * * *' must have five fields"),
        ({"duration": "0s"}, "duration: must be at least 1m"),
        *(
            ({"timeZone": name}, f"timeZone: {name!r} is not a time zone")
            for name in ("Berlin", "Europe", "", "../UTC", "localtime", "zone.tab")
        ),
    ],
)
def test_a_bad_window_is_refused_and_holds_the_clusters(fields, said, manifest):
    said = f"spec.waves[1].window.{said}"
    made = Fleet(profile("p", {"v": 1}), waves=waves())
    good = made.get(made.rollout)
    spec = good["spec"]
    spec = spec | {
        "waves": [spec["waves"][0], spec["waves"][1] | {"window": {"timeZone": "UTC"} | AT_TEN | fields}]
    }
    bad = good | {"spec": spec}
    assert any(
        said in each for each in render(manifest(staging.rollout("r", waves=waves(AT_TEN | fields))))[1]
    )
    assert said in RolloutWebhook().review(Request(good, bad), made.world).denial
    assert (
        not RolloutWebhook().review(Request(bad, bad | {"spec": spec | {"paused": True}}), made.world).denial
    )
    made.put(bad, profile("p", {"v": 2}))
    assert (made.reason, made.has()) == ("Unsupported", [1, 1])
    assert said in status.reported(made.get(made.rollout))["message"]


def test_it_waits_without_alarm_and_wakes_as_the_window_opens():
    window = {"cron": "10 1 * * *", "duration": "1h", "timeZone": "Europe/Berlin"}
    made = Fleet(profile("p", {"v": 1}), waves=waves(window), timeout="1m")
    made.put(profile("p", {"v": 2}))
    opens = "2030-01-01T00:10:00Z"
    simulator.wait(made.world, made.controllers, objects.seconds(opens) - made.world.clock.now - 0.5)
    assert (made.reason, made.has()) == ("WaitingForWindow", [2, 1])
    assert [each.get("opensAt") for each in made.get(made.rollout)["status"]["waves"]] == [None, opens]
    seen = rollout_status.of([KAPP, TEMPLATED], made.world, "r")
    assert seen.message.endswith(f"its window, which opens at {opens} (Tue 01:10 in Europe/Berlin).")
    assert bars.lines(seen.waves)[-1].endswith(f"1 pending; window opens {opens}") and not seen.has_ended
    found = made.world.step(made.rollouts, objects.key(made.rollout)).plan.result.addons
    assert not any(each.is_blocked for each in found)
    simulator.wait(made.world, made.controllers, 1)
    assert made.has() == [2, 2]


def test_an_approval_keeps_until_the_window_opens():
    made = Checked({"v": 1}, failing="", waves=waves(approval=True))
    made.edit({"v": 2})
    assert f"approval, and its window opens at {TEN}" in status.reported(made.get(made.rollout))["message"]
    made.approve()
    assert (made.reason, made.has()) == ("WaitingForWindow", [2, 1])
    skip_to(made, TEN)
    assert (made.reason, made.has()) == ("Complete", [2, 2])


def test_what_is_in_flight_finishes_and_no_other_starts():
    made = Checked({"v": 1}, cluster("third"), failing="", waves=waves(soak="10m", maxUpdating=1))
    skip_to(made, "2030-01-01T22:55:00Z")
    made.edit({"v": 2})
    skip_to(made, "2030-01-01T23:01:00Z")
    assert made.reason == "Progressing"
    skip_to(made, "2030-01-01T23:06:00Z")
    assert (made.reason, made.has(), made.values("third")) == ("WaitingForWindow", [2, 2], {"v": 1})


@pytest.mark.parametrize(
    ("on_failure", "edit", "expected"),
    [("Rollback", "bad", [1, 1]), ("Halt", 1, [1, 1]), ("Halt", 3, [3, 3]), ("Rollback", 3, [3, 1])],
)
def test_a_failed_cluster_is_put_right_while_it_is_closed(on_failure, edit, expected):
    made = Checked({"v": 1}, failing="other", waves=waves(), onFailure=on_failure)
    skip_to(made, "2030-01-01T22:58:00Z")
    made.edit({"v": "bad"})
    assert made.has() == ["bad", "bad"]
    made.time_out()
    made.edit({"v": edit})
    assert made.has() == expected


def test_repairs_and_new_clusters_ignore_it():
    made = Checked({"v": 1}, failing="", waves=waves())
    made.edit({"v": 2})
    made.delete(secret_of(OTHER))
    assert (made.given_to_a_new_cluster(), made.has()) == ({"v": 2}, [2, 1])


def test_it_wakes_by_its_own_timer_after_a_restart():
    world = World(window=True)
    world.wait(OPEN_FOR)
    world.edit(a="a1")
    world.wait(20)
    world.restart()
    world.wait(OPENS_EVERY - world.clock.now % OPENS_EVERY - 0.5)
    assert (world.reason, world.having("a1")) == ("WaitingForWindow", ["c1"])
    world.wait(1)
    assert world.having("a1") == ["c1", "r1", "r2", "r3"]
