"""One reconcile of one key: plan, apply, and plan again if the objects have moved on."""

import contextlib
import dataclasses
import logging
import math
import time
from collections.abc import Collection, Sequence

from addons.core import conditions, decision, kstatus, objects, plan
from addons.core.conditions import Condition
from addons.core.controller import Controller
from addons.core.decision import Action, Decision
from addons.core.objects import Key, Kind, Object
from addons.core.plan import PLAN_FAILED, Again, Event, Plan, Retry, Stalled, Verb, Write
from addons.core.problems import UserError, finding
from addons.core.views import View
from addons.runtime import mutation_check, resources, write_conflicts
from addons.runtime.api import Fence, RequestFailed
from addons.runtime.applier import Applier, Stale, WriteRefused
from addons.runtime.cache import Cache
from addons.runtime.informer import Writer
from addons.runtime.leader import NotLeading
from addons.runtime.readers import ReconcileReader
from addons.runtime.write_conflicts import WriteHistory

log = logging.getLogger(__name__)

_MOST_PLANS = 4
# These say nothing about the object, and a write of its status would meet the same answer.
_SERVER_BUSY = (401, 429)


class _Altered(Exception):
    """The server took a write, and stored something else."""

    def __init__(self, write: Write, paths: list[mutation_check.Path]) -> None:
        fields = ", ".join(".".join(path) for path in paths)
        super().__init__(
            f"{objects.title(write.target)} was not stored as written: "
            f"a mutating webhook or policy changed {fields}"
        )
        self.write = write


