"""Openings for a match. Without them, two players that use no chance would play the same two games over and over."""

from collections.abc import Callable

import numpy as np

from envs.game import ONGOING, Array, Game, HasLookahead, kind_of

FEWEST_MOVES = 2


def sensible_moves(game: Game, states: Array) -> Array:
    """`[B, num_actions]`: the legal moves, less those that the game can see lose at once. None if it sees the end."""
    if not isinstance(game, HasLookahead):
        return game.legal(states)
    moves, verdicts = game.lookahead(states)
    return moves & (verdicts == ONGOING)[:, None]


def make_openings(
    game: Game, count: int, random: np.random.Generator, allowed: Callable[[Array], Array] | None = None
) -> Array:
    """`[openings, longest]` moves, padded with -1, that lead to different positions and are as short as that allows.

    There are `count` of them, or fewer if the first half of the game has no more. `allowed` gives the moves to use.
    Where there is chance it varies the games, and a solitaire is judged from its start, so those get one empty opening.
    """
    if kind_of(game).chance or kind_of(game).players == 1:
        return np.empty((1, 0), np.int16)
    states, lines = game.initial(1), np.empty((1, 0), np.int16)
    found, seen = list[Array](), game.keys(states)
    while len(states) and sum(map(len, found)) < count and lines.shape[1] < game.max_moves // 2:
        rows, actions = np.nonzero(sensible_moves(game, states) & (True if allowed is None else allowed(states)))
        some = random.permutation(len(rows))[: 4 * count]
        rows, actions = rows[some], actions[some]
        states = game.step(states[rows], actions)
        keys, first = np.unique(game.keys(states), return_index=True)
        new = first[~np.isin(keys, seen) & sensible_moves(game, states[first]).any(axis=1)]
        states, lines = states[new], np.column_stack([lines[rows[new]], actions[new].astype(np.int16)])
        seen = np.concatenate([seen, keys])
        if lines.shape[1] >= FEWEST_MOVES and len(lines):
            found.append(lines)
    if not found:
        return np.empty((1, 0), np.int16)
    padded = [np.pad(part, ((0, 0), (0, found[-1].shape[1] - part.shape[1])), constant_values=-1) for part in found]
    return random.permutation(np.concatenate(padded))[:count]
