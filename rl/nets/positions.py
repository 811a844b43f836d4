"""Positions from seeded random play, from which a network learns the shape and the range of its inputs."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from envs.adapters.adapted import slowness_of
from envs.batches import random_actions
from envs.chance import roll
from envs.game import ONGOING, Array, Game, in_python, survey_of

_GAMES, _PYTHON_GAMES, _MOST_MOVES = 512, 96, 200
_MOST_LEVELS = 1024
_FEW_VALUES = 16
"""In a large game, a number that takes more values than this is only scaled, so that what is learned is smooth."""


class Ply(NamedTuple):
    """A move in each of some games. Chance has moved, so a player is to move in `states` and in `following`."""

    states: Array
    legal: Array
    actions: Array
    following: Array


def random_plies(game: Game, games: int | None = None) -> Iterator[Ply]:
    """The first moves of some random games. Slow rules play fewer."""
    slowness = slowness_of(game)
    games = games or (max(2, _PYTHON_GAMES // slowness**2) if in_python(game) else _GAMES)
    random = np.random.default_rng(0)
    states = roll(game, game.initial(games), random)[0]
    for _ in range(_MOST_MOVES):
        if not len(states := states[game.outcome(states) == ONGOING]):
            return
        actions = random_actions(legal := game.legal(states), random)
        yield (ply := Ply(states, legal, actions, roll(game, game.step(states, actions), random)[0]))
        states = ply.following


def some_states(game: Game, count: int) -> Array:
    """`count` states in which a player moves."""
    for games in (1, 1024):  # chance may end a game before any move
        if found := [ply.states for ply, _ in zip(random_plies(game, games), range(count), strict=False)]:
            break
    states = np.concatenate(found)
    return states[np.arange(count) % len(states)]


def one_observation(game: Game) -> Array:
    """For its dtype and its size."""
    return game.observe(some_states(game, 1))[0]


def usual_choice(game: Game) -> int:
    """The most legal moves that a player has in nine random positions of ten."""
    return int(np.quantile(np.concatenate([ply.legal.sum(axis=1) for ply in random_plies(game, 16)]), 0.9))


def levels_of(game: Game) -> Array:
    """`Survey.levels` or, for a game that was too large to survey, those that random play shows."""
    if survey_of(game).positions is not None or math.prod(game.observation_shape) > _MOST_LEVELS:
        return survey_of(game).levels
    seen = np.concatenate([game.observe(ply.states).reshape(len(ply.states), -1) for ply in random_plies(game)])
    values = [np.union1d(column, (0, 1)) for column in seen.T]
    counts = [(place, taken.tolist()) for place, taken in enumerate(values) if len(taken) > 2]
    widest = [(place, max(taken, key=abs)) for place, taken in counts]
    levels = {*widest, *((place, value) for place, taken in counts if len(taken) <= _FEW_VALUES for value in taken)}
    return np.array(sorted(levels) if len(levels) <= _MOST_LEVELS else widest).reshape(-1, 2)
