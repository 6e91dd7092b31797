"""`secret()` and `configMap()`. A Cluster's owner can choose the name, so some Secrets are refused."""

from addons import cel
from addons.api import wire
from addons.api.wire import Reason
from addons.core import objects
from addons.core.objects import Identity, Key, Object
from addons.core.views import View
from addons.renderers.template.budget import Budget
from addons.sources import references
from addons.sources.settings import Sources

_CLUSTER_API = "it is Cluster API's own"
_REFUSED_TYPES = {
    "cluster.x-k8s.io/secret": _CLUSTER_API,
    "kubernetes.io/service-account-token": "it is a ServiceAccount's token",
    "bootstrap.kubernetes.io/token": "it is a bootstrap token",
}
# After a Cluster's name. A user who brings these may give them any type.
_KEY_PAIRS = ("ca", "etcd", "sa", "proxy", "apiserver-etcd-client")


class LookupFault(cel.Fault):
    """Its text tells nothing of what any Secret holds."""

    def __init__(
        self,
        cause: str,
        reason: Reason = Reason.INVALID_INPUT,
        missing: Identity | None = None,
        *,
        may_stub: bool = False,
    ) -> None:
        super().__init__(cause)
        self.reason, self.missing, self.may_stub = reason, missing, may_stub


class Lookups:
    """Those of one evaluation."""

    def __init__(self, cluster: Object, sources: Sources, budget: Budget) -> None:
        self._cluster, self._sources, self._budget = cluster, sources, budget
        # From then on, any value may be made from a Secret's.
        self.has_read_secret = False

    def secret(self, name: str, is_literal: bool) -> Object:
        if _is_cluster_apis(name, objects.name(self._cluster)):
            # Before it is looked for, so that no stub hides this.
            raise LookupFault(f"the Secret that it names cannot be read: {_CLUSTER_API}")
        found, title = self._follow(references.SECRETS, name, is_literal)
        if cause := _refusal(found):
            raise LookupFault(f"{title} cannot be read: {cause}")
        if not is_literal and objects.labels(found).get(wire.READABLE_LABEL) != "true":
            cure = f'label it {wire.READABLE_LABEL}: "true"'
            raise LookupFault(f"{title} is named by an expression, which a Cluster's owner may sway; {cure}")
        texts = self._texts(found, title)
        self.has_read_secret = True
        return texts

    def config_map(self, name: str, is_literal: bool) -> Object:
        return self._texts(*self._follow(references.CONFIG_MAPS, name, is_literal))

    def _follow(self, view: View, name: str, is_literal: bool) -> tuple[Object, str]:
        """The object, and what to call it."""
        kind, key, reader = view.kind.name, Key(objects.namespace(self._cluster), name), self._sources.reader
        is_sayable = is_literal or not self.has_read_secret
        if not objects.is_object_name(name):
            # It may be any field of the Cluster, even a proxy's URL.
            raise LookupFault(f"what it asks for cannot be the name of a {kind}")
        title = f"{kind} {key}" if is_sayable else f"a {kind} that it names"
        self._sources.followed.add(name)
        if found := reader.body(view, key):
            return found, title
        is_absent = isinstance(reader, references.Stubbing) and reader.is_absent((kind, key))
        missing = (kind, key) if is_sayable else None
        raise LookupFault(f"{title} does not exist", Reason.MISSING_REFERENCE, missing, may_stub=is_absent)

    def _texts(self, obj: Object, title: str) -> Object:
        """What is not text stays bytes."""
        found: Object = {}
        for key, held in references.entries(obj).items():
            data = bytes(held)
            self._budget.spend(1, len(data))
            if data.startswith(references.ENCRYPTED.encode()):
                raise LookupFault(f"{title} is encrypted with SOPS", may_stub=True)
            try:
                found[key] = data.decode()
            except UnicodeError:
                found[key] = data
        return found


def _refusal(secret: Object) -> str | None:
    labels = objects.labels(secret)
    if labels.keys() & {wire.ADDON_LABEL, wire.REVISION_LABEL}:
        return "it holds an addon's values"
    if _is_cluster_apis(objects.name(secret), labels.get(wire.CLUSTER_NAME_LABEL, "")):
        return _CLUSTER_API
    return _REFUSED_TYPES.get(secret.get("type", ""))


def _is_cluster_apis(name: str, cluster: str) -> bool:
    return name.endswith(wire.KUBECONFIG_SUFFIX) or name in (f"{cluster}-{pair}" for pair in _KEY_PAIRS)
