"""Where a kind lives on the server, and how to read its objects from there."""

import asyncio
import dataclasses
import urllib.parse
from collections.abc import AsyncIterator, Iterable

from addons.core import jsontext
from addons.core.objects import CLUSTER, Key, Kind, Object
from addons.core.problems import UserError
from addons.core.views import WATCH_FILTER_LABEL, View
from addons.runtime.api import JSON, Api, Refused, TooLarge
from addons.runtime.settings import Scope

_METADATA = "application/json;as=PartialObjectMetadata{};g=meta.k8s.io;v=v1,application/json"
# Pages are sized by what they weigh, since objects range from bytes to a megabyte.
_PAGE_BYTES = 2**21
# Version 0 says the same, but makes the server ignore the page size.
_ANY_VERSION = {"resourceVersion": "1", "resourceVersionMatch": "NotOlderThan"}
_FIRST_PAGE, _SMALLEST_PAGE, _LARGEST_PAGE = 100, 4, 1000


@dataclasses.dataclass(frozen=True)
class Resource:
    group: str
    api_version: str
    kind: str
    plural: str
    namespaced: bool

    def __str__(self) -> str:
        return f"{self.plural}.{self.group}" if self.group else self.plural

    def collection(self, namespace: str = "") -> str:
        within = f"/namespaces/{namespace}" if namespace and self.namespaced else ""
        return f"/{'apis' if self.group else 'api'}/{self.api_version}{within}/{self.plural}"

    def path(self, key: Key) -> str:
        return f"{self.collection(key.namespace)}/{urllib.parse.quote(key.name, safe=':')}"

    def set_kind(self, obj: Object) -> Object:
        """Lists leave out their items' kind, and metadata has a kind of its own."""
        obj["apiVersion"], obj["kind"] = self.api_version, self.kind
        return obj


class Discovery:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._known: dict[Kind, Resource] = {}
        self._asking: dict[str, asyncio.Task[Object]] = {}

    def forget(self, kind: Kind) -> None:
        self._known.pop(kind, None)

    async def find(self, kind: Kind) -> Resource | None:
        if kind not in self._known:
            for version in await self._versions(kind):
                api_version = kind._replace(version=version).api_version
                listing = await self._ask(f"/{'apis' if kind.group else 'api'}/{api_version}")
                for each in listing.get("resources") or ():
                    if each["kind"] == kind.name and "/" not in each["name"]:
                        found = Resource(kind.group, api_version, kind.name, each["name"], each["namespaced"])
                        return self._known.setdefault(kind, found)
        return self._known.get(kind)

    async def require(self, kind: Kind, declared_at: str = "") -> Resource:
        if resource := self._known.get(kind) or await self.find(kind):
            return resource
        fault = f"the API server has no kind {kind.name} in {kind.api_version.rstrip('/')}"
        if declared_at:
            raise UserError(f"{declared_at}: {fault}")
        advice = (
            "check that this is a management cluster, and install Cluster API with `clusterctl init`"
            if kind == CLUSTER
            else "install its CRD (ours are in crds/, and come with `kubectl apply -k deploy`)"
        )
        raise UserError(f"{fault}: {advice}")

    async def _versions(self, kind: Kind) -> list[str]:
        if kind.version:
            return [kind.version]
        group = await self._ask(f"/apis/{kind.group}")
        # The preferred one first. It is the group's, and may not have this kind.
        return [
            each["version"] for each in (group.get("preferredVersion"), *group.get("versions", ())) if each
        ]

    async def _ask(self, path: str) -> Object:
        if path not in self._asking:
            self._asking[path] = asyncio.create_task(self._get(path))
        return await asyncio.shield(self._asking[path])

    async def _get(self, path: str) -> Object:
        try:
            return await get(self._api, path) or {}
        finally:
            del self._asking[path]


async def get(api: Api, path: str, *, limited: bool = True) -> Object | None:
    try:
        return await api.request("GET", path, limited=limited)
    except Refused as error:
        if error.code == 404:
            return None
        raise


def selectors(view: View, scope: Scope) -> dict[str, object]:
    labels = dict(view.labels)
    if view.sharded and scope.watch_filter:
        labels[WATCH_FILTER_LABEL] = scope.watch_filter
    query: dict[str, object] = {}
    requirements = (view.labelled, *(f"{key}={value}" for key, value in sorted(labels.items())))
    if selector := ",".join(filter(None, requirements)):
        query["labelSelector"] = selector
    if view.name:
        query["fieldSelector"] = f"metadata.name={view.name}"
    return query


def sibling_groups(views: Iterable[View], scope: Scope) -> list[tuple[View, ...]]:
    """Siblings are views that ask the server for the same thing, so that one request serves them all."""
    groups: dict[object, list[View]] = {}
    for view in dict.fromkeys(views):
        groups.setdefault((view.kind, view.metadata_only, *selectors(view, scope).items()), []).append(view)
    return [tuple(group) for group in groups.values()]


def accept(view: View, *, listing: bool) -> str:
    return _METADATA.format("List" if listing else "") if view.metadata_only else JSON


async def pages(
    api: Api, resource: Resource, view: View, scope: Scope, *, cached: bool = False
) -> AsyncIterator[tuple[list[Object], str]]:
    """A view's objects, a page at a time, with the list's resourceVersion.

    With `cached`, the server may answer from its watch cache, which may trail but costs it far less.
    """
    limit, place = _FIRST_PAGE, _ANY_VERSION if cached else {}
    while True:
        query = selectors(view, scope) | place | {"limit": limit}
        try:
            page = await api.request(
                "GET",
                resource.collection(scope.namespace),
                query=query,
                accept=accept(view, listing=True),
                most_bytes=4 * _PAGE_BYTES if limit > _SMALLEST_PAGE else 0,
            )
        except TooLarge:
            limit = max(limit // 10, _SMALLEST_PAGE)
            continue
        items = [resource.set_kind(item) for item in page.get("items") or ()]
        yield items, page["metadata"]["resourceVersion"]
        if not page["metadata"].get("continue"):
            return
        place = {"continue": page["metadata"]["continue"]}
        if sample := items[:: len(items) // 10 + 1]:
            fitting = _PAGE_BYTES * len(sample) // len(jsontext.dumps(sample))
            limit = min(max(fitting, _SMALLEST_PAGE), _LARGEST_PAGE)


async def read(api: Api, discovery: Discovery, kind: Kind, key: Key) -> Object | None:
    resource = await discovery.find(kind)
    return await get(api, resource.path(key)) if resource else None
