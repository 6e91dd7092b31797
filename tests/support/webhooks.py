"""Points the webhook configurations of deploy/ at a controller on loopback."""

import base64
import contextlib

from addons.core import objects
from addons.sandbox import api
from tests.support import manifests, waiting

_CANARY_LABEL = "addons.internal/canary"


@contextlib.contextmanager
def installed(plane, url, *components, ca_pem=None, failure_policy=None):
    """Have the API server call `url` for these components' webhooks, from entry to exit exactly.

    `failure_policy="Fail"` keeps a webhook that cannot be reached from passing for one that said yes.
    """
    added = manifests.added_by("serving", *(components or ["webhook"]))
    configurations = [obj for obj in added if manifests.is_webhook_configuration(obj)]
    bundle = base64.b64encode((ca_pem or plane.authority.pem).encode()).decode()
    with contextlib.ExitStack() as undo:
        for configuration in configurations:
            for hook in configuration["webhooks"]:
                path = hook["clientConfig"]["service"]["path"]
                hook["clientConfig"] = {"url": url + path, "caBundle": bundle}
                if failure_policy:
                    hook["failurePolicy"] = failure_policy
            undo.enter_context(_in_force(plane, configuration, url))
        yield configurations


@contextlib.contextmanager
def _in_force(plane, configuration, url):
    # Nothing says when the server has loaded a configuration. So it gets one more hook, whose condition
    # cannot be evaluated: that refuses one marked ConfigMap without calling anybody.
    mark = {_CANARY_LABEL: "-".join(manifests.identity(configuration))[:63]}
    canary = {
        "name": "canary.addons.internal",
        "admissionReviewVersions": ["v1"],
        "sideEffects": "None",
        "failurePolicy": "Fail",
        "clientConfig": {"url": url},
        "objectSelector": {"matchLabels": mark},
        "matchConditions": [{"name": "fails", "expression": "object.canary == 1"}],
        "rules": [
            {"apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"], "operations": ["CREATE"]}
        ],
    }
    marked = objects.with_metadata(api.ref("v1", "ConfigMap", "canary", "default"), labels=mark)

    def refused():
        try:
            plane.api.create(marked, dry_run=True)
        except api.ApiError as error:
            if "object.canary" not in error.message:
                raise
            return True
        return False

    plane.api.apply({**configuration, "webhooks": [*configuration["webhooks"], canary]})
    try:
        waiting.eventually(refused)
        yield
    finally:
        plane.api.delete(configuration)
        waiting.eventually(lambda: not refused())
