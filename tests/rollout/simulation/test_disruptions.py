"""Each accident on its own. The oracle watches throughout, and `finish` shows that nothing is stuck."""

import pytest

from tests.rollout.simulation.inputs import PINNED
from tests.rollout.simulation.world import World
from tests.support import fleet

BAD, REST = "a1-sickens", ["r1", "r2", "r3"]
EVERYONE = ["c1", *REST]


def halted(**shape):
    world = World(**{"soak": 8} | shape)
    world.edit(a=BAD)
    world.wait(30)
    assert (world.reason, world.having(BAD)) == ("Halted", ["c1"])
    return world


def spreads_to(world, setting):
    """The clusters beyond the canary that have it, even after an unrelated edit."""
    world.wait(30)
    world.edit(unrelated="u1")
    world.wait(40)
    return [name for name in world.having(setting) if name != "c1"]


def immediate_and_back(world):
    world.alter("c1", mode="immediate")
    world.wait(5)
    world.alter("c1", mode="")


ACCIDENTS = {
    "nothing": lambda world: None,
    "a restart": lambda world: world.restart(down=60),
    "a rename": lambda world: world.rename_rollout("staging"),
    "a rollout that sorts earlier": lambda world: world.add_rollout("earlier"),
    "kubectl replace": World.replace_rollout,
    "a lost state": World.lose_state,
    "a deleted rollout": World.delete_rollout,
    "a move": lambda world: world.move(rollout="copied"),
    "a move to a rollout of that name": lambda world: world.move(rollout="there"),
    "a mistyped selector": lambda world: world.configure(typo=True),
    "a deleted canary": lambda world: world.delete("c1"),
    "a rebuilt canary": lambda world: world.rebuild("c1"),
    "a moved canary": lambda world: world.move("c1", away=30),
    "a paused canary": lambda world: world.alter("c1", paused=True),
    "a skipped canary": lambda world: world.alter("c1", mode="skip"),
    "a pinned canary": lambda world: world.alter("c1", mode=PINNED),
    "an overridden canary": lambda world: world.override("c1", a="a0"),
    "immediate, set and removed": immediate_and_back,
    "lost Secrets": World.lose_secrets,
    "lost revisions": lambda world: world.lose_secrets(only_revisions=True),
}


@pytest.mark.parametrize("accident", ACCIDENTS)
def test_a_failure_outlives(accident):
    world = halted()
    ACCIDENTS[accident](world)
    assert spreads_to(world, BAD) == []
    assert world.reason != "Complete"
    world.finish()


@pytest.mark.parametrize("accident", ACCIDENTS)
def test_a_trial_is_not_passed_by(accident):
    world = World(soak=8)
    world.edit(a=BAD)
    world.wait(2)
    assert world.having(BAD) == ["c1"]
    ACCIDENTS[accident](world)
    # It has not failed, so one other cluster may become its canary.
    assert len(spreads_to(world, BAD)) <= 1
    world.finish()


def test_resume_after_immediate_tries_the_value_on_one_cluster_at_most():
    world = halted()
    immediate_and_back(world)
    world.resume()
    assert len(spreads_to(world, BAD)) <= 1
    world.finish()


def test_resume_tries_again_what_failed_for_another_cause():
    world = World()
    world.outage("c1", 30)
    world.edit(a="a1")
    world.wait(40)
    assert (world.reason, world.having("a1")) == ("Halted", ["c1"])
    world.resume()
    world.wait(30)
    assert (world.reason, world.having("a1")) == ("Complete", EVERYONE)


@pytest.mark.parametrize("on_failure", ["Halt", "Rollback"])
@pytest.mark.parametrize("without", [(), ("c1",)])
def test_a_fix_of_one_failed_value_frees_the_others(on_failure, without):
    world = World(on_failure=on_failure, without=without)
    world.edit(a=BAD, b="b1")
    world.wait(30)
    world.edit(a="a2")
    world.wait(40)
    assert (world.reason, world.having("b1")[-3:]) == ("Complete", REST)


def test_deleting_a_rollout_frees_only_the_clusters_with_nothing_waiting():
    world = World(approval=("rest",))
    world.edit(a="a1")
    world.wait(20)
    world.delete_rollout()
    world.wait(10)
    world.edit(b="b1")
    world.wait(10)
    assert world.having("a1") == world.having("b1") == ["c1"]
    world.alter("r1", mode="immediate")
    world.wait(10)
    assert world.having("a1") == ["c1", "r1"]
    world.finish()


