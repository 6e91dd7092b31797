"""Tells a slip in a name from another name."""

import functools
import re
import unicodedata
from collections.abc import Collection

_ALIKE = 0.84
# A name that is certainly wrong deserves a bolder guess.
_NEAREST = 0.6


def plain(name: str) -> str:
    """The same for noProxy, NO_PROXY and no-proxy."""
    return re.sub("[-_.]", "", name).lower()


def folded(name: str) -> str:
    """As `plain`, and the same in full-width letters."""
    return plain(unicodedata.normalize("NFKC", name))


def misspelt(name: str, known: Collection[str]) -> str:
    """The suggestion for a name that may be right, if it is very like a known one."""
    return "" if name in known else suggestion(name, known, _ALIKE)


def suggestion(name: str, known: Collection[str], cutoff: float = _NEAREST) -> str:
    """What to add to an error about an unknown name, if anything."""
    close = _closest(name, tuple(known), cutoff)
    return f"; did you mean {close}?" if close else ""


# Each Cluster of a fleet has the same few names that we do not read.
@functools.lru_cache(maxsize=256)
def _closest(name: str, known: tuple[str, ...], cutoff: float) -> str | None:
    import difflib  # Only an unknown name pays for this import.

    typed, candidates = folded(name), {plain(each): each for each in known}
    swapped = [each for each in candidates if sorted(each) == sorted(typed)]
    close = swapped or difflib.get_close_matches(typed, candidates, n=1, cutoff=cutoff)
    return candidates[close[0]] if close else None
