"""What becomes of each iteration's report: the judge, the curves, the checkpoints and the progress bar."""

import time
from collections.abc import Callable
from typing import Any

from torch import nn

from envs.game import Game
from rl.judge.monitor import Monitor
from rl.learn.trainer import Report
from rl.nets.hardware import Hardware
from rl.settings.games import Config
from rl.store.run import RunFolder

_STATUS = {
    "minimax/optimal_share": "optimal {:.2%}",
    "minimax/mistake_rate": "mistakes {:.1%}",
    "ladder/elo": "Elo {:.0f}",
    "loss/total": "loss {:.3f}",
}


class Recorder:
    """Lives on rank 0. `gather` gives every rank's trainer state."""

    def __init__(
        self,
        run: RunFolder,
        game: Game,
        network: nn.Module,
        config: Config,
        hardware: Hardware,
        gather: Callable[[], list[dict[str, Any]]],
        show: Callable[[float, str], None],
    ) -> None:
        self.run, self.network, self.config, self.gather, self.show = run, network, config, gather, show
        judged = run.resumed["state"].pop("judge", None) if run.resumed else None
        self.monitor = Monitor(game, network, hardware, config, judged) if config.judge.every else None
        self.latest: dict[str, float] = {}
        """The last value of every curve."""
        self.iteration = run.resumed["iteration"] if run.resumed else 0
        self.counters = {"seconds": 0.0, "cpu_seconds": 0.0, "games": 0, "simulations": 0}
        if run.resumed:
            self.counters = run.resumed["state"]["counters"]
            run.metrics.sync()
        else:
            self._log({})
            self.save()
        self._clocks = time.perf_counter(), time.process_time()

    @property
    def progress(self) -> float:
        return self.config.progress(self.iteration, self.counters["seconds"])

    def record(self, report: Report) -> None:
        before, self._clocks = self._clocks, (time.perf_counter(), time.process_time())
        self.iteration += 1
        gains = self._clocks[0] - before[0], self._clocks[1] - before[1], report.games, report.simulations
        self.counters = {name: total + gain for (name, total), gain in zip(self.counters.items(), gains, strict=True)}
        self._log(report.scalars)
        self.save(last=self.progress >= 1)
        status = [text.format(self.latest[tag]) for tag, text in _STATUS.items() if tag in self.latest]
        self.show(self.progress, "  ".join([f"{self.counters['games']:,} games", *status]))

    def save(self, last: bool = False) -> None:
        def state() -> dict[str, Any]:
            return {"counters": self.counters, "judge": self.monitor and self.monitor.state(), "ranks": self.gather()}

        self.run.save(self.iteration, self.counters["seconds"], self.network.state_dict, state, last)

    def _log(self, scalars: dict[str, float]) -> None:
        last, seconds = self.progress >= 1, self.counters["seconds"]
        if self.monitor and (last or self.monitor.is_due(self.iteration, seconds)):
            scalars = scalars | self.monitor.measure(self.iteration)
        picture_every = max(self.config.judge.every, self.config.checkpoints.snapshot_every)
        if self.monitor and (last or self.iteration % picture_every == 0):
            self.run.metrics.image(self.iteration, "opening_policy", self.monitor.opening_picture())
        self.run.metrics.record(self.iteration, scalars, self.counters)
        self.latest |= scalars
