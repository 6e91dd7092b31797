"""What the commands foresee, and what that costs."""

import collections

import pytest

from addons.api import wire
from addons.core import objects
from addons.core.problems import UserError
from addons.core.snapshot import Snapshot
from addons.installers.carvel import canceling
from addons.preview import forecast
from addons.preview.inputs import Inputs
from addons.preview.proposal import Proposal
from addons.report import diff, diff_waves, rollout_status, status
from addons.rollout import views
from addons.targets import render
from tests.rollout.test_several_addons import CANARY, OTHER, Fleet
from tests.support import fleet, offline, staging
from tests.support.offline import KAPP, TEMPLATED
from tests.support.templated import profile

MODELS = [KAPP, TEMPLATED]
GOING = "2030-01-01T00:00:00Z"


@pytest.fixture
def renders(monkeypatch):
    """How often each Cluster has been rendered."""
    counted, real = collections.Counter(), render.render

    def counting(its):
        counted[its.cluster_key.name] += 1
        return real(its)

    monkeypatch.setattr(render, "render", counting)
    return counted


def diffed(world, *paths):
    inputs = Inputs(MODELS, list(map(str, paths)), "fleet")
    existing = [offline.now_in(world, each.stored) for each in inputs.entries.values()]
    proposed = Proposal(inputs, existing, None)
    return proposed, diff.answer(MODELS, world, proposed if paths else None, "", lambda *_: True, [])


@pytest.mark.parametrize("second_look", [False, True])
def test_diff_renders_a_cluster_once_for_each_side_under_a_rollout(manifest, renders, second_look):
    world = Fleet(profile("p", {"v": 1})).world
    renders.clear()
    proposed, found = diffed(world, manifest(profile("p", {"v": 2})))
    seen = proposed.on_whole_fleet(world, found.then) if second_look else found.then
    waves = diff_waves.of(seen, found.then.holds, found.held, whole=True)
    assert [(each.wave, each.first) for each in waves] == [("canary", True), ("rest", False)]
    for cluster in found.report.clusters:
        [change] = cluster.changes[0].values
        assert (change.field, change.old, change.new) == ("v", 1, 2)
    assert found.report.summary.values == 2
    assert renders == {"canary": 2, "other": 2}


def test_what_is_held_is_rendered_once_by_diff_and_once_by_rollout_status(renders):
    made = Fleet(profile("p", {"v": 1}), paused=True)
    made.put(profile("p", {"v": 2}))
    renders.clear()
    assert diffed(made.world)[1].report.summary.values == 2
    assert renders == {"canary": 1, "other": 1}
    assert rollout_status.of(MODELS, made.world, "r").reason == "Paused"
    assert renders == {"canary": 2, "other": 2}


def test_a_preview_neither_promotes_nor_fails_a_cluster():
    made = Fleet(profile("p", {"v": 1}), checks=[staging.AVAILABLE], timeout="5m")
    made.world.put(offline.stored(profile("p", {"v": 2})))
    assert [each.states["pending"] for each in rollout_status.of([TEMPLATED], made.world, "r").waves] == [
        1,
        1,
    ]
    made.settle()
    late = made.world.copy()
    late.now = late.now.replace(year=2031)
    seen = rollout_status.of(MODELS, late, "r")
    assert (seen.reason, seen.failures) == ("Progressing", [])
    assert "the controller has yet to record how it did" in seen.message


def test_a_cluster_that_cannot_be_planned_keeps_its_rollout_from_being_complete(monkeypatch):
    made = Fleet(profile("p", {"v": 1}), labels={"ring": "canary"})
    assert rollout_status.of(MODELS, made.world, "r").reason == "Complete"
    monkeypatch.setattr(render, "render", None)
    seen = rollout_status.of(MODELS, made.world, "r")
    assert seen.reason == "Progressing" and "AddonConfig fleet/canary-app" in seen.message


def test_only_a_clusters_own_mark_counts_for_a_user_who_may_not_list_rollouts():
    made = Fleet(profile("p", {"v": 1}), labels={"ring": "canary"})
    contents = [CANARY, OTHER, profile("p", {"v": 2})]
    kept = [*made.secrets(), *map(made.get, made.world.all(TEMPLATED.views.configs))]
    hidden = [views.ROLLOUTS, views.POLICIES, views.RUNS]
    world = Snapshot([*map(offline.stored, contents), *kept], now=made.world.now, forbidden=hidden)
    canary, other = forecast.forecast([TEMPLATED], world).configs
    assert canary.hold.cause.endswith(" is held by AddonRollout r") and not canary.value_writes
    assert not other.hold and other.value_writes
    with pytest.raises(UserError, match="you may not list AddonRollouts"):
        rollout_status.of(MODELS, world, "r")


CRD_GOING = objects.with_metadata(
    objects.new(objects.CRD, objects.Key("", KAPP.profile_kind.crd_name)), deletionTimestamp=GOING
) | {"spec": {"versions": []}}


@pytest.mark.parametrize(
    ("metadata", "others", "cause"),
    [
        ({"annotations": {wire.MOVE_ANNOTATION: ""}}, [], "clusterctl is moving it"),
        ({"deletionTimestamp": GOING}, [], "its Cluster is being deleted"),
        ({}, [CRD_GOING], f"the CRD {objects.name(CRD_GOING)} is being deleted"),
    ],
)
def test_a_target_that_is_left_alone_says_why(metadata, others, cause):
    world = offline.world(objects.with_metadata(OTHER, **metadata), fleet.config_for(OTHER), *others)
    foreseen = forecast.forecast([KAPP], world)
    [found] = foreseen.outlooks
    assert (found.left_alone, found.plan.writes) == (cause, ())
    assert [(row.reason, row.message) for row in status.rows(foreseen)] == [("Ignored", cause)]


@pytest.mark.parametrize("paused", [False, True])
def test_to_lift_a_cancellation_is_no_change_of_values(paused):
    made = Fleet(profile("p", {"v": 1}, install={"package": "kc", "version": "1.0.0"}))
    [carvel] = KAPP.installers
    install = made.get(next(iter(made.world.all(carvel.written[0]))))
    made.world.play(canceling.cancel(install))
    made.world.put(objects.with_annotations(made.get(CANARY), {fleet.PAUSED: "" if paused else None}))
    lifting = made.world.step(made.controllers[2], objects.Key("fleet", "canary/app"))
    assert "patch PackageInstall" in offline.summary(lifting)
    assert diffed(made.world)[1].report.clusters == []


def test_render_depends_on_neither_rollouts_nor_stored_revisions(manifest):
    install = {"package": "kc", "version": "1.0.0"}
    made = Fleet(profile("p", {"v": 1}, install=install), paused=True)
    inputs = [made.get(CANARY), made.get(OTHER), profile("p", {"v": 2}, install=install)]
    bare = offline.addons("render", "--install-packages=kc", manifest(*inputs))
    dump = offline.addons("render", "--install-packages=kc", manifest(*inputs, made.rollout, *made.secrets()))
    assert (dump.returncode, dump.stdout) == (0, bare.stdout)
    assert bare.stdout.count("kind: PackageInstall") == 2 and wire.CHANGED_AT_ANNOTATION not in bare.stdout
