"""How far ahead a search has looked, which matters where a class's `max_moves` may end a game."""

from collections.abc import Iterator

import numpy as np

from envs.arrays import Array
from rl.search.root import Result
from rl.search.searcher import Searcher


def moves_and_horizon(searcher: Searcher, results: Iterator[Result]) -> tuple[Array, float]:
    """Every position that a search meets is in its cache, with a count that says how far ahead it is.

    `results` makes its searches as it is read.
    """
    cache = searcher.cache
    searcher.clear()
    moves = []
    horizon = 0
    for result in results:
        moves.append(result.moves)
        counts = searcher.game.moves_played(cache.states[: cache.size])
        horizon = max(horizon, int(counts.max()))
    return np.concatenate(moves), horizon
