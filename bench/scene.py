"""A fleet over many namespaces that a scenario dresses with profiles and CAs, and then takes away."""

import itertools

from addons.core import objects
from addons.sandbox import pki
from bench import client, samples
from bench.fleet import Fleet
from bench.process import Process
from tests.support import fleet as build
from tests.support import waiting

SECRET = ("v1", "Secret")
_serials = itertools.count()


def certificate():
    return pki.ca_pem(f"Example Corporation CA {next(_serials)}")


def certificates(kilobytes):
    made, size = [], 0
    while size < kilobytes * 1000:
        made.append(certificate())
        size += len(made[-1])
    return made


def ca_secret(namespace, pem, name="corp-ca", **metadata):
    return build.secret(name, namespace, {"ca.crt": pem}, **metadata)


def profile(name, *, concurrency=samples.CONCURRENCY, template=None, **spec):
    return build.profile(name, samples.config_spec(concurrency) | (template or {}), **spec)


class Scene(Fleet):
    """Its clusters have no configs, until profiles generate them."""

    profile_kind, config_kind = build.PROFILE, build.CONFIG

    def __init__(self, stage):
        super().__init__(stage)
        self.per_namespace = stage.options.per_namespace

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        if not failure:
            self.reset()
            self.delete_all(build.CLUSTER)

    @property
    def namespaces(self):
        return sorted({*map(objects.namespace, self.clusters)})

    def configure(self, clusters):
        """Profiles do that."""

    def config_of(self, cluster):
        return build.generated_for(cluster)

    def delete_all(self, *kinds):
        api = self.stage.api
        self.stage.admin.run(
            [client.Call("DELETE", api.collection_path(*kind, namespace)) for kind in kinds]
            for namespace in self.namespaces
        )

    def reset(self, *objs):
        """Leave the Clusters and nothing else, and then create these."""
        api = self.stage.api
        api.request("DELETE", api.collection_path(*self.profile_kind))
        self.delete_all(self.config_kind, SECRET)
        self.require_bare()
        self.stage.compact()
        self.stage.create_all(objs)

    def require_bare(self):
        api = self.stage.api
        assert not api.list(*self.config_kind), "configs are left"
        assert not api.list(*SECRET, labels=build.OUR_LABEL), "Secrets are left"

    def run(self, label, *flags):
        return Process(self.stage, label, *flags, probed=True)

    def verify(self, **wanted):
        """`check`, with time for a write that is being retried."""
        waiting.eventually(lambda: self.check(**wanted) is not None)

    def start(self, label, *flags, **wanted):
        """Run the controller until all is in order, and return its peak memory."""
        with self.run(label, *flags) as process:
            process.settle(configs=len(self))
            self.verify(**wanted)
            return process.peak_mb()

    def restart(self, label, *flags, **wanted):
        mark = self.stage.mark()
        peak = self.start(f"{label}-restart", *flags, **wanted)
        assert not mark.writes(resource="secrets"), "the restart wrote Secrets that were in order"
        return peak

    def are_counted(self, clusters):
        """Whether the status of every profile is current, and has this many clusters ready."""
        return all(
            build.condition(each).get("observedGeneration") == each["metadata"]["generation"]
            and each["status"].get("matchedClusters") == each["status"].get("readyClusters") == clusters
            for each in self.stage.api.list(*build.PROFILE)
        )
