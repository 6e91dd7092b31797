"""Flux, as an `Installer`. Only `uninstalling.py` deletes a HelmRelease."""

from collections.abc import Iterable, Iterator

from addons.api.wire import FAILED_TRIAL, TRIAL, InstallReason
from addons.core import objects, plan
from addons.core.controller import Grant, Watch
from addons.core.objects import CLUSTER, Key, Object
from addons.core.plan import Write
from addons.core.problems import Problem
from addons.core.reader import Reader
from addons.core.views import View
from addons.delivery.installer import Found, InstallState, Mode, Reported, Uninstall, cannot_tell
from addons.delivery.observed import Observed
from addons.delivery.revisions import Record, Revision, Stored
from addons.installers.flux import proof, release, sources, uninstalling
from addons.installers.flux.chart import Chart
from addons.installers.flux.views import PROFILES, RELEASES, SOURCES, by_source
from addons.targets import profiles
from addons.targets.addon import Addon
from addons.targets.install import Install
from addons.targets.model import ConfigModel
from addons.targets.target import target_key
from addons.targets.views import marked_for

# A HelmRelease that is not ours is not watched either.
_UNWATCHED_SECONDS = 10
_STARTING_SECONDS = 1


class Flux:
    """Only a profile can name a chart, so it needs no list of those that are allowed."""

    installs = Chart
    written = (RELEASES, *SOURCES)
    views = (PROFILES, *written)
    # Changing an object's owners takes `delete`.
    grants = (
        Grant(RELEASES.kind, ("get", "create", "patch", "delete")),
        *(Grant(each.kind, ("get", "create", "patch")) for each in SOURCES),
    )
    controllers = (sources.SourceController(),)

    def watches(self, model: ConfigModel) -> Iterator[Watch]:
        yield Watch(RELEASES, _targets_of_release, owned=True)
        yield from (Watch(each, _targets_of_source) for each in SOURCES)

    def kept(self, addon: Addon, cluster: Object, reader: Reader) -> dict[View, Object]:
        found = reader.get(RELEASES, release.key(addon, cluster)) if reader.serves(RELEASES) else None
        return {RELEASES: found} if found else {}

    def find(self, observed: Observed) -> Found:
        reader = observed.reader
        is_blind = reader.is_forbidden(RELEASES) or reader.is_starting(RELEASES)
        return Found(blind=True) if is_blind else release.find(observed)

    def refusal(self, observed: Observed, install: Install) -> Problem | None:
        assert isinstance(install, Chart)
        return release.reinstall(observed, install)

    def state(
        self, observed: Observed, revision: Revision, record: Record | None, last: Reported
    ) -> InstallState:
        if obstacle := _obstacle(observed, release.chart_in(revision)):
            return obstacle
        current = release.of(observed)
        if current and release.is_suspended(current) and not objects.is_deleting(current):
            if not release.is_suspended_by_us(current):
                return InstallState(InstallReason.PAUSED, f"{objects.title(current)} is suspended")
            if not _is_wanted(observed, revision, record):
                cause = f"no profile selects the Cluster, so {release.find(observed).left}"
                return InstallState(InstallReason.PAUSED, cause)
        found = proof.of(observed, revision, record, last)
        if rival := _rival(observed, revision, record):
            return _unconfirmed(observed, release.chart_in(revision), rival, found)
        return found

    def resolved(self, observed: Observed, install: Install) -> str:
        return install.version

    def writes(self, observed: Observed, revision: Revision, record: Record | None) -> list[Write]:
        chart, current = release.chart_in(revision), release.of(observed)
        if _obstacle(observed, chart) or (current and objects.is_deleting(current)):
            return []
        wanted = release.wanted(observed, revision, record)
        runs = _is_wanted(observed, revision, record)
        writes = sources.keep(chart, objects.namespace(observed.cluster), observed.reader)
        if _rival(observed, revision, record):
            return writes
        return writes + plan.ensure(
            RELEASES, current, release.resumed(wanted) if runs else release.suspended(wanted)
        )

    def release(self, observed: Observed) -> list[Write]:
        current = release.of(observed)
        if not current or objects.is_deleting(current):
            return []
        return plan.patch(RELEASES, current, release.released(current))

    def uninstall(self, observed: Observed, last: Stored | None) -> Uninstall | None:
        obstacle = _out_of_reach(observed, [RELEASES])
        return Uninstall(obstacle) if obstacle else uninstalling.step(observed)

    def upkeep(self, observed: Observed, mode: Mode) -> list[Write]:
        current, live = release.of(observed), observed.live
        # To suspend one that is being deleted ends its uninstall, which only a Cluster's own end calls for.
        if not current or (objects.is_deleting(current) and mode is not Mode.CLUSTER_DELETING):
            return []
        if mode is Mode.NO_CONFIG and live and _is_unfinished(observed, *live):
            return self.writes(observed, *live)
        if mode is not Mode.ACTIVE or release.is_released(current):
            return plan.patch(RELEASES, current, release.suspended(current))
        runs = _is_wanted(observed, *live) if live else _is_selected(observed)
        return plan.patch(RELEASES, current, release.resumed(current) if runs else release.suspended(current))


