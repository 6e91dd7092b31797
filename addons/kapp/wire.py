"""Every name that this addon shares with other programs."""

import enum

from addons.core.objects import Kind

CONFIG = Kind("run.tanzu.vmware.com", "KappControllerConfig", "v1alpha3")
BOOTSTRAP = Kind("run.tanzu.vmware.com", "ClusterBootstrap", "v1alpha3")
PROFILE = Kind("addons.internal", "KappControllerProfile", "v1alpha1", namespaced=False)
PACKAGE_INSTALL = Kind("packaging.carvel.dev", "PackageInstall", "v1alpha1")

CONFIG_CRD_FILE = "kappcontrollerconfigs.yaml"
PROFILE_CRD_FILE = "kappcontrollerprofiles.yaml"

# Names are a Cluster's name and one of these.
CONFIG_SUFFIX = "-kapp-controller-package"
GENERATED_SUFFIX = "-kapp-controller-profile"
VALUES_SUFFIX = "-kapp-controller-data-values"
OVERLAY_SUFFIX = "-kapp-controller-overlay"
INSTALL_SUFFIX = "-kapp-controller-addon"
KUBECONFIG_SUFFIX = "-kubeconfig"
TRUSTED_CA_SUFFIX = "-user-trusted-ca-secret"

VALUES_KEY = "values.yaml"
OVERLAY_KEY = "tolerations.yaml"
KUBECONFIG_KEY = "value"

OUR_LABELS = {"addons.internal/addon": "kapp-controller"}
GENERATED_LABEL = "addons.internal/generated"
FINALIZER = "addons.internal/delete-secret"

CLUSTER_NAME_LABEL = "cluster.x-k8s.io/cluster-name"
PAUSED_ANNOTATION = "cluster.x-k8s.io/paused"
MOVE_ANNOTATION = "clusterctl.cluster.x-k8s.io/delete-for-move"

TANZU_RELEASE_LABEL = "run.tanzu.vmware.com/tkr"
TANZU_CLUSTER_NAME_LABEL = "tkg.tanzu.vmware.com/cluster-name"
TANZU_PAUSED_ANNOTATION = "tkg.tanzu.vmware.com/paused"
TEMPLATE_ANNOTATION = "tkg.tanzu.vmware.com/template-config"

OVERLAY_ANNOTATION = "ext.packaging.carvel.dev/ytt-paths-from-secret-name.0"
CONTROL_PLANE_LABEL = "node-role.kubernetes.io/control-plane"

CA_CERTS = "caCerts"
HTTP_PROXY = "httpProxy"
HTTPS_PROXY = "httpsProxy"
NO_PROXY = "noProxy"
SKIP_TLS = "dangerousSkipTLSVerify"

# The fields of `kappController.config`, in the order written, each with the Cluster annotation behind it.
SETTING_ANNOTATIONS = {
    CA_CERTS: "tkg.tanzu.vmware.com/tkg-proxy-ca-cert",
    HTTP_PROXY: "tkg.tanzu.vmware.com/tkg-http-proxy",
    HTTPS_PROXY: "tkg.tanzu.vmware.com/tkg-https-proxy",
    NO_PROXY: "tkg.tanzu.vmware.com/tkg-no-proxy",
    SKIP_TLS: "tkg.tanzu.vmware.com/skip-tls-verify",
}
SETTINGS_PATH = ("spec", "kappController", "config")
DEPLOYMENT_PATH = ("spec", "kappController", "deployment")

# The fields of a spec that Tanzu's CRD has. It prunes all others.
TANZU_SPEC_FIELDS = frozenset({"namespace", "kappController"})
REFUSED_BESIDE_TANZU = "is refused beside Tanzu, whose CRD would drop it and whose controller would undo it"

READY = "Ready"
PAUSED = "Paused"
INSTALLED = "Installed"


class Reason(enum.StrEnum):
    RENDERED = "Rendered"
    NO_CLUSTER = "NoCluster"
    CONFLICT = "Conflict"
    INVALID_INPUT = "InvalidInput"
    MISSING_REFERENCE = "MissingReference"
    WRITE_FAILED = "WriteFailed"
    PAUSED = "Paused"
