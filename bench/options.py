"""What a run of the benchmark can vary."""

import dataclasses
from collections.abc import Sequence

WAYS = ("reference", "inline", "tenancy")


@dataclasses.dataclass(frozen=True)
class Options:
    sizes: Sequence[int] = (1000, 3000, 10000)
    rounds: int = 3
    # With None, each scenario has a size of its own.
    clusters: int | None = None
    per_namespace: int = 10
    bundle_kb: int = 220
    rotations: int = 10
    ways: Sequence[str] = WAYS
    profiles: int = 100
    changes: int = 3
    creations: int = 20000
    unrelated_mb: int = 500
    run_flags: Sequence[str] = ()
    wrap: Sequence[str] = ()
    python_flags: Sequence[str] = ()
