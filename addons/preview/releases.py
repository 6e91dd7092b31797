"""The Helm releases that a forecast has for its Clusters, and where in the profiles their faults lie."""

import dataclasses
import functools
from collections.abc import Callable, Iterable, Iterator, Sequence

from addons.api.errors import Unrenderable
from addons.core import objects
from addons.core.objects import SECRET, Key, Object
from addons.core.problems import Finding, Problem, UserError
from addons.delivery import sensitive_fields
from addons.delivery.gate import Case
from addons.delivery.revisions import Revision
from addons.delivery.sensitive_fields import Path
from addons.preview import placeholders
from addons.preview.charts import Charts, Outcome, Request
from addons.preview.forecast import Forecast
from addons.preview.outlook import Outlook
from addons.sources import providers, references
from addons.sources.settings import Source
from addons.targets.install import ChartVersion, Release

VERSION: Path = ("install", "version")
REPOSITORY: Path = ("install", "chart", "repository")
# Why a Secret's credentials may not be sent to a repository. Empty if they may.
Withheld = Callable[[Key, str], str]


@dataclasses.dataclass(frozen=True, eq=False)
class ClusterRelease:
    """One revision of a chart on one Cluster."""

    foreseen: Forecast
    outlook: Outlook
    case: Case
    release: Release
    # With nothing hidden.
    text: str = dataclasses.field(repr=False)
    values: Object = dataclasses.field(repr=False)

    @functools.cached_property
    def secret(self) -> frozenset[Path]:
        return frozenset(sensitive_fields.paths_in(self.text))

    @property
    def addon(self) -> str:
        return self.outlook.addon.name

    @property
    def cluster(self) -> Key:
        return self.case.target.cluster_key

    @functools.cached_property
    def kubernetes(self) -> str:
        """Empty if it is not known."""
        cluster, snapshot = self.case.target.cluster, self.foreseen.snapshot

        def version(_: object) -> str:
            try:
                plane = providers.read(cluster, providers.CONTROL_PLANE, snapshot, any_version=True)
            except Unrenderable:
                plane = None
            return providers.kubernetes_version(cluster, plane)

        return snapshot.evaluate(version, [0])[0]

    def request(
        self, charts: Charts, other: "ClusterRelease | None" = None, *, follows: bool = False
    ) -> Request:
        """What the `other` side of a comparison hides is hidden too. This one `follows` it, or is older."""
        both = [self, other or self]
        values = placeholders.substituted(
            self.values,
            self.secret | both[1].secret,
            lambda key: any(charts.mentions(each.release.chart, key) for each in both),
            both[1].values if follows else None,
        )
        return Request(self.release, self.kubernetes, values)

    def nearest(self, path: Path) -> Path:
        """As much of a path as the values have, and as is no secret."""
        value, length = self.values, 0
        while (
            path[length:]
            and path[:length] not in self.secret
            and isinstance(value, dict)
            and path[length] in value
        ):
            value, length = value[path[length]], length + 1
        return path[:length]

    def has(self, path: Path) -> bool:
        """Whatever is within a secret field counts as there."""
        return self.nearest(path) in (path, *self.secret)

    def finding(self, path: Path | None, cause: str) -> Finding:
        """At the layer that set a field of the values, or with no path at the one that set the version."""
        obj, at, _ = source(self.foreseen, self.outlook, VERSION if path is None else self.nearest(path))
        return Finding(obj, Problem(at, cause, (self.cluster,)))

    def errors(self, outcome: Outcome) -> Iterator[Finding]:
        for path, cause, is_moot in outcome.faults:
            if not is_moot:
                below = path[len(self.nearest(path)) :] if path else ()
                where = f" (at {placeholders.masked('.'.join(below))})" if below else ""
                yield self.finding(path, f"chart {self.release.chart} {cause}{where}")

    def unchecked(self, outcome: Outcome) -> Iterator[Finding]:
        for each in outcome.faults:
            if each.is_moot:
                cause = (
                    f"the schema of chart {self.release.chart} refuses its placeholder, so it is not checked"
                )
                yield self.finding(each.path, cause)


def source(foreseen: Forecast, its: Outlook, path: Path) -> Source:
    rendering = its.case.rendering if its.case else None
    if not rendering:
        return Source(its.config, ("spec",))
    return foreseen.snapshot.evaluate(rendering.source_of, [path])[path]


def of(foreseen: Forecast, its: Outlook, revision: Revision | None) -> ClusterRelease | None:
    """None unless the revision has a chart. Raises `UserError` if its values cannot be read."""
    case = its.case
    if not (case and revision and revision.install and (release := revision.install.release(its.addon.name))):
        return None
    try:
        text = foreseen.snapshot.evaluate(case.observed.content, [revision.values])[revision.values].text
    except Unrenderable as error:
        raise UserError(str(error)) from None
    if (values := sensitive_fields.map_in(text)) is None:
        raise UserError(f"the values of {its.addon.name} on {its.cluster} are not a YAML map")
    return ClusterRelease(foreseen, its, case, release, text, values)


def wanted(foreseen: Forecast, its: Outlook) -> ClusterRelease | None:
    return of(foreseen, its, its.delivery.choice.revision if its.delivery else None)


def pull(
    charts: Charts, found: Iterable[ClusterRelease], withheld: Withheld = lambda *_: ""
) -> dict[ChartVersion, str]:
    """Says why some cannot be pulled. Each is pulled once, with the first whole set of Secrets."""
    users: dict[ChartVersion, dict[object, ClusterRelease]] = {}
    for each in found:
        users.setdefault(each.release.chart, {}).setdefault((each.cluster.namespace, each.release), each)
    access = {chart: _best_access(list(alike.values()), withheld) for chart, alike in users.items()}
    failed = charts.pull({chart: entries for chart, (entries, _) in access.items()})
    return {
        chart: "; ".join(
            [f"chart {chart} cannot be pulled from {chart.repository}: {said}", *access[chart][1]]
        )
        for chart, said in failed.items()
    }


def _best_access(users: Sequence[ClusterRelease], withheld: Withheld) -> tuple[dict[str, bytes], list[str]]:
    for each in users:
        entries, lacks = _access(each, withheld)
        if entries and not lacks:
            return entries, lacks
    return _access(users[0], withheld)


def _access(user: ClusterRelease, withheld: Withheld) -> tuple[dict[str, bytes], list[str]]:
    """The entries of its repository's Secrets, and why any are missing."""
    release, snapshot = user.release, user.foreseen.snapshot
    entries: dict[str, bytes] = {}
    lacks = []
    for name in filter(objects.is_object_name, dict.fromkeys((release.secret, release.cert_secret))):
        key = Key(user.cluster.namespace, name)
        cause = withheld(key, release.chart.repository) if name == release.secret else ""
        try:
            secret = (
                None
                if cause
                else snapshot.evaluate(functools.partial(snapshot.body, references.SECRETS), [key])[key]
            )
        except UserError as error:
            secret, cause = None, f"cannot be read ({error})"
        data = {field: bytes(held) for field, held in references.entries(secret).items()} if secret else {}
        if any(each.startswith(references.ENCRYPTED.encode()) for each in data.values()):
            cause = "is encrypted with SOPS"
        if cause or not secret:
            lacks.append(f"it was tried without {SECRET.name} {key}, which {cause or 'was not found'}")
        else:
            # Flux takes no login from a certSecretRef.
            is_login = name == release.secret
            entries |= {
                field: each for field, each in data.items() if is_login or field.endswith((".crt", ".key"))
            }
    return entries, lacks
