"""When writes are held, on a clock that the test moves."""

import itertools

import pytest

from addons.core import objects, plan
from addons.core.objects import SECRET, Key
from addons.core.views import View
from addons.runtime.write_conflicts import WriteHistories, WriteHistory

VIEW, KEY = View(SECRET), Key("a", "b")
VERSIONS = itertools.count()


def secret(**data):
    return objects.with_metadata(objects.new(SECRET, KEY), resourceVersion=str(next(VERSIONS))) | {
        "data": data
    }


def patch(before, **data):
    return plan.patch(VIEW, before, before | {"data": data})


def written_at(plan_at, seconds=1200):
    """The seconds at which a plan, made afresh each second, went through."""
    history, times = WriteHistory(), []
    for now in range(seconds):
        writes = plan_at(now)
        history.judge(writes, now)
        if not history.holds(writes, now):
            history.record([(write, secret()) for write in writes], now)
            times.append(now)
    return times


@pytest.mark.parametrize(
    "plan_at",
    [
        lambda now: patch(secret(a=now), a="ours"),
        lambda now: patch(secret(a="ours", **{f"new-{now}": 1}), a="ours"),
        lambda now: patch(secret(items=[now]), items=[now, "ours"]),
        lambda now: [plan.create(VIEW, secret(a="ours"))],
        lambda now: [plan.delete(VIEW, secret())],
        lambda now: [plan.delete(VIEW, secret()), plan.create(VIEW, secret(a="ours"))],
    ],
    ids=["edited", "added to", "dropped from a list", "deleted", "recreated", "replaced"],
)
def test_a_conflict_is_slow_but_still_sets_off_the_alert(plan_at):
    times = written_at(plan_at)
    assert times[:5] == [0, 1, 2, 3, 4]
    # Over 10 in 10 minutes alerts. Two processes, each with an Event too, must stay under one write in 5 s.
    assert 10 < len([each for each in times if each >= 600]) < 600 / 5 / 4


@pytest.mark.parametrize(
    "plan_at",
    [
        lambda now: patch(secret(a="theirs"), a=now % 2),
        lambda now: patch(secret(a=1), a=1, b=1) if now % 2 else patch(secret(a=1, b=1), a=1),
        lambda now: [plan.delete(VIEW, secret()) if now % 2 else plan.create(VIEW, secret())],
    ],
    ids=["a value", "a key", "the object"],
)
def test_an_input_that_goes_back_and_forth_is_never_held(plan_at):
    assert written_at(plan_at, 50) == list(range(50))


def test_a_quiet_key_is_forgotten():
    histories, history = WriteHistories(), WriteHistory()
    history.record([(plan.create(VIEW, secret()), secret())], 0)
    histories.put_back(KEY, history, 0)
    assert histories.take(KEY) is history
    histories.put_back(KEY, history, 1)
    histories.put_back(Key("a", "other"), WriteHistory(), 1000)
    assert histories.take(KEY) is not history
