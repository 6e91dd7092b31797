"""A look at a workload cluster: what is asked of it, and through which kubeconfig."""

import dataclasses
import hashlib
import re
from collections.abc import Hashable
from typing import Any, NamedTuple

from addons.core import readiness
from addons.core.objects import Key

# What an `expr` calls the object.
SELF = "self"
_QUOTED = re.compile(r"""(?=['"]([-\w./]+)['"])""")


@dataclasses.dataclass(frozen=True, slots=True)
class WorkloadCheck:
    """Holds if there is such an object, and every one is rolled out and meets the condition and the expr."""

    api_version: str
    kind: str
    condition: str = ""
    # Empty for all namespaces.
    namespace: str = ""
    name: str = ""
    # As `kubectl -l` takes it.
    selector: str = ""
    # In CEL.
    expr: str = ""

    @property
    def is_empty(self) -> bool:
        """It asks nothing of its objects."""
        return not (self.condition or self.expr or readiness.rolls_out(self.api_version, self.kind))

    @property
    def condition_types(self) -> list[str]:
        """The conditions that it may read: its own, and any that the expr names."""
        return [self.condition, *_QUOTED.findall(self.expr)]


@dataclasses.dataclass(frozen=True, slots=True)
class Inspection:
    # The kubeconfig, on the management cluster.
    secret: Key
    key: str
    checks: tuple[WorkloadCheck, ...]
    # What the answer is for. One that was sought for another occasion is never given.
    occasion: Hashable


class Health(NamedTuple):
    """What one look at a cluster found."""

    # Why a check does not hold. Empty if all do.
    cause: str = ""
    # Differs between two looks that found no cause, if a check broke and recovered in between.
    transitions: str = ""


def digest(transitions: list[Any]) -> str:
    """The same in every process, and free of the objects' content."""
    return hashlib.sha256(ascii(transitions).encode()).hexdigest()[:16]
