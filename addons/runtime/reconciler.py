"""One reconcile of one key: plan, apply, and plan again if the objects have moved on."""

import logging
from collections.abc import Collection

from addons.core import decision, objects
from addons.core.controller import Controller
from addons.core.decision import Decision
from addons.core.objects import Key, Object
from addons.core.plan import Event, Plan, Retry, Stalled, Verb, Write
from addons.core.problems import finding
from addons.core.views import View
from addons.runtime.api import Fence
from addons.runtime.applier import Applier, Stale, WriteRefused
from addons.runtime.cache import Cache
from addons.runtime.informer import Writer
from addons.runtime.readers import ReconcileReader

log = logging.getLogger(__name__)

_MOST_PLANS = 4
# These say nothing about the object, and a write of its status would meet the same answer.
_SERVER_BUSY = (401, 429)


class Reconcile:
    def __init__(
        self,
        cache: Cache,
        controller: Controller,
        reader: ReconcileReader,
        writer: Writer,
        fence: Fence,
        disturbed: Collection[tuple[View, Key]],
    ) -> None:
        self._cache = cache
        self._controller = controller
        self._reader = reader
        self._writer = writer
        self._fence = fence
        self._disturbed = disturbed
        self._decision: Decision | None = None
        self._made: list[Write] = []
        self.repairs: list[Event] = []
        # Whether the outputs, status aside, were left as they should not be.
        self.drifted = False

    async def observe(self) -> Plan:
        _, planned = await self._plan(leading=False)
        self.drifted = _changes_outputs(planned)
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

    @property
    def fields(self) -> dict[str, object]:
        return {"controller": self._controller.name, "object": str(self._writer.key)}

    async def _plan(self, *, leading: bool = True) -> tuple[Object | None, Plan]:
        def step() -> tuple[Object | None, Plan]:
            obj = self._controller.subject(self._writer.key, self._reader)
            if obj is None:
                return None, Plan()
            self._decision, planned = decision.step(self._controller, obj, self._reader, leading=leading)
            return obj, planned

        return await self._reader.evaluate(step)

    async def _attempt(self) -> Plan:
        obj, planned = await self._plan()
        if any(map(self._is_repair, planned.writes)):
            # A repair overrules another writer, which may have seen an edit that our caches have not.
            await self._reader.refresh_inputs(
                {grant.kind for grant in self._controller.grants if "get" in grant.verbs}
            )
            obj, planned = await self._plan()
        self.drifted = _changes_outputs(planned)
        if obj is None or not planned.writes:
            return planned
        applier = self.applier()
        try:
            await self._apply(applier, obj, planned)
        except WriteRefused as refusal:
            return await self._report(applier, obj, planned, refusal)
        self.drifted = False
        return planned

    def applier(self) -> Applier:
        return Applier(self._cache, self._controller, self._writer, self._fence)

    async def _apply(self, applier: Applier, obj: Object, planned: Plan) -> None:
        for write in planned.writes:
            await applier.write(write)
            self._reader.forget(write.view, objects.key(write.target))
            self._made.append(write)
            if self._is_repair(write):
                self.repairs.append(Event(obj, "Repaired", _describe_repair(write)))

    async def _report(self, applier: Applier, obj: Object, planned: Plan, refusal: WriteRefused) -> Plan:
        write, controller, reader = refusal.write, self._controller, self._reader
        retry = Retry(str(refusal))
        if write.verb is Verb.STATUS or refusal.code in _SERVER_BUSY:
            return Plan(samples=planned.samples, outcome=retry)
        # A full quota refuses a creation before the server has looked whether the name is taken.
        if (
            write.verb is Verb.CREATE
            and refusal.code == 403
            and await reader.refresh(write.view, objects.key(write.target))
        ):
            raise Stale(write)
        failure = await reader.evaluate(lambda: controller.failed(obj, reader, planned, write, str(refusal)))
        try:
            await self._apply(applier, obj, decision.with_status(controller, obj, reader, failure))
        except WriteRefused as second:
            retry = Retry(f"{refusal}; and {second}")
        if refusal.namespace_terminating:
            # It will never take the object, nor an Event about that.
            return Plan(samples=failure.samples, outcome=Stalled(finding(obj, (), str(refusal))))
        return Plan(events=failure.events, samples=failure.samples, outcome=retry)

    def _is_repair(self, write: Write) -> bool:
        if write.verb in (Verb.STATUS, Verb.DELETE):
            return False
        return write.repair or (
            bool(self._disturbed) and (write.view, objects.key(write.target)) in self._disturbed
        )


def _changes_outputs(planned: Plan) -> bool:
    return any(write.verb is not Verb.STATUS for write in planned.writes)


def _describe_repair(write: Write) -> str:
    if write.verb is Verb.CREATE:
        return f"Recreated {objects.title(write.target)}, which someone had deleted"
    fields = (
        ", ".join(sorted(_changed_fields(write.before, write.after)))
        if write.verb is Verb.PATCH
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
    return f"{write.verb} {objects.title(write.target)}" + (f" ({', '.join(fields)})" if fields else "")


def _changed_fields(before: Object | None, after: Object | None) -> set[str]:
    def flat(obj: Object | None) -> Object:
        return {**(obj or {}), **objects.dig(obj, "metadata"), "metadata": None}

    old, new = flat(before), flat(after)
    return {field for field in old.keys() | new.keys() if old.get(field) != new.get(field)}
