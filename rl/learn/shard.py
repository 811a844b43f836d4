"""A share of the self-play games, with its own evaluator and its own clock."""

import gc
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from envs.game import Game
from rl.learn.clock import Clock
from rl.learn.samples import Samples
from rl.learn.selfplay import SelfPlay
from rl.nets.evaluator import make_evaluator
from rl.nets.hardware import Hardware
from rl.nets.network import Network, ScaledRows
from rl.settings.games import Config


class Plan(NamedTuple):
    """All that makes a shard. It can be sent to another process."""

    game: Game
    network: Network
    table: ScaledRows | None
    """What stands in for the network's table, if anything."""
    hardware: Hardware
    config: Config
    games: int
    random: np.random.Generator


class Shard:
    def __init__(self, plan: Plan) -> None:
        self.plan, self._clock = plan, Clock()
        game, config = self._clock.timed_rules(plan.game), plan.config
        evaluate = self._clock.timed("network_seconds", make_evaluator(game, plan.network, plan.hardware, plan.table))
        self.games = SelfPlay(game, evaluate, config.search, config.selfplay, plan.games, plan.random)

    def play(self, check: Callable[[], None] = lambda: None) -> tuple[Samples, Counter[str]]:
        """`SelfPlay.play`, with the seconds of each phase among the counts."""
        samples, counts = self._clock.timed("search_seconds", self.games.play)(check)
        counts.update(self._clock.take())
        return samples, counts

    def state(self) -> dict[str, Any]:
        return self.games.state()

    def restore(self, state: dict[str, Any]) -> None:
        self.games.restore(state)

    def close(self) -> None:
        pass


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
