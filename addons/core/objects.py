"""Kubernetes objects as plain dicts, and the few questions that everyone asks of them.

Objects are shared between caches and plans, so nothing ever changes one in place.
"""

import datetime
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

Object = dict[str, Any]


class Key(NamedTuple):
    """An object's place within its kind. The namespace of a cluster-scoped object is empty."""

    namespace: str
    name: str

    def __str__(self) -> str:
        return f"{self.namespace}/{self.name}" if self.namespace else self.name


class Kind(NamedTuple):
    """A kind of object. With no version, the one that the server prefers is used."""

    group: str
    name: str
    version: str = ""
    namespaced: bool = True

    @property
    def api_version(self) -> str:
        return f"{self.group}/{self.version}" if self.group else self.version

    @property
    def crd_name(self) -> str:
        """Right for the kinds that we know, whose plurals are all regular."""
        return f"{re.sub('(?<![aeiou])y$', 'ie', self.name.lower())}s.{self.group}"

    def describes(self, obj: Mapping[str, Any]) -> bool:
        """Whether an object or an owner reference is of this kind, in any version."""
        return obj.get("kind") == self.name and group_of(obj) == self.group


# An object's kind and key.
Identity = tuple[str, Key]

SECRET = Kind("", "Secret", "v1")
CONFIG_MAP = Kind("", "ConfigMap", "v1")
EVENT = Kind("", "Event", "v1")
NAMESPACE = Kind("", "Namespace", "v1", namespaced=False)
CRD = Kind("apiextensions.k8s.io", "CustomResourceDefinition", "v1", namespaced=False)
CLUSTER = Kind("cluster.x-k8s.io", "Cluster")

# The API server sets it on every namespace, to that namespace's own name.
NAMESPACE_NAME_LABEL = "kubernetes.io/metadata.name"

_DNS_LABEL = r"[a-z0-9]([-a-z0-9]*[a-z0-9])?"
_DNS_SUBDOMAIN = re.compile(rf"{_DNS_LABEL}(\.{_DNS_LABEL})*")
_LABEL_WORD = re.compile(r"[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?")


def dig(value: Any, *path: str) -> Any:
    """The value at a path of keys, or None where the path ends early."""
    for step in path:
        if not isinstance(value, dict):
            return None
        value = value.get(step)
    return value


def leaves(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Each field of nested maps, in order, with its path. A list counts as one."""
    if isinstance(value, dict) and value:
        for step, inner in value.items():
            yield from leaves(inner, (*path, step))
    else:
        yield path, value


def with_texts(value: Any, change: Callable[[str], str]) -> Any:
    """A copy of a JSON value, with each string in it changed. Keys stay."""
    if isinstance(value, dict):
        return {key: with_texts(each, change) for key, each in value.items()}
    if isinstance(value, list):
        return [with_texts(each, change) for each in value]
    return change(value) if isinstance(value, str) else value


def group_of(obj: Mapping[str, Any]) -> str:
    return str(obj.get("apiVersion", "")).rpartition("/")[0]


def name(obj: Object) -> str:
    return obj["metadata"]["name"]  # type: ignore[no-any-return]


def namespace(obj: Object) -> str:
    return obj["metadata"].get("namespace", "")  # type: ignore[no-any-return]


def key(obj: Object) -> Key:
    metadata = obj["metadata"]
    return Key(metadata.get("namespace", ""), metadata["name"])


def identity(obj: Object) -> Identity:
    return obj["kind"], key(obj)


def uid(obj: Object) -> str | None:
    return obj["metadata"].get("uid")  # type: ignore[no-any-return]


def title(obj: Object) -> str:
    """How messages name an object: `Cluster fleet/prod`."""
    return f"{obj['kind']} {key(obj)}"


def labels(obj: Object) -> dict[str, str]:
    return obj["metadata"].get("labels") or {}


def annotations(obj: Object) -> dict[str, str]:
    return obj["metadata"].get("annotations") or {}


def finalizers(obj: Object) -> list[str]:
    return obj["metadata"].get("finalizers") or []


def owners(obj: Object) -> list[Object]:
    return obj["metadata"].get("ownerReferences") or []


def generation(obj: Object) -> int:
    """A manifest has none until it is applied, and then starts at 1."""
    return obj["metadata"].get("generation", 1)  # type: ignore[no-any-return]


def is_deleting(obj: Object) -> bool:
    return bool(obj["metadata"].get("deletionTimestamp"))


def new(kind: Kind, at: Key) -> Object:
    """An object with nothing but its identity."""
    metadata = {"name": at.name, "namespace": at.namespace} if at.namespace else {"name": at.name}
    return {"apiVersion": kind.api_version, "kind": kind.name, "metadata": metadata}


def with_metadata(obj: Object, **fields: Any) -> Object:
    return {**obj, "metadata": {**obj["metadata"], **fields}}


def with_annotations(obj: Object, changes: Mapping[str, str | None]) -> Object:
    """None removes one."""
    merged = {key: value for key, value in {**annotations(obj), **changes}.items() if value is not None}
    return obj if merged == annotations(obj) else with_metadata(obj, annotations=merged)


def pick(mapping: Mapping[str, Any], keys: Iterable[str]) -> Object:
    return {wanted: mapping[wanted] for wanted in keys if wanted in mapping}


SET_BY_SERVER = ("uid", "resourceVersion", "generation", "creationTimestamp", "managedFields")
_IDENTITY = ("name", "namespace", "uid", "resourceVersion", "deletionTimestamp")


def trim(obj: Object, *metadata: str, annotation_keys: Iterable[str] = ()) -> Object:
    """An object's identity, plus the named fields of its metadata and the named annotations."""
    source = obj["metadata"]
    kept = pick(source, _IDENTITY + metadata)
    # The map stays even if it ends up empty: a patch must know that it is there, or would replace it.
    if annotation_keys and source.get("annotations"):
        kept["annotations"] = pick(source["annotations"], annotation_keys)
    return {"apiVersion": obj["apiVersion"], "kind": obj["kind"], "metadata": kept}


def is_object_name(text: str) -> bool:
    return len(text) <= 253 and _DNS_SUBDOMAIN.fullmatch(text) is not None


def is_label_key(text: str) -> bool:
    prefix, slash, word = text.rpartition("/")
    return (not slash or is_object_name(prefix)) and _LABEL_WORD.fullmatch(word) is not None


def is_label_value(text: str) -> bool:
    return not text or _LABEL_WORD.fullmatch(text) is not None


def timestamp(moment: datetime.datetime | float) -> str:
    """A number is in seconds since the epoch."""
    if not isinstance(moment, datetime.datetime):
        moment = datetime.datetime.fromtimestamp(moment, datetime.UTC)
    return moment.strftime("%Y-%m-%dT%H:%M:%SZ")


def seconds(timestamp: str | None) -> float:
    """Since the epoch. 0 for what is no timestamp."""
    try:
        return datetime.datetime.fromisoformat(timestamp or "").timestamp()
    except ValueError:
        return 0
