"""Watch configs, Clusters and our Secrets, and keep each Secret and status right."""

import argparse
import gc
import hashlib
import pathlib
import signal
import sys
from collections.abc import Callable
from typing import Any

from addons.cli import flags
from addons.core import objects
from addons.core.admission import Webhook
from addons.core.controller import Controller
from addons.core.problems import UserError
from addons.core.views import WATCH_FILTER_LABEL
from addons.kapp import addon
from addons.runtime import logs
from addons.runtime.settings import Address, Election, Listener, Scope, Settings

_LEASE = "addons-leader"
_TANZU_LEASE = "tanzu-addons-manager-leader-lock"
# client-go's allowance for jitter between tries.
_RETRY_JITTER = 1.2


def _port(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 2**16:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port")
    return int(text)


def _address(text: str) -> Address | None:
    if text in ("0", ""):
        return None
    host, colon, port = text.rpartition(":")
    if not colon:
        raise argparse.ArgumentTypeError(f"{text!r} is not HOST:PORT, :PORT or 0")
    return Address(host.strip("[]"), 0 if port == "0" else _port(port))


def _label_value(text: str) -> str:
    if not objects.is_label_value(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a valid label value")
    return text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    def group(title: str) -> Callable[..., None]:
        section = parser.add_argument_group(title)

        def add(flag: str, metavar: str | None, help: str, **options: Any) -> None:
            default = f" (default: {options['default']})" if options.get("default") else ""
            section.add_argument(flag, metavar=metavar, help=help + default, **options)

        return add

    flags.add_login(parser)
    flags.add_options(parser)
    duration, switch = flags.duration, {"type": flags.switch, "nargs": "?", "const": True, "default": False}

    add = group("serving")
    add(
        "--health-addr",
        "HOST:PORT",
        "/healthz and /readyz; 0 is off",
        type=_address,
        default=Address("127.0.0.1", 18316, chosen=False),
    )
    add(
        "--metrics-bind-addr",
        "HOST:PORT",
        "/metrics; 0 is off",
        type=_address,
        default=Address("127.0.0.1", 18317, chosen=False),
    )
    add("--webhook-cert-dir", "DIR", "serve webhooks with the tls.crt and tls.key here", type=pathlib.Path)
    add("--webhook-server-host", "HOST", "where to serve webhooks (default: every interface)", default="")
    add("--webhook-server-port", "PORT", "where to serve webhooks", type=_port, default=9865)
    add("--log-format", None, "how to write log lines", choices=("text", "json"), default="text")

    add = group("leader election")
    add("--leader-elect", "BOOL", "write only while holding a Lease", **switch)
    add(
        "--leader-elect-id",
        "NAME",
        f"the Lease's name (default: {_LEASE}, with a suffix for each shard)",
        type=flags.name,
    )
    add(
        "--leader-elect-namespace",
        "NAME",
        "the Lease's namespace (default: the pod's own)",
        type=flags.name,
        default="",
    )
    add(
        "--leader-elect-lease-duration",
        "TIME",
        "how long standbys wait for a silent leader",
        type=duration,
        default="15s",
    )
    add(
        "--leader-elect-renew-deadline",
        "TIME",
        "how long a leader acts without renewing",
        type=duration,
        default="10s",
    )
    add("--leader-elect-retry-period", "TIME", "how often the Lease is renewed", type=duration, default="2s")

    add = group("pace")
    add("--cluster-concurrency", "N", "reconciles at once, for each controller", type=flags.count, default=32)
    add(
        "--sync-period",
        "TIME",
        "how often all is checked again, from the caches",
        type=duration,
        default="10m",
    )
    # A healthy watch carries a bookmark each minute, so a longer silence means a dead connection.
    add(
        "--watch-timeout",
        "TIME",
        "reconnect a watch that is silent for this long",
        type=duration,
        default="75s",
    )
    add("--kube-api-qps", "N", "cap on requests a second (default: none)", type=flags.rate, default=0)
    add("--kube-api-burst", "N", "requests that may pass the cap at once", type=flags.count, default=30)

    add = group("tenancy")
    add("--tenancy-config", "FILE", "keep namespace trees, by this Accurate config file", type=pathlib.Path)
    add(
        "--webhook-allow-cascading-deletion",
        "BOOL",
        "let a namespace be deleted together with its sub-namespaces",
        **switch,
    )

    add = group("sharding")
    add("--namespace", "NAME", "look only at this namespace", type=flags.name, default="")
    add(
        "--watch-filter",
        "VALUE",
        f"look only at Clusters with this {WATCH_FILTER_LABEL}",
        type=_label_value,
        default="",
    )


def _election(arguments: argparse.Namespace, scope: Scope) -> Election:
    shard = hashlib.sha256(f"{scope.namespace}/{scope.watch_filter}".encode()).hexdigest()[:10]
    election = Election(
        name=arguments.leader_elect_id or (f"{_LEASE}-{shard}" if scope else _LEASE),
        namespace=arguments.leader_elect_namespace,
        lease_duration=arguments.leader_elect_lease_duration,
        renew_deadline=arguments.leader_elect_renew_deadline,
        retry_period=arguments.leader_elect_retry_period,
    )
    if election.name == _TANZU_LEASE:
        raise UserError(
            "--leader-elect-id: that Lease is Tanzu's, and holding it would stop Tanzu's other controllers"
        )
    if election.lease_duration <= election.renew_deadline:
        raise UserError("--leader-elect-lease-duration must be longer than --leader-elect-renew-deadline")
    if election.renew_deadline <= _RETRY_JITTER * election.retry_period:
        raise UserError(
            f"--leader-elect-renew-deadline must be over {_RETRY_JITTER} times --leader-elect-retry-period"
        )
    return election


def settings(arguments: argparse.Namespace) -> Settings:
    scope = Scope(arguments.namespace, arguments.watch_filter)
    webhook_address = Address(arguments.webhook_server_host, arguments.webhook_server_port)
    return Settings(
        kubeconfig=arguments.kubeconfig,
        context=arguments.context,
        scope=scope,
        concurrency=arguments.cluster_concurrency,
        sync_period=arguments.sync_period,
        watch_timeout=arguments.watch_timeout,
        qps=arguments.kube_api_qps,
        burst=arguments.kube_api_burst,
        election=_election(arguments, scope) if arguments.leader_elect else None,
        health=arguments.health_addr,
        metrics=arguments.metrics_bind_addr,
        admission=Listener(webhook_address, arguments.webhook_cert_dir)
        if arguments.webhook_cert_dir
        else None,
    )


def _tenancy(arguments: argparse.Namespace, scope: Scope) -> tuple[list[Controller], list[Webhook]]:
    path, cascading = arguments.tenancy_config, arguments.webhook_allow_cascading_deletion
    if not path:
        if cascading:
            raise UserError("--webhook-allow-cascading-deletion needs --tenancy-config")
        return [], []
    if scope:
        raise UserError("--tenancy-config cannot go with --namespace or --watch-filter: trees span shards")

    from addons.tenancy import addon as tenancy
    from addons.tenancy import config

    try:
        parsed = config.parse(path.read_bytes(), str(path))
    except OSError as error:
        raise UserError(f"--tenancy-config: cannot read {path}: {error.strerror}") from None
    return tenancy.controllers(parsed), tenancy.webhooks(parsed, cascading=cascading)


def main(arguments: argparse.Namespace) -> int:
    # Until the runtime takes over. As a container's first process, we would otherwise ignore SIGTERM.
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: sys.exit(0))
    chosen, options = settings(arguments), flags.options(arguments)
    controllers, webhooks = _tenancy(arguments, chosen.scope)
    controllers += addon.controllers(options, sharded=bool(chosen.scope))
    webhooks += addon.webhooks(options)
    logs.configure(as_json=arguments.log_format == "json")

    # Importing makes little garbage and takes most of the start, so the collector waits until it is over.
    gc.disable()
    from addons.runtime import process

    return process.run(chosen, controllers, webhooks)
