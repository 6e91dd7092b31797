"""What a client asked of the API server, by the server's own record."""

import datetime
import uuid
from typing import NamedTuple

from addons.core import jsontext
from addons.sandbox import api
from tests.support import manifests, waiting

WRITES = ("create", "update", "patch", "delete", "deletecollection")


class Request(NamedTuple):
    """For a request that names no resource, such as discovery, `resource` is empty."""

    verb: str
    resource: str
    subresource: str
    namespace: str
    name: str
    code: int
    uri: str
    user_agent: str
    received: datetime.datetime


class Mark:
    """The requests that one user begins from now on. A watch counts once, when it opens."""

    def __init__(self, plane, user=manifests.CONTROLLER_USER):
        self._plane = plane
        self._user = user
        self._since = datetime.datetime.now(datetime.UTC)
        self._offset = plane.audit_log.stat().st_size
        self._requests = {}

    def requests(self, **fields):
        """Those finished so far whose fields have these values, such as `verb="get", resource="secrets"`."""
        # The server answers first and logs after, so wait for a later request's line.
        fence = f"fence-{uuid.uuid4()}"
        self._plane.api.find(api.ref("v1", "Namespace", fence))
        waiting.eventually(lambda: fence in self._read())
        found = sorted(self._requests.values(), key=lambda request: request.received)
        return [one for one in found if all(getattr(one, field) == value for field, value in fields.items())]

    def writes(self, **fields):
        return [request for request in self.requests(**fields) if request.verb in WRITES]

    def _read(self):
        """Take in the new lines, and return the names of the objects in them."""
        names = set()
        for end, event in events(self._plane, self._offset):
            self._offset = end
            request = _request(event)
            names.add(request.name)
            user = event.get("impersonatedUser") or event["user"]
            if user.get("username") == self._user and request.received >= self._since:
                self._requests.setdefault(event["auditID"], request)
        return names


def events(plane, offset):
    """Those whose lines begin at the offset or later and are whole, each with the offset of its end."""
    with plane.audit_log.open("rb") as log:
        if offset:
            # A size that was taken during a write falls within a line.
            log.seek(offset - 1)
            if not log.readline().endswith(b"\n"):
                return
        while (line := log.readline()).endswith(b"\n"):
            yield log.tell(), jsontext.loads(line)


def _request(event):
    target = event.get("objectRef", {})
    return Request(
        event["verb"],
        *(target.get(field, "") for field in ("resource", "subresource", "namespace", "name")),
        code=event.get("responseStatus", {}).get("code", 0),
        uri=event["requestURI"],
        user_agent=event.get("userAgent", ""),
        received=datetime.datetime.fromisoformat(event["requestReceivedTimestamp"]),
    )
