"""Makes a plan's writes."""

import contextlib
import re

from addons.core import content, objects, redaction
from addons.core.controller import Controller
from addons.core.objects import Key, Object
from addons.core.plan import Verb, Write
from addons.core.views import View
from addons.runtime.api import JSON, Fence, Refused
from addons.runtime.cache import Cache
from addons.runtime.informer import Writer

_HEAVY_BYTES = 2**16
_VERSION_PATH = "/metadata/resourceVersion"
# All that the server says when a JSON Patch does not apply. Objects that are invalid get a fuller message.
_TEST_FAILED = "the server rejected our request due to an error in our request"
# How the server introduces the words of a webhook or a policy.
_ADMISSION = re.compile(
    r"""admission webhook "[^"]*" denied the request|failed calling webhook "[^"]*"|"""
    r"(?:ValidatingAdmissionPolicy|policy) '[^']*'(?: with binding '[^']*')? denied request"
)
_INVALID_VALUE = re.compile(r'(?<=Invalid value: )"(?:\\.|[^"\\])*+"')


def unquoted(message: str) -> str:
    """A refusal without the words of a webhook or a policy, or the values that the server quotes.

    Either can hold any part of the object, and so a credential.
    """
    if found := _ADMISSION.search(message):
        return f"{found[0]}; its message may quote a credential, so see its log or the audit log"
    return redaction.scrub(_INVALID_VALUE.sub(redaction.MASK, message))


class Stale(Exception):
    """The object is not as the plan saw it."""

    def __init__(self, write: Write) -> None:
        self.write = write


class WriteRefused(Exception):
    def __init__(self, write: Write, refusal: Refused) -> None:
        action = "update the status of" if write.verb is Verb.STATUS else write.verb
        cause = unquoted(str(refusal))
        super().__init__(f"cannot {action} {objects.title(write.target)}: {cause}")
        self.write = write
        self.code = refusal.code
        causes = objects.dig(refusal.status, "details", "causes") or ()
        self.namespace_terminating = any(each.get("reason") == "NamespaceTerminating" for each in causes)


def _merge_patch(old: object, new: object) -> object:
    """The merge patch that leaves exactly `new`: a key that has left, at any depth, is sent as null."""
    if not isinstance(old, dict) or not isinstance(new, dict):
        return new
    return dict.fromkeys(old) | {key: _merge_patch(old.get(key), value) for key, value in new.items()}


class Applier:
    """Lasts for one plan."""

    def __init__(self, cache: Cache, controller: Controller, writer: Writer, fence: Fence) -> None:
        self._cache = cache
        self._controller = controller
        self._writer = writer
        self._fence = fence
        # A plan may write an object twice, and the second write follows on from the first.
        self._versions: dict[tuple[View, Key], str] = {}

    async def write(self, write: Write) -> Object:
        """Returns the server's answer."""
        if content.weight(write.target) < _HEAVY_BYTES:
            return await self._write(write)
        async with self._cache.server.api.heavy():
            return await self._write(write)

    async def _write(self, write: Write) -> Object:
        key = objects.key(write.target)
        informers = self._cache.informers_of(write.view.kind)
        try:
            with contextlib.ExitStack() as held:
                for informer in informers:
                    held.enter_context(informer.writing(key))
                stored = await self._send(write, key)
                if write.verb is not Verb.DELETE:
                    self._versions[write.view, key] = stored["metadata"]["resourceVersion"]
                    for informer in informers:
                        informer.wrote(stored, self._writer)
                return stored
        except Refused as refusal:
            gone = refusal.code == 404 and write.verb is not Verb.CREATE
            if gone or refusal.code == 409 or (refusal.code == 422 and str(refusal).startswith(_TEST_FAILED)):
                raise Stale(write) from None
            raise WriteRefused(write, refusal) from None

    async def _send(self, write: Write, key: Key) -> Object:
        server = self._cache.server
        resource = await server.discovery.require(write.view.kind)
        path, query, content_type = resource.path(key), {"fieldManager": self._controller.field_manager}, JSON
        version = write.before and (
            self._versions.get((write.view, key)) or write.before["metadata"]["resourceVersion"]
        )
        body: object
        match write.verb:
            case Verb.CREATE:
                method, path, body = "POST", resource.collection(key.namespace), write.after
            case Verb.DELETE:
                method, query = "DELETE", {}
                body = {"preconditions": {"resourceVersion": version}, "propagationPolicy": "Background"}
            case Verb.APPLY:
                method, content_type = "PATCH", "application/apply-patch+yaml"
                # Without the UID, an object that has just been deleted would be made again.
                uid = objects.dig(write.before, "metadata", "uid")
                body = objects.with_metadata(write.target, resourceVersion=version, uid=uid)
                query["force"] = "true"
            case Verb.STATUS:
                # The status is all ours, and a merge patch costs the server less than a JSON Patch.
                method, path, content_type = "PATCH", f"{path}/status", "application/merge-patch+json"
                status = _merge_patch(objects.dig(write.before, "status"), write.target["status"])
                body = {"metadata": {"resourceVersion": version}, "status": status}
            case Verb.PATCH:
                method, content_type = "PATCH", "application/json-patch+json"
                body = [{"op": "test", "path": _VERSION_PATH, "value": version}, *write.operations()]
        return await server.api.request(
            method, path, query=query, body=body, content_type=content_type, fence=self._fence
        )
