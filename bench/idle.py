"""What the controller does when there is nothing to do."""

import dataclasses

from bench import report, samples, timing
from bench.process import Process
from tests.support import fleet as build


def restart(fleet):
    size = len(fleet)
    mark = fleet.stage.mark()
    with Process(fleet.stage, f"restart-{size}", "--sync-period", f"{max(2, size // 700)}s") as process:
        process.settle(reconciles=2 * size)
    fleet.check()
    requests = timing.Requests.since(mark)
    yield report.Row(
        "restart",
        f"Requests in a restart and a resync, {size:,} configs in order",
        str(requests),
        "lists and watches alone",
        not requests.other,
        dataclasses.asdict(requests),
    )


def churn(fleet):
    stage = fleet.stage

    def reconciles_through(process, no_proxy):
        """Make a change that matters. A watch keeps order, so its reconcile shows all before it was seen."""
        before = process.counts()["reconciles"]
        stage.api.patch(
            fleet.clusters[0], {"metadata": {"annotations": {f"{build.T}tkg-no-proxy": no_proxy}}}
        )
        return process.settle(reconciles=before + 1)["reconciles"]

    with Process(stage, "churn") as process:
        at_start = process.settle(reconciles=len(fleet))["reconciles"]
        before = reconciles_through(process, "example.com")
        stage.admin.run([fleet.status_call(each, samples.cluster_status(4))] for each in fleet.clusters)
        process.settle()
        caused = reconciles_through(process, None) - before - (before - at_start)
    fleet.check()
    measure = f"Reconciles caused by {len(fleet):,} changes of a Cluster's status"
    yield report.Row("churn", measure, str(caused), "0", caused == 0, {"reconciles": caused})
