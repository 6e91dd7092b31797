"""`addons run` under measurement. Waiting for it must not take the cores that it is being timed on."""

import itertools
import time

import psutil

from addons.sandbox import processes
from tests.bench import usage
from tests.support import controller, waiting

_POLL_SECONDS = 0.1
# A busy process is asked this seldom, in case a profiler keeps it from ever looking idle.
_POLLS_BETWEEN_SCRAPES = 50
_IDLE_CPU_SECONDS = 0.015
_PATIENCE_SECONDS = 600
_numbers = itertools.count(1)


class _Launcher(processes.Child):
    """Comes between the harness's Controller and its base class, to put a profiler into the command."""

    def __init__(self, command, *args, **kwargs):
        def named(words):
            return [word.replace("{run}", self.label) for word in words]

        python, *rest = command
        self.command = [python, *named(self.options.python_flags), *rest]
        super().__init__([*named(self.options.wrap), *self.command], *args, **kwargs)


class Process(controller.Controller, _Launcher):
    def __init__(self, stage, label, *flags):
        self.options = stage.options
        self.label = f"{next(_numbers):02}-{label}"
        self._found = None
        super().__init__(stage, *self.options.run_flags, *flags)

    def __exit__(self, *_):
        # A profiler writes its file when the controller ends of its own accord.
        try:
            if self.running and (self.options.wrap or self.options.python_flags):
                self._itself().terminate()
                self.wait(60)
        finally:
            self.kill()

    def cpu_seconds(self):
        return usage.cpu_seconds(self._itself())

    def peak_mb(self):
        return usage.peak_mb(self._itself())

    def counts(self):
        samples = self.samples()

        def total(name, wanted=lambda labels: True):
            return int(sum(each.value for each in samples if each.name == name and wanted(each.labels)))

        return {
            "writes": total("rest_client_requests_total", lambda labels: labels["method"] != "GET"),
            "reconciles": total("controller_runtime_reconcile_total"),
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
                counts = self.counts()
                if not counts["backlog"] and all(counts[name] >= least for name, least in at_least.items()):
                    break
            assert time.monotonic() < deadline, f"wanted {at_least}, got {counts}:\n{self.output()[-2000:]}"
        return counts

    def _itself(self):
        """The controller, which under a wrapper may not be the process that we started."""

        def find():
            self.check()
            started = psutil.Process(self.pid)
            for each in (started, *started.children(recursive=True)):
                try:
                    if each.cmdline()[1:] == self.command[1:]:
                        return each
                except psutil.NoSuchProcess:
                    continue
            return None

        self._found = self._found or waiting.eventually(find)
        return self._found
