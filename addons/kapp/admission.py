"""Refuses a config that could never render, and warns about one that may not."""

from addons.core import objects
from addons.core.admission import Request, Verdict, Webhook
from addons.core.reader import Reader
from addons.kapp import binding, checks, values, views, wire
from addons.kapp.errors import Unrenderable
from addons.kapp.options import Options


class ConfigWebhook(Webhook):
    path = "validate-run-tanzu-vmware-com-v1alpha3-kappcontrollerconfig"
    kind = wire.CONFIG
    views = (views.CLUSTERS, views.BOOTSTRAPS, views.CONFIG_CRD)

    def __init__(self, options: Options) -> None:
        self._options = options

    def review(self, request: Request, reader: Reader) -> Verdict:
        config = request.new
        if not config or objects.is_deleting(config) or binding.is_template(config):
            return Verdict()
        if request.old and request.old.get("spec") == config.get("spec"):
            return Verdict()
        link = binding.link(config, reader)
        try:
            checks.require_renderable(config, link)
        except Unrenderable as error:
            return Verdict(denial=str(error))
        cluster = reader.get(views.CLUSTERS, link.cluster) if link else None
        try:
            if cluster:
                return Verdict(
                    warnings=tuple(map(str, values.render(config, cluster, reader, self._options).warnings))
                )
            faults = []
        except Unrenderable as error:
            # The Cluster or a reference may be put right later, so the config is let in.
            faults = [error.finding]
        return Verdict(warnings=tuple(map(str, [*faults, *checks.own_warnings(config, reader.now)])))
