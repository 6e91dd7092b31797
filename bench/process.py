"""`addons run` under measurement. Waiting for it must not take the cores that it is being timed on."""

import itertools
import sys
import time

import psutil
import urllib3

from bench import pauses, report, usage
from tests.support import controller, paths, waiting

_POLL_SECONDS = 0.1
# A busy process is asked this seldom, in case a profiler keeps it from ever looking idle.
_POLLS_BETWEEN_SCRAPES = 50
_IDLE_CPU_SECONDS = 0.015
# More than its timers use in one poll, and less than any reconcile with a write.
_RESTING_CPU_SECONDS = 0.0005
_PATIENCE_SECONDS = 1200
_numbers = itertools.count(1)


class Process(controller.Controller):
    """With `probed`, the pauses of its event loop go to `stage.pauses`. `collecting` is in its module."""

    def __init__(self, stage, label, *flags, probed=False, collecting=False):
        self._command = [sys.executable, "-m", "bench.collecting" if collecting else "addons"]
        self._pauses = stage.pauses
        self.options = stage.options
        self.label = f"{next(_numbers):02}-{label}"
        self._found = None
        # Imports count, so it must be a new interpreter.
        super().__init__(stage, *self.options.run_flags, *flags, env={"PYTHONPATH": paths.ROOT})
        report.progress(f"{self.label} has pid {self.itself().pid}")
        self._prober = pauses.Prober(self) if probed else None

    def command(self):
        return [*(word.replace("{run}", self.label) for word in self.options.wrap), *self._command]

    def __exit__(self, *_):
        try:
            if self._prober and self.running:
                self._pauses.add(self._prober.finish())
            # A profiler writes its file when the controller ends of its own accord.
            if self.running and self.options.wrap:
                self.itself().terminate()
                self.wait(60)
        finally:
            if self._prober:
                self._prober.kill()
            self.kill()

    def cpu_seconds(self):
        return usage.cpu_seconds(self.itself())

    def peak_mb(self):
        return usage.peak_mb(self.itself())

    def heap_mb(self):
        return usage.heap_mb(self.itself())

    def rest(self, seconds):
        """Wait, without asking it anything, until it has been idle for this long. Return its CPU time."""
        started = busy = time.monotonic()
        while time.monotonic() - busy < seconds:
            if self._works():
                busy = time.monotonic()
            assert busy - started < _PATIENCE_SECONDS, f"it never rests:\n{self.output()[-2000:]}"
        return self.cpu_seconds()

    def wait_for_work(self, seconds):
        """Wait until it does something, or for this long."""
        deadline = time.monotonic() + seconds
        while not self._works() and time.monotonic() < deadline:
            pass

    def _works(self):
        before = self.cpu_seconds()
        time.sleep(_POLL_SECONDS)
        self.check()
        return self.cpu_seconds() - before > _RESTING_CPU_SECONDS

    def counts(self):
        samples = self.samples()

        def total(name, wanted=lambda labels: True):
            return int(sum(each.value for each in samples if each.name == name and wanted(each.labels)))

        return {
            "writes": total("rest_client_requests_total", lambda labels: labels["method"] != "GET"),
            "reconciles": total("controller_runtime_reconcile_total"),
            "configs": total(
                "controller_runtime_reconcile_total",
                lambda labels: labels["controller"] == "kappcontrollerconfig",
            ),
            "backlog": total("workqueue_depth") + total("controller_runtime_active_workers"),
        }

    def settle(self, **at_least):
        """Wait until it is ready, has nothing to do, and has reached these `counts()`. Return those."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        used, counts = self.cpu_seconds(), None
        for poll in itertools.count(1):
            time.sleep(_POLL_SECONDS)
            self.check()
            before, used = used, self.cpu_seconds()
            worth_asking = used - before < _IDLE_CPU_SECONDS or poll % _POLLS_BETWEEN_SCRAPES == 0
            if worth_asking and self.probe("/readyz") == 200:
                try:
                    counts = self.counts()
                except urllib3.exceptions.TimeoutError:
                    continue  # the prober reports so long a pause
                if not counts["backlog"] and all(counts[name] >= least for name, least in at_least.items()):
                    break
            assert time.monotonic() < deadline, f"wanted {at_least}, got {counts}:\n{self.output()[-2000:]}"
        return counts

    def itself(self):
        """The controller, which under a wrapper may not be the process that we started."""

        def find():
            self.check()
            started = psutil.Process(self.pid)
            for each in (started, *started.children(recursive=True)):
                try:
                    if each.cmdline()[1:3] == self._command[1:]:
                        return each
                except psutil.NoSuchProcess:
                    continue
            return None

        self._found = self._found or waiting.eventually(find)
        return self._found
