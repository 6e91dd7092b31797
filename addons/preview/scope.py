"""Which addons an answer covers. One that is left out by accident would look like good news."""

from collections.abc import Iterator, Sequence

from addons.core.problems import UserError
from addons.core.reader import Reader
from addons.targets.addon import Addon
from addons.targets.model import ConfigModel


def require_chosen(models: Sequence[ConfigModel], reader: Reader) -> None:
    chosen, known = set[str](), set[str]()
    for model in models:
        chosen |= model.chosen
        known.update(model.names(reader))
    for name in sorted(chosen - known):
        raise UserError(f"--addon: there is no addon {name!r}")


def unseen(models: Sequence[ConfigModel], reader: Reader) -> Iterator[tuple[Addon, str]]:
    """The addons that are in use and cannot be worked out, each with the cause."""
    for model in models:
        own = (model.views.configs, model.views.profiles) if model.is_optional else ()
        if view := next(filter(reader.is_forbidden, own), None):
            cause = f"you may not list {view.kind.name}s"
            yield from ((Addon(name, model), cause) for name in model.names(reader))
