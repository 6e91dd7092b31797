"""Loopback ports for programs that must be told one in advance."""

import random
import socket

from addons.core.problems import UserError

HOST = "127.0.0.1"

# Below the range of outgoing connections, one of which could take a port while its server restarts.
_CANDIDATES = range(20000, 32768)
_handed_out: set[int] = set()


def free_port() -> int:
    """A port that is free now, and that this process has not been given before."""
    for port in random.SystemRandom().sample(_CANDIDATES, 200):
        if port in _handed_out:
            continue
        with socket.socket() as probe:
            try:
                probe.bind((HOST, port))
            except OSError:
                continue
        _handed_out.add(port)
        return port
    raise UserError(f"found no free port on {HOST} from {_CANDIDATES[0]} to {_CANDIDATES[-1]}")
