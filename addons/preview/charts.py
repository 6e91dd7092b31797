"""Pulls and templates the charts of a fleet: equal inputs once, and side by side."""

import concurrent.futures
import contextlib
import functools
import os
import re
import tarfile
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Self, TypeVar

from addons.core.objects import Object
from addons.manifests import portable
from addons.preview import chart_faults, chart_output, helm, placeholders
from addons.preview.chart_faults import Fault
from addons.preview.chart_output import Manifest
from addons.preview.helm import Helm, HelmError, Job
from addons.targets.install import ChartVersion, Release

T = TypeVar("T")
R = TypeVar("R")
# Told what is being done, how many are done, and of how many.
Progress = Callable[[str, int, int], None]

# Over a day apart, so that even a date differs between the two runs.
_TIME_ZONES = ("Etc/GMT+12", "Etc/GMT-14")
# Each helm may take some hundred megabytes.
_MOST_WORKERS = 8
_WORD = re.compile(rb"[\w-]+")


class Request(NamedTuple):
    release: Release
    kubernetes: str
    # With placeholders.
    values: Object

    def job(self, *, swapped: bool = False) -> Job:
        text = portable.dump(placeholders.filled(self.values, swapped=swapped))
        return Job(self.release.chart, self.release.name, self.release.namespace, self.kubernetes, text)


class Outcome(NamedTuple):
    """Equal requests get the very same."""

    manifests: list[Manifest]
    faults: list[Fault]
    # Some text differs from run to run, and could hide a change.
    has_generated: bool = False

    @property
    def has_failed(self) -> bool:
        return not all(each.is_moot for each in self.faults)


class Charts:
    """Raises `UserError` if there is no helm. The charts that it pulls last until it is left."""

    def __init__(self, progress: Progress, api_versions: Sequence[str] = ()) -> None:
        self._program, self._progress, self._api_versions = helm.find(), progress, api_versions
        self._parser = chart_output.Parser()
        self._runs: dict[tuple[Job, str], list[Manifest] | HelmError] = {}
        self._outcomes: dict[Job, Outcome] = {}
        self._words: dict[ChartVersion, set[bytes]] = {}

    def __enter__(self) -> Self:
        self._folder = tempfile.TemporaryDirectory(prefix="addons-charts-")
        self._helm = Helm(self._program, Path(self._folder.name), self._api_versions)
        return self

    def __exit__(self, *_: object) -> None:
        self._folder.cleanup()

    def pull(self, wanted: Mapping[ChartVersion, Mapping[str, bytes]]) -> dict[ChartVersion, str]:
        """Takes the entries of each chart's Secrets, and says why some cannot be pulled."""
        done = self._each("Pulling charts", lambda chart: self._helm.pull(chart, wanted[chart]), wanted)
        return {chart: " ".join(str(error).split()) for chart, error in done if error}

    def mentions(self, chart: ChartVersion, word: str) -> bool:
        """Whether the chart's own files have the word, which is then no secret."""
        if chart not in self._words:
            words = self._words[chart] = set()
            # helm says what is wrong with a damaged one.
            with (
                contextlib.suppress(tarfile.TarError, OSError, EOFError),
                tarfile.open(self._helm.archives[chart]) as archive,
            ):
                for file in filter(None, map(archive.extractfile, filter(tarfile.TarInfo.isfile, archive))):
                    words.update(_WORD.findall(file.read()))
        return word.encode() in self._words[chart]

    def render(self, requests: Sequence[Request]) -> list[Outcome]:
        asked = [each.job() for each in requests]
        new = {job: each for job, each in zip(asked, requests, strict=True) if job not in self._outcomes}
        first, second = _TIME_ZONES
        self._template(new, first)
        faults = {job: self._faults(job, each) for job, each in new.items()}
        # For each that may work: the job to run, and the same with other placeholders.
        runs = {
            job: [
                each._replace(checks_schema=False) if faults[job] else each
                for each in (job, new[job].job(swapped=True))
            ]
            for job in new
            if all(each.is_moot for each in faults[job])
        }
        self._template((each for pair in runs.values() for each in pair), first)
        if runs:
            # A chart may print the time in whole seconds.
            time.sleep(1 - time.time() % 1)
        self._template((ours for ours, _ in runs.values()), second)
        for job, request in new.items():
            self._outcomes[job] = Outcome([], faults[job])
            if job in runs:
                self._outcomes[job] = self._outcome(request, *runs[job], faults=faults[job])
        return [self._outcomes[job] for job in asked]

    def _faults(self, job: Job, request: Request) -> list[Fault]:
        run = self._runs[job, _TIME_ZONES[0]]
        return chart_faults.of(str(run), request.values) if isinstance(run, HelmError) else []

    def _outcome(self, request: Request, job: Job, swapped: Job, *, faults: list[Fault]) -> Outcome:
        first, again = (self._runs[job, zone] for zone in _TIME_ZONES)
        if isinstance(first, HelmError) or isinstance(again, HelmError):
            error = first if isinstance(first, HelmError) else again
            return Outcome([], chart_faults.of(str(error), request.values))
        other = self._runs[swapped, _TIME_ZONES[0]]
        # No run saw a secret, so without this one a placeholder's digest may show, and no more.
        manifests = chart_output.settled(first, again, first if isinstance(other, HelmError) else other)
        return Outcome(manifests, faults, first != again)

    def _template(self, jobs: Iterable[Job], zone: str) -> None:
        new = dict.fromkeys(job for job in jobs if (job, zone) not in self._runs)
        work = functools.partial(self._helm.template, time_zone=zone)
        for job, text in self._each("Rendering charts", work, new):
            try:
                self._runs[job, zone] = text if isinstance(text, HelmError) else self._parser.parse(text)
            except HelmError as error:
                self._runs[job, zone] = error

    def _each(
        self, doing: str, work: Callable[[T], R], items: Iterable[T]
    ) -> Iterator[tuple[T, R | HelmError]]:
        def attempt(item: T) -> tuple[T, R | HelmError]:
            try:
                return item, work(item)
            except HelmError as error:
                return item, error

        listed = list(items)
        pool = concurrent.futures.ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_WORKERS))
        try:
            self._progress(doing, 0, len(listed))
            for count, done in enumerate(pool.map(attempt, listed), 1):
                self._progress(doing, count, len(listed))
                yield done
        finally:
            pool.shutdown(cancel_futures=True)
            self._progress(doing, 0, 0)
