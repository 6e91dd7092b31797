"""Gathers clusters that get the same change, so that it is told once, along with whatever differs."""

import collections
import difflib
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from addons.core.objects import Key
from addons.report.changes import ClusterChange, FieldChange, ObjectChange

_NAMESPACE, _CLUSTER, _HASH, _NEW_HASH = "<namespace>", "<cluster>", "<hash>", "<new hash>"
# A Secret that is named after its content.
_HASHED = re.compile(rf"({_CLUSTER}-[-a-z0-9]+-)([0-9a-f]{{10}})(?![-\w.])")


class Side(NamedTuple):
    """What a field loses or gains, on some of a group's clusters."""

    items: list[Any]
    clusters: list[Key]
    # From 1, among sides that look the same and are not. Otherwise 0.
    variant: int = 0


class GroupedField(NamedTuple):
    field: str
    note: str
    old: list[Side]
    new: list[Side]


class GroupedChange(NamedTuple):
    action: str
    object: str
    fields: list[GroupedField]


class Group(NamedTuple):
    clusters: list[Key]
    changes: list[GroupedChange]


class _Member(NamedTuple):
    """One cluster's change to one object."""

    cluster: ClusterChange
    change: ObjectChange
    fields: list[FieldChange]


class _Seen(NamedTuple):
    """One side of a field on one cluster."""

    cluster: Key
    items: list[Any]
    # With placeholders for the cluster's own names.
    general: list[Any]
    digest: str


def groups(clusters: Iterable[ClusterChange], *, values: bool) -> list[Group]:
    """The changes of values, or else those of metadata, of any clusters. The largest group comes first.

    For each addon, clusters go together if the same is done to the same objects and, in an update, fields.
    """
    alike = collections.defaultdict(list)
    for cluster in sorted(clusters, key=lambda each: each.key):
        by_addon = collections.defaultdict(list)
        for each in cluster.brief:
            if each.values if values else each.is_of_metadata:
                by_addon[each.addon].append(_Member(cluster, each, each.values if values else each.metadata))
        for addon, members in by_addon.items():
            alike[addon, *map(_shape, members)].append(members)
    # Addons that reach the same clusters share the list of them.
    shared = collections.defaultdict[tuple[Key, ...], list[GroupedChange]](list)
    for group in map(_group, sorted(alike.values(), key=len, reverse=True)):
        shared[tuple(group.clusters)] += group.changes
    return [Group(list(keys), changes) for keys, changes in shared.items()]


def _group(rows: Sequence[Sequence[_Member]]) -> Group:
    """There is a row for each cluster, and a column for each object."""
    return Group([row[0].cluster.key for row in rows], list(map(_merged, zip(*rows, strict=True))))


def sides(field: FieldChange) -> tuple[list[Any], list[Any]]:
    """What goes and what comes. Lists and long texts leave out what stays, unless that is all."""
    old, new = field.old, field.new
    if isinstance(old, str) and isinstance(new, str) and old != new and "\n" in old + new:
        lines = old.split("\n"), new.split("\n")
        edits = [each for each in difflib.SequenceMatcher(None, *lines).get_opcodes() if each[0] != "equal"]
        return (
            [line for _, start, end, _, _ in edits for line in lines[0][start:end]],
            [line for _, _, _, start, end in edits for line in lines[1][start:end]],
        )
    if isinstance(old, list) and isinstance(new, list) and sorted(map(str, old)) != sorted(map(str, new)):
        return [each for each in old if each not in new], [each for each in new if each not in old]
    return _items(old), _items(new)


def _items(side: Any) -> list[Any]:
    if isinstance(side, str) and "\n" in side.rstrip("\n"):
        return list(side.rstrip("\n").split("\n"))
    return side if isinstance(side, list) else [] if side is None else [side]


def _shape(member: _Member) -> tuple[object, ...]:
    # A new or deleted object lists all its fields, and one more of them is no reason for another block.
    fields = member.fields if member.change.action == "update" else []
    return member.change.action, _general_title(member), frozenset((each.field, each.note) for each in fields)


def _general_title(member: _Member) -> str:
    kind, _, place = member.change.object.partition(" ")
    namespace, name = member.cluster.key
    general, replaced = re.subn(rf"^{re.escape(f'{namespace}/{name}')}(?=-|$)", _CLUSTER, place)
    if not replaced:
        return member.change.object
    return f"{kind} {_NAMESPACE}/" + _HASHED.sub(rf"\1{_HASH}", general)


def _merged(members: Sequence[_Member]) -> GroupedChange:
    seen: dict[tuple[str, str], tuple[list[_Seen], list[_Seen]]] = collections.defaultdict(lambda: ([], []))
    for cluster, change, fields in members:
        for field in fields:
            both = sides(field)
            digests = cluster.masked.get((change.object, field.field), ("", ""))
            for side, items, digest in zip(seen[field.field, field.note], both, digests, strict=True):
                if items or digest:
                    side.append(_Seen(cluster.key, items, _general(items, cluster.cluster, both[0]), digest))
    first = members[0]
    return GroupedChange(
        first.change.action,
        _general_title(first) if members[1:] else first.change.object,
        [GroupedField(*name, _distinct(old), _distinct(new)) for name, (old, new) in seen.items()],
    )


def _general(items: list[Any], cluster: str, old: list[Any]) -> list[Any]:
    def hashed(found: re.Match[str]) -> str:
        return found[1] + (_HASH if found[2] in str(old) else _NEW_HASH)

    def general(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: general(each) for key, each in value.items()}
        if isinstance(value, list):
            return list(map(general, value))
        if isinstance(value, str) and (value == cluster or value.startswith(f"{cluster}-")):
            return _HASHED.sub(hashed, _CLUSTER + value.removeprefix(cluster))
        return value

    return list(map(general, items))


def _distinct(seen: Sequence[_Seen]) -> list[Side]:
    """Placeholders are used only where they make it shorter, and no value could be taken for one."""
    literal = list(_gathered(seen, [each.items for each in seen]))
    if any(_CLUSTER in str(each.items) for each in literal):
        return literal
    return min(literal, list(_gathered(seen, [each.general for each in seen])), key=len)


def _gathered(seen: Sequence[_Seen], shown: Sequence[list[Any]]) -> Iterator[Side]:
    looks: dict[str, dict[str, Side]] = collections.defaultdict(dict)
    for each, items in zip(seen, shown, strict=True):
        # As JSON, since to Python 1 and true are equal.
        variants = looks[json.dumps(items, default=str)]
        variants.setdefault(each.digest, Side(items, [])).clusters.append(each.cluster)
    for variants in looks.values():
        for number, side in enumerate(variants.values(), 1):
            if len(variants) > 1:
                yield side._replace(variant=number)
            elif side.items:
                yield side
