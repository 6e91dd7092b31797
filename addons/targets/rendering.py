"""What an addon makes of a config and its Cluster."""

import dataclasses
import datetime
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from addons.core.problems import Finding
from addons.sources.settings import Origin, Source
from addons.targets.install import Install

DEFAULT = "the default"
# The API server's limit, for all of a Secret's keys together.
MOST_BYTES = 2**20


class Traced(NamedTuple):
    field: str
    value: Any
    # Strongest first.
    origins: list[Origin]
    note: str = ""


@dataclasses.dataclass(frozen=True, slots=True)
class Rendering:
    values: str
    overlay: str | None
    warnings: tuple[Finding, ...]
    # Where the value at a path of the values came from.
    source_of: Callable[[tuple[str, ...]], Source]
    # Put off until someone asks, because it also reads the sources that were overridden.
    trace: Callable[[], Iterable[Traced]]
    # This and the next are added to what the renderer returns.
    install: Install | None = None
    # The names of the Secrets and ConfigMaps that it was made from.
    references: frozenset[str] = frozenset()
    # For the values Secret. They are no part of a revision.
    labels: Mapping[str, str] = dataclasses.field(default_factory=dict)
    # Of the first CA in the values whose expiry matters.
    ca_expiry: datetime.datetime | None = None
