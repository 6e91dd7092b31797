"""Which settings a command plans a Cluster with."""

import pytest

from addons.api import published
from addons.api.published import Published
from addons.cli import catalog
from addons.controllers.publisher import Publisher
from addons.core import objects
from addons.core.objects import Key
from tests.support import fleet, offline

KC = frozenset({"kc"})
CLUSTER = fleet.cluster("one", "team", labels={"cluster.x-k8s.io/watch-filter": "red"})
ON = {"install_packages": KC, "honor_skip_tls_verify": True}


def objects_of(*settings):
    return [each.as_object() for each in settings]


def answers(stored, honor=None, packages=()):
    """With what is not known off, and then on, if anything is not known."""
    settings = catalog.plan_settings(honor, packages)
    settings.learn(offline.world(*stored))

    def answer():
        return settings.honors_skip_tls_verify(CLUSTER), "kc" in settings.installable(CLUSTER)

    return answer(), settings.otherwise(answer)


NOT_KNOWN = (False, False), (True, True)


@pytest.mark.parametrize(
    ("stored", "expected"),
    [
        ([], NOT_KNOWN),
        (objects_of(Published()), ((False, False), None)),
        (objects_of(Published(**ON)), ((True, True), None)),
        (objects_of(Published("team", **ON), Published("other")), ((True, True), None)),
        (objects_of(Published("", "red"), Published("", "blue", **ON)), ((False, False), None)),
        (objects_of(Published("other", "red", **ON), Published("team", "blue", **ON)), NOT_KNOWN),
        # One of them may have been left by a controller that has gone.
        (objects_of(Published(**ON), Published("team")), NOT_KNOWN),
        (objects_of(Published(**ON), Published("team", "", KC)), ((False, True), (True, True))),
        # Whoever may write their own shard's cannot speak for another's Clusters.
        ([objects.with_metadata(Published("team").as_object(), name=Published("other").name)], NOT_KNOWN),
    ],
)
def test_each_cluster_has_its_own_controllers(stored, expected):
    assert answers(stored) == expected


@pytest.mark.parametrize("stored", [[], objects_of(Published()), objects_of(Published(**ON))])
def test_flags_override(stored):
    assert answers(stored, True, ("a,kc",)) == ((True, True), None)
    assert answers(stored, False, ("",)) == ((False, False), None)


def test_what_is_published_reads_back_and_is_written_once():
    snapshot, key = offline.world(), Key("", "fleet")
    full = Published(**ON, workload_checks=True, tenancy_config="{}")
    for settings, expected in ((full, ["create"]), (full, []), (Published(), ["patch"])):
        step = offline.reconcile(snapshot, Publisher(settings), settings.as_object())
        assert [write.verb for write in step.plan.writes] == expected
        assert published.read(snapshot.whole(published.KIND, key)) == settings
