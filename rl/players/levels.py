"""Levels of play, from 1 (a beginner can win) to 5 (the search's own move).

A lower level searches less, and plays some of its moves in haste: more when it is ahead, as a person does. A hasty move
is drawn by how natural it looks to the network, and the more it gives away the less often. Any other move is drawn from
those that are about as good as the best, so that games vary.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from envs.arrays import Array
from rl.players import BEST_LEVEL as BEST_LEVEL

if TYPE_CHECKING:  # `--help` reads this file, and must not wait for Numba
    from rl.search.root import Result


class Level(NamedTuple):
    simulations: int
    """The most that it uses."""
    haste: float
    """The share of its moves that are hasty in an even position. It grows with the square of 1 + the value."""
    prior_weight: float
    """A hasty move's chance goes with its prior to this power, over 1 + the square of what it gives away."""


LEVELS = {
    1: Level(8, 1.0, 0.1),
    2: Level(50, 0.48, 0.25),
    3: Level(240, 0.21, 0.25),
    4: Level(800, 0.075, 0.25),
}
"""Those below `BEST_LEVEL`."""

CARELESS = {1: 0.7, 2: 0.4, 3: 0.2, 4: 0.08}
"""With something hidden there is no search. A level then makes this share of its moves at random."""

AS_GOOD = 0.03
"""A move whose value, from -1 to 1, is within this of the best one's is about as good."""

UNTRIED_LOSS = 1.0
"""What a move is taken to lose if the search has not tried it."""


def simulations_at(level: int | None, simulations: int) -> int:
    """How many of `simulations` a level uses."""
    return min(simulations, LEVELS[level].simulations) if level in LEVELS else simulations


def moves_at(level: int | None, result: "Result", luck: Array) -> Array:
    """`[B]` int64: the action that a level plays in each row, given a `luck` from 0 up to 1 for each.

    What the search has proven, it plays.
    """
    if level not in LEVELS:
        return result.moves
    rule = LEVELS[level]
    haste = np.minimum(rule.haste * (1 + result.value[:, None]) ** 2, 1)
    hasty = result.prior.astype(np.float64) ** rule.prior_weight / (1 + _losses(result) ** 2)
    chances = haste * _shares(hasty) + (1 - haste) * careful_chances(result)
    return np.where(result.proven, result.moves, drawn_moves(result, chances, luck))


def careful_chances(result: "Result") -> Array:
    """`[B, W]`: the search's move and those about as good, each by its share of their visits."""
    as_good = (_losses(result) <= AS_GOOD) & (result.preference > -np.inf)
    is_chosen = result.actions == result.moves[:, None]
    return _shares(np.where(as_good | is_chosen, result.visits + 1.0, 0))


def drawn_moves(result: "Result", chances: Array, luck: Array) -> Array:
    """`[B]` int64: the action that each `luck` stands for."""
    sums = chances.cumsum(axis=1)
    drawn = (sums > luck[:, None] * sums[:, -1:]).argmax(axis=1)
    return result.actions[np.arange(len(drawn)), drawn].astype(np.int64)


def _losses(result: "Result") -> Array:
    """`[B, W]`: the value that each move gives away, as far as the search knows."""
    return np.where(np.isnan(result.q), UNTRIED_LOSS, np.maximum(result.value[:, None] - result.q, 0))


def _shares(weights: Array) -> Array:
    return weights / weights.sum(axis=1, keepdims=True)
