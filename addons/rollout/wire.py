"""Every name that rollouts share with people and other programs."""

import enum

from addons.api import wire as fleet
from addons.core import kstatus
from addons.core.objects import Kind

ROLLOUT = Kind("addons.internal", "AddonRollout", "v1alpha1", namespaced=False)
FINALIZER = "addons.internal/release-clusters"

# On an AddonRollout. The first is ours, and the others are requests.
STATE_ANNOTATION = "addons.internal/state"
RESUME_ANNOTATION = "addons.internal/resume"
UNDO_ANNOTATION = "addons.internal/undo"
# Followed by a wave's name.
APPROVAL_PREFIX = "approve.addons.internal/"

# On a Cluster.
CLUSTER_ANNOTATION = fleet.ROLLOUT_ANNOTATION
SKIP, IMMEDIATE = "skip", "immediate"

# The wave of the clusters that no wave selects. No wave of a user's can have this name.
LAST_WAVE = "Others"


class Reason(enum.StrEnum):
    """What most needs an operator comes first."""

    UNSUPPORTED = "Unsupported"
    HALTED = "Halted"
    ROLLED_BACK = "RolledBack"
    NO_CANARY = "NoCanary"
    PAUSED = "Paused"
    AWAITING_APPROVAL = "AwaitingApproval"
    PROGRESSING = "Progressing"
    CLUSTERS_HELD = "ClustersHeld"
    COMPLETE = "Complete"


# A wait that somebody has asked for, such as a pause or an approval, is no failure.
VERDICTS = kstatus.Verdicts(
    current=(Reason.COMPLETE,),
    stalled=(Reason.UNSUPPORTED, Reason.HALTED, Reason.ROLLED_BACK, Reason.NO_CANARY),
)
