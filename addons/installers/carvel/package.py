"""A Carvel package as an install, and the list of the packages that may be installed."""

import dataclasses
from collections.abc import Container
from typing import NamedTuple, Protocol, Self

from addons.api.configs import InstallSpec
from addons.core.objects import Object
from addons.delivery.revisions import Record, Revision
from addons.targets.install import Install


@dataclasses.dataclass(frozen=True)
class Package(Install):
    kind = "package"
    options = (InstallSpec.allow_downgrade.key,)

    package: str
    allow_downgrade: bool = False

    @classmethod
    def declared_in(cls, spec: InstallSpec) -> Self:
        return cls(spec.version, spec.package, spec.allow_downgrade)

    @property
    def identity(self) -> dict[str, str]:
        return {"package": self.package, "version": self.version}

    @property
    def is_range(self) -> bool:
        import semver

        return not semver.Version.is_valid(self.version)


def requested(revision: Revision, record: Record | None) -> Package:
    """What kapp-controller is asked for: the revision's package, at the version that a range is pinned to."""
    assert isinstance(revision.install, Package)
    if record and record.pinned:
        return dataclasses.replace(revision.install, version=record.pinned)
    return revision.install


class AllowList(Protocol):
    """`--install-packages`. An install runs with a Cluster's admin credentials, so the operator lists them.

    A command plans for every shard at once, so there the list depends on the Cluster, and may not be known.
    """

    @property
    def may_install(self) -> bool:
        """Whether any Cluster's list may name a package."""

    def known_packages(self, cluster: Object) -> frozenset[str] | None:
        """None if the list is not known."""

    def installable(self, cluster: Object) -> Container[str]:
        """The list, or a guess at it. It is false if empty."""


class FixedAllowList(NamedTuple):
    """One `AllowList` for every Cluster."""

    packages: frozenset[str]

    @property
    def may_install(self) -> bool:
        return bool(self.packages)

    def known_packages(self, cluster: Object) -> frozenset[str]:
        return self.packages

    def installable(self, cluster: Object) -> frozenset[str]:
        return self.packages
