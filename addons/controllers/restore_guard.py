"""Keeps a Cluster's values after a move or a restore, while its profiles are not those that it had.

`clusterctl move` drops a namespace's labels, and a restore brings objects back in any order. Either can make
profiles select differently though nobody has asked for a change. Nor does a move replace a profile that the
target has under the same name.
"""

from collections.abc import Sequence
from typing import NamedTuple

from addons.api import wire
from addons.api.errors import Unrenderable
from addons.api.wire import Part, Reason
from addons.controllers import results
from addons.core import conditions, objects
from addons.core.objects import Object
from addons.core.reader import Reader
from addons.delivery import secrets
from addons.delivery.observed import Observed
from addons.targets import binding, layering, ownership, profiles
from addons.targets.addon import Addon

_LONGEST_RECORD = 1024
# A config that says one of these has been taken up here, though it may never have had a Secret.
_TRIED_HERE = (Reason.INVALID_INPUT, Reason.MISSING_REFERENCE)


class _Record(NamedTuple):
    """The annotation, in which slashes divide these."""

    # The Cluster's, which no move or restore keeps.
    uid: str = ""
    names: str = ""
    # Of what the profiles gave. A generated config's spec says that, and 0.1.0 did not note it.
    digest: str = ""


def _record_of(config: Object) -> _Record:
    return _Record(*objects.annotations(config).get(wire.PROFILES_ANNOTATION, "").split("/", 2))


def recorded(addon: Addon, config: Object, cluster: Object, selecting: Sequence[Object]) -> Object:
    """The config with a note of its Cluster and its profiles."""
    parts = [objects.uid(cluster) or "", _names(selecting)]
    if not binding.is_generated(addon, config):
        parts.append(profiles.digest(selecting))
    return objects.with_annotations(config, {wire.PROFILES_ANNOTATION: "/".join(parts)})


def has_arrived(config: Object, cluster: Object) -> bool:
    """Whether a config was made for this Cluster somewhere else."""
    record = objects.annotations(config).get(wire.PROFILES_ANNOTATION)
    if record is not None:
        return record != wire.ACCEPT and _record_of(config).uid != (objects.uid(cluster) or "")
    # The first release made no record. A move drops the status, which is the next best sign.
    status = config.get("status") or {}
    reason = objects.dig(conditions.get(status, wire.READY), "reason")
    return "secretRef" not in status and reason not in _TRIED_HERE


def wants_record(config: Object, cluster: Object) -> bool:
    """An acceptance is for one move alone."""
    return (
        has_arrived(config, cluster)
        or objects.annotations(config).get(wire.PROFILES_ANNOTATION) == wire.ACCEPT
    )


def check(addon: Addon, config: Object, cluster: Object, reader: Reader) -> None:
    """Raise `Unrenderable` if the profiles that a config takes from have changed under it by accident."""
    generated, readable = binding.is_generated(addon, config), reader.serves(addon.views.profiles)
    arrived = has_arrived(config, cluster)
    if not (arrived and readable if generated else layering.inherits(addon, config)):
        return
    had = _record_of(config).names

    def has_values() -> bool:
        # After a restore, the Secret may be yet to come.
        return bool((arrived and had) or _secret(addon, cluster, reader))

    if not readable:
        if not has_values():
            return
        cause = "needs the profiles, which cannot be read, so the values are kept"
        raise Unrenderable(
            config, () if addon.is_of_family else ("spec", wire.INHERIT), cause, Reason.MISSING_REFERENCE
        )
    selecting = profiles.selecting(addon, cluster, reader)
    accept, path = (
        f"set this annotation to {wire.ACCEPT}",
        ("metadata", "annotations", wire.PROFILES_ANNOTATION),
    )
    if arrived and not _give_the_same(addon, config, cluster, selecting, reader):
        if (
            selecting
            and had
            and not (generated or _record_of(config).digest or _secret(addon, cluster, reader))
        ):
            cause = (
                "the Cluster was moved or restored, and only its Secret can show whether its profiles here "
                f"give what it had. Restore {addon.key(objects.key(cluster), Part.VALUES).name}, or {accept}"
            )
        else:
            cause = _cause(selecting, had, accept)
        raise Unrenderable(config, path, cause, Reason.PROFILES_CHANGED)
    if had and not selecting and has_values():
        # A Cluster that no profile selects any more keeps its values, with a generated config or without.
        cause = f"no profile selects the Cluster now, so it keeps its values. Bring back {had}, or {accept}"
        raise Unrenderable(config, path, cause, Reason.PROFILES_CHANGED)


def _give_the_same(
    addon: Addon, config: Object, cluster: Object, selecting: Sequence[Object], reader: Reader
) -> bool:
    if binding.is_generated(addon, config):
        return profiles.give(addon, config, cluster, reader)
    had = _record_of(config)
    # A config with no record is new.
    if not had.uid or had.digest == profiles.digest(selecting) or not (had.names or selecting):
        return True
    if not selecting:
        return False
    # Other templates may come to the same, and a record without a digest leaves only this to go by.
    observed = Observed(addon, cluster, reader, expected=True)
    wanted = observed.revision_of(results.render(addon, config, cluster, reader))
    waiting = observed.live and observed.live.record.gate.get(wire.PENDING)
    return wanted.id in (observed.labelled or (observed.written and observed.written.id), waiting)


def record(addon: Addon, config: Object, cluster: Object, reader: Reader) -> Object:
    """A user's config with its note kept up to date, or removed."""
    if layering.inherits(addon, config):
        return recorded(addon, config, cluster, profiles.selecting(addon, cluster, reader))
    if binding.is_generated(addon, config):
        return config
    return objects.with_annotations(config, {wire.PROFILES_ANNOTATION: None})


def check_new(addon: Addon, config: Object, cluster: Object, reader: Reader) -> None:
    """The same for a config about to be generated, where a restore has brought back the Secret alone."""
    secret = _secret(addon, cluster, reader)
    values = secrets.text(secret, wire.VALUES_KEY)
    if (
        not secret
        or values is None
        or ownership.is_owned(secret, cluster)
        or ownership.is_foreign(addon, secret, cluster)
    ):
        return
    if results.render(addon, config, cluster, reader).values != values:
        cause = _cause(profiles.selecting(addon, cluster, reader), "", "delete this Secret")
        raise Unrenderable(secret, (), cause, Reason.PROFILES_CHANGED)


def _secret(addon: Addon, cluster: Object, reader: Reader) -> Object | None:
    """Costs a request unless it has our label, so ask only when the answer decides something."""
    view, key = addon.views.secrets, addon.key(objects.key(cluster), Part.VALUES)
    return reader.get(view, key) or reader.live(view, key)


def _cause(selecting: Sequence[Object], had: str, accept: str) -> str:
    before, now = f" ({had})" if had else "", _names(selecting) or "none"
    return (
        f"the Cluster was moved or restored, and its profiles here ({now}) do not give what it had{before}, "
        f"so its values are kept. Bring back the profiles as they were and the namespace's labels, "
        f"or {accept}"
    )


def _names(selecting: Sequence[Object]) -> str:
    return ",".join(map(objects.name, selecting))[:_LONGEST_RECORD]
