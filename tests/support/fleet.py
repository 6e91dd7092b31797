"""Builders for Clusters, configs and their kin, and questions about them. Names are spelt out on purpose:
a test that took them from the source could not notice a change to the wire format."""

import base64

import yaml

from addons.core import objects
from addons.sandbox.api import ref
from tests.support.waiting import eventually

CONFIG = ("run.tanzu.vmware.com/v1alpha3", "KappControllerConfig")
CLUSTER = ("cluster.x-k8s.io/v1beta2", "Cluster")
PROFILE = ("addons.internal/v1alpha1", "KappControllerProfile")
OUR_LABEL = "addons.internal/addon"
CLUSTER_LABEL = "cluster.x-k8s.io/cluster-name"
PAUSED = "cluster.x-k8s.io/paused"
TKR = "run.tanzu.vmware.com/tkr"
T = "tkg.tanzu.vmware.com/"


def b64(text):
    return base64.b64encode(text.encode()).decode()


def cluster(name, namespace="fleet", *, cidr="100.64.0.0/13", spec=None, **metadata):
    network = {"clusterNetwork": {"services": {"cidrBlocks": [cidr]}}} if cidr else {"paused": False}
    return objects.with_metadata(ref(*CLUSTER, name, namespace), **metadata) | {
        "spec": network | (spec or {})
    }


def config(name, namespace="fleet", *, spec=None, **metadata):
    return objects.with_metadata(ref(*CONFIG, name, namespace), **metadata) | {"spec": spec or {}}


def config_for(cluster, spec=None, *, owned=False, **metadata):
    """Linked by its name, or with `owned` by an owner reference, for which the Cluster needs its UID."""
    if owned:
        metadata["ownerReferences"] = [owner(cluster)]
    name = f"{objects.name(cluster)}-kapp-controller-package"
    return config(name, objects.namespace(cluster), spec=spec, **metadata)


def generated_for(cluster):
    return ref(*CONFIG, f"{objects.name(cluster)}-kapp-controller-profile", objects.namespace(cluster))


def owner(obj, **changes):
    return (
        objects.pick(obj, ("apiVersion", "kind")) | objects.pick(obj["metadata"], ("name", "uid")) | changes
    )


def bootstrap(cluster, config_name):
    provider = {"apiGroup": "run.tanzu.vmware.com", "kind": CONFIG[1], "name": config_name}
    kapp = {"refName": "kapp-controller.tanzu.vmware.com.0.41.2", "valuesFrom": {"providerRef": provider}}
    return ref(CONFIG[0], "ClusterBootstrap", *reversed(objects.key(cluster))) | {"spec": {"kapp": kapp}}


def profile(name, template, *, labels=None, **spec):
    selector = {"matchLabels": labels} if labels else {}
    return ref(*PROFILE, name) | {"spec": {"clusterSelector": selector, "template": template, **spec}}


def secret(name, namespace="fleet", data=None, **metadata):
    encoded = {key: b64(text) for key, text in (data or {}).items()}
    return objects.with_metadata(ref("v1", "Secret", name, namespace), **metadata) | {"data": encoded}


def secret_of(cluster, data=None, **metadata):
    name = f"{objects.name(cluster)}-kapp-controller-data-values"
    return secret(name, objects.namespace(cluster), data, **metadata)


def settings(**fields):
    """A spec with these under kappController.config."""
    return {"kappController": {"config": fields}}


def deployment(**fields):
    return {"kappController": {"deployment": fields}}


def ca_source(name="corp-ca", key="ca.crt"):
    return {"sources": {"caCerts": [{"secretKeyRef": {"name": name, "key": key}}]}}


def text_in(secret, key="values.yaml"):
    return base64.b64decode(secret["data"][key]).decode()


def values_in(secret):
    return yaml.safe_load(text_in(secret))


def condition(obj, type_="Ready"):
    """The condition, or an empty dict."""
    return next((each for each in obj.get("status", {}).get("conditions", ()) if each["type"] == type_), {})


# The rest need a server.


def text(api, cluster):
    return text_in(api.get(secret_of(cluster)))


def values(api, cluster):
    return values_in(api.get(secret_of(cluster)))


def concurrency(api, cluster):
    return values(api, cluster)["kappController"]["deployment"]["concurrency"]


def set_concurrency(api, config, number):
    return api.patch(config, {"spec": deployment(concurrency=number)})


def create_pair(api, namespace, name="one", spec=None, **cluster_options):
    """A Cluster and a config that it owns, as the server stored them."""
    made = api.create(cluster(name, namespace, **cluster_options))
    return made, api.create(config_for(made, spec, owned=True))


def settled_pair(api, namespace, name="one", spec=None, **cluster_options):
    """The same, once a controller has written the Secret and the status."""
    made, its_config = create_pair(api, namespace, name, spec, **cluster_options)
    eventually(lambda: api.get(its_config)["status"]["secretRef"])
    return made, api.get(its_config)


def events(api, obj, reason):
    fields = f"involvedObject.name={objects.name(obj)},reason={reason}"
    return api.list("v1", "Event", objects.namespace(obj), fields=fields)


def wait_for_reason(api, config, reason):
    """The message that goes with it. Tanzu's CRD keeps no conditions, so there it comes from the Event."""

    def message():
        if (ready := condition(api.get(config))).get("reason") == reason:
            return ready["message"]
        return not ready and next((event["message"] for event in events(api, config, reason)), None)

    return eventually(message)
