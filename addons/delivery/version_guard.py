"""A gate that keeps a Cluster's values when nothing but a provider's new API version would change them.

A new version can rename a field, and an expression with a default would then quietly give that.
"""

import contextlib
from collections.abc import Iterable, Iterator

from addons.api import wire
from addons.api.errors import Unrenderable
from addons.api.provenance import Provenance
from addons.api.wire import Reason
from addons.core import objects
from addons.core.controller import Watch
from addons.core.objects import Object
from addons.delivery import gate
from addons.delivery.gate import Case, Choice, Hold
from addons.sources import providers
from addons.targets import profiles
from addons.targets.model import ConfigModel
from addons.targets.target import Target


class VersionGuard:
    def watches(self, model: ConfigModel) -> Iterable[Watch]:
        return ()

    def decide(self, case: Case, choice: Choice) -> Choice:
        target = case.target
        if choice.hold or not case.wanted or Provenance.of(target.config).uid == wire.ACCEPT:
            return choice
        noted = objects.annotations(target.config).get(wire.VERSIONS_ANNOTATION)
        if not noted or gate.is_unchanged(case):
            return choice
        digest, *had = noted.split()
        changed = [each for each in _versions(target) if each not in had and _kind(each) in map(_kind, had)]
        if not changed or digest != profiles.digest(target.matching):
            return choice
        cause = (
            f"{changed[0].replace('/', ' is now read as ')}, which would change the values. They are kept. "
            f"Correct the profiles for that version, or set {wire.PROFILES_ANNOTATION} to {wire.ACCEPT}"
        )
        path = ("metadata", "annotations", wire.VERSIONS_ANNOTATION)
        error = Unrenderable(target.config, path, cause, Reason.PROFILES_CHANGED)
        return gate.holding(case, Hold.of_error(error))


def recorded(target: Target, config: Object) -> Object:
    """Its config, with a note of the versions that its profiles read, and of what those profiles are."""
    versions = list(_versions(target))
    noted = " ".join([profiles.digest(target.matching), *versions]) if versions else None
    return objects.with_annotations(config, {wire.VERSIONS_ANNOTATION: noted})


def _versions(target: Target) -> Iterator[str]:
    fields = frozenset[str]().union(*map(target.addon.model.renderer.providers_read, target.matching))
    for field in sorted(fields):
        with contextlib.suppress(Unrenderable):
            if (its := providers.contract(target.cluster, field, target.reader)) and its.kind.version:
                yield f"{its.kind.name}/{its.kind.version}"


def _kind(version: str) -> str:
    return version.partition("/")[0]