@pytest.mark.parametrize(
    "accident", ["a mistyped selector", "a deleted canary", "a paused canary", "a skipped canary"]
)
def test_with_no_canary_a_change_waits_for_approval_and_then_goes_to_one_cluster(accident):
    world = World()
    ACCIDENTS[accident](world)
    world.edit(a=BAD)
    world.wait(30)
    assert (world.reason, world.having(BAD)) == ("NoCanary", [])
    world.approve()
    world.wait(30)
    assert (world.reason, len(world.having(BAD))) == ("Halted", 1)
    world.finish()


def test_an_addon_that_no_canary_has_goes_to_one_cluster_first():
    world = World(without=("c1",))
    world.edit(a=BAD)
    assert len(spreads_to(world, BAD)) == 1
    world.finish()


def test_values_that_differ_on_every_cluster_go_side_by_side():
    world = World(sites=True)
    world.edit(site="s1")
    world.wait(30, until=lambda: world.having("s1.r1"))
    world.wait(1)
    assert world.having("s1.r2") + world.having("s1.r3") == ["r2", "r3"]
    world.finish()


@pytest.mark.parametrize("accident", ["nothing", "a deleted rollout", "kubectl replace", "a rename"])
def test_first_values_are_staged(accident):
    world = World(without=tuple(EVERYONE), soak=8)
    world.edit(a=BAD)
    for name in EVERYONE:
        world.alter(name, has_addon=True)
    world.wait(30)
    assert (world.reason, world.having(BAD)) == ("Halted", ["c1"])
    ACCIDENTS[accident](world)
    assert spreads_to(world, BAD) == []
    world.finish()


def test_a_new_cluster_takes_every_change_at_once():
    world = World(soak=8)
    world.join("r4", up_after=30)
    for setting in ("a1", "a2"):
        world.edit(a=setting)
        world.wait(2)
        assert world.having(setting) == ["c1", "r4"]
    world.finish()


def test_a_new_cluster_is_not_given_what_has_failed():
    world = halted()
    world.join("r4", up_after=100)
    world.wait(10)
    assert world.having(BAD) == ["c1"]
    world.alter("r4", mode="immediate")
    world.wait(10)
    assert world.having(BAD) == ["c1", "r4"]
    world.wait(100)
    world.finish()


def test_bad_fixes_in_a_row_reach_one_cluster():
    world = World(clusters=("c1", "c2", "c3", "r1"), max_updating=1, soak=8)
    for number in range(4):
        world.edit(a=f"a{number}-sickens")
        world.wait(30)
        assert (world.reason, world.having(f"a{number}-sickens")) == ("Halted", ["c1"])
    world.finish()


def test_a_tolerated_failure_holds_up_nobody():
    world = World(sites=True, max_failures=1, max_updating=1)
    world.alter("r1", site="x-sickens")
    world.edit(site="s1")
    world.wait(60)
    assert world.having("s1.r2") + world.having("s1.r3") == ["r2", "r3"]
    world.finish()


@pytest.mark.parametrize("accident", ["nothing", "kubectl replace", "a deleted rollout"])
def test_what_was_only_written_needs_approval(accident):
    world = World(check=False)
    world.edit(a="a1")
    world.wait(20)
    ACCIDENTS[accident](world)
    world.wait(5)
    world.mend()
    world.wait(20)
    assert (world.reason, world.having("a1")) == ("AwaitingApproval", ["c1"])
    world.finish()


@pytest.mark.parametrize("harm", ["fails", "hangs", "sickens"])
def test_rolled_back_means_that_the_return_is_installed(harm):
    world = World(install=True, on_failure="Rollback", soak=8)
    world.edit(a=f"a1-{harm}")
    world.wait(40, until=lambda: world.reason == "RolledBack")
    assert (world.reason, world.oracle.books["c1"].workload.running["a"]) == ("RolledBack", "a0")
    world.finish()


def test_a_fix_does_not_time_out_behind_an_install_that_hangs():
    world = World(install=True)
    world.edit(a="a1-hangs")
    world.wait(30)
    assert world.reason == "Halted"
    world.edit(a="a2")
    world.wait(120)
    assert (world.reason, world.having("a2")) == ("Complete", EVERYONE)


def test_with_nothing_to_go_back_to_it_halts():
    world = World(on_failure="Rollback", without=("c1",), soak=8)
    world.override("r1", a="a0")
    world.alter("c1", has_addon=True)
    world.edit(a=BAD)
    world.wait(40)
    assert (world.reason, world.having(BAD)) == ("Halted", ["c1"])
    world.finish()


