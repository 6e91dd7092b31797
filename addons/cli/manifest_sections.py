"""What `diff --manifests` prints for people. What is cut here is whole with `-o`."""

import collections
import itertools
from collections.abc import Iterator, Sequence

from addons.cli import output
from addons.cli.output import BOLD, GREEN, RED, YELLOW
from addons.cli.sections import Line, Section
from addons.core.problems import NAMED, some
from addons.report.manifest_changes import CREATE, DELETE, KEEP
from addons.report.manifest_diff import UPGRADE, Block, Change, Variant

_MOST_FIELDS, _MOST_LINES, _WIDTH = 20, 12, 160
# Of what two long lines have in common before they part.
_CONTEXT = 40
_ACTIONS = {KEEP: "leave behind"}
_COLOURS = {CREATE: GREEN, DELETE: RED}


def section(blocks: Sequence[Block]) -> Section:
    lines = []
    for (action, addon, clusters), alike in itertools.groupby(
        blocks, lambda each: (each.action, each.addon, each.clusters)
    ):
        count = f"{len(clusters)} clusters: " if clusters[1:] else ""
        lines.append(Line(f"{action} {addon} on {count}{some(clusters)}", BOLD))
        for block in alike:
            lines.append(Line(f"  caused by {some(block.causes)}"))
            lines += (Line(f"  {text}", colour) for text, colour in _block(block))
    return Section("Manifests that would change", lines, is_detail=True)


def _block(block: Block) -> Iterator[Line]:
    if block.note:
        yield Line(f"  {block.note}", YELLOW)
    yield from _updates(block) if block.action == UPGRADE else _counts(block)


def _counts(block: Block) -> Iterator[Line]:
    kinds: dict[str, collections.Counter[str]] = collections.defaultdict(collections.Counter)
    for each in block.changes:
        kinds[each.action][each.object.partition(" ")[0]] += 1
    for action, counted in kinds.items():
        listed = ", ".join(f"{count} {kind}" for kind, count in sorted(counted.items()))
        yield Line(f"  {_ACTIONS.get(action, action)} {listed}", _COLOURS.get(action, ""))


def _updates(block: Block) -> Iterator[Line]:
    """An edit that several objects share, such as a version's label, is told once."""
    alike: dict[object, list[Change]] = {}
    for each in block.changes:
        alike.setdefault((each.field or each.object, each.action, repr(each.variants)), []).append(each)
    by_objects: dict[tuple[str, ...], list[Change]] = {}
    for same in alike.values():
        by_objects.setdefault((same[0].action, *dict.fromkeys(each.object for each in same)), []).append(
            same[0]
        )
    for (action, *titles), changes in by_objects.items():
        count = f"{len(titles)} objects: " if titles[1:] else ""
        yield Line(f"  {_ACTIONS.get(action, action)} {count}{some(titles)}", _COLOURS.get(action, ""))
        for change in (each for each in changes[:_MOST_FIELDS] if each.field):
            yield Line(f"    {change.field}")
            for variant in change.variants[:NAMED]:
                if change.variants[1:]:
                    yield Line(f"      on {some(variant.clusters)}")
                yield from _variant(variant)
            yield from _more(change.variants[NAMED:], "variant", "      ")
        yield from _more(changes[_MOST_FIELDS:], "field", "    ")


def _variant(variant: Variant) -> Iterator[Line]:
    if not (variant.old or variant.new):
        yield Line("      differs in what is not shown", YELLOW)
    for (sign, colour), lines, others in zip(
        output.SIGNS, (variant.old, variant.new), (variant.new, variant.old), strict=True
    ):
        for line, other in zip(
            lines[:_MOST_LINES], itertools.chain(others, itertools.repeat("")), strict=False
        ):
            yield Line(f"      {sign} {_cut(line, other)}", colour)
        yield from _more(lines[_MOST_LINES:], "line", "      ")


def _cut(line: str, other: str) -> str:
    if len(line) <= _WIDTH:
        return line
    shared = next(
        (n for n, (a, b) in enumerate(zip(line, other, strict=False)) if a != b), min(len(line), len(other))
    )
    start = max(0, shared - _CONTEXT)
    return "…" * bool(start) + line[start : start + _WIDTH] + "…" * (len(line) > start + _WIDTH)


def _more(rest: Sequence[object], noun: str, indent: str) -> Iterator[Line]:
    if rest:
        yield Line(f"{indent}and {output.plural(len(rest), f'more {noun}')}, which -o yaml shows")
