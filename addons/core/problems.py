"""Faults in what users wrote, in the one shape that status, admission and the commands all print."""

import dataclasses
from collections.abc import Iterable, Sequence

from addons.core import objects

FieldPath = tuple[str | int, ...]
# A message or a status names this many of a longer list.
NAMED = 3


def some(names: Sequence[str]) -> str:
    more = len(names) - NAMED
    return ", ".join(names[:NAMED]) + (f" and {more} more" if more > 0 else "")


def field_name(path: FieldPath) -> str:
    """Spell a path as Kubernetes does: `spec.items[0].name`, `metadata.labels[a.b/c]`."""
    parts = (f".{step}" if isinstance(step, str) and step.isidentifier() else f"[{step}]" for step in path)
    return "".join(parts).removeprefix(".")


@dataclasses.dataclass(frozen=True, slots=True)
class Problem:
    """What is wrong with one field. `cause` never quotes a value that could be a credential."""

    path: FieldPath
    cause: str
    # Those on which it shows, for a field that serves many.
    clusters: tuple[objects.Key, ...] = ()

    def under(self, *parents: str | int) -> "Problem":
        return dataclasses.replace(self, path=(*parents, *self.path))

    def __str__(self) -> str:
        names = list(map(str, self.clusters))
        where = f"for Cluster{'s' * (len(names) > 1)} {some(names)}" if names else ""
        return ": ".join(filter(None, (field_name(self.path), where, self.cause)))


class UserError(Exception):
    """Trouble that the user can fix. The command prints the message alone, with no traceback."""


@dataclasses.dataclass(frozen=True, slots=True)
class Finding:
    """A problem, and the object that has it."""

    obj: objects.Object
    problem: Problem
    # The object whose absence is the problem.
    missing: objects.Identity | None = None

    @property
    def identity(self) -> tuple[objects.Identity, Problem]:
        """The same for one fault in two versions of the object."""
        return objects.identity(self.obj), self.problem

    def __str__(self) -> str:
        return f"{objects.title(self.obj)}: {self.problem}"


def finding(obj: objects.Object, path: FieldPath, cause: str) -> Finding:
    return Finding(obj, Problem(path, cause))


def merged(findings: Iterable[Finding]) -> list[Finding]:
    """One for each fault, with all the Clusters on which it shows."""
    groups: dict[object, list[Finding]] = {}
    for each in findings:
        fault = objects.identity(each.obj), each.problem.path, each.problem.cause
        groups.setdefault(fault, []).append(each)
    return list(map(_as_one, groups.values()))


def _as_one(alike: Sequence[Finding]) -> Finding:
    clusters = tuple(sorted({key for each in alike for key in each.problem.clusters}))
    return dataclasses.replace(alike[0], problem=dataclasses.replace(alike[0].problem, clusters=clusters))


class Unusable(UserError):
    """One object cannot be read or written. Only the work that needs that object fails."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(str(finding))
        self.finding = finding
