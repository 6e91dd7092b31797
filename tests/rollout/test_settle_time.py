"""A wave starts only once its change has stood for `spec.settle`."""

import pytest

from addons.preview import simulator
from tests.rollout.test_several_addons import Fleet
from tests.support import offline
from tests.support.templated import profile


@pytest.mark.parametrize(
    ("settle", "edits", "seconds"),
    [
        ("10s", [], 10),
        ("2m", [], 120),
        # Each edit that follows is made so many seconds after the one before, and starts the wait afresh.
        ("10s", [6], 10),
        ("10s", [9, 9, 9], 10),
    ],
)
def test_the_canary_takes_only_the_last_edit(settle, edits, seconds):
    made = Fleet(profile("p", {"v": 0}), settle=settle)
    for number, wait in enumerate([*edits, seconds - 0.5], 1):
        made.world.put(offline.stored(profile("p", {"v": number})))
        made.settle(wait)
        assert (made.reason, made.has()) == ("Progressing", [0, 0])
    simulator.wait(made.world, made.controllers, 1)
    assert made.has()[0] == len(edits) + 1
