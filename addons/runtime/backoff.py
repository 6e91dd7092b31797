"""How long to wait before trying again."""

import random

_FIRST_SECONDS = 0.2


def delay(failures: int, longest: float) -> float:
    """Doubles with each failure. The jitter keeps things that failed together from retrying together."""
    return min(_FIRST_SECONDS * 2.0 ** min(failures - 1, 30), longest) * random.uniform(0.5, 1)
