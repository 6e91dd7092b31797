"""What a config's `spec.install` asks for. Each installer has a kind of install of its own."""

import abc
import dataclasses
from collections.abc import Iterable, Sequence
from typing import ClassVar, NamedTuple, Self

from addons.api import wire
from addons.api.configs import INSTALL_PATH, ConfigSpec, InstallSpec
from addons.api.errors import Unrenderable
from addons.core.objects import Object
from addons.core.problems import Problem


class ChartVersion(NamedTuple):
    repository: str
    name: str
    version: str

    def __str__(self) -> str:
        return f"{self.name} {self.version}"


class Release(NamedTuple):
    """What Helm is asked for, apart from the values."""

    chart: ChartVersion
    name: str
    namespace: str
    # The Secrets with the repository's credentials and certificates, or empty.
    secret: str = ""
    cert_secret: str = ""


@dataclasses.dataclass(frozen=True)
class Install(abc.ABC):
    """Its fields are stored by name in each revision's record, so a new one needs a new format of record."""

    # The field of `spec.install` that marks this kind. Records store it too.
    kind: ClassVar[str]
    # The other fields of `spec.install` that only this kind has.
    options: ClassVar[tuple[str, ...]] = ()

    version: str

    @classmethod
    @abc.abstractmethod
    def declared_in(cls, spec: InstallSpec) -> Self:
        """From a `spec.install` that has the field `kind`, and a version."""

    @property
    @abc.abstractmethod
    def identity(self) -> dict[str, str]:
        """By field of `spec.install`, what is part of a revision's id. Reports show it.

        A field within another is named with a dot, and one that is not set is empty.
        """

    def problems(self, addon: str) -> Iterable[Problem]:
        """What the CRD cannot refuse in one profile alone. Paths start within `spec.install`."""
        return ()

    def release(self, addon: str) -> Release | None:
        """None unless Helm makes its manifests."""
        return None

    @property
    def is_range(self) -> bool:
        """Whether the installer chooses among several versions."""
        return False

    def selects_as(self, other: "Install | None") -> bool:
        """Whether both ask for the same thing, and for the same version or range."""
        return other is not None and (self.kind, self.identity) == (other.kind, other.identity)


@dataclasses.dataclass(frozen=True)
class Absent(Install):
    """Stands for `state: Absent`. Whichever installer has the workload removes it."""

    kind = "absent"

    version: str = ""

    @classmethod
    def declared_in(cls, spec: InstallSpec) -> Self:
        return cls()

    @property
    def identity(self) -> dict[str, str]:
        return {ConfigSpec.state.key: wire.ABSENT}


def declared_in(config: Object, addon: str, kinds: Sequence[type[Install]]) -> Install | None:
    """Raises `Unrenderable` if the layers of the config add up to only part of an install, or to two."""
    spec = ConfigSpec.of(config).install
    if not spec:
        return None
    chosen = next((each for each in kinds if each.kind in spec.raw), None)
    if not chosen:
        raise Unrenderable(
            config, INSTALL_PATH, f"no profile sets its {' or '.join(each.kind for each in kinds)}"
        )
    if InstallSpec.version.key not in spec.raw:
        raise Unrenderable(config, INSTALL_PATH, "no profile sets its version")
    for other in kinds:
        for field in (other.kind, *other.options) if other is not chosen else ():
            if field in spec.raw:
                cause = f"cannot go with {chosen.kind}, which a profile sets for the same Cluster"
                raise Unrenderable(config, (*INSTALL_PATH, field), cause)
    install = chosen.declared_in(spec)
    for problem in install.problems(addon):
        raise Unrenderable(config, (*INSTALL_PATH, *problem.path), problem.cause)
    return install


def changed_fields(old: Install | None, new: Install | None) -> dict[str, tuple[str | None, str | None]]:
    """By field of `spec.install`, what it was and what it becomes."""
    before, after = (each.identity if each else {} for each in (old, new))
    pairs = {field: (before.get(field) or None, after.get(field) or None) for field in after | before}
    return {field: (was, becomes) for field, (was, becomes) in pairs.items() if was != becomes}
