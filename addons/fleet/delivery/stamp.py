"""What the values Secret and the log say of a change: its revision, time and fields, never a value."""

from collections.abc import Iterator
from typing import NamedTuple

from addons.core import objects, problems
from addons.fleet import wire
from addons.fleet.delivery import differences
from addons.fleet.delivery.history import History
from addons.fleet.delivery.revisions import Revision
from addons.fleet.delivery.secrecy import Path

_MOST_FIELDS = 20


class Stamp(NamedTuple):
    annotations: dict[str, str | None]
    fields: list[Path]


def of(history: History, revision: Revision) -> Stamp:
    if history.addon.neighbour.is_present(history.reader):
        # It changes the values without them, so they could not be believed.
        return Stamp(dict.fromkeys(wire.CHANGE_ANNOTATIONS), [])
    written = history.written
    before = history.labelled or (history.live.revision.id if history.live and written else None)
    if before == revision.id and history.labelled:
        return Stamp({}, [])
    if (
        written
        and before in (None, revision.id)
        and (written.values, written.overlay) == (revision.values, revision.overlay)
    ):
        # An upgrade finds these values in place, and cannot know since when.
        return Stamp({}, [])
    fields = list(_changed(history, written, revision))[:_MOST_FIELDS] if written else []
    names = ",".join(map(problems.field_name, fields)) or None
    values = revision.id, objects.timestamp(history.reader.now), names
    return Stamp(dict(zip(wire.CHANGE_ANNOTATIONS, values, strict=True)), fields)


def _changed(history: History, old: Revision, new: Revision) -> Iterator[Path]:
    for path, value in differences.in_values(history, old, new):
        # Anyone may have written the old text, and even a key of theirs could be a secret.
        if value is not None or path[-1] in history.addon.value_names:
            yield path
    yield from (each.path for each in differences.in_overlay(old, new))
    if history.installable:
        yield from (each.path for each in differences.in_install(old, new))
