"""Checks on a config that its schema cannot make: errors, and warnings, which never change the bytes."""

import datetime
import re
from collections.abc import Iterator

from addons.core import objects, problems
from addons.core.objects import Object
from addons.core.problems import FieldPath, Finding, Problem
from addons.kapp import certificates, proxies, wire
from addons.kapp.errors import Unrenderable
from addons.kapp.links import Link
from addons.kapp.settings import Setting, Value

_EXPIRY_NOTICE = datetime.timedelta(days=30)

_TOLERATIONS = (*wire.DEPLOYMENT_PATH, "tolerations")
_TOLERATION_FIELDS = ("key", "operator", "value", "effect")
_EFFECTS = ("", "NoSchedule", "PreferNoSchedule", "NoExecute")
_VERSION = r"(?:(?:[<>]=?|==?|!=?) *+)?\d+(?:\.x|\.(?:\d+|x)\.(?:\d+|x))(?:[-+][-+.0-9A-Za-z]+)?"
_VERSION_RANGE = re.compile(rf" *{_VERSION}(?: ++(?:\|\| ++)?{_VERSION})*+ *")


def spec_problems(spec: Object, path: FieldPath = ("spec",)) -> Iterator[Problem]:
    """The CRDs' CEL rules, in the same words, for where there is no API server to run them."""
    for position, entry in enumerate(objects.dig(spec, "sources", "caCerts") or ()):
        if len(entry) != 1:
            cause = "needs exactly one of secretKeyRef and configMapKeyRef"
            yield Problem((*path, "sources", "caCerts", position), cause)
    if not all(map(objects.is_label_key, spec.get("nodeSelector", ()))):
        yield Problem((*path, "nodeSelector"), "has a key that is not a valid label key")


def require_renderable(config: Object, link: Link | None) -> None:
    """Refuse a config that no Cluster and no Secret could make good."""
    for problem in spec_problems(config["spec"]):
        raise Unrenderable(config, problem.path, problem.cause)
    if link and not objects.is_object_name(link.cluster.name):
        raise Unrenderable(config, link.path, f"{link.cluster.name!r} cannot be the name of a Cluster")
    if link and not objects.is_object_name(link.cluster.name + wire.VALUES_SUFFIX):
        cause = (
            f"the Cluster's name is too long: with {wire.VALUES_SUFFIX} it passes the limit for a Secret's"
        )
        raise Unrenderable(config, link.path, cause)


def spec_warnings(config: Object) -> Iterator[Finding]:
    for position, toleration in enumerate(objects.dig(config, *_TOLERATIONS)):
        if cause := _toleration_fault(toleration):
            yield problems.finding(
                config, (*_TOLERATIONS, position), f"the Deployment would refuse this: {cause}"
            )
    version = objects.dig(config, "spec", "install", "version")
    if version and not _VERSION_RANGE.fullmatch(version):
        cause = "is not a version such as 0.53.0 or a range such as >=0.45.0 <1.0.0, so no package will match"
        yield problems.finding(config, ("spec", "install", "version"), cause)


def _toleration_fault(toleration: dict[str, str]) -> str | None:
    for field in toleration:
        if field == "tolerationSeconds":
            return "tolerationSeconds must be a number, and can only be a string here"
        if field not in _TOLERATION_FIELDS:
            return f"{field[:63]!r} is not a field of a toleration"
    key, operator, value, effect = (toleration.get(field, "") for field in _TOLERATION_FIELDS)
    if operator not in ("", "Equal", "Exists"):
        return "operator must be Equal or Exists"
    if effect not in _EFFECTS:
        return f"effect must be one of {', '.join(_EFFECTS[1:])}"
    if operator == "Exists" and value:
        return "operator Exists takes no value"
    if not key and operator != "Exists":
        return "without a key, operator must be Exists"
    if (key and not objects.is_label_key(key)) or not objects.is_label_value(value):
        return "key and value must be valid as a label's"
    return None


def own_warnings(config: Object, now: datetime.datetime) -> Iterator[Finding]:
    """The warnings that a config earns whatever its Cluster."""
    yield from spec_warnings(config)
    for name, value in (objects.dig(config, *wire.SETTINGS_PATH) or {}).items():
        for cause in _setting_faults(name, value, now) if value else ():
            yield problems.finding(config, (*wire.SETTINGS_PATH, name), cause)


def setting_warnings(name: str, setting: Setting, now: datetime.datetime) -> Iterator[Finding]:
    for cause in _setting_faults(name, setting.value, now):
        yield problems.finding(setting.source.obj, setting.source.path, cause)


def _setting_faults(name: str, value: Value, now: datetime.datetime) -> Iterator[str]:
    if name in (wire.HTTP_PROXY, wire.HTTPS_PROXY) and not proxies.is_proxy(str(value)):
        yield f"{name} is not a URL or host:port (in a password, write # as %23, / as %2F and so on)"
    if name == wire.CA_CERTS:
        bundle = certificates.parse(value)
        if bundle.damaged or bundle.has_other_text or not bundle.certificates:
            yield "holds something that is not a PEM certificate"
        for each in bundle.certificates:
            if each.expiry - now <= _EXPIRY_NOTICE:
                tense = "expired" if each.expiry <= now else "expires"
                yield f"the certificate {each.subject} {tense} on {each.expiry:%Y-%m-%d}"
