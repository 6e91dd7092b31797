"""Checks on kapp-controller's own fields that the schema cannot make."""

from collections.abc import Iterator

from addons.core import objects, problems
from addons.core.objects import Object
from addons.core.problems import Finding, Problem
from addons.renderers.kapp import wire
from addons.renderers.kapp.spec import KappSpec

_TOLERATION_FIELDS = ("key", "operator", "value", "effect")
_EFFECTS = ("NoSchedule", "PreferNoSchedule", "NoExecute")


def spec_problems(spec: Object) -> Iterator[Problem]:
    if not all(map(objects.is_label_key, KappSpec(spec).node_selector or ())):
        yield Problem(("nodeSelector",), "has a key that is not a valid label key")


def toleration_warnings(config: Object) -> Iterator[Finding]:
    for position, toleration in enumerate(KappSpec.of(config).kapp_controller.deployment.tolerations):
        if cause := _toleration_fault(toleration):
            path = (*wire.TOLERATIONS_PATH, position)
            yield problems.finding(config, path, f"the Deployment would refuse this: {cause}")


def _toleration_fault(toleration: dict[str, str]) -> str | None:
    for field in toleration:
        if field == "tolerationSeconds":
            return "tolerationSeconds must be a number, and can only be a string here"
        if field not in _TOLERATION_FIELDS:
            return f"{field[:63]!r} is not a field of a toleration"
    key, operator, value, effect = (toleration.get(field, "") for field in _TOLERATION_FIELDS)
    if operator not in ("", "Equal", "Exists"):
        return "operator must be Equal or Exists"
    if effect and effect not in _EFFECTS:
        return f"effect must be one of {', '.join(_EFFECTS)}"
    if operator == "Exists" and value:
        return "operator Exists takes no value"
    if not key and operator != "Exists":
        return "without a key, operator must be Exists"
    if (key and not objects.is_label_key(key)) or not objects.is_label_value(value):
        return "key and value must be valid as a label's"
    return None
