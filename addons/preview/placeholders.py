"""Values as helm may see them. No chart can encode, hash or quote a secret that it was never given."""

import base64
import dataclasses
import re
from collections.abc import Callable, Collection, Iterator
from typing import Any

from addons.core import objects, redaction
from addons.core.objects import Object
from addons.delivery import sensitive_fields
from addons.delivery.sensitive_fields import Path
from addons.sources.references import STUB_LEAD

# Letters and digits that are also base64 of text, since some charts decode what they are given.
_WORDS = tuple(base64.b64encode(each).decode() for each in (b"placeholder0", b"substitute 1"))
_ANY_WORD = re.compile("|".join(_WORDS))
_ABSENT = object()
# A stub's own text has a colon, which breaks a template that does not quote it.
_STUB = ("STUB-", "")


@dataclasses.dataclass(frozen=True)
class Placeholder:
    """Stands for one scalar. Of two variants, the second is for a secret that has changed."""

    # For text, its public parts, between which the secrets stood. Otherwise the type.
    shape: tuple[str, ...] | type
    is_changed: bool = False

    def filled(self, *, swapped: bool) -> Any:
        variant = self.is_changed != swapped
        if isinstance(self.shape, tuple):
            return _WORDS[variant].join(self.shape)
        # A switch stays on when it changes, or objects would seem to come and go.
        return not swapped if self.shape is bool else self.shape(1 + variant)


def substituted(
    values: Object, secret: Collection[Path], is_public: Callable[[str], bool], earlier: Object | None = None
) -> Object:
    """With a `Placeholder` for each credential, and each scalar in a `secret` field.

    A key in such a field stays if it `is_public`. What differs from `earlier` is marked as changed.
    """

    def walk(value: Any, masked: Any, old: Any, path: Path, *, hidden: bool) -> Any:
        hidden = hidden or path in secret
        if isinstance(value, dict):
            fields = {}
            # Masking can make two keys one, and then tells nothing of what is below them.
            hides_all = hidden or len(masked) != len(value)
            for position, (key, inner) in enumerate(value.items()):
                is_kept = redaction.scrub(key) == key and (not hidden or is_public(key))
                fields[key if is_kept else f"{_WORDS[0]}{position}"] = walk(
                    inner,
                    None if hides_all else masked[redaction.scrub(key)],
                    old.get(key, _ABSENT) if isinstance(old, dict) else _ABSENT,
                    (*path, key),
                    hidden=hides_all,
                )
            return fields
        if isinstance(value, list):
            olds = dict(enumerate(old)) if isinstance(old, list) else {}
            return [
                walk(each, None if hidden else masked[n], olds.get(n, _ABSENT), (*path, ""), hidden=hidden)
                for n, each in enumerate(value)
            ]
        is_changed = old not in (_ABSENT, value)
        if isinstance(value, str) and value.startswith(STUB_LEAD):
            return Placeholder(_STUB, is_changed)
        if value is None or (not hidden and masked == value):
            return value
        if not isinstance(value, str):
            return Placeholder(type(value), is_changed)
        return Placeholder(("", "") if hidden else tuple(masked.split(redaction.MASK)), is_changed)

    found: Object = walk(values, sensitive_fields.masked(values), earlier, (), hidden=False)
    return found


def filled(value: Any, *, swapped: bool = False) -> Any:
    """What differs in a chart's output once the placeholders are `swapped` was made from them."""
    if isinstance(value, dict):
        return {key: filled(each, swapped=swapped) for key, each in value.items()}
    if isinstance(value, list):
        return [filled(each, swapped=swapped) for each in value]
    return value.filled(swapped=swapped) if isinstance(value, Placeholder) else value


def unreal(values: Object) -> Iterator[tuple[Path, bool]]:
    """Each field that holds a placeholder or a stub, and whether it has the true value's type."""
    for path, value in objects.leaves(values):
        if shapes := {each.shape for each in _scalars(value) if isinstance(each, Placeholder)}:
            yield path, _STUB not in shapes


def masked(text: str) -> str:
    return redaction.scrub(_ANY_WORD.sub(redaction.MASK, text))


def masked_message(text: str) -> str:
    """A placeholder in base64 is masked too, or it would look like a secret that has got out."""
    return masked(redaction.mask(text, _WORDS))


def _scalars(value: Any) -> Iterator[Any]:
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _scalars(each)
    else:
        yield value
