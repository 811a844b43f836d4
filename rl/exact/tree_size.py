"""Knuth's estimate of the size of a game in which no two lines meet. It spares the wait of listing one that is huge.

Follow one line, choosing evenly at each branching. If all lines were like it, each depth would have as many positions
as the product of the branchings so far. The sum of those products is, on average, exactly the size of the tree.
"""

import numpy as np

from envs.arrays import Array
from envs.chance import branches
from envs.game import Game
from envs.progress import report

_TRIALS = 6
_LINES = 32
_MARGIN = 5
"""An estimate is this many times too high in at most one trial of so many, by Markov's inequality."""


def tree_surely_exceeds(game: Game, start: Array, limit: int) -> bool:
    """Whether the batch of one `start` leads to more than `limit` positions. False where that is not sure."""
    random = np.random.default_rng(0)
    return all(_estimate_exceeds(game, start, _MARGIN * limit, random) for _ in range(_TRIALS))


def _estimate_exceeds(game: Game, start: Array, size: int, random: np.random.Generator) -> bool:
    states = start.repeat(_LINES, axis=0)
    products = np.ones(_LINES)
    estimate = 1.0
    while len(states) and estimate <= size:
        report()
        ways = branches(game, states)
        rows, firsts, widths = np.unique(ways.rows, return_index=True, return_counts=True)
        products = products[rows] * widths
        estimate += products.sum() / _LINES
        states = game.step(states[rows], ways.events[firsts + random.integers(widths)])
    return estimate > size
