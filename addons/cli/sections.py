"""A report as headed blocks of lines, to print on a terminal or as a comment on a pull request."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from addons.cli import output

# GitHub refuses a comment of over 65,536 characters.
_LONGEST_COMMENT = 60_000
_CUT = "… and {} more lines. Run the command without -o markdown to see them."
_SIGNS = {output.RED: "-", output.GREEN: "+"}


class Line(NamedTuple):
    text: str
    colour: str = ""


class Section(NamedTuple):
    # Our own words alone.
    heading: str
    lines: Sequence[Line]
    # Markdown folds it away, and cuts it first.
    is_detail: bool = False


def listing(heading: str, items: Iterable[object], colour: str = "") -> Section:
    return Section(heading, [Line(str(each), colour) for each in items])


def print_text(sections: Iterable[Section], verdict: str) -> None:
    for section in sections:
        if section.lines:
            output.line(section.heading, output.BOLD)
            for text, colour in section.lines:
                output.line(f"  {text}", colour)
            output.line()
    output.line(verdict)


def print_markdown(sections: Iterable[Section], verdict: str) -> None:
    """The verdict comes first. All that users wrote is in code blocks, where it cannot be markup."""
    plain = re.sub("[^-A-Za-z0-9 ,.:;=/]", lambda found: f"&#{ord(found[0])};", output.safe(verdict))
    parts = [f"**{plain}**"]
    ordered = sorted((each for each in sections if each.lines), key=lambda each: each.is_detail)
    room = _LONGEST_COMMENT - len(parts[0])
    for position, section in enumerate(ordered):
        # Half is kept for those that follow, so that none is lost whole.
        block = _fenced(section.lines, room if position == len(ordered) - 1 else room // 2)
        room -= len(block)
        if section.is_detail:
            parts.append(f"<details><summary>{section.heading}</summary>\n\n{block}\n\n</details>")
        else:
            parts.append(f"#### {section.heading}\n\n{block}")
    output.raw("\n\n".join(parts) + "\n")


def _fenced(lines: Sequence[Line], room: int) -> str:
    texts: list[str] = []
    for line in lines:
        text = _signed(output.safe(line.text), _SIGNS.get(line.colour, " "))
        if (room := room - len(text) - 1) < 0:
            texts.append(_CUT.format(len(lines) - len(texts)))
            break
        texts.append(text)
    body = "\n".join(texts)
    fence = "`" * max(3, *(len(each) + 1 for each in re.findall("`*", body)))
    return f"{fence}diff\n{body}\n{fence}"


def _signed(text: str, sign: str) -> str:
    """Only a sign in the first column gives a line its colour."""
    return sign + re.sub(rf"^( *){re.escape(sign)} ", r"\1 ", text) if sign != " " else f" {text}"
