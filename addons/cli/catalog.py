"""The list of addons. Nothing else imports one."""

import dataclasses

from addons.cli import flags
from addons.fleet.addon import Addon
from addons.kapp import addon as kapp
from addons.templated import addon as templated


def addons(honor_skip_tls_verify: bool = False, install_packages: tuple[str, ...] = ()) -> list[Addon]:
    installable = frozenset(flags.listed(install_packages)) - {""}
    written = [kapp.addon(honor_skip_tls_verify=honor_skip_tls_verify, installable=installable)]
    return [*written, templated.addon(taken=[each.name for each in written], installable=installable)]


def chosen(every_addon: list[Addon], addon: tuple[str, ...]) -> list[Addon]:
    return [dataclasses.replace(each, chosen=frozenset(flags.listed(addon))) for each in every_addon]