def test_a_cluster_whose_writes_are_refused_fails():
    world = World()
    world.refuse_writes("c1")
    world.edit(a="a1")
    world.wait(60)
    assert (world.reason, world.having("a1")) == ("Halted", [])


def test_undo_takes_a_finished_change_back_until_it_is_resumed():
    world = World(install=True)
    world.edit(a="a1")
    world.finish()
    world.undo()
    world.wait(30)
    assert (world.reason, world.having("a0")) == ("RolledBack", EVERYONE)
    world.finish()


@pytest.mark.parametrize("accident", ["lost revisions", "undo"])
def test_a_whole_wave_does_not_pass_for_failed_and_take_a_change_at_once(accident):
    world = World(clusters=("c1", "c2", "c3", "r1"), max_updating=1, install=True, approval=("rest",))
    world.edit(a="a1")
    world.wait(60, until=lambda: world.asks_for_approval)
    ACCIDENTS.get(accident, World.undo)(world)
    world.wait(0.2)
    world.edit(a="a2-sickens")
    world.wait(60)
    assert len(world.having("a2-sickens")) == 1
    world.finish()


def test_a_failure_with_an_edit_already_waiting_keeps_its_values_from_other_clusters():
    world = World(without=("c1",), settle=30)
    world.edit(a=BAD)
    world.wait(32)
    (first,) = world.having(BAD)
    world.override(first, b="b1")
    world.wait(60)
    assert world.having(BAD) == [first]
    world.finish()


@pytest.mark.parametrize("accident", ["a lost state", "a rename", "lost Secrets"])
def test_an_accident_does_not_pass_for_a_return(accident):
    world = World(install=True, on_failure="Rollback")
    world.edit(a="a1-hangs")
    world.wait(40, until=lambda: world.reason == "Halted")
    world.wait(0.2)
    assert world.having("a0") == EVERYONE
    ACCIDENTS[accident](world)
    world.wait(30)
    world.finish()


@pytest.mark.parametrize("correction", ["a0", "a2"])
def test_first_values_that_waited_at_a_halt_go_once_it_is_corrected(correction):
    world = World(without=("r3",), soak=8)
    world.edit(a=BAD)
    world.alter("r3", has_addon=True)
    world.wait(30)
    world.edit(a=correction)
    world.wait(40)
    assert (world.reason, world.having(correction)) == ("Complete", EVERYONE)


def test_a_rollout_learns_what_has_failed_from_the_clusters_that_wait():
    world = halted()
    world.delete("c1")
    world.wait(10)
    world.replace_rollout()
    world.wait(10)
    world.join("c2")
    world.join("r4", up_after=30)
    world.wait(20)
    assert world.having(BAD) == []
    world.finish()


@pytest.mark.parametrize("on_failure", ["Halt", "Rollback"])
def test_a_fix_that_the_canary_took_while_exempt_finishes(on_failure):
    world = World(install=True, on_failure=on_failure)
    world.edit(a="a1-fails", b="b1")
    world.wait(20)
    world.alter("c1", mode="immediate")
    world.edit(a="a2")
    world.wait(10)
    world.alter("c1", mode="")
    world.wait(60)
    assert (world.reason, world.having("a2")) == ("Complete", EVERYONE)


def test_a_cluster_is_still_new_after_it_was_exempt():
    world = halted()
    world.join("r4", up_after=200)
    world.wait(5)
    world.alter("r4", mode="immediate")
    world.wait(5)
    world.edit(a="a2")
    world.alter("r4", mode="")
    world.wait(60)
    assert (world.reason, world.having("a2")) == ("Complete", [*EVERYONE, "r4"])


@pytest.mark.parametrize("first_values", [False, True])
@pytest.mark.parametrize("accident", ["nothing", "kubectl replace"])
def test_deleting_the_canarys_revisions_does_not_end_its_soak(accident, first_values):
    world = World(soak=60, without=tuple(EVERYONE) if first_values else ())
    world.edit(a=BAD)
    for name in EVERYONE:
        world.alter(name, has_addon=True)
    world.wait(10)
    ACCIDENTS[accident](world)
    world.wait(10)
    world.lose_secrets("c1", only_revisions=True)
    assert spreads_to(world, BAD) == []
    world.finish()


def test_a_rollout_that_takes_over_a_failure_does_not_say_at_once_that_it_is_rolled_back():
    world = World(install=True, on_failure="Rollback")
    world.edit(a="a1-fails")
    world.wait(10, until=lambda: world.oracle.books["c1"].workload.install_failed)
    world.add_rollout("earlier")
    world.wait(20)
    assert (world.reason, world.having("a0")) == ("RolledBack", EVERYONE)


