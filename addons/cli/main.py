"""Picks the command. Only that command's module is imported, so the offline ones start at once."""

import gc
import importlib
import os
import re
import sys
from collections.abc import Sequence

import click
from click import shell_completion

from addons.cli import streams
from addons.core import redaction
from addons.core.problems import UserError

COMMANDS = {
    "run": "keep every cluster's data values Secret right",
    "render": "print the Secrets for some manifests, offline",
    "diff": "show what would change on the live fleet",
    "status": "show the fleet at a glance",
    "explain": "show where a cluster's values come from",
    "rollout": "follow or steer a staged rollout",
    "demo": "try it all on a local control plane",
    "completion": "print a shell completion script",
}
# For these, exit status 1 is an answer, so trouble must be told apart from it.
_TROUBLE_IS_2 = ("diff", "status", "explain", "rollout")
_WITH_VERBS = ("rollout",)
_KUBECTL_VALUE_FLAG = re.compile("-[nlo]|--(kubeconfig|context|namespace|selector|output)")
_SHORT_FLAG_WITH_EQUALS = re.compile("(-A?[nlof])=(.*)", re.DOTALL)
_INTERRUPTED = 130
_ALLOCATIONS_TO_A_COLLECTION = 1_000_000
COMPLETE_VARIABLE = "_ADDONS_COMPLETE"


def _for_click(words: Sequence[str]) -> list[str]:
    """Rewrites two of kubectl's forms that click lacks: `-o=json`, and flags before the command."""
    end = words.index("--") if "--" in words else len(words)
    result: list[str] = []
    for word in words[:end]:
        result += found.groups() if (found := _SHORT_FLAG_WITH_EQUALS.fullmatch(word)) else [word]
    result = _command_first(result)
    if result and result[0] in _WITH_VERBS:
        result[1:] = _command_first(result[1:])
    return [*result, *words[end:]]


def _command_first(words: list[str]) -> list[str]:
    for position, (before, word) in enumerate(zip(["", *words], words, strict=False)):
        if not word.startswith("-") and not _KUBECTL_VALUE_FLAG.fullmatch(before):
            return [word, *words[:position], *words[position + 1 :]]
    return words


class _Program(click.Group):
    """Holds only each command's name and summary, and imports the one that is chosen."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, _for_click(args))

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, _, rest = super().resolve_command(ctx, args)
        return name, importlib.import_module(f"addons.cli.{name}").main if name else None, rest


PROGRAM = _Program(
    help="Keeps the values of kapp-controller and other addons for Cluster API's clusters.",
    commands=[click.Command(name, short_help=summary) for name, summary in COMMANDS.items()],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)
click.version_option(package_name="addons", message="addons %(version)s")(PROGRAM)


def script() -> int:
    """`main`, as the whole life of a process."""
    # Imports and parsed objects make no cycles, and by default they would be walked again and again.
    gc.set_threshold(_ALLOCATIONS_TO_A_COLLECTION)
    try:
        return main()
    finally:
        # Or Python would walk them all once more, on its way out.
        gc.freeze()


def main(argv: Sequence[str] | None = None) -> int:
    """In place of click's own `main`, which exits 1 on Ctrl-C and on a closed pipe."""
    streams.guard()
    words = _for_click(sys.argv[1:] if argv is None else argv)
    trouble = 2 if words and words[0] in _TROUBLE_IS_2 else 1
    name = "kubectl addons" if sys.argv[0].endswith("kubectl-addons") else "addons"
    try:
        return _invoke(name, words)
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.UsageError as error:
        error.show()
        return error.exit_code
    except UserError as error:
        print(f"error: {redaction.scrub(str(error))}", file=sys.stderr)
        return trouble
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # The reader has gone, as `head` does.
        return 2
    except Exception:
        # Python's own status for a crash is 1, which a pipeline would take for "values would change".
        sys.excepthook(*sys.exc_info())
        return trouble


def _invoke(name: str, words: list[str]) -> int:
    try:
        if request := os.environ.get(COMPLETE_VARIABLE):
            return shell_completion.shell_complete(PROGRAM, {}, name, COMPLETE_VARIABLE, request)
        with PROGRAM.make_context(name, words) as ctx:
            code: int = PROGRAM.invoke(ctx)
        return code
    finally:
        sys.stdout.flush()
