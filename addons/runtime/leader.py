"""Leader election on a Lease, by client-go's rules, so that the two could share one.

As in client-go, no clock is compared with another machine's: a Lease has expired when it has not been seen
to change for its duration. Unlike it, a standby watches the Lease, and every write checks the deadline.
"""

import asyncio
import contextlib
import dataclasses
import datetime
import logging
import math
import socket
import time
import uuid
from collections.abc import Callable

from addons.core import objects
from addons.core.objects import Key, Kind, Object
from addons.core.problems import UserError
from addons.core.views import View
from addons.runtime import informer, resources
from addons.runtime.api import Refused, RequestFailed
from addons.runtime.informer import CacheChange, Informer, Server
from addons.runtime.settings import Election, Scope

log = logging.getLogger(__name__)

LEASE = Kind("coordination.k8s.io", "Lease", "v1")
VERBS = ("get", "list", "watch", "create", "update")
_RELEASE_SECONDS = 2


class NotLeading(Exception):
    def __init__(self) -> None:
        super().__init__("this replica no longer leads")


class Alone:
    """The leadership of a process that holds no election."""

    def leads(self) -> bool:
        return True

    def fence(self) -> None:
        pass


def _clock() -> float:
    """Unlike the monotonic clock, this one runs on while the machine is suspended."""
    return time.clock_gettime(time.CLOCK_BOOTTIME) if hasattr(time, "CLOCK_BOOTTIME") else time.monotonic()


class Elector:
    def __init__(self, server: Server, election: Election, on_elected: Callable[[], None]) -> None:
        self.key = Key(election.namespace or server.api.login.namespace or "default", election.name)
        self._server = dataclasses.replace(server, scope=Scope(self.key.namespace))
        self._election = election
        self._on_elected = on_elected
        self._identity = f"{socket.gethostname()}_{uuid.uuid4()}"
        self._view = View(LEASE, keep=dict, name=election.name)
        self._lease: Object | None = None
        self._changed = asyncio.Event()
        # Until when another may hold the Lease, and until when we may act on ours.
        self._theirs_until = 0.0
        self._ours_until = 0.0

    def leads(self) -> bool:
        return _clock() < self._ours_until

    def fence(self) -> None:
        if not self.leads():
            raise NotLeading

    async def run(self) -> None:
        watch = Informer(self._server, [self._view], self._on_change)
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(watch.run())
            await watch.synced.wait()
            self._see(watch.objects.get(self.key))
            while True:
                await self._stand_by()
                await self._lead()

    async def _stand_by(self) -> None:
        while True:
            self._changed.clear()
            wait = self._theirs_until - _clock()
            if wait <= 0:
                if await self._hold(self._election.renew_deadline):
                    return
                wait = self._election.retry_period
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), wait)

    async def _lead(self) -> None:
        while self.leads():
            await asyncio.sleep(min(self._election.retry_period, self._ours_until - _clock()))
            if self.leads():
                # One request on a dead connection must not use up the whole deadline.
                await self._hold(min(self._election.renew_deadline / 2, self._ours_until - _clock()))
        log.warning("lost the Lease; standing by", extra={"lease": str(self.key)})

    async def _hold(self, timeout: float) -> bool:
        """Acquire or renew."""
        try:
            async with asyncio.timeout(timeout):
                # The second try is for when our copy was old, but nobody else has the Lease.
                for _ in range(2):
                    started = _clock()
                    if started >= self._theirs_until and await self._write(self._claim()):
                        self._extend(started + self._election.renew_deadline)
                        return self.leads()
        except (RequestFailed, UserError, TimeoutError) as error:
            log.warning(
                "cannot write the Lease", extra={"lease": str(self.key), "error": str(error) or "timed out"}
            )
        return False

    def _extend(self, until: float) -> None:
        # A late renewal counts as an election too: in the gap, changes were only observed.
        lapsed, self._ours_until = not self.leads(), until
        if lapsed and self.leads():
            log.info("became the leader", extra={"lease": str(self.key), "identity": self._identity})
            self._on_elected()

    async def release(self) -> None:
        """Call it once `run` has been cancelled and no write is under way."""
        self._ours_until = 0
        with contextlib.suppress(RequestFailed, UserError, TimeoutError):
            async with asyncio.timeout(_RELEASE_SECONDS):
                for _ in range(2):
                    if self._holder == self._identity and await self._write(
                        {"holderIdentity": "", "leaseDurationSeconds": 1}
                    ):
                        log.info("released the Lease", extra={"lease": str(self.key)})

    @property
    def _holder(self) -> str:
        return objects.dig(self._lease, "spec", "holderIdentity") or ""

    def _claim(self) -> Object:
        now = datetime.datetime.now(datetime.UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
        duration = math.ceil(self._election.lease_duration)
        spec = {"holderIdentity": self._identity, "leaseDurationSeconds": duration, "renewTime": now}
        if self._holder == self._identity:
            return spec
        transitions = (objects.dig(self._lease, "spec", "leaseTransitions") or 0) + 1 if self._lease else 0
        return spec | {"acquireTime": now, "leaseTransitions": transitions}

    async def _write(self, spec: Object) -> bool:
        """False if the Lease was not as we last saw it. We then know it afresh."""
        api, resource = self._server.api, await self._server.discovery.require(LEASE)
        lease = self._lease or objects.new(LEASE, self.key)
        method, path = (
            ("PUT", resource.path(self.key))
            if self._lease
            else ("POST", resource.collection(self.key.namespace))
        )
        try:
            self._see(
                await api.request(
                    method, path, body=lease | {"spec": lease.get("spec", {}) | spec}, limited=False
                )
            )
        except Refused as refusal:
            if refusal.code != 409 and (refusal.code, method) != (404, "PUT"):
                raise
            self._see(await resources.get(api, resource.path(self.key), limited=False))
            return False
        return True

    def _on_change(self, change: CacheChange) -> None:
        if not (change.new and self._lease and informer.version(change.new) <= informer.version(self._lease)):
            self._see(change.new)

    def _see(self, lease: Object | None) -> None:
        renewed = objects.dig(lease, "spec") != objects.dig(self._lease, "spec")
        self._lease = lease
        # Deleting the Lease does not stop its holder, whose time must still run out.
        if lease and renewed:
            if self._holder != self._identity:
                self._ours_until = 0
            taken = self._holder not in ("", self._identity)
            self._theirs_until = _clock() + lease["spec"].get("leaseDurationSeconds", 0) if taken else 0
            self._changed.set()
