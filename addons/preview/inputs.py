"""Takes manifests as the API server would: defaults first, then validation."""

import base64
import dataclasses
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from addons.api import schema
from addons.api.configs import ProfileSpec
from addons.api.wire import ROLLOUT, Part
from addons.core import objects, spelling
from addons.core.controller import Controller
from addons.core.objects import CLUSTER, CONFIG_MAP, NAMESPACE, SECRET, Identity, Key, Kind, Object
from addons.core.problems import Finding, Problem, merged
from addons.core.snapshot import Snapshot
from addons.manifests import applying, files
from addons.manifests.documents import FileProblem
from addons.manifests.files import Exclusions, Manifest
from addons.preview import clusters, kustomize
from addons.rollout import validation
from addons.sources import pem, providers, references
from addons.targets import selection
from addons.targets.addon import Addon
from addons.targets.model import ConfigModel, DedicatedKinds
from addons.tenancy import wire as tenancy

if TYPE_CHECKING:
    from addons.tenancy.config import Config

_VERSIONS = {CLUSTER: ("v1beta1", "v1beta2"), tenancy.SUB_NAMESPACE: ("v1", "v2alpha1", "v2")}
_CONTROLLERS = (Controller.field_manager, tenancy.FIELD_MANAGER)
# A repository is full of these, and most are none of our business, nor even valid until they are decrypted.
_ONLY_IF_REFERRED_TO = (SECRET, CONFIG_MAP)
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


def _schema(kind: Kind, model: ConfigModel | None) -> Object:
    if model or kind == ROLLOUT:
        return schema.of(kind)
    return _open(metadata=schema.OBJECT_META, **_FOREIGN_FIELDS.get(kind, {}))


def _without_string_data(kind: Kind, stored: Object) -> Object:
    if kind == SECRET and isinstance(plain := stored.get("stringData"), dict):
        encoded = {key: base64.b64encode(str(text).encode()).decode() for key, text in plain.items()}
        stored = {field: value for field, value in stored.items() if field != "stringData"}
        stored["data"] = stored.get("data", {}) | encoded
    return stored


def _with_encrypted_data_encoded(kind: Kind, obj: Object) -> Object:
    """SOPS leaves its own text where base64 belongs. Encoded, that is valid, and can be stubbed."""
    field = _BASE64_FIELDS.get(kind)
    if not field or not isinstance(data := obj.get(field), dict):
        return obj
    encrypted = {key: text for key, text in data.items() if str(text).startswith(references.ENCRYPTED)}
    encoded = {key: base64.b64encode(text.encode()).decode() for key, text in encrypted.items()}
    return obj | {field: data | encoded}


class _StubbingSnapshot(Snapshot, references.Stubbing):
    rejected: Container[Identity] = ()

    def is_absent(self, target: Identity) -> bool:
        return target not in self.rejected


@dataclasses.dataclass(frozen=True)
class Entry:
    kind: Kind
    # The model whose config or profile it is.
    model: ConfigModel | None
    manifest: Manifest
    # With its namespace, but with no defaults yet.
    written: Object
    stored: Object


