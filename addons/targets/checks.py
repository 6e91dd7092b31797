"""The checks that every addon's configs go through."""

import re
from collections.abc import Iterator

from addons.api import wire
from addons.api.configs import VERSION_PATH, ConfigSpec
from addons.api.errors import Unrenderable
from addons.api.wire import Part, Reason
from addons.core import objects, problems
from addons.core.objects import CLUSTER, Object
from addons.core.problems import Finding
from addons.targets.addon import Addon
from addons.targets.binding import Pair

_VERSION = r"(?:(?:[<>]=?|==?|!=?) *+)?\d+(?:\.x|\.(?:\d+|x)\.(?:\d+|x))(?:[-+][-+.0-9A-Za-z]+)?"
_VERSION_RANGE = re.compile(rf" *{_VERSION}(?: ++(?:\|\| ++)?{_VERSION})*+ *")


def require_renderable(addon: Addon, pair: Pair) -> None:
    """Refuse a config that no Cluster and no Secret could make good."""
    config, link, _ = pair
    for problem in addon.model.renderer.spec_problems(config["spec"]):
        raise Unrenderable(config, ("spec", *problem.path), problem.cause)
    if link and not objects.is_object_name(link.cluster.name):
        raise Unrenderable(config, link.path, f"{link.cluster.name!r} cannot be the name of a Cluster")
    suffix = addon.suffix(Part.VALUES)
    if link and not objects.is_object_name(link.cluster.name + suffix):
        cause = f"the Cluster's name is too long: with {suffix} it passes the limit for a Secret's"
        raise Unrenderable(config, link.path, cause)


def require_cluster(addon: Addon, pair: Pair) -> Object:
    config, link, cluster = pair
    require_renderable(addon, pair)
    if cluster:
        return cluster
    if link:
        cause, missing = f"there is no Cluster {link.cluster}", (CLUSTER.name, link.cluster)
        raise Unrenderable(config, link.path, cause, Reason.NO_CLUSTER, missing=missing)
    cure = addon.model.how_to_link(addon.name)
    raise Unrenderable(config, ("metadata", "name"), f"names no Cluster; {cure}", Reason.NO_CLUSTER)


def config_warnings(addon: Addon, config: Object) -> Iterator[Finding]:
    yield from addon.model.renderer.config_warnings(config)
    if objects.annotations(config).get(wire.ROLLOUT_ANNOTATION, wire.SKIP) != wire.SKIP:
        cause = f"is ignored: a config may only have {wire.SKIP}, and {wire.IMMEDIATE} goes on the Cluster"
        yield problems.finding(config, ("metadata", "annotations", wire.ROLLOUT_ANNOTATION), cause)
    install = ConfigSpec.of(config).install
    if install.version and not install.chart and not _VERSION_RANGE.fullmatch(install.version):
        cause = "is not a version such as 0.53.0 or a range such as >=0.45.0 <1.0.0, so no package will match"
        yield problems.finding(config, VERSION_PATH, cause)
