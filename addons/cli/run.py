"""Watch configs, Clusters and our Secrets, and keep each Secret and status right."""

import pathlib
import signal
import sys
from typing import Any

import click

from addons.api import published
from addons.cli import catalog, flags, tenancy
from addons.cli.flags import boolean, count, duration, name, rate
from addons.controllers import parts
from addons.controllers.publisher import Publisher
from addons.controllers.rollout import RolloutController
from addons.controllers.webhooks import RolloutWebhook
from addons.core import objects
from addons.core.admission import Webhook
from addons.core.controller import Controller
from addons.core.problems import UserError
from addons.core.views import WATCH_FILTER_LABEL
from addons.runtime import logs
from addons.runtime.settings import Address, Election, Listener, Scope, Settings
from addons.targets.model import ConfigModel

_LEASE = "addons-leader"
# client-go's allowance for jitter between tries.
_RETRY_JITTER = 1.2


def _port(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 2**16:
        raise click.BadParameter(f"{text!r} is not a port")
    return int(text)


def _address(text: str | Address) -> Address | None:
    if isinstance(text, Address):
        return text
    if text in ("0", ""):
        return None
    host, colon, port = text.rpartition(":")
    if not colon:
        raise click.BadParameter(f"{text!r} is not HOST:PORT, :PORT or 0")
    return Address(host.strip("[]"), 0 if port == "0" else _port(port))


def _label_value(text: str) -> str:
    if not objects.is_label_value(text):
        raise click.BadParameter(f"{text!r} is not a valid label value")
    return text


def _flag(section: str, usage: str, type: Any, default: object, help: str) -> flags.Flag:
    """`usage` is the flag, its value's placeholder, and the parameter that takes it if that differs."""
    flag, metavar, *parameter = usage.split()
    more = {"is_flag": False, "flag_value": "true"} if type is boolean else {}
    help += f" (default: {default})" if default else ""
    return flags.Flag(
        [flag, *parameter], section=section, metavar=metavar, type=type, default=default, help=help, **more
    )


_PATH = click.Path(readable=False, path_type=pathlib.Path)
_HEALTH, _METRICS = Address("127.0.0.1", 18316, chosen=False), Address("127.0.0.1", 18317, chosen=False)
# Each row is a flag's usage, type, default and help.
_SECTIONS: dict[str, list[tuple[str, Any, object, str]]] = {
    "Serving": [
        ("--health-addr HOST:PORT health", _address, _HEALTH, "/healthz and /readyz; 0 is off"),
        ("--metrics-bind-addr HOST:PORT metrics", _address, _METRICS, "/metrics; 0 is off"),
        ("--webhook-cert-dir DIR", _PATH, None, "serve webhooks with the tls.crt and tls.key here"),
        ("--webhook-server-host HOST", str, "", "where to serve webhooks (default: every interface)"),
        ("--webhook-server-port PORT", _port, "9865", "where to serve webhooks"),
        ("--log-format text|json", click.Choice(["text", "json"]), "text", "how to write log lines"),
    ],
    "Leader election": [
        ("--leader-elect [BOOL]", boolean, "false", "write only while holding a Lease"),
        ("--leader-elect-id NAME lease", name, "", f"the Lease (default: {_LEASE}, plus a shard's suffix)"),
        ("--leader-elect-namespace NAME lease_namespace", name, "", "its namespace (default: the pod's own)"),
        ("--leader-elect-lease-duration TIME lease_duration", duration, "15s", "how long standbys wait"),
        ("--leader-elect-renew-deadline TIME deadline", duration, "10s", "how long a leader acts unrenewed"),
        ("--leader-elect-retry-period TIME retry", duration, "2s", "how often the Lease is renewed"),
    ],
    "Pace": [
        ("--cluster-concurrency N concurrency", count, "32", "reconciles at once, for each controller"),
        ("--sync-period TIME", duration, "10m", "how often all is checked again, from the caches"),
        # A healthy watch carries a bookmark each minute, so a longer silence means a dead connection.
        ("--watch-timeout TIME", duration, "75s", "reconnect a watch that is silent for this long"),
        ("--kube-api-qps N qps", rate, "0", "cap on requests a second; 0 is none"),
        ("--kube-api-burst N burst", count, "30", "requests that may pass the cap at once"),
    ],
    "Tenancy": [
        ("--tenancy-config FILE", _PATH, None, "keep namespace trees, by this Accurate config file"),
        (
            "--tenancy-without-webhooks [BOOL] unguarded",
            boolean,
            "false",
            "start although whoever can label a namespace can then read any tree's Secrets",
        ),
        (
            "--webhook-allow-cascading-deletion [BOOL] cascading",
            boolean,
            "false",
            "let a namespace be deleted together with its sub-namespaces",
        ),
    ],
    "Rollouts": [
        (
            "--workload-checks [BOOL]",
            boolean,
            "false",
            "let rollouts read workload clusters, with their kubeconfigs",
        ),
    ],
    "Sharding": [
        ("--namespace NAME", name, "", "look only at this namespace"),
        ("--watch-filter VALUE", _label_value, "", f"look only at Clusters with this {WATCH_FILTER_LABEL}"),
    ],
}


def _election(
    leader_elect: bool,
    lease: str,
    lease_namespace: str,
    lease_duration: float,
    deadline: float,
    retry: float,
    scope: Scope,
    models: list[ConfigModel],
) -> Election | None:
    if not leader_elect:
        return None
    shard = published.shard_id(scope.namespace, scope.watch_filter)
    lease = lease or (f"{_LEASE}-{shard}" if scope else _LEASE)
    election = Election(lease, lease_namespace, lease_duration, deadline, retry)
    for neighbour in (model.neighbour for model in models):
        if election.name == neighbour.lease:
            cause = f"that Lease is {neighbour.name}'s, and holding it would stop its other controllers"
            raise UserError(f"--leader-elect-id: {cause}")
    if election.lease_duration <= election.renew_deadline:
        raise UserError("--leader-elect-lease-duration must be longer than --leader-elect-renew-deadline")
    if election.renew_deadline <= _RETRY_JITTER * election.retry_period:
        raise UserError(
            f"--leader-elect-renew-deadline must be over {_RETRY_JITTER} times --leader-elect-retry-period"
        )
    return election


def _admission(
    webhook_cert_dir: pathlib.Path | None, webhook_server_host: str, webhook_server_port: int
) -> Listener | None:
    address = Address(webhook_server_host, webhook_server_port)
    return Listener(address, webhook_cert_dir) if webhook_cert_dir else None


def _tenancy(
    path: pathlib.Path | None, cascading: bool, unguarded: bool, settings: Settings
) -> tuple[list[Controller], list[Webhook], str]:
    """Its parts, and its config as it is published."""
    if not path:
        if cascading:
            raise UserError("--webhook-allow-cascading-deletion needs --tenancy-config")
        if unguarded:
            raise UserError("--tenancy-without-webhooks needs --tenancy-config")
        return [], [], ""
    if settings.scope:
        raise UserError("--tenancy-config cannot go with --namespace or --watch-filter: trees span shards")

    from addons.tenancy import addon as trees

    config, text = tenancy.read(path)
    if not (settings.admission or unguarded):
        raise UserError(
            "--tenancy-config needs the webhooks: without them, whoever can label a namespace can join any "
            "tree and read its Secrets. Give --webhook-cert-dir, as the component `serving` does, "
            "or accept that with --tenancy-without-webhooks"
        )
    return trees.controllers(config), trees.webhooks(config, cascading=cascading), text


@flags.command(
    __doc__,
    *flags.LOGIN,
    *flags.OPTIONS,
    *(_flag(section, *row) for section, rows in _SECTIONS.items() for row in rows),
    models=catalog.models,
    scope=Scope,
    election=_election,
    admission=_admission,
    settings=Settings,
)
def main(
    settings: Settings,
    models: list[ConfigModel],
    log_format: str,
    tenancy_config: pathlib.Path | None,
    cascading: bool,
    unguarded: bool,
    workload_checks: bool,
    honor_skip_tls_verify: bool | None,
    install_packages: tuple[str, ...],
) -> int:
    # Until the runtime takes over. As a container's first process, we would otherwise ignore SIGTERM.
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: sys.exit(0))
    controllers, webhooks, tenancy_text = _tenancy(tenancy_config, cascading, unguarded, settings)
    sharded = bool(settings.scope)
    rollouts = RolloutController(models, controllers, sharded=sharded, workload_checks=workload_checks)
    controllers += (rollouts,)
    webhooks.append(RolloutWebhook())
    for model in models:
        controllers += parts.controllers(model, models, sharded=sharded)
        for installer in model.installers:
            controllers += installer.controllers
        webhooks.append(parts.webhook(model))
    planning = published.Published(
        settings.scope.namespace,
        settings.scope.watch_filter,
        install_packages=catalog.packages(install_packages),
        honor_skip_tls_verify=bool(honor_skip_tls_verify),
        workload_checks=workload_checks,
        tenancy_config=tenancy_text,
    )
    controllers.append(Publisher(planning))
    logs.configure(as_json=log_format == "json")

    from addons.runtime import process

    return process.run(settings, controllers, webhooks)
