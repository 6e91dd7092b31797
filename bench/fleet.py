"""Clusters with a config each: grown rather than rebuilt, and checked without the controller's own code."""

import yaml

from addons.core import objects
from bench import client, floor, report, samples
from bench.process import Process
from tests.support import fleet as build

RESOURCES = ("secrets", "kappcontrollerconfigs")


class Fleet:
    per_namespace = 100
    # The number in the first cluster's name.
    first = 0

    def __init__(self, stage):
        self.stage = stage
        # Names and UIDs alone, in the order of their numbers, which is also the order of a list.
        self.clusters = []

    def __len__(self):
        return len(self.clusters)

    def grow(self, size):
        report.progress(f"growing the fleet to {size:,}")
        stage = self.stage
        new = [
            samples.cluster(self.first + n, f"team-{n // self.per_namespace:05}")
            for n in range(len(self), size)
        ]
        stage.create_namespaces({*map(objects.namespace, new)})
        stage.admin.run(
            [client.create(stage.api, each), self.status_call(each, samples.cluster_status())] for each in new
        )
        known = len(self)
        self.clusters = [
            objects.pick(each, ("apiVersion", "kind"))
            | {"metadata": objects.pick(each["metadata"], ("namespace", "name", "uid"))}
            for each in sorted(stage.api.list(*build.CLUSTER), key=objects.key)
        ]
        self.configure(self.clusters[known:])

    def configure(self, clusters):
        self.stage.create_all(build.config_for(each, samples.config_spec(), owned=True) for each in clusters)

    def config_of(self, cluster):
        return build.config_for(cluster)

    def status_call(self, cluster, status):
        return client.merge(f"{self.stage.api.path(cluster)}/status?fieldManager=manager", {"status": status})

    def read(self):
        """The state, as the floor takes it: each cluster's config and Secret."""
        api = self.stage.api
        configs = {objects.key(each): each for each in api.list(*build.CONFIG)}
        secrets = {objects.key(each): each for each in api.list("v1", "Secret", labels=build.OUR_LABEL)}
        return {
            number: (
                configs[objects.key(self.config_of(each))],
                secrets.get(objects.key(build.secret_of(each))),
            )
            for number, each in enumerate(self.clusters)
        }

    def reset(self):
        """Remove every Secret and status, and return that state."""
        state = self.read()
        blank = {number: (config | {"status": None}, None) for number, (config, _) in state.items()}
        floor.restore(self.stage, state, blank)
        state = self.read()
        assert not any(secret or build.condition(config) for config, secret in state.values())
        return state

    def converge(self):
        with Process(self.stage, "converge") as process:
            process.settle(reconciles=len(self))
        return self.check()

    def check(self, *, concurrency=samples.CONCURRENCY, ca=""):
        """Require every Secret and status to be right, and return the state.

        What differs between clusters is given as a function of a cluster's place in the fleet.
        """

        def of(number, wanted):
            return wanted(number) if callable(wanted) else wanted

        state = self.read()
        for number, (config, secret) in state.items():
            cluster = self.clusters[number]
            name = objects.name(cluster)
            assert secret, f"{name} has no Secret"
            values = yaml.load(build.text_in(secret), yaml.CSafeLoader)["kappController"]
            ready = build.condition(config)
            for what, found, wanted in (
                ("DNS address", values["deployment"]["coreDNSIP"], samples.dns_address(self.first + number)),
                ("concurrency", values["deployment"]["concurrency"], of(number, concurrency)),
                ("CA", values["config"].get("caCerts", "").strip(), of(number, ca).strip()),
                ("Secret's owners", objects.owners(secret), [build.owner(cluster)]),
                ("secretRef", objects.dig(config, "status", "secretRef"), objects.name(secret)),
                ("readiness", ready.get("status"), "True"),
                ("observed generation", ready.get("observedGeneration"), config["metadata"]["generation"]),
            ):
                assert found == wanted, f"the {what} of {name} is {found!r:.200}, not {wanted!r:.200}"
        return state
