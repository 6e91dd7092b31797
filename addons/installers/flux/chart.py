"""A Helm chart as an install."""

import dataclasses
import functools
import hashlib
import json
import re
from collections.abc import Iterator
from typing import Self

from addons.api.configs import ChartSpec, InstallSpec
from addons.api.wire import ID_LENGTH
from addons.core.problems import Problem
from addons.targets.install import ChartVersion, Install, Release

# Flux's own default.
_TIMEOUT = "5m"
_SECONDS = {"s": 1, "m": 60, "h": 3600}
# Flux copies the names of its objects into labels.
_LONGEST_NAME = 63
_LONGEST_RELEASE_NAME = 53


@dataclasses.dataclass(frozen=True)
class Chart(Install):
    """An empty field has its default. Any of them could break a cluster, so all are part of the revision."""

    kind = "chart"
    options = tuple(
        each.key
        for each in (
            InstallSpec.namespace,
            InstallSpec.release_name,
            InstallSpec.timeout,
            InstallSpec.service_account_name,
        )
    )

    repository: str
    name: str
    secret: str = ""
    cert_secret: str = ""
    namespace: str = ""
    release_name: str = ""
    timeout: str = ""
    service_account: str = ""

    @classmethod
    def declared_in(cls, spec: InstallSpec) -> Self:
        chart = spec.chart
        return cls(
            spec.version,
            chart.repository.rstrip("/"),
            chart.name,
            secret=chart.secret_ref.name if chart.secret_ref else "",
            cert_secret=chart.cert_secret_ref.name if chart.cert_secret_ref else "",
            namespace=spec.namespace,
            release_name=spec.release_name,
            timeout=spec.timeout,
            service_account=spec.service_account_name,
        )

    @property
    def identity(self) -> dict[str, str]:
        return {
            "chart.repository": self.repository,
            "chart.name": self.name,
            "chart.secretRef.name": self.secret,
            "chart.certSecretRef.name": self.cert_secret,
            "version": self.version,
            "namespace": self.namespace,
            "releaseName": self.release_name,
            "timeout": self.timeout,
            "serviceAccountName": self.service_account,
        }

    def problems(self, addon: str) -> Iterator[Problem]:
        import semver

        for field, value in ((ChartSpec.repository, self.repository), (ChartSpec.name, self.name)):
            if not value:
                yield Problem((self.kind,), f"no profile sets its {field.key}")
        if not semver.Version.is_valid(self.version.removeprefix("v")):
            cause = "must be one exact version for a chart, such as 1.20.0 or v1.20.0, and no range"
            yield Problem((InstallSpec.version.key,), cause)
        if len(self.release(addon).name) > _LONGEST_RELEASE_NAME:
            cause = f"needs a releaseName, since Helm allows only {_LONGEST_RELEASE_NAME} characters for one"
            yield Problem((), cause)

    def release(self, addon: str) -> Release:
        chart = ChartVersion(self.repository, self.name, self.version)
        return Release(
            chart, self.release_name or addon, self.namespace or addon, self.secret, self.cert_secret
        )

    @property
    def is_oci(self) -> bool:
        return self.repository.startswith("oci://")

    @property
    def flux_timeout(self) -> str:
        return self.timeout or _TIMEOUT

    @property
    def timeout_seconds(self) -> int:
        return sum(int(count) * _SECONDS[unit] for count, unit in re.findall(r"(\d+)(.)", self.flux_timeout))

    @functools.cached_property
    def source_name(self) -> str:
        """Of the objects that fetch it. Whatever they would differ in, their names differ too."""
        words = re.sub(r"[^a-z0-9]+", "-", f"{self.name}-{self.version}".lower())
        fetched = [self.repository, self.secret, self.cert_secret, self.name, self.version]
        return _with_digest(words, json.dumps(fetched))

    def has_version(self, version: str) -> bool:
        """Flux takes v1.2.3 for 1.2.3, and gives an OCI chart its digest as build metadata."""
        theirs, ours = (each.removeprefix("v").partition("+")[0] for each in (version, self.version))
        return theirs == ours


def fitted(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else _with_digest(name, name)


def _with_digest(words: str, text: str) -> str:
    start = words[: _LONGEST_NAME - ID_LENGTH - 1].rstrip("-.")
    return f"{start}-{hashlib.sha256(text.encode()).hexdigest()[:ID_LENGTH]}"
