"""What the values Secret and the log say of a change: its revision, time and fields, never a value."""

from collections.abc import Iterator
from typing import NamedTuple

from addons.api import wire
from addons.core import objects, problems
from addons.delivery import differences
from addons.delivery.observed import Observed
from addons.delivery.revisions import Revision
from addons.delivery.sensitive_fields import Path

_MOST_FIELDS = 20


class ChangeAnnotations(NamedTuple):
    # For the values Secret. None removes one.
    annotations: dict[str, str | None]
    # The fields that they name.
    fields: list[Path]


def of(observed: Observed, revision: Revision) -> ChangeAnnotations:
    if observed.addon.neighbour.is_present(observed.reader):
        # It changes the values without them, so they could not be believed.
        return ChangeAnnotations(dict.fromkeys(wire.CHANGE_ANNOTATIONS), [])
    written = observed.written
    before = observed.labelled or (observed.live.revision.id if observed.live and written else None)
    if before == revision.id and observed.labelled:
        return ChangeAnnotations({}, [])
    if (
        written
        and before in (None, revision.id)
        and (written.values, written.overlay) == (revision.values, revision.overlay)
    ):
        # An upgrade finds these values in place, and cannot know since when.
        return ChangeAnnotations({}, [])
    fields = list(_changed(observed, written, revision))[:_MOST_FIELDS] if written else []
    names = ",".join(map(problems.field_name, fields)) or None
    values = revision.id, objects.timestamp(observed.reader.now), names
    return ChangeAnnotations(dict(zip(wire.CHANGE_ANNOTATIONS, values, strict=True)), fields)


def _changed(observed: Observed, old: Revision, new: Revision) -> Iterator[Path]:
    for path, value in differences.in_values(observed, old, new):
        # Anyone may have written the old text, and even a key of theirs could be a secret.
        if value is not None or path[-1] in observed.addon.model.renderer.value_names:
            yield path
    yield from (each.path for each in differences.in_overlay(old, new))
    if observed.sees(new.install or old.install):
        yield from (each.path for each in differences.in_install(old, new))
