"""Reads a live cluster into a snapshot, for the commands. Its only write is a user's request."""

import asyncio
import contextlib
import itertools
from collections.abc import Awaitable, Collection, Coroutine, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from addons.core import objects
from addons.core.objects import Key, Kind, Object
from addons.core.snapshot import Listed, Snapshot
from addons.core.views import View
from addons.runtime import connection, resources
from addons.runtime.api import Api, Refused, RequestFailed
from addons.runtime.resources import Discovery
from addons.runtime.settings import Scope

_CONCURRENT_READS = 16
_FIELD_MANAGER = "addons-cli"
_T = TypeVar("_T")


class OutOfTime(Exception):
    pass


class SnapshotLoader:
    def __init__(self, api: Api, runner: asyncio.Runner, deadline: float | None) -> None:
        # The context's, if it has one.
        self.namespace = api.login.namespace
        self.forbidden: set[Kind] = set()
        self._api = api
        self._runner = runner
        self._deadline = deadline
        self._discovery = Discovery(api)

    def require(self, kind: Kind) -> None:
        self._run(self._discovery.require(kind))

    def _run(self, work: Awaitable[_T]) -> _T:
        return self._runner.run(_by(self._deadline, work))

    def snapshot(
        self,
        views: Sequence[View],
        namespace: str,
        *,
        dispensable: Collection[View] = (),
        partial: Iterable[Kind] = (),
    ) -> Snapshot:
        """A view in `dispensable` is forbidden, and no error, if the user may not list it."""
        scope = Scope(namespace)
        groups = resources.sibling_groups(views, scope)
        self.forbidden -= {view.kind for view in views}
        listing = (self._list(group[0], scope, set(group) <= set(dispensable)) for group in groups)
        lists = dict(zip(groups, self._run(_together(listing)), strict=True))
        unlisted: list[View] = []
        for group, items in lists.items():
            if items is None:
                unlisted += group
        return Snapshot(
            listed=itertools.chain.from_iterable(filter(None, lists.values())),
            unserved=[view.kind for view in unlisted if view.optional_crd],
            forbidden=[view for view in unlisted if view.kind in self.forbidden],
            partial={*partial, *self.forbidden, *(view.kind for view in views if view.is_narrowed)},
            fetch=self.fetch,
        )

    async def _list(self, view: View, scope: Scope, dispensable: bool) -> list[Listed] | None:
        resource = await self._discovery.find(view.kind)
        if resource is None:
            return None
        try:
            pages = resources.pages(self._api, resource, view, scope)
            return [Listed(item, whole=not view.metadata_only) async for items, _ in pages for item in items]
        except Refused as error:
            if error.code != 403 or not dispensable:
                raise
            self.forbidden.add(view.kind)
            return None

    def fetch(self, wanted: Sequence[tuple[Kind, Key]]) -> Sequence[Object | None]:
        slots = asyncio.Semaphore(_CONCURRENT_READS)

        async def read(kind: Kind, key: Key) -> Object | None:
            async with slots:
                return await resources.read(self._api, self._discovery, kind, key)

        return self._run(_together(read(kind, key) for kind, key in wanted))

    def patch(self, kind: Kind, obj: Object, patch: Object) -> None:
        """A merge patch, which is refused as a conflict if the object has changed since it was read."""
        path = self._run(self._discovery.require(kind)).path(objects.key(obj))
        metadata = patch.get("metadata", {}) | {"resourceVersion": obj["metadata"]["resourceVersion"]}
        request = self._api.request(
            "PATCH",
            path,
            query={"fieldManager": _FIELD_MANAGER},
            body=patch | {"metadata": metadata},
            content_type="application/merge-patch+json",
        )
        self._run(request)


async def _together(works: Iterable[Coroutine[Any, Any, _T]]) -> list[_T]:
    """The first failure ends the rest, which would otherwise run on into the next look."""
    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(work) for work in works]
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
    return [task.result() for task in tasks]


async def _by(deadline: float | None, work: Awaitable[_T]) -> _T:
    try:
        async with asyncio.timeout_at(deadline):
            return await work
    except TimeoutError:
        raise OutOfTime from None


def _report(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    # Discovery is shared, so it can fail after all who asked have given up.
    if not isinstance(context.get("exception"), RequestFailed):
        loop.default_exception_handler(context)


@contextlib.contextmanager
def connect(
    kubeconfig: str | None, context: str | None, deadline: float | None = None
) -> Iterator[SnapshotLoader]:
    """At `deadline`, by `time.monotonic`, the login or any read that is under way raises `OutOfTime`."""
    with asyncio.Runner() as runner, connection.explaining_failures():
        runner.get_loop().set_exception_handler(_report)
        api = runner.run(_by(deadline, connection.connect(kubeconfig, context, compress=True)))
        try:
            yield SnapshotLoader(api, runner, deadline)
        finally:
            for task in asyncio.all_tasks(runner.get_loop()):
                task.cancel()
            runner.run(api.close())
