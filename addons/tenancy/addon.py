"""What tenancy registers with a manager."""

from addons.core.admission import Webhook
from addons.core.controller import Controller
from addons.tenancy import admission, namespaces, propagation, subnamespaces
from addons.tenancy.config import Config


def controllers(config: Config) -> list[Controller]:
    return [
        subnamespaces.SubNamespaceController(),
        namespaces.NamespaceController(config),
        *(
            propagation.PropagationController(kind, config.excluded, declared_at)
            for kind, declared_at in config.watches.items()
        ),
    ]


def webhooks(config: Config, *, cascading: bool) -> list[Webhook]:
    return [
        admission.SubNamespaceMutator(),
        admission.SubNamespaceValidator(config.naming_policies, cascading=cascading),
        admission.NamespaceValidator(cascading=cascading),
    ]
