"""A few Clusters under one AddonRollout, and the record of what each was given."""

from addons.core import objects
from addons.sandbox.api import ref
from tests.support import fleet
from tests.support.waiting import consistently, eventually

ROLLOUT = ("addons.internal/v1alpha1", "AddonRollout")
CANARY = {"name": "canary", "clusterSelector": {"matchLabels": {"ring": "canary"}}}
REST = {"name": "rest", "maxUpdating": "100%"}
APPROVED = REST | {"approval": True}
EVERYONE = ("canary", "a", "b")
AVAILABLE = {"cluster": {"condition": "Available"}}


def rollout(name, *, labels=None, **spec):
    defaults = {
        "clusterSelector": {"matchLabels": labels or {}},
        "waves": [CANARY, REST],
        "settle": "0s",
        "stableFor": "0s",
        "requireProof": False,
    }
    return ref(*ROLLOUT, name) | {"spec": defaults | spec}


class Stage:
    """The Cluster `canary` and others, all with one profile. It and the rollout have the namespace's name."""

    def __init__(self, api, namespace, template=None, *, others=("a", "b"), canary_in=None):
        self.api, self.namespace = api, namespace
        self.labels = {"fleet": namespace}
        self.profile = api.create(fleet.profile(namespace, template or {}, labels=self.labels))
        self.rollout = ref(*ROLLOUT, namespace)
        self.canary = self.join("canary", canary_in, ring="canary")
        self.rest = [self.join(name) for name in others]
        for cluster in self.clusters:
            self.wait_for(cluster, "Rendered")

    @property
    def clusters(self):
        return [self.canary, *self.rest]

    def join(self, name, namespace=None, **labels):
        return self.api.create(fleet.cluster(name, namespace or self.namespace, labels=self.labels | labels))

    def govern(self, **spec):
        self.api.create(rollout(self.namespace, labels=self.labels, **spec))
        self.becomes("Complete")
        return self

    def edit(self, template):
        self.api.patch(self.profile, {"spec": {"template": template}})

    def set_proxy(self, host):
        self.edit(fleet.settings(httpProxy=f"http://{host}:3128"))

    def set_available(self, cluster, status, since="2026-01-01T00:00:00Z"):
        condition = {"type": "Available", "status": str(status), "reason": "Seen", "message": ""}
        condition["lastTransitionTime"] = since
        self.api.patch_status(cluster, {"conditions": [condition]})

    def annotate(self, obj, key, value):
        self.api.patch(obj, {"metadata": {"annotations": {key: value}}})

    def approve(self, reason="AwaitingApproval"):
        self.becomes(reason)
        status = self.api.get(self.rollout)["status"]
        self.annotate(self.rollout, f"approve.addons.internal/{status['wave']}", status["approval"])

    def having(self, text):
        """The names of the Clusters whose values have the text."""
        return [objects.name(each) for each in self.clusters if text in fleet.text(self.api, each)]

    def reaches(self, text, *names, timeout=30):
        eventually(lambda: self.having(text) == list(names), timeout)

    def stays(self, text, *names, seconds=1.5):
        consistently(lambda: self.having(text) == list(names), seconds)

    @property
    def ready(self):
        return fleet.condition(self.api.get(self.rollout))

    def becomes(self, reason, saying="", timeout=30):
        def message():
            ready = self.ready
            assert ready["reason"] == reason and saying in ready["message"], ready
            return ready["message"]

        return eventually(message, timeout)

    def wait_for(self, cluster, reason):
        return fleet.wait_for_reason(self.api, fleet.generated_for(cluster), reason)

    def wait_until_installed(self, cluster):
        config = fleet.generated_for(cluster)
        eventually(lambda: fleet.condition(self.api.get(config), "Installed")["status"] == "True")
