"""Our own kinds: their names on the wire, and their specs as types."""
