"""Reads CAs and proxy settings out of the Secrets and ConfigMaps that an object refers to."""

import abc
import datetime
import hashlib

from addons.api import wire
from addons.api.errors import Unrenderable
from addons.api.wire import Reason
from addons.core import content, objects, problems, spelling
from addons.core.content import Content
from addons.core.objects import CONFIG_MAP, SECRET, Identity, Key, Object
from addons.core.problems import FieldPath, Finding, Problem
from addons.core.reader import Reader
from addons.core.views import View
from addons.manifests import templates
from addons.sources import certificates, faults, proxies
from addons.sources.certificates import Bundle, Certificate


def _packed(obj: Object) -> Object:
    return objects.trim(obj, "labels") | objects.pick(obj, ["type"]) | {"data": entries(obj)}


SECRETS = View(SECRET, metadata_only=True, lazy=True, pack=_packed)
CONFIG_MAPS = View(CONFIG_MAP, metadata_only=True, lazy=True, pack=_packed)
PROXY_KEYS = (wire.HTTP_PROXY, wire.HTTPS_PROXY, wire.NO_PROXY)
# How each value that SOPS encrypted begins.
ENCRYPTED = "ENC["

# No name under .invalid ever resolves.
STUB_HOST = "stub.invalid"
# How the stub of an expression begins.
STUB_LEAD = "STUB: "


class Stubbing(Reader):
    """A reader under which references to what is absent or encrypted give placeholders. `run` has none."""

    @abc.abstractmethod
    def is_absent(self, target: Identity) -> bool:
        """False for an object that was given, but is invalid."""


class Stubbed(Finding):
    """Among the warnings, it tells of a placeholder."""


class _Stubbable(dict[str, object]):
    """An object from a `Stubbing` reader. It is a type so that no stored object can claim to be one."""


class _Absent(_Stubbable):
    pass


