"""Carvel, as an `Installer`."""

import dataclasses
from collections.abc import Iterator

from addons.api.wire import InstallReason
from addons.core import objects
from addons.core.controller import Grant, Watch
from addons.core.objects import Object
from addons.core.plan import Write
from addons.core.reader import Reader
from addons.core.views import View
from addons.delivery.installer import Found, InstallState, Mode, Reported, Uninstall, cannot_tell
from addons.delivery.observed import Observed
from addons.delivery.revisions import Record, Revision, Stored
from addons.installers.carvel import canceling, install, package, proof, uninstalling, wire
from addons.installers.carvel.package import AllowList, Package
from addons.installers.carvel.views import APPS, INSTALLS
from addons.targets import ownership, triggers
from addons.targets.addon import Addon
from addons.targets.install import Install
from addons.targets.model import ConfigModel

# A PackageInstall that is not ours is not watched either.
_UNWATCHED_SECONDS = 60


@dataclasses.dataclass(frozen=True)
class Carvel:
    """It is off, and needs no right, while its list names no package."""

    allowed: AllowList

    installs = Package
    written = (INSTALLS,)
    controllers = ()

    @property
    def views(self) -> tuple[View, ...]:
        return (INSTALLS, APPS) if self.allowed.may_install else ()

    @property
    def grants(self) -> tuple[Grant, ...]:
        verbs = ("get", "create", "patch", "delete")
        return (Grant(wire.PACKAGE_INSTALL, verbs),) if self.allowed.may_install else ()

    def watches(self, model: ConfigModel) -> Iterator[Watch]:
        for view in self.views:
            keys = triggers.targets(model, triggers.named_after(wire.PART))
            yield Watch(view, keys, owned=view in self.written)

    def kept(self, addon: Addon, cluster: Object, reader: Reader) -> dict[View, Object]:
        key = addon.key(objects.key(cluster), wire.PART)
        found = reader.get(INSTALLS, key) if self._sees(cluster, reader) else None
        return {INSTALLS: found} if found else {}

    def find(self, observed: Observed) -> Found:
        return install.find(observed) if self._sees(observed.cluster, observed.reader) else Found(blind=True)

    def refusal(self, observed: Observed, install: Install) -> None:
        """kapp changes any package into any other in place."""

    def state(
        self, observed: Observed, revision: Revision, record: Record | None, last: Reported
    ) -> InstallState:
        request, app = package.requested(revision, record), install.app_of(observed)
        state = self._obstacle(observed, request) or proof.of(observed, revision, record, last)
        return state._replace(
            version=objects.dig(app, "metadata", "annotations", wire.VERSION_ANNOTATION),
            version_warning=install.refused_downgrade(observed, request, record),
        )

    def resolved(self, observed: Observed, install: Install) -> str:
        assert isinstance(install, Package)
        return proof.resolved(observed, install)

    def writes(self, observed: Observed, revision: Revision, record: Record | None) -> list[Write]:
        if self._obstacle(observed, package.requested(revision, record)):
            return []
        return install.keep(observed, revision, record)

    def release(self, observed: Observed) -> list[Write]:
        """The PackageInstall has `noopDelete`."""
        return ownership.removal(observed.addon, INSTALLS, install.of(observed))

    def uninstall(self, observed: Observed, last: Stored | None) -> Uninstall | None:
        requests = (observed.found[Package.kind].install, last.revision.install if last else None)
        request = next((each for each in requests if isinstance(each, Package)), None)
        if request and (obstacle := self._obstacle(observed, request)):
            return Uninstall(obstacle)
        return uninstalling.step(observed)

    def upkeep(self, observed: Observed, mode: Mode) -> list[Write]:
        current = install.of(observed)
        if not current or not observed.addon.owns(current):
            return []
        name = objects.dig(current, "spec", "packageRef", "refName")
        is_ours_to_change = (
            mode is Mode.ACTIVE
            and name in self.allowed.installable(observed.cluster)
            and not observed.addon.neighbour.manages(observed.cluster)
        )
        if is_ours_to_change and canceling.is_due(current, install.app_of(observed)):
            return canceling.cancel(current)
        return canceling.lift(current)

    def _sees(self, cluster: Object, reader: Reader) -> bool:
        return bool(self.allowed.installable(cluster)) and not reader.is_forbidden(INSTALLS)

    def _obstacle(self, observed: Observed, request: Package) -> InstallState | None:
        """Why we may not keep the PackageInstall, if so."""
        addon, cluster, reader = observed.addon, observed.cluster, observed.reader
        if addon.neighbour.manages(cluster):
            cause = f"{addon.neighbour.name} installs {addon.name} on this Cluster"
            return InstallState(InstallReason.MANAGED_BY_NEIGHBOUR, cause)
        known = self.allowed.known_packages(cluster)
        if reader.is_forbidden(INSTALLS) and (known is None or request.package in known):
            return cannot_tell(INSTALLS)
        if request.package not in self.allowed.installable(cluster):
            cause = f"--install-packages does not name the package {request.package}"
            return InstallState(InstallReason.NOT_ALLOWED, cause)
        if not reader.serves(INSTALLS):
            cause = "there is no PackageInstall CRD; install kapp-controller on the management cluster"
            return InstallState(InstallReason.NO_CRD, cause)
        if (existing := install.existing(observed)) and not addon.owns(existing):
            cause = f"{objects.title(existing)} is not ours; delete it, or spec.install"
            return InstallState(InstallReason.CONFLICT, cause, again=_UNWATCHED_SECONDS)
        return None
