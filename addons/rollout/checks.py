"""An AddonRollout's checks, and whether they hold on a cluster."""

import dataclasses
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from addons.core import conditions, objects, selectors
from addons.core.inspection import Inspection, WorkloadCheck
from addons.core.objects import CLUSTER, Key, Object
from addons.core.problems import Problem
from addons.core.reader import Reader
from addons.core.views import View
from addons.fleet import wire as fleet_wire


@dataclasses.dataclass(frozen=True, slots=True)
class Check:
    """One entry of `spec.checks`: a condition of the Cluster, or a look at the workload cluster."""

    cluster_condition: str = ""
    workload: WorkloadCheck | None = None
    # Empty for all.
    addons: tuple[str, ...] = ()

    @property
    def is_workload(self) -> bool:
        return self.workload is not None

    def covers(self, addon: str) -> bool:
        return not self.addons or addon in self.addons


class Health(NamedTuple):
    """What one look at a cluster found."""

    # Why a check does not hold. Empty if all do.
    cause: str = ""
    # Differs between two looks if a checked condition broke and recovered in between.
    transitions: Hashable = ()


def _conditions(cluster: Object) -> Object:
    status = cluster.get("status") or {}
    # Cluster API's v1beta1 keeps the newer conditions apart.
    found = (*(objects.dig(status, "v1beta2", "conditions") or ()), *(status.get("conditions") or ()))
    return objects.trim(cluster) | {
        "status": {"conditions": [objects.pick(each, ("type", "status", "reason")) for each in found]}
    }


# It is asked about when needed, and never watched.
CLUSTER_CONDITIONS = View(CLUSTER, _conditions)


def of(spec: Object) -> tuple[Check, ...]:
    return tuple(map(_check, spec.get("checks", ())))


def _check(entry: Object) -> Check:
    addons = tuple(entry.get("addons", ()))
    if "cluster" in entry:
        return Check(cluster_condition=entry["cluster"]["condition"], addons=addons)
    written = entry["workload"]
    workload = WorkloadCheck(
        written["apiVersion"],
        written["kind"],
        selector=selectors.text(written.get("selector", {})),
        **objects.pick(written, ("condition", "namespace", "name")),
    )
    return Check(workload=workload, addons=addons)


def problems(spec: Object) -> Iterator[Problem]:
    """The checks that can never be judged. Paths start at the AddonRollout."""
    for index, check in enumerate(of(spec)):
        if check.workload and not check.workload.condition:
            yield Problem(("spec", "checks", index, "workload"), "needs a condition")


def health(checks: Sequence[Check], cluster: Key, occasion: Hashable, reader: Reader) -> Health | None:
    """None while the workload cluster has not answered."""
    for check in checks:
        if type_ := check.cluster_condition:
            status = objects.dig(reader.live(CLUSTER_CONDITIONS, cluster), "status")
            found = conditions.get(status, type_) or {}
            if found.get("status") != "True":
                reason = f" ({str(found['reason'])[:64]})" if found.get("reason") else ""
                return Health(f"the Cluster's condition {type_} is {found.get('status', 'absent')}{reason}")
    workloads = tuple(check.workload for check in checks if check.workload)
    if not workloads:
        return Health()
    kubeconfig = Key(cluster.namespace, cluster.name + fleet_wire.KUBECONFIG_SUFFIX)
    cause = reader.inspect(Inspection(kubeconfig, fleet_wire.KUBECONFIG_KEY, workloads, occasion))
    return None if cause is None else Health(cause)
