"""What the search makes of moves that were played: each one's value, beside that of the best move that it finds."""

from typing import NamedTuple

import numpy as np

from envs.arrays import Array
from envs.game import Game
from envs.progress import part
from rl.players.adjustable_player import AdjustablePlayer
from rl.players.past_chance import expected_results, past_chance
from rl.players.search_player import SearchPlayer
from rl.players.strength import Strength


class Estimates(NamedTuple):
    """Each is `[B]`. Values are from -1 to 1, for the player who moves."""

    values: Array
    best_moves: Array
    best_values: Array


def estimate_moves(player: SearchPlayer, strength: Strength, states: Array, moves: Array) -> Estimates:
    """Each move, and the search's favourite among the others, get a search of their own.

    One search would not do. It hardly visits a move that it dislikes, and may overlook the answer to one that it likes.
    """
    with part(0, 1 / 3):
        others = _best_other_moves(AdjustablePlayer(player, strength), states, moves)
    with part(1 / 3, 2 / 3):
        values = _values_after(player, strength, states, moves)
    with part(2 / 3, 1):
        other_values = _values_after(player, strength, states, others)
    is_bettered = (others != moves) & (other_values > values)
    return Estimates(values, np.where(is_bettered, others, moves), np.where(is_bettered, other_values, values))


def _best_other_moves(player: AdjustablePlayer, states: Array, moves: Array) -> Array:
    """`[B]`: the move itself where every other is illegal, or is proven to be no better."""
    others = moves.copy()
    rows = (row for result in player.search(states) for row in zip(result.actions, result.preference, strict=True))
    for row, (actions, preference) in enumerate(rows):
        among_others = np.where(actions == moves[row], -np.inf, preference)
        if among_others.max() > -np.inf:
            others[row] = actions[among_others.argmax()]
    return others


def _values_after(player: SearchPlayer, strength: Strength, states: Array, moves: Array) -> Array:
    """The mean over all that chance may then do, so that nobody is blamed for a bad roll."""
    game: Game = player.searcher.game
    after = game.step(states, moves)
    random = np.random.default_rng(0)
    ways = [past_chance(game, after[row : row + 1], random) for row in range(len(after))]
    rows = np.concatenate([np.full(len(way.states), row) for row, way in enumerate(ways)])
    turns = np.concatenate([way.states for way in ways])
    probabilities = np.concatenate([way.probabilities for way in ways])

    sharing = AdjustablePlayer(player, _shared(strength, len(after) / len(turns)))
    results = expected_results(game, sharing, turns)
    makers = game.to_play(states)[rows]
    return np.bincount(rows, probabilities * results[np.arange(len(rows)), makers])


def _shared(strength: Strength, share: float) -> Strength:
    """The rolls that may follow a move share one move's effort."""
    simulations = None if strength.simulations is None else round(share * strength.simulations)
    seconds = None if strength.seconds is None else share * strength.seconds
    return Strength(simulations, seconds)
