"""`addons` as a process that is forked with its imports done, which are most of what a short one costs."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading

_CONTEXT = multiprocessing.get_context("forkserver")
_COMMANDS = ("run", "render", "diff", "status", "explain", "rollout")
_CONTEXT.set_forkserver_preload(
    [
        "pytest",
        __name__,
        "addons.runtime.process",
        "addons.runtime.snapshot_loader",
        *(f"addons.cli.{each}" for each in ("main", *_COMMANDS)),
    ]
)


class Forked:
    """As much of `subprocess.Popen` as the tests use. Its output is appended to two files."""

    def __init__(self, arguments, env, stdout, stderr, cwd=None):
        self._process = _CONTEXT.Process(target=_main, args=(arguments, env, (stdout, stderr), cwd))
        self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    returncode = property(poll)

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.returncode is None:
            raise subprocess.TimeoutExpired("addons", timeout)
        return self.returncode

    def send_signal(self, number):
        if self.returncode is None:
            os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)
        return self.wait()


def _main(arguments, env, outputs, cwd):
    from addons.cli import main

    def die_with_the_tests():
        multiprocessing.parent_process().join()
        os._exit(1)

    threading.Thread(target=die_with_the_tests, daemon=True).start()
    for descriptor, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT), descriptor)
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd or ".")
    sys.argv = ["addons", *arguments]
    sys.exit(main.script())
