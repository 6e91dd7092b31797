"""What `diff`, `status` and `explain` share: kubectl's flags, and a look at the live fleet."""

import argparse
import contextlib
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from addons.cli import flags, output
from addons.core import objects, selectors
from addons.core.objects import CLUSTER, CONFIG_MAP, CRD, Key
from addons.core.snapshot import Snapshot
from addons.kapp import views, wire

if TYPE_CHECKING:
    from addons.runtime.survey import Survey

# These are cluster-scoped, and a team with rights in its own namespace should still get an answer.
_DISPENSABLE = (views.PROFILES, views.NAMESPACES, views.CONFIG_CRD)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_login(parser)
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "-n", "--namespace", type=flags.name, help="default: the context's if it sets one, else all"
    )
    where.add_argument("-A", "--all-namespaces", action="store_true", help="look at every namespace")
    parser.add_argument(
        "-l", "--selector", default="", help="only Clusters with these labels, such as site=dc1"
    )
    parser.add_argument("-o", "--output", choices=("json", "yaml"), help="print for programs")
    flags.add_options(parser)


@contextlib.contextmanager
def connect(arguments: argparse.Namespace) -> Iterator["Survey"]:
    # Imported late, so that help, completion and `explain -f` need no client.
    from addons.runtime import survey

    with survey.survey(arguments.kubeconfig, arguments.context) as opened:
        opened.require(CLUSTER)
        yield opened
        if wire.PROFILE in opened.forbidden:
            output.notes(["warning: you may not list profiles, so generated configs are taken as they are"])


def namespace(arguments: argparse.Namespace, survey: "Survey") -> str:
    """Empty for all. Falling back to `default`, as kubectl does, could call an unseen fleet safe."""
    return "" if arguments.all_namespaces else arguments.namespace or survey.namespace


def scope(namespace: str, arguments: argparse.Namespace) -> str:
    where = f"namespace {namespace}" if namespace else "all namespaces"
    return f"{where} with {arguments.selector}" if arguments.selector else where


def warn_if_empty(found: int, namespace: str, arguments: argparse.Namespace) -> None:
    """A slip in a namespace or a selector would otherwise look like good news."""
    if not found:
        output.notes([f"warning: there is no Cluster in {scope(namespace, arguments)}"])


def look(survey: "Survey", namespace: str, arguments: argparse.Namespace) -> Snapshot:
    options = flags.options(arguments)
    wanted = [views.CLUSTERS, views.CONFIGS, views.SECRETS, views.BOOTSTRAPS, *_DISPENSABLE]
    if options.install_packages:
        wanted.append(views.INSTALLS)
    snapshot = survey.snapshot(wanted, namespace, dispensable=_DISPENSABLE, partial=[CONFIG_MAP])
    if CRD in survey.forbidden and snapshot.serves(views.BOOTSTRAPS):
        # We may not see whose CRD it is, and Tanzu's other kind is the next best sign.
        snapshot.put(objects.new(CRD, Key("", views.CONFIG_CRD.name)))
    options.check(snapshot)
    return snapshot


def selection(arguments: argparse.Namespace) -> Callable[[Key | None, Snapshot], bool]:
    """Whether `-l` lets a Cluster through. One that does not exist has no labels."""
    selector = selectors.parse(arguments.selector)

    def selected(key: Key | None, snapshot: Snapshot) -> bool:
        cluster = snapshot.get(views.CLUSTERS, key) if key else None
        return selectors.matches(selector, objects.labels(cluster) if cluster else {})

    return selected


def print_change(change: objects.Object, part: str, indent: str) -> None:
    """The `values` or the `metadata` of an `ObjectChange`."""
    output.line(f"{indent}{change['action']} {change['object']}")
    for field in change[part]:
        output.line(f"{indent}  {field['field']}" + (f" ({field['note']})" if field["note"] else ""))
        old, new = field["old"], field["new"]
        if isinstance(old, list) and isinstance(new, list) and sorted(map(str, old)) != sorted(map(str, new)):
            old, new = [each for each in old if each not in new], [each for each in new if each not in old]
        for sign, colour, side in (("-", output.RED, old), ("+", output.GREEN, new)):
            for item in side if isinstance(side, list) else [side] * (side is not None):
                output.line(f"{indent}    {sign} {output.value(item)}", colour)
