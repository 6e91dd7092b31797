"""Random stories. `SEEDS=100:5000` plays those in place of the usual few."""

import os

import pytest

from tests.rollout.simulation import stories

_FIRST, _, _END = os.environ.get("SEEDS", "0:56").partition(":")
_ONCE_FAILED = (174, 2498)


@pytest.mark.parametrize("seed", [*range(int(_FIRST), int(_END or int(_FIRST) + 1)), *_ONCE_FAILED])
def test_a_story_is_safe_and_finishes(seed):
    assert stories.play(seed).reason in ("Complete", "NoCanary")


def test_a_seed_tells_the_same_story_each_time():
    assert stories.play(5).history == stories.play(5).history
