"""JSON to and from bytes: by orjson, or by the standard library on a Python for which that has no wheel."""

import json
from typing import Any

try:
    import orjson
except ModuleNotFoundError:
    IS_FAST = False
else:
    IS_FAST = True


def loads(data: bytes | bytearray) -> Any:
    """Raises `json.JSONDecodeError`."""
    if IS_FAST:
        return orjson.loads(data)
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        raise json.JSONDecodeError("not JSON, or too deep", "", 0) from None


def dumps(value: Any) -> bytes:
    if IS_FAST:
        return orjson.dumps(value)
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()
