"""The objects in a command's files, and the place in those files of each fault."""

import dataclasses
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from addons.api import schema
from addons.api.wire import ROLLOUT, Part
from addons.core import objects
from addons.core.controller import Controller
from addons.core.objects import CLUSTER, CONFIG_MAP, NAMESPACE, SECRET, Identity, Key, Kind, Object
from addons.core.problems import Finding, merged
from addons.core.snapshot import Snapshot
from addons.manifests import applying, files
from addons.manifests.documents import FileProblem
from addons.manifests.files import Exclusions, Manifest
from addons.preview import clusters, intake, kustomize
from addons.sources import providers, references
from addons.targets.addon import Addon
from addons.targets.model import ConfigModel, DedicatedKinds
from addons.tenancy import wire as tenancy

if TYPE_CHECKING:
    from addons.tenancy.config import Config

_CONTROLLERS = (Controller.field_manager, tenancy.FIELD_MANAGER)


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
            slips = intake.near_miss(obj, (*self._ours, ROLLOUT))
            self.problems += [manifest.problem(each.path, str(each)) for each in slips]
            return
        model = self._ours.get(kind)
        metadata = obj["metadata"] if isinstance(obj.get("metadata"), dict) else {}
        namespace = (metadata.get("namespace") or self._namespace) if kind.namespaced else ""
        key = Key(str(namespace), str(metadata.get("name") or ""))
        defaulted = schema.with_defaults(obj, intake.schema_of(kind, model))
        if self.stub_missing:
            defaulted = intake.with_encrypted_data_encoded(kind, defaulted)
        if faults := list(intake.problems(kind, model, defaulted)):
            reports = [manifest.error(each.path, f"{kind.name} {key}: {each}") for each in faults]
            self._rejected[kind.name, key] = reports
            self.problems += [] if kind in intake.ONLY_IF_REFERRED_TO else reports
            return
        for slip in intake.slips(kind, obj):
            self.warnings.append(manifest.problem(slip.path, f"warning: {kind.name} {key}: {slip}"))
        written = objects.with_metadata(obj, namespace=namespace or None)
        stored = objects.with_metadata(intake.without_string_data(kind, defaulted), namespace=namespace)
        if not namespace:
            del stored["metadata"]["namespace"]
        earlier = self.entries.get((kind.name, key))
        if earlier and earlier.stored != stored and kind not in intake.ONLY_IF_REFERRED_TO:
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
                described=intake.schema_of(kind, model),
                drops=drops,
                controllers=_CONTROLLERS,
            )
            found.append(
                intake.without_string_data(kind, schema.with_defaults(obj, intake.schema_of(kind, model)))
            )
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


def _has_upstream(obj: Object) -> bool:
    links = objects.labels(obj).keys() & {tenancy.PARENT_LABEL, tenancy.TEMPLATE_LABEL}
    return tenancy.SUB_NAMESPACE.describes(obj) or (NAMESPACE.describes(obj) and bool(links))
