"""The contract between an admission webhook and the runtime: a pure function from a request to a verdict."""

import abc
import dataclasses

from addons.core.controller import Grant
from addons.core.objects import Kind, Object
from addons.core.reader import Reader
from addons.core.views import View


@dataclasses.dataclass(frozen=True, slots=True)
class Request:
    """`old` is None for a creation, and `new` for a deletion."""

    old: Object | None
    new: Object | None


@dataclasses.dataclass(frozen=True, slots=True)
class Verdict:
    # Why the request is refused. Empty allows it.
    denial: str = ""
    warnings: tuple[str, ...] = ()
    # From a mutating webhook: the object as it should be stored.
    mutated: Object | None = None


class Webhook(abc.ABC):
    # The route, without its slash.
    path: str
    kind: Kind
    mutating: bool = False
    views: tuple[View, ...] = ()
    grants: tuple[Grant, ...] = ()

    @abc.abstractmethod
    def review(self, request: Request, reader: Reader) -> Verdict: ...
