"""Answers expressions for one Cluster, and keeps credentials out of what is said of them."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

from addons import cel
from addons.api.errors import Unrenderable
from addons.api.wire import Reason
from addons.core import memo, objects, redaction
from addons.core.objects import Object
from addons.core.problems import Problem
from addons.renderers.template.budget import EXHAUSTED, MOST_STEPS, Budget
from addons.renderers.template.lookups import LookupFault, Lookups
from addons.renderers.template.variables import ENDPOINT, INPUTS, VARIABLES, Secrecy
from addons.sources import references
from addons.sources.settings import Source, Sources

_WITHHELD = "it fails, and the cause is withheld because it may quote a password"
_WITHHELD_WHOLE = f"{_WITHHELD}; check the keys of the Secret that it reads, and what they hold"
_REMEMBERED_VARIABLES = 512
_STUB_ENDPOINT = {"host": references.STUB_HOST, "port": 6443}


class Answer(NamedTuple):
    value: Any
    # It depends on a credential in a way that the reports' masks would not catch.
    is_secret: bool


class Facts:
    """Each variable is worked out when an expression first names it."""

    def __init__(self, cluster: Object, sources: Sources, budget: Budget) -> None:
        self._budget, self._sources = budget, sources
        self._read_so_far: dict[str, tuple[Any, Any]] = {}
        self._is_stubbing = isinstance(sources.reader, references.Stubbing)
        self._stubs_endpoint = self._is_stubbing and not objects.dig(cluster, "spec", ENDPOINT, "host")
        if self._stubs_endpoint:
            # Unlike most placeholders, this one can have the right types.
            cluster = cluster | {"spec": cluster["spec"] | {ENDPOINT: _STUB_ENDPOINT}}
        self._cluster = cluster

    def answer(self, text: str, at: Source, stub: Callable[[str], Any] | None) -> Answer:
        """Raises `Unrenderable`. `stub` makes a placeholder from a cause; without one, the Cluster waits."""
        expression = cel.compiled(text, VARIABLES)
        is_secret = any(INPUTS[name].secrecy is Secrecy.SECRET for name in expression.reads)
        try:
            value, depends_on_credential = self._evaluate(expression)
            self._budget.writing(value, len(at.path) - 1)
        except cel.Fault as fault:
            error = self._error(at, fault)
            may_stub = fault.may_stub if isinstance(fault, LookupFault) else isinstance(fault, cel.Awaited)
            if not (self._is_stubbing and may_stub):
                raise error from None
            if not stub:
                raise self._error(at, cel.Awaited(str(fault))) from None
            self._note_stub(at, str(fault), error.finding.missing)
            return Answer(stub(str(fault)), is_secret)
        if self._stubs_endpoint and "cluster" in expression.reads and ENDPOINT in text:
            self._note_stub(at, f"the Cluster has no spec.{ENDPOINT} yet")
        return Answer(value, is_secret or depends_on_credential)

    def error(self, at: Source, cause: str) -> Unrenderable:
        return self._error(at, cel.Fault(cause))

    def _error(self, at: Source, fault: cel.Fault) -> Unrenderable:
        reason, missing = Reason.WAITING if isinstance(fault, cel.Awaited) else Reason.INVALID_INPUT, None
        if isinstance(fault, LookupFault):
            reason, missing = fault.reason, fault.missing
        cause = EXHAUSTED if isinstance(fault, cel.Exhausted) else str(fault)
        return Unrenderable(
            at.obj, at.path, cause, reason, missing=missing, cluster=objects.key(self._cluster)
        )

    def _note_stub(self, at: Source, cause: str, missing: objects.Identity | None = None) -> None:
        problem = Problem(at.path, f"is stubbed, because {cause}", (objects.key(self._cluster),))
        self._sources.warnings.append(references.Stubbed(at.obj, problem, missing))

    def _evaluate(self, expression: cel.Expression) -> tuple[Any, bool]:
        lookups = Lookups(self._cluster, self._sources, self._budget)
        inputs, masked = {}, {}
        for name in sorted(expression.reads):
            if INPUTS[name].variable.is_function:
                inputs[name] = masked[name] = functools.partial(INPUTS[name].read, lookups)
            else:
                inputs[name], masked[name] = self._read(name)
        has_credentials = any(masked[name] is not inputs[name] for name in inputs)
        # Whatever is the same without the credentials can tell nothing of them.
        harmless = _outcome(expression, masked, self._budget) if has_credentials else None
        try:
            value = expression.evaluate(inputs, self._budget)
        except (cel.Exhausted, cel.Awaited):
            raise
        except cel.Fault as fault:
            told = fault if not has_credentials else harmless
            if isinstance(told, LookupFault) or (isinstance(told, cel.Fault) and not lookups.has_read_secret):
                raise told from None
            raise cel.Fault(_WITHHELD_WHOLE if lookups.has_read_secret else _WITHHELD) from None
        if not has_credentials:
            return value, False
        self._budget.masking([value, harmless])
        # As the reports would show them.
        shown, harmless = (objects.with_texts(each, redaction.scrub) for each in (value, harmless))
        return value, shown != harmless

    def _read(self, name: str) -> tuple[Any, Any]:
        """A variable, and the same without credentials, which is the very same if it has none."""
        if name not in self._read_so_far:
            if INPUTS[name].is_clusters_alone:
                found = _remembered(name, memo.same(self._cluster))
            else:
                found = _with_mask(name, INPUTS[name].read(self._cluster, self._sources))
            self._budget.spend(found.steps)
            self._read_so_far[name] = found.value, found.mask
        return self._read_so_far[name]


class _Variable(NamedTuple):
    value: Any
    mask: Any
    # It costs the same when it is remembered, or the verdict would depend on what ran before.
    steps: int = 0


def _with_mask(name: str, value: Any) -> _Variable:
    if INPUTS[name].secrecy is not Secrecy.CREDENTIALS:
        return _Variable(value, value)
    budget = Budget()
    budget.masking(value)
    mask = _masked(value, name)
    return _Variable(value, value if mask == value else mask, MOST_STEPS - budget.left)


@functools.lru_cache(_REMEMBERED_VARIABLES)
def _remembered(name: str, cluster: memo.Same[Object]) -> _Variable:
    """A Cluster's addons are rendered at about the same time, and under a rollout each several times."""
    return _with_mask(name, INPUTS[name].read(cluster.value))


def _outcome(expression: cel.Expression, inputs: Object, budget: Budget) -> Any:
    try:
        return expression.evaluate(inputs, budget)
    except cel.Fault as fault:
        return fault


def _masked(value: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _masked(inner, name) for name, inner in value.items()}
    if isinstance(value, list):
        return [_masked(inner, key) for inner in value]
    if not isinstance(value, str):
        return value
    is_proxy = key in ("http", "https") or redaction.names_proxy(key)
    return redaction.scrub(redaction.mask_proxy(value) if is_proxy else value)
