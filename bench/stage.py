"""The benchmark's control plane: the real Cluster CRD, and the same state before each timing."""

import base64
import json
import time

import psutil
import urllib3

from addons.sandbox import api, binaries
from bench import client, pauses, samples, usage
from tests.support import fleet, plane, templated, waiting

_QUIET_SECONDS = 0.2
_QUIET_CPU_SECONDS = 0.04
_QUIET_TRIES = 50


class Stage(plane.Plane):
    """`admin` sets scenes. `bare` is the floor's client, and logs in as the controller does."""

    def __init__(self, options):
        # Left to itself, the API server would compact etcd in the middle of somebody's timing.
        super().__init__(garbage_collector=False, apiserver_flags=["--etcd-compaction-interval=0"])
        self.options = options
        self.pauses = pauses.Pauses()
        self._compacted = None
        self._namespaces = set()

    def __enter__(self):
        super().__enter__()
        try:
            if samples.REAL_CLUSTER_CRD.exists():
                self.kubectl("delete", "crd", "clusters.cluster.x-k8s.io", "--timeout=60s")
                self.install_crds(samples.REAL_CLUSTER_CRD)
            # The blocking client waits out the 429s of a kind's first moments, which the bare one would not.
            for kind in (fleet.CLUSTER, fleet.CONFIG, fleet.PROFILE, templated.CONFIG, templated.PROFILE):
                waiting.eventually(lambda kind=kind: self.api.list(*kind) == [])
            self.admin = client.Client(
                self, json.loads(self.kubeconfig.read_text())["users"][0]["user"]["token"]
            )
            self.bare = client.Client(self, self.controller_token)
        except BaseException:
            self.__exit__()
            raise
        return self

    def rounds(self):
        for number in range(self.options.rounds):
            self.pauses.begin_round(number)
            yield number

    def create_all(self, objects):
        self.admin.run([client.create(self.api, obj)] for obj in objects)

    def create_namespaces(self, names, **metadata):
        """Those that an earlier scenario made stay as they are."""
        namespaces = [api.ref("v1", "Namespace", name) for name in sorted({*names} - self._namespaces)]
        self._namespaces.update(names)
        self.create_all(each | {"metadata": each["metadata"] | metadata} for each in namespaces)

    def cpu_seconds(self, program):
        return usage.cpu_seconds(psutil.Process(self.children[program].pid))

    def level(self):
        """Let the servers finish what came before, and drop the history that it left in etcd."""
        self._wait_for_quiet()
        if self.compact():
            self._wait_for_quiet()

    def compact(self):
        """Return whether etcd had any history to drop."""
        revision = self._etcd("range", key=base64.b64encode(b"/").decode())["header"]["revision"]
        if stale := revision != self._compacted:
            self._etcd("compaction", revision=revision, physical=True)
            self._compacted = revision
        return stale

    def _wait_for_quiet(self):
        def used():
            return self.cpu_seconds(binaries.APISERVER) + self.cpu_seconds(binaries.ETCD)

        for _ in range(_QUIET_TRIES):
            before = used()
            time.sleep(_QUIET_SECONDS)
            if used() - before <= _QUIET_CPU_SECONDS:
                return

    def _etcd(self, method, **body):
        answer = urllib3.request("POST", f"{self._etcd_url}/v3/kv/{method}", json=body, timeout=120)
        assert answer.status == 200, f"etcd refused a {method}: {answer.data.decode()}"
        return answer.json()
