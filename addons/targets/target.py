"""A target is one addon on one Cluster. It is what the target controller reconciles."""

import dataclasses
import functools

from addons.api import wire
from addons.api.configs import ProfileSpec, TemplateSpec
from addons.core import objects
from addons.core.objects import Key, Object
from addons.core.reader import Reader
from addons.targets import binding, profiles
from addons.targets.addon import Addon


@dataclasses.dataclass(frozen=True)
class Target:
    """It lasts for one reconcile, as its reader does."""

    addon: Addon
    cluster: Object
    # The one whose values the Cluster gets. Empty if there is none.
    config: Object
    reader: Reader

    @property
    def cluster_key(self) -> Key:
        return objects.key(self.cluster)

    @property
    def key(self) -> Key:
        return target_key(self.addon.name, self.cluster_key)

    @functools.cached_property
    def matching(self) -> list[Object]:
        """The profiles whose selectors match the Cluster, whatever their `enabledIf` says."""
        return profiles.matching(self.addon, self.cluster, self.reader)

    @functools.cached_property
    def profiles(self) -> list[Object]:
        """Those that take part on the Cluster, weakest first."""
        return [each for each, says in zip(self.matching, self._enabled, strict=True) if says is not False]

    @functools.cached_property
    def _enabled(self) -> list[bool | None]:
        return [profiles.is_enabled(self.addon, each, self.cluster, self.reader) for each in self.matching]

    @property
    def is_undecided(self) -> bool:
        """Whether an `enabledIf` fails or waits, so that nobody knows which of its profiles is strongest."""
        return None in self._enabled

    def template_with(self, field: str) -> TemplateSpec:
        """That of the strongest profile which sets a field. It can be told even if others are unsound."""
        found = profiles.setters(self.profiles, (field,))
        return ProfileSpec.of(found[0]).template if found else TemplateSpec(None)

    @property
    def is_absent(self) -> bool:
        """Whether its profiles ask for it to be uninstalled."""
        return not self.is_undecided and self.template_with(TemplateSpec.state.key).state == wire.ABSENT

    @property
    def pause(self) -> str | None:
        return binding.pause(self.addon, self.config, self.cluster)

    @property
    def has_copy(self) -> bool:
        """Whether its config is a generated copy of what the profiles add up to."""
        return bool(self.config) and self.addon.model.is_copy(self.config)

    @property
    def inherits(self) -> bool:
        """Whether its config lies over the profiles."""
        return bool(self.config) and self.addon.model.inherits(self.config)

    def with_config(self, config: Object) -> "Target":
        return dataclasses.replace(self, config=config)


def target_key(addon: str, cluster: Key) -> Key:
    """For the queue, the log and the boards: `<namespace>/<cluster>/<addon>`."""
    return Key(cluster.namespace, f"{cluster.name}/{addon}")


def split_key(key: Key) -> tuple[str, Key]:
    """The addon and the Cluster."""
    cluster, _, addon = key.name.partition("/")
    return addon, Key(key.namespace, cluster)


def flow_of(addon: str) -> str:
    """An addon's targets share one turn at the workers, so that a costly addon starves no other."""
    return f"addon/{addon}"
