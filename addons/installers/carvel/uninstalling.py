"""Uninstalls a package: its PackageInstall loses `noopDelete`, and is then deleted."""

from addons.api.wire import InstallReason
from addons.core import conditions, objects, plan
from addons.delivery.installer import InstallState, Uninstall
from addons.delivery.observed import Observed
from addons.installers.carvel import canceling, install
from addons.installers.carvel.views import INSTALLS


def step(observed: Observed) -> Uninstall | None:
    current, app = install.existing(observed), install.app_of(observed)
    if not current:
        return None
    title, spec = objects.title(current), current["spec"]
    waiting = InstallState(InstallReason.UNINSTALLING, f"waiting for kapp-controller to uninstall {title}")
    if canceling.is_stopped_by_others(current):
        return Uninstall(InstallState(InstallReason.PAUSED, f"{title} is paused or canceled"))
    if objects.is_deleting(current):
        if objects.dig(conditions.get(current["status"], "DeleteFailed"), "status") == "True":
            waiting = InstallState(InstallReason.FAILED, f"the uninstall failed: see the status of {title}")
        return Uninstall(waiting, is_committed=not spec.get("noopDelete"))
    if canceling.is_ours(current):
        # A cancellation would kill the uninstall too.
        return Uninstall(waiting)
    # Only an App that kapp-controller has taken up has the finalizer that deletes the workload.
    is_taken_up = bool(app and app["status"]["conditions"])
    if not is_taken_up and observed.has_worked:
        return Uninstall(waiting)
    if spec.get("noopDelete"):
        armed = current | {"spec": spec | {"noopDelete": False}}
        return Uninstall(waiting, plan.patch(INSTALLS, current, armed))
    return Uninstall(waiting, [plan.delete(INSTALLS, current)], is_committed=True)
