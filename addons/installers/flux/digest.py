"""The digest by which Flux names the values that it has tried."""

import hashlib
from typing import Any

from addons.core.objects import Object
from addons.delivery.observed import Observed
from addons.delivery.revisions import Revision
from addons.manifests import goyaml, yamlvalues

# By the digest of the text, so that no text is held. Most clusters of a fleet have one of their own.
_known: dict[str, str] = {}
_MOST_KNOWN = 20_000
# Those of an int64 or a uint64.
_INTEGERS = range(-(2**63), 2**64)


def of_values(values: Object) -> str:
    text = goyaml.dump(_as_flux_reads(values)) if values else ""
    return f"sha256:{hashlib.sha256(text.encode()).hexdigest()}"


def of_revision(observed: Observed, revision: Revision) -> str:
    """Raises `Unrenderable` if its text is lost."""
    if revision.values not in _known:
        if len(_known) >= _MOST_KNOWN:
            del _known[next(iter(_known))]
        _known[revision.values] = of_values(yamlvalues.build(observed.content(revision.values).text).value)
    return _known[revision.values]


def _as_flux_reads(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_flux_reads(value[key]) for key in sorted(value)}
    if isinstance(value, list):
        return list(map(_as_flux_reads, value))
    return _number(float(value)) if type(value) in (int, float) else value


def _number(number: float) -> float:
    """Flux reads each as a float64, and writes a whole one as an integer if that fits."""
    return int(number) if number.is_integer() and int(number) in _INTEGERS else number
