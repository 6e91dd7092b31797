"""The order of the scenarios. Each group has its own control plane, so none pays for another's objects."""

from bench import cold, cpu, edits, idle, memory, pauses, profiles, render, report, tenancy, waves
from bench.fleet import Fleet
from bench.stage import Stage

_ON_FLEET = ("cold", "restart", "churn", "edit", "busy")
_ON_PROFILE = ("profile", "rotation", "unrelated")
# Each takes its objects away again, but for its namespaces. So the one that counts those is first, and the
# rollout, which leaves everything, is last.
PROBED = {
    "change": cpu.small_change,
    "overlap": cpu.overlap,
    "resync": cpu.resync,
    "turnover": memory.turnover,
    "sizing": memory.sizing,
    "memory": memory.with_bundle,
    "rollout": waves.measure,
}
SCENARIOS = (*_ON_FLEET, *_ON_PROFILE, *PROBED, "tenancy", "render")


def run(options, only):
    """Yield each row as soon as it is measured."""
    for names, group in (
        (_ON_FLEET, _on_fleet),
        (_ON_PROFILE, _on_profile),
        (PROBED, _probed),
        (["tenancy"], _on_tree),
    ):
        if set(names) & set(only):
            with Stage(options) as stage:
                yield from group(stage, only)
    if "render" in only:
        yield from render.measure(options)


def _on_fleet(stage, only):
    fleet, sizes = Fleet(stage), stage.options.sizes
    starts = cold.Starts(fleet)
    for size in sizes:
        smallest, largest = size == sizes[0], size == sizes[-1]
        fleet.grow(size)
        if smallest:
            yield report.Row("cluster-size", "A Cluster, as served", f"{fleet.cluster_bytes():,} bytes")
        if largest and "busy" in only:
            yield from edits.during_start(fleet)
        if "cold" in only:
            yield from starts.measure(stage.options.rounds)
        else:
            fleet.converge()
        if smallest and "churn" in only:
            yield from idle.churn(fleet)
        if smallest and "edit" in only:
            yield from edits.at_rest(fleet)
        if largest and "restart" in only:
            yield from idle.restart(fleet)
        if largest and "busy" in only:
            yield from edits.during_resync(fleet)


def _on_profile(stage, only):
    fleet = profiles.ProfiledFleet(stage)
    if "profile" in only:
        yield from profiles.edit(fleet)
    if "rotation" in only:
        yield from profiles.rotation(fleet)
    if "unrelated" in only:
        yield from profiles.memory(fleet)


def _probed(stage, only):
    for name, scenario in PROBED.items():
        if name in only:
            stage.pauses = pauses.Pauses()
            yield from scenario(stage)
            yield stage.pauses.row(name)


def _on_tree(stage, _only):
    return tenancy.measure(stage)