class Inputs:
    """The objects in a command's files that the addons read. A bad one is reported, and left out."""

    def __init__(
        self,
        models: Sequence[ConfigModel],
        arguments: Sequence[str],
        namespace: str,
        *,
        excluded: Exclusions | None = None,
        stub_missing: bool = False,
    ) -> None:
        found, self.problems = files.read(arguments, excluded)
        self.stub_missing = stub_missing
        self._kustomizations = [each for each in found if objects.group_of(each.obj) == kustomize.GROUP]
        self.models = models
        self.warnings: list[FileProblem | str] = []
        self.entries: dict[Identity, Entry] = {}
        self._namespace = namespace
        self._rejected: dict[Identity, list[FileProblem]] = {}
        self._ours = {kind: model for model in models for kind in (model.config_kind, model.profile_kind)}
        bootstraps = (view.kind for model in models for view in model.neighbour.bootstraps)
        kinds = (
            *self._ours,
            *bootstraps,
            ROLLOUT,
            CLUSTER,
            SECRET,
            CONFIG_MAP,
            NAMESPACE,
            tenancy.SUB_NAMESPACE,
        )
        self._kinds = {(kind.group, kind.name): kind for kind in kinds}
        self._providers = _provider_kinds([each.obj for each in found])
        for manifest in found:
            self._add(manifest)

    def _add(self, manifest: Manifest) -> None:
        obj = manifest.obj
        kind = self._kinds.get((objects.group_of(obj), obj["kind"]))
        if (objects.group_of(obj), obj["kind"]) in self._providers:
            kind = kind or Kind(objects.group_of(obj), obj["kind"], str(obj["apiVersion"]).rpartition("/")[2])
        if kind is None:
            slips = _near_miss(obj, (*self._ours, ROLLOUT))
            self.problems += [manifest.problem(each.path, str(each)) for each in slips]
            return
        model = self._ours.get(kind)
        metadata = obj["metadata"] if isinstance(obj.get("metadata"), dict) else {}
        namespace = (metadata.get("namespace") or self._namespace) if kind.namespaced else ""
        key = Key(str(namespace), str(metadata.get("name") or ""))
        defaulted = schema.with_defaults(obj, _schema(kind, model))
        if self.stub_missing:
            defaulted = _with_encrypted_data_encoded(kind, defaulted)
        if faults := list(_problems(kind, model, defaulted)):
            reports = [manifest.error(each.path, f"{kind.name} {key}: {each}") for each in faults]
            self._rejected[kind.name, key] = reports
            self.problems += [] if kind in _ONLY_IF_REFERRED_TO else reports
            return
        for slip in _slips(kind, obj):
            self.warnings.append(manifest.problem(slip.path, f"warning: {kind.name} {key}: {slip}"))
        written = objects.with_metadata(obj, namespace=namespace or None)
        stored = objects.with_metadata(_without_string_data(kind, defaulted), namespace=namespace)
        if not namespace:
            del stored["metadata"]["namespace"]
        earlier = self.entries.get((kind.name, key))
        if earlier and earlier.stored != stored and kind not in _ONLY_IF_REFERRED_TO:
            cause = f"replaces the one at {earlier.manifest.location}"
            self.warnings.append(manifest.problem((), f"warning: {kind.name} {key}: {cause}"))
        self.entries[kind.name, key] = Entry(kind, model, manifest, written, stored)

    def has(self, identity: Identity) -> bool:
        """Whether the files have an object, even a bad one."""
        return identity in self.entries or identity in self._rejected

    def snapshot(self, config: "Config | None" = None) -> Snapshot:
        """A world of these objects alone, and of what tenancy would make of them.

        With no profile in it, generated configs are taken as they are.
        """
        stored = [entry.stored for entry in self.entries.values()]
        unserved = [model.profile_kind for model in self.models if not model.is_optional]
        snapshot = (_StubbingSnapshot if self.stub_missing else Snapshot)(stored, unserved=unserved)
        if isinstance(snapshot, _StubbingSnapshot):
            snapshot.rejected = self._rejected
        if any(map(_has_upstream, stored)):
            # Imported late, so that files with no tree do not wait for it.
            from addons.preview import trees

            playout = trees.Playout(self.models, snapshot, None, config)
            playout.follow(list(filter(trees.is_link, stored)))
            self.warnings += [
                f"warning: assumed that {each}; give --tenancy-config to be sure"
                for each in sorted(playout.assumed)
            ]
        return snapshot

    def merged(self, existing: Iterable[Object | None], drops: applying.Drops) -> list[Object]:
        """Each entry as the server would store it, given what the server has for it."""
        found = []
        for entry, current in zip(self.entries.values(), existing, strict=True):
            kind, model = entry.kind, entry.model
            obj = applying.applied(
                current,
                entry.written,
                ours=model is not None or kind == ROLLOUT,
                described=_schema(kind, model),
                drops=drops,
                controllers=_CONTROLLERS,
            )
            found.append(_without_string_data(kind, schema.with_defaults(obj, _schema(kind, model))))
        return found

    def apply(self, live: Snapshot, merged: Iterable[Object], edited: Container[Identity]) -> None:
        """Put the merged entries in a snapshot, save those that would be refused."""
        for entry, obj in zip(self.entries.values(), merged, strict=True):
            kind, model = entry.kind, entry.model
            if (kind.group, kind.name) in self._providers and objects.identity(obj) not in edited:
                # The server has it in the version that expressions read, which need not be the file's.
                continue
            if (
                model
                and kind == model.config_kind
                and (bad := model.neighbour.refusal(entry.stored["spec"], live))
            ):
                finding = Finding(entry.stored, bad.under("spec"))
                self.problems.append(entry.manifest.problem(finding.problem.path, str(finding)))
            else:
                live.put(obj)

    def locate(self, finding: Finding, prefix: str = "") -> FileProblem | str:
        """A finding at its file and line, if its object came from a file."""
        entry, text = self.entries.get(objects.identity(finding.obj)), f"{prefix}{finding}"
        if not entry:
            return text
        return entry.manifest.problem(clusters.path_in_manifest(entry.written, finding.problem.path), text)

    def errors(self, failures: Iterable[Finding]) -> list[object]:
        return [*self.problems, *(error for failure in merged(failures) for error in self.explained(failure))]

    def explained(self, failure: Finding) -> Sequence[object]:
        """An object that seems to be missing may have been rejected, and then that is the fault to report."""
        text = str(failure)
        if missing := failure.missing:
            if missing in self._rejected:
                return self._rejected[missing]
            cause = kustomize.renamed(missing, self.entries) or kustomize.unbuilt(
                missing, self._kustomizations
            )
            text += f"; {cause}" if cause else ""
        if not (entry := self.entries.get(objects.identity(failure.obj))):
            return [text]
        return [entry.manifest.error(clusters.path_in_manifest(entry.written, failure.problem.path), text)]

    def rejected_configs(self) -> Iterator[tuple[Addon, Key, list[FileProblem]]]:
        """The faults of each invalid config whose name tells its Cluster."""
        for (kind, key), reports in self._rejected.items():
            for model in self.models:
                if isinstance(model, DedicatedKinds) and kind == model.config_kind.name:
                    addon = Addon(model.addon, model)
                    if cluster := addon.cluster_of(key, Part.CONFIG):
                        yield addon, cluster, reports


