"""Random stories: a shape, edits and accidents at any moment, and then good inputs, which must finish."""

import random

from addons.api import wire
from tests.rollout.simulation.inputs import PINNED, SITE, VERSION, is_bad
from tests.rollout.simulation.world import World

_FLEETS = (
    {"clusters": ("c1",)},
    {"clusters": ("r1", "r2", "r3"), "waves": ()},
    {"clusters": ("c1", "r1", "r2", "r3"), "without": ("c1",)},
    {"clusters": ("c1", "r1", "r2"), "without": ("c1", "r1", "r2")},
    {"clusters": ("c1", "r1", "r2")},
    {"clusters": ("c1", "r1", "r2", "r3")},
    {"clusters": ("c1", "c2", "r1", "r2")},
    {"clusters": ("c1", "m1", "r1", "r2"), "waves": ("canary", "middle", "rest")},
)
# Seconds that the controller gets to make good the loss of one side's facts, before the other's may go.
_RECOVERY = 8


def play(seed):
    rng = random.Random(seed)
    story = Story(World(seed, **_shape(seed, rng)), rng)
    for _ in range(rng.randint(1, 3)):
        story.edit()
        for _ in range(rng.randint(0, 4)):
            story.pass_time()
            story.accident()
        story.pass_time()
    story.world.finish()
    return story.world


def _shape(seed, rng):
    install, check = rng.choice([(False, False), *[(False, True), (True, False), (True, True)] * 2])
    shape = _FLEETS[seed % len(_FLEETS)] | {
        "install": install,
        "check": check,
        "sites": rng.random() < 0.3,
        "on_failure": rng.choice(["Halt", "Rollback"]),
        "max_failures": rng.choice([0, 0, 0, 1]),
        "require_proof": rng.random() < 0.7,
        "settle": rng.choice([0, 0, 2]),
    }
    if shape.get("waves") != ():
        shape["max_updating"] = rng.choice([1, 2, 3])
        shape["soak"] = rng.choice([0, 0, 8])
        shape["approval"] = rng.choice([(), (), (), ("rest",)])
        shape["window"] = seed % 3 == 0
    return shape


