"""What docs/rollout.md promises, judged from outside by someone who knows which values are bad.

It holds a change proven at the first moment at which that is true, and failed only once the status has said
so. The controller cannot know either any sooner, so whatever the oracle objects to is a fault.
"""

import dataclasses

from addons.api import wire
from tests.rollout.simulation.inputs import (
    OPEN_FOR,
    OPENS_EVERY,
    PINNED,
    STABLE_FOR,
    TIMEOUT,
    change,
    harms,
    is_bad,
)
from tests.support import fleet

_SLACK = 0.05
# A restart may come between a cluster's turn and the write of its values.
_IN_FLIGHT = 31


class Violation(AssertionError):
    pass


@dataclasses.dataclass
class Trial:
    values: set
    since: float
    soak: float
    # It goes back to a revision that once worked there, so the controller may see a return in it.
    familiar: bool = False
    failed: bool = False
    # The fields whose rejections its proof lifts.
    fields: frozenset = frozenset()


@dataclasses.dataclass
class Book:
    """What is known of one cluster."""

    workload: object
    has: dict | None = None
    # The revisions that it has proven, or had before it was governed.
    proven: list = dataclasses.field(default_factory=list)
    trial: Trial | None = None
    # Every value that it has ever been given.
    taken: frozenset = frozenset()
    # The last change that it proved.
    tried: frozenset = frozenset()
    # The trial that a return has ended.
    left: Trial | None = None
    new: bool = False
    # Its Secrets are gone, and with them whatever was kept there.
    blank: bool = True
    # It has lost the revision that it last proved, so that every field of the next may count as changed.
    lost: bool = False
    # It came by what it has while it was exempt, so the controller may or may not hold that proven.
    doubtful: bool = False
    # Its rollout was deleted while it had a change waiting.
    held: bool = False
    # Each is a wave, with what the cluster wanted when that was approved.
    approvals: list = dataclasses.field(default_factory=list)

    @property
    def is_installed(self):
        return self.workload.running == self.has and self.workload.installed_at is not None


