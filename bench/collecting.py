"""`addons`, with a full garbage collection at each SIGUSR1."""

import gc
import runpy
import signal

signal.signal(signal.SIGUSR1, lambda *_: print("collected", gc.collect(), flush=True))
runpy.run_module("addons", run_name="__main__")
