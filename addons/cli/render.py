"""Print the Secrets that `run` would write for these manifests, with no cluster.

A FILE is YAML or JSON, a folder, or - for stdin.
Exits 1 if a config cannot be rendered. The others are still printed.
"""

import functools
import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from addons.api import wire
from addons.cli import catalog, flags, golden, manifests, output, tenancy
from addons.core.objects import Object
from addons.delivery import secrets
from addons.manifests import printing
from addons.manifests.files import Exclusions
from addons.preview.inputs import Inputs
from addons.report import manifests as chart_report
from addons.report import render
from addons.targets.model import ConfigModel

if TYPE_CHECKING:
    from addons.tenancy.config import Config


@flags.command(__doc__, flags.ADDON, *flags.OPTIONS, every_model=catalog.models, models=catalog.chosen)
@click.argument("files", metavar="FILE...", type=flags.FILE, nargs=-1, required=True)
@click.option("-n", "--namespace", type=flags.name, default="default", help="for objects that name none")
@click.option("-o", "--output", "form", type=click.Choice(["yaml", "json"]), help="json prints a v1 List")
@click.option("--values", is_flag=True, help="print the values text alone")
@manifests.options("print what Helm makes of each chart, with secrets masked")
@click.option(
    "--output-dir",
    type=click.Path(file_okay=False),
    metavar="DIR",
    help="write a file for each cluster, and remove those of clusters that have gone",
)
@click.option("--show-credentials", is_flag=True, help="with --output-dir: do not mask passwords and keys")
@click.option("--strict", is_flag=True, help="fail on a warning, a Cluster with no config, or a ${VARIABLE}")
@click.option("--stub-missing", is_flag=True, help="use placeholders for absent or encrypted references")
@click.option("--exclude", metavar="GLOB", multiple=True, help="files and folders not to read; repeatable")
@tenancy.option
def main(
    files: tuple[str, ...],
    namespace: str,
    form: str | None,
    values: bool,
    with_manifests: bool,
    api_versions: tuple[str, ...],
    output_dir: str | None,
    show_credentials: bool,
    strict: bool,
    stub_missing: bool,
    exclude: tuple[str, ...],
    models: list[ConfigModel],
    tenancy_config: "Config | None",
) -> int:
    if form and values:
        raise click.UsageError("-o cannot go with --values")
    if with_manifests and (values or show_credentials):
        raise click.UsageError("--manifests cannot go with --values or --show-credentials")
    if output_dir == "":  # an unset shell variable, which Path would take for the current folder
        raise click.UsageError("--output-dir is empty")
    if show_credentials and not output_dir:
        raise click.UsageError("--show-credentials needs --output-dir; what is printed is never masked")
    charts = manifests.charts(with_manifests, api_versions)
    folder = Path(output_dir) if output_dir else None
    ours = [folder, *(folder / name for name in golden.written(folder))] if folder else []
    excluded = Exclusions(exclude, frozenset(map(os.path.realpath, ours)))
    inputs = Inputs(models, files, namespace, excluded=excluded, stub_missing=stub_missing)
    report = render.render(inputs, tenancy_config, strictly=strict)
    extension = "values.yaml" if values else form or "yaml"
    text = functools.partial(_text, form=form, values=values)
    if charts:
        report, releases = chart_report.render(report, inputs, charts)
        extension = f"manifests.{extension}"
    if not folder:
        output.raw(manifests.text(releases, form) if charts else text(report.objects))
    output.notes(report.notes + report.warnings + report.errors + report.refusals)
    if folder:
        # A chart's manifests come masked.
        mask = not (show_credentials or charts)
        golden.write(folder, golden.contents(report, extension, text, mask=mask))
    if strict and report.warnings:
        output.notes(["error: --strict allows no warnings"])
    return 1 if report.errors or report.refusals or (strict and report.warnings) else 0


def _text(items: list[Object], form: str | None, values: bool) -> str:
    if values:
        return "---\n".join(filter(None, (secrets.text(each, wire.VALUES_KEY) for each in items)))
    if form == "json":
        return printing.to_json({"apiVersion": "v1", "kind": "List", "items": items})
    return printing.to_yaml(items)
