"""Reads kubeconfigs as kubectl does, and refuses by name what we would not honour."""

import collections
import dataclasses
import pathlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import yarl

from addons.api import schema
from addons.core.objects import Object
from addons.core.problems import Problem, UserError
from addons.manifests import documents


def _record(fields: Object, *required: str) -> Object:
    return {"type": "object", "properties": fields, "required": required}


def _list_of(item: Object) -> Object:
    return {"type": "array", "items": item}


_TEXT, _FLAG = {"type": "string"}, {"type": "boolean"}
_HEADER = _TEXT | {"pattern": r"^[^\x00-\x1f\x7f]*$"}
_ANY_MAP = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
_EXEC = {
    "apiVersion": _TEXT | {"enum": [f"client.authentication.k8s.io/{each}" for each in ("v1", "v1beta1")]},
    "command": _TEXT,
    "args": _list_of(_TEXT),
    "env": _list_of(_record({"name": _TEXT, "value": _TEXT}, "name")),
    "installHint": _TEXT,
    "interactiveMode": _TEXT | {"enum": ["Never", "IfAvailable", "Always"]},
    "provideClusterInfo": _FLAG,
}
_OIDC = {"name": _TEXT | {"enum": ["oidc"]}, "config": _ANY_MAP | _record({"id-token": _HEADER}, "id-token")}
# A field that is not here is refused: to a later kubectl it may say who we are, or whom we trust.
_FIELDS: dict[str, Object] = {
    "cluster": {
        **dict.fromkeys(("server", "tls-server-name", "proxy-url"), _TEXT),
        **dict.fromkeys(("certificate-authority", "certificate-authority-data"), _TEXT),
        **dict.fromkeys(("insecure-skip-tls-verify", "disable-compression"), _FLAG),
        "extensions": _list_of(_ANY_MAP),
    },
    "user": {
        **dict.fromkeys(("client-certificate", "client-certificate-data"), _TEXT),
        **dict.fromkeys(("client-key", "client-key-data"), _TEXT),
        **dict.fromkeys(("token", "tokenFile", "username", "password"), _TEXT),
        **dict.fromkeys(("as", "as-uid"), _HEADER),
        "as-groups": _list_of(_HEADER),
        "as-user-extra": {"type": "object", "additionalProperties": _list_of(_HEADER)},
        "exec": _record(_EXEC, "apiVersion", "command"),
        "auth-provider": _record(_OIDC, "name", "config"),
        "extensions": _list_of(_ANY_MAP),
    },
}
_FILES = ("certificate-authority", "client-certificate", "client-key", "tokenFile")
_RIVALS = (
    ("certificate-authority", "certificate-authority-data"),
    ("certificate-authority", "insecure-skip-tls-verify"),
    ("certificate-authority-data", "insecure-skip-tls-verify"),
    ("client-certificate", "client-certificate-data"),
    ("client-key", "client-key-data"),
    ("token", "username"),
    ("tokenFile", "username"),
    ("exec", "auth-provider"),
)
_NEEDS = {"as-uid": "as", "as-groups": "as", "as-user-extra": "as", "password": "username"}
# All that an untrusted kubeconfig may hold.
_INLINE = {
    "cluster": (
        "server",
        "tls-server-name",
        "certificate-authority-data",
        "disable-compression",
        "extensions",
    ),
    "user": ("token", "client-certificate-data", "client-key-data", "extensions"),
}
_UNTRUSTED_BYTES = 64 * 2**10


class Unsafe(ValueError):
    """Unlike other faults, it quotes nothing from the kubeconfig."""


@dataclasses.dataclass(frozen=True, repr=False)
class Context:
    """Checked, with no empty fields and no relative paths."""

    cluster: Object
    user: Object
    namespace: str


def read(paths: list[pathlib.Path], current: str | None) -> Context:
    """Of several files, the first to set something wins. A fault is a ValueError that names it."""
    return _context(((path, path.read_bytes()) for path in paths), current, _checked)