def test_a_canary_keeps_its_soak_when_it_falls_into_another_wave():
    world = World(soak=60)
    world.edit(a="a1")
    world.wait(10)
    world.configure(typo=True)
    world.wait(40)
    assert world.having("a1") == ["c1"]
    world.finish()


@pytest.mark.parametrize("accident", ["lost Secrets", "lost revisions"])
def test_a_fix_finishes_though_its_canary_loses_its_record(accident):
    world = World(soak=8)
    world.edit(a=BAD, b="b1")
    world.wait(30)
    world.edit(a="a2")
    world.wait(3)
    ACCIDENTS[accident](world)
    world.wait(60)
    assert (world.reason, world.having("b1")) == ("Complete", EVERYONE)


def test_a_fix_may_keep_an_edit_that_was_waiting_at_the_halt():
    world = World(settle=30)
    world.edit(a=BAD)
    world.wait(32)
    world.edit(b="b1")
    world.wait(25)
    assert (world.reason, world.having("b1")) == ("Halted", [])
    world.edit(a="a2")
    world.wait(60)
    assert (world.reason, world.having("b1")) == ("Complete", EVERYONE)


def test_a_cluster_that_took_only_an_earlier_change_does_not_try_what_has_failed():
    world = World(max_updating=1)
    world.edit(a="a2")
    world.wait(30, until=lambda: world.having("a2") == ["c1", "r1", "r2"])
    world.edit(a=BAD, b="b1-sickens")
    world.wait(30)
    world.delete("c1")
    world.edit(b="b2")
    world.wait(10)
    assert (world.reason, world.asks_for_approval) == ("Halted", False)
    world.finish()


def test_a_rollout_that_governs_again_is_not_rolled_back_while_a_cluster_runs_a_failure():
    world = World(without=tuple(EVERYONE), install=True, on_failure="Rollback")
    world.edit(a="a1-fails")
    for name in EVERYONE:
        world.alter(name, has_addon=True)
    world.wait(10)
    world.add_rollout("earlier")
    world.wait(5)
    world.edit(b="b1")
    world.wait(10)
    world.edit(c="c1")
    world.wait(0.4)
    world.lose_state()
    world.wait(10)
    world.delete_rollout()
    world.wait(10)
    assert world.reason == "Halted"
    world.finish()


def test_a_rejected_removal_is_proven_by_a_canary_that_has_lost_its_record():
    world = World(soak=8)
    world.edit(a=BAD, b=None)
    world.wait(30)
    world.lose_secrets("c1", only_revisions=True)
    world.wait(2)
    world.edit(a="a2")
    world.wait(60)
    assert (world.reason, world.having("a2")) == ("Complete", EVERYONE)


def test_a_renamed_rollout_does_not_roll_back_a_run_that_had_finished():
    world = World(on_failure="Rollback")
    world.edit(a="a2")
    world.finish()
    world.edit(a=BAD)
    world.wait(30)
    world.rename_rollout("staging")
    world.wait(30)
    assert (world.reason, world.having("a2")) == ("RolledBack", EVERYONE)


def test_a_cluster_that_was_exempt_for_a_moment_takes_no_change_beyond_max_updating():
    world = World(clusters=("c1", "c2", "r1"), install=True, max_updating=1, soak=8)
    world.edit(a="a1")
    world.wait(30, until=lambda: world.having("a1") == ["c1", "c2"])
    world.alter("c1", mode="immediate")
    world.wait(1)
    world.alter("c1", mode="")
    world.edit(b="b1-sickens")
    world.wait(30)
    assert (world.reason, world.having("b1-sickens")) == ("Halted", ["c2"])
    world.finish()


def test_once_the_bad_change_is_reverted_the_cure_for_a_rejected_good_one_is_to_resume():
    world = World(on_failure="Halt", soak=8, approval=("rest",))
    world.edit(b="b1")
    world.wait(30)
    world.edit(a=BAD)
    world.wait(40)
    assert "Revert or correct" in fleet.condition(world.rollout)["message"]
    world.edit(a="a0")
    world.wait(40)
    message = fleet.condition(world.rollout)["message"]
    assert "Resume to release that" in message and "Revert" not in message
    world.resume()
    world.wait(30)
    world.approve()
    world.wait(40)
    assert (world.reason, world.having("b1")) == ("Complete", EVERYONE)
