"""Posts a controller's Events, and counts the repeats of each on the first."""

import collections
import dataclasses
import datetime
import logging

from addons.core import objects, redaction
from addons.core.objects import EVENT, Key, Object
from addons.core.plan import Event
from addons.runtime.api import Fence, Refused, RequestFailed
from addons.runtime.informer import Server

log = logging.getLogger(__name__)

_LONGEST_EVENT = 1024
_MOST_REMEMBERED = 1024


@dataclasses.dataclass(slots=True)
class _Series:
    first: str
    count: int = 0
    name: str = ""


class Recorder:
    def __init__(self, server: Server, controller: str, fence: Fence) -> None:
        self._server = server
        self._controller = controller
        self._fence = fence
        self._series: collections.OrderedDict[tuple[str, ...], _Series] = collections.OrderedDict()

    async def post(self, event: Event) -> None:
        """An Event that cannot be posted is no reason to fail a reconcile."""
        now = objects.timestamp(datetime.datetime.now(datetime.UTC))
        title, message = objects.title(event.about), redaction.scrub(event.message)[:_LONGEST_EVENT]
        identity = title, objects.uid(event.about) or "", event.reason, message
        series = self._series.setdefault(identity, _Series(now))
        self._series.move_to_end(identity)
        if len(self._series) > _MOST_REMEMBERED:
            self._series.popitem(last=False)
        series.count += 1
        namespace = objects.namespace(event.about) or "default"
        tally = {"count": series.count, "lastTimestamp": now}
        try:
            if series.name and await self._count(namespace, series, tally):
                return
            body = self._body(event, namespace) | tally | {"message": message, "firstTimestamp": series.first}
            path = (await self._server.discovery.require(EVENT)).collection(namespace)
            series.name = objects.name(
                await self._server.api.request("POST", path, body=body, fence=self._fence)
            )
        except RequestFailed as error:
            log.warning("cannot post an Event", extra={"object": title, "error": str(error)})

    async def _count(self, namespace: str, series: _Series, tally: Object) -> bool:
        """False if the Event has expired."""
        path = (await self._server.discovery.require(EVENT)).path(Key(namespace, series.name))
        try:
            await self._server.api.request(
                "PATCH", path, body=tally, content_type="application/merge-patch+json", fence=self._fence
            )
        except Refused as refusal:
            if refusal.code == 404:
                return False
            raise
        return True

    def _body(self, event: Event, namespace: str) -> Object:
        about = event.about
        return {
            "apiVersion": EVENT.api_version,
            "kind": EVENT.name,
            "metadata": {
                "generateName": f"{objects.name(about)[:200].rstrip('.-')}-",
                "namespace": namespace,
            },
            "involvedObject": objects.pick(about, ("apiVersion", "kind"))
            | objects.pick(about["metadata"], ("namespace", "name", "uid")),
            "type": "Normal" if event.normal else "Warning",
            "reason": event.reason,
            "source": {"component": "addons"},
            "reportingComponent": f"addons.internal/{self._controller}",
        }
