"""Playing games out at random: the one loop behind every rollout, sample of positions and trial game."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from envs.arrays import Array
from envs.batches import random_actions
from envs.chance import roll
from envs.game import Game
from envs.random_moves import random_moves


class Ply(NamedTuple):
    """A move in each of the games that are still going."""

    games: Array
    """Their rows among the starting states."""
    states: Array
    moves: Array
    after: Array


def plies(
    game: Game,
    states: Array,
    choose: Callable[[Array], Array],
    step: Callable[[Array, Array], Array] | None = None,
    stop: Callable[[Array], Array] | None = None,
) -> Iterator[Ply]:
    """Make the moves that `choose` gives until every game is over. `itertools.islice` stops it sooner.

    `step` stands in for the game's own. `stop` says which games are not played on, in place of `is_over`.
    """
    step = step or game.step
    stop = stop or game.is_over
    games = np.arange(len(states))
    while True:
        going = np.flatnonzero(~stop(states))
        if not len(going):
            return
        games = games[going]
        states = states.take(going, axis=0)
        moves = choose(states)
        after = step(states, moves)
        yield Ply(games, states, moves, after)
        states = after


def random_plies(game: Game, states: Array, random: np.random.Generator) -> Iterator[Ply]:
    """`plies` of `random_moves`. An event is a ply of its own."""
    return plies(game, states, lambda now: random_moves(game, now, random))


def random_decisions(game: Game, states: Array, random: np.random.Generator) -> Iterator[Ply]:
    """`plies` of the players' random actions. Chance moves in between, so it is never to move in a `Ply`."""

    def choose(now: Array) -> Array:
        return random_actions(game.legal(now), random)

    def step(now: Array, actions: Array) -> Array:
        return roll(game, game.step(now, actions), random)[0]

    return plies(game, roll(game, states, random)[0], choose, step)
