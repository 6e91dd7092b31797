"""A config and its Cluster in, kapp-controller's data values out."""

import functools

from addons.api.wire import SETTING_ANNOTATIONS, SKIP_TLS
from addons.core import problems
from addons.core.objects import Object
from addons.manifests import goyaml
from addons.renderers.kapp import formats, origins, wire
from addons.renderers.kapp.spec import KappSpec
from addons.renderers.kapp.tanzu import Tanzu
from addons.sources import network
from addons.sources.settings import Source, Sources
from addons.targets.rendering import Rendering


def render(tanzu: Tanzu, config: Object, cluster: Object, sources: Sources) -> Rendering:
    spec, warnings = KappSpec.of(config), []
    carvel = spec.is_for_carvel
    if carvel and tanzu.manages(cluster):
        carvel = False
        cause = "is not used, since Tanzu manages the Cluster"
        warnings.append(problems.finding(config, ("spec", "format"), cause))
    if spec.install.package == wire.CARVEL_PACKAGE and not spec.is_for_carvel:
        cause = f"{wire.CARVEL_PACKAGE} refuses values in Tanzu's format; set spec.format to Carvel"
        warnings.append(problems.finding(config, ("spec", "install", "package"), cause))
    host_network = spec.kapp_controller.deployment.host_network
    core_dns_ip = network.core_dns_ip(cluster) if host_network else ""

    settings = {name: found for name in SETTING_ANNOTATIONS if (found := sources.first(name))}
    if carvel:
        warnings += formats.carvel_warnings(config)
    elif SKIP_TLS in settings:
        source = settings[SKIP_TLS].source
        cause = _why_tanzu_drops(source, config, sources)
        if cause and tanzu.drops_skip_tls(cluster, sources.reader):
            del settings[SKIP_TLS]
            warnings.append(problems.finding(source.obj, source.path, cause))

    shape = formats.carvel if carvel else formats.tanzu
    document = shape(spec, core_dns_ip, {name: setting.value for name, setting in settings.items()})
    return Rendering(
        values=goyaml.dump(document),
        overlay=formats.carvel_overlay(spec) if carvel else None,
        warnings=tuple(warnings),
        source_of=functools.partial(origins.source_of, config, cluster, sources),
        trace=functools.partial(origins.trace, config, cluster, sources, document, carvel=carvel),
    )


def _why_tanzu_drops(skip_tls: Source, config: Object, sources: Sources) -> str:
    """Tanzu writes the config's value, and only when the Cluster has one too."""
    if skip_tls.obj is config and not sources.cluster_skips_tls():
        missing = f"the Cluster's annotation {SETTING_ANNOTATIONS[SKIP_TLS]}"
    elif skip_tls.path[0] == "metadata":
        missing = f"the config's {SKIP_TLS}"
    else:
        return ""
    return (
        f"is dropped, as Tanzu drops it, because {missing} is empty; set both, or use --honor-skip-tls-verify"
    )
