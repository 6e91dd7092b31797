"""Each case in testdata/ has an input.yaml, and a values.yaml or error.txt. `--update` rewrites our own."""

import contextlib
import json
import shutil

import pytest

from tests.support import offline, paths

CASES = sorted(path.parent for path in (paths.ROOT / "testdata").glob("*/*/input.yaml"))
# Tanzu's controller or an earlier release gave these outputs, so today's code has no say in them.
RECORDED = ("tanzu", "scalars", "release")
REFERENCE = [
    json.loads(line)
    for path in sorted((paths.REAL_CRDS.parent / "golden").glob("*.jsonl"))
    for line in path.read_bytes().splitlines()
]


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


if REFERENCE:
    # `--update` cannot rewrite these, so it cannot hide a departure from Tanzu's bytes.
    @pytest.mark.parametrize("case", REFERENCE, ids=lambda case: case["name"])
    def test_reference_output(case, tmp_path):
        path = tmp_path / "pair.json"
        path.write_text(
            json.dumps({"apiVersion": "v1", "kind": "List", "items": [case["cluster"], case["config"]]})
        )
        done = offline.addons("render", "--values", path)
        assert (done.returncode, done.stdout) == ((1, "") if "error" in case else (0, case["values"]))
