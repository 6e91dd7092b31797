"""Refuses a config, a profile or a rollout that could never work, and warns about a config that may not."""

from addons.api import nulls, wire
from addons.api.errors import Unrenderable
from addons.core import objects
from addons.core.admission import Request, Verdict, Webhook
from addons.core.objects import Kind
from addons.core.reader import Reader
from addons.rollout import validation
from addons.sources import settings
from addons.targets import binding, checks, profiles
from addons.targets.addon import addon_for
from addons.targets.model import ConfigModel
from addons.targets.render import render
from addons.targets.target import Target


def _path(kind: Kind) -> str:
    return f"validate-{kind.group.replace('.', '-')}-{kind.version}-{kind.name.lower()}"


class ProfileWebhook(Webhook):
    def __init__(self, model: ConfigModel) -> None:
        self._model = model
        self.kind, self.path = model.profile_kind, _path(model.profile_kind)

    def review(self, request: Request, reader: Reader) -> Verdict:
        old, new = (each and nulls.spec_as_written(each, self.kind) for each in (request.old, request.new))
        if request.new and old != new:
            try:
                profiles.require_sound(addon_for(self._model, request.new), request.new | {"spec": new})
            except Unrenderable as error:
                return Verdict(denial=str(error))
        return Verdict()


class RolloutWebhook(Webhook):
    kind, path = wire.ROLLOUT, _path(wire.ROLLOUT)

    def review(self, request: Request, reader: Reader) -> Verdict:
        old, new = (
            list(validation.problems(nulls.spec_as_written(each, self.kind))) if each else []
            for each in (request.old, request.new)
        )
        # One that is wrong already can still be paused, and corrected a step at a time.
        return Verdict(denial="; ".join(str(each) for each in new if each not in old))


class ConfigWebhook(Webhook):
    def __init__(self, model: ConfigModel) -> None:
        self._model = model
        self.kind, self.path = model.config_kind, _path(model.config_kind)
        self.views = (model.views.clusters, *model.neighbour.bootstraps, *model.neighbour.signs)

    def review(self, request: Request, reader: Reader) -> Verdict:
        config = request.new
        if not config or objects.is_deleting(config) or self._model.neighbour.is_template(config):
            return Verdict()
        if request.old and request.old.get("spec") == config.get("spec"):
            return Verdict()
        addon = addon_for(self._model, config)
        pair = binding.bind(addon, config, reader)
        try:
            checks.require_renderable(addon, pair)
        except Unrenderable as error:
            return Verdict(denial=str(error))
        own = [
            *checks.config_warnings(addon, config),
            *settings.own_warnings(config, addon.model.renderer.settings_path, reader.now),
        ]
        try:
            warnings = render(Target(addon, pair.cluster, config, reader)).warnings if pair.cluster else own
        except Unrenderable as error:
            # The Cluster or a reference may be put right later, so the config is let in.
            warnings = [error.finding, *own]
        return Verdict(warnings=tuple(map(str, warnings)))
