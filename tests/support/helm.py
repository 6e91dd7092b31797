"""The real helm, fetched when the machine has none, and kept away from the developer's own settings."""

import os
import subprocess
import tempfile

import yaml

from addons.sandbox import binaries


class HelmError(Exception):
    """helm failed, and this is what it said."""


def run(*args, values=None, kubeconfig=os.devnull):
    """What `helm ARGS` printed. `values` is given to it as a values file."""
    program = binaries.find(binaries.HELM)[binaries.HELM]
    inherited = {key: value for key, value in os.environ.items() if not key.startswith(("HELM_", "KUBE"))}
    with tempfile.TemporaryDirectory() as home:
        folders = dict.fromkeys(
            ["HELM_CACHE_HOME", "HELM_CONFIG_HOME", "HELM_DATA_HOME", "KUBECACHEDIR"], home
        )
        done = subprocess.run(
            [program, *map(str, args), *([] if values is None else ["--values=-"])],
            input=yaml.safe_dump(values),
            env=inherited | folders | {"KUBECONFIG": str(kubeconfig)},
            capture_output=True,
            text=True,
            timeout=120,
        )
    if done.returncode != 0:
        raise HelmError(done.stdout + done.stderr)
    return done.stdout


def template(chart, values=None, *, namespace="default"):
    """The objects that the chart gives, with no cluster."""
    text = run("template", "addons", chart, f"--namespace={namespace}", values=values)
    return [obj for obj in yaml.load_all(text, yaml.CSafeLoader) if obj]
