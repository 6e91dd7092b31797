"""A config of a user's own, and the profiles that it lies over or hides."""

from collections.abc import Iterator, Sequence

from addons.api import wire
from addons.api.errors import Unrenderable
from addons.api.wire import Reason
from addons.core import objects, problems
from addons.core.objects import Object
from addons.core.problems import Finding
from addons.core.reader import Reader
from addons.sources.settings import Setting, Sources
from addons.targets import binding, profiles
from addons.targets.addon import Addon

_TOPOLOGY = ("sources", "topology")
# What a cluster may be cut off without: its settings, and the field of `sources` that refers to them.
_AT_STAKE = {
    "proxy": ((wire.HTTP_PROXY, wire.HTTPS_PROXY), "proxy"),
    "CA": ((wire.CA_CERTS,), "caCerts"),
}


def inherits(addon: Addon, config: Object) -> bool:
    return addon.is_of_family or (
        bool(config["spec"].get(wire.INHERIT)) and not binding.is_generated(addon, config)
    )


def layers(addon: Addon, config: Object, cluster: Object, reader: Reader) -> list[Object]:
    """What a config's spec is made of, weakest first. Empty if it stands alone."""
    if binding.is_generated(addon, config):
        return profiles.selecting(addon, cluster, reader)
    if inherits(addon, config):
        return [*profiles.selecting(addon, cluster, reader), profiles.as_layer(addon, config)]
    return []


def sources(addon: Addon, config: Object, cluster: Object, reader: Reader) -> Sources:
    """Their config has the spec that is rendered. Raises `Unrenderable`."""
    if not inherits(addon, config):
        return Sources(config, cluster, reader, addon.settings_path)
    if addon.is_of_family and not reader.serves(addon.views.profiles):
        cause = f"needs each {addon.profile_kind.name}, and those cannot be read"
        raise Unrenderable(config, (), cause, Reason.MISSING_REFERENCE)
    found = layers(addon, config, cluster, reader)
    effective = config | {"spec": profiles.spec(addon, found, reader)}
    return Sources(effective, cluster, reader, addon.settings_path, [profiles.fields(each) for each in found])


def hidden(addon: Addon, config: Object, cluster: Object, sources: Sources) -> Iterator[Finding]:
    """Raises `Unrenderable` if a config would drop the profiles' proxy or CA, and does not say so.

    It is a warning where a neighbour writes those values whatever we do.
    """
    reader = sources.reader
    if wire.INHERIT in config["spec"] or addon.is_of_family or binding.is_generated(addon, config):
        return
    selecting = profiles.selecting(addon, cluster, reader) if profiles.shapes(addon, reader) else []
    for what, (names, reference) in _AT_STAKE.items() if selecting else ():
        paths = [("sources", reference), *((*addon.settings_path[1:], name) for name in names)]
        # An httpProxy alone is no replacement: registries are reached by HTTPS.
        if _giving([config], [each for each in paths if each[-1] != wire.HTTP_PROXY]):
            continue
        if _giving(selecting, [_TOPOLOGY]) and _in_topology(addon, config, cluster, reader, names):
            paths.append(_TOPOLOGY)
        giving = _giving(selecting, paths)
        if not giving or _has_the_same(addon, cluster, sources, names):
            continue
        cause = f"hides the {what} of {objects.title(giving)}"
        if not addon.neighbour.is_present(reader):
            cure = "set it to true to keep that, or to false to go without"
            raise Unrenderable(config, ("spec", wire.INHERIT), f"is not set, so the config {cause}; {cure}")
        # Its CRD would drop that field.
        cause += f"; write the {what} in this config too, or have the profile not select the Cluster"
        if not addon.neighbour.renders(config):
            raise Unrenderable(config, ("spec",), cause)
        yield problems.finding(config, ("spec",), cause)


def _has_the_same(addon: Addon, cluster: Object, own: Sources, names: Sequence[str]) -> bool:
    """Whether the profiles would change none of these settings, as when the Cluster itself has them."""
    inheriting = own.config | {"spec": own.config["spec"] | {wire.INHERIT: True}}
    try:
        layered = sources(addon, inheriting, cluster, own.reader)
        return all(_text(layered.first(name)) == _text(own.taken.get(name)) for name in names)
    except Unrenderable:
        return False


def _text(setting: Setting | None) -> bytes:
    value = setting.value if setting else b""
    return value.encode(errors="replace") if isinstance(value, str) else value


def _in_topology(addon: Addon, config: Object, cluster: Object, reader: Reader, names: Sequence[str]) -> bool:
    asking = config | {"spec": {"sources": {"topology": True}}}
    return any(map(Sources(asking, cluster, reader, addon.settings_path).origins, names))


def _giving(selecting: Sequence[Object], paths: Sequence[tuple[str, ...]]) -> Object | None:
    return next(
        (each for each in reversed(selecting) if any(profiles.value_in(each, path) for path in paths)), None
    )
