"""The list of addons. Nothing else imports one."""

import dataclasses
from collections.abc import Callable

from addons.cli import flags
from addons.core.objects import Object
from addons.renderers.kapp import addon as kapp
from addons.renderers.template import addon as templated
from addons.report.settings import PlanSettings
from addons.targets.addon import Addon


def addons(honor_skip_tls_verify: bool = False, install_packages: tuple[str, ...] = ()) -> list[Addon]:
    return _all(bool(honor_skip_tls_verify), _packages(install_packages))


def plan_settings(honor_skip_tls_verify: bool | None, install_packages: tuple[str, ...]) -> PlanSettings:
    return PlanSettings(honor_skip_tls_verify, _packages(install_packages) if install_packages else None)


def following(plan_settings: PlanSettings, honor_skip_tls_verify: bool | None) -> list[Addon]:
    """For the commands that read a server. They plan each Cluster as its controller would."""
    found = _all(bool(honor_skip_tls_verify), frozenset(), plan_settings.honors_skip_tls_verify)
    return [dataclasses.replace(each, installable_by_cluster=plan_settings.installable) for each in found]


def _packages(install_packages: tuple[str, ...]) -> frozenset[str]:
    return frozenset(flags.listed(install_packages)) - {""}


def _all(
    honor: bool, installable: frozenset[str], honored_on: Callable[[Object], bool] | None = None
) -> list[Addon]:
    written = [kapp.addon(honor_skip_tls_verify=honor, honored_on=honored_on, installable=installable)]
    return [*written, templated.addon(taken=[each.name for each in written], installable=installable)]


def chosen(every_addon: list[Addon], addon: tuple[str, ...]) -> list[Addon]:
    return [dataclasses.replace(each, chosen=frozenset(flags.listed(addon))) for each in every_addon]
