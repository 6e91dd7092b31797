"""The names in kapp-controller's configs and values."""

from addons.api.wire import GROUP
from addons.core.objects import Kind

CONFIG = Kind("run.tanzu.vmware.com", "KappControllerConfig", "v1alpha3")
PROFILE = Kind(GROUP, "KappControllerProfile", "v1alpha1", namespaced=False)

CARVEL_PACKAGE = "kapp-controller.carvel.dev"
CONTROL_PLANE_LABEL = "node-role.kubernetes.io/control-plane"

CONTROLLER_PATH = ("spec", "kappController")
SETTINGS_PATH = (*CONTROLLER_PATH, "config")
DEPLOYMENT_PATH = (*CONTROLLER_PATH, "deployment")
TOLERATIONS_PATH = (*DEPLOYMENT_PATH, "tolerations")

# In the order that Tanzu writes them.
DEPLOYMENT_FIELDS = (
    "hostNetwork",
    "priorityClassName",
    "concurrency",
    "tolerations",
    "apiPort",
    "metricsBindAddress",
)
# The fields of a config that become values, in the order that `explain` shows them.
VALUE_PATHS = (
    ("spec", "namespace"),
    (*CONTROLLER_PATH, "createNamespace"),
    (*CONTROLLER_PATH, "globalNamespace"),
    *((*DEPLOYMENT_PATH, field) for field in DEPLOYMENT_FIELDS),
    ("spec", "nodeSelector"),
)
