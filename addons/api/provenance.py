"""A config's note of the Cluster and the profiles that it was last rendered for. A move keeps it."""

from typing import NamedTuple

from addons.api import wire
from addons.core import objects
from addons.core.objects import Object


class Provenance(NamedTuple):
    """The annotation, in which a slash divides these."""

    # The Cluster's, which no move or restore keeps.
    uid: str = ""
    names: str = ""

    @staticmethod
    def of(config: Object) -> "Provenance":
        noted = objects.dig(config, "metadata", "annotations", wire.PROFILES_ANNOTATION) or ""
        return Provenance(*noted.split("/", 1))

    def is_elsewhere(self, cluster: Object) -> bool:
        """Whether it was rendered for this Cluster in another place, and not since."""
        return self.uid not in ("", wire.ACCEPT, objects.uid(cluster))
