"""Print a script that completes `addons` in your shell. For bash: source <(addons completion bash)

`kubectl addons` needs no script of its own, since kubectl calls kubectl_complete-addons.
"""

import argparse
import contextlib
import io
import sys
from collections.abc import Iterable, Sequence

from addons.cli import fleet, output
from addons.cli import main as program
from addons.core import objects
from addons.core.problems import UserError
from addons.kapp import views

# Each asks the same helper as kubectl does, and falls back to file names when it offers nothing.
_SCRIPTS = {
    "bash": """\
_addons() {
    mapfile -t COMPREPLY < <(kubectl_complete-addons "${COMP_WORDS[@]:1:COMP_CWORD}" | grep -v '^:')
}
complete -o default -F _addons addons
""",
    "zsh": """\
#compdef addons
_addons() {
    local -a found=(${(f)"$(kubectl_complete-addons "${(@)words[2,CURRENT]}" | grep -v '^:')"})
    if (( $#found )); then compadd -a found; else _files; fi
}
compdef _addons addons
""",
    "fish": """\
function __addons
    set -l typed (commandline -opc)
    set -l current (commandline -ct)
    kubectl_complete-addons $typed[2..] "$current" | grep -v '^:'
end
complete -c addons -a '(__addons)'
""",
}
# Cobra's directives, which kubectl reads from the last line.
_OFFER_FILES, _NO_FILES = ":0", ":4"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=tuple(_SCRIPTS))


def main(arguments: argparse.Namespace) -> int:
    output.raw(_SCRIPTS[arguments.shell])
    return 0


def complete() -> int:
    """The entry point of kubectl_complete-addons. Its last argument is the word being typed."""
    *typed, current = sys.argv[1:] or [""]
    found = [word for word in _candidates(typed, current) if word.startswith(current)]
    print(*found, _NO_FILES if found else _OFFER_FILES, sep="\n")
    return 0


def _candidates(typed: Sequence[str], current: str) -> Iterable[str]:
    if not typed or typed[0] not in program.COMMANDS:
        return () if typed else program.COMMANDS
    parser = program.load(typed[0])[1]
    actions = parser._actions
    if current.startswith("-"):
        return [flag for action in actions for flag in action.option_strings]
    awaiting = next((each for each in actions if typed[-1] in each.option_strings and each.nargs != 0), None)
    action = awaiting or next((each for each in actions if not each.option_strings), None)
    if action and action.choices:
        return map(str, action.choices)
    if action and action.dest in ("cluster", "namespace") and parser.get_default("selector") is not None:
        return _live_names(parser, typed[1 : -1 if awaiting else None], namespaces=action.dest == "namespace")
    return ()


def _live_names(parser: argparse.ArgumentParser, typed: Sequence[str], *, namespaces: bool) -> list[str]:
    """Clusters, or the namespaces that hold some. Trouble offers nothing: a prompt is no place for errors."""
    with contextlib.suppress(UserError, SystemExit), contextlib.redirect_stderr(io.StringIO()):
        arguments = parser.parse_known_args(typed)[0]
        with fleet.connect(arguments) as survey:
            snapshot = survey.snapshot(
                [views.CLUSTERS], "" if namespaces else fleet.namespace(arguments, survey)
            )
        return sorted(
            {
                (objects.namespace if namespaces else objects.name)(each)
                for each in snapshot.all(views.CLUSTERS)
            }
        )
    return []
