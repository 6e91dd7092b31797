"""A fleet under a rollout, and all that people can do to it. The oracle watches."""

import dataclasses
import functools
import itertools
import random

from addons.api import wire
from addons.core import objects
from addons.core.clock import Clock
from addons.sandbox.api import ref
from tests.rollout.simulation.inputs import (
    OPENS_EVERY,
    PINNED,
    SITE,
    TIMEOUT,
    VERSION,
    Cluster,
    Inputs,
    Shape,
    is_bad,
)
from tests.rollout.simulation.oracle import Book, Oracle, Violation
from tests.rollout.simulation.process import Process
from tests.rollout.simulation.server import START, Server
from tests.rollout.simulation.workload import Workload
from tests.support import carvel, fleet, staging, templated
from tests.support.offline import NOW

_MOST_RECONCILES_AT_ONCE = 2000
_HISTORY = 70


def _action(method):
    """It is noted in the history, unless it is a part of another."""

    @functools.wraps(method)
    def noted(self, *arguments, **options):
        outermost, self._acting = not self._acting, True
        if outermost:
            words = [*map(repr, arguments), *(f"{name}={each!r}" for name, each in options.items())]
            self._note(f"{method.__name__}({', '.join(words)})")
        method(self, *arguments, **options)
        self._acting = not outermost

    return noted


