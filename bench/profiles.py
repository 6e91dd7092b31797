"""A fleet that one profile configures: an edit of it, a new CA, and the memory that references take."""

from addons.core import objects
from addons.sandbox import pki
from bench import samples, unrelated
from bench.fanout import FanOut
from bench.fleet import RESOURCES, Fleet
from bench.process import Process
from tests.support import fleet as build

_PROFILE_STATUS = "patch kappcontrollerprofiles/status"


class ProfiledFleet(Fleet):
    """It has one namespace, because a reference reaches no further."""

    def __init__(self, stage):
        super().__init__(stage)
        self.per_namespace = stage.options.sizes[0]
        self.grow(self.per_namespace)
        self.ca = pki.ca_pem("first")
        self._source = stage.api.create(self._ca_secret(self.ca))
        self._profile = stage.api.create(build.profile("everywhere", samples.config_spec()))
        self._refers = False
        self.start()

    def configure(self, clusters):
        """The profile does that."""

    def config_of(self, cluster):
        return build.generated_for(cluster)

    def edit_template(self, changes):
        self.stage.api.patch(self._profile, {"spec": {"template": changes}})

    def set_ca(self, pem):
        self.stage.api.patch(self._source, {"data": self._ca_secret(pem)["data"]})

    def use_reference(self, wanted):
        if wanted != self._refers:
            self._refers = wanted
            self.edit_template(build.ca_source() if wanted else {"sources": None})
            self.start()

    def start(self):
        """Run the controller until all is in order, and return its peak memory."""
        with Process(self.stage, "profiled") as process:
            process.settle(reconciles=2 * len(self))
            peak = process.peak_mb()
        self.check(ca=self.ca if self._refers else "")
        return peak

    def _ca_secret(self, pem):
        return build.secret("corp-ca", objects.namespace(self.clusters[0]), {"ca.crt": pem})


def edit(fleet):
    fleet.use_reference(False)
    return FanOut(
        "profile",
        f"A profile edit reaches {len(fleet):,} clusters",
        RESOURCES,
        needed=3,  # the config, the Secret and the status
        old=samples.CONCURRENCY,
        new=samples.CONCURRENCY + 1,
        edit=lambda number: fleet.edit_template(build.deployment(concurrency=number)),
        check=lambda number: fleet.check(concurrency=number),
        read=fleet.read,
        overhead=[_PROFILE_STATUS],
    ).measure(fleet.stage)


def rotation(fleet):
    fleet.use_reference(True)
    return FanOut(
        "rotation",
        f"A new CA reaches {len(fleet):,} clusters",
        RESOURCES,
        needed=1,
        old=fleet.ca,
        new=pki.ca_pem("other"),
        edit=fleet.set_ca,
        check=lambda pem: fleet.check(ca=pem),
        read=fleet.read,
        overhead=[_PROFILE_STATUS, "get secrets"],
    ).measure(fleet.stage)


def memory(fleet):
    def peak(refers):
        fleet.use_reference(refers)
        return fleet.start()

    referring, plain = peak(True), peak(False)
    unrelated.create(fleet.stage)
    options = fleet.stage.options
    yield unrelated.row("unrelated", "no reference in use", options, plain, peak(False))
    yield unrelated.row("unrelated-reference", "a reference in use", options, referring, peak(True))
