"""Writing to people and to pipes."""

import dataclasses
import json
import os
import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from addons.core import redaction
from addons.manifests import printing
from addons.report import display, grouping
from addons.report.changes import FieldChange, ObjectChange

RED, GREEN, YELLOW, BOLD, DIM = "31", "32", "33", "1", "2"
SIGNS = (("-", RED), ("+", GREEN))

# Users' text must not be able to move the cursor or forge a line.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def raw(text: str) -> None:
    """UTF-8 with these line ends, whatever the locale, because the bytes matter."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode())


def data(report: Any, form: str) -> None:
    value = _plain(report)
    raw(printing.to_json(value) if form == "json" else printing.to_yaml([value]))


def _plain(value: Any) -> Any:
    """Reports become maps, with their fields' names in camel case. What `repr` leaves out stays out."""
    if dataclasses.is_dataclass(value) or hasattr(value, "_asdict"):
        if dataclasses.is_dataclass(value):
            fields = {
                each.name: getattr(value, each.name)
                for each in dataclasses.fields(value)
                if each.repr and (getattr(value, each.name) or each.metadata != display.IF_ANY)
            }
        else:
            fields = value._asdict()
        value = {re.sub("_(.)", lambda found: found[1].upper(), name): each for name, each in fields.items()}
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    return [_plain(each) for each in value] if isinstance(value, list) else value


def safe(text: str) -> str:
    return _CONTROL.sub(
        lambda found: json.dumps(found[0])[1:-1].replace("\x7f", r"\u007f"), redaction.scrub(text)
    )


def line(text: str = "", colour: str = "") -> None:
    coloured = (
        colour and sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    )
    raw(f"\x1b[{colour}m{safe(text)}\x1b[0m\n" if coloured else f"{safe(text)}\n")


def section(heading: str, lines: Sequence[str], colour: str = "") -> None:
    if lines:
        line(heading, BOLD)
        for each in lines:
            line(f"  {each}", colour)


def change(change: ObjectChange, shown: Iterable[FieldChange], indent: str) -> None:
    line(f"{indent}{change.action} {change.object}")
    fields(shown, indent)


def fields(shown: Iterable[FieldChange], indent: str) -> None:
    for field in shown:
        line(f"{indent}  {field_name(field.field, field.note)}")
        for (sign, colour), items in zip(SIGNS, grouping.sides(field), strict=True):
            for item in items:
                line(f"{indent}    {sign} {value(item)}", colour)


def field_name(name: str, note: str) -> str:
    return name + (f" ({note})" if note else "")


def notes(messages: Iterable[object]) -> None:
    """To stderr, each once."""
    for message in dict.fromkeys(map(str, messages)):
        print(safe(message), file=sys.stderr)


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "   ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
        for row in rows
    ]


def value(shown: Any) -> str:
    """Text bare where that cannot mislead, and all else as JSON."""
    if (
        isinstance(shown, str)
        and shown == shown.strip()
        and shown.lower() not in ("", "true", "false")
        and not shown.isdigit()
    ):
        return shown
    return json.dumps(shown, ensure_ascii=False)


def plural(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
