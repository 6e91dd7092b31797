"""A workload cluster, with the parts of kapp-controller and Cluster API that look after it."""

from addons.core import objects
from tests.rollout.simulation.inputs import ADDON, FAILS, HANGS, SICKENS, VERSION, harms
from tests.rollout.simulation.server import Server
from tests.support import carvel, fleet, templated
from tests.support.carvel import FAILED, RECONCILING, SUCCEEDED

# Seconds. A harm shows before `stableFor` is over, and a hang lasts far beyond `timeout`.
_SICKENS_AFTER, _RECOVERS_AFTER, _HANGS_FOR, _CANCELS_AFTER = 3, 1, 90, 2


class Workload:
    def __init__(self, server, rng, name):
        self._server, self._clock, self._rng = server, server.clock, rng
        self._cluster = fleet.cluster(name)
        self._carvel = carvel.Carvel(None, self._cluster, ADDON)
        # What was last applied to it, and since when that is known to have succeeded.
        self.running, self.installed_at, self.install_failed = None, None, False
        # None while it is not Available.
        self.well_since = None
        self.is_up, self._sick, self._flight, self._app_seen = False, False, None, None

    def given(self):
        """The revision that its install names, or else that of its values Secret."""
        if install := self._server.get(self._carvel.install):
            version = install["spec"]["packageRef"]["versionSelection"]["constraints"]
            return self._revision(install["spec"]["values"], version)
        return self.written()

    def written(self):
        secret = self._server.get(templated.secret_of(self._cluster))
        return secret and fleet.values_in(secret)

    def _revision(self, sources, version):
        secret = self._server.get(fleet.secret(sources[0]["secretRef"]["name"]))
        return secret and fleet.values_in(secret) | {VERSION: version}

    def end(self):
        """Its timers must not reach a later Cluster of the same name."""
        self._server = Server(self._clock)

    def set_up(self, up):
        """Whether it would be Available, were its values good."""
        self.is_up = up
        self.report()

    def report(self):
        well, cluster = self.is_up and not self._sick, self._server.get(self._cluster)
        if well != bool(self.well_since):
            self.well_since = self._clock.now if well else None
        if cluster and not cluster["spec"]["paused"]:
            old = fleet.condition(cluster, "Available")
            condition = {"type": "Available", "status": str(well), "reason": "Seen"}
            condition["observedGeneration"] = objects.generation(cluster)
            same = old.get("status") == str(well)
            now = objects.timestamp(self._clock.now)
            condition["lastTransitionTime"] = old["lastTransitionTime"] if same else now
            self._server.put(cluster | {"status": {"conditions": [condition]}})

    def apply(self, revision, *, installing=False):
        if revision != self.running:
            self.running, self.install_failed = revision, False
            self.installed_at = None if installing else self._clock.now
            sick = SICKENS in harms(revision)
            self._clock.after(_SICKENS_AFTER if sick else _RECOVERS_AFTER, self._take_effect)

    def _take_effect(self):
        self._sick = SICKENS in harms(self.running)
        self.report()

    def wake_installer(self):
        self._clock.after(self._rng.uniform(0.05, 0.5), self._install)

    def _install(self):
        """The App follows the PackageInstall at once, but takes up nothing until its flight is over."""
        install, old = self._server.get(self._carvel.install), self._server.get(self._carvel.app)
        if not install:
            return
        app = self._server.put(self._carvel._app_for(install) | objects.pick(old or {}, ["status"]))
        seen = objects.uid(app), objects.generation(app)
        if self._flight and self._flight[0] != objects.uid(app):
            self._flight = None
        if self._flight:
            if app["spec"].get("canceled"):
                self._land_after(_CANCELS_AFTER, FAILED)
        elif seen != self._app_seen:
            self._app_seen = seen
            self._start(app)

    def _start(self, app):
        if app["spec"].get("canceled") or app["spec"].get("paused"):
            self._say(None, objects.generation(app))
            return
        version = objects.annotations(app)[carvel.VERSION]
        revision = self._revision(app["spec"]["template"][0]["ytt"]["valuesFrom"], version)
        self._flight = objects.uid(app), self._clock.now
        self._say(RECONCILING, objects.generation(app))
        if not revision or not self.is_up:
            # It tries again later.
            self._app_seen = None
            self._land_after(3, FAILED if self.is_up else RECONCILING)
            return
        self.apply(revision, installing=True)
        found = harms(revision)
        seconds = _HANGS_FOR if HANGS in found else self._rng.uniform(0.5, 2)
        self._land_after(seconds, FAILED if found & {FAILS, HANGS} else SUCCEEDED)

    def _land_after(self, seconds, result):
        flight = self._flight

        def land():
            if self._flight == flight:
                self._flight, self.install_failed = None, result == FAILED
                if result == SUCCEEDED:
                    self.installed_at = self.installed_at or self._clock.now
                self._say(result)
                self.wake_installer()

        self._clock.after(seconds, land)

    def _say(self, result, generation=None):
        install, app = self._server.get(self._carvel.install), self._server.get(self._carvel.app)
        if not (install and app):
            return
        status = dict(app.get("status", {}))
        status["observedGeneration"] = generation or status.get("observedGeneration")
        status["friendlyDescription"] = result or carvel.STOPPED
        if result:
            status["conditions"] = [{"type": result, "status": "True"}]
        if result in (SUCCEEDED, FAILED):
            status["consecutiveReconcileSuccesses"] = int(result == SUCCEEDED)
        self._server.put(app | {"status": status})
        copied = objects.pick(status, ["conditions"]) | {"observedGeneration": objects.generation(install)}
        self._server.put(install | {"status": copied})
