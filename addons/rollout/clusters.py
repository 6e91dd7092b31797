"""What rollouts need to know of a Cluster beyond its addons: whether it has come up, and can be a canary."""

from collections.abc import Iterator

from addons.api.configs import ConfigStatus
from addons.api.wire import UNFINISHED, InstallReason
from addons.core import objects, selectors
from addons.core.objects import Object
from addons.core.reader import Reader
from addons.delivery.gate import Case
from addons.delivery.installer import is_finished
from addons.delivery.revisions import NOTHING
from addons.rollout import views
from addons.rollout.members import ASIDE, Phase
from addons.rollout.policy import Policy
from addons.rollout.views import ClusterFacts
from addons.targets import dependencies, ownership, profiles, selection
from addons.targets.target import target_key

# Where no install says when a Cluster has come up, and it never says so itself.
_NEW_SECONDS = 3600
_INSTALLING = (*UNFINISHED, InstallReason.FAILED)


def new_for(case: Case) -> float:
    """Seconds for which the Cluster stays new to the addon, unless something happens. 0 if it is not new."""
    observed, installed = case.observed, case.installed
    live, reader = observed.live, observed.reader
    if not (live.record.new_cluster if live else not _has_had_values(case)):
        return 0
    if live and live.revision != NOTHING:
        if is_finished(installed):
            return 0
        # A record from before any rollout does not say whether the Cluster had come up by then.
        if installed and installed.reason in _INSTALLING and live.record.gate:
            return _NEW_SECONDS
    elif live and dependencies.names(case.target):
        # It may come up, by its CNI, before it is this addon's turn.
        return _NEW_SECONDS
    facts = _facts_of(observed.cluster, reader)
    if facts.available:
        return 0
    if installed.reason in _INSTALLING if installed else case.wanted and case.wanted.install:
        return _NEW_SECONDS
    now = reader.now.timestamp()
    # One that is only in a file has no time of creation yet.
    return max(0.0, (facts.created or now) + _NEW_SECONDS - now)


def _has_had_values(case: Case) -> bool:
    """The loss of its Secrets may well make a Cluster unavailable, and must not make it new."""
    observed = case.observed
    installed = any(ownership.is_owned(each, observed.cluster) for each in observed.installs.values())
    return bool(
        observed.stored or observed.written or installed or ConfigStatus.of(case.target.config).revision
    )


def _facts_of(cluster: Object, reader: Reader) -> ClusterFacts:
    key = objects.key(cluster)
    kept = reader.get(views.CLUSTERS, key) or reader.live(views.CLUSTERS, key)
    return ClusterFacts.of(kept) if kept else ClusterFacts()


def lacks_first_wave(policy: Policy, reader: Reader) -> bool:
    """Whether the first wave selects no cluster, though a later one does."""
    return not any(_selected(policy, policy.waves[0].selector, reader)) and any(_selected(policy, {}, reader))


def has_canary(policy: Policy, addon: str, reader: Reader) -> bool:
    """Whether some cluster of the first wave would try a change, if it had one."""
    for cluster in _selected(policy, policy.waves[0].selector, reader):
        entry = views.MEMBERS.get(reader, target_key(addon, objects.key(cluster)))
        facts = ClusterFacts.of(cluster)
        if not entry and facts.available and not facts.aside:
            return True
        if (
            entry
            and entry.rollout == policy.name
            and entry.member.phase not in (Phase.NEW, Phase.FAILED, *ASIDE)
        ):
            return True
    return False


def _selected(policy: Policy, wave: Object, reader: Reader) -> Iterator[Object]:
    for cluster in selection.clusters_for(wave, {}, views.CLUSTERS, reader):
        in_wave = selectors.matches(wave, objects.labels(cluster))
        if in_wave and profiles.match(policy.cluster_selector, policy.namespace_selector, cluster, reader):
            yield cluster
