"""testdata/example, and the page whose expressions read it. `--update` rewrites its golden files."""

import pathlib
import re
import shlex
import shutil

import yaml

from tests.support import docs, offline, paths, templated

EXAMPLE = paths.ROOT / "testdata/example"
PAGE = "how-to/from-helm-provider-or-sveltos.md"


def texts(folder):
    return {str(each.relative_to(folder)): each.read_text() for each in folder.rglob("*") if each.is_file()}


def test_the_readmes_commands_write_the_golden_files(tmp_path, monkeypatch, request):
    shutil.copytree(EXAMPLE, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("golden"))
    monkeypatch.chdir(EXAMPLE if request.config.getoption("--update") else tmp_path)
    for line in docs.blocks("../testdata/example/README.md", "sh")[0].splitlines():
        program, *arguments = shlex.split(line, comments=True)
        done = offline.addons(*arguments)
        assert (program, done.returncode) == ("addons", 0), done.stderr
    written = texts(pathlib.Path("golden"))
    assert written == texts(EXAMPLE / "golden")

    for cluster, version in {"prod": "1.34.0", "staging": "1.35.0"}.items():
        objects = yaml.safe_load_all(written[f"objects/fleet/{cluster}/vsphere-cpi.yaml"])
        assert [each["spec"]["version"] for each in objects if each["kind"] == "HelmChart"] == [version]
        values = yaml.safe_load(written[f"values/fleet/{cluster}/vsphere-cpi.values.yaml"])
        assert values["config"]["password"] == "***"


def test_each_expression_on_the_page_gives_the_result_beside_it(tmp_path):
    table = (
        (paths.ROOT / "docs" / PAGE).read_text().partition("|Expression|Result|\n")[2].partition("\n\n")[0]
    )
    rows = [re.split(r"(?<!\\)\|", line)[3:5] for line in table.splitlines()[1:]]
    assert rows
    values = {text: templated.cel(text.strip("`").replace(r"\|", "|")) for text, _ in rows}
    (tmp_path / "profile.yaml").write_text(yaml.safe_dump(templated.profile("page", values)))
    (tmp_path / "beside.yaml").write_text(docs.blocks(PAGE, "yaml")[0])

    done = offline.addons("render", tmp_path, EXAMPLE / "clusters/prod.yaml", "--values", "--strict")
    assert done.returncode == 0, done.stderr
    given = yaml.safe_load(done.stdout)
    for text, shown in rows:
        assert given.get(text, "No key") == yaml.safe_load(shown.strip("`")), text
