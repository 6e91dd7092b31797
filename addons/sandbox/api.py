"""A small blocking client, with which the demo and the tests play the people around the controller.

It shares no code with the runtime's client, so that a fault in one cannot hide in the other.
"""

import http
import ssl
import urllib.parse
from collections.abc import Mapping
from typing import Any

import urllib3

from addons.core import jsontext
from addons.core.objects import Object
from addons.core.problems import UserError

_JSON = "application/json"
MERGE_PATCH = "application/merge-patch+json"
_APPLY_PATCH = "application/apply-patch+yaml"
# A 429 was not acted on, so any method may be sent again; a new CRD's storage answers so while it starts.
_RETRY_WHEN_BUSY = urllib3.Retry(
    total=10, connect=0, read=0, other=0, allowed_methods=None, status_forcelist=[429], raise_on_status=False
)


class ApiError(UserError):
    """The server refused a request. `code` is the HTTP status, or 0 when there was no answer."""

    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message


def ref(api_version: str, kind: str, name: str, namespace: str = "") -> Object:
    """Enough of an object to get, patch or delete it."""
    metadata = {"name": name, "namespace": namespace} if namespace else {"name": name}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata}


class Client:
    """Threads may share one."""

    def __init__(self, server: str, ca_pem: str, token: str) -> None:
        self._server = server
        self._pool = urllib3.PoolManager(
            ssl_context=ssl.create_default_context(cadata=ca_pem),
            maxsize=32,
            retries=_RETRY_WHEN_BUSY,
        )
        self._headers = urllib3.HTTPHeaderDict({"Authorization": f"Bearer {token}", "User-Agent": "sandbox"})
        self._resources: dict[tuple[str, str], Object] = {}

    def close(self) -> None:
        self._pool.clear()

    def create(self, obj: Object, *, dry_run: bool = False) -> Object:
        path = self.collection_path(obj["apiVersion"], obj["kind"], obj["metadata"].get("namespace", ""))
        return self.request("POST", path, obj, query={"dryRun": "All"} if dry_run else None)

    def find(self, obj: Object) -> Object | None:
        """The stored object, or None when there is none."""
        path = self.path(obj)
        try:
            return self.request("GET", path)
        except ApiError as error:
            if error.code != http.HTTPStatus.NOT_FOUND:
                raise
            return None

    def list(
        self, api_version: str, kind: str, namespace: str = "", *, labels: str = "", fields: str = ""
    ) -> list[Object]:
        path = self.collection_path(api_version, kind, namespace)
        found = self.request("GET", path, query={"labelSelector": labels, "fieldSelector": fields})
        return [{"apiVersion": api_version, "kind": kind, **item} for item in found["items"]]

    def patch(self, obj: Object, changes: Object) -> Object:
        """A merge patch: None removes a key, and a list replaces the one there."""
        return self.request("PATCH", self.path(obj), changes, content_type=MERGE_PATCH)

    def patch_status(self, obj: Object, status: Object) -> Object:
        return self.request("PATCH", f"{self.path(obj)}/status", {"status": status}, content_type=MERGE_PATCH)

    def apply(self, obj: Object, *, manager: str = "sandbox") -> Object:
        query = {"fieldManager": manager, "force": "true"}
        return self.request("PATCH", self.path(obj), obj, content_type=_APPLY_PATCH, query=query)

    def delete(self, obj: Object, *, propagation: str = "Background") -> Object:
        return self.request("DELETE", self.path(obj), query={"propagationPolicy": propagation})

    def path(self, obj: Object) -> str:
        metadata = obj["metadata"]
        collection = self.collection_path(obj["apiVersion"], obj["kind"], metadata.get("namespace", ""))
        return f"{collection}/{urllib.parse.quote(metadata['name'], safe='')}"

    def collection_path(self, api_version: str, kind: str, namespace: str = "") -> str:
        root = f"/apis/{api_version}" if "/" in api_version else f"/api/{api_version}"
        if (api_version, kind) not in self._resources:
            for served in self.request("GET", root)["resources"]:
                if "/" not in served["name"]:
                    self._resources[api_version, served["kind"]] = served
        resource = self._resources.get((api_version, kind))
        if resource is None:
            raise ApiError(http.HTTPStatus.NOT_FOUND, f"the server has no kind {kind} in {api_version}")
        scope = f"/namespaces/{namespace}" if namespace and resource["namespaced"] else ""
        return f"{root}{scope}/{resource['name']}"

    def request(
        self,
        method: str,
        path: str,
        body: Any = None,
        *,
        content_type: str = _JSON,
        query: Mapping[str, str] | None = None,
        timeout: float = 60,
    ) -> Object:
        """Any request. An answer that is not JSON comes back as `{"message": text}`."""
        url = self._server + path + (f"?{urllib.parse.urlencode(query)}" if query else "")
        content = None if body is None else jsontext.dumps(body)
        response = self._send(method, url, content, content_type, timeout)
        is_json = response.headers.get("Content-Type", "").startswith(_JSON)
        answer: Object = response.json() if is_json else {"message": response.data.decode(errors="replace")}
        if response.status >= http.HTTPStatus.BAD_REQUEST:
            raise ApiError(response.status, answer.get("message", ""))
        return answer

    def _send(
        self, method: str, url: str, body: bytes | None, content_type: str, timeout: float
    ) -> urllib3.BaseHTTPResponse:
        headers = self._headers | {"Accept": _JSON, "Content-Type": content_type}
        try:
            return self._pool.request(method, url, body=body, headers=headers, timeout=timeout)
        except urllib3.exceptions.HTTPError as error:
            raise ApiError(0, f"no answer from {self._server}: {error}") from error
