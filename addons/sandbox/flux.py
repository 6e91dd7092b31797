"""Plays Flux's source-controller and helm-controller for the demo and the tests. It installs nothing.

It writes the statuses that the real ones were seen to write, the misleading ones too.
"""

import base64
import hashlib
import pathlib
import time
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from addons.core import conditions, objects
from addons.core.objects import Key, Object
from addons.manifests import goyaml, yamlvalues
from addons.sandbox.api import Client, ref

CRDS = pathlib.Path(__file__).with_name("flux-crds")
RELEASE = ("helm.toolkit.fluxcd.io/v2", "HelmRelease")
SOURCE_API = "source.toolkit.fluxcd.io/v1"
_FINALIZER = "finalizers.fluxcd.io"

# Conditions to set, each as its status and reason or as None to remove it, and other fields of the status.
_Change = tuple[Mapping[str, tuple[str, str] | None], Object]


class Flux:
    """`published` has the digest of each version, for every chart.

    `works` says whether a version and its values become ready. While it gives None, Helm waits.
    """

    def __init__(
        self, api: Client, published: dict[str, str], works: Callable[[str, Object], bool | None]
    ) -> None:
        self._api, self.published, self.works = api, published, works
        # By HelmRelease: the version and the values that last became ready on its cluster.
        self.running: dict[Key, tuple[str, Object]] = {}
        self._underway: dict[str | None, Iterator[_Change]] = {}

    def step(self) -> bool:
        """Take each object one status further. False if none has changed."""
        sources = [*self._api.list(SOURCE_API, "HelmChart"), *self._api.list(SOURCE_API, "OCIRepository")]
        changed = [self._write(each, self._fetch(each)) for each in sources]
        return any(changed + [self._advance(each) for each in self._api.list(*RELEASE)])

    def resync(self) -> None:
        """Begin a periodic reconcile of each release, which finds nothing to do."""
        for each in self._api.list(*RELEASE):
            changes: list[_Change] = [({"Reconciling": said}, {}) for said in (("True", "Progressing"), None)]
            self._underway.setdefault(objects.uid(each), iter(changes))

    def _fetch(self, source: Object) -> _Change:
        version, seen = _version(source), {"observedGeneration": objects.generation(source)}
        if digest := objects.dig(source, "spec", "ref", "digest") or self.published.get(version):
            artifact = {"revision": f"{version}@{digest}" if "ref" in source["spec"] else version}
            artifact |= {"digest": digest, "path": "-", "url": "-", "lastUpdateTime": objects.timestamp(0)}
            fetched = {"Ready": ("True", "Succeeded"), "Stalled": None, "FetchFailed": None}
            return fetched, seen | {"artifact": artifact}
        if source["kind"] == "HelmChart":
            reason = "InvalidChartReference"
            return {"Ready": ("False", reason), "Stalled": ("True", reason)}, seen
        reason = "OCIArtifactPullFailed"
        return {"Ready": ("False", reason), "FetchFailed": ("True", reason)}, {}

    def _advance(self, release: Object) -> bool:
        uid, is_suspended = objects.uid(release), release["spec"].get("suspend")
        if change := next(self._underway.get(uid, iter(())), None):
            return self._write(release, change)
        self._underway.pop(uid, None)
        if objects.is_deleting(release):
            if not is_suspended and objects.dig(release, "status", "history"):
                self.running.pop(objects.key(release), None)
            return bool(self._api.patch(release, {"metadata": {"finalizers": None}}))
        if not objects.finalizers(release):
            return bool(self._api.patch(release, {"metadata": {"finalizers": [_FINALIZER]}}))
        if objects.dig(release, "status", "observedGeneration") == objects.generation(release):
            return False
        if is_suspended:
            return self._write(release, ({}, {"observedGeneration": objects.generation(release)}))
        spec, namespace = release["spec"], objects.namespace(release)
        source = self._api.find(
            ref(SOURCE_API, spec["chartRef"]["kind"], spec["chartRef"]["name"], namespace)
        )
        secret = self._api.find(ref("v1", "Secret", spec["valuesFrom"][0]["name"], namespace))
        if not (source and secret and objects.dig(source, "status", "artifact")):
            reason = "SourceNotReady" if secret else "ValuesError"
            return self._write(
                release, ({"Reconciling": ("True", "Progressing"), "Ready": ("False", reason)}, {})
            )
        values = yamlvalues.build(base64.b64decode(secret["data"]["values.yaml"]).decode()).value
        self._underway[uid] = self._upgrade(release, source, values)
        return True

    def _upgrade(self, release: Object, source: Object, values: Object) -> Iterator[_Change]:
        """It goes on with the spec that it began with, whatever becomes of that."""
        key, generation, version = objects.key(release), objects.generation(release), _version(source)
        build = f"+{source['status']['artifact']['digest'][7:19]}" if "ref" in source["spec"] else ""
        text = goyaml.dump(_sorted(values)) if values else ""
        attempt = {
            "lastAttemptedGeneration": generation,
            "lastAttemptedRevision": version + build,
            "lastAttemptedConfigDigest": f"sha256:{hashlib.sha256(text.encode()).hexdigest()}",
            "failures": None,
        }
        yield {"Reconciling": ("True", "Progressing")}, {}
        yield {"Ready": ("Unknown", "Progressing")}, attempt
        while (works := self.works(version, values)) is None:
            yield {}, {}
        action = "Upgrade" if key in self.running else "Install"
        result = ("True", f"{action}Succeeded") if works else ("False", f"{action}Failed")
        if works:
            self.running[key] = version, values
        made: Object = dict.fromkeys(("name", "namespace", "chartName", "digest", "configDigest"), "-")
        made |= dict.fromkeys(("firstDeployed", "lastDeployed"), objects.timestamp(0))
        made |= {"version": 1, "chartVersion": version, "status": "deployed" if works else "failed"}
        yield {"Ready": result, "Released": result}, {"history": [made]}
        ended = {"observedGeneration": generation, "failures": None if works else 1}
        yield {"Reconciling": None if works else ("True", "ProgressingWithRetry")}, ended

    def _write(self, obj: Object, change: _Change) -> bool:
        """A condition gets the present generation, even one that tells of an earlier."""
        status, (said, fields) = obj.get("status") or {}, change
        listed = [each for each in status.get("conditions", ()) if each["type"] not in said]
        for type_, state in said.items():
            if state:
                new: Object = {
                    "type": type_,
                    "status": state[0],
                    "reason": state[1],
                    "message": _message(state[1]),
                }
                since = objects.dig(conditions.get(status, type_), "lastTransitionTime")
                new["lastTransitionTime"] = since or objects.timestamp(time.time())
                listed.append(new | {"observedGeneration": objects.generation(obj)})
        fields = fields | {"conditions": sorted(listed, key=lambda each: str(each["type"]))}
        if all(status.get(name) == value for name, value in fields.items()):
            return False
        return bool(self._api.patch_status(obj, fields))


def _version(source: Object) -> str:
    return str(source["spec"].get("version") or source["spec"]["ref"]["tag"])


def _message(reason: str) -> str:
    return "MANIFEST_UNKNOWN: manifest unknown" if reason == "OCIArtifactPullFailed" else "said by a stand-in"


def _sorted(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _sorted(value[key]) for key in sorted(value)}
    return list(map(_sorted, value)) if isinstance(value, list) else value
