"""A version range would let a newly published package reach every cluster at once, with no revision to stage.

So under a rollout a cluster takes no new range, and one that it has is pinned to the version that it runs.
"""

import dataclasses

from addons.api.configs import VERSION_PATH
from addons.api.errors import Unrenderable
from addons.core.objects import Object
from addons.delivery.gate import Choice, Hold
from addons.delivery.observed import Observed
from addons.rollout import placement
from addons.targets.install import Install
from addons.targets.rendering import Rendering


class Refusal(Hold):
    """Of a new or changed range."""


def check(config: Object, observed: Observed, rendering: Rendering) -> None:
    """Raise `Unrenderable` for a new or changed range under a rollout."""
    request = rendering.install
    if request and request.is_range and _is_new(observed, request) and _is_governed(observed):
        cause = (
            "must be one exact version under a rollout, since a range lets a new package "
            "reach every cluster at once; write a version such as 0.53.0"
        )
        raise Unrenderable(config, VERSION_PATH, cause)


def pinned(observed: Observed, choice: Choice) -> Choice:
    """The choice, with its range pinned if it is under a rollout and the installer has resolved that."""
    request, record = choice.revision.install if choice.revision else None, choice.record
    if not request or not record or record.pinned or not request.is_range or not _is_governed(observed):
        return choice
    version = observed.pin_for(request) or observed.addon.installer_for(request).resolved(observed, request)
    return choice._replace(record=dataclasses.replace(record, pinned=version))


def _is_new(observed: Observed, request: Install) -> bool:
    """To ask again for one that was pinned is a revert, which goes back to that version."""
    has = observed.live.revision if observed.live else observed.written
    return not (has and request.selects_as(has.install)) and not observed.pin_for(request)


def _is_governed(observed: Observed) -> bool:
    place = placement.of(observed)
    return bool(place and place.policy)
