"""How a process is set up. This module is light, so that flags can be parsed before the rest is imported."""

import dataclasses
import pathlib
from typing import NamedTuple


class Address(NamedTuple):
    # Empty means every interface.
    host: str
    port: int
    # False for a default, which it is no error to find taken.
    chosen: bool = True

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


@dataclasses.dataclass(frozen=True)
class Scope:
    """The part of the fleet that a process looks at."""

    namespace: str = ""
    watch_filter: str = ""

    def __bool__(self) -> bool:
        return bool(self.namespace or self.watch_filter)


@dataclasses.dataclass(frozen=True)
class Election:
    name: str
    # Empty means the pod's or the context's.
    namespace: str
    lease_duration: float
    renew_deadline: float
    retry_period: float


@dataclasses.dataclass(frozen=True)
class Listener:
    address: Address
    cert_dir: pathlib.Path

    @property
    def pair(self) -> tuple[pathlib.Path, pathlib.Path]:
        return self.cert_dir / "tls.crt", self.cert_dir / "tls.key"


@dataclasses.dataclass(frozen=True)
class Settings:
    kubeconfig: str | None
    context: str | None
    scope: Scope
    concurrency: int
    sync_period: float
    watch_timeout: float
    # Zero means no limit.
    qps: float
    burst: int
    election: Election | None
    health: Address | None
    metrics: Address | None
    admission: Listener | None
