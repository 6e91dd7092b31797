"""Doubles as Go writes them, with the fewest digits that read back the same."""

import decimal
import math


def general(number: float) -> str:
    """Go's `%g`, which has an exponent from a million up."""
    if not math.isfinite(number):
        return "NaN" if math.isnan(number) else "+Inf" if number > 0 else "-Inf"
    exact = _digits(number)
    if -4 <= exact.adjusted() < 6:
        return f"{exact:f}"
    return f"{exact.scaleb(-exact.adjusted()):f}e{exact.adjusted():+03d}"


def positional(number: float) -> str:
    """A finite one, without an exponent."""
    return f"{_digits(number):f}"


def _digits(number: float) -> decimal.Decimal:
    return decimal.Decimal(repr(number)).normalize()
