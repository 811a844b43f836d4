"""One iteration of training: play games, store their samples, and learn from the newest that are stored."""

import gc
import math
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from rl.learn.learner import Learner, Losses
from rl.learn.replay import Replay
from rl.learn.samples import Samples
from rl.learn.selfplay import Played
from rl.settings.games import Config, LearnSettings

if TYPE_CHECKING:
    from rl.learn.games import Games

FINAL_RATE_SHARE = 0.02
"""Of the learning rate, what is left at the end of the budget."""


class SelfPlayReport(NamedTuple):
    """What self-play did in one iteration, over all ranks."""

    seconds: float
    games: int = 0
    """Those that ended, of which the draws, each seat's wins and the length are totals."""
    draws: int = 0
    first: float = 0
    second: float = 0
    third: float = 0
    fourth: float = 0
    fifth: float = 0
    sixth: float = 0
    length: int = 0
    out_of_moves: int = 0
    """Games that ended at the class's `max_moves`."""
    unfinished: int = 0
    """Games that were cut off at the safety limit. They are among `games`, and have no result."""
    simulations: int = 0
    evaluations: int = 0
    rules_seconds: float = 0
    """This and the next two are summed over the threads."""
    network_seconds: float = 0
    search_seconds: float = 0
    worker_cpu_seconds: float = 0
    """What other processes used."""


class LearningReport(NamedTuple):
    """What the gradient steps did in one iteration."""

    seconds: float
    rate: float
    replay: int
    losses: Losses | None
    """None until every rank has a sample."""


class Trainer:
    """`rl.runs.trainers.make_trainer` puts one together. `split` says how its work is divided, for the checkpoints."""

    def __init__(
        self,
        games: "Games",
        replay: Replay,
        learner: Learner,
        config: Config,
        random: np.random.Generator,
        split: Sequence[int],
    ) -> None:
        self.games = games
        self.replay = replay
        self.learner = learner
        self.network = learner.network
        self.cluster = learner.cluster
        self.config = config
        self.random = random
        self.split = split
        self._keep_for_checkpoints(*self.learner.snapshot())

    def iterate(self, progress: float) -> tuple[SelfPlayReport, LearningReport]:
        """`progress` is the share of the budget that is spent.

        A watcher of `envs.progress` may stop it. The trainer is then of no more use, except to be saved.
        """
        with collector_paused():
            began = time.perf_counter()
            samples, counts = self.play()
            self.store(samples)
            played = self._report(counts, began)
            learned = self.learn(progress)
        self._keep_for_checkpoints(*self.learner.snapshot())
        return played, learned

    def play(self) -> Played:
        with self.cluster.stopping_together():
            return self.games.play()

    def store(self, samples: Samples) -> None:
        self.replay.add(samples)

    def learn(self, progress: float) -> LearningReport:
        rate = learning_rate(self.config.learn, progress)
        if not self._has_samples():
            return LearningReport(0.0, rate, len(self.replay), None)
        began = time.perf_counter()
        losses = self.learner.learn(self.replay, rate, self.random)
        self._require_finite(losses)
        return LearningReport(time.perf_counter() - began, rate, len(self.replay), losses)

    def state(self) -> dict[str, Any]:
        """All but the `weights`, after the last whole iteration. The trees and the cache start empty each time."""
        return self._state | {"replay": self.replay.state(self._samples_added)}

    def restore(self, state: dict[str, Any]) -> None:
        """Go on from an earlier `state()`. The network already has its weights."""
        self.games.restore(state["games"])
        self._restore_replay(state)
        if state["optimiser"] is not None:
            self.learner.restore(state["optimiser"])
        self.random.bit_generator.state = state["random"]
        self._keep_for_checkpoints(*self.learner.snapshot())

    def close(self) -> None:
        self.games.close()
        self.learner.workers.close()

    def _restore_replay(self, state: dict[str, Any]) -> None:
        self.replay.restore(state["replay"])

    def _report(self, counts: Counter[str], began: float) -> SelfPlayReport:
        totals = sum(self.cluster.gather(counts, everywhere=True), Counter[str]())
        return SelfPlayReport(time.perf_counter() - began, **totals)

    def _has_samples(self) -> bool:
        return all(self.cluster.gather(len(self.replay), everywhere=True))

    def _require_finite(self, losses: Losses) -> None:
        sum_of_weights = sum(parameter.detach().sum().item() for parameter in self.learner.parameters)
        if not math.isfinite(losses.total + sum_of_weights):
            raise FloatingPointError(
                "the loss is no longer finite, so training has stopped and these weights were not saved. "
                f"Start a new run with learn.rate below {self.config.learn.rate:g}."
            )

    def _keep_for_checkpoints(self, weights: dict[str, Any], optimiser: dict[str, Any]) -> None:
        """With these copies, an iteration can be dropped half way, and there is nothing to undo."""
        self.weights = weights
        self._samples_added = self.replay.added
        self._state = {
            "split": list(self.split),
            "games": self.games.state(),
            "optimiser": optimiser,
            "random": self.random.bit_generator.state,
            "window": self.replay.window,
        }


def learning_rate(settings: LearnSettings, progress: float) -> float:
    """Flat, then falling in a line."""
    fallen = max(0.0, progress - settings.decay_from) / max(1 - settings.decay_from, 1e-9)
    return settings.rate * (1 - fallen * (1 - FINAL_RATE_SHARE))


@contextmanager
def collector_paused() -> Iterator[None]:
    """With rules in Python the trees are many objects and no cycles, and looking through them can double their cost."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
