"""Every name that the addons share with other programs."""

import enum

from addons.core import kstatus, plan
from addons.core.objects import Kind

GROUP = "addons.internal"
ADDON_CONFIG = Kind(GROUP, "AddonConfig", "v1alpha1")
ADDON_PROFILE = Kind(GROUP, "AddonProfile", "v1alpha1", namespaced=False)
ROLLOUT = Kind(GROUP, "AddonRollout", "v1alpha1", namespaced=False)

# Prometheus labels.
ADDON_METRIC_LABEL = "addon"
ROLLOUT_METRIC_LABEL = "rollout"


class Part(enum.StrEnum):
    """The objects that a Cluster has for an addon. Each is named `<cluster>-<addon>-<part>`."""

    CONFIG = "package"
    GENERATED = "profile"
    VALUES = "data-values"
    OVERLAY = "overlay"


VALUES_KEY = "values.yaml"
OVERLAY_KEY = "tolerations.yaml"

# On the values Secret: what it holds, since when, and which fields that changed.
REVISION_ANNOTATION, CHANGED_AT_ANNOTATION, CHANGED_FIELDS_ANNOTATION = CHANGE_ANNOTATIONS = (
    "addons.internal/revision",
    "addons.internal/changed-at",
    "addons.internal/changed-fields",
)
# On a stored revision. It lacks ADDON_LABEL, whose watch would bring its body.
REVISION_LABEL = "addons.internal/revision-of"
RECORD_ANNOTATION = "addons.internal/record"
ID_LENGTH = 10

# On the values Secret: which of its labels a profile asked for.
LABELS_ANNOTATION = "addons.internal/secret-labels"

# In a live revision's record: the id of the revision that a rollout holds back.
PENDING = "pending"
# There too, for as long as a rollout has yet to prove that revision.
TRIAL = "trial"
# There too: the id of the revision whose trial has failed.
FAILED_TRIAL = "failed"

ADDON_LABEL = "addons.internal/addon"
GENERATED_LABEL = "addons.internal/generated"
PROFILES_ANNOTATION = "addons.internal/profiles"
VERSIONS_ANNOTATION = "addons.internal/provider-versions"
ACCEPT = "accept"
# A profile's `state`.
ABSENT = "Absent"
FINALIZER = "addons.internal/delete-secret"
# On a Secret: an expression may read it under a name that it has worked out.
READABLE_LABEL = "addons.internal/readable"

CLUSTER_NAME_LABEL = "cluster.x-k8s.io/cluster-name"
PAUSED_ANNOTATION = "cluster.x-k8s.io/paused"
MOVE_ANNOTATION = "clusterctl.cluster.x-k8s.io/delete-for-move"
KUBECONFIG_SUFFIX = "-kubeconfig"
KUBECONFIG_KEY = "value"

# On a Cluster: how rollouts are to treat it. On a config, only `SKIP` counts, and for that addon alone.
ROLLOUT_ANNOTATION = "addons.internal/rollout"
SKIP, IMMEDIATE = "skip", "immediate"

ROLLOUT_FINALIZER = "addons.internal/release-clusters"
# On an AddonRollout. The first is ours, and the others are requests.
STATE_ANNOTATION = "addons.internal/state"
RESUME_ANNOTATION = "addons.internal/resume"
UNDO_ANNOTATION = "addons.internal/undo"
# Followed by a wave's name.
APPROVAL_PREFIX = "approve.addons.internal/"
# The wave of the clusters that no wave selects. No wave of a user's can have this name.
LAST_WAVE = "Others"

CA_CERTS = "caCerts"
HTTP_PROXY = "httpProxy"
HTTPS_PROXY = "httpsProxy"
NO_PROXY = "noProxy"
SKIP_TLS = "dangerousSkipTLSVerify"

