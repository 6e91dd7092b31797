"""Runs the `addons` command as a user would."""

import os
import subprocess
import sys
import sysconfig

COMMAND = (sys.executable, "-m", "addons")


def environment(extra=None):
    """Ours, without any way into a cluster of the developer's."""
    inherited = {key: value for key, value in os.environ.items() if not key.startswith("KUBERNETES_")}
    return inherited | {"KUBECONFIG": os.devnull} | {key: str(value) for key, value in (extra or {}).items()}


def search_path(*folders):
    """A PATH on which our installed scripts come first."""
    return os.pathsep.join([sysconfig.get_path("scripts"), *map(str, folders), os.environ["PATH"]])


def addons(*args, stdin="", env=None, cwd=None, timeout=120):
    """The finished process, with `returncode`, and `stdout` and `stderr` as text. `stdin` may be bytes."""
    done = subprocess.run(
        [*COMMAND, *map(str, args)],
        input=stdin if isinstance(stdin, bytes) else stdin.encode(),
        capture_output=True,
        env=environment(env),
        cwd=cwd,
        timeout=timeout,
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback (most recent call last)" not in done.stderr, done.stderr
    return done
