"""Runs the user's helm, to pull a chart and to template it. It never reaches a cluster."""

import base64
import json
import os
import re
import shutil
import subprocess
import tempfile
import urllib.parse
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from addons.core import redaction
from addons.core.problems import UserError
from addons.targets.install import ChartVersion

_SECONDS = 120
_LONGEST_ERROR = 4000
_REPOSITORY = "chart"
# The keys of Flux's Secrets.
_DOCKER_CONFIG = ".dockerconfigjson"
_LOGIN = ("username", "password")
# For each key, helm's flag and its field in a list of repositories.
_CERTIFICATES = {
    "ca.crt": ("--ca-file", "caFile"),
    "tls.crt": ("--cert-file", "certFile"),
    "tls.key": ("--key-file", "keyFile"),
}
_ADVICE = re.compile(r"\s*Use --debug flag.*", re.DOTALL)


class HelmError(Exception):
    """What helm said, with no credential and no temporary path."""


class Job(NamedTuple):
    """All that decides what a chart gives."""

    chart: ChartVersion
    release: str
    namespace: str
    # Empty for helm's own default.
    kubernetes: str
    values: str
    checks_schema: bool = True


def find() -> str:
    if not (program := shutil.which("helm")):
        raise UserError("--manifests needs helm, and there is none on PATH; install Helm, or drop the flag")
    return str(Path(program).absolute())


class Helm:
    """It keeps the charts in `folder`. `api_versions` are those that a chart is told the clusters serve."""

    def __init__(self, program: str, folder: Path, api_versions: Sequence[str] = ()) -> None:
        self._program, self._folder, self._api_versions = program, folder, api_versions
        self.archives: dict[ChartVersion, Path] = {}

    def pull(self, chart: ChartVersion, access: Mapping[str, bytes]) -> None:
        """`access` has the entries of the repository's Secrets. They are on disk only during the pull."""
        destination = Path(tempfile.mkdtemp(dir=self._folder))
        login = {key: access[key].decode(errors="replace") for key in _LOGIN if key in access}
        with tempfile.TemporaryDirectory(dir=self._folder) as name:
            private = Path(name)
            files = {
                _CERTIFICATES[key]: _put(private / key, access[key]) for key in _CERTIFICATES if key in access
            }
            try:
                if chart.repository.startswith("oci://"):
                    source, flags = chart.repository, [f"{flag}={path}" for (flag, _), path in files.items()]
                    if config := access.get(_DOCKER_CONFIG) or _docker_config(chart, login):
                        flags.append(f"--registry-config={_put(private / 'registry.json', config)}")
                else:
                    entry = {"name": _REPOSITORY, "url": chart.repository, **login}
                    entry |= {field: path for (_, field), path in files.items()}
                    listed = _put(
                        private / "repositories.yaml", json.dumps({"repositories": [entry]}).encode()
                    )
                    source = _REPOSITORY
                    flags = [f"--repository-config={listed}", f"--repository-cache={private}"]
                    self._run(["repo", "update", *flags])
                flags += f"--version={chart.version}", f"--destination={destination}"
                self._run(["pull", *flags, "--", f"{source}/{chart.name}"])
            except HelmError as error:
                raise HelmError(redaction.mask(str(error), [login.get("password", "")])) from None
        if not (archive := next(destination.iterdir(), None)):
            raise HelmError("helm pull wrote no file")
        self.archives[chart] = archive

    def template(self, job: Job, time_zone: str) -> str:
        """As Flux installs it: with its CRDs and hooks, and without its tests."""
        flags = [f"--namespace={job.namespace}", "--include-crds", "--skip-tests", "--values=-"]
        flags += [f"--kube-version={job.kubernetes}"] if job.kubernetes else []
        flags += [] if job.checks_schema else ["--skip-schema-validation"]
        flags += (f"--api-versions={each}" for each in self._api_versions)
        arguments = ["template", *flags, "--", job.release, str(self.archives[job.chart])]
        return self._run(arguments, job.values, TZ=time_zone)

    def _run(self, arguments: Sequence[str], stdin: str = "", **settings: str) -> str:
        # With HELM_DEBUG an error would quote whole manifests.
        inherited = {
            key: value for key, value in os.environ.items() if not key.startswith(("HELM_DEBUG", "HELM_KUBE"))
        }
        cache = {"HELM_CACHE_HOME": str(self._folder / "cache"), "KUBECONFIG": os.devnull}
        try:
            done = subprocess.run(
                [self._program, *arguments],
                input=stdin.encode(),
                capture_output=True,
                env=inherited | cache | settings,
                cwd=self._folder,
                timeout=_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise HelmError(f"helm {arguments[0]} did not finish in {_SECONDS} seconds") from None
        except OSError as error:
            raise UserError(f"cannot run {self._program}: {error.strerror}") from None
        out, err = (each.decode(errors="replace") for each in (done.stdout, done.stderr))
        if done.returncode == 0:
            return out
        # `repo update` gives its cause on stdout.
        unreached = (
            re.search(r"Unable to get an update from .*\n\s*(.+)", out) if arguments[0] == "repo" else None
        )
        said = unreached[1] if unreached else _ADVICE.sub("", err.partition("Error: ")[2] or err)
        said = re.sub(rf"{re.escape(str(self._folder))}\S*/", "", redaction.scrub(said.strip()))
        raise HelmError(said[:_LONGEST_ERROR] or f"helm exited with status {done.returncode}")


def _put(path: Path, data: bytes) -> str:
    path.write_bytes(data)
    return str(path)


def _docker_config(chart: ChartVersion, login: Mapping[str, str]) -> bytes:
    if not login:
        return b""
    auth = base64.b64encode(":".join(login.values()).encode()).decode()
    return json.dumps({"auths": {urllib.parse.urlsplit(chart.repository).netloc: {"auth": auth}}}).encode()
