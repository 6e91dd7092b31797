"""Many pairs at once, and what the controller's own counters say of its work on them."""

from tests.support import fleet
from tests.support.waiting import eventually

CONTROLLER = "kappcontrollerconfig"

_OWN_BOOKS = ("accessreviews", "leases", "addoncontrollers")


def create(api, namespace, count, prefix="c", **cluster_options):
    return [fleet.create_pair(api, namespace, f"{prefix}{n:03}", **cluster_options) for n in range(count)]


def wait_rendered(api, namespace, count, timeout=60):
    """Until so many configs of the namespace are Ready at their current generation."""

    def rendered(config):
        ready = fleet.condition(config)
        return (ready.get("reason"), ready.get("observedGeneration")) == (
            "Rendered",
            config["metadata"]["generation"],
        )

    eventually(lambda: sum(map(rendered, api.list(*fleet.CONFIG, namespace))) == count, timeout)


def edit_lands(api, pair, number):
    """Edit the config, and wait for the Secret and the status to follow."""
    cluster, config = pair
    generation = fleet.set_concurrency(api, config, number)["metadata"]["generation"]
    eventually(lambda: fleet.concurrency(api, cluster) == number)
    eventually(lambda: api.get(config)["status"]["observedGeneration"] == generation)


def reconciles(controller, **labels):
    return controller.metric("controller_runtime_reconcile_total", controller=CONTROLLER, **labels)


def is_change(request):
    """For the proxy's requests: a write, other than a question about rights, a Lease or the settings."""
    return request.is_write and not any(part in request.path for part in _OWN_BOOKS)
