"""What `diff` prints for people. Each change is told once, and then the order in which clusters get it."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence

from addons.api.wire import ROLLOUT
from addons.cli import manifest_sections, output
from addons.cli.output import BOLD, RED, YELLOW
from addons.cli.sections import Line, Section, listing
from addons.core.problems import some
from addons.report import grouping
from addons.report.changes import ClusterChange
from addons.report.diff import Comparison
from addons.report.grouping import Group, Side

_WIDTH = 100
# A longer list, such as a bundle's certificates, is not spelt out twice.
_SHORT_LIST = 3


def sections(report: Comparison) -> list[Section]:
    return [
        listing("Not in the files, so taken as deleted", report.pruned, RED),
        _changes("Values that would change", report.clusters, values=True),
        manifest_sections.section(report.manifests),
        Section("Order", list(_order(report))),
        _changes(
            "Metadata that would change, with no effect on the workload cluster",
            report.clusters,
            values=False,
        ),
        listing("Not rendered, so any Secret stays as it is", report.not_rendered, YELLOW),
        listing("Paused, so not compared", report.paused, YELLOW),
        listing("Values that keep changing", report.flapping, YELLOW),
        listing("Not known", report.unknown, YELLOW),
        listing(
            "Would no longer be managed, and keeps what it has", _by_addon(report.unmanaged, "on"), YELLOW
        ),
        listing(
            "Would be UNINSTALLED, and no undo brings back its data",
            _by_addon(report.uninstalls, "from"),
            RED,
        ),
    ]


def verdict(report: Comparison, where: str, *, errors: int) -> str:
    summary = report.summary
    if summary.values:
        said = [f"values would change on {summary.values}"]
    elif report.unknown or errors:
        said = ["cannot tell whether values would change"]
    else:
        said = ["no values would change"]
    said += (f"{addon} would be UNINSTALLED from {len(each)}" for addon, each in report.uninstalls.items())
    said += (f"{addon} would no longer be managed on {len(each)}" for addon, each in report.unmanaged.items())
    said += (f"{ROLLOUT.name} {name} would be DELETED" for name in report.pruned_rollouts)
    said += [f"metadata alone on {summary.metadata_only}"] if summary.metadata_only else []
    if summary.values:
        # A verdict may be all that is read, and must not pass for the whole story.
        said += [output.plural(errors, "error").upper()] if errors else []
        said += ["more is not known"] if report.unknown else []
    return f"{output.plural(summary.clusters, 'cluster')} in {where}: {'; '.join(said)}."


def _by_addon(clusters: Mapping[str, Sequence[str]], word: str) -> list[str]:
    return [f"{addon}, {word} {', '.join(names)}" for addon, names in clusters.items()]


def _order(report: Comparison) -> Iterator[Line]:
    if report.waves and report.at_once:
        yield Line(f"At once, with no wave: {some(report.at_once)}", BOLD)
    for wave in report.waves:
        where = f"Wave {wave.wave} of" if wave.wave else "Once released by"
        first = ", which goes first" if wave.first else ""
        yield Line(f"{where} {ROLLOUT.name} {wave.rollout}{first}: {some(wave.clusters)}", BOLD)
        yield from (Line(f"  note: {note}", YELLOW) for note in wave.notes)


def _changes(heading: str, clusters: Iterable[ClusterChange], *, values: bool) -> Section:
    return Section(heading, list(lines(grouping.groups(clusters, values=values))), is_detail=True)


def lines(groups: Iterable[Group]) -> Iterator[Line]:
    told: dict[str, str] = {}
    for group in groups:
        count = f"{len(group.clusters)} clusters: " if group.clusters[1:] else ""
        yield from (Line(names, BOLD) for names in _wrapped(count, group.clusters))
        for change in group.changes:
            yield Line(f"  {change.action} {change.object}")
            for field in change.fields:
                yield Line(f"    {output.field_name(field.field, field.note)}")
                for (sign, colour), sides in zip(output.SIGNS, (field.old, field.new), strict=True):
                    for side in sides:
                        items = _items(side, told, field.field)
                        texts = _side(side, [f"{sign} {each}" for each in items], group)
                        yield from (Line(f"      {text}", colour) for text in texts)


def _items(side: Side, told: dict[str, str], field: str) -> list[str]:
    items = list(map(output.value, side.items)) or ["(nothing that is shown)"]
    if earlier := told.get(text := "\n".join(items)):
        return [f"(the same {len(items)} lines as under {earlier} above, from {items[0]})"]
    if len(items) > _SHORT_LIST:
        told[text] = field
    return items


def _side(side: Side, lines: list[str], group: Group) -> list[str]:
    if side.clusters == group.clusters:
        return lines
    label = f"variant {side.variant} of what is not shown, on " if side.variant else ""
    names = _wrapped(label, side.clusters)
    if len(lines) == len(names) == 1:
        return [f"{lines[0]}   ({names[0]})"]
    these = f"these {len(lines)}: " if lines[1:] else ""
    return [*lines, *(f"    {each}" for each in _wrapped(these + (label or "on "), side.clusters))]


def _wrapped(label: str, clusters: Iterable[object]) -> list[str]:
    text = label + ", ".join(map(str, clusters))
    return textwrap.wrap(text, _WIDTH, break_long_words=False, break_on_hyphens=False)
