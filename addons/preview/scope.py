"""Which addons an answer covers. One that is left out by accident would look like good news."""

from collections.abc import Iterator, Sequence

from addons.core.problems import UserError
from addons.core.reader import Reader
from addons.targets.addon import Addon


def require_chosen(addons: Sequence[Addon], reader: Reader) -> None:
    known = {name for addon in addons for name in addon.names(reader)}
    for name in sorted(addons[0].chosen - known):
        raise UserError(f"--addon: there is no addon {name!r}")


def unseen(addons: Sequence[Addon], reader: Reader) -> Iterator[tuple[Addon, str]]:
    """The members of a family that are in use and cannot be worked out, each with the cause."""
    for family in addons:
        own = (family.views.configs, family.views.profiles) if family.is_of_family else ()
        if view := next(filter(reader.is_forbidden, own), None):
            cause = f"you may not list {view.kind.name}s"
            yield from ((family.named(name), cause) for name in family.names(reader))
