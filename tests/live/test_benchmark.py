"""Keeps the benchmark runnable. Counts do not depend on the machine, so they are checked; times never are."""

import http.server
import threading
import time
import types

import psutil

from addons.sandbox import ports
from bench import pauses, suite
from bench.options import WAYS, Options


def test_a_tiny_run_counts_only_the_necessary_requests():
    options = Options(sizes=(3,), rounds=1)
    rows = {row.key: row.figures for row in suite.run(options, ["cold", "churn", "restart"])}

    assert (rows["cold-writes"]["writes"], rows["cold-writes"]["other"]) == (6, {})
    assert rows["cold"]["floor"][0]["requests"]["writes"] == 6
    assert rows["cold-cpu"]["median"] > 0
    assert rows["churn"] == {"reconciles": 0}
    # The floor wrote last, so this also shows that it writes what the controller would.
    assert rows["restart"]["other"] == {}
    assert rows["restart"]["lists_and_watches"] > 0


def test_the_probed_scenarios_give_every_row():
    """Each of them fails by itself if a Secret is wrong."""
    tiny = {"clusters": 2, "per_namespace": 1, "bundle_kb": 2, "profiles": 2, "creations": 4}
    options = Options(sizes=(5,), rounds=1, rotations=1, changes=1, **tiny)
    rows = {row.key: row.figures for row in suite.run(options, suite.PROBED)}

    for key in (
        *("change-namespace", "change-profile", "overlap", "resync", "turnover"),
        *(f"memory-{way}" for way in WAYS),
        *(f"sizing-{part}" for part in ("base", "clusters", "shared", "distinct")),
    ):
        assert len(rows[key]["values"]) == 1, key
    assert all(rows[f"{name}-pause"]["seconds"] for name in suite.PROBED)
    assert [len(levels) for levels in rows["turnover"]["levels"]] == [2]

    writes = rows["rollout-writes"]["writes"]
    # What is written once for the run would outweigh so few clusters.
    assert writes["kappcontrollerconfigs"] == 1
    assert 1 <= writes["secrets"] <= 4
    assert 1 <= writes["kappcontrollerconfigs/status"] <= 2


def test_the_prober_sees_a_pause_that_takes_no_cpu(tmp_path):
    class Slow(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            time.sleep(1)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"ok\n")

    with http.server.HTTPServer((ports.HOST, 0), Slow) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        address = f"{ports.HOST}:{server.server_port}"
        target = types.SimpleNamespace(
            label="slow", itself=psutil.Process, health_addr=address, log=tmp_path / "log"
        )
        with pauses.Prober(target) as prober:
            prober.wait_until(prober.output)
            [(_, pause)] = prober.finish()

    assert pause.seconds > 0.25