class Reconcile:
    def __init__(
        self,
        cache: Cache,
        controller: Controller,
        reader: ReconcileReader,
        writer: Writer,
        fence: Fence,
        disturbed: Collection[tuple[View, Key]],
        history: WriteHistory,
    ) -> None:
        self._cache = cache
        self._controller = controller
        self._reader = reader
        self._writer = writer
        self._fence = fence
        self._disturbed = disturbed
        self._history = history
        self._decision: Decision | None = None
        self._subject: Object | None = None
        self._made: list[Write] = []
        self.repairs: list[Event] = []
        # Whether the outputs, status aside, were left as they should not be.
        self.drifted = False
        self.is_gone = False

    async def observe(self) -> Plan:
        _, planned = await self._plan(leading=False)
        self.drifted = bool(_outputs(planned))
        return planned

    async def run(self) -> Plan:
        """Returns the plan that was carried out, or the one that reports why none could be."""
        try:
            for _ in range(_MOST_PLANS):
                try:
                    return await self._attempt()
                except Stale as stale:
                    await self._reader.refresh(stale.write.view, objects.key(stale.write.target))
            return Plan(outcome=Retry("its objects keep changing"))
        finally:
            if self._made and self._decision:
                changes = "; ".join(map(_describe, self._made))
                log.info(
                    "reconciled", extra=self.fields | {"decision": self._decision.action, "changes": changes}
                )

    async def give_up(self, cause: str, *, leading: bool) -> Plan:
        """After planning has raised. Nothing vouches for the stored conditions now, so they are withdrawn."""
        self.drifted = True
        server, (kind, key), events = self._cache.server, self._locate(), []
        with contextlib.suppress(RequestFailed, UserError, NotLeading, Stale, WriteRefused):
            # Not through the view, which may be what failed.
            if leading and (obj := await resources.read(server.api, server.discovery, kind, key)):
                events.append(Event(obj, PLAN_FAILED, cause))
                if self._controller.writes_status and self._controller.view.kind.describes(obj):
                    await self._withdraw(
                        objects.trim(obj, "generation") | objects.pick(obj, ["status"]), cause
                    )
        return Plan(events=tuple(events), outcome=Retry(cause))

    def _locate(self) -> tuple[Kind, Key]:
        """Of the object that the key stands for."""
        controller, obj = self._controller, self._subject
        for view in controller.views:
            if obj and view.kind.describes(obj):
                return view.kind, objects.key(obj)
        return controller.view.kind, self._writer.key

    async def _withdraw(self, obj: Object, cause: str) -> None:
        stored = objects.dig(obj, "status", "conditions") or ()
        # kstatus would take either of its own conditions, as Unknown, for good news.
        unknown = [
            Condition(each["type"], each["type"] in kstatus.TYPES or None, PLAN_FAILED, cause)
            for each in stored
        ]
        status = conditions.updated(obj, self._reader.now, unknown)
        if unknown and status != obj["status"]:
            write = Write(Verb.STATUS, self._controller.view, obj, obj | {"status": status})
            applier = Applier(self._cache, self._controller, self._writer, self._fence)
            await self._tell(applier, obj, Plan(writes=(write,)))

    @property
    def fields(self) -> dict[str, object]:
        return {"controller": self._controller.name, "object": str(self._locate()[1])}

    async def _plan(self, *, leading: bool = True) -> tuple[Object | None, Plan]:
        def step() -> tuple[Object | None, Plan]:
            obj = self._controller.subject(self._writer.key, self._reader)
            self.is_gone = obj is None
            if obj is None:
                return None, Plan()
            self._subject = obj
            self._decision, planned = decision.step(self._controller, obj, self._reader, leading=leading)
            return obj, planned

        return await self._reader.evaluate(step)

    async def _attempt(self) -> Plan:
        obj, planned = await self._plan()
        history = self._history
        history.judge(planned.writes, time.monotonic())
        held = history.holds(_outputs(planned), time.monotonic())
        if not held and any(map(self._is_repair, planned.writes)):
            # A repair overrules another writer, which may have seen an edit that our caches have not.
            await self._reader.refresh_inputs(
                {grant.kind for grant in self._controller.grants if "get" in grant.verbs}
            )
            obj, planned = await self._plan()
            history.judge(planned.writes, time.monotonic())
            held = history.holds(_outputs(planned), time.monotonic())
        self.drifted = bool(_outputs(planned))
        ignored = self._decision and self._decision.action is Action.IGNORE
        if obj is None or ignored or not (planned.writes or history.in_conflict):
            return planned
        applier = Applier(self._cache, self._controller, self._writer, self._fence)
        try:
            if history.contested:
                return await self._contend(applier, obj, planned, history.contested, held=held)
            await self._apply(applier, obj, planned.writes)
        except WriteRefused as refusal:
            return await self._refused(applier, obj, planned, refusal)
        except _Altered as altered:
            return await self._report(applier, obj, planned, altered.write, str(altered))
        self.drifted = False
        return planned

    async def _apply(self, applier: Applier, obj: Object, writes: Sequence[Write]) -> None:
        repeats = self._history.repeats(writes)
        made = []
        try:
            for write in writes:
                stored = await applier.write(write)
                self._reader.forget(write.view, objects.key(write.target))
                made.append((write, stored))
                changed, untouched = mutation_check.compare(write, stored)
                if changed:
                    raise _Altered(write, changed)
                self._made.append(write)
                if self._is_repair(write) or write in repeats:
                    self.repairs.append(Event(obj, "Repaired", _describe_repair(write)))
                if untouched:
                    # Only a new plan can tell whether those fields are ours.
                    raise Stale(write)
        finally:
            self._history.record(made, time.monotonic())

    async def _contend(
        self, applier: Applier, obj: Object, planned: Plan, contested: Write, *, held: bool
    ) -> Plan:
        """During a write conflict: write what is due, and report the conflict even while our write stands."""
        history = self._history
        if history.rivals is None:
            # Asked once, so that the message stays the same.
            history.rivals = await self._rivals(contested)
        if not held:
            await self._apply(applier, obj, _outputs(planned))
            self.drifted = False
        rivals = f" (field manager {', '.join(history.rivals)})" if history.rivals else ""
        cause = f"another writer{rivals} keeps changing {objects.title(contested.target)}; backing off"
        failure = await self._failure(obj, planned, contested, cause)
        if not held and (failure.status is None or isinstance(planned.outcome, Stalled)):
            # What the plan says holds, such as that the object is paused or invalid.
            failure = dataclasses.replace(
                planned,
                writes=tuple(write for write in planned.writes if write.verb is Verb.STATUS),
                events=(*planned.events, *failure.events) if failure.status is None else planned.events,
            )
        await self._tell(applier, obj, failure)
        wait = min(history.wait(time.monotonic()), plan.delay(failure.outcome) or math.inf)
        notes = failure.notes or (() if held else planned.notes)
        return Plan(events=failure.events, samples=failure.samples, notes=notes, outcome=Again(wait))

    async def _rivals(self, write: Write) -> list[str]:
        server, key = self._cache.server, objects.key(write.target)
        try:
            return write_conflicts.rivals(
                write, await resources.read(server.api, server.discovery, write.view.kind, key)
            )
        except RequestFailed:
            return []

    async def _refused(self, applier: Applier, obj: Object, planned: Plan, refusal: WriteRefused) -> Plan:
        write = refusal.write
        if write.verb is Verb.STATUS or refusal.code in _SERVER_BUSY:
            # A status is written last, so all else has been done.
            notes = planned.notes if write.verb is Verb.STATUS else ()
            return Plan(samples=planned.samples, notes=notes, outcome=Retry(str(refusal)))
        # A full quota refuses a creation before the server has looked whether the name is taken.
        if (
            write.verb is Verb.CREATE
            and refusal.code == 403
            and await self._reader.refresh(write.view, objects.key(write.target))
        ):
            raise Stale(write)
        report = await self._report(applier, obj, planned, write, str(refusal))
        if refusal.namespace_terminating:
            # It will never take the object, nor an Event about that.
            return Plan(samples=report.samples, outcome=Stalled(finding(obj, (), str(refusal))))
        return report

    async def _report(self, applier: Applier, obj: Object, planned: Plan, write: Write, cause: str) -> Plan:
        failure = await self._failure(obj, planned, write, cause)
        try:
            await self._tell(applier, obj, failure)
        except WriteRefused as second:
            cause = f"{cause}; and {second}"
        retry = Retry(cause, plan.delay(failure.outcome) or 0)
        return Plan(events=failure.events, samples=failure.samples, notes=failure.notes, outcome=retry)

    async def _failure(self, obj: Object, planned: Plan, write: Write, cause: str) -> Plan:
        controller, reader = self._controller, self._reader
        failure = await reader.evaluate(lambda: controller.failed(obj, reader, planned, write, cause))
        return decision.with_status(controller, obj, reader, failure)

    async def _tell(self, applier: Applier, obj: Object, failure: Plan) -> None:
        now = time.monotonic()
        await self._apply(
            applier, obj, [each for each in failure.writes if self._history.may_report(each, now)]
        )

    def _is_repair(self, write: Write) -> bool:
        if write.verb in (Verb.STATUS, Verb.DELETE):
            return False
        return write.repair or (
            bool(self._disturbed) and (write.view, objects.key(write.target)) in self._disturbed
        )


