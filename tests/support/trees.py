"""Builders for namespace trees, with the wire keys spelt out, and a way to run tenancy on a plane."""

import contextlib

import yaml

from addons.core import objects
from addons.sandbox.api import ref
from tests.support import fleet, paths, webhooks
from tests.support.controller import Controller

A = "accurate.cybozu.com/"
TYPE, PARENT, TEMPLATE = A + "type", A + "parent", A + "template"
PROPAGATE, FROM, FINALIZER = A + "propagate", A + "from", A + "finalizer"
CREATED_BY = {"app.kubernetes.io/created-by": "accurate"}
RBAC = "rbac.authorization.k8s.io"
SHIPPED_CONFIG = paths.DEPLOY / "components/tenancy/config.yaml"


def namespace(name, labels=None, **metadata):
    return objects.with_metadata(ref("v1", "Namespace", name), labels=labels or {}, **metadata)


def sub(name, parent, spec=None, **metadata):
    made = objects.with_metadata(ref(A + "v2", "SubNamespace", name, parent), **metadata)
    return made | ({"spec": spec} if spec else {})


def source(name, namespace, mode="update", data=None, *, annotations=None, **metadata):
    marks = {PROPAGATE: mode} | (annotations or {})
    return fleet.secret(name, namespace, data or {"key": "one"}, annotations=marks, **metadata)


def copy(name, namespace, origin, mode="update", data=None):
    return source(name, namespace, mode, data, annotations={FROM: origin}, labels=CREATED_BY)


def binding(name, namespace, role, user, **metadata):
    return objects.with_metadata(ref(f"{RBAC}/v1", "RoleBinding", name, namespace), **metadata) | {
        "roleRef": {"apiGroup": RBAC, "kind": "ClusterRole", "name": role},
        "subjects": [{"apiGroup": RBAC, "kind": "User", "name": user}],
    }


def write_config(path, **keys):
    """The shipped config with these keys replaced."""
    path.write_text(yaml.safe_dump(yaml.safe_load(SHIPPED_CONFIG.read_text()) | keys))
    return path


@contextlib.contextmanager
def running(plane, config, *flags):
    """A ready controller with tenancy on, its rights granted and its webhooks in force."""
    with (
        plane.components("tenancy"),
        Controller(plane, "--tenancy-config", config, *flags, webhooks=True) as controller,
        webhooks.installed(plane, controller.wait_ready().webhook_url, "tenancy"),
    ):
        yield controller
