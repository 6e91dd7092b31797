"""Times the pauses of a controller's event loop, by how long the loop takes to answer /healthz.

It is a process of its own, so that nothing the benchmark does can hold it up. It asks only while the loop is
at work, so an idle controller pays nothing and a busy one about a hundredth of its CPU time.
For each probe it prints the time, the pause, and the controller's CPU time in that pause.
"""

import contextlib
import pathlib
import select
import socket
import sys
import time

import psutil

from bench import usage

_POLL_SECONDS = 0.01
_CPU_BETWEEN_PROBES = 0.02
_REQUEST = b"GET /healthz HTTP/1.1\r\nHost: bench\r\n\r\n"


def _is_blocked(process):
    """Whether it sleeps anywhere but in the loop's own wait. Only Linux tells."""
    with contextlib.suppress(FileNotFoundError):
        place = pathlib.Path(f"/proc/{process.pid}/wchan").read_text()
        return place != "0" and "poll" not in place
    return False


def _wait_for_answer(connection):
    """Counts only up to the last moment at which there was none, so a pause of ours adds nothing."""
    connection.sendall(_REQUEST)
    sent = unanswered = now = time.monotonic()
    while not select.select([connection], [], [], _POLL_SECONDS / 2)[0]:
        unanswered, now = now, time.monotonic()
    answer = b""
    while not answer.partition(b"\r\n\r\n")[2].endswith(b"\n"):
        if not (more := connection.recv(4096)):
            raise ConnectionResetError
        answer += more
    return unanswered - sent


def _watch(process, connection):
    answered = usage.cpu_seconds(process)
    while True:
        # The pause may have begun before the probe, so the work since the last answer counts as part of it.
        unprobed = usage.cpu_seconds(process) - answered
        if unprobed >= _CPU_BETWEEN_PROBES or _is_blocked(process):
            pause = min(unprobed, _CPU_BETWEEN_PROBES + _POLL_SECONDS) + _wait_for_answer(connection)
            before, answered = answered, usage.cpu_seconds(process)
            print(time.time(), pause, answered - before, flush=True)
        time.sleep(_POLL_SECONDS)


def main(pid, address):
    process, (host, port) = psutil.Process(int(pid)), address.split(":")
    while True:
        with contextlib.suppress(ConnectionError), socket.create_connection((host, int(port))) as connection:
            _watch(process, connection)
        time.sleep(_POLL_SECONDS)


if __name__ == "__main__":
    main(*sys.argv[1:])
