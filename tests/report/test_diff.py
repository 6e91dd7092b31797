"""What `diff` tells people of a fleet with several addons."""

import base64
import json
import textwrap

import pytest

from addons.cli import diff_sections, output, sections
from addons.cli.sections import Line, Section
from addons.preview.inputs import Inputs
from addons.preview.proposal import Proposal
from addons.report import diff, diff_waves, display, grouping
from addons.report.changes import FieldChange
from addons.sandbox import pki
from tests.support import fleet, staging
from tests.support.charts import CANARY, MODELS, OTHER, ChartFleet, chart
from tests.support.templated import config_of, profile

OLD, NEW = pki.ca_pem("old"), pki.ca_pem("new")


@pytest.fixture
def compare(manifest):
    def run(made, *contents, prune=None):
        given = Inputs(MODELS, [str(manifest(*contents))], "fleet")
        proposed = Proposal(given, [made.find(each.stored) for each in given.entries.values()], None, prune)
        return diff.answer(MODELS, made.snapshot(), proposed, "", lambda *_: True, [])

    return run


def told(report):
    return [line.text for line in diff_sections.lines(grouping.groups(report.clusters, values=True))]


def test_each_change_and_each_wave_is_told_once(compare):
    made = ChartFleet(chart("a"), chart("b"), waves=[staging.CANARY, staging.APPROVED])
    found = compare(made, chart("a", "1.1.0"), chart("b", value="new"))
    assert told(found.report) == [
        "2 clusters: fleet/canary, fleet/other",
        "  change addon a",
        "    install.version",
        "      - 1.0.0",
        "      + 1.1.0",
        "  update Secret <namespace>/<cluster>-b-data-values",
        "    v",
        "      - good",
        "      + new",
    ]
    waves = diff_waves.of(found.then, found.then.holds, found.held, whole=True)
    assert [(each.first, each.clusters, each.notes) for each in waves] == [
        (True, ["fleet/canary"], []),
        (False, ["fleet/other"], ["wave canary goes before it", "needs approval"]),
    ]


@pytest.mark.parametrize(
    ("cron", "note"), [("0 22 * * *", "opens at 2030-01-01T22:00:00Z"), ("0 0 * * *", "is open now")]
)
def test_a_wave_says_when_its_window_opens(compare, cron, note):
    rest = staging.REST | {"window": {"cron": cron, "duration": "1h"}}
    found = compare(ChartFleet(chart("a"), waves=[staging.CANARY, rest]), chart("a", "1.1.0"))
    waves = diff_waves.of(found.then, found.then.holds, found.held, whole=True)
    assert [each.notes for each in waves] == [[], ["wave canary goes before it", f"its window {note}"]]


def test_a_repair_that_comes_with_a_change_is_still_shown(compare):
    made = ChartFleet(chart("a"))
    made.patch(made.release("a"), {"spec": {"timeout": "1h"}})
    assert "    spec.timeout" in told(compare(made, chart("a", "1.1.0")).report)


@pytest.mark.parametrize(
    "within",
    [
        lambda pem: f"tls:\n  ca: |\n{textwrap.indent(pem, '    ')}port: 1\n",
        lambda pem: json.dumps({"ca": pem}),
        lambda pem: base64.b64encode(pem.encode()).decode(),
    ],
)
def test_a_certificate_inside_text_is_one_short_line(within):
    shown = (display.shown("config", within(each)) for each in (OLD, OLD + NEW))
    _, [added] = grouping.sides(FieldChange("config", *shown))
    assert "<certificate CN=new, expires" in added
    assert len(added) < 300


def test_a_key_in_base64_stays_hidden():
    key = pki.private_key_pem()
    assert key.splitlines()[1] not in display.shown("key", base64.b64encode(key.encode()).decode())


def test_prune_deletes_what_the_files_lack_and_nothing_generated(compare):
    kept, lost = profile("kept", {"v": 1}), profile("lost", {"v": 1}, addon="lost")
    deleting = fleet.config_for(OTHER, {"deletionPolicy": "Delete"})
    made = ChartFleet(kept, lost, config_of(CANARY, values={"v": 2}), deleting)
    assert not compare(made, kept).report.clusters
    report = compare(made, kept, prune="").report
    assert sorted(report.pruned) == [
        "AddonConfig fleet/canary-app",
        "AddonProfile lost",
        "KappControllerConfig fleet/other-kapp-controller-package",
    ]
    assert report.unmanaged == {"lost": ["fleet/canary", "fleet/other"]}
    text = "\n".join(told(report))
    assert "- 2\n      + 1" in text
    assert "delete Secret fleet/other-kapp-controller-data-values" in text
    assert "AddonProfile lost" not in compare(made, kept, prune="fleet").report.pruned


def test_prune_deletes_a_rollout_and_promises_none_of_its_waves(compare):
    made = ChartFleet(chart("a"), waves=[staging.CANARY, staging.APPROVED])
    name = made.rollout["metadata"]["name"]
    assert not compare(made, chart("a"), made.rollout, prune="").report.pruned
    assert not compare(made, chart("a"), prune="fleet").report.pruned
    report = compare(made, chart("a"), prune="").report
    assert (report.pruned, report.unknown) == ([f"AddonRollout {name}"], [])
    assert diff_sections.verdict(report, "x", errors=0).endswith(f"; AddonRollout {name} would be DELETED.")
    found = compare(made, chart("a", "1.1.0"), prune="")
    assert not any(hold.wave for hold in found.then.holds.values())
    assert "its rollout is deleted" in found.report.unknown[0]
    assert diff_sections.verdict(found.report, "x", errors=2).endswith("; 2 ERRORS; more is not known.")


def test_an_uninstall_is_told_without_our_own_annotations(compare):
    absent = chart("a")
    absent["spec"]["template"]["state"] = "Absent"
    report = compare(ChartFleet(chart("a")), absent).report
    assert told(report)[1] == "  uninstall addon a"
    assert not list(grouping.groups(report.clusters, values=False))


def test_markdown_keeps_text_as_text_and_fits_a_comment(capsys):
    long = Section("Changes", [Line(f"  + line {n}", output.GREEN) for n in range(20_000)], is_detail=True)
    sections.print_markdown([long, sections.listing("Errors", ["```\n</details> @all"])], "in <b>_x_")
    text = capsys.readouterr().out
    assert text.startswith(
        "**in &#60;b&#62;&#95;x&#95;**\n\n#### Errors\n\n````diff\n ```\\n</details> @all\n````"
    )
    assert "\n+   line 0\n" in text
    assert "more lines" in text
    assert 50_000 < len(text) < 65_536
