"""Whether a cluster runs a revision.

Only what Flux last attempted can tell. A condition gets the generation of the moment at which it is written,
so an overtaken upgrade reports under the new one, and a suspended HelmRelease observes what it never tried.
"""

import enum
from collections.abc import Callable

from addons.api.errors import Unrenderable
from addons.api.wire import InstallReason
from addons.core import objects
from addons.core.objects import Object
from addons.delivery.installer import InstallState, Reported
from addons.delivery.observed import Observed
from addons.delivery.revisions import Record, Revision
from addons.installers.flux import digest, release, sources, wire
from addons.installers.flux.chart import Chart
from addons.installers.flux.views import CLUSTER_HEALTH

# No watch tells when a Cluster comes up.
_BUILDING_SECONDS = 30
_OVERTAKING_SECONDS = 1
# Helm gives the whole timeout to the hooks before, the workload and the hooks after.
_TIMEOUTS_IN_AN_UPGRADE = 3


class Verdict(enum.Enum):
    PROVEN = enum.auto()
    FAILED = enum.auto()
    OPEN = enum.auto()


def verdict(current: Object, chart: Chart, values: Callable[[], str]) -> Verdict:
    """Of a HelmRelease that has our spec. `values` gives their digest, which is costly."""
    status, generation = current.get("status", {}), objects.generation(current)
    if release.is_suspended(current) or objects.is_deleting(current):
        return Verdict.OPEN
    if status.get("lastAttemptedGeneration") != generation or not _has_tried(status, chart, values):
        return Verdict.OPEN
    if status.get("observedGeneration") == generation and _is(status, "Ready", "True"):
        return Verdict.PROVEN
    return Verdict.FAILED if status["hasFailed"] and _is(status, "Released", "False") else Verdict.OPEN


def _has_tried(status: Object, chart: Chart, values: Callable[[], str]) -> bool:
    has_version = chart.has_version(status.get("lastAttemptedRevision", ""))
    return has_version and status.get("lastAttemptedConfigDigest") == values()


def _is(status: Object, condition: str, value: str) -> bool:
    return bool(objects.dig(status, condition, "status") == value)


def _verdict_on(observed: Observed, revision: Revision, record: Record | None) -> Verdict:
    current = release.of(observed)
    if not current or not _has_spec(observed, revision, record):
        return Verdict.OPEN
    return verdict(current, release.chart_in(revision), lambda: _digest(observed, revision))


def _has_spec(observed: Observed, revision: Revision, record: Record | None) -> bool:
    return bool(
        objects.dig(release.of(observed), "spec") == release.wanted(observed, revision, record)["spec"]
    )


def _digest(observed: Observed, revision: Revision) -> str:
    try:
        return digest.of_revision(observed, revision)
    except Unrenderable:
        return ""


def has_arrived(observed: Observed, revision: Revision, record: Record) -> bool:
    """Whether Flux has nothing left to do for a revision. Unlike a proof, this outlasts a suspension."""
    current = release.of(observed)
    if not current or not release.is_suspended(current):
        return _verdict_on(observed, revision, record) is Verdict.PROVEN
    status, chart = current.get("status", {}), release.chart_in(revision)
    return _is(status, "Ready", "True") and _has_tried(status, chart, lambda: _digest(observed, revision))


def of(observed: Observed, revision: Revision, record: Record | None, last: Reported) -> InstallState:
    current, found = release.of(observed) or {}, _verdict_on(observed, revision, record)
    where = f"{wire.HELM_RELEASE.name} {release.key(observed.addon, observed.cluster)}"
    status, generation = current.get("status", {}), objects.generation(current) if current else None
    chart = release.chart_in(revision)
    if found is Verdict.PROVEN:
        applied = f"{where} has applied revision {revision.id}, at its generation {generation}"
        # Flux puts an OCI chart's digest in place of the version's own build metadata.
        version = chart.version if chart.is_oci else status["lastAttemptedRevision"]
        return InstallState(InstallReason.SUCCEEDED, applied, version, generation)

    fetching = sources.of(chart, objects.namespace(observed.cluster), observed.reader)
    faulty = [each for each in fetching if objects.dig(each, "status", "fault")]
    if lacking := next((each for each in faulty if each["status"]["hopeless"]), None):
        cause = f"Flux cannot get version {chart.version} of the chart {chart.name} from {chart.repository}"
        return InstallState(InstallReason.FAILED, f"revision {revision.id} failed: {cause}; {_said(lacking)}")

    if record and record.new_cluster and _is_being_built(observed, last):
        cause = f"; so far it says {status['Ready']['reason']}" if _is(status, "Ready", "False") else ""
        message = f"waiting for the Cluster to come up, and for {where} to apply revision {revision.id}"
        return InstallState(InstallReason.WAITING, message + cause, again=_BUILDING_SECONDS)
    if found is Verdict.FAILED:
        # Its own message can quote the values, so it is not copied.
        cause = f"{status['Released']['reason']}: see the status of {where}, at its generation {generation}"
        message = f"revision {revision.id} failed with {cause}"
        return InstallState(InstallReason.FAILED, message, generation=generation)

    message = f"waiting for Flux to apply revision {revision.id}, through {where}"
    if record and status.get("overtaken") and _may_be_busy(observed, record):
        message += "; it is still busy with an earlier revision"
        return InstallState(InstallReason.IN_PROGRESS, message, busy=True)
    if faulty:
        message += f"; {_said(faulty[0])}"
    elif _is(status, "Ready", "False") and status["Ready"] != status.get("Released"):
        # What Helm last did may be about another revision. Anything else stands in this one's way too.
        message += f"; it says {status['Ready']['reason']}"
    # Our own write causes no reconcile, and it may be about to overtake an upgrade in flight.
    overtakes = _is(status, "Ready", "Unknown") and not _has_spec(observed, revision, record)
    return InstallState(InstallReason.IN_PROGRESS, message, again=_OVERTAKING_SECONDS if overtakes else 0)


def _said(source: Object) -> str:
    return f"{objects.title(source)} says {source['status']['fault']}"


def _is_being_built(observed: Observed, last: Reported) -> bool:
    """One on which this revision has failed had come up, whatever has become of it since."""
    if last.reason == InstallReason.FAILED and last.generation:
        return False
    cluster = observed.reader.live(CLUSTER_HEALTH, objects.key(observed.cluster))
    # A standby asks the server nothing.
    return not cluster["available"] if cluster else last.reason == InstallReason.WAITING


def _may_be_busy(observed: Observed, record: Record) -> bool:
    """A helm-controller that has died in an upgrade looks busy for ever, which must not stop the clock."""
    charts = (each.revision.install for each in observed.stored)
    longest = max((each.timeout_seconds for each in charts if isinstance(each, Chart)), default=0)
    return observed.reader.now.timestamp() < record.since + _TIMEOUTS_IN_AN_UPGRADE * longest
