"""What `render` says: the objects that `run` would create for some manifests, and their faults."""

import collections
import dataclasses
from collections.abc import Iterator
from typing import TYPE_CHECKING

from addons.api.configs import addon_in
from addons.api.rollouts import RolloutSpec
from addons.api.wire import ROLLOUT, InstallReason, Part, Reason
from addons.core import objects, problems, spelling
from addons.core.objects import CLUSTER, SECRET, Key, Object
from addons.core.plan import Verb
from addons.core.problems import FieldPath, Finding
from addons.core.snapshot import Snapshot
from addons.manifests import templates
from addons.preview import forecast, kustomize, scope
from addons.preview.forecast import Forecast
from addons.preview.inputs import Inputs
from addons.preview.outlook import Outlook
from addons.rollout import policy
from addons.sources.references import Stubbed
from addons.targets import profiles
from addons.targets.addon import addons_in_use
from addons.targets.model import DedicatedKinds
from addons.targets.views import REVISIONS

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
    # Whether they ask for it to be uninstalled.
    absent: bool = False


@dataclasses.dataclass(frozen=True)
class Rendered:
    # Sorted by namespace and name.
    objects: list[Object]
    warnings: list[object]
    errors: list[object]
    # By the addon's name and the Cluster.
    shares: dict[tuple[str, Key], Share]
    # Of each placeholder and each uninstall. They were asked for, so they are no warnings.
    notes: list[object]
    # What only a strict render finds.
    refusals: list[object]
    foreseen: Forecast


def render(inputs: Inputs, tenancy: "Config | None" = None, *, strictly: bool = False) -> Rendered:
    snapshot = inputs.snapshot(tenancy)
    _forget_history(inputs, snapshot)
    if not inputs.problems:
        scope.require_chosen(inputs.models, snapshot)
    foreseen = forecast.forecast(inputs.models, snapshot)

    # Clusters may share an object.
    created = {objects.identity(obj): obj for each in foreseen.configs for obj in _created(each)}.values()
    findings = [finding for _, finding in foreseen.awaiting_resume()]
    if not inputs.problems:
        findings += _rollout_warnings(inputs, snapshot)
    stubs: list[Finding] = []
    for outlook in foreseen.configs:
        for finding in _warnings(outlook):
            placed = foreseen.at_source(outlook, finding)
            if not (isinstance(finding, Stubbed) or (inputs.stub_missing and finding is outlook.awaited)):
                findings.append(placed)
            elif finding.missing and (cause := kustomize.renamed(finding.missing, inputs.entries)):
                # It would be missing on the cluster too, which a stub must not hide.
                path, stubbed = placed.problem.path, placed.problem.cause
                findings.append(problems.finding(placed.obj, path, f"{stubbed}; {cause}"))
            else:
                stubs.append(placed)
    warnings: list[object] = [
        *inputs.warnings,
        *(inputs.locate(finding, "warning: ") for finding in problems.merged(findings)),
    ]
    errors = inputs.errors(foreseen.at_source(each, failure) for each, failure in foreseen.failures())
    if not (errors or findings or foreseen.configs):
        kind = next(each.config_kind.name for each in inputs.models if not each.is_optional)
        warnings.append(f"warning: found no {kind}, and no profile that selects a Cluster")
    refusals: list[object] = [inputs.locate(each) for each in _refusals(inputs, foreseen)] if strictly else []
    notes: list[object] = [inputs.locate(each, "note: ") for each in problems.merged(stubs)]
    notes += _uninstalls(foreseen)
    shares = _shares(inputs, foreseen)
    return Rendered(sorted(created, key=objects.key), warnings, errors, shares, notes, refusals, foreseen)


def _uninstalls(foreseen: Forecast) -> Iterator[str]:
    """They print no object, just like an addon that is merely left as it is."""
    for addon in foreseen.addons:
        if where := [
            str(each.cluster) for each in foreseen.configs if each.addon == addon and each.is_absent
        ]:
            yield f"note: {addon.name} is Absent, so it is uninstalled from {problems.some(where)}"


def _forget_history(inputs: Inputs, snapshot: Snapshot) -> None:
    """A dump of a cluster may hold our own Secrets, and what is wanted is the whole of each, not a patch."""
    snapshot.keeps_history = False
    for addon in addons_in_use(inputs.models, snapshot):
        ours = addon.suffix(Part.VALUES), addon.suffix(Part.OVERLAY)
        for (kind, key), entry in inputs.entries.items():
            is_plain = kind == SECRET.name and key.name.endswith(ours)
            if is_plain and (addon.model.adopts or addon.owns(entry.stored)):
                snapshot.set(SECRET, key, None)
    for (_, key), entry in inputs.entries.items():
        # A rollout only decides when a cluster gets its values.
        if entry.kind == ROLLOUT or (entry.kind == SECRET and REVISIONS.selects(entry.stored)):
            snapshot.set(entry.kind, key, None)


def _shares(inputs: Inputs, foreseen: Forecast) -> dict[tuple[str, Key], Share]:
    shares: dict[tuple[str, Key], Share] = collections.defaultdict(Share)
    for each in foreseen.configs:
        if each.cluster:
            shares[each.addon.name, each.cluster] = Share(
                templated=each.addon.model.is_optional, absent=each.is_absent
            )
    for each, failure in foreseen.failures():
        if each.cluster:
            shares[each.addon.name, each.cluster].errors.extend(
                inputs.explained(foreseen.at_source(each, failure))
            )
    for each in foreseen.configs:
        if each.cluster:
            share = shares[each.addon.name, each.cluster]
            share.objects.extend(sorted(_created(each), key=objects.key))
            share.skipped.extend([each.awaited] if each.awaited else _skipped(each))
    for addon, finding in foreseen.awaiting_resume():
        shares[addon.name, objects.key(finding.obj)].skipped.append(finding)
    for addon, cluster, faults in inputs.rejected_configs():
        shares[addon.name, cluster].errors.extend(faults)
    return dict(shares)


