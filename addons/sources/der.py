"""Reads DER one element at a time, as strictly as Go's cryptobyte does."""

import functools

BOOLEAN, INTEGER, BITS, OCTETS, OID, SEQUENCE, SET = 0x01, 0x02, 0x03, 0x04, 0x06, 0x30, 0x31


class Malformed(ValueError):
    def __init__(self, cause: str = "its content is not a well-formed certificate") -> None:
        super().__init__(cause)


class Elements:
    """True while some are left."""

    def __init__(self, data: bytes) -> None:
        self.rest = data

    def __bool__(self) -> bool:
        return bool(self.rest)

    def next_is(self, tag: int) -> bool:
        return bool(self.rest) and self.rest[0] == tag

    def any(self) -> tuple[int, bytes]:
        data = self.rest
        if len(data) < 2 or data[0] & 0x1F == 0x1F:
            raise Malformed
        start, length = 2, data[1]
        if length & 0x80:
            start += length & 0x7F
            length = int.from_bytes(data[2:start])
            if length < 0x80 or data[2] == 0:
                raise Malformed
        if start + length > len(data):
            raise Malformed
        self.rest = data[start + length :]
        return data[0], data[start : start + length]

    def take(self, tag: int) -> bytes:
        if not self.next_is(tag):
            raise Malformed
        return self.any()[1]

    def enter(self, tag: int = SEQUENCE) -> "Elements":
        return Elements(self.take(tag))

    def optional(self, tag: int) -> "Elements":
        return self.enter(tag) if self.next_is(tag) else Elements(b"")

    def flag(self) -> bool:
        """A boolean that is false when absent."""
        value = self.take(BOOLEAN) if self.next_is(BOOLEAN) else b"\x00"
        if value not in (b"\x00", b"\xff"):
            raise Malformed
        return value == b"\xff"

    def integer(self, tag: int = INTEGER) -> int:
        value = self.take(tag)
        if not value or (len(value) > 1 and (value[0], value[1] >> 7) in ((0, 0), (0xFF, 1))):
            raise Malformed
        return int.from_bytes(value, signed=True)

    def bits(self) -> bytes:
        value = self.take(BITS)
        if not value or value[0] > 7 or (value[0] and (len(value) == 1 or value[-1] % (1 << value[0]))):
            raise Malformed
        return (int.from_bytes(value[1:]) >> value[0]).to_bytes(len(value) - 1)

    def oid(self, max_bits: int = 31) -> str:
        return _dotted(self.take(OID), max_bits)


@functools.lru_cache(maxsize=128)
def _dotted(value: bytes, max_bits: int) -> str:
    arcs, arc = [], 0
    for byte in value:
        if (arc, byte) == (0, 0x80) or arc >> (max_bits - 7):
            raise Malformed
        arc = arc << 7 | byte & 0x7F
        if byte < 0x80:
            arcs.append(arc)
            arc = 0
    if not value or arc:
        raise Malformed
    first = min(arcs[0] // 40, 2)
    return ".".join(map(str, [first, arcs[0] - 40 * first, *arcs[1:]]))
