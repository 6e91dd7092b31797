"""Proxy and trust settings in a Cluster's topology variables, in the shapes of TKG 2, vSphere 8 and VKS."""

import dataclasses
from collections.abc import Iterator
from typing import Any

from addons.api import wire
from addons.api.errors import Unrenderable
from addons.core import objects
from addons.core.objects import Object
from addons.core.problems import FieldPath

PATH = ("spec", "topology", "variables")
# The variables that are read, and the fields that are read in each.
FIELDS: Object = {
    "proxy": {wire.HTTP_PROXY: {}, wire.HTTPS_PROXY: {}, wire.NO_PROXY: {}},
    "trust": {"additionalTrustedCAs": {"name": {}, "data": {}}},
    "additionalImageRegistries": {"host": {}, "skipTlsVerify": {}, "caCert": {}},
    "imageRepository": {"host": {}, "tlsCertificateValidation": {"enabled": {}}},
    "skipTLSVerify": {},
    "osConfiguration": {
        "systemProxy": {"http": {}, "https": {}, "noProxy": {}},
        "trust": {"additionalTrustedCAs": {"caCert": {"content": {}, "secretRef": {"name": {}, "key": {}}}}},
    },
}
_TRUSTED_CA_SUFFIX = "-user-trusted-ca-secret"
_VKS_PROXY_KEYS = {wire.HTTP_PROXY: "http", wire.HTTPS_PROXY: "https", wire.NO_PROXY: "noProxy"}


def relevant_variables(cluster: Object) -> list[Object]:
    variables = objects.dig(cluster, *PATH)
    if not isinstance(variables, list):
        return []
    return [
        objects.pick(each, ("name", "value"))
        for each in variables
        if objects.dig(each, "name") in tuple(FIELDS)
    ]


@dataclasses.dataclass(frozen=True)
class VariableField:
    """A place in a variable. Variables have no schema, so each step checks the type that it expects."""

    cluster: Object
    path: FieldPath
    value: Any

    def _as(self, expected: type, description: str) -> Any:
        if self.value is not None and not isinstance(self.value, expected):
            raise Unrenderable(self.cluster, self.path, f"must be {description}")
        return self.value or expected()

    def __getitem__(self, key: str) -> "VariableField":
        return VariableField(self.cluster, (*self.path, key), self._as(dict, "a map").get(key))

    def items(self) -> list["VariableField"]:
        return [
            VariableField(self.cluster, (*self.path, n), item)
            for n, item in enumerate(self._as(list, "a list"))
        ]

    def text(self) -> str:
        return str(self._as(str, "a string"))

    def flag(self) -> bool:
        return bool(self._as(bool, "true or false"))

    def texts(self) -> list[str]:
        fields = [self] if isinstance(self.value, str) else self.items()
        return [text for field in fields if (text := field.text())]


def _variable(cluster: Object, name: str) -> VariableField:
    value = next((each.get("value") for each in relevant_variables(cluster) if each["name"] == name), None)
    return VariableField(cluster, (*PATH, name), value)


def proxy(cluster: Object, setting: str) -> VariableField:
    newer = _variable(cluster, "osConfiguration")["systemProxy"][_VKS_PROXY_KEYS[setting]]
    return newer if newer.texts() else _variable(cluster, "proxy")[setting]


def skip_tls_hosts(cluster: Object) -> str:
    registries = _variable(cluster, "additionalImageRegistries").items()
    hosts = [registry["host"].text() for registry in registries if registry["skipTlsVerify"].flag()]
    repository = _variable(cluster, "imageRepository")
    if isinstance(repository.value, str):
        # Cluster API's own sample classes have a variable of this name that is only an address.
        repository = dataclasses.replace(repository, value=None)
    validation = repository["tlsCertificateValidation"]
    if isinstance(validation.value, dict):
        validation = validation["enabled"]
    if validation.value is not None and not validation.flag():
        hosts.append(repository["host"].text())
    hosts += _variable(cluster, "skipTLSVerify").texts()
    # A repository may carry a path, and kapp-controller compares hosts alone.
    return ",".join(dict.fromkeys(host.partition("/")[0] for host in hosts if host))


@dataclasses.dataclass(frozen=True)
class SecretKey:
    path: FieldPath
    name: str
    key: str


def trusted_cas(cluster: Object) -> Iterator[VariableField | SecretKey]:
    """Each CA, as the field that holds it or as the Secret's key that does."""
    default_secret = objects.name(cluster) + _TRUSTED_CA_SUFFIX
    for ca in _variable(cluster, "trust")["additionalTrustedCAs"].items():
        if ca["data"].text():
            yield ca["data"]
        elif key := ca["name"].text():
            yield SecretKey(ca.path, default_secret, key)
    for registry in _variable(cluster, "additionalImageRegistries").items():
        if registry["caCert"].text():
            yield registry["caCert"]
    for ca in _variable(cluster, "osConfiguration")["trust"]["additionalTrustedCAs"].items():
        content, reference = ca["caCert"]["content"], ca["caCert"]["secretRef"]
        if content.text():
            yield content
        elif reference.value:
            yield SecretKey(
                reference.path, reference["name"].text() or default_secret, reference["key"].text()
            )
