"""What a process has used, asked of the kernel, so that measuring costs the process nothing."""

import pathlib
import re
import sys
import time


def cpu_seconds(process):
    if sys.platform == "linux":
        # The id that clock_getcpuclockid(3) gives. /proc counts in steps of 10 ms, more than a small change.
        return time.clock_gettime(~process.pid << 3 | 2)
    times = process.cpu_times()
    return times.user + times.system


def peak_mb(process):
    """VmHWM. Only Linux has it, so elsewhere the present size stands in."""
    status = pathlib.Path(f"/proc/{process.pid}/status")
    if not status.exists():
        return process.memory_info().rss / 1e6
    return int(re.search(r"VmHWM:\s*(\d+) kB", status.read_text())[1]) * 1024 / 1e6


def heap_mb(process):
    """What is resident, less mapped files: the kernel takes idle ones back, which would hide a leak."""
    memory = process.memory_info()
    return (memory.rss - (memory.shared if sys.platform == "linux" else 0)) / 1e6
