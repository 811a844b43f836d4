"""Measuring self-play, for `rl.bench`."""

import hashlib
import math
import time
from collections import Counter
from contextlib import closing
from typing import NamedTuple

import numpy as np

from envs.arrays import Array
from envs.game import Game
from rl.learn.cluster import Cluster
from rl.nets.build import build_network
from rl.nets.hardware import choose_hardware, torch_threads
from rl.nets.network import values_for
from rl.runs.trainers import make_trainer
from rl.search.searcher import RootRule, Searcher
from rl.settings.games import Config, SearchSettings

BENCH_SETTINGS = {
    "net.kind": "mlp",
    "net.width": 128,
    "net.depth": 2,
    "selfplay.simulations": 32,
    # Whole games from the start and no look-ahead, as other trainers play them.
    "selfplay.random_opening": 0,
    "selfplay.archive_share": 0,
    "selfplay.stop_when_decided": False,
    "selfplay.share_searches": False,
    "search.lookahead": False,
}
WARM_UP_MOVES = 24
"""By then the games, which all began together, are at every stage."""


class Rate(NamedTuple):
    """Per second."""

    simulations: float
    evaluations: float


def self_play_rate(game: Game, config: Config, seconds: float, share_cache: bool) -> Rate:
    """Training's own self-play, in whole iterations, each of which begins by emptying the cache."""
    network = build_network(game, config.net, 0)
    hardware = choose_hardware("cpu", config.precision)
    with torch_threads(1), closing(make_trainer(game, network, config, hardware, Cluster())) as trainer:
        if not share_cache:
            trainer.games.stop_sharing_the_cache()
        for _ in range(math.ceil(WARM_UP_MOVES / config.selfplay.moves)):
            trainer.play()
        totals = Counter[str]()
        began = time.perf_counter()
        elapsed = 0.0
        while elapsed < seconds:
            _, counts = trainer.play()
            totals += counts
            elapsed = time.perf_counter() - began
    return Rate(totals["simulations"] / elapsed, totals["evaluations"] / elapsed)


def signature(game: Game) -> str:
    """A hash of the visit counts along one game by each algorithm, under an evaluator made of small integers."""
    size = int(np.prod(game.observation_shape))
    seats = values_for(game)
    weights = (np.arange(size)[:, None] * 31 + 7) * (np.arange(game.num_actions + seats) * 17 + 3) % 1009

    def evaluate(states: Array, _legal: object = None) -> tuple[Array, Array]:
        cells = game.observe(states).reshape(len(states), -1).astype(np.int64)
        numbers = (cells @ weights + weights[0]) % 1021 - 510
        values = numbers[:, 0] if seats == 1 else numbers[:, :seats]
        return (numbers[:, seats:] / 512).astype(np.float32), (values / 1024).astype(np.float32)

    digest = hashlib.sha256()
    lookahead = game.facts.lookahead
    for settings in (SearchSettings(), SearchSettings(algorithm="gumbel"), SearchSettings(lookahead=lookahead)):
        searcher = Searcher(game, evaluate, settings)
        state = game.initial(1)
        for _ in range(game.max_moves):
            if game.is_over(state)[0]:
                break
            result = searcher.search(state, RootRule(64), np.zeros(1, np.int64))
            digest.update(result.visits.astype("<i4").tobytes())
            state = game.step(state, result.moves)
    return digest.hexdigest()[:16]
