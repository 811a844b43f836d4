"""The training loop, for games and navigation alike."""

import signal
import time
from collections.abc import Callable
from typing import Any, Protocol

from rl.console.interrupts import Interrupted, StopRequest
from rl.store.run import RunFolder

Scalars = dict[str, float]


class Job(Protocol):
    """What the loop trains. It has done `iteration` iterations, and `counters` are its totals, such as `seconds`."""

    iteration: int
    counters: Scalars

    def iterate(self, progress: float, check: Callable[[], None]) -> Scalars:
        """Gather experience and learn from it. Returns points for the curves."""

    def judge(self, scalars: Scalars, last: bool) -> Scalars:
        """Measure the model, if that is due. Returns `scalars` with the new points."""

    def weights(self) -> dict[str, Any]: ...

    def state(self) -> dict[str, Any]:
        """All else that resuming needs."""

    def status(self) -> str:
        """A few words for the progress bar."""


def train_job(job: Job, folder: RunFolder, stop: StopRequest, show: Callable[[float, str], None]) -> StopRequest:
    """Iterate until the budget is spent. If a signal comes first, save, and return that request."""

    def progress() -> float:
        return folder.settings.progress(job.iteration, job.counters["seconds"]) if job.iteration else 0.0

    def save(last: bool) -> None:
        folder.save(job.iteration, job.counters["seconds"], job.weights, job.state, last)

    if not folder.resumed:
        folder.metrics.record(0, job.judge({}, last=False), job.counters)
        save(last=False)
    stopwatch = Stopwatch(job.counters)
    while progress() < 1:
        try:
            scalars = job.iterate(progress(), stop.check)
        except Interrupted:
            save(last=True)
            return stop or StopRequest(signal.SIGTERM)  # the signal went to another rank
        job.iteration += 1
        job.counters |= stopwatch.read()
        folder.metrics.record(job.iteration, job.judge(scalars, last=progress() >= 1), job.counters)
        save(last=progress() >= 1)
        show(progress(), job.status())
    return StopRequest()


class Stopwatch:
    """Counts wall-clock and CPU seconds, on from those in `counters`."""

    def __init__(self, counters: Scalars) -> None:
        self._wall = time.perf_counter() - counters.get("seconds", 0)
        self._cpu = time.process_time() - counters.get("cpu_seconds", 0)

    def read(self) -> Scalars:
        return {"seconds": time.perf_counter() - self._wall, "cpu_seconds": time.process_time() - self._cpu}
