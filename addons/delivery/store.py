"""The writes that keep a Cluster's stored revisions, which are immutable Secrets."""

from collections.abc import Collection

from addons.api import wire
from addons.api.errors import Unrenderable
from addons.api.wire import Reason
from addons.core import objects, plan
from addons.core.objects import SECRET, Key
from addons.core.plan import Write
from addons.delivery.observed import Observed
from addons.delivery.revisions import NOTHING, Stored
from addons.targets import ownership, views

_SPARES = 3


def keep(observed: Observed, live: Stored) -> list[Write]:
    """The revision's own Secret comes last, since its record is what makes it live."""
    observed.require_records()
    values, overlay = observed.keys(live.revision)
    writes = []
    if overlay and live.revision.overlay:
        writes += _secret(observed, overlay, wire.OVERLAY_KEY, live.revision.overlay, None)
    return writes + _secret(observed, values, wire.VALUES_KEY, live.revision.values, live)


def prune(observed: Observed, live: Stored | None, needed: Collection[str] = ()) -> list[Write]:
    """Delete what nothing needs, and keep the owners of the rest right. `needed` has ids."""
    addon, reader = observed.addon, observed.reader
    if observed.later_record:
        # It may need any of the others.
        return []
    in_use = set[str]().union(*(each.in_use for each in observed.found.values()))
    kept = []
    if live:
        earlier = [each for each in observed.stored if each.revision.id not in (live.revision.id, NOTHING.id)]
        good = next((each for each in (live, *earlier) if each.record.good), live)
        kept = [live, good, *[each for each in earlier if each is not good][:_SPARES]]
        kept += [each for each in earlier if each.revision.id in needed]
    # Installs from before an installer was turned off are left running, and we no longer see what they name.
    kept += [
        each for each in observed.stored if each.revision.install and not observed.sees(each.revision.install)
    ]
    for each in kept:
        in_use.update(key.name for key in observed.keys(each.revision) if key)
    # The other controller may be about to start on what our objects name.
    in_use |= observed.named_by_install if live else set()
    done = observed.keys(live.revision) if live else ()
    writes = []
    for secret in observed.secrets.values():
        if objects.name(secret) not in in_use:
            writes += ownership.removal(addon, addon.views.revisions, secret)
        elif objects.key(secret) not in done:
            writes += plan.patch(
                addon.views.revisions, secret, ownership.owned(addon, secret, observed.cluster, reader)
            )
    return writes


def _secret(observed: Observed, key: Key, name: str, digest: str, live: Stored | None) -> list[Write]:
    addon, reader, view = observed.addon, observed.reader, observed.addon.views.revisions
    if not objects.is_object_name(key.name):
        cause = f"is too long: the Secret of a revision, {key.name[-40:]}, would pass the limit for a name"
        raise Unrenderable(observed.cluster, ("metadata", "name"), cause)
    current = reader.get(view, key)
    stored = observed.stored_in(current) if current and live else None
    if current and not (addon.owns(current) and (stored or not live)):
        # It has lost our marks, or never had them. An install is about to trust what it holds.
        held = reader.live(addon.views.secrets, key) or {}
        if views.OTHERS_BYTES in held or held.get("data") != {name: observed.content(digest)}:
            cause = "has the name of one of this Cluster's revisions, but not its content; delete it"
            raise Unrenderable(current, (), cause, Reason.CONFLICT)
    wanted = current or objects.new(SECRET, key) | {
        "type": "Opaque",
        "immutable": True,
        "data": {name: observed.content(digest).encoded},
    }
    wanted = ownership.owned(addon, wanted, observed.cluster, reader)
    wanted = objects.with_metadata(wanted, labels=objects.labels(wanted) | {wire.REVISION_LABEL: addon.name})
    # A record in an earlier format stays as it is until it has something new to say.
    if not (live and stored and stored.means(live)):
        wanted = objects.with_annotations(wanted, {wire.RECORD_ANNOTATION: live.annotation if live else None})
    return plan.ensure(view, current, wanted)
