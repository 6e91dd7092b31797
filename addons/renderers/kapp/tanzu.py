"""Tanzu Framework's controller, as a neighbour."""

from collections.abc import Callable

from addons.core import objects
from addons.core.objects import CLUSTER, CRD, Key, Kind, Object
from addons.core.problems import Problem, UserError
from addons.core.reader import Reader
from addons.core.views import View
from addons.renderers.kapp import wire
from addons.targets.neighbour import Neighbour

_BOOTSTRAP = Kind("run.tanzu.vmware.com", "ClusterBootstrap", "v1alpha3")
_RELEASE_LABEL = "run.tanzu.vmware.com/tkr"
_CLUSTER_NAME_LABEL = "tkg.tanzu.vmware.com/cluster-name"
_PAUSED_ANNOTATION = "tkg.tanzu.vmware.com/paused"
_TEMPLATE_ANNOTATION = "tkg.tanzu.vmware.com/template-config"
# Its CRD prunes all other fields of a spec.
_SPEC_FIELDS = frozenset({"namespace", "kappController"})
_PROVIDER_PATH = ("spec", "kapp", "valuesFrom", "providerRef")


def _bootstrap(obj: Object) -> Object:
    provider = objects.dig(obj, *_PROVIDER_PATH)
    return objects.trim(obj) | {"spec": {"kapp": {"valuesFrom": {"providerRef": provider}}}}


def _config_crd(obj: Object) -> Object:
    path = ("schema", "openAPIV3Schema", "properties", "status", "properties", "conditions")
    versions = objects.dig(obj, "spec", "versions") or ()
    return objects.trim(obj) | {"ours": any(objects.dig(each, *path) for each in versions)}


_CONFIG_CRD = View(CRD, _config_crd, name=wire.CONFIG.crd_name)


def _appointed(bootstrap: Object) -> list[Key]:
    provider = objects.dig(bootstrap, *_PROVIDER_PATH)
    name = objects.dig(provider, "name")
    if isinstance(name, str) and provider.get("kind", wire.CONFIG.name) == wire.CONFIG.name:
        return [Key(objects.namespace(bootstrap), name)]
    return []


class Tanzu(Neighbour):
    name = "Tanzu"
    lease = "tanzu-addons-manager-leader-lock"
    signs = (_CONFIG_CRD,)
    bootstraps = (View(_BOOTSTRAP, _bootstrap, indexes=(_appointed,), optional_crd=_BOOTSTRAP.crd_name),)
    appointed = staticmethod(_appointed)
    cluster_name_labels = (_CLUSTER_NAME_LABEL,)
    annotations = (_PAUSED_ANNOTATION, _TEMPLATE_ANNOTATION)

    def __init__(
        self, *, honor_skip_tls_verify: bool, honored_on: Callable[[Object], bool] | None = None
    ) -> None:
        """A command plans for every shard at once, so it gives the setting for each Cluster."""
        self._honor_skip_tls_verify = honor_skip_tls_verify
        self._honored_on = honored_on or (lambda cluster: honor_skip_tls_verify)

    def is_present(self, reader: Reader) -> bool:
        """Whether the config CRD is Tanzu's. Tanzu puts it back for as long as its controller runs."""
        crd = reader.get(_CONFIG_CRD, Key("", _CONFIG_CRD.name))
        return crd is not None and not crd["ours"]

    def check(self, reader: Reader) -> None:
        if self._honor_skip_tls_verify and self.is_present(reader):
            raise UserError(
                "--honor-skip-tls-verify is refused beside Tanzu: it changes the values, "
                "so the Secrets would flap between the two controllers. "
                "Drop the flag, or install our CRD once Tanzu is retired"
            )

    def drops_skip_tls(self, cluster: Object, reader: Reader) -> bool:
        """Whether to keep its habit of dropping a skip-TLS value that only one side asks for."""
        return self.is_present(reader) or not self._honored_on(cluster)

    def manages(self, cluster: Object) -> bool:
        return _RELEASE_LABEL in objects.labels(cluster)

    def renders(self, config: Object) -> bool:
        owned = any(owner["kind"] == CLUSTER.name for owner in objects.owners(config))
        return owned and not self.is_template(config)

    def is_template(self, config: Object) -> bool:
        return _TEMPLATE_ANNOTATION in objects.annotations(config)

    def waits_for_values(self, cluster: Object) -> bool:
        return _PAUSED_ANNOTATION in objects.annotations(cluster)

    def new_secret_labels(self, cluster: Object) -> dict[str, str]:
        # This is how Tanzu notices a new Secret, and puts its own key back.
        return {_CLUSTER_NAME_LABEL: objects.name(cluster)} if self.manages(cluster) else {}

    def refusal(self, spec: Object, reader: Reader) -> Problem | None:
        if self.is_present(reader) and (pruned := spec.keys() - _SPEC_FIELDS):
            cause = "is refused beside Tanzu, whose CRD would drop it and whose controller would undo it"
            return Problem((min(pruned),), cause)
        return None
