"""Files in, kubectl's apply, and the simulator: what `run` would do, without doing it."""
