"""What an AddonRollout names or selects that the other manifests do not have."""

from collections.abc import Iterator

from addons.api.wire import ADDON, ROLLOUT
from addons.core import objects, problems, spelling
from addons.core.objects import CLUSTER, Object
from addons.core.problems import FieldPath, Finding
from addons.core.snapshot import Snapshot
from addons.preview.inputs import Inputs
from addons.rollout import policy
from addons.targets import profiles
from addons.targets.model import DedicatedKinds


def findings(inputs: Inputs, snapshot: Snapshot) -> Iterator[Finding]:
    for entry in inputs.entries.values():
        if entry.kind == ROLLOUT:
            yield from _unknown_addons(entry.stored, inputs)
            yield from _empty_waves(entry.stored, inputs, snapshot)


def _unknown_addons(rollout: Object, inputs: Inputs) -> Iterator[Finding]:
    ours = [each.stored for each in inputs.entries.values() if each.model]
    addon_of = {objects.name(each): each["spec"][ADDON] for each in ours if ADDON in each["spec"]}
    known = set(addon_of.values())
    known.update(each.addon for each in inputs.models if isinstance(each, DedicatedKinds))
    # Files with no profile say nothing of which addons there are.
    for path, name in _named(rollout["spec"]) if ours else ():
        if name in known:
            continue
        if name in addon_of:
            cause = f"{name} is the name of a profile or a config, and no addon; write {addon_of[name]}"
        else:
            cause = f"these files have no addon {name}{spelling.suggestion(name, sorted(known))}"
        yield problems.finding(rollout, path, cause)


def _named(spec: Object) -> Iterator[tuple[FieldPath, str]]:
    for position, name in enumerate(spec.get("addons", ())):
        yield ("spec", "addons", position), name
    for index, check in enumerate(spec.get("checks", ())):
        for position, name in enumerate(check.get("addons", ())):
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