def read_untrusted(data: bytes) -> Context:
    """One that may make us run, read and send nothing of our own."""
    if len(data) > _UNTRUSTED_BYTES:
        raise Unsafe(f"it is larger than {_UNTRUSTED_BYTES >> 10} KiB")
    try:
        context = _context([(pathlib.Path(), data)], None, _checked_inline)
    except UserError:
        raise Unsafe("it is not YAML") from None
    server = yarl.URL(context.cluster["server"])
    if server.scheme != "https" or server.query_string or server.fragment:
        raise Unsafe("its server must be an https:// URL with no query")
    return context


def _context(
    files: Iterable[tuple[pathlib.Path, bytes]],
    current: str | None,
    check: Callable[[str, str, Object, pathlib.Path], Object],
) -> Context:
    named: dict[str, dict[str, tuple[Any, pathlib.Path]]] = {"cluster": {}, "context": {}, "user": {}}
    for path, data in files:
        found, faults = documents.parse(data, str(path))
        if faults:
            raise UserError(f"cannot read the kubeconfig {faults[0]}")
        file = found[0].value if found else {}
        current = current or file.get("current-context")
        for section, entries in named.items():
            listed = file.get(f"{section}s") or ()
            uses = collections.Counter(entry["name"] for entry in listed)
            for entry in listed:
                if uses[entry["name"]] > 1:
                    raise ValueError(f"it has more than one {section} {entry['name']}")
                entries.setdefault(entry["name"], (entry.get(section) or {}, path.absolute().parent))
    if not current:
        raise ValueError("it has no current-context, and --context is not given")
    if current not in named["context"]:
        raise ValueError(f"it has no context {current}")
    context, _ = named["context"][current]

    def chosen(section: str) -> Object | None:
        entry = named[section].get(context.get(section))
        return check(section, context[section], *entry) if entry else None

    cluster, user = chosen("cluster"), chosen("user")
    if not cluster or "server" not in cluster:
        raise ValueError(f"the context {current} has no cluster with a server")
    if not cluster["server"].startswith(("https://", "http://")):
        raise ValueError(f"the server of the context {current} must start with https://")
    if "@" in yarl.URL(cluster["server"]).raw_authority:
        raise ValueError(f"the server of the context {current} must not hold a user or a password")
    if cluster["server"].startswith("https://") and user is None:
        raise ValueError(f"the context {current} has no user")
    return Context(cluster, user or {}, str(context.get("namespace") or ""))


def _checked(section: str, name: str, written: Object, folder: pathlib.Path) -> Object:
    shape = _record(_FIELDS[section])
    # To Go, an empty field is an absent one.
    entry: Object = schema.with_defaults({key: value for key, value in written.items() if value}, shape)
    if problems := schema.validate(entry, shape) or list(_conflicts(entry)):
        raise ValueError(f"{section} {name}: {problems[0]}")
    entry |= {field: str(folder / entry[field]) for field in _FILES if field in entry}
    if "exec" in entry and "/" in entry["exec"]["command"]:
        entry["exec"]["command"] = str(folder / entry["exec"]["command"])
    return entry


def _checked_inline(section: str, name: str, written: Object, folder: pathlib.Path) -> Object:
    for field, value in written.items():
        if value and field not in _INLINE[section]:
            # A slip in the YAML can make a key of a credential.
            raise Unsafe(f"its {section} has {field if field in _FIELDS[section] else 'an unknown field'}")
    return _checked(section, name, written, folder)


def _conflicts(entry: Object) -> Iterator[Problem]:
    for field, rival in _RIVALS:
        if field in entry and rival in entry:
            yield Problem((), f"{field} cannot go with {rival}")
    for field, needed in _NEEDS.items():
        if field in entry and needed not in entry:
            yield Problem((), f"{field} needs the field `{needed}`")
