"""How long a change of values waits, on a clock that takes no time."""

import pytest

from addons.controllers import parts
from addons.core import objects
from addons.core.clock import Clock
from addons.preview import simulator
from tests.support import fleet, offline, templated
from tests.support.offline import KAPP, TEMPLATED

CLUSTER = offline.stored(fleet.cluster("one"))
CONTROLLERS = [*parts.controllers(KAPP)[:2], *parts.controllers(TEMPLATED)[:2]]
_STEP = 0.25


def config(number, **options):
    return fleet.config_for(CLUSTER, fleet.deployment(concurrency=number), **options)


def kapp_profile(name, number):
    return fleet.profile(name, fleet.deployment(concurrency=number))


def app_profile(name, number):
    return templated.profile(name, {"concurrency": number})


OWN, OWNED = config(1), config(1, owned=True)
RIVAL = objects.with_metadata(config(2), name="z", labels={"cluster.x-k8s.io/cluster-name": "one"})
KAPP_A, KAPP_B = kapp_profile("a", 2), kapp_profile("b", 1)
APP_A, APP_B = app_profile("a", 2), app_profile("b", 1)

# What there is, what is then applied and what deleted, and the seconds until the 1 in the values is a 2.
WAITS = {
    "an edit of a config": ([OWN], [config(2)], [], 0),
    "an edit of a profile": ([KAPP_B], [kapp_profile("b", 2)], [], 0),
    "an edit while a rival is deleted": ([OWNED, RIVAL], [config(2)], [RIVAL], 0),
    "a rival takes over": ([OWNED, RIVAL], [], [OWNED], 3),
    "profiles take over": ([OWN, KAPP_A], [], [OWN], 3),
    "one of two profiles goes": ([KAPP_A, KAPP_B], [], [KAPP_B], 3),
    "one of two AddonProfiles goes": ([APP_A, APP_B], [], [APP_B], 3),
    "a rival takes over while a profile goes": ([OWNED, RIVAL, KAPP_B], [], [OWNED, KAPP_B], 6),
    "an edit beside Tanzu": ([OWNED, offline.TANZU_CRD], [config(2, owned=True)], [], 2),
}


def settled(*contents):
    world = offline.world(CLUSTER, *contents, clock=Clock(offline.NOW))
    simulator.settle(world, CONTROLLERS, 10)
    return world


def delete(world, obj):
    world.set(objects.Kind(objects.group_of(obj), obj["kind"]), objects.key(obj), None)


def has(world, number):
    [secret] = world.all(KAPP.views.secrets)
    return f"concurrency: {number}\n" in fleet.text_in(offline.now_in(world, secret))


@pytest.mark.parametrize(("contents", "applied", "deleted", "seconds"), WAITS.values(), ids=WAITS)
def test_wait(contents, applied, deleted, seconds):
    world = settled(*contents)
    for obj in applied:
        world.put(offline.now_in(world, obj) | objects.pick(offline.stored(obj), ["spec"]))
    for obj in deleted:
        delete(world, obj)
    simulator.settle(world, CONTROLLERS)
    if seconds:
        simulator.wait(world, CONTROLLERS, seconds - _STEP)
        assert has(world, 1)
        simulator.wait(world, CONTROLLERS, _STEP)
    assert has(world, 2)


@pytest.mark.parametrize("contents", [[OWNED, RIVAL], [KAPP_B, KAPP_A], [APP_B, APP_A]])
def test_no_state_on_the_way_through_a_burst_of_deletions_is_written(contents):
    world = settled(*contents)
    for obj in contents:
        delete(world, obj)
        simulator.settle(world, CONTROLLERS, 2)
    simulator.settle(world, CONTROLLERS, 60)
    assert has(world, 1)


def test_first_values_do_not_wait():
    world = settled()
    world.put(offline.stored(APP_B))
    delete(world, APP_B)
    world.put(offline.stored(APP_A))
    simulator.settle(world, CONTROLLERS)
    assert has(world, 2)