class Oracle:
    def __init__(self, clock, inputs):
        self._clock, self.shape = clock, inputs.shape
        # Every state of the inputs since the controller was last idle. It may be acting on any of them.
        self._moments = [inputs]
        self.books, self._tried, self._rejected, self._reported = {}, set(), set(), set()
        # The values of failed changes, good ones included, until a change to their field is proven.
        self._suspects = set()
        # Other values that were waiting at a halt.
        self._caught = set()
        # Something good was undone, or has failed for some other cause.
        self._hindered = False

    # What people do.

    def asked(self, inputs):
        before = self._moments[-1]
        self._moments.append(inputs)
        for name, book in self.books.items():
            if before.rollouts and not inputs.rollouts:
                book.held = all(self._waits(name, each) for each in self._moments)
            if name in inputs.clusters and inputs.clusters[name].mode == wire.IMMEDIATE:
                book.held = False
            if not self._is_governed(name, inputs) and name in inputs.clusters:
                book.doubtful = book.doubtful or bool(book.trial)
                self._accept(book)
            book.held = book.held and self._waits(name, inputs)

    def approved(self, wave):
        for name, book in self.books.items():
            book.approvals += [(wave, each.wanted(name)) for each in self._moments]

    def resumed(self):
        self._rejected, self._reported, self._suspects, self._caught = set(), set(), set(), set()
        self._hindered = False
        for book in self.books.values():
            book.left = None
            if book.trial:
                book.trial.failed = False
                book.trial.since = self._clock.now

    def undone(self):
        self._hindered = True

    def cluster_forgot(self, name, *, everything):
        book = self.books[name]
        book.lost, book.blank = True, book.blank or everything

    def rollout_forgot(self):
        """A failure can outlast that only where some cluster knows of it."""
        inputs, known = self._moments[-1], set()
        for name, book in self.books.items():
            if not book.blank and name in inputs.clusters and self._is_governed(name, inputs):
                known |= {*(book.has or {}).items()}
                if not inputs.clusters[name].paused:
                    known |= {*(inputs.wanted(name) or {}).items()}
        self._rejected &= known
        self._reported &= known

    # What the controller does.

    def idle(self):
        self._judge()
        self._moments = self._moments[-1:]
        self._rejected |= self._reported
        self._reported = set()
        for book in self.books.values():
            ready = book.is_installed if self.shape.install else book.workload.well_since
            book.new = book.new and not ready

    def given(self, name, revision, *, available):
        self._judge()
        book = self.books[name]
        book.new = book.new or (book.blank and not available)
        book.blank = False
        if revision == book.has:
            return
        if revision not in book.proven:
            objections = [self._objection(name, revision, each) for each in self._moments]
            if all(objections):
                raise Violation(f"{name} was given {revision}, but {objections[-1]}")
        book.has, book.left, book.taken = revision, book.trial, book.taken.union(revision.items())
        exempt = not all(self._is_governed(name, each) for each in self._moments)
        book.doubtful = exempt and bool(book.proven) and revision not in book.proven
        if book.new or exempt:
            self._accept(book)
        elif book.proven[-1:] == [revision] and not book.lost:
            book.trial = None
        else:
            values = change(book.proven and book.proven[-1], revision)
            soak = self.shape.soak if self._moments[-1].wave(name) == 0 or values - self._tried else 0
            fields = frozenset(dict(values) | (revision if book.lost else {}))
            book.trial = Trial(values, self._clock.now, soak, revision in book.proven, fields=fields)
            book.left = book.left if book.trial.familiar else None

    def said(self, status):
        """Of the rollout that governs."""
        self._judge()
        reason = fleet.condition({"status": status}).get("reason")
        # A failure that is tolerated blocks nothing.
        counts = not self.shape.max_failures or reason in ("Halted", "RolledBack")
        for failure in status.get("failures", ()) if counts else ():
            if book := self.books.get(failure["cluster"].partition("/")[2]):
                self._note_failure(book)
        check = {"Complete": self._unfinished, "RolledBack": self._not_back}.get(reason)
        for name in self.books if check else ():
            causes = [name in each.clusters and check(name, each) for each in self._moments]
            if all(causes):
                raise Violation(f"it says {reason}, but {name} {causes[-1]}")

    def needs_resume(self):
        """Whether the rules leave a wanted value rejected, with no cluster that may take it."""
        inputs = self._moments[-1]
        able = [name for name, book in self.books.items() if inputs.wave(name) == 0 or not book.lost]
        able = [name for name in able if self._may_fix(name, inputs)]
        for value in self._caught | self._suspects:
            wanting = {name for name in self.books if _has(inputs.wanted(name), value)}
            # One that came by it with no trial has no change left by which to prove it.
            wanting = {
                name for name in wanting if self.books[name].trial or not _has(self.books[name].has, value)
            }
            if wanting and (value not in self._suspects or wanting.isdisjoint(able)):
                return True
        return self._hindered

    # The rules.

    def _objection(self, name, revision, inputs):
        book = self.books[name]
        if revision != inputs.wanted(name):
            return "nobody asked for that"
        if not self._is_governed(name, inputs):
            return None
        fresh = change(book.has, revision) & change(book.proven and book.proven[-1], revision)
        rejected = fresh & self._rejected
        if book.new:
            return rejected and f"it is new, and {rejected} has failed"
        if not inputs.rollouts:
            return "it was waiting when its rollout was deleted"
        takes_a_fix = inputs.clusters[name].mode == PINNED and self._may_be_broken(book)
        if inputs.paused or not (self._takes_part(name, inputs) or takes_a_fix):
            return "it is passed over, or the rollout is paused"
        risked = self._may_fix(name, inputs) or rejected <= book.taken
        if rejected and not (risked and self._suspects - {*revision.items()}):
            return f"{rejected} has failed"
        return (
            self._unapproved(name, revision, fresh, inputs)
            or self._shut_out(name, inputs)
            or self._crowded(name, inputs)
            or (inputs.wave(name) > 0 and self._too_early(name, revision, fresh, inputs))
        )

    def _unapproved(self, name, revision, fresh, inputs):
        shape, wave = self.shape, inputs.wave(name)
        approved = {its for its, wanted in self.books[name].approvals if wanted == revision}
        if shape.waves and shape.waves[wave] in set(shape.approval) - approved:
            return "its wave was not approved"
        only_written = shape.require_proof and not (shape.install or shape.check)
        earlier = [self.books[each] for each in self._others(name, inputs) if inputs.wave(each) < wave]
        if only_written and not approved and any(fresh & each.tried for each in earlier):
            return "the change was only written, and nobody approved"
        return None

    def _shut_out(self, name, inputs):
        book, has_window = (
            self.books[name],
            self.shape.window and inputs.wave(name) == len(self.shape.waves) - 1,
        )
        is_closed = has_window and self._clock.now % OPENS_EVERY > OPEN_FOR + _IN_FLIGHT
        return is_closed and not self._may_be_broken(book) and "its window is closed"

    def _crowded(self, name, inputs):
        if self.books[name].trial or self.books[name].doubtful:
            return None
        wave = [self.books[each] for each in self._present(inputs) if inputs.wave(each) == inputs.wave(name)]
        updating = [each for each in wave if each.trial and not each.trial.familiar]
        tolerated = min(self.shape.max_failures, sum(self._may_have_failed(each) for each in updating))
        if len(updating) - tolerated >= inputs.slots(len(wave)):
            return f"{len(updating)} clusters of its wave are unproven or failed"
        return None

    def _too_early(self, name, revision, fresh, inputs):
        book, untried = self.books[name], fresh - self._tried
        others = self._others(name, inputs)
        approved = any(wanted == revision for _, wanted in book.approvals)
        if untried and not approved and all(inputs.wave(each) > 0 for each in others):
            return "no canary can take part, and nobody approved"
        for other in others:
            its = self.books[other]
            if self._is_tolerated(its):
                continue
            if its.trial and not its.trial.familiar and (shared := untried & its.trial.values):
                return f"{other} has not proven {shared}"
            if inputs.wave(other) < inputs.wave(name) and inputs.wanted(other):
                waiting = change(its.has, inputs.wanted(other))
                if shared := waiting & (untried if book.trial else fresh):
                    return f"{other}, in an earlier wave, has yet to take {shared}"
        return None

    def _unfinished(self, name, inputs):
        book = self.books[name]
        if not self._takes_part(name, inputs) or not inputs.wanted(name):
            return None
        if self._is_tolerated(book):
            return None
        if book.has != inputs.wanted(name):
            return f"is waiting for {inputs.wanted(name)}"
        return book.trial and not book.trial.familiar and f"has not proven {book.trial.values}"

    def _not_back(self, name, inputs):
        book = self.books[name]
        if book.trial and not book.trial.familiar and not (self.shape.max_failures and book.trial.failed):
            return f"is left on {book.has}"
        return book.left and not book.is_installed and f"still runs {book.workload.running}"

    # What they rest on.

    def _judge(self):
        for book in self.books.values():
            if book.new or not self._has_worked(book, book.trial.soak if book.trial else 0):
                continue
            if book.trial:
                fields, book.lost = book.trial.fields, False
                for values in (self._rejected, self._reported, self._suspects, self._caught):
                    values -= {each for each in values if each[0] in fields}
                book.tried = frozenset(() if book.trial.familiar else book.trial.values)
                self._tried |= book.trial.values
                left = book.left
                self._accept(book)
                book.left = left
            self._tried |= book.has.items()

    def _has_worked(self, book, soak):
        workload, now = book.workload, self._clock.now + _SLACK
        if not book.has or harms(book.has) or not book.is_installed or now < workload.installed_at + soak:
            return False
        if not self.shape.check:
            return True
        return workload.well_since and now >= max(workload.installed_at, workload.well_since) + STABLE_FOR

    def _note_failure(self, book):
        """A status may go on naming a cluster that has since taken something else."""
        self._hindered = self._hindered or not book.workload.is_up or (book.new and not harms(book.has))
        trial = book.left or book.trial
        if trial and not trial.failed and (book.left or self._is_overdue(book)):
            trial.failed = True
            # With no record of what it had before, any of its values may be the one that failed.
            unknown = {*book.has.items()} if book.lost else set()
            self._suspects |= trial.values | unknown
            self._caught |= unknown
            self._reported |= set(filter(is_bad, trial.values))
            self._hindered = self._hindered or not any(map(is_bad, trial.values))
            for name, its in self.books.items():
                wanted = self._moments[-1].wanted(name)
                self._caught |= change(its.proven[-1], wanted) if its.proven and wanted else set()

    def _is_overdue(self, book):
        broken = book.workload.install_failed and book.workload.running == book.has
        return broken or self._clock.now >= book.trial.since + TIMEOUT

    def _may_have_failed(self, book):
        return bool(book.trial and (book.trial.failed or self._is_overdue(book)))

    def _may_be_broken(self, book):
        """It may also have failed on what it took while it was exempt."""
        return self._may_have_failed(book) or book.doubtful or (not book.trial and harms(book.has))

    def _may_fix(self, name, inputs):
        book = self.books[name]
        return inputs.wave(name) == 0 or self._may_have_failed(book) or bool(book.left and book.left.failed)

    def _is_tolerated(self, book):
        return self.shape.max_failures and (book.left or self._may_have_failed(book))

    def _accept(self, book):
        book.trial = book.left = None
        if book.has and book.proven[-1:] != [book.has]:
            book.proven.append(book.has)

    def _waits(self, name, inputs):
        book = self.books[name]
        if not self._takes_part(name, inputs) and not book.held:
            return False
        return inputs.wanted(name) not in (None, book.has) and inputs.wanted(name) not in book.proven

    def _is_governed(self, name, inputs):
        exempt = name in inputs.clusters and inputs.clusters[name].mode == wire.IMMEDIATE
        return not exempt and bool(inputs.rollouts or self.books[name].held)

    def _takes_part(self, name, inputs):
        its = inputs.clusters.get(name)
        return bool(its) and not (its.mode or its.paused or inputs.is_in_error(name) or self._is_new(name))

    def _is_new(self, name):
        book = self.books[name]
        return book.new or (not book.has and not book.workload.well_since)

    def _present(self, inputs):
        return [name for name in inputs.clusters if name in self.books]

    def _others(self, name, inputs):
        return [each for each in self._present(inputs) if each != name and self._takes_part(each, inputs)]


def _has(revision, value):
    return revision is not None and revision.get(value[0]) == value[1]