def _provider_kinds(found: Sequence[Object]) -> set[tuple[str, str]]:
    """Those that a Cluster refers to, or that one on the server may."""
    kinds = {
        (objects.group_of(each), each["kind"])
        for each in found
        if objects.group_of(each) in providers.GROUPS and each["kind"].endswith(("Cluster", "ControlPlane"))
    }
    for cluster in filter(CLUSTER.describes, found):
        kinds.update(kind[:2] for each in providers.FIELDS if (kind := providers.kind_in(cluster, each)))
    return kinds


def _slips(kind: Kind, obj: Object) -> Iterator[Problem]:
    """What the API server would drop in silence."""
    if kind == CLUSTER:
        yield from clusters.slips(obj)
    is_ours_and_global = not kind.namespaced and kind != NAMESPACE
    is_narrowed = objects.dig(obj, "spec", "namespaceSelector")
    if is_ours_and_global and objects.dig(obj, "metadata", "namespace") and not is_narrowed:
        cause = "has no effect, since this kind reaches every namespace; use spec.namespaceSelector"
        yield Problem(("metadata", "namespace"), cause)


def _has_upstream(obj: Object) -> bool:
    links = objects.labels(obj).keys() & {tenancy.PARENT_LABEL, tenancy.TEMPLATE_LABEL}
    return tenancy.SUB_NAMESPACE.describes(obj) or (NAMESPACE.describes(obj) and bool(links))


def _near_miss(obj: Object, kinds: Sequence[Kind]) -> Iterator[Problem]:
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


def _problems(kind: Kind, model: ConfigModel | None, obj: Object) -> Iterator[Problem]:
    served = _VERSIONS.get(kind, (kind.version,))
    versions = [kind._replace(version=each).api_version for each in served]
    if obj["apiVersion"] not in versions:
        yield Problem(("apiVersion",), f"must be {' or '.join(versions)}")
    if faults := schema.validate(obj, _schema(kind, model)):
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
    elif kind in _ONLY_IF_REFERRED_TO:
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
