"""How a result and its distance become one number.

Inside this package a position's *worth* to the mover is 0 for a draw, `horizon + 1 - d` for a win `d` moves from
now, and the negative of that for a loss. Users see *scores*, which put the same order in a game's usual units.
"""

from collections.abc import Callable

import numpy as np

from envs.arrays import Array
from envs.game import Game, for_mover


class Scoring:
    """Where moves are limited, a score is the worth itself."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.horizon = game.max_moves
        """The most moves that a win can take."""
        self.slack: dict[int, int] = {}
        """For the values at which a perfect player minds the score too: how far below the best its move may be."""

    def final_worth(self, states: Array) -> Array:
        """`[B]`, of finished states."""
        return for_mover(self.game, states, self.game.outcome(states).astype(np.int32)) * (self.horizon + 1)

    def a_move_earlier(self, worth: Array, same_player: Array) -> Array:
        """The worth of the moves that lead to states of this `worth`. NaN stays NaN."""
        further = np.where(np.abs(worth) > 1, worth - np.sign(worth), worth)
        return np.where(same_player, further, -further)

    def to_scores(self, states: Array, worth: Array) -> Array:
        """`worth`, `[B]` or `[B, A]`, as floats. Adding 0.0 makes sure that a draw is never -0.0."""
        return worth + 0.0


class InARowScoring(Scoring):
    """Connect Four's convention: a win whose last stone is played with `n` stones down is `(cells + 1 - n) // 2`."""

    def __init__(self, game: Game, cells: Callable[[Array], Array], stones_drop: bool) -> None:
        super().__init__(game)
        self._cells = cells
        if stones_drop:
            self.slack = {-1: 1}  # when lost, any move at all would give games away at once

    def to_scores(self, states: Array, worth: Array) -> Array:
        stones = np.count_nonzero(self._cells(states), axis=(1, 2))
        if worth.ndim == 2:
            stones = stones[:, None]
        return np.sign(worth) * ((np.abs(worth) + 1 - stones) // 2) + 0.0
