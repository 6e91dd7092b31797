"""What is wrong with a profile's template, whatever the Cluster."""

from collections.abc import Iterator
from typing import Any

from addons import cel
from addons.core import limits, objects
from addons.core.objects import Object
from addons.core.problems import FieldPath, Problem
from addons.templated.facts import VARIABLES

EXPRESSION, VALUES, LABELS = "$cel", "values", "secretLabels"
_MOST_EXPRESSIONS = 256
_OUR_LABELS = "addons.internal/"


def is_expression(value: Any) -> bool:
    return isinstance(value, dict) and value.keys() == {EXPRESSION}


def template_problems(template: Object) -> Iterator[Problem]:
    if excess := next(limits.excesses(template), None):
        yield excess
        return
    found = list(_expressions(template.get(VALUES), (VALUES,)))
    if len(found) > _MOST_EXPRESSIONS:
        yield Problem((VALUES,), f"has {len(found)} expressions, and the limit is {_MOST_EXPRESSIONS}")
        return
    for path, text in found:
        if not isinstance(text, str):
            yield Problem(path, "must be a string; put the expression in quotes")
            continue
        try:
            cel.compiled(text, VARIABLES)
        except cel.Fault as fault:
            yield Problem(path, f"does not compile: {fault}")
    for key, value in template.get(LABELS, {}).items():
        if not (objects.is_label_key(key) and objects.is_label_value(value)):
            yield Problem((LABELS, key), "is not a valid label")
        elif key.startswith(_OUR_LABELS):
            yield Problem((LABELS, key), f"labels under {_OUR_LABELS} are the controller's own")


def _expressions(value: Any, path: FieldPath) -> Iterator[tuple[FieldPath, Any]]:
    if is_expression(value):
        yield (*path, EXPRESSION), value[EXPRESSION]
    elif isinstance(value, dict | list):
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _expressions(inner, (*path, step))
