"""Notes on the Clusters of which a command cannot be sure."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from addons.api.wire import InstallReason
from addons.core.objects import Key, Kind
from addons.core.problems import some
from addons.delivery.revisions import Revision
from addons.preview.forecast import Forecast


def note(clusters: Iterable[Key], cause: str) -> list[str]:
    names = sorted(map(str, clusters))
    return [f"{some(names)}: {cause}"] if names else []


def unseen_installs(then: Forecast, before: Forecast | None = None) -> dict[Key, str]:
    """By Cluster, why the user may not see its install. With `before`, only where it changes."""
    wanted, earlier = set(_unseen(then)), set(_unseen(before) if before else ())
    return {
        each.cluster: f"you may not list {each.kind.name}s, so a change to its install would go unseen"
        for each in wanted ^ earlier
    }


class _Unseen(NamedTuple):
    addon: str
    cluster: Key
    revision: Revision
    kind: Kind


def _unseen(foreseen: Forecast) -> Iterator[_Unseen]:
    for each in foreseen.configs:
        revision = each.delivery.choice.revision if each.delivery else None
        if not (each.cluster and revision and revision.install and each.installed):
            continue
        # Any of them may have what is to be uninstalled.
        installers = each.addon.installers if each.is_absent else [each.addon.installer_for(revision.install)]
        for view in (view for installer in installers for view in installer.written):
            if each.installed.reason == InstallReason.CANNOT_TELL and foreseen.snapshot.is_forbidden(view):
                yield _Unseen(each.addon.name, each.cluster, revision, view.kind)


def notes(causes: Mapping[Key, str]) -> list[str]:
    """One for each cause, with its Clusters."""
    found = []
    for cause in sorted(set(causes.values())):
        found += note((key for key in causes if causes[key] == cause), cause)
    return found
