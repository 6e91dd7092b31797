"""An AddonRollout's checks, and whether they hold on a cluster."""

import dataclasses
from collections.abc import Hashable, Iterator, Sequence

from addons import cel
from addons.api import wire
from addons.api.rollouts import CheckSpec, RolloutSpec, WorkloadCheckSpec
from addons.core import inspection, objects, readiness, selectors
from addons.core.inspection import Health as Health
from addons.core.inspection import Inspection, WorkloadCheck
from addons.core.objects import CLUSTER, Key, Object
from addons.core.problems import Problem
from addons.core.reader import Reader
from addons.core.views import View

# Where in a Cluster's status Cluster API keeps conditions, newest kind first. Each of its versions has
# the other's conditions apart.
_CONDITION_PLACES = (("v1beta2",), (), ("deprecated", "v1beta1"))
_CONDITION_FIELDS = ("type", "status", "reason", "observedGeneration", "lastTransitionTime")
_LONGEST_REASON = 64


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


def _conditions(cluster: Object) -> Object:
    status = cluster.get("status") or {}
    by_type: dict[str, Object] = {}
    for place in _CONDITION_PLACES:
        for each in objects.dig(status, *place, "conditions") or ():
            by_type.setdefault(each.get("type"), objects.pick(each, _CONDITION_FIELDS))
    kept = objects.pick(status, ["observedGeneration"]) | {"conditions": list(by_type.values())}
    return objects.trim(cluster, "generation") | {"status": kept}


# It is asked about when needed, and never watched.
CLUSTER_CONDITIONS = View(CLUSTER, _conditions)


def of(spec: RolloutSpec) -> tuple[Check, ...]:
    return tuple(map(_check, spec.checks))


def _check(entry: CheckSpec) -> Check:
    addons = tuple(entry.addons)
    if entry.cluster:
        return Check(cluster_condition=entry.cluster.condition, addons=addons)
    written = entry.workload
    workload = WorkloadCheck(
        written.api_version,
        written.kind,
        selector=selectors.text(written.selector),
        condition=written.condition,
        expr=written.expr,
        namespace=written.namespace,
        name=written.name,
    )
    return Check(workload=workload, addons=addons)


def problems(spec: RolloutSpec) -> Iterator[Problem]:
    """The checks that can never be judged. Paths start at the AddonRollout."""
    governed = spec.addons
    for index, entry in enumerate(spec.checks):
        at = ("spec", "checks", index)
        for number, addon in enumerate(entry.addons):
            if governed and addon not in governed:
                cause = f"{addon} is not in spec.addons; add it there, or remove it here"
                yield Problem((*at, "addons", number), cause)
        if entry.workload:
            yield from (each.under(*at, "workload") for each in _workload_problems(entry.workload))


def _workload_problems(written: WorkloadCheckSpec) -> Iterator[Problem]:
    yield from (each.under("selector") for each in selectors.problems(written.selector))
    if expr := written.expr:
        try:
            cel.compiled(expr, (cel.Variable(inspection.SELF),))
        except cel.Fault as fault:
            yield Problem(("expr",), f"does not compile: {fault}")


def health(checks: Sequence[Check], cluster: Key, occasion: Hashable, reader: Reader) -> Health | None:
    """A look that began after the last answer for this occasion. None while there is no answer."""
    workload: Health | None = Health()
    if workloads := tuple(check.workload for check in checks if check.workload):
        kubeconfig = Key(cluster.namespace, cluster.name + wire.KUBECONFIG_SUFFIX)
        workload = reader.inspect(Inspection(kubeconfig, wire.KUBECONFIG_KEY, workloads, occasion))
    # An answer from the Cluster alone would leave that look behind, to be taken later as if it were new.
    if workload is None:
        return None
    types = [check.cluster_condition for check in checks if check.cluster_condition]
    if not types:
        return workload
    found = reader.live(CLUSTER_CONDITIONS, cluster)
    if found is None:
        return Health("the Cluster does not exist")
    for type_ in types:
        if lack := next(readiness.condition_lacks(found, type_), None):
            reason = f" ({str(lack.reason)[:_LONGEST_REASON]})" if lack.reason else ""
            return Health(f"the Cluster's condition {lack.text}{reason}")
    transitions = [workload.transitions, readiness.transitions(found, types)]
    return workload._replace(transitions=inspection.digest(transitions))
