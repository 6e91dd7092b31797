"""Label selectors, in the form that objects carry and in the form that `-l` takes."""

import re
from collections.abc import Iterator, Mapping

from addons.core import objects
from addons.core.objects import Object
from addons.core.problems import FieldPath, Problem, UserError

_REQUIREMENT = re.compile(
    r"\s*(?:!\s*(?P<absent>[^\s,=!()]+)"
    r"|(?P<key>[^\s,=!()]+)(?:\s*(?P<sign>==|=|!=)\s*(?P<value>[^\s,=!()]*)"
    r"|\s+(?P<word>in|notin)\s*\((?P<values>[^()]*)\))?)\s*(?:,(?!$)|$)"
)
_OPERATORS = {"=": "In", "==": "In", "in": "In", "!=": "NotIn", "notin": "NotIn"}
# Where a profile's or a rollout's spec chooses its Clusters.
FIELDS = ("clusterSelector", "namespaceSelector")


def matches(selector: Object, labels: Mapping[str, str]) -> bool:
    """Whether labels satisfy a `LabelSelector`. An empty one selects everything."""
    for key, value in selector.get("matchLabels", {}).items():
        if labels.get(key) != value:
            return False
    return all(holds(each, labels.get(each["key"])) for each in selector.get("matchExpressions", ()))


def holds(requirement: Object, value: str | None) -> bool:
    """`value` is None where there is no such label."""
    match requirement["operator"]:
        case "In":
            return value in requirement.get("values", ())
        case "NotIn":
            return value not in requirement.get("values", ())
        case "Exists":
            return value is not None
        case _:
            return value is None


def requirements(selector: Object) -> Iterator[tuple[FieldPath, Object]]:
    """All that it asks, in the form of `matchExpressions`, each with its place."""
    for key, value in selector.get("matchLabels", {}).items():
        yield ("matchLabels", key), {"key": key, "operator": "In", "values": [value]}
    for position, requirement in enumerate(selector.get("matchExpressions", ())):
        yield ("matchExpressions", position), requirement


def problems(selector: Object) -> Iterator[Problem]:
    """The keys and values that Kubernetes would refuse. An older CRD may have let them be stored."""
    for path, requirement in requirements(selector):
        if not objects.is_label_key(key := requirement["key"]):
            yield Problem(path, f"{key[:63]!r} is not a label key such as env or example.com/tier")
        for value in requirement.get("values", ()):
            if not objects.is_label_value(value):
                yield Problem(path, f"{value[:63]!r} is not one label value such as prod")


def widened(selector: Object) -> Object:
    """A valid selector for all that an invalid one may have been meant to select."""
    kept = []
    for _, each in requirements(selector):
        if not any(problems({"matchExpressions": [each]})):
            kept.append(each)
        elif each["operator"] == "In" and objects.is_label_key(each["key"]):
            kept.append({"key": each["key"], "operator": "Exists"})
    return {"matchExpressions": kept}


def required(selector: Object) -> dict[str, tuple[str, ...]]:
    """The labels that must have one of certain values, in order of key."""
    found = {
        each["key"]: tuple(each.get("values", ()))
        for each in selector.get("matchExpressions", ())
        if each["operator"] == "In"
    }
    found |= {key: (value,) for key, value in selector.get("matchLabels", {}).items()}
    return dict(sorted(found.items()))


def parse(text: str) -> Object:
    """Turn `site=dc1,tier in (a,b),!old` into a `LabelSelector`."""
    asked = []
    position = 0
    while position < len(text):
        found = _REQUIREMENT.match(text, position)
        if not found or not objects.is_label_key(found["absent"] or found["key"]):
            raise UserError(f"{text!r} is not a label selector; write one like 'site=dc1,tier in (a,b),!old'")
        position = found.end()
        if found["absent"]:
            asked.append({"key": found["absent"], "operator": "DoesNotExist"})
        elif operator := found["sign"] or found["word"]:
            values = [value.strip() for value in (found["value"] or found["values"] or "").split(",")]
            asked.append({"key": found["key"], "operator": _OPERATORS[operator], "values": values})
        else:
            asked.append({"key": found["key"], "operator": "Exists"})
    selector = {"matchExpressions": asked}
    for problem in problems(selector):
        raise UserError(f"{text!r} is not a label selector: {problem.cause}")
    return selector


def text(selector: Object) -> str:
    """The opposite of `parse`."""
    parts = [f"{key}={value}" for key, value in selector.get("matchLabels", {}).items()]
    for each in selector.get("matchExpressions", ()):
        key, values = each["key"], ",".join(each.get("values", ()))
        forms = {"In": f"{key} in ({values})", "NotIn": f"{key} notin ({values})", "Exists": key}
        parts.append(forms.get(each["operator"], f"!{key}"))
    return ",".join(parts)
