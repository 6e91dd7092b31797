"""`semver`, as in Kubernetes' CEL library."""

import contextlib
import re

from addons.cel.meter import Meter
from addons.cel.overloads import define, simple, succeeds
from addons.cel.values import Error, Semver
from addons.core.limits import INT64

_STEPS_PER_VERSION = 20
_VERSION = re.compile(r"[-+.0-9A-Za-z]{1,256}")
_LEADING_ZEROS = re.compile(r"\A0+(?=[0-9])")


@define("semver", str)
@define("semver", str, bool)
def _semver(meter: Meter, text: str, normalize: bool = False) -> Semver:
    import semver

    meter.spend(_STEPS_PER_VERSION)
    if _VERSION.fullmatch(text):
        meter.spend(len(text))
        if normalize:
            text = ".".join(_LEADING_ZEROS.sub("", each) for each in text.removeprefix("v").split(".", 2))
            text += ".0" * (2 - text.count("."))
        with contextlib.suppress(ValueError):
            version = semver.Version.parse(text)
            if max(version.major, version.minor, version.patch) in INT64:
                # Two that differ only in their builds are equal.
                return Semver(text.partition("+")[0], version)
    cure = "" if normalize else "; semver(text, true) also takes v1.2.3 and 1.2"
    raise Error(f"text is not a version such as 1.2.3{cure}")


@define(".compareTo", Semver, Semver)
def _compare(meter: Meter, left: Semver, right: Semver) -> int:
    meter.spend(_STEPS_PER_VERSION + len(left.text) + len(right.text))
    return int(left.parts.compare(right.parts))


define("isSemver", str)(succeeds(_semver))
define("isSemver", str, bool)(succeeds(_semver))
define(".isLessThan", Semver, Semver)(lambda *arguments: _compare(*arguments) < 0)
define(".isGreaterThan", Semver, Semver)(lambda *arguments: _compare(*arguments) > 0)
simple(".major", lambda version: version.parts.major, Semver)
simple(".minor", lambda version: version.parts.minor, Semver)
simple(".patch", lambda version: version.parts.patch, Semver)
