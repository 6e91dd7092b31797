"""Where each of kapp-controller's values came from."""

from collections.abc import Iterator

from addons.api import schema
from addons.api.wire import SETTING_ANNOTATIONS
from addons.core import objects, problems
from addons.core.objects import Object
from addons.renderers.kapp import wire
from addons.sources import network
from addons.sources.settings import Origin, Source, Sources
from addons.targets.rendering import DEFAULT, Traced

_DERIVED = {"packagingGlobalNamespace": "globalNamespace", "updateStrategy": "hostNetwork"}


def source_of(config: Object, cluster: Object, sources: Sources, path: tuple[str, ...]) -> Source:
    name = "nodeSelector" if path[0] == "nodeSelector" else _DERIVED.get(path[-1], path[-1])
    if name in sources.taken:
        return sources.taken[name].source
    if name == "coreDNSIP":
        return Source(cluster, network.PATH)
    fields = {each[-1]: each for each in wire.VALUE_PATHS}
    return Source(config, ("spec", *path) if path[0] == "install" else fields.get(name, ("spec",)))


def trace(
    config: Object, cluster: Object, sources: Sources, document: Object, *, carvel: bool
) -> Iterator[Traced]:
    top = document if carvel else document.get("kappController", {})
    deployment, settings = top.get("deployment", {}), top.get("config", {})
    bare = {"spec": {"nodeSelector": {wire.CONTROL_PLANE_LABEL: ""}}}
    defaults = schema.with_defaults(bare, schema.of(wire.CONFIG))
    for path in wire.VALUE_PATHS:
        origins = [Origin(objects.dig(defaults, *path), DEFAULT)]
        if (declared := objects.dig(config, *path)) is not None:
            origins.insert(0, Origin(declared, Source(config, path)))
        value, note = origins[0].value, ""
        if path == wire.TOLERATIONS_PATH and not carvel:
            note = "the control-plane toleration is added" if deployment["tolerations"] != value else ""
            value = deployment["tolerations"]
        elif not value and not carvel:
            note = "left out of the values, so the package's own default applies"
        yield Traced(path[-1], value, origins, note)
    if address := (top if carvel else deployment).get("coreDNSIP"):
        source = f"{objects.title(cluster)} {problems.field_name((*network.PATH, 0))}, plus ten"
        yield Traced("coreDNSIP", address, [Origin(address, source)])
    if strategy := deployment.get("updateStrategy"):
        yield Traced(
            "updateStrategy", strategy, [Origin(strategy, "hostNetwork, so that an upgrade can finish")]
        )
    for name in SETTING_ANNOTATIONS:
        if origins := sources.origins(name):
            yield Traced(
                name, origins[0].value, origins, "" if name in settings else "dropped: see the warning"
            )
