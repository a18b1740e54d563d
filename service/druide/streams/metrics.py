"""Prometheus metrics. Counts are read from the streams when asked for, not kept twice."""

import contextlib
from collections.abc import Callable, Iterator, Mapping

from prometheus_client import CollectorRegistry, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from druide.streams.pool import Pool
from druide.streams.stream import Stream

_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5)
_Family = type[CounterMetricFamily] | type[GaugeMetricFamily]
_PER_STREAM: list[tuple[_Family, str, str, Callable[[Stream], float]]] = [
    (GaugeMetricFamily, "live", "1 while frames arrive", lambda s: s.state == "live"),
    (GaugeMetricFamily, "fps", "Results a second", lambda s: s.rates()[0]),
    (GaugeMetricFamily, "subscribers", "Open event sockets", lambda s: len(s.outboxes)),
    (CounterMetricFamily, "frames", "Frames analysed", lambda s: s.frames),
    (CounterMetricFamily, "dropped", "Frames skipped", lambda s: s.progress.dropped),
    (CounterMetricFamily, "reconnects", "Failures of source or worker", lambda s: s.reconnects),
]


class Metrics:
    def __init__(self, streams: Mapping[str, Stream], pool: Pool) -> None:
        self.registry = CollectorRegistry()
        self._streams = streams
        self._pool = pool
        self._ages = Histogram(
            "druide_frame_age_seconds",
            "From a decoded frame to its result",
            ["stream"],
            buckets=_BUCKETS,
            registry=self.registry,
        )
        self._stages = Histogram(
            "druide_stage_seconds",
            "Time that a frame spends in each stage",
            ["stage"],
            buckets=_BUCKETS,
            registry=self.registry,
        )
        ProcessCollector(registry=self.registry)
        self.registry.register(self)

    def observe(self, name: str | None, age: float, stages: Mapping[str, float]) -> None:
        self._ages.labels(name or "").observe(age)
        for stage, seconds in stages.items():
            self._stages.labels(stage).observe(seconds)

    def forget(self, name: str) -> None:
        with contextlib.suppress(KeyError):
            self._ages.remove(name)

    def collect(self) -> Iterator[Metric]:
        for kind, name, meaning, read in _PER_STREAM:
            family = kind(f"druide_stream_{name}", meaning, labels=["stream"])
            for stream_name, stream in self._streams.items():
                family.add_metric([stream_name], read(stream))
            yield family
        ready = sum(worker.ready for worker in self._pool.workers.values())
        yield GaugeMetricFamily("druide_workers", "Workers that are ready", ready)
        yield CounterMetricFamily("druide_worker_losses", "Workers replaced", self._pool.losses)

    def render(self) -> bytes:
        return generate_latest(self.registry)
