"""Runs the `addons` command as a user would."""

import os
import subprocess
import sys
import sysconfig
import tempfile

from tests.support import forking

COMMAND = (sys.executable, "-m", "addons")


def environment(extra=None):
    """Ours, without any way into a cluster of the developer's."""
    inherited = {key: value for key, value in os.environ.items() if not key.startswith("KUBERNETES_")}
    return inherited | {"KUBECONFIG": os.devnull} | {key: str(value) for key, value in (extra or {}).items()}


def search_path(*folders):
    """A PATH on which our installed scripts come first."""
    return os.pathsep.join([sysconfig.get_path("scripts"), *map(str, folders), os.environ["PATH"]])


def may_fork(env):
    """A library may read the environment as it is imported, and a test may name an installed command."""
    return not env and COMMAND[0] == sys.executable


def addons(*args, stdin="", env=None, cwd=None, timeout=120):
    """The finished process, with `returncode`, and `stdout` and `stderr` as text. `stdin` may be bytes."""
    words = list(map(str, args))
    if stdin or not may_fork(env):
        given = stdin if isinstance(stdin, bytes) else stdin.encode()
        options = {"env": environment(env), "cwd": cwd, "timeout": timeout}
        done = subprocess.run([*COMMAND, *words], input=given, capture_output=True, **options)
    else:
        done = _forked(words, cwd, timeout)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback (most recent call last)" not in done.stderr, done.stderr
    return done


def _forked(words, cwd, timeout):
    with tempfile.NamedTemporaryFile() as stdout, tempfile.NamedTemporaryFile() as stderr:
        process = forking.Forked(words, environment(), stdout.name, stderr.name, cwd)
        try:
            return subprocess.CompletedProcess(words, process.wait(timeout), stdout.read(), stderr.read())
        finally:
            process.kill()
