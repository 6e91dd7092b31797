"""Runs commands and controllers with no server."""

import contextlib
import datetime
import functools
import io
import types
import uuid

from addons.api import schema
from addons.cli import catalog, main
from addons.controllers import parts
from addons.core import objects
from addons.core.objects import Kind
from addons.core.snapshot import Snapshot
from addons.targets import binding
from addons.targets.addon import Addon, addon_for
from addons.targets.target import target_key

KAPP, TEMPLATED = catalog.models(install_packages=("kc",))
KAPP_ADDON = Addon("kapp-controller", KAPP)
NOW = datetime.datetime(2030, 1, 1, tzinfo=datetime.UTC)
TANZU_CRD = {
    "apiVersion": "apiextensions.k8s.io/v1",
    "kind": "CustomResourceDefinition",
    "metadata": {"name": "kappcontrollerconfigs.run.tanzu.vmware.com"},
    "spec": {"versions": [{"name": "v1alpha3"}]},
}


def addons(*arguments):
    """The command, in this process, which is many times quicker than a new one."""
    stdout, stderr = io.TextIOWrapper(io.BytesIO(), encoding="utf-8"), io.StringIO()
    with contextlib.redirect_stdout(stdout), contextlib.redirect_stderr(stderr):
        code = main.main([str(argument) for argument in arguments])
    stdout.flush()
    return types.SimpleNamespace(
        returncode=code, stdout=stdout.buffer.getvalue().decode(), stderr=stderr.getvalue()
    )


def stored(obj):
    """The object with the UID and the defaults that a server would give it."""
    for kind in (KAPP.config_kind, KAPP.profile_kind, TEMPLATED.profile_kind):
        if kind.describes(obj):
            # The status's default is left out, since the CRD in the test may be Tanzu's.
            obj = obj | objects.pick(schema.with_defaults(obj, schema.of(kind)), ("metadata", "spec"))
    uid = str(uuid.uuid5(uuid.NAMESPACE_URL, objects.title(obj)))
    return obj | {"metadata": {"uid": uid} | obj["metadata"]}


def world(*contents, **options):
    return Snapshot(map(stored, contents), now=NOW, **options)


def now_in(snapshot, obj):
    return snapshot.whole(Kind(objects.group_of(obj), obj["kind"]), objects.key(obj))


def job(snapshot, config):
    """The controller that has a config, and its key for that."""
    model = KAPP if KAPP.config_kind.describes(config) else TEMPLATED
    targets, unused, _ = _controllers(model)
    addon, config = addon_for(model, config), snapshot.get(model.views.configs, objects.key(config))
    if not binding.is_winner(addon, config, snapshot):
        return unused, objects.key(config)
    return targets, target_key(addon.name, binding.link(addon, config, snapshot).cluster)


_controllers = functools.cache(parts.controllers)


def reconcile(snapshot, controller, obj):
    """One reconcile's step, after it has been played out and a second has been seen to write nothing."""
    key = obj if isinstance(obj, objects.Key) else objects.key(obj)
    step = snapshot.step(controller, key)
    snapshot.play(step.plan.writes)
    again = snapshot.step(controller, key)
    assert again is None or not again.plan.writes
    return step


def reconcile_config(snapshot, config):
    return reconcile(snapshot, *job(snapshot, config))


def summary(step):
    return [f"{write.verb} {write.target['kind']}" for write in step.plan.writes]
