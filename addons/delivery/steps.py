"""Takes a rendering through revision, admit, write and prove."""

import dataclasses
from collections.abc import Iterator, Sequence

from addons.api import wire
from addons.core import objects, problems
from addons.core.conditions import Condition
from addons.core.objects import Object
from addons.core.plan import Write
from addons.core.problems import Finding
from addons.delivery import change_annotations, secrets, store
from addons.delivery.gate import Case, Choice, Gate, Unrecorded
from addons.delivery.observed import Observed
from addons.delivery.revisions import NOTHING, Stored
from addons.delivery.sensitive_fields import Path
from addons.installers.carvel import install, proof
from addons.targets.rendering import Rendering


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


def case(config: Object, observed: Observed, rendering: Rendering | None) -> Case:
    before = proof.of(observed, config, *observed.live) if observed.live else None
    wanted = observed.revision_of(rendering) if rendering else None
    return Case(config, observed, wanted, before.condition if before else None, bool(before and before.busy))


def deliver(gate: Gate, config: Object, observed: Observed, rendering: Rendering | None) -> Delivery:
    """Without a rendering, what the cluster has is kept whole. Raises `Unrenderable`."""
    choice = gate.choose(asked := case(config, observed, rendering))
    observed.require_name()
    revision, record = choice.revision, choice.record
    live = Stored(revision, record) if revision and record else None
    if live and revision == NOTHING:
        return Delivery(Choice(None, hold=choice.hold), tuple(store.keep(observed, live)), None, None, (), 0)
    marks = (
        change_annotations.of(observed, revision)
        if revision and not isinstance(gate, Unrecorded)
        else change_annotations.Stamp({}, [])
    )
    note = _sources(marks.fields, rendering if revision == asked.wanted else None)
    writes = store.keep(observed, live) if live else []
    writes += (
        dataclasses.replace(each, note=note) if note else each
        for each in secrets.keep_values(
            observed, revision, marks.annotations, rendering.labels if rendering else None
        )
    )
    writes += secrets.keep_overlay(observed, revision)
    if not revision:
        return Delivery(choice, tuple(writes), None, None, (), 0)
    writes += install.keep(observed, revision, record) + store.prune(observed, live, choice.needed)
    shown = proof.of(observed, config, revision, record)
    return Delivery(
        choice,
        tuple(writes),
        installed=shown.condition if shown else None,
        version=objects.dig(observed.app, "metadata", "annotations", wire.VERSION_ANNOTATION),
        warnings=tuple(
            problems.finding(config, wire.VERSION_FIELD, each) for each in _of_version(observed, choice)
        ),
        again=shown.again if shown else 0,
    )


def _of_version(observed: Observed, choice: Choice) -> Iterator[str]:
    request = choice.revision and install.request_for(choice.revision, choice.record)
    if request and (refusal := install.refused_downgrade(observed, request, choice.record)):
        yield refusal
    if choice.record and (version := choice.record.pinned):
        yield f"is a range, which a rollout has pinned to {version}; write that version, or the one to go to"


def _sources(fields: Sequence[Path], rendering: Rendering | None) -> str:
    return ", ".join(
        f"{problems.field_name(path)} from {rendering.source_of(path) if rendering else 'a stored revision'}"
        for path in fields
    )
