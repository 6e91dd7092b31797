"""An infrastructure and a control-plane provider, as far as expressions see them."""

from addons.core import objects
from addons.sandbox.api import ref
from tests.support import fleet

INFRASTRUCTURE = ("infrastructure.cluster.x-k8s.io/v1beta1", "VSphereCluster")
CONTROL_PLANE = ("controlplane.cluster.x-k8s.io/v1beta1", "KubeadmControlPlane")
CONTRACT = "cluster.x-k8s.io/v1beta1"


def crd(api_version, kind, *more_versions):
    group, version = api_version.split("/")
    free = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    status = {"type": "object", "properties": {"version": {"type": "string"}}}
    schema = {"openAPIV3Schema": {"type": "object", "properties": {"spec": free, "status": status}}}
    versions = [
        {"name": each, "served": True, "storage": each == version, "schema": schema}
        for each in (version, *more_versions)
    ]
    made = ref("apiextensions.k8s.io/v1", "CustomResourceDefinition", f"{kind.lower()}s.{group}")
    names = {"kind": kind, "plural": f"{kind.lower()}s"}
    spec = {"group": group, "scope": "Namespaced", "names": names, "versions": versions}
    return objects.with_metadata(made, labels={CONTRACT: version}) | {"spec": spec}


def cluster(name, namespace="fleet", *, kind=INFRASTRUCTURE, spec=None, **metadata):
    references = {
        field: {"apiGroup": api_version.partition("/")[0], "kind": its_kind, "name": name}
        for field, (api_version, its_kind) in (
            ("infrastructureRef", kind),
            ("controlPlaneRef", CONTROL_PLANE),
        )
    }
    return fleet.cluster(name, namespace, spec=references | (spec or {}), **metadata)


def infrastructure(of, kind=INFRASTRUCTURE, **spec):
    return ref(*kind, *reversed(objects.key(of))) | {"spec": spec}


def control_plane(of, asked, running=None):
    status = {"status": {"version": running}} if running else {}
    return ref(*CONTROL_PLANE, *reversed(objects.key(of))) | {"spec": {"version": asked}} | status


def enabled_if(profile, expression):
    return profile | {"spec": profile["spec"] | {"enabledIf": expression}}
