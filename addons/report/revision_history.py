"""When a Cluster's values last changed, and the revisions that it has had."""

from typing import NamedTuple

from addons.api import wire
from addons.api.errors import Unrenderable
from addons.core import objects
from addons.delivery.observed import Observed
from addons.delivery.revisions import ABSENT, NOTHING, Revision
from addons.report import changes
from addons.report.changes import FieldChange
from addons.rollout import member_state
from addons.rollout.member_state import MemberState
from addons.targets import install


class LastChange(NamedTuple):
    revision: str
    time: str
    fields: list[str]


class PastRevision(NamedTuple):
    revision: str
    # When it last went live.
    time: str
    live: bool
    good: bool
    version: str | None
    # From the one before it. Empty for the oldest.
    changes: list[FieldChange]


def last_change(observed: Observed) -> LastChange | None:
    if not observed.values or not observed.labelled:
        return None
    found = objects.annotations(observed.values)
    fields = found.get(wire.CHANGED_FIELDS_ANNOTATION, "").split(",")
    return LastChange(
        observed.labelled, found.get(wire.CHANGED_AT_ANNOTATION, ""), list(filter(None, fields))
    )


def stored(observed: Observed) -> list[PastRevision]:
    """The latest first."""
    had = [each for each in observed.stored if each.revision != NOTHING]
    earlier = [each.revision for each in had[1:]]
    return [
        PastRevision(
            each.revision.id,
            objects.timestamp(each.record.since),
            live=each is observed.live,
            good=each.record.good and has_proof(each.revision, member_state.of(each.record.gate)),
            version=each.revision.install.version if each.revision.install else None,
            changes=between(observed, before, each.revision) if before else [],
        )
        for each, before in zip(had, [*earlier, None], strict=False)
    ]


def has_proof(revision: Revision, its: MemberState) -> bool:
    """Whether an install or a check had a say in its verification, if that has ended well."""
    return not its.written and bool(revision.install or its.tried)


def between(observed: Observed, old: Revision, new: Revision) -> list[FieldChange]:
    if new == ABSENT:
        return [changes.TO_ABSENT]
    found = []
    for key, digests in (
        (wire.VALUES_KEY, (old.values, new.values)),
        (wire.OVERLAY_KEY, (old.overlay, new.overlay)),
    ):
        try:
            before, after = (each and observed.content(each).text for each in digests)
        except Unrenderable:
            found.append(FieldChange(key, None, None, "its Secret has been deleted"))
        else:
            found += changes.of_text(key, before, after, observed.addon.model.renderer.value_names)
    for field, (was, becomes) in install.changed_fields(old.install, new.install).items():
        found.append(FieldChange(f"install.{field}", was, becomes))
    return found
