"""Assertions about a system that gets there in its own time."""

import time

from addons.sandbox.api import ApiError

_INTERVAL, _LONGEST_INTERVAL = 0.05, 0.3


def eventually(probe, timeout=30):
    """Call `probe` until it returns something true, and return that.

    A failed assertion, a missing key and a 404 all mean "not yet". So does None: end a probe made of
    assertions with `return True`.
    """
    __tracebackhide__ = True
    deadline, interval = time.monotonic() + timeout, _INTERVAL
    while True:
        cause = None
        try:
            if result := probe():
                return result
        except (AssertionError, LookupError, ApiError) as error:
            if isinstance(error, ApiError) and error.code != 404:
                raise
            cause = error
        if time.monotonic() > deadline:
            last = f"raised {cause!r}" if cause else f"returned {result!r}"
            raise AssertionError(f"not true after {timeout:g} s; the probe last {last}") from cause
        time.sleep(interval)
        # Asking takes the cores from what is awaited.
        interval = min(interval * 1.3, _LONGEST_INTERVAL)


def consistently(probe, duration=1.0):
    """Require `probe` to return something true for the whole of `duration` seconds."""
    __tracebackhide__ = True
    start = time.monotonic()
    while True:
        elapsed = time.monotonic() - start
        result = probe()
        assert result, f"stopped being true after {elapsed:.2f} s; the probe returned {result!r}"
        if elapsed >= duration:
            return result
        time.sleep(_INTERVAL)
