"""Objects of the size and shape that a management cluster holds."""

from tests.support import fleet, paths

REAL_CLUSTER_CRD = paths.REAL_CRDS / "cluster.x-k8s.io_clusters.yaml"
CONCURRENCY = 4

_CONDITIONS = (
    "Available",
    "ControlPlaneAvailable",
    "InfrastructureReady",
    "RemoteConnectionProbe",
    "WorkersAvailable",
)


def _network(number):
    return f"10.{number // 256 % 256}.{number % 256}"


def dns_address(number):
    """It differs from cluster to cluster, so that one's values cannot pass for another's."""
    return f"{_network(number)}.10"


def cluster_name(number):
    return f"cluster-{number:05}"


def cluster(number, namespace):
    name = cluster_name(number)
    spec = {
        "clusterNetwork": {
            "pods": {"cidrBlocks": ["100.96.0.0/11"]},
            "services": {"cidrBlocks": [f"{_network(number)}.0/24"]},
            "serviceDomain": "cluster.local",
        },
        "controlPlaneEndpoint": {"host": f"{name}.k8s.example.com", "port": 6443},
        "controlPlaneRef": {
            "apiGroup": "controlplane.cluster.x-k8s.io",
            "kind": "KubeadmControlPlane",
            "name": name,
        },
        "infrastructureRef": {
            "apiGroup": "infrastructure.cluster.x-k8s.io",
            "kind": "VSphereCluster",
            "name": name,
        },
        "topology": {
            "classRef": {"name": "standard"},
            "version": "v1.33.4",
            "controlPlane": {"replicas": 3},
            "workers": {"machineDeployments": [{"class": "worker", "name": "pool-0", "replicas": 5}]},
        },
    }
    labels = {fleet.CLUSTER_LABEL: name, "site": f"dc{number % 4}"}
    return fleet.cluster(name, namespace, spec=spec, labels=labels)


def cluster_status(ready_workers=5):
    condition = {"status": "True", "observedGeneration": 1, "lastTransitionTime": "2025-01-01T00:00:00Z"}
    return {
        "phase": "Provisioned",
        "observedGeneration": 1,
        "initialization": {"controlPlaneInitialized": True, "infrastructureProvisioned": True},
        "controlPlane": {"desiredReplicas": 3, "readyReplicas": 3},
        "workers": {"desiredReplicas": 5, "readyReplicas": ready_workers},
        "conditions": [condition | {"type": name, "reason": name, "message": ""} for name in _CONDITIONS],
    }


def config_spec(concurrency=CONCURRENCY):
    proxy = "http://proxy.example.com:3128"
    settings = {"httpProxy": proxy, "httpsProxy": proxy, "noProxy": ".svc,.cluster.local,10.0.0.0/8"}
    return {"kappController": {"config": settings, "deployment": {"concurrency": concurrency}}}
