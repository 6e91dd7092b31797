"""The HelmRelease that has Flux install a chart. To delete one uninstalls, unless it is suspended."""

import contextlib
import dataclasses
import json

from addons.api.wire import KUBECONFIG_KEY, VALUES_KEY, Part
from addons.core import objects
from addons.core.objects import SECRET, Key, Object
from addons.core.problems import Problem
from addons.delivery.installer import Found
from addons.delivery.observed import Observed
from addons.delivery.revisions import Record, Revision
from addons.installers.flux import sources, wire
from addons.installers.flux.chart import Chart, fitted
from addons.installers.flux.views import RELEASES
from addons.targets import ownership
from addons.targets.addon import Addon

# By default one timeout is final, which strands a CNI. Remediation would roll back behind a rollout's back.
_ACTION = {"strategy": {"name": "RetryOnFailure", "retryInterval": "1m"}, "crds": "CreateReplace"}


def key(addon: Addon, cluster: Object) -> Key:
    return Key(objects.namespace(cluster), fitted(f"{objects.name(cluster)}-{addon.name}"))


def of(observed: Observed) -> Object | None:
    """The Cluster's HelmRelease, if it is ours."""
    return observed.installs.get(RELEASES)


def existing(observed: Observed) -> Object | None:
    """Whatever has its name. One that is not ours is not cached."""
    reader, at = observed.reader, key(observed.addon, observed.cluster)
    # The first time, its creation fails if the name is taken, and the reader then knows that object.
    return reader.get(RELEASES, at) or (reader.live(RELEASES, at) if observed.stored else None)


def chart_in(revision: Revision) -> Chart:
    assert isinstance(revision.install, Chart)
    return revision.install


def find(observed: Observed) -> Found:
    current = of(observed)
    if not current:
        return Found()
    # Even a suspended one keeps its Secret, since anyone may resume it.
    named = frozenset(each["name"] for each in current["spec"].get("valuesFrom") or ())
    found = Found(named=named, in_use=named)
    if objects.is_deleting(current):
        return found
    if is_suspended(current):
        found = found._replace(left=f"{objects.title(current)} is suspended, and its release is left running")
    return found if is_released(current) else found._replace(install=_written_for(current))


def _written_for(release: Object) -> Chart | None:
    with contextlib.suppress(KeyError, TypeError, ValueError, AttributeError):
        fields = json.loads(objects.annotations(release)[wire.INSTALL_ANNOTATION])
        return Chart(**{name: str(value) for name, value in fields.items()})
    return None


def wanted(observed: Observed, revision: Revision, record: Record | None) -> Object:
    """Suspended if it is now."""
    addon, cluster, current = observed.addon, observed.cluster, of(observed)
    fields = {name: value for name, value in dataclasses.asdict(chart_in(revision)).items() if value}
    annotations = {wire.INSTALL_ANNOTATION: json.dumps(fields), wire.RELEASED_ANNOTATION: None}
    release = current or objects.new(wire.HELM_RELEASE, key(addon, cluster))
    release = objects.with_annotations(
        ownership.marked(addon, release, cluster, observed.reader), annotations
    )
    stops = objects.pick(release.get("spec", {}), ["suspend"])
    return release | {"spec": spec(observed, revision, record) | stops}


def spec(observed: Observed, revision: Revision, record: Record | None) -> Object:
    """It names a stored revision's own Secret, since an edit to a Secret moves no generation."""
    chart = chart_in(revision)
    values = observed.keys(revision)[0] if record else observed.key(Part.VALUES)
    kubeconfig = {"name": observed.kubeconfig.name, "key": KUBECONFIG_KEY}
    return {
        "chartRef": {"kind": sources.views_for(chart)[-1].kind.name, "name": chart.source_name},
        "valuesFrom": [{"kind": SECRET.name, "name": values.name, "valuesKey": VALUES_KEY}],
        "kubeConfig": {"secretRef": kubeconfig},
        **({"serviceAccountName": chart.service_account} if chart.service_account else {}),
        **_place(observed.addon, chart),
        "install": _ACTION | {"createNamespace": True},
        "upgrade": _ACTION,
        "interval": wire.INTERVAL,
        "timeout": chart.flux_timeout,
    }


def _place(addon: Addon, chart: Chart) -> Object:
    _, name, namespace, *_ = chart.release(addon.name)
    return {"releaseName": name, "targetNamespace": namespace, "storageNamespace": namespace}


def reinstall(observed: Observed, chart: Chart) -> Problem | None:
    """The change for which Flux would uninstall the release first, if there is one."""
    current = of(observed)
    if not current or objects.is_deleting(current) or _is_untried(observed, current):
        return None
    has, asked, earlier = current["spec"], _place(observed.addon, chart), _written_for(current)
    changes = [
        (("releaseName",) if field == "releaseName" else ("namespace",), has.get(field), asked[field])
        for field in asked
    ]
    for path, old, new in (*changes, ((chart.kind, "name"), (earlier or chart).name, chart.name)):
        if old != new:
            cause = (
                f"cannot change from {old} to {new}, since Flux would first uninstall the release of "
                f"{objects.title(current)}. Change it back, and uninstall with state: Absent before this edit"
            )
            return Problem(path, cause)
    return None


def _is_untried(observed: Observed, release: Object) -> bool:
    """Flux has stopped short of Helm, as for a misspelt chart, so there is nothing to lose."""
    status = release.get("status", {})
    is_stuck = objects.dig(status, "Ready", "status") == "False" and "lastAttemptedGeneration" not in status
    return is_stuck and not observed.has_worked


def is_suspended(release: Object) -> bool:
    return bool(release["spec"].get("suspend"))


def is_suspended_by_us(release: Object) -> bool:
    return is_suspended(release) and wire.SUSPENDED_ANNOTATION in objects.annotations(release)


def is_released(release: Object) -> bool:
    return wire.RELEASED_ANNOTATION in objects.annotations(release)


def suspended(release: Object) -> Object:
    """The mark comes and goes in the same write, so another's suspension never becomes ours."""
    if is_suspended(release):
        return release
    marked = objects.with_annotations(release, {wire.SUSPENDED_ANNOTATION: ""})
    return marked | {"spec": release["spec"] | {"suspend": True}}


def resumed(release: Object) -> Object:
    if wire.SUSPENDED_ANNOTATION not in objects.annotations(release):
        return release
    running = {field: value for field, value in release["spec"].items() if field != "suspend"}
    return objects.with_annotations(release, {wire.SUSPENDED_ANNOTATION: None}) | {"spec": running}


def released(release: Object) -> Object:
    return objects.with_annotations(suspended(release), {wire.RELEASED_ANNOTATION: ""})
