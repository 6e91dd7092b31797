"""How flags become typed values, and the flags that several commands share."""

import collections
import inspect
import math
from collections.abc import Callable, Iterable
from typing import Any

import click

from addons.core import objects

# Whoever opens the file says what is wrong with it. The type is there for completion.
FILE = click.Path(readable=False)


class Flag(click.Option):
    def __init__(self, *names: Any, section: str, **settings: Any) -> None:
        super().__init__(*names, **settings)
        self.section = section


class Command(click.Command):
    """Each builder makes one value. It and the callback name the flags and earlier values that they take."""

    def __init__(self, *, builders: dict[str, Callable[..., object]], **settings: Any) -> None:
        super().__init__(**settings)
        self._builders = builders

    def values(self, ctx: click.Context) -> dict[str, Any]:
        values = dict(ctx.params)
        for key, build in self._builders.items():
            values[key] = _call(ctx, build, values)
        return values

    def invoke(self, ctx: click.Context) -> Any:
        assert self.callback
        return _call(ctx, self.callback, self.values(ctx))

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections = collections.defaultdict(list)
        for param in self.get_params(ctx):
            if isinstance(param, click.Option) and (row := param.get_help_record(ctx)):
                sections[param.section if isinstance(param, Flag) else "Options"].append(row)
        for title, rows in sections.items():
            with formatter.section(title):
                formatter.write_dl(rows, col_max=40)


def _call(ctx: click.Context, function: Callable[..., Any], values: dict[str, Any]) -> Any:
    return ctx.invoke(function, **{key: values[key] for key in inspect.signature(function).parameters})


def command(
    help: str | None, *shared: click.Parameter, **builders: Callable[..., object]
) -> Callable[[Callable[..., int]], Command]:
    return click.command(cls=Command, help=help, params=list(shared), builders=builders)


def duration(text: str) -> float:
    """A Go duration, in seconds."""
    import durationpy

    try:
        seconds: float = durationpy.from_str(text).total_seconds()
    except (ValueError, OverflowError):
        raise click.BadParameter(f"{text!r} is not a duration such as 500ms, 15s or 1h30m") from None
    if seconds <= 0:
        raise click.BadParameter("must be longer than zero")
    return seconds


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise click.BadParameter(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def rate(text: str) -> float:
    if not 0 <= float(text) < math.inf:
        raise click.BadParameter("must be 0 or more")
    return float(text)


def boolean(text: str) -> bool:
    """Go's spellings. click's own type would take an empty value, as from an unset variable, for false."""
    if text.lower() not in ("1", "t", "true", "0", "f", "false"):
        raise click.BadParameter(f"{text!r} is not true or false")
    return text.lower() in ("1", "t", "true")


def name(text: str) -> str:
    if text and not objects.is_object_name(text):
        raise click.BadParameter(f"{text!r} is not a valid name: use lower-case letters, digits, - and .")
    return text


def listed(values: Iterable[str]) -> list[str]:
    """Of a flag that may be repeated, and takes commas."""
    return [each.strip() for value in values for each in value.split(",")]


LOGIN = (
    click.Option(["--kubeconfig"], type=FILE, help="default: $KUBECONFIG, ~/.kube/config, the pod's account"),
    click.Option(["--context"], metavar="NAME", help="the kubeconfig context to use"),
)
ADDON = click.Option(["--addon"], metavar="NAME,...", multiple=True, help="only these addons (default: all)")


def _planning(section: str, switch: str, default: str) -> tuple[Flag, ...]:
    return (
        Flag(
            [switch],
            section=section,
            is_flag=True,
            default=None,
            help="render dangerousSkipTLSVerify from the config, else from the Cluster's annotation",
        ),
        Flag(
            ["--install-packages"],
            section=section,
            metavar="NAME,...",
            multiple=True,
            help=f"the packages that spec.install may install{default}",
        ),
    )


OPTIONS = _planning("What is planned", "--honor-skip-tls-verify", " (default: none)")
OVERRIDES = _planning(
    "What is planned (default: what the controller has published)",
    "--honor-skip-tls-verify/--no-honor-skip-tls-verify",
    "",
)
