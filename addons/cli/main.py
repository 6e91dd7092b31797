"""Picks the command. Only that command's module is imported, so the offline ones start at once."""

import argparse
import importlib
import os
import sys
from collections.abc import Sequence
from types import ModuleType

from addons.core import redaction
from addons.core.problems import UserError

COMMANDS = {
    "run": "keep every cluster's data values Secret right",
    "render": "print the Secrets for some manifests, offline",
    "diff": "show what would change on the live fleet",
    "status": "show the fleet at a glance",
    "explain": "show where a cluster's values come from",
    "demo": "try it all on a local control plane",
    "completion": "print a shell completion script",
}
# For these, exit status 1 is an answer, so trouble must be told apart from it.
_TROUBLE_IS_2 = ("diff", "status", "explain")
_KUBECTL_VALUE_FLAGS = (
    "--kubeconfig",
    "--context",
    "-n",
    "--namespace",
    "-l",
    "--selector",
    "-o",
    "--output",
)
_INTERRUPTED = 130


def _program() -> str:
    return "kubectl addons" if sys.argv[0].endswith("kubectl-addons") else "addons"


def load(command: str) -> tuple[ModuleType, argparse.ArgumentParser]:
    module = importlib.import_module(f"addons.cli.{command}")
    parser = argparse.ArgumentParser(
        prog=f"{_program()} {command}", description=module.__doc__, allow_abbrev=False
    )
    module.add_arguments(parser)
    return module, parser


def _without_command(arguments: Sequence[str]) -> int:
    import importlib.metadata

    parser = argparse.ArgumentParser(
        prog=_program(), description="Keeps kapp-controller's data values for Cluster API."
    )
    parser.add_argument(
        "--version", action="version", version=f"addons {importlib.metadata.version('addons')}"
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    parser.parse_args(arguments)
    parser.print_help(sys.stderr)
    return 2


def _command_position(arguments: Sequence[str]) -> int | None:
    """As with kubectl, its own flags may come before the command."""
    for position, word in enumerate(arguments):
        if not word.startswith("-") and (
            position == 0 or arguments[position - 1] not in _KUBECTL_VALUE_FLAGS
        ):
            return position if word in COMMANDS else None
    return None


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    position = _command_position(arguments)
    if position is None:
        return _without_command(arguments)
    command = arguments.pop(position)
    try:
        module, parser = load(command)
        code: int = module.main(parser.parse_intermixed_args(arguments))
        sys.stdout.flush()
    except UserError as error:
        print(f"error: {redaction.scrub(str(error))}", file=sys.stderr)
        return 2 if command in _TROUBLE_IS_2 else 1
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 2
    except Exception:
        # Python's own status for a crash is 1, which a pipeline would take for "values would change".
        sys.excepthook(*sys.exc_info())
        return 2 if command in _TROUBLE_IS_2 else 1
    return code
