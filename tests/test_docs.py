"""The manual's links, and those of its examples that need no server."""

import re
import shlex

import pytest
import yaml

from tests.support import cli, docs, paths, reference

PAGES = sorted([*paths.ROOT.glob("*.md"), *(paths.ROOT / "docs").rglob("*.md")])


def prose(page):
    return re.sub(r"^ *```.*?^ *```$", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def links(page):
    """Each relative link, as a file and an anchor."""
    for target in re.findall(r"\]\((?!https?://)([^)\s]+)\)", re.sub("`[^`\n]*`", "", prose(page))):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.+)$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(paths.ROOT)))
def test_every_link_and_anchor_resolves(page):
    broken = [
        f"{file}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert not broken


def test_every_page_is_linked_from_another():
    linked = {file for page in PAGES for file, _ in links(page) if file != page}
    assert set(PAGES) - linked <= {paths.ROOT / "README.md"}


def test_the_readme_shows_what_render_prints(tmp_path):
    (tmp_path / "prod.yaml").write_text(docs.blocks("../README.md", "yaml")[0])
    shown = docs.blocks("../README.md", "console")[0].split("$ addons ")[1:]
    assert shown
    for each in shown:
        command, _, printed = each.partition("\n")
        done = cli.addons(*shlex.split(command, comments=True), cwd=tmp_path)
        assert (done.returncode, done.stdout, done.stderr) == (0, printed, "")


def condition(type_, status, reason, generation=2):
    return {"type": type_, "status": status, "reason": reason, "observedGeneration": generation}


RENDERED, APPLIED = condition("Ready", "True", "Rendered"), condition("Ready", "True", "Applied")
CONFIG_HEALTH = [
    ([RENDERED], "current"),
    ([RENDERED, condition("Installed", "True", "InstallSucceeded")], "current"),
    ([RENDERED, condition("Installed", "False", "Installing")], "waiting"),
    ([RENDERED, condition("Installed", "False", "InstallFailed")], "failed"),
    ([RENDERED, condition("Paused", "True", "Paused")], "waiting"),
    ([condition("Ready", "True", "Rendered", generation=1)], "waiting"),
    ([condition("Ready", "False", "Held")], "waiting"),
    ([condition("Ready", "False", "InvalidInput")], "failed"),
    ([condition("Ready", "False", "InvalidInput", generation=1)], "waiting"),
]
HEALTH = [
    *(
        (kind, found, {}, wanted)
        for kind in ("KappControllerConfig", "AddonConfig")
        for found, wanted in CONFIG_HEALTH
    ),
    (
        "KappControllerProfile",
        [APPLIED],
        {"matchedClusters": 3, "readyClusters": 2, "ownConfigClusters": 1},
        "current",
    ),
    (
        "KappControllerProfile",
        [APPLIED],
        {"matchedClusters": 3, "readyClusters": 2, "ownConfigClusters": 0},
        "waiting",
    ),
    ("AddonProfile", [APPLIED], {"matchedClusters": 3, "readyClusters": 3}, "current"),
    ("AddonProfile", [APPLIED], {"matchedClusters": 3, "readyClusters": 2}, "waiting"),
    ("AddonProfile", [condition("Ready", "False", "InvalidInput")], {}, "failed"),
    ("AddonRollout", [condition("Ready", "True", "Complete")], {}, "current"),
    ("AddonRollout", [condition("Ready", "False", "AwaitingApproval")], {}, "waiting"),
    ("AddonRollout", [condition("Ready", "False", "RolledBack")], {}, "failed"),
]


@reference.needed
@pytest.mark.parametrize(("kind", "conditions", "counts", "wanted"), HEALTH)
def test_the_health_expressions_for_flux(kind, conditions, counts, wanted):
    checks = yaml.safe_load(docs.blocks("gitops.md", "yaml")[0])["spec"]["healthCheckExprs"]
    (check,) = (each for each in checks if each["kind"] == kind)
    obj = {"metadata": {"generation": 2}, "status": {"conditions": conditions, **counts}}

    def holds(name):
        result = reference.evaluate(check[name], obj)
        assert isinstance(result, bool), result
        return result

    # Flux asks in this order.
    assert next(filter(holds, ("failed", "current")), "waiting") == wanted
