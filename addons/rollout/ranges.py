"""A version range would let a newly published package reach every cluster at once, with no revision to stage.

So under a rollout a cluster takes no new range, and one that it has is pinned to the version that it runs.
"""

import dataclasses

from addons.core import objects
from addons.core.objects import Object
from addons.fleet import wire
from addons.fleet.delivery import proof
from addons.fleet.delivery.gate import Choice
from addons.fleet.delivery.history import History
from addons.fleet.errors import Unrenderable
from addons.fleet.rendering import Install, Rendering
from addons.rollout import placement


def check(config: Object, history: History, rendering: Rendering) -> None:
    """Raise `Unrenderable` for a new or changed range under a rollout."""
    request = rendering.install
    if request and _is_range(request) and _is_new(history, request) and _is_governed(history):
        cause = (
            "must be one exact version under a rollout, since a range lets a new package "
            "reach every cluster at once; write a version such as 0.53.0"
        )
        raise Unrenderable(config, wire.VERSION_FIELD, cause)


def pinned(history: History, choice: Choice) -> Choice:
    """The choice, with its range pinned if it is under a rollout and kapp-controller has resolved that."""
    request, record = choice.revision.install if choice.revision else None, choice.record
    if not request or not record or record.pinned or not _is_range(request) or not _is_governed(history):
        return choice
    version = history.pin_for(request) or _resolved(history, request)
    return choice._replace(record=dataclasses.replace(record, pinned=version))


def _is_range(request: Install) -> bool:
    import semver

    return not semver.Version.is_valid(request.version)


def _is_new(history: History, request: Install) -> bool:
    """To ask again for one that was pinned is a revert, which goes back to that version."""
    has = history.live.revision if history.live else history.written
    return not (has and request.selects_as(has.install)) and not history.pin_for(request)


def _is_governed(history: History) -> bool:
    place = placement.of(history)
    return bool(place and place.policy)


def _resolved(history: History, request: Install) -> str:
    """Empty while the version on show may have come from another request."""
    app, install, written = history.app, history.install, history.written
    if app:
        revisions = [each.revision for each in history.stored if request.selects_as(each.revision.install)]
        follows = any(history.keys(each)[0].name in app["secrets"] for each in revisions)
        follows = follows or proof.follows_without_values(history, app, request)
        return objects.annotations(app).get(wire.VERSION_ANNOTATION, "") if follows else ""
    # Without the right to read Apps, this is all that there is to go by.
    if install and written and request.selects_as(written.install) and proof.has_succeeded(install):
        return str(install["status"].get("version", ""))
    return ""
