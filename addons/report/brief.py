"""A cluster's changes as people want them: what was edited, without the objects that only carry it there."""

import dataclasses
import re
from collections.abc import Iterator

from addons.api import wire
from addons.core import redaction
from addons.preview.outlook import Outlook
from addons.report import changes
from addons.report.changes import FieldChange, ObjectChange
from addons.targets import install

# Of an object that is named after its content.
_HASHED_NAME = re.compile(rf"-[0-9a-f]{{{wire.ID_LENGTH}}}\b")
_OUR_NOTES = f"metadata.annotations[{wire.ADDON_LABEL.partition('/')[0]}/"


def of(outlook: Outlook) -> list[ObjectChange]:
    """A repair is shown whole, since nothing else explains it."""
    described = changes.describe([outlook])
    wanted = outlook.delivery.choice.revision if outlook.delivery else None
    if outlook.uninstalls:
        return list(_remaining(described, set()))
    if not (wanted and outlook.case and outlook.value_writes) or outlook.is_absent:
        return described
    observed, addon = outlook.case.observed, outlook.addon
    had = observed.live.revision if observed.live else observed.written
    if had and had.id == wanted.id:
        return described
    carriers = {view.kind.name for each in addon.installers for view in each.written}
    found = []
    if edited := install.changed_fields(had.install if had else None, wanted.install):
        fields = [
            FieldChange(f"install.{name}", _shown(old), _shown(new)) for name, (old, new) in edited.items()
        ]
        found.append(
            ObjectChange(
                "change" if had and had.install else "install", f"addon {addon.name}", fields, [], addon.name
            )
        )
    return found + list(_remaining(described, carriers if wanted.install else set()))


def _shown(value: str | None) -> str | None:
    return value and redaction.scrub(value)


def _remaining(described: list[ObjectChange], carriers: set[str]) -> Iterator[ObjectChange]:
    created = {each.object for each in described if each.action == "create"}
    for change in described:
        values = change.values
        if change.object.partition(" ")[0] in carriers and change.action != "delete":
            if change.action == "create":
                continue
            values = [each for each in values if not _HASHED_NAME.search(str(each.new))]
        if change.action != "update":
            yield change
        elif change.object not in created:
            metadata = [each for each in change.metadata if not each.field.startswith(_OUR_NOTES)]
            if values or metadata:
                yield dataclasses.replace(change, values=values, metadata=metadata)
