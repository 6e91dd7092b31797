"""Naming policies: what a tree's sub-namespaces may be called, given the name of its root."""

from addons.tenancy.patterns import BadPattern, Regexp


class NamingPolicy:
    def __init__(self, root: str, match: str) -> None:
        self._root = Regexp(root)
        self._match = match

    def objection(self, name: str, root: str) -> str | None:
        expansions = self._root.expansions(self._match, root)
        wanted = "".join(expansions)
        try:
            if not expansions or Regexp(wanted).found_in(name):
                return None
        except BadPattern as error:
            return f"cannot be checked, because a naming policy for the root {root} is invalid: {error}"
        return f"must match {wanted}, by a naming policy for the root {root}"
