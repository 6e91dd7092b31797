"""Runs inspections in the background, and keeps each answer until a reconcile takes it."""

import asyncio
import base64
import logging
import ssl
from collections.abc import Callable
from typing import NamedTuple

from addons.core import objects
from addons.core.inspection import Health, Inspection, digest
from addons.core.objects import SECRET
from addons.runtime import checks, kubeconfig, resources
from addons.runtime.api import Refused, RequestFailed
from addons.runtime.informer import Server
from addons.runtime.references import Holder
from addons.runtime.remote import CheckFailed, Remote, Resolver

log = logging.getLogger(__name__)


class Lane(NamedTuple):
    slots: int
    seconds: float


# What runs out of time in one lane starts again in the next. So dead clusters queue behind one another,
# and hold a slot that a live one needs for only a moment.
LANES = (Lane(slots=64, seconds=2), Lane(slots=32, seconds=10))
# An older answer no longer says how the cluster is.
_ANSWER_SECONDS = 30
_SECRET_SECONDS = 10


class Inspector:
    def __init__(self, server: Server, wake: Callable[[Holder], None]) -> None:
        self._server = server
        self._wake = wake
        self._lanes = [(asyncio.Semaphore(lane.slots), lane.seconds) for lane in LANES]
        self._resolver = Resolver(sum(lane.slots for lane in LANES))
        self._under_way: dict[Inspection, tuple[asyncio.Task[None], set[Holder]]] = {}
        self._answers: dict[Inspection, tuple[Health, asyncio.TimerHandle]] = {}

    def take(self, inspection: Inspection, asker: Holder) -> Health | None:
        """The answer, which is then forgotten. Without one, the asker is woken when there is one."""
        if inspection in self._answers:
            answer, expiry = self._answers.pop(inspection)
            expiry.cancel()
            return answer
        if inspection not in self._under_way:
            self._under_way[inspection] = asyncio.create_task(self._run(inspection)), set()
        self._under_way[inspection][1].add(asker)
        return None

    async def close(self) -> None:
        tasks = [task for task, _ in self._under_way.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self._resolver.close()

    async def _run(self, inspection: Inspection) -> None:
        try:
            answer = await self._inspect(inspection)
        except CheckFailed as fault:
            answer = Health(str(fault))
        except Exception as error:
            # Its words may quote the kubeconfig or the cluster.
            fields = {"object": str(inspection.secret), "error": type(error).__name__}
            log.error("an inspection raised an exception", extra=fields)
            answer = Health("an internal error; see the log of addons")
        expiry = asyncio.get_running_loop().call_later(_ANSWER_SECONDS, self._answers.pop, inspection)
        self._answers[inspection] = answer, expiry
        _, askers = self._under_way.pop(inspection)
        for asker in askers:
            self._wake(asker)

    async def _inspect(self, inspection: Inspection) -> Health:
        time_slicer = self._server.api.time_slicer
        for slots, seconds in self._lanes:
            async with slots:
                remote = await self._remote(inspection)
                try:
                    async with asyncio.timeout(seconds), remote.connected():
                        found = [
                            await checks.require(remote, check, time_slicer) for check in inspection.checks
                        ]
                    return Health(transitions=digest(found))
                except TimeoutError:
                    del remote  # The wait for the next lane may be long, and should hold no credential.
        raise CheckFailed(f"the workload cluster took more than {seconds:g}s to answer")

    async def _remote(self, inspection: Inspection) -> Remote:
        title = f"Secret {inspection.secret}"
        try:
            async with asyncio.timeout(_SECRET_SECONDS):
                secret = await resources.read(
                    self._server.api, self._server.discovery, SECRET, inspection.secret
                )
        except (RequestFailed, TimeoutError) as error:
            cause = f"answered {error.code}" if isinstance(error, Refused) else "did not answer"
            raise CheckFailed(f"cannot read {title}: the management cluster {cause}") from None
        if secret is None:
            raise CheckFailed(f"{title} does not exist")
        if not (encoded := objects.dig(secret, "data", inspection.key)):
            raise CheckFailed(f"{title} has no key {inspection.key}")
        try:
            return Remote(kubeconfig.read_untrusted(base64.b64decode(encoded)), self._resolver)
        except kubeconfig.Unsafe as error:
            raise CheckFailed(f"the kubeconfig in {title} is refused: {error}") from None
        except (ValueError, TypeError, KeyError, AttributeError, ssl.SSLError):
            # The error's own words may quote a credential.
            raise CheckFailed(f"the kubeconfig in {title} is not valid; try it with kubectl") from None