def _outputs(planned: Plan) -> list[Write]:
    return [write for write in planned.writes if write.verb is not Verb.STATUS]


def _describe_repair(write: Write) -> str:
    if write.verb is Verb.DELETE:
        return f"Deleted {objects.title(write.target)}, which someone had recreated"
    if write.verb is Verb.CREATE:
        return f"Recreated {objects.title(write.target)}, which someone had deleted"
    fields = (
        ", ".join(sorted(_changed_fields(write.before, write.after)))
        if write.verb is not Verb.APPLY
        else "fields"
    )
    return f"Restored the {fields} of {objects.title(write.target)}, which someone had changed"


def _describe(write: Write) -> str:
    """Names the fields, never their values."""
    if write.verb is Verb.STATUS:
        conditions = write.target["status"].get("conditions", ())
        return " ".join(
            ["status", *(f"{each['type']}={each['status']} ({each['reason']})" for each in conditions)]
        )
    fields = sorted(_changed_fields(write.before, write.after)) if write.verb is Verb.PATCH else ()
    detail = ": ".join(filter(None, (", ".join(fields), write.note)))
    return f"{write.verb} {objects.title(write.target)}" + (f" ({detail})" if detail else "")


def _changed_fields(before: Object | None, after: Object | None) -> set[str]:
    def flat(obj: Object | None) -> Object:
        return {**(obj or {}), **objects.dig(obj, "metadata"), "metadata": None}

    old, new = flat(before), flat(after)
    return {field for field in old.keys() | new.keys() if old.get(field) != new.get(field)}