class Reference:
    """One field that leads to a value. Errors and warnings are laid at its door."""

    def __init__(self, obj: Object, path: FieldPath, warnings: list[Finding]) -> None:
        self.obj = obj
        self.path = path
        self._warnings = warnings

    def warn(self, cause: str) -> None:
        finding = problems.finding(self.obj, self.path, cause)
        if finding not in self._warnings:
            self._warnings.append(finding)

    def follow(self, reader: Reader, view: View, key: Key) -> Object:
        kind = view.kind.name
        if not objects.is_object_name(key.name):
            raise Unrenderable(self.obj, self.path, f"{key.name!r} cannot be the name of a {kind}")
        target = reader.body(view, key)
        if isinstance(reader, Stubbing):
            if target is not None:
                return _Stubbable(target)
            if reader.is_absent((kind, key)):
                return _Absent(objects.new(view.kind, key))
        if target is None:
            cause = f"{kind} {key} does not exist"
            raise Unrenderable(self.obj, self.path, cause, Reason.MISSING_REFERENCE, missing=(kind, key))
        return target

    def cas_at(self, target: Object, key: str) -> Bundle:
        data = _entry(target, key)
        if key and (stub := self._stub(target, key)):
            # The flaw keeps it from being judged as a certificate.
            text = f"STUB, NOT A CERTIFICATE: {stub}\n"
            never = datetime.datetime.max.replace(tzinfo=datetime.UTC)
            return Bundle((Certificate(stub, never, "", text, "a stub"),), ())
        if data is None:
            cause = f"{objects.title(target)} has no key {key!r}"
            raise Unrenderable(self.obj, self.path, cause, Reason.MISSING_REFERENCE)
        return self.cas_in(data, f"key {key!r} of {objects.title(target)} ")

    def _stub(self, target: Object, key: str) -> str | None:
        """What a placeholder stands for, if one is due."""
        if not isinstance(target, _Stubbable):
            return None
        data, title = _entry(target, key), objects.title(target)
        missing, stub = None, f"{target['kind']}/{objects.key(target)}/{key}"
        if isinstance(target, _Absent):
            missing, cause = objects.identity(target), f"{title} does not exist"
        elif data is None:
            cause = f"{title} has no key {key!r}"
        elif data.text.startswith(ENCRYPTED):
            cause = f"{title} is encrypted with SOPS"
            # So that a change to the encrypted value changes the output too.
            stub += f"/sops-{data.digest[:8]}"
        else:
            return None
        finding = Stubbed(self.obj, Problem(self.path, f"is stubbed, because {cause}"), missing)
        if finding not in self._warnings:
            self._warnings.append(finding)
        return stub

    def cas_in(self, data: Content, holder: str = "") -> Bundle:
        bundle = certificates.extract(data)
        if not bundle.certificates:
            unfilled = filter(None, [templates.unfilled(data.text) if holder else None])
            cause = faults.listed([f"{holder}holds no PEM certificate", *bundle.faults, *unfilled])
            raise Unrenderable(self.obj, self.path, cause)
        if bundle.faults:
            self.warn(f"{holder}is not copied whole: {faults.listed(bundle.faults)}")
        if flaws := [f"{each.subject}, as {each.flaw}" for each in bundle.flawed]:
            self.warn(f"{holder}holds what Go will not read: {faults.listed(flaws)}")
        return bundle

    def proxy_setting(self, secret: Object, name: str) -> str:
        if isinstance(secret, _Absent):
            return _proxy_stub(name, self._stub(secret, name))
        self._check_keys(secret)
        # `kubectl create secret --from-file` keeps a file's BOM and its last line break.
        texts = {
            key: bytes(_entry(secret, key) or b"").decode("utf-8-sig", errors="replace").strip()
            for key in secret.get("data") or ()
            if spelling.plain(key) == spelling.plain(name)
        }
        if not texts:
            return ""
        # Our own spelling wins. After it, as in Go, one that is not empty, and then upper case.
        key = min(texts, key=lambda each: (each != name, not texts[each], each))
        text, holder = texts[key], f"key {key!r} of {objects.title(secret)}"
        if stub := self._stub(secret, key):
            return _proxy_stub(name, stub)
        for other in sorted(texts):
            if texts[other] != text:
                self.warn(f"{holder} is used, and its key {other!r} disagrees; remove one")
        if text and (cause := _why_not_copied(name, text)):
            raise Unrenderable(self.obj, self.path, f"{holder} {cause}")
        return "".join(text.splitlines())

    def _check_keys(self, secret: Object) -> None:
        keys, title = sorted(secret.get("data") or ()), objects.title(secret)
        read = [key for key in keys if spelling.plain(key) in map(spelling.plain, PROXY_KEYS)]
        if not read:
            self.warn(f"{title} has none of the keys {', '.join(PROXY_KEYS)}")
        for key in keys:
            if key not in read and (hint := spelling.misspelt(key, PROXY_KEYS)):
                self.warn(f"key {key!r} of {title} is not read{hint}")


def _proxy_stub(name: str, stub: str | None) -> str:
    if name != wire.NO_PROXY:
        return f"http://{STUB_HOST}/{stub}"
    # A list of hosts has no room for a path.
    return f"{hashlib.sha256(str(stub).encode()).hexdigest()[:8]}.{STUB_HOST}"


def _why_not_copied(name: str, text: str) -> str | None:
    if name != wire.NO_PROXY:
        usable = proxies.may_copy_proxy(text)
        cause = proxies.proxy_fault(text) or "is not a URL, and may be a token; put http:// before a host"
    else:
        number = proxies.uncopyable_exception(text)
        usable, cause = number is None, f"is not a list of hosts, separated by commas; see entry {number}"
    if usable:
        return None
    if text.startswith(ENCRYPTED):
        return "is text that SOPS encrypted; decrypt it with `sops -d`"
    if unfilled := templates.unfilled(text):
        return f"{cause}; {unfilled}"
    return faults.NOT_UTF8 if faults.is_garbled(text) else cause


def entries(obj: Object) -> dict[str, Content]:
    keys = (*(obj.get("data") or ()), *(obj.get("binaryData") or ()))
    return {key: held for key in keys if (held := _entry(obj, key)) is not None}


def _entry(obj: Object, key: str) -> Content | None:
    plain = objects.dig(obj, "data", key)
    if CONFIG_MAP.describes(obj) and isinstance(plain, str):
        return content.of_text(plain)
    held = objects.dig(obj, "binaryData", key) if plain is None else plain
    return None if held is None else content.held(held)
