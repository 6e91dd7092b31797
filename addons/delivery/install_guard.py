"""Refuses a change of install that could not be made in place. The cluster keeps what it has."""

from collections.abc import Iterable

from addons.api.configs import ConfigSpec
from addons.api.errors import Unrenderable
from addons.core.controller import Watch
from addons.core.problems import Problem
from addons.delivery import gate
from addons.delivery.gate import Case, Choice, Hold
from addons.delivery.observed import Observed
from addons.delivery.revisions import ABSENT
from addons.targets.install import Install
from addons.targets.model import ConfigModel


class InstallGuard:
    def watches(self, model: ConfigModel) -> Iterable[Watch]:
        return ()

    def decide(self, case: Case, choice: Choice) -> Choice:
        install = case.wanted.install if case.wanted else None
        if choice.hold or case.wanted == ABSENT or not (install and case.rendering):
            return choice
        if not (problem := _refusal(case.observed, install)):
            return choice
        source = case.rendering.source_of((ConfigSpec.install.key, *map(str, problem.path)))
        return gate.holding(case, Hold.of_error(Unrenderable(source.obj, source.path, problem.cause)))


def _refusal(observed: Observed, install: Install) -> Problem | None:
    for kind, found in observed.found.items():
        if kind != install.kind and (found.install or found.left):
            cause = (
                f"cannot take the place of the {kind} that the Cluster has, since neither installer knows "
                "the other's objects. Change it back, and uninstall with state: Absent before this edit"
            )
            return Problem((install.kind,), cause)
    return observed.addon.installer_for(install).refusal(observed, install)
