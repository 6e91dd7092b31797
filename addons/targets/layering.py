"""A config of a user's own, and the profiles that it lies over or hides."""

from collections.abc import Iterator, Sequence

from addons.api import wire
from addons.api.configs import INHERIT_PATH, ConfigSpec, SourcesSpec
from addons.api.errors import Unrenderable
from addons.api.wire import Reason
from addons.core import objects, problems
from addons.core.objects import Object
from addons.core.problems import Finding
from addons.sources.settings import Setting, Source, Sources
from addons.targets import profiles
from addons.targets.target import Target

_SOURCES = ConfigSpec.sources.key
_TOPOLOGY = (_SOURCES, SourcesSpec.topology.key)
# What a cluster may be cut off without: its settings, and the field of `sources` that refers to them.
_AT_STAKE = {
    "proxy": ((wire.HTTP_PROXY, wire.HTTPS_PROXY), SourcesSpec.proxy.key),
    "CA": ((wire.CA_CERTS,), SourcesSpec.ca_certs.key),
}


def layers(target: Target) -> list[Object]:
    """What its config's spec is made of, weakest first. Empty if that stands alone."""
    if target.has_copy:
        return target.profiles
    if target.inherits:
        return [*target.profiles, profiles.as_layer(target.addon, target.config)]
    return []


def sources(target: Target) -> Sources:
    """Their config has the spec that is rendered. Raises `Unrenderable`."""
    addon, config = target.addon, target.config
    if not target.inherits:
        return _sources(target, config)
    if addon.model.is_optional and not target.reader.serves(addon.views.profiles):
        cause = f"needs each {addon.model.profile_kind.name}, and those cannot be read"
        raise Unrenderable(config, (), cause, Reason.MISSING_REFERENCE)
    found = layers(target)
    effective = config | {"spec": profiles.spec(addon, found, target.reader)}
    return _sources(target, effective, [profiles.fields(each) for each in found])


def _sources(target: Target, config: Object, layers: Sequence[Source] = ()) -> Sources:
    return Sources(config, target.cluster, target.reader, target.addon.model.renderer.settings_path, layers)


def hidden(target: Target, sources: Sources) -> Iterator[Finding]:
    """Raises `Unrenderable` if a config would drop the profiles' proxy or CA, and does not say so.

    It is a warning where a neighbour writes those values whatever we do.
    """
    addon, config, reader = target.addon, target.config, target.reader
    is_explicit = ConfigSpec.of(config).inherit_profiles is not None
    if is_explicit or target.inherits or target.has_copy or not target.profiles:
        return
    own_path = addon.model.renderer.settings_path[1:]
    for what, (names, reference) in _AT_STAKE.items():
        paths = [(_SOURCES, reference), *((*own_path, name) for name in names)]
        # An httpProxy alone is no replacement: registries are reached by HTTPS.
        if _giving([config], [each for each in paths if each[-1] != wire.HTTP_PROXY]):
            continue
        if _giving(target.profiles, [_TOPOLOGY]) and _in_topology(target, names):
            paths.append(_TOPOLOGY)
        giving = _giving(target.profiles, paths)
        if not giving or _has_the_same(target, sources, names):
            continue
        cause = f"hides the {what} of {objects.title(giving)}"
        if not addon.neighbour.is_present(reader):
            cure = "set it to true to keep that, or to false to go without"
            raise Unrenderable(config, INHERIT_PATH, f"is not set, so the config {cause}; {cure}")
        # Its CRD would drop that field.
        cause += f"; write the {what} in this config too, or have the profile not select the Cluster"
        if not addon.neighbour.renders(config):
            raise Unrenderable(config, ("spec",), cause)
        yield problems.finding(config, ("spec",), cause)


def _has_the_same(target: Target, own: Sources, names: Sequence[str]) -> bool:
    """Whether the profiles would change none of these settings, as when the Cluster itself has them."""
    inheriting = own.config | {"spec": own.config["spec"] | {ConfigSpec.inherit_profiles.key: True}}
    try:
        layered = sources(target.with_config(inheriting))
        return all(_text(layered.first(name)) == _text(own.taken.get(name)) for name in names)
    except Unrenderable:
        return False


def _text(setting: Setting | None) -> bytes:
    value = setting.value if setting else b""
    return value.encode(errors="replace") if isinstance(value, str) else value


def _in_topology(target: Target, names: Sequence[str]) -> bool:
    asking = target.config | {"spec": {_SOURCES: {SourcesSpec.topology.key: True}}}
    return any(map(_sources(target, asking).origins, names))


def _giving(selecting: Sequence[Object], paths: Sequence[tuple[str, ...]]) -> Object | None:
    for layer in reversed(selecting):
        if any(profiles.value_in(layer, path) for path in paths):
            return layer
    return None
