"""What to write in place of a key that was read as arithmetic."""

import re

# A label's prefix has dots of its own, so only there can we tell where such a key starts.
_KEY = re.compile(
    r"(?:labels|annotations)\.(\??)([\w.-]{1,253}+/[\w-]++)|\.(\??)([A-Za-z_]\w*+(?:-\w++)++)", re.ASCII
)


def of_key(text: str, word: str) -> str:
    """The end of a message, if the word that an expression failed at is part of such a key."""
    for found in _KEY.finditer(text if word else ""):
        optional, key = found[1] or found[3] or "", found[2] or found[4]
        if word in re.split("[-./]", key):
            return f'; for the key {key}, write [{optional}"{key}"]'
    return ""
