"""How kustomize's generators can be the reason that a Secret or ConfigMap is missing."""

import re
from collections.abc import Iterable

from addons.core.objects import CONFIG_MAP, SECRET, Identity, Key
from addons.manifests.files import Manifest

GROUP = "kustomize.config.k8s.io"

_GENERATORS = {SECRET.name: "secretGenerator", CONFIG_MAP.name: "configMapGenerator"}
# Hex digits, with 0, 1, 3, a and e swapped for consonants so that they spell no word.
_HASH = re.compile(r"-[2456789bcdfghkmt]{10}$")


def renamed(missing: Identity, present: Iterable[Identity]) -> str | None:
    kind, key = missing
    for other_kind, other in present if kind in _GENERATORS else ():
        if other_kind == kind and other != key and _unhashed(other) == _unhashed(key):
            return (
                f"{kind} {other} differs only by kustomize's hash suffix; give kustomize a nameReference"
                " for this field, or set disableNameSuffixHash"
            )
    return None


def unbuilt(missing: Identity, kustomizations: Iterable[Manifest]) -> str | None:
    kind, key = missing
    for manifest in kustomizations if kind in _GENERATORS else ():
        made = manifest.obj.get(_GENERATORS[kind])
        for each in made if isinstance(made, list) else ():
            if isinstance(each, dict) and each.get("name") == key.name:
                return (
                    f"a {_GENERATORS[kind]} in {manifest.location} makes it; give `kustomize build`'s output"
                )
    return None


def _unhashed(key: Key) -> Key:
    return Key(key.namespace, _HASH.sub("", key.name))
