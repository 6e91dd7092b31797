"""The order of the scenarios. Each group has its own control plane, so none pays for another's objects."""

from bench import addons, cold, cpu, edits, idle, memory, pauses, render, waves
from bench.fleet import Fleet
from bench.stage import Stage

# These share one fleet of KappControllerConfigs.
_ON_FLEET = {
    "busy": edits.while_busy,
    "cold": cold.of_configs,
    "churn": idle.churn,
    "edit": edits.at_rest,
    "restart": idle.restart,
}
# Each takes its objects away again, but for its namespaces. So the one that counts those is first.
PROBED = {
    "change": cpu.small_change,
    "overlap": cpu.overlap,
    "resync": cpu.resync,
    "turnover": memory.turnover,
    "memory": memory.with_bundle,
    "rollout": waves.measure,
}
USUAL = ("addons", *_ON_FLEET, *PROBED, "render")
SCENARIOS = (*USUAL, "large")


def run(options, only):
    """Yield each row as soon as it is measured."""
    for names, group in (
        (["addons"], lambda stage, _: addons.cold_start(stage)),
        (_ON_FLEET, _on_fleet),
        (PROBED, _probed),
        (["large"], lambda stage, _: _probing(stage, "large", addons.large)),
    ):
        if chosen := [name for name in names if name in only]:
            with Stage(options) as stage:
                yield from group(stage, chosen)
    if "render" in only:
        yield from render.measure(options)


def _on_fleet(stage, chosen):
    fleet = Fleet(stage)
    fleet.grow(stage.options.configs)
    fleet.converge()
    for name in chosen:
        yield from _ON_FLEET[name](fleet)


def _probed(stage, chosen):
    for name in chosen:
        yield from _probing(stage, name, PROBED[name])


def _probing(stage, name, scenario):
    stage.pauses = pauses.Pauses()
    yield from scenario(stage)
    yield stage.pauses.row(name)
