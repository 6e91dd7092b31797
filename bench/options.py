"""What a run of the benchmark can vary. The defaults are the smallest sizes that show each ratio."""

import dataclasses
from collections.abc import Sequence


def _count(default, meaning):
    return dataclasses.field(default=default, metadata={"help": meaning})


@dataclasses.dataclass(frozen=True)
class Options:
    rounds: int = _count(3, "repeats, of which the median counts")
    configs: int = _count(1000, "KappControllerConfigs in cold, restart, churn, edit, busy and render")
    clusters: int = _count(200, "clusters in every other scenario")
    addons: int = _count(10, "addons on each cluster, in addons and large")
    per_namespace: int = _count(10, "clusters in each namespace, wherever --clusters applies")
    bundle_kb: int = _count(220, "the size of a CA bundle")
    profiles: int = _count(100, "profiles in overlap")
    batches: int = _count(4, "times that all the clusters come and go in turnover")
    run_flags: Sequence[str] = ()
    wrap: Sequence[str] = ()
