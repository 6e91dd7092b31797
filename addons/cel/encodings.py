"""Functions that read and write YAML and JSON."""

import json
from collections.abc import Iterator
from typing import Any

from addons.cel.meter import CHARACTERS_PER_STEP, Meter
from addons.cel.overloads import define
from addons.cel.results import JsonCopier
from addons.cel.values import ANY, Error
from addons.core.limits import DEEPEST
from addons.manifests import documents, portable, yamlevents, yamlvalues

_STEPS_PER_DOCUMENT, _STEPS_PER_VALUE = 20, 5
# Text is read several times over, and an escape is six characters long.
_READINGS = 8
_LOOKAHEAD = 1024


@define("yaml.decode", str)
def _decode_yaml(meter: Meter, text: str) -> Any:
    # libyaml compares each directive with all before it, and looks through them for each tag.
    directives = text.count("%TAG")
    meter.spend(_STEPS_PER_DOCUMENT, len(text) * (_READINGS + directives))
    # The reader mends some colons one by one, and libyaml looks at each open bracket for each token.
    brackets = min(text.count("[") + text.count("{"), _LOOKAHEAD)
    meter.spend(text.count(":"), brackets * brackets // 16)

    def paid_events() -> Iterator[Any]:
        for event in yamlevents.read(text):
            # A directive can make every tag long.
            meter.spend(_STEPS_PER_VALUE, len(getattr(event, "tag", None) or ""))
            yield event

    try:
        return yamlvalues.Tree(paid_events(), 0, lambda size: meter.spend(1, size * _READINGS)).value
    except yamlevents.DocumentError as error:
        cause = "it must be one document" if error.cause == yamlevents.SECOND_DOCUMENT else error.cause
        raise Error(f"line {max(error.line, 0) + 1} of the text: {cause}") from None


@define("json.decode", str)
def _decode_json(meter: Meter, text: str) -> Any:
    meter.spend(_STEPS_PER_DOCUMENT, len(text) * _READINGS)
    # Each value but the first follows one of these.
    meter.spend(2 * sum(map(text.count, "[,:")))
    try:
        return documents.through_go(json.loads(text), DEEPEST)
    except RecursionError:
        raise Error(f"the text is {yamlvalues.TOO_DEEP}") from None
    except json.JSONDecodeError as error:
        raise Error(f"line {error.lineno} of the text: invalid JSON") from None
    except (ValueError, OverflowError):
        raise Error("invalid JSON: a number is out of range") from None


def _paid_copy(meter: Meter, value: Any) -> Any:
    copier = JsonCopier(meter, "the value to encode", _STEPS_PER_VALUE)
    copy = copier.copy(value)
    meter.spend(_STEPS_PER_DOCUMENT, copier.text_bytes * _READINGS)
    return copy


@define("yaml.encode", ANY)
def _encode_yaml(meter: Meter, value: Any) -> str:
    copy = _paid_copy(meter, value)
    # Only writing shows how much indentation there is, so it stops where the budget would.
    room = meter.left * CHARACTERS_PER_STEP // _READINGS
    try:
        text = portable.dump(copy, room)
    except portable.TooLong:
        meter.spend(meter.left + 1)
    meter.spend(text.count("\n"), len(text) * _READINGS)
    return text


@define("json.encode", ANY)
def _encode_json(meter: Meter, value: Any) -> str:
    return json.dumps(_paid_copy(meter, value), ensure_ascii=False, separators=(",", ":"))
