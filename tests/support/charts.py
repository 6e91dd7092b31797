"""A fleet in memory, with Flux played. The controllers are woken only by their own watches and timers."""

import random

from addons.api import schema, wire
from addons.controllers import parts
from addons.controllers.rollout import RolloutController
from addons.core import objects
from addons.core.clock import Clock
from addons.core.snapshot import Snapshot
from addons.installers.flux.installer import Flux
from addons.sandbox import flux
from addons.sandbox.api import ref
from tests.rollout.simulation.process import Process
from tests.rollout.simulation.server import Server
from tests.support import carvel, fleet, offline, staging, templated
from tests.support.offline import KAPP, TEMPLATED

UP = {"status": {"conditions": [{"type": "Available", "status": "True"}]}}
CANARY = fleet.cluster("canary", labels={"ring": "canary"}) | UP
OTHER = fleet.cluster("other") | UP
MODELS = [KAPP, TEMPLATED]
_VERSIONS = dict.fromkeys(("1.0.0", "1.1.0", "2.0.0", "3.0.0"), f"sha256:{'1' * 64}")


def chart(addon, version="1.0.0", value="good", *, name=None, **options):
    install = {"chart": {"repository": "https://charts.example", "name": addon}, "version": version}
    return templated.profile(name or addon, {"v": value}, addon=addon, install=install, **options)


class ChartFleet:
    """It is also the stand-in's client. `outcomes` says, by the value `v`, how Helm fares; None is never."""

    def __init__(self, *contents, clusters=(CANARY, OTHER), seed=0, **rollout):
        self.clock = Clock(offline.NOW)
        self.server, self.rng = Server(self.clock), random.Random(seed)
        self.outcomes, self.is_flux_up, self.process = {"bad": False, "slow": None}, True, None
        self.flux = flux.Flux(
            self, dict(_VERSIONS), lambda version, values: self.outcomes.get(values["v"], True)
        )
        self.restart()
        self.put(*clusters, *map(carvel.kubeconfig_of, clusters), *contents)
        if rollout:
            self.rollout = schema.with_defaults(staging.rollout("r", **rollout), schema.of(wire.ROLLOUT))
            self.put(self.rollout)

    def restart(self):
        if self.process:
            self.process.stop()
        self.running = [each for model in MODELS for each in parts.controllers(model, MODELS)[:2]]
        self.running += (RolloutController(MODELS), *Flux.controllers)
        self.process = Process(self.server, self.rng, lambda obj: False, self.running)

    def wait(self, seconds=20):
        end = self.clock.now + seconds
        while True:
            for _ in range(2000):
                if self.process.due:
                    self.process.work()
                    continue
                self.require_true_claims()
                if not (self.is_flux_up and self.flux.step()):
                    break
            else:
                raise AssertionError("the controllers never come to rest")
            if self.clock.now >= end:
                return
            self.clock.jump(end)

    def require_true_claims(self):
        """Of each config that says a chart is installed. A paused one says nothing new."""
        for config in self.server.all("AddonConfig"):
            said, (namespace, name) = fleet.condition(config, "Installed"), objects.key(config)
            is_current = said and not fleet.condition(config, "Paused")
            if is_current and said["status"] == "True" and "HelmRelease" in said["message"]:
                secret = self.find(fleet.secret(f"{name}-{config['status']['revision']}", namespace))
                (release,) = (
                    each
                    for each in self.server.all("HelmRelease")
                    if objects.name(secret) in str(each["spec"]) and objects.namespace(each) == namespace
                )
                claimed = config["status"]["version"], fleet.values_in(secret)
                assert self.flux.running[objects.key(release)] == claimed

    def snapshot(self):
        """What a command would see."""
        return Snapshot(self.server.objects.values(), now=self.clock.moment)

    def put(self, *contents, seconds=20):
        for obj in contents:
            self.server.put(offline.stored(obj))
        self.wait(seconds)

    def delete(self, *contents):
        for obj in contents:
            self.server.delete(obj)
        self.wait()

    def ask(self, request):
        self.put(objects.with_annotations(self.find(self.rollout), {request: ""}))

    def find(self, obj):
        return self.server.get(obj)

    def list(self, api_version, kind):
        return self.server.all(kind)

    def patch(self, obj, changes):
        after = self.find(obj)
        for name, fields in changes.items():
            merged = after.get(name, {}) | fields
            after = after | {name: {key: value for key, value in merged.items() if value is not None}}
        return self.server.put(after)

    def patch_status(self, obj, fields):
        return self.patch(obj, {"status": fields})

    def release(self, addon, cluster=CANARY):
        return self.find(ref(*flux.RELEASE, *reversed(objects.key(templated.config_of(cluster, addon)))))

    def says(self, addon, type_="Ready", cluster=CANARY):
        found = fleet.condition(self.find(templated.config_of(cluster, addon)), type_)
        return found and (found["reason"], found["message"])

    def runs(self, addon, clusters=(CANARY, OTHER)):
        """The version that each has."""
        found = (self.flux.running.get(objects.key(templated.config_of(each, addon))) for each in clusters)
        return [each and each[0] for each in found]

    def secrets(self, addon):
        return [name for name in map(objects.name, self.server.all("Secret")) if f"-{addon}-" in name]

    @property
    def verdict(self):
        ready = fleet.condition(self.find(self.rollout))
        return ready["reason"], ready["message"]
