"""A plan's writes, field by field, with changes of values apart from changes of metadata."""

import dataclasses
from collections.abc import Container, Iterable, Iterator
from typing import Any

from addons.api import wire
from addons.core import objects, problems, redaction
from addons.core.objects import SECRET, Object
from addons.core.plan import Verb, Write
from addons.delivery import secrets, sensitive_fields
from addons.preview.forecast import Outlook
from addons.report import display
from addons.targets import views
from addons.targets.addon import Addon


@dataclasses.dataclass(frozen=True)
class FieldChange:
    field: str
    # Safe to print. None means absent, unless the note says null.
    old: Any
    new: Any
    note: str = ""


@dataclasses.dataclass(frozen=True)
class ObjectChange:
    action: str
    object: str
    # What the workload cluster would receive.
    values: list[FieldChange]
    metadata: list[FieldChange]

    @property
    def is_of_metadata(self) -> bool:
        return bool(self.metadata) or not self.values


def describe(outlooks: Iterable[Outlook]) -> list[ObjectChange]:
    return [
        _object_change(write, each.addon)
        for each in outlooks
        for write in filter(_is_shown, each.step.plan.writes)
    ]


def of_values(outlook: Outlook) -> list[Write]:
    """The writes that change what the workload cluster would receive."""
    writes = (each for each in outlook.step.plan.writes if _is_shown(each) and _delivers(each, outlook.addon))
    return [each for each in writes if _payload(each.before) != _payload(each.after)]


def _delivers(write: Write, addon: Addon) -> bool:
    """Only a config is known to reach no cluster, so no installer's change can pass for harmless."""
    return write.view is not addon.views.configs


def _is_shown(write: Write) -> bool:
    """A status and a stored revision only keep the books."""
    return write.verb is not Verb.STATUS and write.view is not views.REVISIONS


def outcome(outlooks: Iterable[Outlook]) -> dict[objects.Identity, Any]:
    """What these plans would leave for the workload cluster, in the objects where that changes."""
    writes = (write for each in outlooks for write in of_values(each))
    return {objects.identity(each.target): _payload(each.after) for each in writes}


def _payload(obj: Object | None) -> Any:
    return objects.dig(obj, "data" if obj and SECRET.describes(obj) else "spec")


def _object_change(write: Write, addon: Addon) -> ObjectChange:
    before, after = write.before, write.after
    values, metadata = [], list(_metadata_changes(write))
    specs = _field_changes(objects.dig(before, "spec"), objects.dig(after, "spec"), ("spec",))
    if write.view.kind == SECRET:
        for key in (wire.VALUES_KEY, wire.OVERLAY_KEY):
            values += of_text(
                key, secrets.text(before, key), secrets.text(after, key), addon.model.renderer.value_names
            )
    elif _delivers(write, addon):
        values += specs
    elif write.verb is Verb.PATCH:
        metadata += specs
    action = "update" if write.verb is Verb.PATCH else str(write.verb)
    return ObjectChange(action, objects.title(write.target), values, metadata)


def _metadata_changes(write: Write) -> Iterator[FieldChange]:
    if write.verb is Verb.PATCH and write.before and write.after:
        old, new = (_readable_metadata(each) for each in (write.before, write.after))
        yield from _field_changes(old, new, ("metadata",))


def _readable_metadata(obj: Object) -> Object:
    owners = [
        f"{each['kind']} {each['name']} (uid {each.get('uid', 'to come')})" for each in objects.owners(obj)
    ]
    unstamped = objects.with_annotations(obj, dict.fromkeys(wire.CHANGE_ANNOTATIONS))
    metadata = unstamped["metadata"] | {"ownerReferences": owners}
    return {field: value for field, value in metadata.items() if value}


def of_text(key: str, old: str | None, new: str | None, known: Container[str]) -> list[FieldChange]:
    if old == new:
        return []
    before, after = sensitive_fields.parsed(old, new)
    changes = list(_field_changes(before, after, (), known))
    if old is not None and before is None:
        return [FieldChange(key, None, None, "the present text is not a YAML map"), *changes]
    return changes or [
        FieldChange(key, None, None, "the same values in different bytes, which still redeploys")
    ]


def _field_changes(
    old: Any, new: Any, root: tuple[str, ...], known: Container[str] | None = None
) -> Iterator[FieldChange]:
    before, after = (dict(objects.leaves(each, root)) if each else {} for each in (old, new))
    for path in after | before:
        was, becomes = before.get(path), after.get(path)
        if was == becomes and type(was) is type(becomes) and (path in before) == (path in after):
            continue
        shown_old, shown_new = display.shown(path[-1], was), display.shown(path[-1], becomes)
        is_strange = known is not None and path not in after and not any(step in known for step in path)
        if is_strange and was is not None:
            shown_old = redaction.MASK
        note = ""
        if becomes is None and path in after:
            note = "becomes null"
        elif was is None and path in before:
            note = "was null"
        elif shown_old == shown_new and type(was) is type(becomes):
            note = (
                "the text differs, but not its certificates"
                if path[-1] == wire.CA_CERTS
                else "the password differs"
            )
        yield FieldChange(redaction.scrub(problems.field_name(path)), shown_old, shown_new, note)