# The proxy and trust settings, each with the Cluster annotation that is its last resort.
SETTING_ANNOTATIONS = {
    CA_CERTS: "tkg.tanzu.vmware.com/tkg-proxy-ca-cert",
    HTTP_PROXY: "tkg.tanzu.vmware.com/tkg-http-proxy",
    HTTPS_PROXY: "tkg.tanzu.vmware.com/tkg-https-proxy",
    NO_PROXY: "tkg.tanzu.vmware.com/tkg-no-proxy",
    SKIP_TLS: "tkg.tanzu.vmware.com/skip-tls-verify",
}

READY = "Ready"
PAUSED = "Paused"
INSTALLED = "Installed"


class Reason(enum.StrEnum):
    RENDERED = "Rendered"
    NO_CLUSTER = "NoCluster"
    CONFLICT = "Conflict"
    INVALID_INPUT = "InvalidInput"
    MISSING_REFERENCE = "MissingReference"
    WRITE_FAILED = plan.WRITE_FAILED
    PAUSED = "Paused"
    HELD = "Held"
    PROFILES_CHANGED = "ProfilesChanged"
    WAITING = "WaitingForCluster"
    FORBIDDEN = "Forbidden"


class InstallReason(enum.StrEnum):
    SUCCEEDED = "InstallSucceeded"
    IN_PROGRESS = "Installing"
    WAITING = Reason.WAITING
    FAILED = "InstallFailed"
    PAUSED = "InstallPaused"
    UNINSTALLING = "Uninstalling"
    UNINSTALLED = "Uninstalled"
    NOT_ALLOWED = "NotAllowed"
    NO_CRD = "MissingCRD"
    MANAGED_BY_NEIGHBOUR = "ManagedByTanzu"
    CONFLICT = Reason.CONFLICT
    WRITE_FAILED = Reason.WRITE_FAILED
    # Only a command says this, for a user with fewer rights than the controller.
    CANNOT_TELL = "CannotTell"


class ProfileReason(enum.StrEnum):
    """A profile also takes the reason of the first of its Clusters that is not up to date."""

    APPLIED = "Applied"
    PENDING = "Pending"
    UNSUPPORTED = "Unsupported"


class RolloutReason(enum.StrEnum):
    """What most needs an operator comes first."""

    UNSUPPORTED = "Unsupported"
    HALTED = "Halted"
    ROLLED_BACK = "RolledBack"
    NO_CANARY = "NoCanary"
    PAUSED = "Paused"
    AWAITING_APPROVAL = "AwaitingApproval"
    WAITING_FOR_WINDOW = "WaitingForWindow"
    PROGRESSING = "Progressing"
    CLUSTERS_HELD = "ClustersHeld"
    COMPLETE = "Complete"


# The cluster is as its revision asks.
FINISHED = (InstallReason.SUCCEEDED, InstallReason.UNINSTALLED)

# What is only missing may come with the same sync, or from another controller, so it stalls nothing.
VERDICTS = kstatus.Verdicts(
    current=(Reason.RENDERED, *FINISHED, ProfileReason.APPLIED),
    stalled=(
        Reason.CONFLICT,
        Reason.INVALID_INPUT,
        Reason.PROFILES_CHANGED,
        Reason.FORBIDDEN,
        InstallReason.FAILED,
        InstallReason.NOT_ALLOWED,
        InstallReason.MANAGED_BY_NEIGHBOUR,
        ProfileReason.UNSUPPORTED,
    ),
)

# A wait that somebody has asked for, such as a pause or an approval, is no failure.
ROLLOUT_VERDICTS = kstatus.Verdicts(
    current=(RolloutReason.COMPLETE,),
    stalled=(
        RolloutReason.UNSUPPORTED,
        RolloutReason.HALTED,
        RolloutReason.ROLLED_BACK,
        RolloutReason.NO_CANARY,
    ),
)

# These are nobody's fault, and end by themselves.
UNFINISHED = (InstallReason.IN_PROGRESS, InstallReason.WAITING, InstallReason.UNINSTALLING)
