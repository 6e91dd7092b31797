from addons.core import objects, plan
from addons.core.controller import Controller, Grant, Watch
from addons.core.objects import CLUSTER, CONFIG_MAP, Key, Object
from addons.core.plan import Plan, Stalled
from addons.core.problems import finding
from addons.core.reader import Reader
from addons.core.views import View

RANGES = ("spec", "clusterNetwork", "services", "cidrBlocks")
LABELS = {"addons.internal/addon": "ranges"}

# A view keeps only what is read, so a change to anything else causes no reconcile.
CLUSTERS = View(CLUSTER, lambda obj: objects.trim(obj) | objects.pick(obj, ["spec"]), sharded=True)
MAPS = View(CONFIG_MAP, lambda obj: objects.trim(obj, "labels") | objects.pick(obj, ["data"]), labels=LABELS)


def cluster_of(config_map: Object, reader: Reader) -> list[Key]:
    return [Key(objects.namespace(config_map), objects.name(config_map).removesuffix("-ranges"))]


class RangesController(Controller):
    name = "ranges"
    view = CLUSTERS
    watches = (Watch(MAPS, cluster_of, owned=True),)
    grants = (Grant(CONFIG_MAP, ("get", "create", "patch")),)

    def reconcile(self, cluster: Object, reader: Reader) -> Plan:
        ranges = objects.dig(cluster, *RANGES)
        if not ranges:
            return Plan(outcome=Stalled(finding(cluster, RANGES, "is empty")))
        key = Key(objects.namespace(cluster), f"{objects.name(cluster)}-ranges")
        current = reader.get(MAPS, key)
        owner = objects.pick(cluster, ["apiVersion", "kind"]) | objects.pick(
            cluster["metadata"], ["name", "uid"]
        )
        wanted = current or objects.with_metadata(objects.new(CONFIG_MAP, key), ownerReferences=[owner])
        wanted = objects.with_metadata(wanted, labels=objects.labels(wanted) | LABELS)
        wanted |= {"data": {"services": ",".join(ranges)}}
        writes = plan.patch(MAPS, current, wanted) if current else [plan.create(MAPS, wanted)]
        return Plan(writes=tuple(writes))
