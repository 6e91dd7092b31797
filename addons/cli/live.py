"""What the commands that read a server share: kubectl's flags, and a look at the live fleet."""

import contextlib
import dataclasses
import io
from collections.abc import Callable, Iterator
from http import HTTPStatus
from typing import TYPE_CHECKING

import click

from addons.api import published
from addons.cli import catalog, flags, output
from addons.core import objects, selectors
from addons.core.objects import CLUSTER, CONFIG_MAP, Key
from addons.core.problems import UserError
from addons.core.snapshot import Snapshot
from addons.core.views import View
from addons.preview.settings import PlanSettings
from addons.rollout import views as rollouts
from addons.targets.model import ConfigModel
from addons.targets.selection import NAMESPACES
from addons.targets.views import CLUSTERS

if TYPE_CHECKING:
    from addons.runtime.snapshot_loader import SnapshotLoader


@dataclasses.dataclass(frozen=True)
class Query:
    kubeconfig: str | None
    context: str | None
    namespace: str | None
    all_namespaces: bool
    selector: str
    output: str | None
    models: list[ConfigModel]
    plan_settings: PlanSettings

    def __post_init__(self) -> None:
        if self.namespace is not None and self.all_namespaces:
            raise click.UsageError("-n cannot go with -A")


def live_names(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    """Clusters, or the namespaces that hold some. Trouble offers nothing: a prompt is no place for errors."""
    assert isinstance(ctx.command, flags.Command)
    with contextlib.suppress(UserError, click.UsageError), contextlib.redirect_stderr(io.StringIO()):
        query, spaces = ctx.command.values(ctx)["query"], param.name == "namespace"
        clusters = CLUSTERS
        with connect(query) as loader:
            snapshot = loader.snapshot([clusters], "" if spaces else namespace(query, loader))
        names = set(map(objects.namespace if spaces else objects.name, snapshot.all(clusters)))
        return sorted(name for name in names if name.startswith(typed))
    return []


OUTPUT = click.Option(["-o", "--output"], type=click.Choice(["json", "yaml"]), help="print for programs")
_FLAGS = (
    click.Option(
        ["-n", "--namespace"],
        type=flags.name,
        shell_complete=live_names,
        help="default: the context's if it sets one, else all",
    ),
    click.Option(["-A", "--all-namespaces"], is_flag=True, help="look at every namespace"),
    click.Option(["-l", "--selector"], default="", help="only Clusters with these labels, such as site=dc1"),
    flags.ADDON,
)


def command(help: str | None, forms: click.Option = OUTPUT) -> Callable[[Callable[..., int]], flags.Command]:
    return flags.command(
        help,
        *flags.LOGIN,
        *_FLAGS,
        forms,
        *flags.OVERRIDES,
        plan_settings=catalog.plan_settings,
        every_model=catalog.following,
        models=catalog.chosen,
        query=Query,
    )


@contextlib.contextmanager
def connect(query: Query, deadline: float | None = None) -> Iterator["SnapshotLoader"]:
    # Imported late, so that help, completion and `explain -f` need no client.
    from addons.runtime import snapshot_loader

    with snapshot_loader.connect(query.kubeconfig, query.context, deadline) as opened:
        yield opened
        if any(each.profile_kind in opened.forbidden for each in query.models if not each.is_optional):
            output.notes(["warning: you may not list profiles, so generated configs are taken as they are"])


def namespace(query: Query, loader: "SnapshotLoader") -> str:
    """Empty for all. Falling back to `default`, as kubectl does, could call an unseen fleet safe."""
    return "" if query.all_namespaces else query.namespace or loader.namespace


def scope(namespace: str, query: Query) -> str:
    where = f"namespace {namespace}" if namespace else "all namespaces"
    return f"{where} with {query.selector}" if query.selector else where


def warn_if_empty(found: int, namespace: str, query: Query) -> None:
    """A slip in a namespace or a selector would otherwise look like good news."""
    if not found:
        output.notes([f"warning: there is no Cluster in {scope(namespace, query)}"])


def learn_settings(loader: "SnapshotLoader", query: Query) -> None:
    query.plan_settings.learn(loader.snapshot([published.VIEW], "", dispensable=[published.VIEW]))


def look(loader: "SnapshotLoader", namespace: str, query: Query, *extras: View) -> Snapshot:
    """Call `learn_settings` first."""
    loader.require(CLUSTER)
    # These are cluster-scoped, and a team with rights in its own namespace should still get an answer.
    dispensable, needed = (
        [NAMESPACES, rollouts.ROLLOUTS, rollouts.POLICIES, rollouts.RUNS, *extras],
        [],
    )
    for model in query.models:
        dispensable += (model.views.profiles, *model.views.crds, *model.neighbour.signs)
        needed += [
            model.views.clusters,
            model.views.secrets,
            model.views.revisions,
            *model.neighbour.bootstraps,
        ]
        (dispensable if model.is_optional else needed).append(model.views.configs)
        for installer in model.installers:
            dispensable += installer.views
    snapshot = loader.snapshot(needed + dispensable, namespace, dispensable=dispensable, partial=[CONFIG_MAP])
    for neighbour in (model.neighbour for model in query.models):
        if any(map(snapshot.is_forbidden, neighbour.signs)) and any(
            map(snapshot.serves, neighbour.bootstraps)
        ):
            # We may not see whose CRD it is, and the neighbour's other kind is the next best sign.
            for sign in neighbour.signs:
                snapshot.put(objects.new(sign.kind, Key("", sign.name)))
        neighbour.check(snapshot)
    for model in query.models:
        for installer in model.installers:
            for view in installer.written:
                query.plan_settings.see_installs(snapshot.all(view), snapshot.all(model.views.clusters))
    return snapshot


def whole_fleet(loader: "SnapshotLoader", query: Query, *extras: View) -> Snapshot | None:
    """A rollout decides from every namespace. None if the user may not look that far."""
    from addons.runtime.api import Refused

    forbidden = set(loader.forbidden)
    try:
        return look(loader, "", query, *extras)
    except Refused as error:
        if error.code != HTTPStatus.FORBIDDEN:
            raise
        loader.forbidden = forbidden
        return None


def selection(query: Query) -> Callable[[Key | None, Snapshot], bool]:
    """Whether `-l` lets a Cluster through. One that does not exist has no labels."""
    selector = selectors.parse(query.selector)

    def selected(key: Key | None, snapshot: Snapshot) -> bool:
        cluster = snapshot.whole(CLUSTER, key) if key else None
        return selectors.matches(selector, objects.labels(cluster) if cluster else {})

    return selected
