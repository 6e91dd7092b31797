"""What `make dist` runs."""

import pathlib
import shutil

import click

from addons.core.problems import UserError
from addons.manifests import printing
from deploy.packaging import chart, provider, schemas, source


@click.command()
@click.option("--image", required=True, help="registry/name:tag")
@click.option("--components", default="", help="those of deploy/components to build into the plain files")
@click.option("--output", type=click.Path(file_okay=False, path_type=pathlib.Path), default="dist")
def main(image: str, components: str, output: pathlib.Path) -> None:
    try:
        written = _write(source.Image.parse(image), components.replace(",", " ").split(), output)
    except (UserError, OSError) as error:
        raise click.ClickException(str(error)) from error
    click.echo("\n".join(map(str, written)))


def _write(image: source.Image, components: list[str], output: pathlib.Path) -> list[pathlib.Path]:
    if unknown := [name for name in components if name not in source.COMPONENTS]:
        raise UserError(f"COMPONENTS has {unknown[0]!r}, which is not one of {', '.join(source.COMPONENTS)}")
    components = sorted(set(components))
    plain = source.build(image, components)
    if source.needs_serving(plain) and source.SERVING not in components:
        return _write(image, [*components, source.SERVING], output)

    output.mkdir(parents=True, exist_ok=True)
    files = {
        output / "install.yaml": plain,
        output / "install-tanzu.yaml": source.build(image, components, "tanzu"),
    }
    for path, built in files.items():
        path.write_text(printing.to_yaml(built))
    dashboard = shutil.copyfile(source.DEPLOY / "components/dashboard/addons.json", output / "dashboard.json")
    return [
        *files,
        chart.write(image, output),
        provider.write(plain, output),
        dashboard,
        schemas.write(output),
    ]


if __name__ == "__main__":
    main()
