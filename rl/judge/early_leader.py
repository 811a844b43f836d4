"""How often the seat that is ahead early goes on to lose. If it hardly ever does, the rest of the game is a formality.

*Early* is a third of the way through a game's decisions. The *leader* is the seat that the network then values most.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from envs.arrays import Array
from envs.game import Game, for_mover
from rl.judge.decisions import decisions_in
from rl.judge.match import Match
from rl.players.adjustable_player import AdjustablePlayer

EARLY = 1 / 3

CLEAR_LEAD = 0.05
"""Over the mean of the other seats, as a share of the distance from the worst result of any game to the best."""

EarlyValues: TypeAlias = Callable[[Game, AdjustablePlayer, Array], Array]
"""From a network alone and the moves of `N` games to `[N, players]` values, NaN where there is none."""


def leader_lost(match: Match, values: Array) -> Array:
    """A bool for each finished game that had a clear leader."""
    has_values = match.finished & (np.isfinite(values).sum(axis=1) > 1)
    games = np.flatnonzero(has_values)
    leaders = np.nanargmax(values[games], axis=1)
    others = values[games]
    others[np.arange(len(games)), leaders] = np.nan
    leads = values[games, leaders] - np.nanmean(others, axis=1)
    spread = np.ptp(match.results)
    is_clear = (leads > CLEAR_LEAD * spread) & (spread > 0)
    verdicts = np.column_stack([match.verdicts(seat) for seat in range(values.shape[1])])
    return verdicts[games, leaders][is_clear] < 0


def values_in_one_position(game: Game, network: AdjustablePlayer, moves: Array) -> Array:
    """Where all is in sight, the network has a value for every seat."""
    values = np.full((len(moves), game.num_players), np.nan)
    early = _early_decision(game, moves)
    made = np.zeros(len(moves), np.int64)
    for games, states, _, _ in decisions_in(game, moves):
        is_time = made[games] == early[games]
        if is_time.any():
            values[games[is_time]] = _seat_values(game, network, states[is_time])
        made[games] += 1
    return values


def values_in_own_views(game: Game, network: AdjustablePlayer, moves: Array) -> Array:
    """Where something is hidden, a seat has the value of its latest decision by then, or else of its first."""
    values = np.full((len(moves), game.num_players), np.nan)
    early = _early_decision(game, moves)
    made = np.zeros(len(moves), np.int64)
    for games, states, movers, _ in decisions_in(game, moves):
        counts = (made[games] <= early[games]) | np.isnan(values[games, movers])
        if counts.any():
            found = [result.value for result in network.search(states[counts])]
            values[games[counts], movers[counts]] = np.concatenate(found)
        made[games] += 1
    return values


def _early_decision(game: Game, moves: Array) -> Array:
    """`[N]`: how many decisions each game has behind it at the early point."""
    lengths = np.zeros(len(moves), np.int64)
    for decisions in decisions_in(game, moves):
        lengths[decisions.games] += 1
    return np.round(EARLY * lengths)


def _seat_values(game: Game, network: AdjustablePlayer, states: Array) -> Array:
    results = list(network.search(states))
    if game.scale.several:
        return np.concatenate([result.seat_values for result in results])
    first = for_mover(game, states, np.concatenate([result.value for result in results]))
    return np.column_stack([first, -first])