def _is_wanted(observed: Observed, revision: Revision, record: Record | None) -> bool:
    """Whether Flux is to go on working on the release."""
    return _is_selected(observed) or _is_unfinished(observed, revision, record)


def _is_selected(observed: Observed) -> bool:
    return bool(profiles.selecting(observed.addon, observed.cluster, observed.reader))


def _is_unfinished(observed: Observed, revision: Revision, record: Record | None) -> bool:
    """Whether a rollout waits for Flux. A suspension would fail its trial, or strand its return."""
    if not record or not isinstance(revision.install, Chart):
        return False
    if record.returned:
        return not proof.has_arrived(observed, revision, record)
    return TRIAL in record.gate and record.gate.get(FAILED_TRIAL) != revision.id


def _rival(observed: Observed, revision: Revision, record: Record | None) -> Object | None:
    """The source that keeps a chart from this cluster. None takes away one that it has, or has had."""
    chart, current = release.chart_in(revision), release.of(observed)
    has_it = objects.dig(current, "spec", "chartRef", "name") == chart.source_name
    if has_it or (record and (record.good or record.returned)):
        return None
    return sources.rival(chart, objects.namespace(observed.cluster), observed.reader)


def _unconfirmed(observed: Observed, chart: Chart, rival: Object, found: InstallState) -> InstallState:
    """No watch leads from a source to a cluster whose HelmRelease does not name it yet."""
    own = next(iter(sources.of(chart, objects.namespace(observed.cluster), observed.reader)), None)
    if not (own and sources.pin(own)):
        is_faulty = objects.dig(own, "status", "fault")
        return found._replace(again=_UNWATCHED_SECONDS if is_faulty else _STARTING_SECONDS)
    cause = (
        f"the tag {chart.version} has moved: {objects.title(own)} has another digest than "
        f"{objects.title(rival)} got before it. Publish another version, or correct spec.ref.digest in either"
    )
    return InstallState(InstallReason.CONFLICT, cause, again=_UNWATCHED_SECONDS)


def _obstacle(observed: Observed, chart: Chart) -> InstallState | None:
    """Why we may not keep the HelmRelease, if so."""
    if obstacle := _out_of_reach(observed, (RELEASES, *sources.views_for(chart))):
        return obstacle
    if problem := release.reinstall(observed, chart):
        # A gate refuses such an edit, so this is a stored revision, or somebody has edited the HelmRelease.
        return InstallState(InstallReason.CONFLICT, f"{'.'.join(map(str, problem.path))} {problem.cause}")
    return None


def _out_of_reach(observed: Observed, views: Iterable[View]) -> InstallState | None:
    reader = observed.reader
    for view in views:
        if reader.is_forbidden(view):
            return cannot_tell(view)
        if reader.is_starting(view):
            return InstallState(InstallReason.IN_PROGRESS, "looking for Flux", again=_STARTING_SECONDS)
        if not reader.serves(view):
            cause = (
                f"there is no {view.kind.name} CRD at {view.kind.api_version}; "
                "install Flux's helm-controller and source-controller on the management cluster"
            )
            return InstallState(InstallReason.NO_CRD, cause)
    if (existing := release.existing(observed)) and not release.of(observed):
        cause = f"{objects.title(existing)} is not ours; to hand its release over, suspend and then delete it"
        return InstallState(InstallReason.CONFLICT, cause, again=_UNWATCHED_SECONDS)
    return None


def _targets_of_release(obj: Object, reader: Reader) -> Iterator[Key]:
    """Its name may be shortened, but its owner's is whole."""
    for owner in filter(CLUSTER.describes, objects.owners(obj)):
        yield from (
            target_key(addon, Key(objects.namespace(obj), owner["name"])) for addon in marked_for(obj)
        )


def _targets_of_source(source: Object, reader: Reader) -> Iterator[Key]:
    for each in reader.find(RELEASES, by_source, objects.key(source)):
        yield from _targets_of_release(each, reader)
