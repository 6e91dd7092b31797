"""A gate that keeps a Cluster's values after a move or a restore, while its profiles are not what they were.

`clusterctl move` drops a namespace's labels, and a restore brings objects back in any order. Either can make
profiles select differently though nobody has asked for a change. Nor does a move replace a profile that the
target has under the same name.
"""

from collections.abc import Callable, Iterable, Sequence

from addons.api import wire
from addons.api.configs import INHERIT_PATH, ConfigSpec, ConfigStatus
from addons.api.errors import Unrenderable
from addons.api.provenance import Provenance
from addons.api.wire import Part, Reason
from addons.core import conditions, objects
from addons.core.controller import Watch
from addons.core.objects import Object
from addons.delivery import gate, secrets
from addons.delivery.gate import Case, Choice, Hold
from addons.targets import ownership, profiles
from addons.targets.model import ConfigModel
from addons.targets.render import render
from addons.targets.target import Target

_LONGEST_RECORD = 1024
_ANNOTATION = ("metadata", "annotations", wire.PROFILES_ANNOTATION)
_ACCEPT = f"set this annotation to {wire.ACCEPT}"
# A config that says one of these has been taken up here, though it may never have had a Secret.
_TRIED_HERE = (Reason.INVALID_INPUT, Reason.MISSING_REFERENCE)


class RestoreGuard:
    def watches(self, model: ConfigModel) -> Iterable[Watch]:
        return ()

    def decide(self, case: Case, choice: Choice) -> Choice:
        try:
            check(case.target, lambda: _renders_what_it_had(case))
        except Unrenderable as error:
            return gate.holding(case, Hold.of_error(error))
        return choice


def recorded(target: Target) -> Object:
    """Its config, with a note of its Cluster and its profiles."""
    note = f"{objects.uid(target.cluster) or ''}/{_names(target.profiles)}"
    return objects.with_annotations(target.config, {wire.PROFILES_ANNOTATION: note})


def was_moved(config: Object, cluster: Object) -> bool:
    """Whether a config was made for this Cluster somewhere else, and was moved or restored here."""
    record = objects.annotations(config).get(wire.PROFILES_ANNOTATION)
    if record is not None:
        return record != wire.ACCEPT and Provenance.of(config).uid != (objects.uid(cluster) or "")
    # The first release made no record. A move drops the status, which is the next best sign.
    status = ConfigStatus.of(config)
    reason = objects.dig(conditions.get(status.raw, wire.READY), "reason")
    return status.secret_ref is None and reason not in _TRIED_HERE


def wants_record(config: Object, cluster: Object) -> bool:
    """An acceptance is for one move alone."""
    return (
        was_moved(config, cluster) or objects.annotations(config).get(wire.PROFILES_ANNOTATION) == wire.ACCEPT
    )


def check(target: Target, renders_the_same: Callable[[], bool] = lambda: False) -> None:
    """Raise `Unrenderable` if the profiles that its config takes from have changed under it by accident."""
    addon, config = target.addon, target.config
    if not (target.has_copy or target.inherits):
        return
    moved, had = was_moved(config, target.cluster), Provenance.of(config).names
    readable = target.reader.serves(addon.views.profiles)
    if target.has_copy and not (moved and readable):
        return

    def has_values() -> bool:
        # After a restore, the Secret may be yet to come.
        return bool((moved and had) or _secret(target))

    if not readable:
        if has_values():
            cause = "needs the profiles, which cannot be read, so the values are kept"
            field = () if ConfigSpec.of(config).inherit_profiles is None else INHERIT_PATH
            raise Unrenderable(config, field, cause, Reason.MISSING_REFERENCE)
        return
    if moved and not _give_the_same(target, renders_the_same):
        raise Unrenderable(config, _ANNOTATION, _why_not_the_same(target), Reason.PROFILES_CHANGED)
    if had and not target.profiles and has_values():
        # A Cluster that no profile selects any more keeps its values, with a generated config or without.
        cause = f"no profile selects the Cluster now, so it keeps its values. Bring back {had}, or {_ACCEPT}"
        raise Unrenderable(config, _ANNOTATION, cause, Reason.PROFILES_CHANGED)


def _give_the_same(target: Target, renders_the_same: Callable[[], bool]) -> bool:
    selecting, had = target.profiles, Provenance.of(target.config)
    if target.has_copy:
        spec = profiles.spec(target.addon, selecting, target.reader) if selecting else None
        return bool(spec == target.config["spec"])
    # A config with no record is new.
    if not had.uid or not (had.names or selecting):
        return True
    # A digest of the profiles in the record would cost every Cluster one more write at each edit.
    return bool(selecting) and renders_the_same()


def _renders_what_it_had(case: Case) -> bool:
    # One that cannot be rendered keeps its values anyway, and the error says more than we could.
    return not case.wanted or gate.is_unchanged(case)


def _why_not_the_same(target: Target) -> str:
    had = Provenance.of(target.config)
    if target.profiles and had.names and not (target.has_copy or _secret(target)):
        return (
            "the Cluster was moved or restored, and only its Secret can show whether its profiles here give "
            f"what it had. Restore {target.addon.key(target.cluster_key, Part.VALUES).name}, or {_ACCEPT}"
        )
    return _cause(target.profiles, had.names, _ACCEPT)


def with_record(target: Target) -> Object:
    """Its config, with the note kept up to date or removed. A copy gets its note as it is generated."""
    if target.inherits:
        return recorded(target)
    if target.has_copy:
        return target.config
    return objects.with_annotations(target.config, {wire.PROFILES_ANNOTATION: None})


def check_new(target: Target) -> None:
    """The same for a config about to be generated, where a restore has brought back the Secret alone."""
    # One without our label is not ours to compare, unless we would adopt it.
    view, key = target.addon.views.secrets, target.addon.key(target.cluster_key, Part.VALUES)
    secret = _secret(target) if target.addon.model.adopts else target.reader.get(view, key)
    values = secrets.text(secret, wire.VALUES_KEY)
    if not secret or values is None or ownership.is_owned(secret, target.cluster):
        return
    if not ownership.is_foreign(target.addon, secret, target.cluster) and render(target).values != values:
        cause = _cause(target.profiles, "", "delete this Secret")
        raise Unrenderable(secret, (), cause, Reason.PROFILES_CHANGED)


def _secret(target: Target) -> Object | None:
    """Costs a request unless it has our label, so ask only when the answer decides something."""
    view, key = target.addon.views.secrets, target.addon.key(target.cluster_key, Part.VALUES)
    return target.reader.get(view, key) or target.reader.live(view, key)


def _cause(selecting: Sequence[Object], had: str, accept: str) -> str:
    before, now = f" ({had})" if had else "", _names(selecting) or "none"
    return (
        f"the Cluster was moved or restored, and its profiles here ({now}) do not give what it had{before}, "
        f"so its values are kept. Bring back the profiles as they were and the namespace's labels, "
        f"or {accept}"
    )


def _names(selecting: Sequence[Object]) -> str:
    return ",".join(map(objects.name, selecting))[:_LONGEST_RECORD]
