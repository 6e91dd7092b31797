"""The fields of a KappControllerConfig that are kapp-controller's own."""

from addons.api.configs import ConfigSpec
from addons.api.fields import Field, Fields, Nested
from addons.core.objects import Object


class DeploymentSpec(Fields):
    host_network = Field[bool]()
    priority_class_name = Field[str]()
    concurrency = Field[int]()
    tolerations = Field[list[dict[str, str]]]()
    api_port = Field[int]()
    metrics_bind_address = Field[str]()


class ControllerSpec(Fields):
    create_namespace = Field[bool]()
    global_namespace = Field[str]()
    deployment = Nested(DeploymentSpec)
    # The proxy and trust settings, which `sources/` reads.
    config = Field[Object]({})


class KappSpec(ConfigSpec):
    namespace = Field[str]()
    kapp_controller = Nested(ControllerSpec)
    format = Field("")
    node_selector = Field[dict[str, str] | None](None)

    @property
    def is_for_carvel(self) -> bool:
        return self.format == "Carvel"
