"""Lays a Cluster's profiles and its config over one another, and evaluates the expressions that show."""

import functools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from addons.api.configs import ConfigSpec
from addons.api.errors import Unrenderable
from addons.api.wire import Reason
from addons.core import jsontext, problems, redaction
from addons.core.objects import Object
from addons.delivery import sensitive_fields
from addons.delivery.sensitive_fields import Path
from addons.manifests import portable
from addons.renderers.template.checks import EXPRESSION, VALUES, budget_after, is_expression, values_in
from addons.renderers.template.facts import Facts
from addons.sources.references import STUB_LEAD
from addons.sources.settings import Origin, Source, Sources
from addons.targets.rendering import MOST_BYTES, Rendering, Traced

# Past this, the API server keeps a whole number as a float.
_WHOLE_NUMBERS = 2**63
_DROPPED = object()


class _Given(NamedTuple):
    """What one layer has for a field."""

    value: Any
    source: Source
    # Only a profile's own text is ever evaluated: never a config's, nor what an expression gave.
    is_template: bool
    # The one that gave it, if any.
    expression: str = ""

    def below(self, step: str | int) -> "_Given":
        source = self.source if self.expression else Source(self.source.obj, (*self.source.path, step))
        return self._replace(value=self.value[step], source=source)


class _Merger:
    def __init__(self, facts: Facts, *, keeps_nulls: bool) -> None:
        self._facts, self._keeps_nulls = facts, keeps_nulls
        self._bytes = 0
        self.secret: list[Path] = []
        # For each field that holds no map: the layer that it came from, and those that it overrode.
        self.givers: dict[Path, list[_Given]] = {}

    def merged(self, stack: Sequence[_Given], path: Path, *, in_list: bool = False) -> Any:
        """The stack has the strongest first."""
        maps: list[_Given] = []
        for position, given in enumerate(stack):
            given = self._evaluated(given, path)
            if isinstance(given.value, dict):
                maps.append(given)
            elif maps:
                break
            else:
                value = self._whole(given, path)
                self.givers[path] = [given, *stack[position + 1 :]]
                return value
        fields = {}
        for key in sorted({key for each in maps for key in each.value}):
            below = [each.below(key) for each in maps if key in each.value]
            value = self.merged(below, path if in_list else (*path, key), in_list=in_list)
            if value is not _DROPPED:
                fields[key] = value
        self.givers[path] = maps
        return fields

    def _whole(self, given: _Given, path: Path) -> Any:
        value = given.value
        if value is None:
            return None if self._keeps_nulls and not given.expression else _DROPPED
        if isinstance(value, list):
            items = [self.merged([given.below(n)], path, in_list=True) for n in range(len(value))]
            # A list keeps a null that stands in it, since its positions may matter.
            pairs = zip(items, value, strict=True)
            return [
                None if written is None else item
                for item, written in pairs
                if item is not _DROPPED or written is None
            ]
        # The API server stores 1.0 as 1, and a file must give the same bytes.
        whole = isinstance(value, float) and value.is_integer() and abs(value) < _WHOLE_NUMBERS
        return int(value) if whole and not given.expression else value

    def _evaluated(self, given: _Given, path: Path) -> _Given:
        if not (given.is_template and is_expression(given.value)):
            return given
        text, at = given.value[EXPRESSION], given.below(EXPRESSION).source
        value, is_secret = self._facts.answer(text, at, stub=lambda cause: STUB_LEAD + cause if path else {})
        self._bytes += len(jsontext.dumps(value))
        if self._bytes > MOST_BYTES:
            raise Unrenderable(at.obj, at.path, f"the results come to over {MOST_BYTES:,} bytes")
        if is_secret:
            self.secret.append(path)
        return _Given(value, given.source, False, text)


def render(config: Object, cluster: Object, sources: Sources) -> Rendering:
    *profiles, own = sources.layers
    spec = ConfigSpec.of(config)
    if not profiles and values_in(own) is None:
        raise Unrenderable(
            config, (), "has no values, and no profile selects its Cluster", Reason.MISSING_REFERENCE
        )
    stack = [
        _Given(found, Source(layer.obj, (*layer.path, VALUES)), is_template=layer is not own)
        for layer in reversed(sources.layers)
        if (found := values_in(layer)) is not None
    ]
    # To Helm a null says "remove the chart's default". ytt has no such meaning, and would refuse one.
    merger = _Merger(
        Facts(cluster, sources, budget_after(sources.layers)),
        keeps_nulls=not spec.install.package,
    )
    values = merger.merged(stack, ())
    if not isinstance(values, dict):
        raise Unrenderable(*merger.givers[()][0].source[:2], "must give a map")
    try:
        text = portable.dump(values, MOST_BYTES)
    except portable.TooLong:
        cause = f"its values come to over {MOST_BYTES:,} bytes of YAML, which is more than a Secret holds"
        raise Unrenderable(config, ("spec",), cause) from None
    return Rendering(
        values=sensitive_fields.notice(_outermost(merger.secret)) + text,
        overlay=None,
        warnings=(),
        labels=spec.secret_labels,
        source_of=functools.partial(_source_of, config, merger),
        trace=functools.partial(_trace, values, merger),
    )


def _outermost(paths: Sequence[Path]) -> list[Path]:
    """The keys below a secret field may be secret too."""
    known = set(paths)
    return [path for path in paths if not any(path[:length] in known for length in range(len(path)))]


def _source_of(config: Object, merger: _Merger, path: Path) -> Source:
    found = merger.givers.get(path)
    return (
        found[0].source
        if found
        else Source(config, ("spec", *path) if path[:1] == ("install",) else ("spec",))
    )


def _trace(values: Any, merger: _Merger, path: Path = ()) -> Iterator[Traced]:
    hidden = path in merger.secret
    if isinstance(values, dict) and values and not hidden:
        for key, inner in values.items():
            yield from _trace(inner, merger, (*path, key))
    elif givers := merger.givers[path]:
        origins = [Origin(redaction.MASK if hidden else each.value, str(each.source)) for each in givers]
        note = givers[0].expression and f"{EXPRESSION}: {givers[0].expression}"
        yield Traced(problems.field_name(path), redaction.MASK if hidden else values, origins, note)
