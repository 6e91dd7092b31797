"""The fields of configs and profiles that are not one addon's own. Selectors and values stay dicts."""

from typing import Self

from addons.api.fields import Field, Fields, ListOf, Nested
from addons.core.objects import Object


class KeyRef(Fields):
    name = Field[str]()
    key = Field[str]()


class CaSource(Fields):
    """It has exactly one of its fields."""

    secret_key_ref = Nested(KeyRef)
    config_map_key_ref = Nested(KeyRef)


class SecretRef(Fields):
    name = Field[str]()


class ProxySource(Fields):
    secret_ref = Nested(SecretRef)


class SourcesSpec(Fields):
    topology = Field(False)
    cluster_no_proxy = Field(False)
    ca_certs = ListOf(CaSource)
    proxy = Nested(ProxySource)


class ChartSpec(Fields):
    repository = Field("")
    name = Field("")
    secret_ref = Nested(SecretRef)
    cert_secret_ref = Nested(SecretRef)


class InstallSpec(Fields):
    """One profile may set only some of these."""

    version = Field("")
    package = Field("")
    allow_downgrade = Field(False)
    chart = Nested(ChartSpec)
    namespace = Field("")
    release_name = Field("")
    timeout = Field("")
    service_account_name = Field("")


class TemplateSpec(Fields):
    """What profiles can set. No one kind has all of these."""

    sources = Nested(SourcesSpec)
    install = Nested(InstallSpec)
    values = Field[Object | None](None)
    secret_labels = Field[dict[str, str]]({})
    deletion_policy = Field("")
    state = Field("")
    depends_on = Field[list[str]]([])


class ConfigSpec(TemplateSpec):
    """Of a stored config, or of one that has been laid over its profiles."""

    # Empty for a kind that serves one addon.
    addon = Field("")
    inherit_profiles = Field[bool | None](None)

    @classmethod
    def of(cls, config: Object) -> Self:
        return cls(config.get("spec"))


class ConfigStatus(Fields):
    """Its conditions are read through `core/conditions.py`, as every kind's are."""

    cluster_name = Field[str | None](None)
    secret_ref = Field[str | None](None)
    revision = Field[str | None](None)
    installed_revision = Field[str | None](None)
    install_generation = Field[int | None](None)
    version = Field[str | None](None)

    @classmethod
    def of(cls, config: Object) -> Self:
        return cls(config.get("status"))


class Selecting(Fields):
    """The spec of a kind that selects Clusters. An empty selector selects all."""

    cluster_selector = Field[Object]({})
    namespace_selector = Field[Object]({})

    @classmethod
    def of(cls, obj: Object) -> Self:
        return cls(obj["spec"])


class ProfileSpec(Selecting):
    # Empty for a kind that serves one addon.
    addon = Field("")
    priority = Field[int]()
    enabled_if = Field("")
    cluster_selector = Field[Object]()
    template = Nested(TemplateSpec)


def addon_in(obj: Object) -> str:
    """The addon that a config or a profile names. Empty for any other object."""
    return ConfigSpec(obj.get("spec")).addon


# Where messages point.
TEMPLATE_PATH = ("spec", ProfileSpec.template.key)
INHERIT_PATH = ("spec", ConfigSpec.inherit_profiles.key)
SOURCES_PATH = ("spec", ConfigSpec.sources.key)
INSTALL_PATH = ("spec", ConfigSpec.install.key)
VERSION_PATH = (*INSTALL_PATH, InstallSpec.version.key)
