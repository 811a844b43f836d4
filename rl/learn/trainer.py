"""One iteration of training: self-play, then gradient steps, then a report."""

import math
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import nn

from envs.game import Adapted, Game, in_python
from rl.learn import replay
from rl.learn.cluster import Cluster
from rl.learn.learner import Learner
from rl.learn.samples import Samples, joined
from rl.learn.selfplay import SelfPlay
from rl.learn.workers import Workers, shares
from rl.nets.build import build_network
from rl.nets.evaluator import make_evaluator
from rl.nets.hardware import Hardware
from rl.search import searcher
from rl.settings.base import build, flatten
from rl.settings.games import Config, LearnSettings

GAMES_PER_THREAD, SAMPLES_PER_THREAD = 256, 512
"""With less than this to do, a thread spends its time waiting for the GIL."""


class _Interrupted(Exception):
    pass


@dataclass(frozen=True)
class Report:
    """What one iteration did, over all ranks."""

    games: int
    simulations: int
    scalars: dict[str, float]


def check_sizes(game: Game, config: Config) -> None:
    searcher.check_size(game, config.selfplay.games, config.selfplay.simulations)
    searcher.check_size(game, 1, config.judge.simulations)
    replay.check_size(game, config.learn.replay_size)
    replay.check_size(game, config.selfplay.games * config.selfplay.moves, "selfplay.games x selfplay.moves")


def warm_up(game: Game, config: Config, hardware: Hardware) -> None:
    """Compile or load the kernels, by training a tiny throwaway, so that a run's clock does not count that.

    The user's own code is left alone.
    """
    if not isinstance(game, Adapted) and not config.net.custom:
        play = {"selfplay.games": 8, "selfplay.moves": 4, "selfplay.simulations": 2, "selfplay.td_cut": 0}
        learn = {"learn.steps": 1, "learn.batch": 8, "learn.replay_size": 64, "learn.rate": 1e-3}
        config = build(Config, flatten(config.model_dump()) | {"threads": 1, "net.width": 8, **play, **learn})
        Trainer(game, build_network(game, config.net, 0), config, hardware, Cluster()).iterate(0)


def learning_rate(settings: LearnSettings, progress: float) -> float:
    """Flat, then falling in a line."""
    fallen = max(0.0, progress - settings.decay_from) / max(1 - settings.decay_from, 1e-9)
    return settings.rate * (1 - fallen * (1 - settings.final_rate_share))


class Trainer:
    """One rank's part. `state` is what an earlier `state()` gave, and then decides how the work is split."""

    def __init__(
        self,
        game: Game,
        network: nn.Module,
        config: Config,
        hardware: Hardware,
        cluster: Cluster,
        state: dict[str, Any] | None = None,
    ) -> None:
        self.config, self.network, self.cluster = config, network, cluster
        self.split = _split(game, config, hardware) if state is None else state["split"]
        self.workers = Workers(min(config.threads, max(self.split)))
        streams = np.random.SeedSequence(config.seed, spawn_key=(cluster.rank,)).spawn(1 + self.split[0])
        self.random, *randoms = map(np.random.default_rng, streams)
        hardware.place(network)
        self.learner = Learner(network, config.learn, hardware, self.split[1], self.workers, cluster)
        table = self.learner.table
        evaluate = make_evaluator(game, network, hardware, None if table is None else table.stand_in)
        self.shards = [
            SelfPlay(game, evaluate, config.search, config.selfplay, part.stop - part.start, random)
            for part, random in zip(shares(config.selfplay.games, self.split[0]), randoms, strict=True)
        ]
        self.replay = replay.Replay(game, config.learn)
        if state is not None:
            self._restore_games(state["games"])
            self.replay.restore(state["replay"])
            self.learner.restore(state["optimiser"])
            self.random.bit_generator.state = state["random"]

    def iterate(self, progress: float, interrupted: Callable[[], bool] = lambda: False) -> Report | None:
        """`progress` is the share of the budget that is spent. If it is interrupted, nothing has happened."""

        def check() -> None:
            if interrupted():
                raise _Interrupted

        began, before = time.perf_counter(), [shard.state() for shard in self.shards]
        with suppress(_Interrupted), ExitStack() as undo:
            undo.callback(self._restore_games, before)
            samples, counts = self._self_play(check)
            scalars = _self_play_scalars(counts, time.perf_counter() - began)
            undo.callback(self.replay.add(samples))
            scalars |= {
                "training/replay": len(self.replay),
                "training/rate": learning_rate(self.config.learn, progress),
            }
            if counts["ready"] == self.cluster.size:
                # Ranks take their steps together, so one cannot stop alone.
                scalars |= self._learn(scalars["training/rate"], check if self.cluster.size == 1 else lambda: None)
            undo.pop_all()
            return Report(counts["games"], counts["simulations"], scalars)
        return None

    def _self_play(self, check: Callable[[], None]) -> tuple[Samples, Counter[str]]:
        """This rank's samples, and the counts of all ranks."""
        own = Counter(interrupted=1)
        with suppress(_Interrupted):
            played = self.workers.map(lambda shard: shard.play(check), self.shards)
            samples, own = joined([part for part, _ in played]), sum((counts for _, counts in played), Counter[str]())
            own["ready"] = int(len(self.replay) + len(samples["value"]) > 0)
        counts = sum(self.cluster.gather(own, everywhere=True), Counter[str]())
        if counts["interrupted"]:
            raise _Interrupted
        return samples, counts

    def _learn(self, rate: float, check: Callable[[], None]) -> dict[str, float]:
        policy, value = self.learner.learn(self.replay, rate, self.random, check)
        total = policy + self.config.learn.value_loss_weight * value
        if not (math.isfinite(total) and all(torch.isfinite(p.detach().sum()) for p in self.learner.parameters)):
            raise FloatingPointError(
                "the loss is no longer finite, so training has stopped and these weights were not saved. "
                f"Start a new run with learn.rate below {self.config.learn.rate:g}."
            )
        return {"loss/policy": policy, "loss/value": value, "loss/total": total}

    def state(self) -> dict[str, Any]:
        """Everything but the weights, as arrays and plain values. The trees and the cache start empty each time."""
        return {
            "split": self.split,
            "games": [shard.state() for shard in self.shards],
            "replay": self.replay.state(),
            "optimiser": self.learner.state(),
            "random": self.random.bit_generator.state,
        }

    def close(self) -> None:
        self.workers.close()

    def _restore_games(self, states: list[dict[str, Any]]) -> None:
        for shard, state in zip(self.shards, states, strict=True):
            shard.restore(state)


def _split(game: Game, config: Config, hardware: Hardware) -> list[int]:
    """Into how many parts the games and the batch are split. Rules in Python hold the GIL, and a GPU needs no help."""
    if config.net.custom:  # it may have batch norm, dropout or state of its own, so torch's threads do the work
        return [1, 1]
    games = 1 if in_python(game) else config.selfplay.games // GAMES_PER_THREAD
    batch = config.learn.batch // SAMPLES_PER_THREAD if hardware.device == "cpu" else 1
    return [max(1, min(parts, config.threads)) for parts in (games, batch)]


def _self_play_scalars(counts: Counter[str], seconds: float) -> dict[str, float]:
    scalars = {
        "speed/simulations_per_second": counts["simulations"] / seconds,
        "speed/evaluations_per_second": counts["evaluations"] / seconds,
    }
    if counts["games"]:
        names = {"first_player_wins": "first", "draws": "draws", "second_player_wins": "second", "moves": "length"}
        scalars |= {f"selfplay/{name}": counts[key] / counts["games"] for name, key in names.items()}
    return scalars
