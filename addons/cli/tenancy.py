"""Reads tenancy's config file, and gives the commands that read manifests a flag for it."""

import json
import pathlib
from typing import TYPE_CHECKING

import click

from addons.api import published
from addons.cli import flags
from addons.core.problems import UserError
from addons.manifests import documents

if TYPE_CHECKING:
    from addons.preview.settings import PlanSettings
    from addons.tenancy.config import Config


def read(path: pathlib.Path) -> tuple["Config", str]:
    """The config, and a text for publishing. That has no comments, since they may say anything."""
    from addons.tenancy import config

    try:
        data = path.read_bytes()
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from None
    parsed = config.parse(data, str(path))
    found, _ = documents.parse(data, str(path))
    return parsed, json.dumps(
        found[0].value if found else {}, sort_keys=True, ensure_ascii=False, default=str
    )


def in_force(given: "Config | None", settings: "PlanSettings") -> "Config | None":
    """The flag's, or else the controller's. With neither, it is inferred from the trees."""
    from addons.tenancy import config

    if given or not settings.tenancy_config:
        return given
    return config.parse(settings.tenancy_config.encode(), f"the {published.KIND.name}'s tenancy config")


def _parse_flag(ctx: click.Context, param: click.Parameter, path: str | None) -> "Config | None":
    if path is None or ctx.resilient_parsing:
        return None
    try:
        return read(pathlib.Path(path))[0]
    except UserError as error:
        raise click.BadParameter(str(error)) from None


option = click.option(
    "--tenancy-config",
    type=flags.FILE,
    metavar="FILE",
    callback=_parse_flag,
    help="what the files' namespace trees pass on (default: the controller's, else inferred)",
)
