"""Each case in testdata/ has an input.yaml, and a values.yaml or error.txt. `--update` rewrites our own."""

import contextlib
import json
import shutil

import pytest
import yaml

from tests.support import offline, paths

CASES = sorted(path.parent for path in (paths.ROOT / "testdata").glob("*/*/input.yaml"))
# Tanzu's controller or an earlier release gave these outputs, so today's code has no say in them.
RECORDED = ("tanzu", "scalars", "release")
FROM_TANZU = [case for case in CASES if case.parent.name in ("tanzu", "scalars")]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.parent.name}/{case.name}")
def test_golden(case, update, monkeypatch):
    monkeypatch.chdir(case)
    done = offline.addons("render", "--values", "input.yaml")
    name, other = ("error.txt", "values.yaml") if done.returncode else ("values.yaml", "error.txt")
    actual = (done.stderr if done.returncode else done.stdout).encode()
    if update and case.parent.name not in RECORDED:
        (case / name).write_bytes(actual)
        (case / other).unlink(missing_ok=True)
    assert not (case / other).exists(), actual
    assert actual == (case / name).read_bytes()


@pytest.mark.parametrize("stale", ["values.yaml", "error.txt"])
@pytest.mark.parametrize("folder", ["fleet", "tanzu", "scalars", "release"])
def test_update_rewrites_only_our_own_cases(folder, stale, tmp_path, monkeypatch):
    original, case = paths.ROOT / "testdata/tanzu/defaults", tmp_path / folder / "case"
    case.mkdir(parents=True)
    shutil.copy(original / "input.yaml", case)
    (case / stale).write_text("stale")
    ours = folder == "fleet"

    with contextlib.nullcontext() if ours else pytest.raises(AssertionError):
        test_golden(case, True, monkeypatch)

    outputs = {file.name: file.read_text() for file in case.iterdir() if file.name != "input.yaml"}
    assert outputs == ({"values.yaml": (original / "values.yaml").read_text()} if ours else {stale: "stale"})


@pytest.mark.parametrize("case", FROM_TANZU, ids=lambda case: case.name)
def test_the_input_as_json_gives_tanzus_bytes_too(case, tmp_path):
    items = list(yaml.safe_load_all((case / "input.yaml").read_bytes()))
    path = tmp_path / "pair.json"
    path.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))
    done = offline.addons("render", "--values", path)
    values = case / "values.yaml"
    expected = (0, values.read_bytes()) if values.exists() else (1, b"")
    assert (done.returncode, done.stdout.encode()) == expected
