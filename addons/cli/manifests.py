"""The flag `--manifests`, which `render` and `diff` share."""

import dataclasses
import sys
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click

from addons.cli import flags
from addons.manifests import printing
from addons.preview.charts import Charts
from addons.report.manifests import Manifests

F = TypeVar("F", bound=Callable[..., Any])

_CLEAR_LINE = "\r\x1b[K"


def options(purpose: str) -> Callable[[F], F]:
    switch = click.option("--manifests", "with_manifests", is_flag=True, help=f"{purpose}; needs helm")
    served = click.option(
        "--api-versions",
        metavar="GROUP/VERSION",
        multiple=True,
        help="with --manifests: tell charts that the clusters serve this; repeatable",
    )
    return lambda command: switch(served(command))


def charts(with_manifests: bool, api_versions: tuple[str, ...]) -> Charts | None:
    """It lasts as long as the command."""
    if not with_manifests:
        if api_versions:
            raise click.UsageError("--api-versions needs --manifests")
        return None
    return click.get_current_context().with_resource(Charts(_progress, list(flags.listed(api_versions))))


def _progress(doing: str, done: int, total: int) -> None:
    if sys.stderr.isatty():
        print(
            _CLEAR_LINE + (f"{doing}: {done} of {total}" if total else ""),
            end="",
            file=sys.stderr,
            flush=True,
        )


def text(groups: Sequence[Manifests], form: str | None) -> str:
    if form == "json":
        return printing.to_json({"releases": list(map(dataclasses.asdict, groups))})
    return "---\n".join(
        f"# {each.addon}, chart {each.chart} {each.version}, on {', '.join(each.clusters)}\n"
        + printing.to_yaml(each.items)
        for each in groups
    )
