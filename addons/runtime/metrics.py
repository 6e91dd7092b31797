"""Prometheus metrics, under controller-runtime's names where it has them, so that dashboards carry over."""

import collections
import functools
import itertools
from collections.abc import Callable, Container, Iterable, Iterator
from typing import TypeVar, cast

import prometheus_client
from prometheus_client import metrics_core, registry

from addons.core.plan import Gauge, Sample
from addons.runtime.api import Api

M = TypeVar("M", bound=prometheus_client.metrics.MetricWrapperBase)

_RECONCILE_BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)
_QUEUE_BUCKETS = tuple(10.0**power for power in range(-8, 4))
_RESULTS = ("success", "error", "requeue", "requeue_after")


class Metrics:
    def __init__(self, api: Api) -> None:
        prometheus_client.disable_created_metrics()  # type: ignore[no-untyped-call]
        self.registry = prometheus_client.CollectorRegistry()
        prometheus_client.ProcessCollector(registry=self.registry)
        self._families: dict[str, prometheus_client.metrics.MetricWrapperBase] = {}
        self.collect_with(lambda: [_requests(api)])

    def collect_with(self, collect: Callable[[], Iterable[metrics_core.Metric]]) -> None:
        self.registry.register(_Collector(collect))

    def counter(self, metric: str, help: str, /, **labels: str) -> prometheus_client.Counter:
        return self._child(prometheus_client.Counter, metric, help, labels)

    def gauge(self, metric: str, help: str, /, **labels: str) -> prometheus_client.Gauge:
        return self._child(prometheus_client.Gauge, metric, help, labels)

    def histogram(
        self, metric: str, help: str, buckets: Iterable[float], /, **labels: str
    ) -> prometheus_client.Histogram:
        return self._child(prometheus_client.Histogram, metric, help, labels, buckets=buckets)

    def _child(
        self, type_: Callable[..., M], metric: str, help: str, labels: dict[str, str], **options: object
    ) -> M:
        if metric not in self._families:
            self._families[metric] = type_(metric, help, tuple(labels), registry=self.registry, **options)
        return cast(M, self._families[metric].labels(**labels))


class _Collector(registry.Collector):
    def __init__(self, collect: Callable[[], Iterable[metrics_core.Metric]]) -> None:
        self._collect = collect

    def collect(self) -> Iterable[metrics_core.Metric]:
        return self._collect()


def _requests(api: Api) -> metrics_core.Metric:
    labels = ["code", "method", "host"]
    family = metrics_core.CounterMetricFamily(
        "rest_client_requests", "Requests to the API server", labels=labels
    )
    for (code, method), count in api.requests.items():
        family.add_metric([code, method, api.host.partition("://")[2]], count)
    return family


class QueueMetrics:
    def __init__(self, metrics: Metrics, controller: str) -> None:
        self._metrics = metrics
        labels = self._labels = {"name": controller, "controller": controller}
        self.adds = metrics.counter("workqueue_adds", "Keys added to the queue", **labels)
        self.retries = metrics.counter("workqueue_retries", "Keys put back after a failure", **labels)
        self.waited = metrics.histogram(
            "workqueue_queue_duration_seconds", "Time in the queue", _QUEUE_BUCKETS, **labels
        )
        self.worked = metrics.histogram(
            "workqueue_work_duration_seconds", "Time with a worker", _QUEUE_BUCKETS, **labels
        )

    def follow(self, depth: Callable[[], float], running: Callable[[], list[float]]) -> None:
        readings: list[tuple[str, str, Callable[[], float]]] = [
            ("depth", "Keys that wait in the queue", depth),
            (
                "unfinished_work_seconds",
                "Time that all the running work has taken so far",
                lambda: sum(running()),
            ),
            (
                "longest_running_processor_seconds",
                "Age of the oldest running work",
                lambda: max(running(), default=0),
            ),
        ]
        for name, help, read in readings:
            self._metrics.gauge(f"workqueue_{name}", help, **self._labels).set_function(read)


class ControllerMetrics:
    def __init__(self, metrics: Metrics, controller: str) -> None:
        def counter(name: str, help: str, **labels: str) -> prometheus_client.Counter:
            return metrics.counter(name, help, controller=controller, **labels)

        def gauge(name: str, help: str) -> prometheus_client.Gauge:
            return metrics.gauge(name, help, controller=controller)

        prefix = "controller_runtime"
        self.results = {
            result: counter(f"{prefix}_reconcile", "Reconciles", result=result) for result in _RESULTS
        }
        self.errors = counter(f"{prefix}_reconcile_errors", "Reconciles that failed")
        self.terminal_errors = counter(
            f"{prefix}_terminal_reconcile_errors", "Reconciles that wait for a changed input"
        )
        self.panics = counter(f"{prefix}_reconcile_panics", "Reconciles that raised an unexpected exception")
        self.seconds = metrics.histogram(
            f"{prefix}_reconcile_time_seconds",
            "Time for a reconcile",
            _RECONCILE_BUCKETS,
            controller=controller,
        )
        self.max_workers = gauge(f"{prefix}_max_concurrent_reconciles", "The number of workers")
        self.active_workers = gauge(f"{prefix}_active_workers", "Workers that are busy")
        self.repairs = counter(
            "addons_repairs", "Objects put right after someone else changed or deleted them"
        )
        self.drifted = gauge("addons_drifted_objects", "Objects whose outputs are not as they should be")


def fold(
    gauges: Iterable[Gauge], shares: Iterable[Iterable[Sample]], allowed: Container[tuple[str, str]]
) -> Iterator[metrics_core.Metric]:
    """The controllers' own gauges, from each object's samples. What is not `allowed` has an empty label."""

    @functools.cache
    def shown(by: tuple[str, ...], about: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name if (label, name) in allowed else "" for label, name in zip(by, about, strict=True))

    values: dict[tuple[Gauge, tuple[str, ...], str], list[float]] = collections.defaultdict(list)
    for samples in shares:
        for gauge, label, value, about in samples:
            values[gauge, shown(gauge.by, about), label].append(value)
    for gauge in gauges:
        own = [gauge.label] if gauge.label else []
        family = metrics_core.GaugeMetricFamily(gauge.name, gauge.help, labels=[*gauge.by, *own])
        # Whatever any gauge knows of gets its zeros. The nameless ones keep a total from being absent.
        subjects = {("",) * len(gauge.by), *(about for other, about, _ in values if other.by == gauge.by)}
        for about, label in itertools.product(sorted(subjects), gauge.values or [""]):
            found = values.get((gauge, about, label), [])
            # A count of nothing is 0, where the least of nothing has no value.
            if found or gauge.fold is sum:
                family.add_metric([*about, str(label)] if own else about, gauge.fold(found))
        yield family
