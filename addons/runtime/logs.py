"""Log lines, as text or JSON. Whatever a line carries is scrubbed of credentials on the way out."""

import datetime
import json
import logging
import re
import sys
import traceback

from addons.core import redaction

_STANDARD_FIELDS = frozenset(vars(logging.makeLogRecord({}))) | {"message", "asctime", "taskName"}
_BARE = re.compile(r"[-\w./:@]+")


class _Formatter(logging.Formatter):
    def __init__(self, *, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        moment = datetime.datetime.fromtimestamp(record.created, datetime.UTC)
        time = moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
        message = redaction.scrub(record.getMessage())
        fields = {
            name: redaction.scrub(str(value))
            for name, value in vars(record).items()
            if name not in _STANDARD_FIELDS
        }
        if record.exc_info and record.exc_info[1]:
            # An exception's text can quote the value that caused it, so only its type and place are kept.
            fields["exception"] = type(record.exc_info[1]).__name__
            fields["stack"] = "".join(traceback.format_tb(record.exc_info[2]))
        if self._as_json:
            return json.dumps({"ts": time, "level": record.levelname.lower(), "msg": message} | fields)
        pairs = "".join(
            f" {name}={value if _BARE.fullmatch(value) else json.dumps(value)}"
            for name, value in fields.items()
        )
        return f"{time} {record.levelname:<7} {' '.join(message.splitlines())}{pairs}"


def configure(*, as_json: bool) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Formatter(as_json=as_json))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    # No line shows these, and finding them out is much of what a line costs.
    logging._srcfile = None
    logging.logThreads = logging.logProcesses = logging.logMultiprocessing = False
    logging.captureWarnings(True)
    logging.getLogger("addons").setLevel(logging.INFO)
    # kopf reports each admission denial as an error of ours.
    logging.getLogger("kopf.objects").setLevel(logging.CRITICAL)
