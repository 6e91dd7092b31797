"""Builds deploy/ as a user's own overlay would."""

import functools
import os
import pathlib
import subprocess
import tempfile

import yaml

from addons.sandbox import binaries
from tests.support import paths

NAMESPACE = "addons-system"
SERVICE_ACCOUNT = "addons"
CONTROLLER_USER = f"system:serviceaccount:{NAMESPACE}:{SERVICE_ACCOUNT}"


def build(*components, overlay=".", **kustomization):
    """The objects of deploy/OVERLAY with these of deploy/components/, and any further kustomize fields."""
    return list(yaml.load_all(_build(components, overlay, yaml.safe_dump(kustomization)), yaml.CSafeLoader))


def added_by(*components):
    """The objects that these components add to the plain install."""
    plain = {identity(obj) for obj in build()}
    return [obj for obj in build(*components) if identity(obj) not in plain]


def identity(obj):
    return obj["kind"], obj["metadata"]["name"]


def is_webhook_configuration(obj):
    return obj["kind"].endswith("WebhookConfiguration")


def needs_an_operator(obj):
    return obj["apiVersion"].startswith(("cert-manager.io/", "monitoring.coreos.com/"))


def kustomize(folder):
    kubectl = binaries.find(binaries.KUBECTL)[binaries.KUBECTL]
    done = subprocess.run([kubectl, "kustomize", folder], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return done.stdout


@functools.cache
def _build(components, overlay, extra):
    with tempfile.TemporaryDirectory() as temporary:
        folder = pathlib.Path(temporary).resolve()
        deploy = os.path.relpath(paths.DEPLOY, folder)  # kustomize refuses absolute paths
        kustomization = {
            "resources": [f"{deploy}/{overlay}"],
            "components": [f"{deploy}/components/{name}" for name in components],
            **yaml.safe_load(extra),
        }
        (folder / "kustomization.yaml").write_text(yaml.safe_dump(kustomization))
        return kustomize(folder)
