"""Every name that tenancy shares with Accurate and other programs."""

import enum

from addons.core import kstatus, plan
from addons.core.objects import Kind

SUB_NAMESPACE = Kind("accurate.cybozu.com", "SubNamespace", "v2")
SUB_NAMESPACE_RESOURCE = "subnamespaces"
SUB_NAMESPACE_CRD = f"{SUB_NAMESPACE_RESOURCE}.{SUB_NAMESPACE.group}"

PREFIX = "accurate.cybozu.com/"
# No glob in the config matches a key under these.
RESERVED_PREFIXES = (PREFIX, "internal." + PREFIX)

TYPE_LABEL = PREFIX + "type"
PARENT_LABEL = PREFIX + "parent"
TEMPLATE_LABEL = PREFIX + "template"
TREE_LABELS = (TYPE_LABEL, PARENT_LABEL, TEMPLATE_LABEL)
CREATED_BY = {"app.kubernetes.io/created-by": "accurate"}

PROPAGATE_ANNOTATION = PREFIX + "propagate"
FROM_ANNOTATION = PREFIX + "from"

FINALIZER = PREFIX + "finalizer"
FIELD_MANAGER = "accurate-controller"

ROOT, TEMPLATE = "root", "template"
CREATE, UPDATE = MODES = ("create", "update")

# A copy that carried these would be claimed, and pruned, by the tool that made its source.
GITOPS_KEYS = ("argocd.argoproj.io/*", "*.toolkit.fluxcd.io/*", "meta.helm.sh/*", "helm.sh/*")

TOKEN_SECRET_TYPE = "kubernetes.io/service-account-token"
CLUSTER_SECRET_SUFFIXES = ("-kubeconfig", "-data-values")


class TenancyReason(enum.StrEnum):
    CONFLICT = "Conflict"
    HOLDS_CLUSTERS = "HoldsClusters"
    INVALID_INPUT = "InvalidInput"
    REFUSED = "Refused"
    TERMINATING = "Terminating"
    WRITE_FAILED = plan.WRITE_FAILED


# Of a SubNamespace. As in Accurate, one that is current has no condition at all.
VERDICTS = kstatus.Verdicts(current=(), stalled=(TenancyReason.CONFLICT,))
