"""Secrets that never settle, because a neighbour renders a config that we do not."""

import contextlib
import itertools
from collections.abc import Iterator

from addons.api.errors import Unrenderable
from addons.core import objects
from addons.core.objects import Key, Object
from addons.core.snapshot import Snapshot
from addons.preview.forecast import Forecast
from addons.targets import binding
from addons.targets.addon import Addon
from addons.targets.render import render
from addons.targets.target import Target


def causes(forecast: Forecast) -> dict[tuple[Addon, Key], str]:
    """For each Cluster whose Secret flaps, why. Which values it holds at this instant makes no difference."""
    snapshot = forecast.snapshot
    beside = [addon for addon in forecast.addons if addon.neighbour.is_present(snapshot)]
    pairs = itertools.product(beside, sorted(forecast.clusters))
    found = snapshot.evaluate(lambda pair: _cause(*pair, snapshot), pairs)
    return {pair: cause for pair, cause in found.items() if cause}


def _cause(addon: Addon, key: Key, snapshot: Snapshot) -> str | None:
    cluster, written = snapshot.get(addon.views.clusters, key), list(_written(addon, key, snapshot))
    if not cluster or len(written) < 2:
        return None
    values = {}
    for config in written:
        with contextlib.suppress(Unrenderable):
            values[objects.name(config)] = render(Target(addon, cluster, config, snapshot)).values
    if len(set(values.values())) < 2:
        return None
    return (
        f"the Secret flaps between {' and '.join(sorted(values))}, because {addon.neighbour.name} renders "
        "every config that the Cluster owns; delete all but one"
    )


def _written(addon: Addon, cluster: Key, snapshot: Snapshot) -> Iterator[Object]:
    for position, (config, _) in enumerate(binding.claims(addon, cluster, snapshot)):
        if position == 0 or addon.neighbour.renders(config):
            yield config
