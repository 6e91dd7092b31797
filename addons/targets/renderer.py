"""A renderer turns a config and its Cluster into values. This is all that the shared code knows of one."""

import dataclasses
from collections.abc import Callable, Iterable

from addons.core.objects import Object
from addons.core.problems import Finding, Problem
from addons.sources.settings import Source, Sources
from addons.targets.rendering import Rendering

# Lists all of the addon's profiles, whichever Clusters they select.
AllProfiles = Callable[[], Iterable[Object]]


@dataclasses.dataclass(frozen=True)
class Renderer:
    # Takes a config with its defaults, its Cluster and their sources. Raises `Unrenderable`.
    render: Callable[[Object, Object, Sources], Rendering]
    # What `render` reads of a Cluster's spec; None for all of it, with every annotation. A change to
    # anything else causes no reconcile.
    cluster_fields: tuple[tuple[str, ...], ...] | None
    # Where a config may set the proxy and trust settings itself, if anywhere.
    settings_path: tuple[str, ...] = ()
    # What is wrong with a config's spec, though the API server takes it.
    spec_problems: Callable[[Object], Iterable[Problem]] = lambda spec: ()
    # What is wrong with a profile's spec, though the API server takes it. Paths start at the profile.
    profile_problems: Callable[[Object], Iterable[Problem]] = lambda spec: ()
    # Takes a profile that has an `enabledIf`, a Cluster and its sources. Raises `Unrenderable`.
    is_enabled: Callable[[Object, Object, Sources], bool] = lambda profile, cluster, sources: True
    # The fields of a Cluster that refer to the providers' objects which a profile reads.
    providers_read: Callable[[Object], frozenset[str]] = lambda profile: frozenset()
    # Raises `Unrenderable` if these layers are too much work together. It is asked before they are used.
    require_affordable: Callable[[list[Source]], object] = lambda layers: None
    # The warnings that a config earns whatever its Cluster.
    config_warnings: Callable[[Object], Iterable[Finding]] = lambda config: ()
    # The warnings that a rendered config's layers earn.
    layer_warnings: Callable[[Sources, AllProfiles], Iterable[Finding]] = lambda sources, profiles: ()
    # Anyone may have written to a live Secret, so reports show what it holds only under these names, and
    # under those that the new values have.
    value_names: frozenset[str] = frozenset()
