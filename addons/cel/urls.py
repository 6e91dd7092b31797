"""`url`, as in Kubernetes' CEL library, which has Go's rules. `urlsplit` takes almost any text for a URL."""

import re
import urllib.parse
from typing import NamedTuple

from addons.cel.meter import Meter
from addons.cel.overloads import define, simple, succeeds
from addons.cel.values import Error, Url

_STEPS_PER_URL, _STEPS_PER_PARAMETER = 15, 5
# Escaping goes byte by byte.
_READINGS = 32

_SAFE = r"-A-Za-z0-9._~!$&'()*+,;="
_HOST = rf'(?:[{_SAFE}<>"\x80-\U0010ffff]|%25|%[89A-Fa-f][0-9A-Fa-f])'
_URL = re.compile(
    rf"""(?:(?P<scheme>[A-Za-z][-+.A-Za-z0-9]*+):|(?=/))
    (?: (?:(?<=:)//|//(?!/))
        (?:(?P<user>(?:[{_SAFE}:%]*+@)++))?+
        (?P<host>(?:\[(?P<literal>(?:{_HOST}|:)*+)\]|(?P<name>{_HOST}*+))(?::(?P<port>[0-9]*+))?+)
        (?=[/?]|\Z)
      | (?!//)|(?<!:) (?=///)
    )
    (?:(?P<path>/[^?\#]*+)|[^?\#]*+)
    (?:\?(?P<query>[^\#]*+))?+
    (?:\#(?P<fragment>.*+))?+""",
    re.VERBOSE,
)
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_BAD_ESCAPE = re.compile(r"%(?![0-9A-Fa-f]{2})")
_ESCAPED_PATH = re.compile(rf"[{_SAFE}:@/%\[\]]*+")


class _Parts(NamedTuple):
    scheme: str
    host: str
    hostname: str
    port: str
    path: str
    query: str


@define("url", str)
def _url(meter: Meter, text: str) -> Url:
    meter.spend(_STEPS_PER_URL, len(text) * _READINGS)
    found = None if _CONTROL.search(text) else _URL.fullmatch(text)
    part = found.groupdict("") if found else {}
    if not found or any(_BAD_ESCAPE.search(part[each]) for each in ("user", "path", "fragment")):
        raise Error("text is neither an absolute URL nor an absolute path")
    scheme, path = part["scheme"].lower(), part["path"]
    if not _ESCAPED_PATH.fullmatch(path):
        path = urllib.parse.quote(urllib.parse.unquote_to_bytes(path), safe="$&+,/:;=@")
    host, hostname = map(urllib.parse.unquote, (part["host"], part["literal"] or part["name"]))
    start, end = found.span("path") if path else (len(text), len(text))
    canonical = scheme + text[len(scheme) : start] + path + text[end:]
    return Url(canonical, _Parts(scheme, host, hostname, part["port"], path, part["query"]))


@define(".getQuery", Url)
def _query(meter: Meter, url: Url) -> dict[str, list[str]]:
    query = url.parts.query
    meter.spend((query.count("&") + 1) * _STEPS_PER_PARAMETER, len(query) * _READINGS)
    found: dict[str, list[str]] = {}
    for pair in query.split("&"):
        # Go drops what it cannot read.
        if pair and ";" not in pair and not _BAD_ESCAPE.search(pair):
            key, _, value = map(urllib.parse.unquote_plus, pair.partition("="))
            found.setdefault(key, []).append(value)
    return found


define("isURL", str)(succeeds(_url))
simple(".getScheme", lambda url: url.parts.scheme, Url)
simple(".getHost", lambda url: url.parts.host, Url)
simple(".getHostname", lambda url: url.parts.hostname, Url)
simple(".getPort", lambda url: url.parts.port, Url)
simple(".getEscapedPath", lambda url: url.parts.path, Url)
