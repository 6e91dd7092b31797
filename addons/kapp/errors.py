"""Why a config cannot be rendered."""

from addons.core import problems
from addons.core.objects import Object
from addons.core.problems import FieldPath
from addons.kapp.wire import Reason


class Unrenderable(Exception):
    def __init__(
        self, obj: Object, path: FieldPath, cause: str, reason: Reason = Reason.INVALID_INPUT
    ) -> None:
        self.finding = problems.finding(obj, path, cause)
        self.reason = reason
        super().__init__(str(self.finding))
