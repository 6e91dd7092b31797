"""Remembers what a function made of a text, and shares equal values so that identity can stand for them."""

import collections
import dataclasses
import functools
import marshal
from collections.abc import Callable
from typing import Any, Generic, TypeVar

Text = TypeVar("Text", bound=str | bytes)
R = TypeVar("R")

_LONG = 4096


def recent(function: Callable[[Text], R], *, most: int = 256, budget: int = 2**21) -> Callable[[Text], R]:
    """The bound is on size, since one text may be a megabyte."""
    results: collections.OrderedDict[Text, R] = collections.OrderedDict()
    size = 0

    @functools.wraps(function)
    def remembering(text: Text) -> R:
        nonlocal size
        if text in results:
            results.move_to_end(text)
            return results[text]
        result = results[text] = function(text)
        size += len(text)
        while len(results) > most or size > budget:
            size -= len(results.popitem(last=False)[0])
        return result

    return remembering


_first_seen: Callable[[str], str] = recent(lambda text: text, budget=2**22)


def sharing_texts(value: Any) -> Any:
    """A copy in which each long text, such as a CA bundle, is the one that is held already."""
    if isinstance(value, dict):
        return {key: sharing_texts(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(sharing_texts, value))
    return _first_seen(value) if isinstance(value, str) and len(value) > _LONG else value


_first_unpacked: Callable[[bytes], Any] = recent(lambda packed: sharing_texts(marshal.loads(packed)))


def shared(value: Any) -> Any:
    """An equal value, which is the very same one if that was seen lately."""
    # Later versions of the format depend on reference counts.
    return _first_unpacked(marshal.dumps(value, 2))


@dataclasses.dataclass(frozen=True)
class Same(Generic[R]):
    """A cache's key for what has no hash. It keeps `value` alive, so that no other object gets its `ids`."""

    value: R = dataclasses.field(compare=False)
    ids: tuple[int, ...]


def same(value: R) -> Same[R]:
    return Same(value, (id(value),))
