"""The order of Kubernetes' API versions: stable, then beta, then alpha, and by number within each."""

import re
from collections.abc import Iterable

_VERSION = re.compile(r"v(\d+)(?:(alpha|beta)(\d+))?")


def newest(versions: Iterable[str]) -> str:
    """Each may have its group before it."""
    return max(versions, key=_rank)


def _rank(api_version: str) -> tuple[str, int, int]:
    found = _VERSION.fullmatch(api_version.rpartition("/")[2])
    return (found[2] or "stable", int(found[1]), int(found[3] or 0)) if found else ("", 0, 0)
