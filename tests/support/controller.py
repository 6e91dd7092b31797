"""`addons run` as a real process, seen only from outside: its ports, its log and its signals."""

import secrets

import urllib3
from prometheus_client import parser

from addons.sandbox import ports, processes
from tests.support import cli, forking


class Controller(processes.Child):
    """Starts at once; `wait_ready()` waits for /readyz. A flag given here overrides the harness's own.

    It logs in as the ServiceAccount of deploy/, unless `kubeconfig` is another file. With `webhooks`, it
    serves them at `webhook_url` with a certificate from the plane's CA, kept in `cert_dir`.
    With an `env` it is a new interpreter, and otherwise a fork.
    """

    def __init__(self, plane, *flags, kubeconfig=None, webhooks=False, env=None):
        self.health_addr = f"{ports.HOST}:{ports.free_port()}"
        self.metrics_addr = f"{ports.HOST}:{ports.free_port()}"
        name = f"controller-{secrets.token_hex(3)}"
        arguments = [
            *("--kubeconfig", kubeconfig or plane.controller_kubeconfig),
            *("--health-addr", self.health_addr),
            *("--metrics-bind-addr", self.metrics_addr),
        ]
        if webhooks:
            port = ports.free_port()
            self.webhook_url = f"https://{ports.HOST}:{port}"
            self.cert_dir = plane.folder / name
            plane.authority.write_serving_pair(self.cert_dir)
            arguments += ["--webhook-cert-dir", self.cert_dir, "--webhook-server-port", port]
        arguments += flags
        if any(str(argument).startswith("--webhook-cert-dir") for argument in arguments):
            arguments += ["--webhook-server-host", ports.HOST]
        self._start(["run", *map(str, arguments)], plane.folder / f"{name}.log", name, env)

    def _start(self, words, log, name, env):
        if not cli.may_fork(env):
            super().__init__([*self.command(), *words], log, name=name, env=cli.environment(env))
        else:
            log.touch()
            self.name, self.log, self._log_start = name, log, 0
            self._process = forking.Forked(words, cli.environment(), log, log)

    def command(self):
        return cli.COMMAND

    def kill(self):
        return self._process.kill() if isinstance(self._process, forking.Forked) else super().kill()

    def wait_ready(self, timeout=60):
        self.wait_until(lambda: self.probe("/readyz") == 200, timeout)
        return self

    def probe(self, path):
        """The status of /readyz or /healthz, or None when nothing answers."""
        try:
            return _get(self.health_addr, path).status
        except urllib3.exceptions.HTTPError:
            return None

    def samples(self):
        """Every metric sample, each with `name`, `labels` and `value`."""
        text = _get(self.metrics_addr, "/metrics").data.decode()
        return [sample for family in parser.text_string_to_metric_families(text) for sample in family.samples]

    def metric(self, name, /, **labels):
        """The sum of the samples of that name that have these labels, or None when there are none."""
        values = [s.value for s in self.samples() if s.name == name and labels.items() <= s.labels.items()]
        return sum(values) if values else None


def _get(address, path):
    with urllib3.PoolManager() as pool:
        return pool.request("GET", f"http://{address}{path}", retries=False, timeout=5)
