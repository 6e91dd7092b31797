"""What kapp-controller could not use in a setting's value. These are warnings, and change no byte."""

import bisect
import datetime
from collections.abc import Iterable, Iterator, Sequence

from addons.api import wire
from addons.core.problems import NAMED
from addons.sources import certificates, proxies
from addons.sources.certificates import Bundle, Certificate

NOT_UTF8 = "has bytes that are not UTF-8; save it as UTF-8"
_EXPIRY_NOTICE = datetime.timedelta(days=30)
# An expiry is still news for this long, even while other CAs are valid.
_EXPIRY_GRACE = datetime.timedelta(days=7)


def of(name: str, value: str | bytes) -> Iterator[str]:
    text = value.decode(errors="replace") if isinstance(value, bytes) else value
    if is_garbled(text):
        yield NOT_UTF8
    if name in (wire.HTTP_PROXY, wire.HTTPS_PROXY) and (fault := proxies.proxy_fault(text)):
        yield f"{name} {fault}"
    if name == wire.NO_PROXY and (found := proxies.exception_faults(text)):
        yield f"{name} {listed(found)}"


def of_pem(value: str | bytes) -> Iterator[str]:
    bundle = certificates.parse(value)
    if not bundle.certificates:
        yield listed(["holds no PEM certificate that Go can read", *bundle.faults])
    elif bundle.faults:
        yield listed(bundle.faults)


def listed(faults: Sequence[str]) -> str:
    more = len(faults) - NAMED
    return "; ".join(faults[:NAMED]) + (f"; and {more} more" if more > 0 else "")


def is_garbled(text: str) -> bool:
    """kubectl, the API server and our own reader each put this character in place of such bytes."""
    return "\N{REPLACEMENT CHARACTER}" in text


def first_expiry(bundles: Iterable[Bundle], now: datetime.datetime) -> datetime.datetime | None:
    """Of those that matter. Nobody misses the long-expired roots that a system bundle keeps."""
    lists = [each.expiries for each in bundles if each.expiries]
    since = min(now, max((each[-1] for each in lists), default=now)) - _EXPIRY_GRACE
    return min((each[bisect.bisect_left(each, since)] for each in lists if each[-1] >= since), default=None)


def expiring(
    bundle: Bundle, first: datetime.datetime | None, now: datetime.datetime
) -> Iterator[tuple[Certificate, str]]:
    """`first` is the `first_expiry` of all that is trusted with it."""
    soon = now + _EXPIRY_NOTICE
    if not first or first > soon:
        return
    for each in bundle.certificates:
        if first <= each.expiry <= soon and not each.flaw:
            tense = "expired" if each.expiry <= now else "expires"
            yield each, f"the certificate {each.subject} {tense} on {each.expiry:%Y-%m-%d}"
