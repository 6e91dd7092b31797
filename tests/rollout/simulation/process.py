"""One life of `addons run`: the real controllers, woken by their own watches and timers, in a random order.

Its boards and ages end with it.
"""

import collections

from addons.controllers import parts
from addons.controllers.rollout import RolloutController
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
    return [*parts.controllers(TEMPLATED)[:2], RolloutController([TEMPLATED])]


class Process(Snapshot):
    """It is the controllers' reader too. A job is a controller and a key."""

    def __init__(self, server, rng, refuses, running=None):
        self._watches = collections.defaultdict(lambda: collections.defaultdict(list))
        super().__init__(server.objects.values(), clock=server.clock)
        self._server, self._rng, self._refuses = server, rng, refuses
        self._failing, self._job = set(), None
        for controller in running or controllers():
            for watch in controller.triggers:
                self._watches[watch.view.kind.name][watch.view].append((controller, watch))
            for key in sorted(controller.keys(self)):
                self._wake((controller, key))
        server.watchers.append(self._hear)

    def stop(self):
        self._server.watchers.remove(self._hear)

    def backlog(self, controller):
        busy = {controller} & {each.name for each, _ in self.due}
        return Backlog(busy, sorted(key for each, key in self._failing if each.name == controller))

    def work(self, most_writes=None):
        """One reconcile. A process that is about to be killed makes only its first few writes."""
        self._job = job = self.due.pop(self._rng.randrange(len(self.due)))
        self.clock.now += _RECONCILE_SECONDS
        step = self.step(*job)
        if step and step.unplanned:
            decision.step(job[0], step.obj, self)
        planned = self._apply(step, most_writes) if step else Plan()
        postponed, retrying = isinstance(planned.outcome, Postponed), isinstance(planned.outcome, Retry)
        if retrying and not planned.notes:
            self._failing.add(job)
        elif planned.notes or not postponed:
            self._failing.discard(job)
        self.conclude(*job, planned)
        if retrying:
            self._wake(job, _RETRY_SECONDS)
        if plan.delay(planned.outcome) == 0:
            self._wake(job)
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

    def _hear(self, old, new):
        self.set(kind_of(new or old), objects.key(new or old), new)

    def set(self, kind, key, obj):
        views = self._watches[kind.name]
        before = {view: self.get(view, key) for view in views}
        super().set(kind, key, obj)
        for view, watches in views.items():
            if before[view] != self.get(view, key):
                self._follow(watches, before[view], self.get(view, key))

    def _follow(self, watches, old, new):
        only_status = old and new and old | {"status": None} == new | {"status": None}
        for controller, watch in watches:
            if only_status and watch.ignore_status:
                continue
            keys = watch.woken(old, new, self)
            for key in sorted(keys):
                # As in the runtime, the echo of its own write wakes no job.
                if (controller, key) != self._job:
                    self._wake((controller, key), watch.delay)

    def _wake(self, job, seconds=0):
        if seconds:
            self.requeue(job, seconds)
        elif job not in self.due:
            self.due.append(job)
