"""Proxy addresses and exceptions as Go's httpproxy reads them, and which may be copied from a Secret."""

import functools
import ipaddress
import re

_NAME = r"\w[-\w]{0,62}+(?:\.\w[-\w]{0,62}+)*+\.?"
_HOST = rf"(?:{_NAME}|\[[0-9A-Fa-f:.]++(?:%25\w++)?\])"
_ESCAPE = r"%[0-9A-Fa-f]{2}"
_PROXY = re.compile(
    r"(?P<scheme>(?i:https?|socks5h?)://)?"
    rf"(?:(?:[-A-Za-z0-9._~!$&'()*+,;=:@]|{_ESCAPE})*@)?"
    rf"(?P<host>{_HOST})(?::(?P<port>[0-9]{{1,5}})|(?(scheme):?))"
    # Go ignores what follows the host. An @ there shows that it took part of a password for the host.
    rf"(?(scheme)(?:[/?#](?:[^\x00-\x1f\x7f%@]|{_ESCAPE})*+)?|/?)"
)
_ENDS_IN_A_WORD = re.compile(r"(?:^|\.)[-a-zA-Z]{1,20}\.?$")

_EXCEPTION = re.compile(
    rf"(?:\[(?P<address>[^]]++)\](?=:)|(?:\*?\.)?(?P<name>{_NAME}))(?::(?P<port>[0-9]{{0,5}}))?"
)
_HOST_PATTERN = re.compile(rf"\*|(?:\*?\.|\*)?{_HOST}(?:\.\*)*+(?::[0-9]{{1,5}})?")
_NUMERIC = re.compile(r"[-0-9./*]++")
# Several lines, a field of YAML or JSON, a password, or a run that is too long for a word.
_LIKE_A_CREDENTIAL = re.compile(
    r"[\n-\r\x1c-\x1e\x85\u2028\u2029\x00@=]|:\s|[^0-9A-Fa-f:\[]:(?![0-9]|//|$)|[A-Za-z0-9+/_]{24}|.{254}"
)


def proxy_fault(text: str) -> str | None:
    """Why Go would ignore the address, or dial another than was meant."""
    found = _PROXY.fullmatch(text)
    if not found and text != text.strip():
        return "has a space or a line break around it, so Go cannot use it"
    if not found:
        return "is not a URL, host or host:port (in a password, write # as %23, / as %2F and so on)"
    if found["port"] and not _is_port(found["port"].lstrip("0")):
        return "has a port that is not between 1 and 65535"
    host = found["host"]
    if host.startswith("[") and not (":" in host and _is_address(host[1:-1].partition("%")[0])):
        return "has something in brackets that is not an IPv6 address"
    if host == text and not {".", ":"} & set(host):
        return "is not a URL but one word, which Go takes for a host on port 80; if it is, put http:// first"
    return None


def may_copy_proxy(text: str) -> bool:
    """With no scheme and no port, only its last label tells a host from a token."""
    found = _PROXY.fullmatch(text)
    if not found:
        return False
    host = found["host"]
    return bool(
        found["scheme"] or found["port"] or _ENDS_IN_A_WORD.search(host) or _is_address(host.strip("[]"))
    )


def exception_faults(text: str) -> list[str]:
    """One for each entry of a noProxy that can match no host."""
    faults = []
    for number, entry in _entries(text):
        if not _can_match(entry):
            quoted = "" if _LIKE_A_CREDENTIAL.search(entry) else f" ({entry!r})"
            faults.append(f"entry {number}{quoted} matches nothing in Go; {_cure(entry)}")
    return faults


def uncopyable_exception(text: str) -> int | None:
    """The number of the first entry that may be a credential rather than a mistyped host."""
    odd = [(number, entry) for number, entry in _entries(text) if not _is_like_a_host(entry)]
    among_hosts = odd and any(_is_like_a_host(word) for word in re.findall(r"[^,;|\s\"']+", text))
    for number, entry in odd:
        if _LIKE_A_CREDENTIAL.search(entry) or not (among_hosts or _NUMERIC.fullmatch(entry)):
            return number
    return None


def _entries(text: str) -> list[tuple[int, str]]:
    return [(number, entry.strip()) for number, entry in enumerate(text.split(","), 1) if entry.strip()]


def _is_like_a_host(entry: str) -> bool:
    return bool(_HOST_PATTERN.fullmatch(entry)) or _is_network(entry)


def _can_match(entry: str) -> bool:
    address, slash, prefix = entry.partition("/")
    if slash:
        return prefix.isdigit() and _is_address(address) and _is_network(entry)
    found = _EXCEPTION.fullmatch(entry)
    if not found:
        return entry == "*" or _is_address(entry)
    if found["port"] and not _is_port(found["port"]):
        return False
    if found["address"]:
        return _is_address(found["address"])
    # An address is never compared as a name, so a part of one matches nothing.
    return not found["name"].rstrip(".").rpartition(".")[2].isdigit() or _is_address(entry.partition(":")[0])


def _cure(entry: str) -> str:
    if re.search(r"[;|\s]", entry):
        return "separate entries with commas"
    if _NUMERIC.fullmatch(entry):
        return "write a whole address, or a range such as 10.0.0.0/8"
    return "write a host, a .domain, an address or a range"


def _is_port(text: str) -> bool:
    return text[:1] not in ("", "0") and int(text) < 2**16


def _is_address(text: str) -> bool:
    return "%" not in text and "/" not in text and _is_network(text)


def _is_network(text: str) -> bool:
    return len(text) < 100 and _parses_as_network(text)


@functools.lru_cache(maxsize=1024)
def _parses_as_network(text: str) -> bool:
    try:
        ipaddress.ip_network(text, strict=False)
    except ValueError:
        return False
    return True
