"""Secrets that are none of the controller's business, and what they cost it in memory."""

import base64
import random

from bench import report
from tests.support import fleet

_NAMESPACE = "unrelated"
# About as large as a Helm release.
_SECRET_BYTES = 100_000
_MOST_EXTRA_MB = 10


def _count(options):
    return options.unrelated_mb * 10**6 // _SECRET_BYTES


def create(stage):
    report.progress(f"creating {stage.options.unrelated_mb} MB of unrelated Secrets")
    data = {"release": base64.b64encode(random.Random(0).randbytes(_SECRET_BYTES)).decode()}
    stage.create_namespaces([_NAMESPACE])
    names = (f"release-{number}" for number in range(_count(stage.options)))
    stage.create_all(fleet.secret(name, _NAMESPACE) | {"data": data} for name in names)
    stage.level()


def row(key, case, options, before, after):
    extra = after - before
    return report.Row(
        key,
        f"Extra memory with {options.unrelated_mb} MB in {_count(options):,} unrelated Secrets, {case}",
        f"{extra:+.1f} MB, from {before:.0f} MB",
        f"under {_MOST_EXTRA_MB} MB",
        extra < _MOST_EXTRA_MB,
        {"extra_mb": extra, "before_mb": before, "after_mb": after},
    )