class Story:
    def __init__(self, world, rng):
        self.world, self._rng, self._lost = world, rng, None
        self._past = [world.inputs.values]

    def pass_time(self):
        world, rng = self.world, self._rng
        if rng.random() < 0.2:
            world.work(rng.randrange(12))
        else:
            world.wait(rng.choice([1, 4, 9, 25, 25]) * rng.uniform(0.8, 1.2))
        if world.asks_for_approval and rng.random() < 0.6:
            world.approve()
            world.wait(rng.choice([0, 3, 20]))

    def _setting(self, field, odds):
        harms, good = self.world.shape.harms, self.world.good(field)
        return f"{good}-{self._rng.choice(harms)}" if harms and self._rng.random() < odds else good

    def edit(self):
        world, rng = self.world, self._rng
        fields = ["a", "b", "c", *({VERSION} & world.inputs.values.keys())]
        values = {field: self._setting(field, 0.55) for field in rng.sample(fields, rng.choice([1, 1, 2]))}
        if SITE in world.inputs.values and rng.random() < 0.5:
            values[SITE] = world.good(SITE)
        world.edit(**values)
        self._past.append(world.inputs.values)
        if rng.random() < 0.5 or not any(map(world.inputs.wanted, world.inputs.clusters)):
            self._first_values()

    def accident(self):
        world, rng = self.world, self._rng
        choices = [self._of_inputs, self._of_inputs, self._of_cluster, self._of_cluster, self._of_fleet]
        choices += [self._of_rollout] * 2 if world.inputs.rollouts else [self._new_rollout] * 3
        rng.choice(choices)()
        if rng.random() < 0.3:
            self.pass_time()
            world.edit(unrelated=world.good("unrelated"))

    def _of_inputs(self):
        world, rng = self.world, self._rng
        values = world.inputs.values
        bad = [field for field in values if is_bad((field, values[field]))]
        match rng.choice(["fix", "fix", "revert", "remove", "edit"]):
            case "fix" if bad:
                field = rng.choice(bad)
                world.edit(**{field: self._setting(field, 0.5)})
            case "revert":
                world.edit(**dict.fromkeys(values) | rng.choice(self._past))
            case "remove":
                world.edit(**{rng.choice("bc"): None})
            case _:
                self.edit()

    def _of_cluster(self):
        world, rng = self.world, self._rng
        if not world.inputs.clusters:
            return
        names = sorted(world.inputs.clusters)
        name = rng.choice([names[0], rng.choice(names)])
        its = world.inputs.clusters[name]
        match rng.choice(
            ["delete", "rebuild", "move", "pause", "mode", "mode", "override", "site", "outage"]
        ):
            case "delete":
                self._losing("clusters")
                world.delete(name)
            case "rebuild":
                self._losing("clusters")
                world.rebuild(name, up_after=rng.choice([0, 8, 30]))
            case "move":
                self._losing("clusters")
                world.move(name, away=rng.choice([0, 20]))
            case "pause":
                world.alter(name, paused=not its.paused)
            case "mode":
                skip = PINNED if world.seed % 2 and world.config(name) else wire.SKIP
                world.alter(name, mode="" if its.mode else rng.choice([skip, wire.IMMEDIATE]))
                if rng.random() < 0.5:
                    self.pass_time()
                    world.alter(name, mode="")
            case "override" if its.has_addon:
                field = rng.choice("ab")
                setting = rng.choice([f"{field}0", self._setting(field, 0.2)])
                world.override(name, **({} if its.override else {field: setting}))
            case "site" if world.shape.sites:
                world.alter(name, site=rng.choice([None, self._setting(SITE, 0.6)]))
            case _:
                world.outage(name, rng.choice([2, 25]))

    def _of_fleet(self):
        world, rng = self.world, self._rng
        match rng.choice(["restart", "restart", "join", "join", "secrets", "secrets", "move"]):
            case "restart":
                world.restart(down=rng.choice([0, 0, 30]))
            case "join":
                name = f"{rng.choice('crr')}{next(world.numbers) + 10}"
                world.join(name, up_after=rng.choice([0, 8, 30]))
            case "secrets" if world.inputs.rollouts:
                self._losing("clusters")
                names = sorted(world.inputs.clusters)[: rng.choice([0, 1])]
                world.lose_secrets(*names, only_revisions=rng.random() < 0.5)
            case "move":
                self._losing("rollout")
                world.move(rollout=rng.choice(["copied", "there"]), away=rng.choice([0, 5]))

    def _of_rollout(self):
        world, rng = self.world, self._rng
        accident = rng.choice(["rename", "replace", "shadow", "delete", "state", *["request"] * 4])
        if accident != "request":
            self._losing("rollout")
        match accident:
            case "rename":
                world.rename_rollout(f"{rng.choice('az')}{next(world.numbers)}")
            case "replace":
                world.replace_rollout()
            case "shadow":
                world.add_rollout(f"a{1000 - next(world.numbers)}")
            case "delete":
                world.delete_rollout()
            case "state":
                world.lose_state()
            case _:
                rng.choice([world.resume, world.resume, world.undo, self._mistype, self._pause])()

    def _new_rollout(self):
        self.world.add_rollout(f"production{next(self.world.numbers)}")

    def _mistype(self):
        if self.world.shape.waves:
            self.world.configure(typo=not self.world.inputs.typo)

    def _pause(self):
        self.world.configure(paused=not self.world.inputs.paused)

    def _first_values(self):
        without = [name for name, its in self.world.inputs.clusters.items() if not its.has_addon]
        for name in without:
            if not name.startswith("c") or len(without) > 1:
                self.world.alter(name, has_addon=True)

    def _losing(self, side):
        """To lose the clusters' facts and the rollout's at once is beyond what is promised."""
        if self._lost not in (None, side):
            self.world.wait(_RECOVERY)
        self._lost = side
