"""The proof and the digest, against what the real Flux wrote."""

import json
import re
from typing import NamedTuple

import pytest

from addons.installers.flux import digest, proof, views
from addons.installers.flux.chart import Chart
from addons.installers.flux.proof import Verdict
from addons.manifests import portable, yamlvalues
from addons.sandbox.api import ref
from addons.sandbox.flux import RELEASE
from tests.support import paths

RECORDED = paths.ROOT / "testdata" / "flux"
FIELDS = (
    "observedGeneration",
    "lastAttemptedGeneration",
    "lastAttemptedRevision",
    "lastAttemptedConfigDigest",
)

# A letter for each state: Proven, Failed, busy with an earlier generation, or none of these.
EXPECTED = {
    "delete": ".......P..",
    "delete-suspended": ".......P..........P",
    "depends-on": "........PP..b.......P",
    "drift-enabled": ".......PPP...PPPP.......P",
    "drift-warn": ".......PPPPPPP.......P",
    "equal-values": ".......P...P.......P...P",
    "failed-then-template-fails": ".......P.....FFF.....F.......P",
    "first-install": ".......PPPP",
    "go-back-in-flight": ".......P....bbb........P",
    "go-back-in-flight-succeeds": ".......P....bbb........P",
    "helm-by-hand": ".......PP..PPPPP.PPPP",
    "install-timeout": ".....FFF.......P",
    "killed-retry": ".........P............P",
    "kubeconfig-missing": "........P........P",
    "lagging-chartref": ".......P.........P",
    "locked-by-hand": ".......P..........P",
    "new-secret": ".......P.......P.......P",
    "no-nodes-retry": ".......FFFFFPPP",
    "oci-repository": ".......P........P....b..P",
    "recreated-secret": ".......PP......",
    "second-change-in-flight": ".......P....bbb........P",
    "second-change-in-flight-fails": ".......P....bbb........P",
    "secret-missing": ".......P........PP..P",
    "suspend": ".......P...........P",
    "suspend-in-flight": ".......P....bbb..........P",
    "take-over": ".......P",
    "template-fails": ".......P.....F...P",
    "template-fails-install": ".....F.......P",
    "template-fails-then-fixed": ".......P.....F.....F.......P",
    "timeout": ".......P.....FFF.......P",
    "timeout-retry": ".......P.....FFFFFFFFFFPPP",
    "unreachable": "........PP..P........P",
    "version-missing": ".......P....b..P",
    "version-spelling": ".........P........P..................",
    "version-up-down": ".......P........P.......P.......P",
}


class State(NamedTuple):
    release: dict
    version: str
    values: str
    # Helm's own latest record: its status, version and values.
    latest: list

    @property
    def verdict(self):
        return proof.verdict(self.release, Chart(self.version, "", ""), lambda: self.values)

    @property
    def letter(self):
        if self.verdict is Verdict.OPEN:
            return "b" if self.release["status"]["overtaken"] else "."
        return self.verdict.name[0]


def states(text):
    specs = {number: rest.split() for number, rest in re.findall(r"^spec (\d+) (.*)", text, re.MULTILINE)}
    for line in re.findall(r"^\d.*", text, re.MULTILINE):
        words = [int(each) if re.fullmatch(r"-?\d{1,2}", each) else each for each in line.split()]
        version, values, *suspend = specs[str(words[0])]
        status = {
            name: each for name, each in zip((*FIELDS, "failures"), words[2:7], strict=True) if each != "-"
        }
        status["conditions"] = [
            {"type": type_, "status": holds, "reason": reason, "observedGeneration": int(at)}
            for type_, holds, reason, at in (each.split(",") for each in words[8:])
        ]
        release = ref(*RELEASE, "demo", "fleet") | {"spec": {"suspend": bool(suspend)}, "status": status}
        release["metadata"]["generation"] = words[1]
        yield State(views.RELEASES.keep(release), version, values, words[7].split(","))


TEXTS = dict(re.findall(r"^# (.*)\n((?:[^#].*\n)+)", (RECORDED / "sequences.txt").read_text(), re.MULTILINE))


@pytest.mark.parametrize("name", TEXTS)
def test_each_state_gets_its_verdict(name):
    assert "".join(each.letter for each in states(TEXTS[name])) == EXPECTED[name]


@pytest.mark.parametrize("name", TEXTS)
def test_a_verdict_agrees_with_what_the_proof_does_not_read(name):
    """A proof goes with Helm's own record, and a failure with values that were made to fail."""
    given = re.findall(r'\b[a-d] = (\{[^}]*(?:"boom"|"never)[^}]*\})', TEXTS[name])
    doomed = {digest.of_values(json.loads(each))[7:15] for each in given}
    for each in states(TEXTS[name]):
        if each.verdict is Verdict.FAILED:
            assert each.values in doomed
        # A retry that has just succeeded says so one write before its record does.
        elif (
            each.verdict is Verdict.PROVEN
            and each.latest != ["-"]
            and not each.release["status"]["hasFailed"]
        ):
            status, version, values = each.latest
            assert (status, version.partition("+")[0]) == ("deployed", each.version.removeprefix("v"))
            assert values == each.values


def test_a_periodic_reconcile_changes_nothing_that_is_kept():
    settled, *periodic = list(states(TEXTS["first-install"]))[7:]
    assert [each.release for each in periodic] == [settled.release] * 3


def test_the_digest_is_that_of_flux_for_the_text_that_we_write():
    cases = json.loads((RECORDED / "config-digests.json").read_text())
    assert len(cases) == 150
    for case in cases:
        text = portable.dump(case["values"])
        assert digest.of_values(yamlvalues.build(text).value) == case["configDigest"], case["values"]
