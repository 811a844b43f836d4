"""Where self-play's games begin, in a game with chance."""

import numpy as np

from envs.arrays import Array
from envs.game import Game


def with_events(game: Game, states: Array, moves: Array, events: Array) -> tuple[Array, Array]:
    """The `states` that chance's `events` have not ended, and their moves with those events added."""
    moves = np.hstack([moves, events.astype(np.int16)])
    padding_last = np.argsort(moves < 0, axis=1, kind="stable")
    moves = np.take_along_axis(moves, padding_last, axis=1)
    ongoing = ~game.is_over(states) & ~game.cut_off(states)
    return states[ongoing], moves[ongoing, : game.max_moves]
