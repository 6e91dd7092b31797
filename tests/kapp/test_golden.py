"""Each case in testdata/ has an input.yaml, and a values.yaml or error.txt that `--update` rewrites."""

import json

import pytest

from tests.support import offline, paths

CASES = sorted(path.parent for path in (paths.ROOT / "testdata").glob("*/*/input.yaml"))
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
    if update:
        (case / name).write_bytes(actual)
        (case / other).unlink(missing_ok=True)
    assert not (case / other).exists(), actual
    assert actual == (case / name).read_bytes()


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
