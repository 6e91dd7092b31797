"""Keeps the benchmark runnable. Counts do not depend on the machine, so they are checked; times never are."""

import http.server
import threading
import time
import types

import psutil

from addons.sandbox import ports
from bench import pauses, suite
from bench.options import Options


def test_a_tiny_run_counts_only_the_necessary_requests():
    """Each scenario fails by itself if a Secret is wrong."""
    options = Options(rounds=1, configs=3, clusters=2, addons=2)
    rows = {
        row.key: row.figures for row in suite.run(options, ["addons", "cold", "churn", "restart", "rollout"])
    }

    assert (rows["cold-writes"]["writes"], rows["cold-writes"]["other"]) == (6, {})
    assert rows["addons-writes"]["writes"] == rows["addons"]["floor"][0]["requests"]["writes"] == 12
    assert rows["addons-writes"]["other"].keys() <= {"patch addonprofiles/status", "create addoncontrollers"}
    assert rows["churn"] == {"reconciles": 0}
    # The floor wrote last, so this also shows that it writes what the controller would.
    assert rows["restart"]["other"] == {}
    assert rows["restart"]["lists_and_watches"] > 0
    assert (
        sum(
            rows["rollout-writes"].get(each, 0) for each in ("secrets", "addonconfigs", "addonconfigs/status")
        )
        <= 6
    )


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