class World:
    def __init__(self, seed=0, **shape):
        self.seed, self.shape, self.rng = seed, Shape(**shape), random.Random(seed)
        self.clock, self.history, self.numbers = Clock(NOW), [], itertools.count(1)
        self.server, self.process = Server(self.clock), None
        values = {"a": "a0", "b": "b0"}
        values |= {SITE: "s0"} if self.shape.sites else {}
        values |= {VERSION: "1.0.0"} if self.shape.install else {}
        self.inputs = Inputs(self.shape, values)
        self.oracle = Oracle(self.clock, self.inputs)
        self._touched, self._refused, self._said, self._acting = set(), set(), None, True
        self.server.watchers.append(self._hear)
        self.server.put(self.inputs.profile())
        for name in self.shape.clusters:
            self.join(name, has_addon=name not in self.shape.without)
        self._start()
        self.wait(4)
        self.add_rollout("production")
        self.wait(6)
        self.history, self._acting = [], False

    # Time.

    def wait(self, seconds, until=lambda: False):
        end = self.clock.now + seconds
        self._drain()
        while not until() and self.clock.now < end:
            self.clock.jump(end)
            self._drain()

    def work(self, reconciles):
        """No time passes, and the controller is left in the middle of things."""
        for _ in range(reconciles):
            if self.process and self.process.due:
                self.process.work()
                self._look()

    def _drain(self):
        self._look()
        for _ in range(_MOST_RECONCILES_AT_ONCE):
            if not self.process:
                return
            if not self.process.due:
                self.oracle.idle()
                return
            self.work(1)
        self.fail("the controllers never come to rest")

    def _race(self):
        """Between two steps of one accident."""
        self.work(self.rng.choice([0, 0, 2, 10, 100]))

    # What a user sees.

    @property
    def rollout(self):
        """The one that governs."""
        return self.server.get(_rollout(min(self.inputs.rollouts))) if self.inputs.rollouts else None

    @property
    def reason(self):
        return fleet.condition(self.rollout or {}).get("reason")

    def config(self, name):
        return self.server.get(templated.config_of(fleet.cluster(name)))

    def having(self, setting):
        """The clusters that were last given it."""
        books = self.oracle.books
        return sorted(name for name, book in books.items() if setting in (book.has or {}).values())

    def fail(self, cause):
        lines = [cause, f"seed {self.seed}, {self.shape}", *self.history[-_HISTORY:]]
        raise Violation("\n".join(lines)) from None

    def _note(self, text):
        self.history.append(f"{self.clock.now - START:7.1f}  {text}")

    def _hear(self, old, new):
        obj = new or old
        name = objects.name(obj).partition("-")[0]
        if obj["kind"] == wire.ROLLOUT.name:
            if new and new is self.rollout and new.get("status") != (old or {}).get("status"):
                self._touched.add("")
        elif obj["kind"] in ("Secret", carvel.INSTALL[1], carvel.APP[1]) and name in self.oracle.books:
            self._touched.add(name)
            if obj["kind"] != "Secret" and (old or {}).get("spec") != (new or {}).get("spec"):
                self.oracle.books[name].workload.wake_installer()

    def _look(self):
        touched, self._touched = self._touched, set()
        try:
            for name in sorted(touched & self.inputs.clusters.keys()):
                self._look_at(name)
            if "" in touched and (ready := fleet.condition(self.rollout or {})):
                if self._said != (said := f"    {ready['reason']}: {ready['message']}"):
                    self._note(said[:200])
                self._said = said
                self.oracle.said(self.rollout["status"])
        except Violation as violation:
            self.fail(str(violation))

    def _look_at(self, name):
        book = self.oracle.books[name]
        revision = book.workload.given()
        if not revision or (self.shape.install and VERSION not in revision):
            return
        if revision != book.has:
            self._note(f"    {name} gets {' '.join(map(str, revision.values()))}")
        available = fleet.condition(self.server.get(fleet.cluster(name)), "Available").get("status")
        self.oracle.given(name, revision, available=available == "True")
        if not self.shape.install:
            book.workload.apply(revision)

    # The inputs.

    def _ask(self, **changes):
        self.inputs = dataclasses.replace(self.inputs, **changes)
        self.oracle.asked(self.inputs)

    def _ask_of(self, name, cluster):
        clusters = self.inputs.clusters | {name: cluster}
        self._ask(clusters={name: each for name, each in clusters.items() if each})

    @_action
    def edit(self, **values):
        """Of the profile. None removes a field."""
        self._ask(values={field: each for field, each in (self.inputs.values | values).items() if each})
        self.server.put(self.inputs.profile())

    @_action
    def override(self, name, **values):
        """They replace all of its team's values."""
        self._ask_of(name, dataclasses.replace(self.inputs.clusters[name], override=values))
        config = templated.config_of(fleet.cluster(name), values=values)
        self.server.put((self.server.get(config) or config) | objects.pick(config, ["spec"]))

    @_action
    def alter(self, name, **fields):
        """Those of `Cluster`."""
        if "paused" in fields:
            # What was admitted a moment before a pause would arrive long after the oracle could tell why.
            self._drain()
        self._ask_of(name, dataclasses.replace(self.inputs.clusters[name], **fields))
        cluster = self.inputs.cluster(name)
        self.server.put(cluster | objects.pick(self.server.get(cluster), ["status"]))
        if "mode" in fields and (config := self.config(name)):
            pin = {wire.ROLLOUT_ANNOTATION: wire.SKIP if fields["mode"] == PINNED else None}
            if pin[wire.ROLLOUT_ANNOTATION] != objects.annotations(config).get(wire.ROLLOUT_ANNOTATION):
                self.server.put(objects.with_annotations(config, pin))
        self.oracle.books[name].workload.report()

    # Clusters.

    @_action
    def join(self, name, *, up_after=0, has_addon=True):
        """A cluster that is Available already, unless it takes a while to come up."""
        workload = Workload(self.server, self.rng, name)
        self.oracle.books[name] = Book(workload)
        self._ask_of(name, Cluster(has_addon, site=name))
        self._give_kubeconfig(self.server.put(self.inputs.cluster(name)))
        if up_after:
            self.clock.after(up_after, lambda: workload.set_up(True))
        else:
            workload.set_up(True)

    def _give_kubeconfig(self, cluster):
        secret = carvel.kubeconfig_of(cluster)
        self.server.put(objects.with_metadata(secret, ownerReferences=[fleet.owner(cluster)]))

    @_action
    def delete(self, name):
        self._ask_of(name, None)
        self.oracle.books.pop(name).workload.end()
        self.server.delete(fleet.cluster(name))
        self._drain()

    @_action
    def rebuild(self, name, *, up_after=8):
        has_addon = self.inputs.clusters[name].has_addon
        self.delete(name)
        self.wait(4)
        self.join(name, up_after=up_after, has_addon=has_addon)

    @_action
    def outage(self, name, seconds):
        """It is not Available for a while, through no fault of its values."""
        workload = self.oracle.books[name].workload
        workload.set_up(False)
        self.clock.after(seconds, lambda: workload.set_up(True))

    @_action
    def refuse_writes(self, *names):
        """Of these clusters' values Secrets."""
        self._refused = {objects.name(templated.secret_of(fleet.cluster(name))) for name in names}

    @_action
    def lose_secrets(self, *names, only_revisions=False):
        """Of every cluster, unless some are named."""
        for name in names or list(self.inputs.clusters):
            cluster = self.server.get(fleet.cluster(name))
            doomed = [each for each in self.server.all("Secret") if objects.name(each).startswith(f"{name}-")]
            for secret in doomed:
                if not only_revisions or "addons.internal/revision-of" in objects.labels(secret):
                    self.server.delete(secret)
            self.oracle.cluster_forgot(name, everything=not only_revisions)
            self._give_kubeconfig(cluster)
            self._race()

    @_action
    def move(self, *names, away=0, rollout=None):
        """As `clusterctl move` does. With no names, the whole fleet goes to another management cluster.

        The rollout is then "copied" there, or one of its name is "there" already.
        """
        names = names or list(self.inputs.clusters)
        was = {name: self.inputs.clusters[name] for name in names}
        for name in names:
            self.alter(name, paused=True)
        self.wait(1)
        if rollout:
            self._stop()
        packed = {name: self._pack(name) for name in names}
        if rollout:
            self._move_rollouts(keep_state=rollout == "copied")
            self._start()
        self.wait(away)
        for name in self.rng.sample(names, len(names)):
            self._ask_of(name, dataclasses.replace(was[name], paused=True))
            owners = [fleet.owner(self.server.put(self.inputs.cluster(name)))]
            for obj in packed[name]:
                self._race()
                self.server.put(objects.with_metadata(obj, ownerReferences=owners))
        for name in self.rng.sample(names, len(names)):
            self.wait(self.rng.choice([0, 0.3]))
            self.alter(name, paused=was[name].paused)

    def _pack(self, name):
        """Takes a Cluster away, and returns what goes with it. Its install does not."""
        kinds = (templated.CONFIG[1], "Secret")
        its = [
            obj for kind in kinds for obj in self.server.all(kind) if objects.name(obj).startswith(f"{name}-")
        ]
        self._ask_of(name, None)
        for obj in (*its, fleet.cluster(name)):
            self.server.remove(obj)
        return list(map(_copy, its))

    def _move_rollouts(self, *, keep_state):
        for name in sorted(self.inputs.rollouts):
            old = self.server.get(_rollout(name))
            self.server.remove(old)
            self.server.put(_copy(old) if keep_state else self.inputs.rollout(name))
        if not keep_state:
            self.oracle.rollout_forgot()

    # Rollouts.

    @_action
    def add_rollout(self, name):
        self._ask(rollouts=self.inputs.rollouts | {name})
        self.server.put(self.inputs.rollout(name))
        if name == min(self.inputs.rollouts):
            self.oracle.rollout_forgot()

    @_action
    def delete_rollout(self):
        name = min(self.inputs.rollouts)
        self._ask(rollouts=self.inputs.rollouts - {name})
        self.server.delete(_rollout(name))
        self.oracle.rollout_forgot()

    @_action
    def rename_rollout(self, name):
        """In either order."""
        old = min(self.inputs.rollouts)
        if self.rng.random() < 0.5:
            self.delete_rollout()
            self.wait(self.rng.choice([0, 3]))
            self.add_rollout(name)
        else:
            self.add_rollout(name)
            self._race()
            self._ask(rollouts=self.inputs.rollouts - {old})
            self.server.delete(_rollout(old))
            self.oracle.rollout_forgot()

    @_action
    def replace_rollout(self):
        """`kubectl replace` keeps its status, and drops its annotations and its finalizer."""
        self.server.put(
            self.inputs.rollout(objects.name(self.rollout)) | objects.pick(self.rollout, ["status"])
        )
        self.oracle.rollout_forgot()

    @_action
    def lose_state(self):
        self._annotate(wire.STATE_ANNOTATION, None)
        self.oracle.rollout_forgot()

    @_action
    def configure(self, **changes):
        """`typo` or `paused`."""
        self._ask(**changes)
        for name in sorted(self.inputs.rollouts):
            self.server.put(
                self.server.get(_rollout(name)) | objects.pick(self.inputs.rollout(name), ["spec"])
            )

    @_action
    def approve(self):
        status = self.rollout["status"]
        self.oracle.approved(status["wave"])
        self._annotate(wire.APPROVAL_PREFIX + status["wave"], status["approval"])

    @property
    def asks_for_approval(self):
        status = (self.rollout or {}).get("status", {})
        given = objects.annotations(self.rollout or {"metadata": {}}).get(
            f"{wire.APPROVAL_PREFIX}{status.get('wave')}"
        )
        return status.get("approval") not in (None, given)

    @_action
    def resume(self):
        self.oracle.resumed()
        self._annotate(wire.RESUME_ANNOTATION, "")
        self.wait(10, until=lambda: wire.RESUME_ANNOTATION not in objects.annotations(self.rollout))
        self.oracle.resumed()

    @_action
    def undo(self):
        self.oracle.undone()
        self._annotate(wire.UNDO_ANNOTATION, "")

    def _annotate(self, key, value):
        self.server.put(objects.with_annotations(self.rollout, {key: value}))

    # The controller.

    @_action
    def restart(self, *, down=0):
        """It may be killed between two writes."""
        if self.process.due:
            self.process.work(most_writes=self.rng.randrange(3))
            self._look()
        self._stop()
        self.wait(down)
        self._start()

    def _stop(self):
        self.process.stop()
        self.process = None

    def _start(self):
        self.process = Process(self.server, self.rng, lambda obj: objects.name(obj) in self._refused)

    # The end of every story.

    def good(self, field):
        """A setting that nobody has had yet."""
        number = next(self.numbers)
        return f"1.{number}.0" if field == VERSION else f"{field[0]}{number}"

    def mend(self):
        """Makes the inputs good, with nothing standing aside."""
        if not self.inputs.rollouts:
            self.add_rollout(f"production{next(self.numbers)}")
        if self.inputs.typo or self.inputs.paused:
            self.configure(typo=False, paused=False)
        if self._refused:
            self.refuse_writes()
        if bad := [field for field, each in self.inputs.values.items() if is_bad((field, each))]:
            self.edit(**{field: self.good(field) for field in bad})
        for name, its in self.inputs.clusters.items():
            if any(map(is_bad, its.override.items())):
                self.override(name)
            if its.site is None or is_bad((SITE, its.site)):
                self.alter(name, site=self.good(SITE))
            if its.mode or its.paused:
                self.alter(name, mode="", paused=False)

    def finish(self):
        """With good inputs, and someone who approves when asked, every cluster gets what it wants."""
        self.mend()
        patience = 100 + (TIMEOUT + self.shape.soak + self.shape.settle) * len(self.inputs.clusters)
        patience += OPENS_EVERY * self.shape.window * len(self.inputs.clusters)
        for _ in range(8 * len(self.inputs.clusters) + 8):
            self.wait(patience, until=lambda: self.asks_for_approval or self._is_done())
            if self._is_done():
                return
            if self.asks_for_approval:
                self.approve()
            elif self.oracle.needs_resume():
                self.resume()
            else:
                break
        behind = [name for name in self.inputs.clusters if not self._has_arrived(name)]
        self.fail(f"it is stuck at {self.reason}, with {behind or 'no cluster'} behind")

    def _is_done(self):
        waves = {self.inputs.wave(name) for name in self.inputs.clusters}
        expected = "NoCanary" if waves and 0 not in waves else "Complete"
        return self.reason == expected and all(map(self._has_arrived, self.inputs.clusters))

    def _has_arrived(self, name):
        book, wanted = self.oracle.books[name], self.inputs.wanted(name)
        if wanted is None:
            return True
        plain = {field: each for field, each in wanted.items() if field != VERSION}
        return (
            book.has == wanted and book.is_installed and not book.trial and book.workload.written() == plain
        )


def _rollout(name):
    return ref(*staging.ROLLOUT, name)


def _copy(obj):
    kept = objects.pick(obj["metadata"], ("name", "namespace", "labels", "annotations", "finalizers"))
    return {field: each for field, each in obj.items() if field != "status"} | {"metadata": kept}
