"""The fields of an AddonRollout's spec. `rollout/policy.py` works out what they mean."""

from collections.abc import Sequence

from addons.api.configs import Selecting
from addons.api.fields import Field, Fields, ListOf, Nested
from addons.core.objects import Object

# A number of clusters, or a share of the wave such as "25%".
Amount = int | str
# As Go writes one, such as "1h30m".
Duration = str


class WindowSpec(Fields):
    cron = Field[str]()
    duration = Field[Duration]()
    time_zone = Field[str]()


class WaveSpec(Fields):
    name = Field[str]()
    cluster_selector = Field[Object]({})
    max_updating = Field[Amount]()
    soak = Field[Duration]()
    approval = Field[bool]()
    window = Nested(WindowSpec)


class ClusterCheckSpec(Fields):
    condition = Field[str]()


class WorkloadCheckSpec(Fields):
    api_version = Field[str]()
    kind = Field[str]()
    namespace = Field("")
    name = Field("")
    selector = Field[Object]({})
    condition = Field("")
    expr = Field("")


class CheckSpec(Fields):
    """It has either `cluster` or `workload`."""

    addons = Field[Sequence[str]](())
    cluster = Nested(ClusterCheckSpec)
    workload = Nested(WorkloadCheckSpec)


class RolloutSpec(Selecting):
    addons = Field[Sequence[str]](())
    waves = ListOf(WaveSpec)
    checks = ListOf(CheckSpec)
    settle = Field[Duration]()
    stable_for = Field[Duration]()
    timeout = Field[Duration]()
    require_proof = Field[bool]()
    max_failures = Field[Amount]()
    on_failure = Field[str]()
    paused = Field[bool]()
