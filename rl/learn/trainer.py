"""One iteration of training: self-play, then gradient steps."""

import math
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from envs.game import Adapted, Game, in_python, kind_of
from rl.console.interrupts import Interrupted
from rl.learn import replay
from rl.learn.cluster import Cluster
from rl.learn.learner import Learner, Losses
from rl.learn.samples import joined
from rl.learn.shard import Plan, Shard, collector_paused
from rl.learn.workers import Workers, shares
from rl.nets.build import build_network
from rl.nets.hardware import Hardware
from rl.nets.network import Network
from rl.search import searcher
from rl.settings.base import build, flatten
from rl.settings.games import Config, LearnSettings

GAMES_PER_THREAD, SAMPLES_PER_THREAD = 256, 512
"""With less than this to do, a thread spends its time waiting for the GIL."""

GAMES_PER_PROCESS = 16


class SelfPlayReport(NamedTuple):
    """What self-play did in one iteration, over all ranks."""

    seconds: float
    games: int = 0
    """Those that ended, of which the next four are totals."""
    first: int = 0
    draws: int = 0
    second: int = 0
    length: int = 0
    simulations: int = 0
    evaluations: int = 0
    rules_seconds: float = 0
    """This and the next two are summed over the shards."""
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


def check_sizes(game: Game, config: Config) -> None:
    """Refuse settings that need too much memory, before any is allocated."""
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
    """One rank's games, replay and learner. `state` is what an earlier `state()` gave, to go on from."""

    def __init__(
        self, game: Game, network: Network, config: Config, hardware: Hardware, cluster: Cluster, state: Any = None
    ) -> None:
        self.config, self.network, self.cluster, self.players = config, network, cluster, kind_of(game).players
        self.split = _split(game, config, hardware) if state is None else state["split"]
        self.workers = Workers(min(config.threads, max(self.split)))
        streams = np.random.SeedSequence(config.seed, spawn_key=(cluster.rank,)).spawn(1 + self.split[0])
        self.random, *randoms = map(np.random.default_rng, streams)
        self.learner = Learner(network, config.learn, hardware, self.split[1], self.workers, cluster)
        table, rules = self.learner.table.stand_in if self.learner.table else None, _self_play_rules(game, config)
        plans = [
            Plan(rules, network, table, hardware, config, part.stop - part.start, random)
            for part, random in zip(shares(config.selfplay.games, self.split[0]), randoms, strict=True)
        ]
        self.shards = [Shard(plans[0]), *map(_shard_class(game, config, hardware), plans[1:])]
        self.replay = replay.Replay(game, config.learn)
        if state is not None:
            for shard, games in zip(self.shards, state["games"], strict=True):
                shard.restore(games)
            self.replay.restore(state["replay"])
            self.learner.restore(state["optimiser"])
            self.random.bit_generator.state = state["random"]
        self._settle()

    def iterate(
        self, progress: float, check: Callable[[], None] = lambda: None
    ) -> tuple[SelfPlayReport, LearningReport]:
        """Play, and learn from the games. `progress` is the share of the budget that is spent.

        `check` is called often, and may raise `Interrupted`. The trainer is then of no more use, except to be saved.
        """
        played = self._self_play(check)
        learned = self._learn(learning_rate(self.config.learn, progress), check)
        self._settle()
        return played, learned

    def state(self) -> dict[str, Any]:
        """All but the `weights`, after the last whole iteration. The trees and the cache start empty each time."""
        return self._state | {"replay": self.replay.state(self._added)}

    def close(self) -> None:
        for shard in self.shards:
            shard.close()
        self.workers.close()

    def _self_play(self, check: Callable[[], None]) -> SelfPlayReport:
        began, own = time.perf_counter(), None
        with suppress(Interrupted), collector_paused():  # the other ranks have to hear of it
            played = self.workers.map(lambda shard: shard.play(check), self.shards)
            self.replay.add(joined([samples for samples, _ in played]))
            own = sum((counts for _, counts in played), Counter[str]())
        if None in (counts := self.cluster.gather(own, everywhere=True)):
            raise Interrupted
        return SelfPlayReport(time.perf_counter() - began, **sum(filter(None, counts), Counter[str]()))

    def _learn(self, rate: float, check: Callable[[], None]) -> LearningReport:
        began, losses = time.perf_counter(), None
        if all(self.cluster.gather(len(self.replay), everywhere=True)):
            # Ranks take their steps together, so one cannot stop alone.
            losses = self.learner.learn(
                self.replay, rate, self.random, check if self.cluster.size == 1 else lambda: None
            )
            if not math.isfinite(losses.total + sum(p.detach().sum().item() for p in self.learner.parameters)):
                raise FloatingPointError(
                    "the loss is no longer finite, so training has stopped and these weights were not saved. "
                    f"Start a new run with learn.rate below {self.config.learn.rate:g}."
                )
        return LearningReport(time.perf_counter() - began, rate, len(self.replay), losses)

    def _settle(self) -> None:
        """Copy what a checkpoint holds. An iteration can then be dropped at any moment, with nothing to undo."""
        self.weights = {name: tensor.clone() for name, tensor in self.network.state_dict().items()}
        games, random = [shard.state() for shard in self.shards], self.random.bit_generator.state
        self._state = {"split": self.split, "games": games, "optimiser": self.learner.state(), "random": random}
        self._added = self.replay.added


def _self_play_rules(game: Any, config: Config) -> Game:
    """Python's answers are worth remembering only in a small game."""
    return game.as_tree() if in_python(game) and config.survey == "large" else game


def _shard_class(game: Game, config: Config, hardware: Hardware) -> type[Shard]:
    """Of every shard but the first. A user's rules, or the checks on them, hold the GIL, so they get processes."""
    if not (config.survey == "large" and hardware.device == "cpu" and config.threads > 1):
        return Shard
    from rl.learn.process import ProcessShard

    return ProcessShard


def _split(game: Game, config: Config, hardware: Hardware) -> list[int]:
    """Into how many parts the games and the batch are split. A GPU needs no help, nor do remembered answers."""
    if config.net.custom:  # it may have batch norm, dropout or state of its own, so torch's threads do the work
        return [1, 1]
    games = config.selfplay.games // GAMES_PER_THREAD
    if in_python(game):
        games = config.selfplay.games // GAMES_PER_PROCESS * (config.survey == "large" and hardware.device == "cpu")
    batch = config.learn.batch // SAMPLES_PER_THREAD if hardware.device == "cpu" else 1
    return [max(1, min(parts, config.threads)) for parts in (games, batch)]
