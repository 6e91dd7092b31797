"""Ways in which a failure could go unnoticed, or be blamed on the wrong value."""

import pytest

from addons.api import wire
from addons.core import objects
from addons.report import rollout_history
from tests.rollout.test_several_addons import Fleet
from tests.support import fleet, staging
from tests.support.offline import KAPP, TEMPLATED
from tests.support.templated import profile, secret_of

HEALTHY = {"cluster": {"condition": "Healthy"}}
APPROVED = [staging.CANARY, staging.APPROVED]


def cluster(name, *, healthy=True, available=True):
    states = {"Available": available, "Healthy": healthy}
    conditions = [{"type": type_, "status": str(holds), "reason": "Seen"} for type_, holds in states.items()]
    made = fleet.cluster(name, labels={"ring": name})
    return made | {"status": {"conditions": conditions}}


class Checked(Fleet):
    """The cluster that is named `failing` fails whatever it is given."""

    def __init__(self, values, *contents, failing="canary", **spec):
        clusters = (cluster(name, healthy=name != failing) for name in ("canary", "other"))
        spec = {"checks": [HEALTHY], "timeout": "5m"} | spec
        super().__init__(*clusters, profile("p", values), *contents, **spec)

    def edit(self, values):
        self.put(profile("p", values))

    def time_out(self):
        self.world.clock.now += 600
        self.settle()

    def annotate(self, key, value):
        self.put(objects.with_annotations(self.get(self.rollout), {key: value}))

    def approve(self):
        status = self.get(self.rollout)["status"]
        self.annotate(wire.APPROVAL_PREFIX + status["wave"], status["approval"])

    def values(self, name, addon="app"):
        secret = self.get(secret_of(fleet.cluster(name), addon))
        return secret and fleet.values_in(secret)

    def given_to_a_new_cluster(self):
        self.put(objects.with_metadata(cluster("new", available=False), creationTimestamp=None))
        return self.values("new")

    def lose_revisions_of_the_canary(self):
        stored = (each for each in self.secrets() if not objects.name(each).endswith("values"))
        self.delete(*(each for each in stored if objects.name(each).startswith("canary")))


def test_an_edit_that_waits_does_not_hide_a_failure():
    made = Checked({"v": 1}, failing="other", waves=APPROVED, onFailure="Rollback")
    made.edit({"v": "bad"})
    made.approve()
    made.edit({"v": "bad", "w": 1})
    made.time_out()
    assert (made.reason, made.has(), made.given_to_a_new_cluster()) == ("RolledBack", [1, 1], None)


def test_approving_one_addon_does_not_let_another_go_untried():
    never = {"cluster": {"condition": "Never"}, "addons": ["b"]}
    made = Checked(
        {"v": 1}, profile("b", {"v": 1}, addon="b"), failing="", waves=APPROVED, checks=[HEALTHY, never]
    )
    made.put(profile("b", {"v": "bad"}, addon="b"))
    made.edit({"v": 2})
    made.approve()
    made.delete(cluster("canary"))
    made.settle()
    assert (made.reason, made.values("other"), made.values("other", "b")) == ("NoCanary", {"v": 2}, {"v": 1})


def test_a_rollback_covers_what_was_proven_before_the_state_was_lost():
    made = Checked({"v": 1}, failing="other", onFailure="Rollback")
    made.edit({"v": "bad"})
    made.annotate(wire.STATE_ANNOTATION, None)
    made.time_out()
    assert (made.reason, made.has()) == ("RolledBack", [1, 1])


def test_a_finished_run_is_not_taken_over_for_a_failure_that_it_tolerated():
    made = Checked({"v": 1}, cluster("third"), failing="other", onFailure="Rollback", maxFailures=1)
    made.edit({"v": 2})
    made.time_out()
    made.annotate(wire.STATE_ANNOTATION, None)
    assert (made.reason, made.has(), made.given_to_a_new_cluster()) == ("Complete", [2, 2], {"v": 2})


@pytest.mark.parametrize("paused", [False, True])
def test_a_canary_that_has_lost_its_way_back_is_not_rolled_back(paused):
    made = Checked({"v": 1})
    made.edit({"v": "bad"})
    made.time_out()
    made.put(cluster("canary", healthy=False) | {"spec": {"paused": paused}})
    made.lose_revisions_of_the_canary()
    made.annotate(wire.UNDO_ANNOTATION, "")
    assert (made.reason, made.has()) == ("Halted", ["bad", 1])
    if not paused:
        (only,) = rollout_history.of([KAPP, TEMPLATED], made.world, made.get(made.rollout))
        assert only.outcome == "Halted"


def test_a_new_cluster_is_not_given_a_removal_that_has_failed():
    made = Checked({"v": 1, "ca": "x"})
    made.edit({"v": 1})
    made.time_out()
    assert made.given_to_a_new_cluster() is None
    made.edit({"v": 1, "ca": "x"})
    assert made.values("new") == {"v": 1, "ca": "x"}


def test_held_clusters_remember_a_halt_when_the_canary_and_the_state_are_both_lost():
    made = Checked({"v": 1})
    made.edit({"v": "bad"})
    made.time_out()
    made.delete(cluster("canary"))
    made.annotate(wire.STATE_ANNOTATION, None)
    assert (made.reason, made.values("other"), made.given_to_a_new_cluster()) == ("Halted", {"v": 1}, None)


@pytest.mark.parametrize("field", [f"k{number}" for number in range(0, 600, 200)])
def test_large_values_are_denied_for_just_what_has_failed(field):
    large = {f"k{number}": number for number in range(600)}
    made = Checked(large)
    made.edit(large | {field: "bad"})
    made.time_out()
    assert made.given_to_a_new_cluster() is None
    made.edit(large)
    assert (made.reason, made.values("new")) == ("Complete", large)


def test_one_cluster_at_a_time_tries_what_is_left_of_a_rejected_change():
    others = [cluster(name, healthy=False) for name in ("a", "b", "c")]
    made = Checked({"v": 1, "w": 1}, *others, waves=[{"name": "all", "maxUpdating": 2}], onFailure="Rollback")
    made.edit({"v": "bad", "w": 2})
    made.time_out()
    made.edit({"v": "bad", "w": 3})
    assert [name for name in "abc" if made.values(name)["v"] == "bad"] == ["a"]
