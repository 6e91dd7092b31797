"""Renders a target: layers its config over its profiles, calls the renderer, and gathers the warnings."""

import dataclasses

from addons.api.configs import ConfigSpec, ProfileSpec
from addons.api.errors import Unrenderable
from addons.api.wire import Part
from addons.core import limits, objects
from addons.core.objects import Object
from addons.sources.settings import Source
from addons.targets import binding, checks, layering, profiles, views
from addons.targets.install import Absent
from addons.targets.rendering import MOST_BYTES, Rendering
from addons.targets.target import Target


def rendered(target: Target) -> tuple[Rendering | None, Unrenderable | None]:
    """The rendering of the config that the Cluster gets, or else why there is none."""

    def attempt() -> tuple[Rendering | None, Unrenderable | None]:
        try:
            checks.require_renderable(target.addon, binding.bind(target.addon, target.config, target.reader))
            return render(target), None
        except Unrenderable as error:
            return None, error

    return target.reader.once(target.key, attempt, (target.config, target.cluster, target.matching))


def render(target: Target) -> Rendering:
    """Raises `Unrenderable`."""
    addon, renderer = target.addon, target.addon.model.renderer
    _require_within_limits(target)
    sources = layering.sources(target)
    effective = sources.config
    for profile in target.profiles:
        if ProfileSpec.of(profile).enabled_if:
            # One whose expression fails is among them, for the sake of this error.
            renderer.is_enabled(profile, target.cluster, sources)
    if target.is_absent:
        return _absent(target, effective)
    try:
        rendering = renderer.render(effective, target.cluster, sources)
        install = addon.install_in(effective)
    except Unrenderable as error:
        if error.finding.obj is effective:
            error.finding = profiles.at_source(error.finding, [each.obj for each in sources.layers])
            if target.profiles != target.matching:
                # The same profiles add up otherwise on another Cluster.
                problem = dataclasses.replace(error.finding.problem, clusters=(target.cluster_key,))
                error.finding = dataclasses.replace(error.finding, problem=problem)
        raise
    _require_room(target, rendering)
    warnings = (
        *checks.config_warnings(addon, effective),
        *renderer.layer_warnings(sources, lambda: addon.profiles(target.reader)),
        *rendering.warnings,
        *sources.warnings,
        *layering.hidden(target, sources),
    )

    def source_of(path: tuple[str, ...]) -> Source:
        source = rendering.source_of(path)
        layers = layering.layers(target) if source.obj is effective else []
        obj, at = profiles.place(source.obj, source.path, layers)
        return Source(obj, at, source.via)

    return dataclasses.replace(
        rendering,
        install=install,
        warnings=warnings,
        references=frozenset(sources.followed),
        ca_expiry=sources.ca_expiry,
        source_of=source_of,
    )


def _absent(target: Target, effective: Object) -> Rendering:
    """Its values are not worked out, so a fault in them cannot stand in the way."""
    obj, path = profiles.place(effective, ("spec", ConfigSpec.state.key), target.profiles)
    labels = ConfigSpec.of(effective).secret_labels
    return Rendering("", None, (), lambda _: Source(obj, path), tuple, Absent(), labels=labels)


def _require_within_limits(target: Target) -> None:
    fields = target.addon.model.renderer.cluster_fields
    read: list[tuple[Object, tuple[str, ...]]] = [(target.config, ("spec",))]
    read += ((target.cluster, ("spec", *each)) for each in ([()] if fields is None else fields))
    for obj, path in read:
        for problem in limits.excesses(objects.dig(obj, *path), path):
            raise Unrenderable(obj, problem.path, problem.cause)


def _require_room(target: Target, rendering: Rendering) -> None:
    addon = target.addon
    current = target.reader.get(addon.views.secrets, addon.key(target.cluster_key, Part.VALUES)) or {}
    values = _size(rendering.values) + current.get(views.OTHERS_BYTES, 0)
    for what, size in (("values", values), ("overlay", _size(rendering.overlay or ""))):
        if size > MOST_BYTES:
            cause = f"the Secret for its {what} would hold {size:,} bytes, and the limit is {MOST_BYTES:,}"
            raise Unrenderable(target.config, ("spec",), f"{cause}; a long CA bundle is the usual cause")


def _size(text: str) -> int:
    return len(text if text.isascii() else text.encode())
