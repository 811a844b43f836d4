"""What the single and the batched gymnasium environments share: starting a game, its rewards and its spaces."""

from typing import Any

import numpy as np
from gymnasium import spaces

from envs.arrays import Array
from envs.chance import at_chance
from envs.facts import Facts
from envs.game import Game

RENDER_MODES = ["ansi", "rgb_array"]


def first_turns(game: Game, count: int, random: np.random.Generator) -> tuple[Array, Array]:
    """`count` new games at their first decision, and the events that led there, `[count, n]` padded with -1."""
    states = game.initial(count).copy()
    if not at_chance(game, states[:1]).any():
        return states, np.empty((count, 0), np.int64)
    from envs.chance_starts import after_first_events

    return after_first_events(game, count, random)


def forfeits(game: Game, offenders: Array) -> Array:
    """`[B, players]`: the results when each of these players has made an illegal move. Everyone else wins."""
    return np.where(np.arange(game.num_players) == offenders[:, None], -1, 1)


def scores(game: Game, results: Any, players: Any = 0) -> Any:
    """The `results` of `players` in the game's units. Rounding undoes the last bits that scaling them cost."""
    if game.scale.score_range is None:
        return results
    return np.round(game.scale.in_units(results, players), 9) + 0.0  # adding turns -0.0 into 0.0


def observation_space(game: Game, facts: Facts) -> spaces.Box:
    if facts.board:
        return spaces.Box(0, 1, game.observation_shape, np.uint8)
    state, _ = first_turns(game, 1, np.random.default_rng(0))
    if game.observe(state).dtype == np.uint8:
        return spaces.Box(0, 255, game.observation_shape, np.uint8)
    largest = float(np.finfo(np.float32).max)
    return spaces.Box(-largest, largest, game.observation_shape, np.float32)