def _created(outlook: Outlook) -> list[Object]:
    return [_printable(write.target) for write in outlook.plan.writes if write.verb is Verb.CREATE]


def _skipped(outlook: Outlook) -> Iterator[Finding]:
    if outlook.reason in (None, Reason.PAUSED) and not outlook.failure:
        yield problems.finding(outlook.config, (), f"is not rendered, because {outlook.message}")


def _printable(obj: Object) -> Object:
    """An owner reference is valid only with a UID, which a manifest seldom has."""
    metadata = dict(obj["metadata"])
    if not all("uid" in owner for owner in objects.owners(obj)):
        del metadata["ownerReferences"]
    return obj | {"metadata": metadata}


def _warnings(outlook: Outlook) -> Iterator[Finding]:
    config, installed = outlook.config, outlook.installed
    yield from outlook.plan.warnings
    yield from _skipped(outlook)
    if installed and installed.reason not in (InstallReason.IN_PROGRESS, InstallReason.UNINSTALLED):
        yield problems.finding(config, ("spec", "install"), installed.message)


def _refusals(inputs: Inputs, foreseen: Forecast) -> Iterator[Finding]:
    """What `--strict` refuses, beyond the warnings."""
    if not inputs.problems:
        # A profile that was rejected may be the one that selects it.
        yield from _unconfigured(inputs, foreseen)
    yield from _variables(inputs, foreseen)


def _unconfigured(inputs: Inputs, foreseen: Forecast) -> Iterator[Finding]:
    configured = {each.cluster for each, _ in foreseen.failures()}
    configured |= {each.cluster for each in foreseen.configs}
    configured |= {objects.key(each.obj) for _, each in foreseen.awaiting_resume()}
    configured |= {cluster for _, cluster, _ in inputs.rejected_configs()}
    for key in sorted(foreseen.clusters - configured):
        cluster = inputs.entries[CLUSTER.name, key].stored
        yield problems.finding(cluster, (), "has no config, and no profile selects it")


def _variables(inputs: Inputs, foreseen: Forecast) -> Iterator[Finding]:
    for (_, key), entry in inputs.entries.items():
        # Values and a Cluster's other fields may hold scripts, whose variables are meant to stay.
        if entry.model and entry.model.is_optional:
            read = [objects.dig(entry.stored, "spec", "template", each) for each in ("sources", "install")]
        elif entry.model:
            read = [entry.stored["spec"]]
        elif entry.kind == CLUSTER:
            narrow = (each.views.clusters for each in inputs.models if not each.is_optional)
            read = [foreseen.snapshot.get(view, key) for view in narrow]
        else:
            continue
        causes = {text: cause for _, text in templates.texts(read) if (cause := templates.unfilled(text))}
        for path, text in templates.texts(entry.stored) if causes else ():
            if text in causes:
                yield problems.finding(entry.stored, path, causes[text])


def _rollout_warnings(inputs: Inputs, snapshot: Snapshot) -> Iterator[Finding]:
    """What an AddonRollout names or selects that the other manifests do not have."""
    for entry in inputs.entries.values():
        if entry.kind == ROLLOUT:
            yield from _unknown_addons(entry.stored, inputs)
            yield from _empty_waves(entry.stored, inputs, snapshot)


def _unknown_addons(rollout: Object, inputs: Inputs) -> Iterator[Finding]:
    ours = [each.stored for each in inputs.entries.values() if each.model]
    addon_of = {objects.name(each): addon_in(each) for each in ours if addon_in(each)}
    known = set(addon_of.values())
    known.update(each.addon for each in inputs.models if isinstance(each, DedicatedKinds))
    # Files with no profile say nothing of which addons there are.
    for path, name in _named(RolloutSpec.of(rollout)) if ours else ():
        if name in known:
            continue
        if name in addon_of:
            cause = f"{name} is the name of a profile or a config, and no addon; write {addon_of[name]}"
        else:
            cause = f"these files have no addon {name}{spelling.suggestion(name, sorted(known))}"
        yield problems.finding(rollout, path, cause)


def _named(spec: RolloutSpec) -> Iterator[tuple[FieldPath, str]]:
    for position, name in enumerate(spec.addons):
        yield ("spec", "addons", position), name
    for index, check in enumerate(spec.checks):
        for position, name in enumerate(check.addons):
            yield ("spec", "checks", index, "addons", position), name


def _empty_waves(rollout: Object, inputs: Inputs, snapshot: Snapshot) -> Iterator[Finding]:
    rules = policy.of(rollout)
    clusters = {key: each.stored for (kind, key), each in inputs.entries.items() if kind == CLUSTER.name}
    selected = snapshot.evaluate(
        lambda key: profiles.match(rules.cluster_selector, rules.namespace_selector, clusters[key], snapshot),
        list(clusters),
    )
    filled = {rules.wave_of(objects.labels(clusters[key])).name for key in clusters if selected[key]}
    for index, wave in enumerate(rules.waves):
        if filled and wave.selector and wave.name not in filled:
            cause = f"wave {wave.name} has none of these Clusters; correct its selector, or label a Cluster"
            yield problems.finding(rollout, ("spec", "waves", index, "clusterSelector"), cause)
