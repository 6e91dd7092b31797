"""The step that renders a config, and what a plan tells the commands of it."""

import dataclasses

from addons.api.errors import Unrenderable
from addons.api.wire import Part, Reason
from addons.core import limits, objects
from addons.core.objects import Object
from addons.core.plan import Plan
from addons.core.reader import Reader
from addons.delivery.steps import Delivery
from addons.sources.settings import Source
from addons.targets import checks, layering, profiles, views
from addons.targets.addon import Addon
from addons.targets.rendering import MOST_BYTES, Rendering


@dataclasses.dataclass(frozen=True, slots=True)
class Result:
    reason: Reason
    message: str
    rendering: Rendering | None = None
    delivery: Delivery | None = None


def of(planned: Plan) -> Result | None:
    """None for an object that is ignored, on its way out, or has nothing to say."""
    return planned.result if isinstance(planned.result, Result) else None


def render(addon: Addon, config: Object, cluster: Object, reader: Reader) -> Rendering:
    """What the addon renders, with every warning. Raises `Unrenderable`."""
    read = [()] if addon.cluster_fields is None else addon.cluster_fields
    for obj, path in ((config, ("spec",)), *((cluster, ("spec", *each)) for each in read)):
        for problem in limits.excesses(objects.dig(obj, *path), path):
            raise Unrenderable(obj, problem.path, problem.cause)
    sources = layering.sources(addon, config, cluster, reader)
    effective = sources.config
    try:
        rendering = addon.render(effective, cluster, sources)
        install = addon.install_in(effective)
    except Unrenderable as error:
        if error.finding.obj is effective:
            error.finding = profiles.at_source(error.finding, [each.obj for each in sources.layers])
        raise
    _require_room(addon, config, cluster, rendering, reader)
    warnings = (
        *checks.config_warnings(addon, effective),
        *addon.layer_warnings(addon, sources),
        *rendering.warnings,
        *sources.warnings,
        *layering.hidden(addon, config, cluster, sources),
    )

    def source_of(path: tuple[str, ...]) -> Source:
        source = rendering.source_of(path)
        layers = layering.layers(addon, config, cluster, reader) if source.obj is effective else []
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


def _require_room(
    addon: Addon, config: Object, cluster: Object, rendering: Rendering, reader: Reader
) -> None:
    current = reader.get(addon.views.secrets, addon.key(objects.key(cluster), Part.VALUES)) or {}
    values = _size(rendering.values) + current.get(views.OTHERS_BYTES, 0)
    for what, size in (("values", values), ("overlay", _size(rendering.overlay or ""))):
        if size > MOST_BYTES:
            cause = f"the Secret for its {what} would hold {size:,} bytes, and the limit is {MOST_BYTES:,}"
            raise Unrenderable(config, ("spec",), f"{cause}; a long CA bundle is the usual cause")


def _size(text: str) -> int:
    return len(text if text.isascii() else text.encode())
