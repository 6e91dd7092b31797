"""Why a config cannot be rendered."""

from addons.api.wire import Reason
from addons.core.objects import SECRET, Identity, Key, Object
from addons.core.problems import FieldPath, Finding, Problem

_UNWATCHED_SECONDS = 10


class Unrenderable(Exception):
    def __init__(
        self,
        obj: Object,
        path: FieldPath,
        cause: str,
        reason: Reason = Reason.INVALID_INPUT,
        *,
        missing: Identity | None = None,
        cluster: Key | None = None,
    ) -> None:
        self.finding = Finding(obj, Problem(path, cause, (cluster,) if cluster else ()), missing)
        self.reason = reason

    @property
    def again(self) -> float:
        """Seconds after which to look again, or 0. No watch tells when a Secret that is not ours goes."""
        in_the_way = self.reason in (Reason.CONFLICT, Reason.PROFILES_CHANGED)
        return _UNWATCHED_SECONDS if in_the_way and SECRET.describes(self.finding.obj) else 0

    def __str__(self) -> str:
        return str(self.finding)
