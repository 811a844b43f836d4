"""Levels of play, from 1 (a beginner can win) to 5 (the search's own move).

A lower level searches less, and then draws its move with a probability in proportion to

    prior ** prior_weight * exp(value_weight * value)

So a move that is a little worse is played often and a blunder seldom, and the mistakes are moves that look natural.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from envs.game import Array

if TYPE_CHECKING:  # `--help` reads this file, and must not wait for Numba
    from rl.search.root import Result


class Level(NamedTuple):
    simulations: int
    """The most that it uses."""
    prior_weight: float
    value_weight: float


BEST_LEVEL = 5

LEVELS = {
    1: Level(4, 0.2, 1.0),
    2: Level(8, 0.4, 3.0),
    3: Level(24, 0.6, 6.0),
    4: Level(96, 0.7, 12.0),
}
"""Those below `BEST_LEVEL`."""


def simulations_at(level: int | None, simulations: int) -> int:
    """How many of `simulations` a level uses."""
    return simulations if level is None or level == BEST_LEVEL else min(simulations, LEVELS[level].simulations)


def moves_at(level: int | None, result: "Result", luck: Array) -> Array:
    """`[B]` int64: the action that a level plays in each row, given a `luck` from 0 up to 1 for each.

    A move that the search has not tried counts with the position's value. What the search has proven, it plays.
    """
    if level is None or level == BEST_LEVEL:
        return result.moves
    rule, values = LEVELS[level], np.where(np.isnan(result.q), result.value[:, None], result.q)
    weights = result.prior.astype(np.float64) ** rule.prior_weight * np.exp(rule.value_weight * values)
    return np.where(result.proven, result.moves, drawn_moves(result, weights, luck))  # padding has a prior of 0


def drawn_moves(result: "Result", weights: Array, luck: Array) -> Array:
    """`[B]` int64: the action that each `luck` stands for, when each has a chance in proportion to its weight."""
    sums = weights.cumsum(axis=1)
    drawn = (sums > luck[:, None] * sums[:, -1:]).argmax(axis=1)
    return result.actions[np.arange(len(drawn)), drawn].astype(np.int64)
