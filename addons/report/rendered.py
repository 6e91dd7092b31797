"""The objects that `run` would create for some manifests, and what is wrong with those."""

import collections
import dataclasses
from collections.abc import Iterator
from typing import TYPE_CHECKING

from addons.api.wire import InstallReason, Part, Reason
from addons.core import objects, problems
from addons.core.objects import SECRET, Key, Object
from addons.core.plan import Verb
from addons.core.problems import Finding
from addons.delivery.gate import Unrecorded
from addons.preview import forecast, kustomize, scope
from addons.preview.forecast import Forecast, Outlook
from addons.preview.inputs import Inputs
from addons.report import rollout_warnings, strict
from addons.sources.references import Stubbed
from addons.targets.addon import addons_in_use

if TYPE_CHECKING:
    from addons.tenancy.config import Config


@dataclasses.dataclass(frozen=True)
class Share:
    """What one addon gives one Cluster, or why it gives nothing."""

    objects: list[Object] = dataclasses.field(default_factory=list)
    errors: list[object] = dataclasses.field(default_factory=list)
    skipped: list[object] = dataclasses.field(default_factory=list)
    # Whether AddonProfiles describe the addon.
    templated: bool = True


@dataclasses.dataclass(frozen=True)
class Rendered:
    # Sorted by namespace and name.
    objects: list[Object]
    warnings: list[object]
    errors: list[object]
    # By the addon's name and the Cluster.
    shares: dict[tuple[str, Key], Share]
    # A note for each placeholder. They were asked for, so they are no warnings.
    stubs: list[object]
    # What only a strict render finds.
    refusals: list[object]


def render(inputs: Inputs, tenancy: "Config | None" = None, *, strictly: bool = False) -> Rendered:
    snapshot = inputs.snapshot(tenancy)
    # A dump of a cluster may hold our own Secrets, and what is wanted is the whole of each, not a patch.
    for addon in addons_in_use(inputs.models, snapshot):
        ours = addon.suffix(Part.VALUES), addon.suffix(Part.OVERLAY)
        for (kind, key), entry in inputs.entries.items():
            if (
                kind == SECRET.name
                and key.name.endswith(ours)
                and (addon.model.adopts or addon.owns(entry.stored))
            ):
                snapshot.set(SECRET, key, None)
    if not inputs.problems:
        scope.require_chosen(inputs.models, snapshot)
    foreseen = forecast.forecast(inputs.models, snapshot, gate=Unrecorded())

    created = [obj for outlook in foreseen.configs for obj in _created(outlook)]
    findings = [finding for _, finding in foreseen.awaiting_resume()]
    if not inputs.problems:
        findings += rollout_warnings.findings(inputs, snapshot)
    stubs: list[object] = []
    for outlook in foreseen.configs:
        for finding in _warnings(outlook):
            placed = foreseen.at_source(outlook, finding)
            if not isinstance(finding, Stubbed):
                findings.append(placed)
            elif finding.missing and (cause := kustomize.renamed(finding.missing, inputs.entries)):
                # It would be missing on the cluster too, which a stub must not hide.
                path, stubbed = placed.problem.path, placed.problem.cause
                findings.append(problems.finding(placed.obj, path, f"{stubbed}; {cause}"))
            else:
                stubs.append(inputs.locate(placed, "note: "))
    warnings: list[object] = [
        *inputs.warnings,
        *(inputs.locate(finding, "warning: ") for finding in findings),
    ]
    errors = inputs.errors(
        foreseen.at_source(each, each.failure) for each in foreseen.outlooks if each.failure
    )
    if not (errors or findings or foreseen.configs):
        kind = next(each.config_kind.name for each in inputs.models if not each.is_optional)
        warnings.append(f"warning: found no {kind}, and no profile that selects a Cluster")
    refusals: list[object] = (
        [inputs.locate(each) for each in strict.findings(inputs, foreseen)] if strictly else []
    )
    return Rendered(
        sorted(created, key=objects.key), warnings, errors, _shares(inputs, foreseen), stubs, refusals
    )


def _shares(inputs: Inputs, foreseen: Forecast) -> dict[tuple[str, Key], Share]:
    shares: dict[tuple[str, Key], Share] = collections.defaultdict(Share)
    for each in foreseen.configs:
        if each.cluster:
            shares[each.addon.name, each.cluster] = Share(templated=each.addon.model.is_optional)
    for each in foreseen.outlooks:
        if each.cluster and each.failure:
            failure = foreseen.at_source(each, each.failure)
            shares[each.addon.name, each.cluster].errors.extend(inputs.explained(failure))
    for each in foreseen.configs:
        if each.cluster:
            share = shares[each.addon.name, each.cluster]
            share.objects.extend(sorted(_created(each), key=objects.key))
            share.skipped.extend(_skipped(each))
    for addon, finding in foreseen.awaiting_resume():
        shares[addon.name, objects.key(finding.obj)].skipped.append(finding)
    for addon, cluster, faults in inputs.rejected_configs():
        shares[addon.name, cluster].errors.extend(faults)
    return dict(shares)


def _created(outlook: Outlook) -> list[Object]:
    return [_printable(write.target) for write in outlook.step.plan.writes if write.verb is Verb.CREATE]


def _skipped(outlook: Outlook) -> Iterator[Finding]:
    if outlook.reason in (None, Reason.PAUSED) and not outlook.failure:
        yield problems.finding(outlook.step.obj, (), f"is not rendered, because {outlook.message}")


def _printable(obj: Object) -> Object:
    """An owner reference is valid only with a UID, which a manifest seldom has."""
    metadata = dict(obj["metadata"])
    if not all("uid" in owner for owner in objects.owners(obj)):
        del metadata["ownerReferences"]
    return obj | {"metadata": metadata}


def _warnings(outlook: Outlook) -> Iterator[Finding]:
    config, installed = outlook.step.obj, outlook.installed
    yield from outlook.step.plan.warnings
    yield from _skipped(outlook)
    if installed and installed.reason != InstallReason.IN_PROGRESS:
        yield problems.finding(config, ("spec", "install"), installed.message)
