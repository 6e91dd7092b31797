"""Where the proxy and trust settings come from: the config, its references, the topology, the annotations.

Sources are read strongest first, so one that is overridden can neither fail nor cost a request.
"""

import datetime
import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from addons.api import wire
from addons.api.configs import SOURCES_PATH, CaSource, ConfigSpec, KeyRef, ProxySource, SourcesSpec
from addons.api.errors import Unrenderable
from addons.core import content, objects, problems
from addons.core.objects import Key, Object
from addons.core.problems import FieldPath, Finding
from addons.core.reader import Reader
from addons.core.views import View
from addons.manifests import templates
from addons.sources import bypass, certificates, faults, pem, providers, references, topology
from addons.sources.certificates import Bundle, Certificate
from addons.sources.references import Reference

# A CA annotation may decode to bytes that are not text, and Tanzu passes them on.
Value = str | bytes

REFERENCED = (references.SECRETS, references.CONFIG_MAPS, providers.CRDS)

_CA_PATH = (*SOURCES_PATH, SourcesSpec.ca_certs.key)
_PROXY_PATH = (*SOURCES_PATH, SourcesSpec.proxy.key, ProxySource.secret_ref.key)
_OWN_ADDRESSES_PATH = (*SOURCES_PATH, SourcesSpec.cluster_no_proxy.key)


class Source(NamedTuple):
    obj: Object
    path: FieldPath
    # The objects that the field refers to.
    via: str = ""

    def __str__(self) -> str:
        place = f"{objects.title(self.obj)} {problems.field_name(self.path)}"
        return f"{self.via}, by {place}" if self.via else place


class Setting(NamedTuple):
    value: Value
    source: Source


class Origin(NamedTuple):
    value: Any
    # Text for a place that is no object's field, such as the default.
    source: Source | str


class FailedValue(NamedTuple):
    """In place of the value of an overridden source that would have failed."""

    cause: str


class _Copied(NamedTuple):
    field: Reference
    bundle: Bundle


