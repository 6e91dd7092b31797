"""Uninstalls a release by deleting its HelmRelease.

Flux lets one go without a word if it is suspended, has no kubeconfig, or has no history of the release.
"""

from addons.api.wire import InstallReason
from addons.core import objects, plan
from addons.delivery.installer import InstallState, Uninstall
from addons.delivery.observed import Observed
from addons.installers.flux import release, wire
from addons.installers.flux.views import RELEASES
from addons.sources import references

# No watch tells when the kubeconfig comes.
_KUBECONFIG_SECONDS = 10


def step(observed: Observed) -> Uninstall | None:
    current = release.of(observed)
    if not current:
        return None
    title, status = objects.title(current), current.get("status", {})
    waiting = InstallState(InstallReason.UNINSTALLING, f"waiting for Flux to uninstall {title}")
    if objects.is_deleting(current):
        if objects.dig(status, "Ready", "reason") == "UninstallFailed":
            waiting = InstallState(InstallReason.FAILED, f"the uninstall failed: see the status of {title}")
        return Uninstall(waiting, is_committed=not release.is_suspended(current))
    running = objects.with_annotations(release.resumed(current), {wire.RELEASED_ANNOTATION: None})
    if release.is_suspended(running):
        return Uninstall(InstallState(InstallReason.PAUSED, f"{title} is suspended"))
    if resuming := plan.patch(RELEASES, current, running):
        return Uninstall(waiting, resuming)
    is_known = status.get("knowsRelease")
    if not is_known and observed.has_worked:
        return Uninstall(waiting._replace(message=f"waiting for Flux to find the release of {title} again"))
    if is_known and not observed.reader.live(references.SECRETS, observed.kubeconfig):
        cause = f"waiting for Secret {observed.kubeconfig}, without which Flux cannot uninstall"
        return Uninstall(waiting._replace(message=cause, again=_KUBECONFIG_SECONDS))
    return Uninstall(waiting, [plan.delete(RELEASES, current)], is_committed=True)
