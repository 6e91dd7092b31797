"""The oracle can fail: behind its back, the controller is given another rollout than the one it expects."""

import pytest

from addons.api import wire
from addons.core import objects
from tests.rollout.simulation.oracle import Violation
from tests.rollout.simulation.world import World
from tests.support import staging

CANARY = staging.CANARY | {"maxUpdating": 3, "soak": "0s", "approval": False}
REST = CANARY | {"name": "rest", "clusterSelector": {}}


def sabotage(world, **spec):
    world.server.put(world.rollout | {"spec": world.rollout["spec"] | spec})


@pytest.mark.parametrize(
    ("shape", "spec", "setting", "objection"),
    [
        ({}, {"checks": [], "requireProof": False}, "a1-sickens", "c1 has not proven"),
        ({}, {"stableFor": "0s"}, "a1-sickens", "c1 has not proven"),
        ({"soak": 20}, {"waves": [CANARY, REST]}, "a1", "c1 has not proven"),
        ({"max_updating": 1}, {"waves": [CANARY, REST]}, "a1", "of its wave are unproven"),
        ({"approval": ("rest",)}, {"waves": [CANARY, REST]}, "a1", "not approved"),
        ({"check": False}, {"requireProof": False}, "a1", "only written"),
        ({"without": ("c1",)}, {"waves": [REST]}, "a1", "has not proven"),
        ({}, {"paused": True}, "a1", "stuck at Paused"),
    ],
)
def test_it_objects_to_a_laxer_or_a_stuck_rollout(shape, spec, setting, objection):
    world = World(**shape)
    sabotage(world, **spec)
    with pytest.raises(Violation, match=f"(?s){objection}.*seed 0.*edit"):
        world.edit(a=setting)
        world.wait(30)
        world.finish()


def test_it_objects_when_a_failure_is_forgotten():
    world = World()
    world.edit(a="a1-sickens")
    world.wait(30)
    world.override("c1", a="a0")
    world.server.put(objects.with_annotations(world.rollout, {wire.RESUME_ANNOTATION: ""}))
    with pytest.raises(Violation, match="has failed"):
        world.wait(30)


@pytest.mark.parametrize("reason", ["Complete", "RolledBack"])
def test_it_objects_to_words_that_are_untrue(reason):
    world = World()
    world.edit(a="a1-sickens")
    world.wait(30)
    ready = {"type": "Ready", "reason": reason, "message": ""}
    world.server.put(world.rollout | {"status": {"conditions": [ready]}})
    with pytest.raises(Violation, match=f"it says {reason}, but c1"):
        world.wait(1)
