"""Takes one manifest as the API server would: defaults first, then validation."""

import base64
from collections.abc import Iterator, Sequence
from typing import Any

from addons.api import schema
from addons.api.configs import ProfileSpec
from addons.api.wire import ROLLOUT
from addons.core import objects, spelling
from addons.core.objects import CLUSTER, CONFIG_MAP, NAMESPACE, SECRET, Kind, Object
from addons.core.problems import Problem
from addons.preview import clusters
from addons.rollout import validation
from addons.sources import pem, references
from addons.targets import selection
from addons.targets.model import ConfigModel
from addons.tenancy import wire as tenancy

_VERSIONS = {CLUSTER: ("v1beta1", "v1beta2"), tenancy.SUB_NAMESPACE: ("v1", "v2alpha1", "v2")}
# A repository is full of these, and most are none of our business, nor even valid until they are decrypted.
ONLY_IF_REFERRED_TO = (SECRET, CONFIG_MAP)
_BASE64_FIELDS = {SECRET: "data", CONFIG_MAP: "binaryData"}


def _open(**fields: Object) -> Object:
    """The schema of a map that belongs to someone else, of which we check only what we read."""
    return {"type": "object", "x-kubernetes-preserve-unknown-fields": True, "properties": fields}


_STRINGS = {"type": "object", "additionalProperties": {"type": "string"}}
_RANGES = {"type": "object", "properties": {"cidrBlocks": {"type": "array", "items": {"type": "string"}}}}
_FOREIGN_FIELDS: dict[Kind, Object] = {
    CLUSTER: {"spec": _open(paused={"type": "boolean"}, clusterNetwork=_open(services=_RANGES))},
    SECRET: {"data": _STRINGS, "stringData": _STRINGS},
    CONFIG_MAP: {"data": _STRINGS, "binaryData": _STRINGS},
    tenancy.SUB_NAMESPACE: {"spec": _open(labels=_STRINGS, annotations=_STRINGS)},
}


def schema_of(kind: Kind, model: ConfigModel | None) -> Object:
    if model or kind == ROLLOUT:
        return schema.of(kind)
    return _open(metadata=schema.OBJECT_META, **_FOREIGN_FIELDS.get(kind, {}))


def without_string_data(kind: Kind, stored: Object) -> Object:
    if kind == SECRET and isinstance(plain := stored.get("stringData"), dict):
        encoded = {key: base64.b64encode(str(text).encode()).decode() for key, text in plain.items()}
        stored = {field: value for field, value in stored.items() if field != "stringData"}
        stored["data"] = stored.get("data", {}) | encoded
    return stored


def with_encrypted_data_encoded(kind: Kind, obj: Object) -> Object:
    """SOPS leaves its own text where base64 belongs. Encoded, that is valid, and can be stubbed."""
    field = _BASE64_FIELDS.get(kind)
    if not field or not isinstance(data := obj.get(field), dict):
        return obj
    encrypted = {key: text for key, text in data.items() if str(text).startswith(references.ENCRYPTED)}
    encoded = {key: base64.b64encode(text.encode()).decode() for key, text in encrypted.items()}
    return obj | {field: data | encoded}


def slips(kind: Kind, obj: Object) -> Iterator[Problem]:
    """What the API server would drop in silence."""
    if kind == CLUSTER:
        yield from clusters.slips(obj)
    is_ours_and_global = not kind.namespaced and kind != NAMESPACE
    is_narrowed = objects.dig(obj, "spec", "namespaceSelector")
    if is_ours_and_global and objects.dig(obj, "metadata", "namespace") and not is_narrowed:
        cause = "has no effect, since this kind reaches every namespace; use spec.namespaceSelector"
        yield Problem(("metadata", "namespace"), cause)


def near_miss(obj: Object, kinds: Sequence[Kind]) -> Iterator[Problem]:
    """A slip in the kind or the group would otherwise pass as an unrelated object."""
    name, group = obj["kind"], objects.group_of(obj)
    spec = obj["spec"] if isinstance(obj.get("spec"), dict) else {}
    for kind in kinds:
        if name != kind.name:
            continue
        # Other projects have an AddonConfig too.
        is_ours = (
            not group
            or spelling.misspelt(group, [kind.group])
            or spec.keys() & {ProfileSpec.addon.key, ProfileSpec.cluster_selector.key}
        )
        if is_ours or not name.startswith("Addon"):
            article = "an" if name.startswith("A") else "a"
            yield Problem(("apiVersion",), f"must be {kind.api_version} for {article} {name}")
    typed = spelling.folded(name)
    alike = [each.name for each in kinds if each.group == group and each.name[:4].lower() == typed[:4]]
    if alike:
        yield Problem(("kind",), f"there is no kind {name}{spelling.suggestion(name, alike)}")
    if (group.lower(), typed) == (CLUSTER.group, CLUSTER.name.lower()):
        yield Problem(("kind",), f"must be spelt {CLUSTER.name}, in the group {CLUSTER.group}")


def problems(kind: Kind, model: ConfigModel | None, obj: Object) -> Iterator[Problem]:
    served = _VERSIONS.get(kind, (kind.version,))
    versions = [kind._replace(version=each).api_version for each in served]
    if obj["apiVersion"] not in versions:
        yield Problem(("apiVersion",), f"must be {' or '.join(versions)}")
    if faults := schema.validate(obj, schema_of(kind, model)):
        yield from faults
        return
    yield from _name_problems(obj.get("metadata", {}))
    if model and kind == model.config_kind:
        yield from (each.under("spec") for each in model.renderer.spec_problems(obj["spec"]))
    elif model:
        yield from selection.selector_problems(obj["spec"])
        template = ProfileSpec.of(obj).template.raw
        yield from (each.under("spec", "template") for each in model.renderer.spec_problems(template))
        yield from model.renderer.profile_problems(obj["spec"])
    elif kind == ROLLOUT:
        yield from validation.problems(obj["spec"])
    elif kind in ONLY_IF_REFERRED_TO:
        field = _BASE64_FIELDS[kind]
        for key, encoded in obj.get(field, {}).items():
            if pem.decode_base64(encoded) is None:
                sops = "; SOPS encrypted it, so decrypt it or use `render --stub-missing`"
                yield Problem(
                    (field, key), "is not base64" + (sops if encoded.startswith(references.ENCRYPTED) else "")
                )


def _name_problems(metadata: dict[str, Any]) -> Iterator[Problem]:
    if not metadata.get("name"):
        yield Problem(("metadata", "name"), "required")
    for field in ("name", "namespace"):
        if metadata.get(field) and not objects.is_object_name(metadata[field]):
            yield Problem(
                ("metadata", field), "must be lower-case letters, digits, - and ., and at most 253 of them"
            )
