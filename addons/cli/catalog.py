"""The lists of renderers and of installers. Nothing else imports one."""

import dataclasses
from collections.abc import Callable

from addons.cli import flags
from addons.core.objects import Object
from addons.installers.carvel.installer import Carvel
from addons.installers.carvel.package import AllowList, FixedAllowList
from addons.installers.flux.installer import Flux
from addons.preview.settings import PlanSettings
from addons.renderers.kapp import model as kapp
from addons.renderers.template import model as templated
from addons.targets.model import ConfigModel


def models(honor_skip_tls_verify: bool = False, install_packages: tuple[str, ...] = ()) -> list[ConfigModel]:
    return _all(bool(honor_skip_tls_verify), FixedAllowList(packages(install_packages)))


def plan_settings(honor_skip_tls_verify: bool | None, install_packages: tuple[str, ...]) -> PlanSettings:
    return PlanSettings(honor_skip_tls_verify, packages(install_packages) if install_packages else None)


def following(plan_settings: PlanSettings, honor_skip_tls_verify: bool | None) -> list[ConfigModel]:
    """For the commands that read a server. They plan each Cluster as its controller would."""
    return _all(bool(honor_skip_tls_verify), plan_settings, plan_settings.honors_skip_tls_verify)


def packages(install_packages: tuple[str, ...]) -> frozenset[str]:
    return frozenset(flags.listed(install_packages)) - {""}


def _all(
    honor: bool, allowed: AllowList, honored_on: Callable[[Object], bool] | None = None
) -> list[ConfigModel]:
    carvel = Carvel(allowed)
    written = [kapp.model(honor_skip_tls_verify=honor, honored_on=honored_on)]
    shared = templated.model(taken=[each.addon for each in written])
    return [
        *(dataclasses.replace(each, installers=(carvel,)) for each in written),
        dataclasses.replace(shared, installers=(carvel, Flux())),
    ]


def chosen(every_model: list[ConfigModel], addon: tuple[str, ...]) -> list[ConfigModel]:
    return [dataclasses.replace(each, chosen=frozenset(flags.listed(addon))) for each in every_model]
