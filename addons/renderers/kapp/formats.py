"""The two shapes of data values: Tanzu's package's, and Carvel's own."""

from collections.abc import Iterator, Mapping

from addons.core import objects, problems
from addons.core.objects import Object
from addons.core.problems import Finding
from addons.manifests import goyaml
from addons.renderers.kapp import wire
from addons.renderers.kapp.spec import KappSpec
from addons.sources.settings import Value

_CONTROL_PLANE_TOLERATION = {"effect": "NoSchedule", "key": wire.CONTROL_PLANE_LABEL}

_OVERLAY_HEADER = """\
#@ load("@ytt:overlay", "overlay")

#@overlay/match by=overlay.subset({"kind": "Deployment", "metadata": {"name": "kapp-controller"}})
---
"""
_OVERLAY_DIRECTIVES = "      #@overlay/match missing_ok=True\n      #@overlay/replace or_add=True\n"


def tanzu(spec: KappSpec, core_dns_ip: str, settings: Mapping[str, Value]) -> Object:
    controller = spec.kapp_controller
    deployment = objects.pick(controller.deployment.raw, wire.DEPLOYMENT_FIELDS)
    tolerations = _tolerations(spec)
    if _CONTROL_PLANE_TOLERATION not in tolerations:
        tolerations.append(_CONTROL_PLANE_TOLERATION)
    return _without_empty(
        namespace=spec.namespace,
        kappController=_without_empty(
            createNamespace=controller.create_namespace,
            globalNamespace=controller.global_namespace,
            deployment=_without_empty(coreDNSIP=core_dns_ip, **deployment | {"tolerations": tolerations}),
            config=dict(settings),
        ),
        nodeSelector=_node_selector(spec),
    )


def carvel(spec: KappSpec, core_dns_ip: str, settings: Mapping[str, Value]) -> Object:
    controller = spec.kapp_controller
    deployment = controller.deployment
    # Two Pods cannot share a node's ports. Naming the strategy has the package stop the old one first.
    strategy = {"updateStrategy": "RollingUpdate"} if deployment.host_network else None
    return {
        "namespace": spec.namespace,
        "createNamespace": controller.create_namespace,
        "packagingGlobalNamespace": controller.global_namespace,
        "apiPort": deployment.api_port,
        **_without_empty(coreDNSIP=core_dns_ip),
        "hostNetwork": deployment.host_network,
        "priorityClassName": deployment.priority_class_name,
        "concurrency": deployment.concurrency,
        "metricsBindAddress": deployment.metrics_bind_address,
        **_without_empty(config=dict(settings), deployment=strategy, nodeSelector=_node_selector(spec)),
    }


def carvel_overlay(spec: KappSpec) -> str:
    """Carvel's schema takes tolerations only as strings, so they are patched onto the Deployment."""
    body = goyaml.dump({"spec": {"template": {"spec": {"tolerations": _tolerations(spec)}}}})
    field = "      tolerations:"
    return _OVERLAY_HEADER + body.replace(field, _OVERLAY_DIRECTIVES + field, 1)


def carvel_warnings(config: Object) -> Iterator[Finding]:
    spec = KappSpec.of(config)
    controller = spec.kapp_controller
    if not controller.create_namespace and spec.namespace != controller.global_namespace:
        cause = f"is false, so namespace {spec.namespace} must exist: the package creates only the global one"
        yield problems.finding(config, ("spec", "kappController", "createNamespace"), cause)
    if wire.CONTROL_PLANE_LABEL in _node_selector(spec) and not any(
        map(_tolerates_control_plane, _tolerations(spec))
    ):
        cause = "none tolerates control-plane nodes, to which the pod is pinned"
        yield problems.finding(config, wire.TOLERATIONS_PATH, cause)


def _tolerates_control_plane(toleration: Object) -> bool:
    return toleration.get("key", "") in ("", wire.CONTROL_PLANE_LABEL)


def _tolerations(spec: KappSpec) -> list[Object]:
    return [goyaml.sorted_map(each) for each in spec.kapp_controller.deployment.tolerations]


def _node_selector(spec: KappSpec) -> Object:
    given = spec.node_selector
    return goyaml.sorted_map({wire.CONTROL_PLANE_LABEL: ""} if given is None else given)


def _without_empty(**fields: object) -> Object:
    return {name: value for name, value in fields.items() if value}
