"""Looking past chance: the turns that a position may come to, and what the search expects over them."""

from typing import NamedTuple

import numpy as np

from envs.arrays import Array
from envs.chance import roll
from envs.game import Game, for_mover
from rl.players.adjustable_player import AdjustablePlayer
from rl.search.root import Result

MOST_TURNS = 4096
"""Where chance could lead to more positions than this, the rest of its moves are drawn and not listed."""


class Turns(NamedTuple):
    """Positions in which a player moves or the game is over."""

    rows: Array
    """Which of the given states each came from."""
    states: Array
    probabilities: Array


def past_chance(game: Game, states: Array, random: np.random.Generator) -> Turns:
    """Every way in which chance may move on from `states`. One in which it does not move stays as it is."""
    rows = np.arange(len(states))
    weights = np.ones(len(states))
    while True:
        chances = game.chances(states)
        if not len(chances.rows):
            return Turns(rows, states, weights)
        still = np.setdiff1d(np.arange(len(states)), chances.rows)
        if len(still) + len(chances.rows) > MOST_TURNS:
            return Turns(rows, roll(game, states, random)[0], weights)
        states = np.concatenate([states[still], game.step(states[chances.rows], chances.events)])
        weights = np.concatenate([weights[still], weights[chances.rows] * chances.probabilities])
        rows = rows[np.concatenate([still, chances.rows])]


def expected_values(game: Game, player: AdjustablePlayer, states: Array) -> Array:
    """`[B]`: the search's value of any states, from -1 to 1 for player 0."""
    return expected_results(game, player, states)[:, 0]


def expected_results(game: Game, player: AdjustablePlayer, states: Array) -> Array:
    """`[B, players]`: the same for every seat."""
    rows, turns, probabilities = past_chance(game, states, np.random.default_rng(0))
    values = game.results(turns).astype(np.float64)
    going = ~game.is_over(turns)
    if going.any():
        values[going] = _for_every_seat(game, turns[going], list(player.search(turns[going])))
    return np.column_stack([np.bincount(rows, probabilities * own, len(states)) for own in values.T])


def _for_every_seat(game: Game, states: Array, results: list[Result]) -> Array:
    if results[0].seat_values is not None:
        return np.concatenate([result.seat_values for result in results])
    first = for_mover(game, states, np.concatenate([result.value for result in results]))
    return np.column_stack([first, 0 - first][: game.num_players])
