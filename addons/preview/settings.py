"""The settings that a command plans each Cluster with: its own flags, or else what the controller published.

One that neither gives is taken to be off. If a plan asks about it, the command works out its answer again
with all such settings on, and cannot tell wherever the two differ.
"""

import dataclasses
from collections.abc import Callable, Container, Iterable
from typing import TypeVar

from addons.api import published
from addons.api.published import KIND, Published
from addons.core import objects
from addons.core.objects import Object
from addons.core.reader import Reader

T = TypeVar("T")

CANNOT_TELL = "CannotTell"
_HONOR = "--honor-skip-tls-verify"
_INSTALL = "--install-packages"
_OVERRIDES = {_HONOR: f"{_HONOR} or --no-honor-skip-tls-verify", _INSTALL: f"{_INSTALL}, which may be empty"}


@dataclasses.dataclass(frozen=True)
class _Guess:
    """Every package or none, for a list that is not known."""

    every: bool
    on_ask: Callable[[], None]

    def __bool__(self) -> bool:
        return self.every

    def __contains__(self, package: object) -> bool:
        self.on_ask()
        return self.every


class PlanSettings:
    """A flag that was not given is None. Until `learn` is called there is no server, and then it is off."""

    def __init__(self, honor_skip_tls_verify: bool | None, install_packages: frozenset[str] | None) -> None:
        self._honor, self._packages = honor_skip_tls_verify, install_packages
        self._published = [Published()]
        self._forbidden = self._guess = False
        # The flags that a plan has asked about and that are not known, with the AddonControllers that differ.
        self._asked: dict[str, set[str]] = {}

    def learn(self, reader: Reader) -> None:
        self._published = list(filter(None, map(published.read, reader.all(published.VIEW))))
        self._forbidden, self._asked = reader.is_forbidden(published.VIEW), {}

    def see_installs(self, installs: Iterable[Object], clusters: Iterable[Object]) -> None:
        """An install that exists may be removed, with no plan asking about its package."""
        installing = set(map(objects.namespace, installs))
        for cluster in clusters:
            if objects.namespace(cluster) in installing and self.known_packages(cluster) is None:
                self._ask(_INSTALL, cluster)

    @property
    def may_install(self) -> bool:
        if self._packages is not None:
            return bool(self._packages)
        return not self._whole or any(each.install_packages for each in self._published)

    @property
    def workload_checks(self) -> bool:
        """True where it is not known, since a rollout's status then says if the controller lacks it."""
        return not self._whole or self._whole.workload_checks

    @property
    def tenancy_config(self) -> str:
        return self._whole.tenancy_config if self._whole else ""

    @property
    def _whole(self) -> Published | None:
        return next((each for each in self._published if not each.is_shard), None)

    def honors_skip_tls_verify(self, cluster: Object) -> bool:
        known = self._known(self._honor, cluster, lambda each: each.honor_skip_tls_verify)
        if known is None:
            self._ask(_HONOR, cluster)
        return self._guess if known is None else known

    def installable(self, cluster: Object) -> Container[str]:
        known = self.known_packages(cluster)
        return _Guess(self._guess, lambda: self._ask(_INSTALL, cluster)) if known is None else known

    def known_packages(self, cluster: Object) -> frozenset[str] | None:
        return self._known(self._packages, cluster, lambda each: each.install_packages)

    def _known(self, given: T | None, cluster: Object, setting: Callable[[Published], T]) -> T | None:
        if given is not None:
            return given
        found = {setting(each) for each in self._published if each.covers(cluster)}
        return found.pop() if len(found) == 1 else None

    def _ask(self, flag: str, cluster: Object) -> None:
        covering = (each.name for each in self._published if each.covers(cluster))
        self._asked.setdefault(flag, set()).update(covering)

    def otherwise(self, answer: Callable[[], T]) -> T | None:
        """The answer with each setting on that is not known. None if the first asked about none of those."""
        if not self._asked:
            return None
        self._guess = True
        try:
            return answer()
        finally:
            self._guess = False

    @property
    def doubt(self) -> str:
        """Why the two answers may differ, and what to do about it."""
        flags = sorted(self._asked)
        if rivals := sorted(set[str]().union(*self._asked.values())):
            cause = f"the {KIND.name}s {', '.join(rivals)} differ; delete any whose controller has gone, or"
        elif self._forbidden:
            cause = f"you may not list {KIND.name}s;"
        else:
            cause = "no controller has published its settings;"
        advice = "; and ".join(_OVERRIDES[flag] for flag in flags)
        return f"depends on the controller's {' and '.join(flags)}, and {cause} give {advice}"
