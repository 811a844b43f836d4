"""Openings for a match. Without them, two players that use no chance would play the same two games over and over."""

from collections.abc import Callable

import numpy as np

from envs.arrays import Array
from envs.game import Game

FEWEST_MOVES = 2

FROM_THE_START = np.empty((1, 0), np.int16)
"""One opening of no moves."""


def make_openings(
    game: Game, count: int, random: np.random.Generator, allowed: Callable[[Array], Array] | None = None
) -> Array:
    """`[openings, longest]` moves, padded with -1, that lead to different positions and are as short as that allows.

    There are `count` of them, or fewer if the first half of the game has no more. `allowed` gives the moves to use.
    They are of no use where chance or a mixture varies the games, nor in a solitaire, which is judged from its start.
    """
    states = game.initial(1)
    lines = FROM_THE_START
    seen = game.keys(states)
    found = np.empty((0, 0), np.int16)
    while len(states) and len(found) < count and lines.shape[1] < game.max_moves // 2:
        rows, actions = np.nonzero(game.sensible_moves(states) & (True if allowed is None else allowed(states)))
        some = random.permutation(len(rows))[: 4 * count]
        states = game.step(states[rows[some]], actions[some])
        lines = np.column_stack([lines[rows[some]], actions[some].astype(np.int16)])
        keys, first = np.unique(game.keys(states), return_index=True)
        new = first[~np.isin(keys, seen) & game.sensible_moves(states[first]).any(axis=1)]
        states = states[new]
        lines = lines[new]
        seen = np.concatenate([seen, keys])
        if lines.shape[1] >= FEWEST_MOVES and len(lines):
            padded = np.pad(found, ((0, 0), (0, lines.shape[1] - found.shape[1])), constant_values=-1)
            found = np.concatenate([padded, lines])
    return random.permutation(found)[:count] if len(found) else FROM_THE_START
