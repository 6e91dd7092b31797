"""What a process has used, asked of the kernel, so that measuring costs the process nothing."""

import pathlib
import re


def cpu_seconds(process):
    times = process.cpu_times()
    return times.user + times.system


def peak_mb(process):
    """VmHWM. Only Linux has it, so elsewhere the present size stands in."""
    status = pathlib.Path(f"/proc/{process.pid}/status")
    if not status.exists():
        return process.memory_info().rss / 1e6
    return int(re.search(r"VmHWM:\s*(\d+) kB", status.read_text())[1]) * 1024 / 1e6
