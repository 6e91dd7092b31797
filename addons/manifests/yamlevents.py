"""YAML text to events, by PyYAML's libyaml. The older one in ruamel.yaml refuses `[fd00::/108]`."""

import re
from collections.abc import Iterator
from typing import Any

from yaml import events
from yaml.cyaml import CParser
from yaml.error import MarkedYAMLError
from yaml.reader import ReaderError

__all__ = ["SECOND_DOCUMENT", "DocumentError", "events", "read"]

SECOND_DOCUMENT = "invalid YAML: text follows the end of the document; indent it, or put --- before it"

# kubectl takes the escape `\'`, and a last colon as in `[fd00::]`. libyaml takes them with this mark put in.
_MARK = "e5c1a9f7b3d2"
_LAST_COLONS = re.compile(r":(?<=\w:):*+(?=[,\]}])")


class DocumentError(Exception):
    """Why a document cannot be read, at a line counted from 0. The cause never quotes the document."""

    def __init__(self, cause: str, line: int) -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line


def read(text: str) -> Iterator[Any]:
    marked = _LAST_COLONS.sub(rf"\g<0>{_MARK}", text).replace("\\'", f"\\0{_MARK}'")
    try:
        # A loader would refer to itself, and so hold the text until the next collection.
        stream = iter(CParser(marked).get_event, None)
        yield from stream if marked == text else map(_unmarked, stream)
    except MarkedYAMLError as error:
        raise _syntax_error(error, marked) from None
    except ReaderError as error:
        line = text.partition(chr(error.character))[0].count("\n")
        raise DocumentError("invalid YAML: control characters are not allowed", line) from None
    except ValueError:
        raise DocumentError("invalid YAML: a tag is not Unicode", 0) from None


def _unmarked(event: Any) -> Any:
    if type(event) is events.ScalarEvent:
        # A backslash goes where it began an escape, and stays anywhere else.
        text = event.value.replace(f"\0{_MARK}", "").replace(f"\\0{_MARK}", "\\")
        event.value = text.replace(f":{_MARK}", ":")
    return event


def _syntax_error(error: Any, text: str) -> DocumentError:
    # An unclosed quote, bracket or key is only noticed further down, so show the line where it began.
    context = error.context or ""
    mark = error.problem_mark or error.context_mark
    if mark.index >= len(text.removeprefix("\ufeff")) or "simple key" in context:
        mark = error.context_mark or mark
    line = min(mark.line, text.count("\n") + text.count("\r") - 1)
    problem = error.problem or ""
    if "<document start>" in problem:
        directive = "\n%" in "\n" + text
        return DocumentError("invalid YAML: remove the % directive" if directive else SECOND_DOCUMENT, line)
    return DocumentError("invalid YAML: " + f"{problem} {context}".strip(), line)
