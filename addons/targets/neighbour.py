"""Another controller that serves the same configs, and whose ways we must then respect."""

from addons.core.objects import Key, Object
from addons.core.problems import Problem
from addons.core.reader import Reader
from addons.core.views import View


class Neighbour:
    """A controller that serves the same configs. The base class stands for there being none."""

    name = ""
    # The Lease that it leads by, which we must never take.
    lease = ""
    # Its CRD, or whatever else shows whether it is present.
    signs: tuple[View, ...] = ()
    # Objects, each named after a Cluster, by which it appoints that Cluster's config.
    bootstraps: tuple[View, ...] = ()
    # What it puts on configs and Clusters: labels that name a Cluster, and annotations that we read.
    cluster_name_labels: tuple[str, ...] = ()
    annotations: tuple[str, ...] = ()

    @staticmethod
    def appointed(bootstrap: Object) -> list[Key]:
        """The config that a bootstrap names. The views in `bootstraps` have this as an index."""
        return []

    def is_present(self, reader: Reader) -> bool:
        return False

    def check(self, reader: Reader) -> None:
        """Raise `UserError` for a flag that would set us against it."""

    def manages(self, cluster: Object) -> bool:
        """Whether it gives this Cluster its config and installs the addon there."""
        return False

    def renders(self, config: Object) -> bool:
        """Whether it writes this config's values too, while it is present."""
        return False

    def is_template(self, config: Object) -> bool:
        return False

    def waits_for_values(self, cluster: Object) -> bool:
        """Whether it has paused the Cluster itself, and expects the values all the same."""
        return False

    def new_secret_labels(self, cluster: Object) -> dict[str, str]:
        return {}

    def refusal(self, spec: Object, reader: Reader) -> Problem | None:
        """A field of a config's spec that cannot be used while it is present."""
        return None
