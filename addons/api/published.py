"""The flags of `run` that change what is planned, and the AddonController in which it publishes them.

The kind is cluster-scoped. So the commands find it wherever the controller runs, and no right within a
namespace can change it.
"""

import dataclasses
import hashlib

from addons.api import wire
from addons.core import objects
from addons.core.objects import Key, Kind, Object
from addons.core.views import WATCH_FILTER_LABEL, View

KIND = Kind(wire.GROUP, "AddonController", "v1alpha1", namespaced=False)
SETTINGS = "settings"
_FIELDS = {
    "namespace": "namespace",
    "watch_filter": "watchFilter",
    "install_packages": "installPackages",
    "honor_skip_tls_verify": "honorSkipTLSVerify",
    "workload_checks": "workloadChecks",
    "tenancy_config": "tenancyConfig",
}


def _keep(obj: Object) -> Object:
    return objects.trim(obj) | objects.pick(obj, (SETTINGS,))


VIEW = View(KIND, _keep, optional_crd=KIND.crd_name, all_or_none=True)


def shard_id(namespace: str, watch_filter: str) -> str:
    return hashlib.sha256(f"{namespace}/{watch_filter}".encode()).hexdigest()[:10]


@dataclasses.dataclass(frozen=True)
class Published:
    namespace: str = ""
    watch_filter: str = ""
    install_packages: frozenset[str] = frozenset()
    honor_skip_tls_verify: bool = False
    workload_checks: bool = False
    tenancy_config: str = ""

    @property
    def is_shard(self) -> bool:
        return bool(self.namespace or self.watch_filter)

    @property
    def name(self) -> str:
        return f"shard-{shard_id(self.namespace, self.watch_filter)}" if self.is_shard else "fleet"

    def covers(self, cluster: Object) -> bool:
        label = objects.labels(cluster).get(WATCH_FILTER_LABEL)
        return self.namespace in ("", objects.namespace(cluster)) and self.watch_filter in ("", label)

    def as_object(self) -> Object:
        fields = vars(self) | {"install_packages": sorted(self.install_packages)}
        settings = {key: fields[field] for field, key in _FIELDS.items() if fields[field]}
        return objects.new(KIND, Key("", self.name)) | {SETTINGS: settings}


def read(obj: Object) -> Published | None:
    """None if its name is not its scope's. So a right to write one name speaks for one shard alone."""
    settings = obj.get(SETTINGS, {})
    fields = {field: settings[key] for field, key in _FIELDS.items() if key in settings}
    fields["install_packages"] = frozenset(fields.get("install_packages", ()))
    found = Published(**fields)
    return found if found.name == objects.name(obj) else None
