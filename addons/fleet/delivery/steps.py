"""Takes a rendering through revision, admit, write and prove."""

import dataclasses
from collections.abc import Iterator, Sequence

from addons.core import objects, problems
from addons.core.conditions import Condition
from addons.core.objects import Object
from addons.core.plan import Write
from addons.core.problems import Finding
from addons.fleet import wire
from addons.fleet.delivery import install, proof, secrets, stamp, store
from addons.fleet.delivery.gate import Case, Choice, Gate, Unrecorded
from addons.fleet.delivery.history import History
from addons.fleet.delivery.revisions import NOTHING, Stored
from addons.fleet.delivery.secrecy import Path
from addons.fleet.rendering import Rendering


@dataclasses.dataclass(frozen=True, slots=True)
class Delivery:
    choice: Choice
    writes: tuple[Write, ...]
    installed: Condition | None
    # The one that the App has.
    version: str | None
    warnings: tuple[Finding, ...]
    # Seconds after which to look again, or 0.
    again: float


def case(config: Object, history: History, rendering: Rendering | None) -> Case:
    before = proof.of(history, config, *history.live) if history.live else None
    wanted = history.revision_of(rendering) if rendering else None
    return Case(config, history, wanted, before.condition if before else None, bool(before and before.busy))


def deliver(gate: Gate, config: Object, history: History, rendering: Rendering | None) -> Delivery:
    """Without a rendering, what the cluster has is kept whole. Raises `Unrenderable`."""
    choice = gate.choose(asked := case(config, history, rendering))
    history.require_name()
    revision, record = choice.revision, choice.record
    live = Stored(revision, record) if revision and record else None
    if live and revision == NOTHING:
        return Delivery(Choice(None, hold=choice.hold), tuple(store.keep(history, live)), None, None, (), 0)
    marks = (
        stamp.of(history, revision) if revision and not isinstance(gate, Unrecorded) else stamp.Stamp({}, [])
    )
    note = _sources(marks.fields, rendering if revision == asked.wanted else None)
    writes = store.keep(history, live) if live else []
    writes += (
        dataclasses.replace(each, note=note) if note else each
        for each in secrets.keep_values(
            history, revision, marks.annotations, rendering.labels if rendering else None
        )
    )
    writes += secrets.keep_overlay(history, revision)
    if not revision:
        return Delivery(choice, tuple(writes), None, None, (), 0)
    writes += install.keep(history, revision, record) + store.prune(history, live, choice.needed)
    shown = proof.of(history, config, revision, record)
    return Delivery(
        choice,
        tuple(writes),
        installed=shown.condition if shown else None,
        version=objects.dig(history.app, "metadata", "annotations", wire.VERSION_ANNOTATION),
        warnings=tuple(
            problems.finding(config, wire.VERSION_FIELD, each) for each in _of_version(history, choice)
        ),
        again=shown.again if shown else 0,
    )


def _of_version(history: History, choice: Choice) -> Iterator[str]:
    request = choice.revision and install.request_for(choice.revision, choice.record)
    if request and (refusal := install.refused_downgrade(history, request, choice.record)):
        yield refusal
    if choice.record and (version := choice.record.pinned):
        yield f"is a range, which a rollout has pinned to {version}; write that version, or the one to go to"


def _sources(fields: Sequence[Path], rendering: Rendering | None) -> str:
    return ", ".join(
        f"{problems.field_name(path)} from {rendering.source_of(path) if rendering else 'a stored revision'}"
        for path in fields
    )
