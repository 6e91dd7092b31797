"""The manual's links, and those of its examples that need no server."""

import re
import shlex

import pytest

from tests.support import cli, docs, paths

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
    main, chart = docs.blocks("../README.md", "yaml")
    (tmp_path / "prod.yaml").write_text(main)
    command, _, printed = docs.blocks("../README.md", "console")[0].removeprefix("$ addons ").partition("\n")
    done = cli.addons(*shlex.split(command), cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert re.fullmatch(".*".join(map(re.escape, printed.split("…"))), done.stdout, re.DOTALL)
    (tmp_path / "fleet.yaml").write_text(chart)
    done = cli.addons("render", ".", cwd=tmp_path)
    assert (done.returncode, "kind: HelmRelease" in done.stdout) == (0, True)
