"""A root namespace whose one Secret is copied to each of its many children."""

import yaml

from addons.core import objects
from addons.sandbox import pki
from bench import report, timing, unrelated
from bench.fanout import FanOut
from bench.process import Process
from tests.support import fleet as build

_A = "accurate.cybozu.com/"
ROOT = "platform"
ROOT_LABELS = {f"{_A}type": "root"}
CHILD_LABELS = {f"{_A}parent": ROOT, "app.kubernetes.io/created-by": "accurate"}
PROPAGATED = {f"{_A}propagate": "update"}
_NAME = "corp-ca"
_KEY = "ca.crt"


def flags(stage):
    config = stage.folder / "tenancy.yaml"
    config.write_text(yaml.safe_dump({"watches": [{"group": "", "version": "v1", "kind": "Secret"}]}))
    return "--tenancy-config", config, "--tenancy-without-webhooks"


class _Tree:
    def __init__(self, stage):
        self._stage = stage
        self.children = [f"team-{number:05}" for number in range(stage.options.sizes[0])]
        report.progress(f"creating {len(self.children):,} namespaces")
        stage.create_namespaces([ROOT], labels=ROOT_LABELS)
        stage.create_namespaces(self.children, labels=CHILD_LABELS)
        self.ca = pki.ca_pem("first")
        source = build.secret(_NAME, ROOT, {_KEY: self.ca}, annotations=PROPAGATED)
        self._source = stage.api.create(source)
        self.flags = flags(stage)

    def set_ca(self, pem):
        self._stage.api.patch(self._source, {"data": {_KEY: build.b64(pem)}})

    def read(self):
        found = self._stage.api.list("v1", "Secret", fields=f"metadata.name={_NAME}")
        copies = {objects.namespace(each): each for each in found}
        return {child: (copies.get(child),) for child in self.children}

    def check(self, pem):
        state = self.read()
        for child, (copy,) in state.items():
            assert copy, f"{child} has no copy"
            assert build.text_in(copy, _KEY) == pem, f"the copy in {child} holds another CA"
            assert objects.annotations(copy)[f"{_A}from"] == ROOT, f"the copy in {child} names another source"
        return state

    def start(self):
        """Run the controller until all is in order, and return its peak memory."""
        with Process(self._stage, "tenancy", *self.flags) as process:
            process.settle(reconciles=len(self.children))
            peak = process.peak_mb()
        self.check(self.ca)
        return peak


def measure(stage):
    with stage.components("tenancy"):
        tree = _Tree(stage)
        size = len(tree.children)
        tree.start()
        yield from FanOut(
            "tenancy",
            f"A source edit reaches {size:,} namespaces",
            ["secrets"],
            needed=1,
            old=tree.ca,
            new=pki.ca_pem("other"),
            edit=tree.set_ca,
            check=tree.check,
            read=tree.read,
            flags=tree.flags,
            overhead=["get secrets"],
        ).measure(stage)
        mark = stage.mark()
        before = tree.start()
        writes = len(mark.writes()) - (requests := timing.Requests.since(mark, ["secrets"])).access_reviews
        yield report.Row(
            "tenancy-restart",
            f"Writes in a restart, {size:,} copies in order",
            f"{writes}; {requests}",
            "0",
            writes == 0,
            {"writes": writes},
        )
        unrelated.create(stage)
        yield unrelated.row("tenancy-unrelated", "tenancy on", stage.options, before, tree.start())
