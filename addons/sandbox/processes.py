"""Child processes that cannot outlive us, however we end."""

import contextlib
import os
import pathlib
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Self

from addons.core.problems import UserError

# Only we hold the far end of the child's stdin, so `read` returns when we die, even by SIGKILL, and the
# subshell then kills the child's process group. `exec` gives the program the pid that we know.
_TETHER = 'exec 3<&0 </dev/null; (read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 & exec "$@" 3<&-'
_POLL_SECONDS = 0.025
_TAIL_LINES = 15


class ExitedError(UserError):
    """A child ended while it was still needed."""


class Child:
    """A program in a process group of its own. Its output is appended to `log`, or else shares ours."""

    def __init__(
        self,
        command: Sequence[str | pathlib.Path],
        log: pathlib.Path | None = None,
        *,
        name: str = "",
        env: Mapping[str, str] | None = None,
    ) -> None:
        self.name = name or pathlib.Path(command[0]).name
        self.log = log
        with log.open("ab") if log else contextlib.nullcontext() as output:
            self._log_start = output.tell() if output else 0
            self._process = subprocess.Popen(
                ["/bin/sh", "-c", _TETHER, self.name, *command],
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                env=env,
                start_new_session=True,
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    def output(self) -> str:
        return self.log.read_bytes()[self._log_start :].decode(errors="replace") if self.log else ""

    def check(self) -> None:
        """Raise, with the end of the log, if the program has ended."""
        if not self.running:
            raise ExitedError(self._with_tail(f"{self.name} exited with status {self._process.returncode}"))

    def wait_until(self, ready: Callable[[], bool], timeout: float = 90) -> None:
        deadline = time.monotonic() + timeout
        while not ready():
            self.check()
            if time.monotonic() > deadline:
                raise UserError(self._with_tail(f"{self.name} was not ready after {timeout:g} s"))
            time.sleep(_POLL_SECONDS)

    def send_signal(self, number: int) -> None:
        self._process.send_signal(number)

    def wait(self, timeout: float | None = None) -> int:
        return self._process.wait(timeout)

    def stop(self, grace: float = 10) -> int:
        """Send SIGTERM, kill whatever is left after `grace` seconds, and return the exit status."""
        self._process.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.wait(grace)
        return self.kill()

    def kill(self) -> int:
        """End the program and its own children now, and return its exit status."""
        tether = self._process.stdin
        if tether and not tether.closed:
            # macOS answers EPERM for a group that holds only zombies.
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, signal.SIGKILL)
            tether.close()
        return self.wait()

    def _with_tail(self, message: str) -> str:
        tail = self.output().splitlines()[-_TAIL_LINES:]
        return "\n  ".join([f"{message}. Its log ends:", *tail]) if tail else message


@contextlib.contextmanager
def unwinding_on_signals() -> Iterator[None]:
    """Turn SIGTERM and SIGHUP into SystemExit, so that temporary files go too. For the main thread."""

    def leave(number: int, _frame: object) -> None:
        raise SystemExit(128 + number)

    previous = {number: signal.signal(number, leave) for number in (signal.SIGTERM, signal.SIGHUP)}
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
