"""One life of `addons run`: the real controllers, woken by their own watches and timers, in a random order.

Its boards and ages end with it.
"""

import collections
import math

from addons.controllers import parts
from addons.controllers.config import ConfigController
from addons.controllers.rollout import RolloutController
from addons.controllers.target import TargetController
from addons.core import decision, objects, plan
from addons.core.plan import Plan, Postponed, Retry
from addons.core.reader import Backlog
from addons.core.snapshot import Snapshot
from tests.rollout.simulation.server import kind_of
from tests.support.offline import TEMPLATED

_RECONCILE_SECONDS = 0.001
_RETRY_SECONDS = 2


def controllers():
    # The profiles' statuses would only cost time.
    targets = TargetController(TEMPLATED, parts.gates())
    return [targets, ConfigController(TEMPLATED), RolloutController([TEMPLATED])]


class Process(Snapshot):
    """It is the controllers' reader too. A job is a controller and a key."""

    def __init__(self, server, rng, refuses):
        super().__init__(server.objects.values(), now=server.clock.moment)
        self._server, self._clock, self._rng, self._refuses = server, server.clock, rng, refuses
        self.queue, self._due, self._failing = [], {}, set()
        self._facts, self._asked, self._removals, self._notes, self._job = {}, {}, {}, {}, None
        self._watches = collections.defaultdict(lambda: collections.defaultdict(list))
        for controller in controllers():
            for watch in controller.triggers:
                self._watches[watch.view.kind.name][watch.view].append((controller, watch))
            for key in sorted(controller.keys(self)):
                self._wake((controller, key))
        server.watchers.append(self._hear)

    def stop(self):
        self._server.watchers.remove(self._hear)
        self._due.clear()

    def age(self, fact):
        now = self._clock.now
        return now - self._asked.setdefault(fact, self._facts.get(self._job, {}).get(fact, now))

    def since_removal(self, view):
        return self._clock.now - self._removals.get(view, -math.inf)

    def backlog(self, controller):
        busy = {controller} & {each.name for each, _ in self.queue}
        return Backlog(busy, sorted(key for each, key in self._failing if each.name == controller))

    def work(self, most_writes=None):
        """One reconcile. A process that is about to be killed makes only its first few writes."""
        self._job = job = self.queue.pop(self._rng.randrange(len(self.queue)))
        self._clock.now += _RECONCILE_SECONDS
        self.now, self._asked = self._clock.moment, {}
        step = self.step(*job)
        if step and step.unplanned:
            decision.step(job[0], step.obj, self)
        planned = self._apply(step, most_writes) if step else Plan()
        postponed, retrying = isinstance(planned.outcome, Postponed), isinstance(planned.outcome, Retry)
        self._facts[job] = (self._facts.get(job, {}) if postponed else {}) | self._asked
        if retrying and not planned.notes:
            self._failing.add(job)
        elif planned.notes or not postponed:
            self._failing.discard(job)
            self._post(job, planned.notes)
        if retrying:
            self._wake(job, _RETRY_SECONDS)
        if (seconds := plan.delay(planned.outcome)) is not None:
            self._wake(job, seconds)
        self._job = None

    def _apply(self, step, most_writes):
        """Returns the plan that was carried out, or the one that reports a refusal."""
        controller = self._job[0]
        for write in step.plan.writes[:most_writes]:
            if self._refuses(write.target):
                failure = controller.failed(step.obj, self, step.plan, write, "a webhook denied it")
                for each in decision.with_status(controller, step.obj, self, failure).writes:
                    self._server.play(each)
                return Plan(notes=failure.notes, outcome=Retry("refused", plan.delay(failure.outcome) or 0))
            self._server.play(write)
        return step.plan

    def _post(self, job, notes):
        posted = {(note.view, objects.key(note.obj)): note.obj for note in notes}
        for place, note in self._notes.get(job, {}).items():
            if place not in posted:
                self._hear(note, None)
        for note in posted.values():
            self._hear(None, note)
        self._notes[job] = posted

    def _hear(self, old, new):
        kind, key = kind_of(new or old), objects.key(new or old)
        views = self._watches[kind.name]
        before = {view: self.get(view, key) for view in views}
        self.set(kind, key, new)
        for view, watches in views.items():
            was, is_ = before[view], self.get(view, key)
            if was and not is_:
                self._removals[view] = self._clock.now
            if was != is_:
                self._follow(watches, was, is_)

    def _follow(self, watches, old, new):
        only_status = old and new and old | {"status": None} == new | {"status": None}
        for controller, watch in watches:
            if only_status and watch.ignore_status:
                continue
            keys = {key for obj in (old, new) if obj for key in watch.keys(obj, self)}
            for key in sorted(keys):
                # As in the runtime, the echo of its own write wakes no job.
                if (controller, key) != self._job:
                    self._wake((controller, key), watch.delay)

    def _wake(self, job, seconds=0):
        due = self._clock.now + seconds
        if not seconds and job not in self.queue:
            self.queue.append(job)
        elif seconds and due < self._due.get(job, math.inf):
            self._due[job] = due
            self._clock.after(seconds, lambda: self._come_due(job, due))

    def _come_due(self, job, due):
        if self._due.get(job) == due:
            del self._due[job]
            self._wake(job)
