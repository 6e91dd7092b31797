"""What people have asked for, and the objects that say so.

A value is a field and what it is set to, or None where it is removed. The package's version is one more
field. A value is bad if it ends in the harm that it does.
"""

import dataclasses
import math

from addons.api import schema, wire
from addons.core import objects
from addons.sandbox.api import ref
from tests.support import fleet, staging, templated

ADDON, VERSION, SITE = "app", "version", "site"
# Its install fails, its install never ends, or the Cluster stops being Available a little later.
FAILS, HANGS, SICKENS = HARMS = ("fails", "hangs", "sickens")
TIMEOUT, STABLE_FOR = 10, 5
# It is open for the first minute of every three.
WINDOW, OPEN_FOR, OPENS_EVERY = {"cron": "*/3 * * * *", "duration": "1m"}, 60, 180
PINNED = "pinned"
RINGS = {"c": "canary", "m": "middle", "r": "rest"}


def harms(revision):
    return {harm for harm in HARMS for setting in (revision or {}).values() if str(setting).endswith(harm)}


def is_bad(value):
    return str(value[1]).endswith(HARMS)


def change(old, new):
    """The values in which `new` differs."""
    old = old or {}
    return {(field, new.get(field)) for field in old | new if old.get(field) != new.get(field)}


@dataclasses.dataclass(frozen=True)
class Shape:
    """A fleet and its rollout. A cluster's first letter gives its ring, and so its wave."""

    clusters: tuple = ("c1", "r1", "r2", "r3")
    waves: tuple = ("canary", "rest")
    # The clusters that do not have the addon at first.
    without: tuple = ()
    # Whether the field `site` differs on every cluster.
    sites: bool = False
    install: bool = False
    check: bool = True
    on_failure: str = "Halt"
    max_failures: int = 0
    max_updating: int = 3
    # That of the first wave. The others have none.
    soak: int = 0
    settle: int = 0
    # The waves that need it.
    approval: tuple = ()
    require_proof: bool = True
    # Whether the last wave has one.
    window: bool = False

    def __str__(self):
        unusual = {name: each for name, each in vars(self).items() if each != getattr(Shape, name)}
        return f"Shape({', '.join(f'{name}={each!r}' for name, each in unusual.items())})"

    @property
    def harms(self):
        """Those that this rollout can notice."""
        return [FAILS, HANGS] * self.install + [SICKENS] * self.check


@dataclasses.dataclass(frozen=True)
class Cluster:
    has_addon: bool = True
    # Its label, from which the field `site` is made. Without it, its inputs have an error.
    site: str | None = ""
    # Its team's values.
    override: dict = dataclasses.field(default_factory=dict)
    # Its annotation: "", skip or immediate. Or PINNED, which is skip on its config.
    mode: str = ""
    paused: bool = False


@dataclasses.dataclass(frozen=True)
class Inputs:
    shape: Shape
    # The profile's.
    values: dict
    clusters: dict = dataclasses.field(default_factory=dict)
    rollouts: frozenset = frozenset()
    # The first wave's selector is mistyped.
    typo: bool = False
    paused: bool = False

    def wanted(self, name):
        """None if it has no addon, or its inputs have an error."""
        cluster = self.clusters.get(name)
        if not cluster or not cluster.has_addon or self.is_in_error(name):
            return None
        site = {SITE: f"{self.values[SITE]}.{cluster.site}"} if SITE in self.values else {}
        return self.values | site | cluster.override

    def is_in_error(self, name):
        return SITE in self.values and self.clusters[name].has_addon and self.clusters[name].site is None

    def wave(self, name):
        """Its wave's position."""
        waves, ring = self.shape.waves, RINGS[name[0]]
        return waves.index(ring) if ring in waves[self.typo :] else max(len(waves) - 1, 0)

    def slots(self, size):
        return self.shape.max_updating if self.shape.waves else math.ceil(size / 10)

    def cluster(self, name):
        its = self.clusters[name]
        labels = {"ring": RINGS[name[0]], ADDON: "yes" if its.has_addon else "no", SITE: its.site}
        return fleet.cluster(
            name,
            spec={"paused": its.paused},
            labels={key: each for key, each in labels.items() if each is not None},
            annotations={wire.ROLLOUT_ANNOTATION: its.mode} if its.mode not in ("", PINNED) else {},
        )

    def profile(self):
        values, template = dict(self.values), {}
        if version := values.pop(VERSION, None):
            template["install"] = {"package": "kc", "version": version, "allowDowngrade": True}
        if SITE in values:
            values[SITE] = templated.cel(f"'{values[SITE]}.' + cluster.metadata.labels.site")
        return _defaulted(templated.profile("p", values, labels={ADDON: "yes"}, **template))

    def rollout(self, name):
        shape = self.shape
        spec = {
            "clusterSelector": {},
            "waves": [self._wave(position) for position in range(len(shape.waves))],
            "checks": [staging.AVAILABLE] * shape.check,
            "settle": f"{shape.settle}s",
            "timeout": f"{TIMEOUT}s",
            "stableFor": f"{STABLE_FOR}s",
            "onFailure": shape.on_failure,
            "maxFailures": shape.max_failures,
            "requireProof": shape.require_proof,
            "paused": self.paused,
        }
        return _defaulted(ref(*staging.ROLLOUT, name) | {"spec": spec})

    def _wave(self, position):
        shape, name = self.shape, self.shape.waves[position]
        wave = {"name": name, "maxUpdating": shape.max_updating, "approval": name in shape.approval}
        if position == 0:
            wave["soak"] = f"{shape.soak}s"
        if position < len(shape.waves) - 1:
            wave["clusterSelector"] = {
                "matchLabels": {"rnig" if self.typo and not position else "ring": name}
            }
        elif shape.window:
            wave["window"] = WINDOW
        return wave


def _defaulted(obj):
    return schema.with_defaults(obj, schema.of(objects.Kind(objects.group_of(obj), obj["kind"], "v1alpha1")))
