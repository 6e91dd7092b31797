"""The rules as tables. A value is written as a letter for its field and a digit for what it holds."""

import json

import pytest

from addons.core.objects import Key
from addons.rollout import changes, evidence, member_state, rules, stored
from addons.rollout.approvals import Approval
from addons.rollout.member_state import MemberState
from addons.rollout.members import Member, Phase
from addons.rollout.policy import Policy, Wave
from addons.rollout.rules import Wait
from addons.rollout.run import Run
from addons.rollout.tally import Tally

NOW, RUN = 100, Run(started=10, open=True)
WAVES = (Wave("canary", {"matchLabels": {"ring": "canary"}}, 3), Wave("rest", {}, 3))


def change(text):
    return frozenset(each[0] * 8 + each[1] * 8 for each in text.split())


def member(phase, name="x", **fields):
    return Member(Key("ns", name), phase, MemberState(**fields), "live")


def pending(name, text):
    return member(Phase.PENDING, name, pending="next", pending_change=change(text), pending_since=20)


def proven(text, **fields):
    return member(Phase.PROVEN, run=RUN.started, change=change(text), tried=change(text), **fields)


def updating(text):
    return member(Phase.UPDATING, run=RUN.started, change=change(text), verifying_since=30)


def tallies(*waves, approved=(0,)):
    return [
        Tally(
            wave,
            {phase: [each for each in found if each.phase is phase] for phase in Phase},
            Approval(*approved),
        )
        for wave, found in zip(WAVES, waves, strict=True)
    ]


def decide(*waves, has_canary=True, approved=(0,), tolerated=0):
    policy = Policy("r", WAVES, 0, 60, tolerated, rolls_back=False, paused=False, require_proof=True)
    verdict = rules.decide(policy, RUN, tallies(*waves, approved=approved), NOW, has_canary=has_canary)
    return verdict.wait, " ".join(each.member.cluster.name + "*" * each.canary for each in verdict.admit)


SAME = [pending(name, "a1") for name in "pqrs"]
OWN = [pending("p", "a1 b1"), pending("q", "a1 b2"), pending("r", "a1 b2")]
FAILURE = member(Phase.FAILED, change=change("a0"), verifying_since=1, failed_revision="live")


@pytest.mark.parametrize(
    ("first", "rest", "options", "expected"),
    [
        (SAME, SAME, {}, (Wait.PROOF, "p q r")),
        ([proven("a1")], SAME, {}, (Wait.PROOF, "p q r")),
        ([proven("a2")], SAME, {}, (Wait.PROOF, "p*")),
        ([], [updating("a1"), *SAME], {}, (Wait.PROOF, "")),
        ([proven("a1")], OWN, {}, (Wait.PROOF, "p* q*")),
        ([proven("a1")], [updating("a1"), updating("a1"), *SAME], {}, (Wait.PROOF, "p")),
        ([proven("a1")], [FAILURE, *SAME], {"tolerated": 1}, (Wait.PROOF, "p q r")),
        ([proven("a1")], [FAILURE, *SAME], {}, (Wait.PROOF, "p q")),
        ([], SAME, {"has_canary": False}, (Wait.NO_CANARY, "")),
        ([], SAME, {"has_canary": False, "approved": (19, True)}, (Wait.NO_CANARY, "")),
        ([], SAME, {"has_canary": False, "approved": (20, False)}, (Wait.NO_CANARY, "")),
        ([], SAME, {"has_canary": False, "approved": (20, True)}, (Wait.PROOF, "p*")),
        ([proven("a1")], SAME, {"has_canary": False}, (Wait.PROOF, "p q r")),
        ([proven("a1", written=True)], SAME, {}, (Wait.UNPROVABLE, "")),
        ([proven("a1", written=True)], SAME, {"approved": (20,)}, (Wait.PROOF, "p q r")),
    ],
)
def test_who_goes_next(first, rest, options, expected):
    assert decide(first, rest, **options) == expected


@pytest.mark.parametrize(
    ("rejected", "runs", "wanted", "for_anyone", "for_a_canary"),
    [
        ("a1 b1", "", "a1 b1", True, True),
        ("a1 b1", "", "a1 b1 c1", True, True),
        ("a1 b1", "", "a2 b1", True, False),
        ("a1 b1", "", "a2", False, False),
        ("a1", "a1", "a1 c1", False, False),
        ("a1", "a2", "a1", True, True),
    ],
)
def test_what_a_rejection_denies(rejected, runs, wanted, for_anyone, for_a_canary):
    state = MemberState(rejections=(change(rejected),), change=change(runs), verifying_since=1 if runs else 0)
    assert state.rejects(change(wanted)) is for_anyone
    assert state.rejects(change(wanted), correcting=True) is for_a_canary


@pytest.mark.parametrize(
    ("witness", "left"),
    [
        (proven("a2", admitted_at=60), "b1"),
        (proven("c1", admitted_at=60), "a1 b1"),
        (proven("a1 b1", admitted_at=40), "a1 b1"),
        (member(Phase.UPDATING, change=change("a2"), admitted_at=60, verifying_since=60), "a1 b1"),
    ],
)
def test_only_a_later_proof_of_its_field_lifts_a_rejection(witness, left):
    halted = Run(started=10, open=True, last_halt=50, failed_changes=(change("a1 b1"),))
    after = evidence.lifting(halted, tallies([witness], []))
    held = member_state.caught_up(
        MemberState(rejections=halted.failed_changes, rejected_at=50), after, "live", NOW
    )
    assert after.failed_changes == held.rejections == (change(left),)


def test_what_is_remembered_is_bounded_and_keeps_the_latest():
    each = [frozenset(f"{index:08}{field:08}" for field in range(changes.MOST_VALUES)) for index in range(5)]
    assert changes.joined((), each) == tuple(each[-3:])


@pytest.mark.parametrize(
    "remembered",
    [
        MemberState(
            "r",
            pending_change=change("a1 b2"),
            rejections=(change("a1"), change("b1 c1")),
            verifying_since=1.5,
        ),
        Run(1.5, open=True, resumed_at=2.5, failed_changes=(change("a1"),), lifted={"aaaaaaaa": 3.5}),
    ],
)
def test_what_is_stored_comes_back_whole(remembered):
    assert stored.load(type(remembered)(), json.loads(json.dumps(stored.dump(remembered)))) == remembered


def test_damaged_marks_still_hold_the_cluster():
    assert member_state.of({"rollout": "r", "trial": "soon"}) == MemberState("r")
