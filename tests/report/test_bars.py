import random

import pytest

from addons.cli import bars
from addons.report.rollout_status import WaveStatus


@pytest.mark.parametrize(
    ("states", "drawn"),
    [
        ({}, "[                    ]"),
        ({"upToDate": 3, "pending": 0}, "[####################]"),
        ({"pending": 2, "updating": 1, "upToDate": 1}, "[#####>>>>>..........]"),
        ({"upToDate": 9999, "failed": 1}, "[###################!]"),
    ],
)
def test_a_bar_is_in_proportion(states, drawn):
    assert bars.bar(states) == drawn


def test_every_state_with_a_cluster_shows_and_no_other():
    chance = random.Random(1)
    for _ in range(200):
        states = {state: chance.choice([0, 1, 7, 5000]) for state in bars.STATES}
        drawn = bars.bar(states)[1:-1]
        assert len(drawn) == bars.WIDTH
        assert set(drawn.strip()) == {bars.STATES[state][0] for state, count in states.items() if count}


def test_lines_are_aligned_and_name_the_addon_only_among_several():
    canary, rest = (
        WaveStatus("kc", "canary", 2, {"failed": 1, "rejected": 1}),
        WaveStatus("kc", "rest", 0, {}),
    )
    assert bars.lines([canary, rest]) == [
        "canary  [!!!!!!!!!!xxxxxxxxxx]  1 failed, 1 rejected",
        "rest    [                    ]  no clusters",
    ]
    assert bars.lines([canary, rest._replace(addon="cni")])[1].startswith("cni/rest   [")
