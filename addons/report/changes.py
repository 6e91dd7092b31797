"""A plan's writes, field by field, with changes of values apart from changes of metadata."""

import dataclasses
import hashlib
import itertools
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import Any

from addons.api import wire
from addons.api.configs import ConfigSpec
from addons.core import objects, problems, redaction
from addons.core.objects import SECRET, Key, Object
from addons.core.plan import Verb, Write
from addons.delivery import secrets, sensitive_fields
from addons.preview.outlook import Outlook
from addons.report import display
from addons.sources import certificates

# The old and the new side's, by object and field. A password can be guessed from one, so none is printed.
Digests = dict[tuple[str, str], tuple[str, str]]


@dataclasses.dataclass(frozen=True)
class FieldChange:
    field: str
    # Safe to print. None means absent, unless the note says null.
    old: Any
    new: Any
    note: str = ""


TO_ABSENT = FieldChange(ConfigSpec.state.key, None, wire.ABSENT)


@dataclasses.dataclass(frozen=True)
class ObjectChange:
    action: str
    object: str
    # What the workload cluster would receive.
    values: list[FieldChange]
    metadata: list[FieldChange]
    addon: str = ""

    @property
    def is_of_metadata(self) -> bool:
        return bool(self.metadata) or not self.values


@dataclasses.dataclass(frozen=True)
class ClusterChange:
    namespace: str
    cluster: str
    values_change: bool
    changes: list[ObjectChange]
    # The same changes as people are shown them.
    brief: list[ObjectChange] = dataclasses.field(default_factory=list, repr=False)
    masked: Digests = dataclasses.field(default_factory=dict, repr=False)

    @property
    def key(self) -> Key:
        return Key(self.namespace, self.cluster)


def describe(outlooks: Sequence[Outlook]) -> list[ObjectChange]:
    going = (each.addon.name for each in outlooks if each.uninstalls)
    found = [ObjectChange("uninstall", f"addon {each}", [TO_ABSENT], [], each) for each in going]
    return found + [_object_change(write, each) for each, write in _writes(outlooks)]


def _writes(outlooks: Sequence[Outlook]) -> Iterator[tuple[Outlook, Write]]:
    """The generated configs come first, since the rest follows from them."""
    for each in outlooks:
        yield from ((each, write) for write in each.generated)
    for each in outlooks:
        yield from ((each, write) for write in each.writes)


def _object_change(write: Write, outlook: Outlook) -> ObjectChange:
    before, after, addon = write.before, write.after, outlook.addon
    values, metadata = [], list(_metadata_changes(write))
    specs = _field_changes(objects.dig(before, "spec"), objects.dig(after, "spec"), ("spec",))
    if write.view.kind == SECRET:
        for key in (wire.VALUES_KEY, wire.OVERLAY_KEY):
            values += of_text(
                key, secrets.text(before, key), secrets.text(after, key), addon.model.renderer.value_names
            )
    elif outlook.reaches_cluster(write):
        values += specs
    elif write.verb is Verb.PATCH:
        metadata += specs
    action = "update" if write.verb is Verb.PATCH else str(write.verb)
    return ObjectChange(action, objects.title(write.target), values, metadata, addon.name)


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
                if redaction.MASK not in str(shown_new)
                else "the password differs"
            )
        yield FieldChange(redaction.scrub(problems.field_name(path)), shown_old, shown_new, note)


def digests(outlooks: Sequence[Outlook], described: Iterable[ObjectChange]) -> Digests:
    """Of what the changes do not show, to tell apart those that look alike."""
    writes = {objects.title(write.target): write for _, write in _writes(outlooks)}
    found = {}
    for change in described:
        if (write := writes.get(change.object)) and (fields := change.values + change.metadata):
            before, after = _fields(write.before), _fields(write.after)
            for each in fields:
                sides = _digest(each.old, before.get(each.field)), _digest(each.new, after.get(each.field))
                if any(sides):
                    found[change.object, each.field] = sides
    return found


def _fields(obj: Object | None) -> dict[str, Any]:
    """Under the names that changes give them."""
    trees, unparsed = [objects.pick(obj, ("metadata", "spec"))] if obj else [], {}
    for key in (wire.VALUES_KEY, wire.OVERLAY_KEY) if obj and SECRET.describes(obj) else ():
        if text := secrets.text(obj, key):
            if (parsed := sensitive_fields.parsed(text)[0]) is not None:
                trees.append(parsed)
            else:
                unparsed[key] = text
    leaves = itertools.chain.from_iterable(map(objects.leaves, trees))
    return {redaction.scrub(problems.field_name(path)): value for path, value in leaves} | unparsed


def _digest(shown: Any, value: Any) -> str:
    if value is None:
        return ""
    if isinstance(shown, list) and isinstance(value, str | bytes):
        # A bundle shows as its certificates, so only what lies around them is hidden.
        rest = value.encode() if isinstance(value, str) else value
        for certificate in certificates.parse(value).certificates:
            block = certificate.pem.encode()
            rest = rest.replace(block, b"").replace(block.rstrip(), b"\0")
        value = rest
    elif shown is not None and redaction.MASK not in str(shown):
        return ""
    return hashlib.sha256(repr(value).encode()).hexdigest()