class Sources:
    """It notes the warnings and the CAs of what is taken from it."""

    def __init__(
        self,
        config: Object,
        cluster: Object,
        reader: Reader,
        own_path: tuple[str, ...],
        layers: Sequence[Source] = (),
    ) -> None:
        self.reader = reader
        # Where the fields of a config that lies over profiles stand in each layer, weakest first.
        self.layers = layers
        self.warnings: list[Finding] = []
        self.followed: set[str] = set()
        self.taken: dict[str, Setting] = {}
        self.ca_expiry: datetime.datetime | None = None
        self.config = config
        self._cluster = cluster
        self._own_path = own_path
        self._sources = ConfigSpec.of(config).sources
        self._copied: list[_Copied] = []
        for path, text in templates.texts(config["spec"], ("spec",)):
            if faults.is_garbled(text):
                self._at(config, path).warn(faults.NOT_UTF8)

    def first(self, name: str) -> Setting | None:
        for source, read in self._candidates(name):
            if value := read():
                self._judge(name, value, source)
                self.taken[name] = Setting(value, source)
                break
        if name == wire.NO_PROXY and (extended := self._with_own_addresses()):
            self.taken[name] = extended
        return self.taken.get(name)

    def _with_own_addresses(self) -> Setting | None:
        """Ask for the proxies first."""
        has_proxy = wire.HTTP_PROXY in self.taken or wire.HTTPS_PROXY in self.taken
        if not (has_proxy and self._sources.cluster_no_proxy):
            return None
        given = self.taken.get(wire.NO_PROXY)
        via = "the Cluster's own addresses" + (f", after {given.source}" if given else "")
        value = bypass.extended(str(given.value) if given else "", self._cluster)
        return Setting(value, Source(self.config, _OWN_ADDRESSES_PATH, via))

    def _judge(self, name: str, value: Value, source: Source) -> None:
        field = self._at(source.obj, source.path)
        if source.path == topology.PATH and name in references.PROXY_KEYS:
            field = self._at(source.obj, topology.proxy(self._cluster, name).path)
        for cause in faults.of(name, value):
            field.warn(f"{source.via}: {cause}" if source.via else cause)
        if name == wire.CA_CERTS:
            self._judge_cas(value, field)

    def _judge_cas(self, value: Value, field: Reference) -> None:
        # What was copied has been judged already, which spares a scan of each cluster's own bundle.
        for cause in () if self._copied else faults.of_pem(value):
            field.warn(cause)
        found, now = self._copied or [_Copied(field, certificates.parse(value))], self.reader.now
        self.ca_expiry = faults.first_expiry((each.bundle for each in found), now)
        first_holders: dict[Certificate, Reference] = {}
        for holder, bundle in found:
            for certificate, cause in faults.expiring(bundle, self.ca_expiry, now):
                first_holders.setdefault(certificate, holder).warn(cause)

    def origins(self, name: str) -> list[Origin]:
        """Every source that has the setting, the overridden ones too."""
        taken = self.taken.get(name)
        found = [Origin(*taken)] if taken and taken.source.path == _OWN_ADDRESSES_PATH else []
        for source, read in self._candidates(name):
            try:
                found.append(Origin(read(), source))
            except Unrenderable as error:
                found.append(Origin(FailedValue(error.finding.problem.cause), source))
        return [origin for origin in found if origin.value]

    def _candidates(self, name: str) -> Iterator[tuple[Source, Callable[[], Value]]]:
        config, cluster = self.config, self._cluster
        if own := objects.dig(config, *self._own_path, name):
            yield Source(config, (*self._own_path, name)), lambda: own
        if name == wire.CA_CERTS and self._sources.ca_certs:
            names = (f"{view.kind.name} {ref.name}" for _, view, ref in self._ca_references())
            yield (
                Source(config, _CA_PATH, " and ".join(dict.fromkeys(names))),
                lambda: self._copy(self._referenced_cas()),
            )
        if name in references.PROXY_KEYS and (secret := self._sources.proxy.secret_ref):
            read = functools.partial(self._referenced_proxy, secret.name, name)
            yield Source(config, _PROXY_PATH, f"Secret {secret.name}"), read
        if self._sources.topology:
            yield Source(cluster, topology.PATH), functools.partial(self._from_topology, name)
        annotation = wire.SETTING_ANNOTATIONS[name]
        if text := objects.annotations(cluster).get(annotation):
            path = ("metadata", "annotations", annotation)
            yield Source(cluster, path), lambda: self._decoded(path, text) if name == wire.CA_CERTS else text

    def cluster_skips_tls(self) -> bool:
        """Whether the Cluster itself asks to skip TLS, by its annotation or by topology that we read."""
        return any(source.obj is self._cluster and read() for source, read in self._candidates(wire.SKIP_TLS))

    def _decoded(self, path: FieldPath, text: str) -> bytes:
        decoded = pem.decode_base64(text)
        if decoded is None:
            raise Unrenderable(
                self._cluster, path, "is not base64; encode the PEM text, as `base64 -w0 ca.crt` does"
            )
        return decoded

    def _from_topology(self, name: str) -> str:
        if name == wire.CA_CERTS:
            return self._copy(self._topology_cas())
        if name == wire.SKIP_TLS:
            return topology.skip_tls_hosts(self._cluster)
        return ",".join(topology.proxy(self._cluster, name).texts())

    def _topology_cas(self) -> Iterator[_Copied]:
        for ca in topology.trusted_cas(self._cluster):
            field = self._at(self._cluster, ca.path)
            if isinstance(ca, topology.VariableField):
                yield _Copied(field, field.cas_in(content.of_text(ca.text())))
            else:
                yield _Copied(field, field.cas_at(self._follow(field, references.SECRETS, ca.name), ca.key))

    def _ca_references(self) -> Iterator[tuple[FieldPath, View, KeyRef]]:
        for n, entry in enumerate(self._sources.ca_certs):
            if ref := entry.secret_key_ref:
                yield (*_CA_PATH, n, CaSource.secret_key_ref.key), references.SECRETS, ref
            if ref := entry.config_map_key_ref:
                yield (*_CA_PATH, n, CaSource.config_map_key_ref.key), references.CONFIG_MAPS, ref

    def _referenced_cas(self) -> Iterator[_Copied]:
        for path, view, ref in self._ca_references():
            field = self._at(self.config, path)
            yield _Copied(field, field.cas_at(self._follow(field, view, ref.name), ref.key))

    def _copy(self, found: Iterable[_Copied]) -> str:
        copied = list(found)
        self._copied += copied
        return certificates.joined(each.bundle for each in copied)

    def _referenced_proxy(self, secret: str, name: str) -> str:
        field = self._at(self.config, _PROXY_PATH)
        return field.proxy_setting(self._follow(field, references.SECRETS, secret), name)

    def _at(self, obj: Object, path: FieldPath) -> Reference:
        return Reference(obj, path, self.warnings)

    def _follow(self, field: Reference, view: View, name: str) -> Object:
        self.followed.add(name)
        return field.follow(self.reader, view, Key(objects.namespace(self._cluster), name))


def own_warnings(config: Object, own_path: tuple[str, ...], now: datetime.datetime) -> Iterator[Finding]:
    """About the settings that a config holds itself."""
    for name, value in (objects.dig(config, *own_path) or {}).items():
        causes = list(faults.of(name, value)) if value else []
        if value and name == wire.CA_CERTS:
            causes += faults.of_pem(value)
            bundle = certificates.parse(value)
            causes += (cause for _, cause in faults.expiring(bundle, faults.first_expiry([bundle], now), now))
        yield from (problems.finding(config, (*own_path, name), cause) for cause in causes)
