"""What a run of the benchmark can vary."""

import dataclasses
from collections.abc import Sequence


@dataclasses.dataclass(frozen=True)
class Options:
    sizes: Sequence[int] = (1000, 3000, 10000)
    rounds: int = 3
    unrelated_mb: int = 500
    run_flags: Sequence[str] = ()
    wrap: Sequence[str] = ()
    python_flags: Sequence[str] = ()
