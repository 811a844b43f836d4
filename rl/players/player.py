"""The one interface of whoever chooses a move, and the simplest players."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from envs.arrays import Array
from envs.batches import random_actions
from envs.game import Game


class Decision(NamedTuple):
    moves: Array
    """`[B]` int64."""
    values: Array | None = None
    """`[B]`, from -1 to 1 for the mover. None from a player that only moves."""


class Resigned(Exception):
    """A player gives up the game, in place of a reply."""


class Player:
    """A subclass defines `decide` or, if it `follows_games`, `reply`. It is only asked when it is its turn."""

    follows_games = False
    """Whether it keeps up with one game at a time, as another program does, or a search that keeps its tree."""
    repeatable = False
    """Whether its move depends on the position alone. Only then can anything be proven of it."""
    mixed = False
    """Whether it draws its move from `probabilities`, which depend on its view alone. That too allows a proof."""
    sees_count = True
    """Whether its move may depend on how many moves are left before `max_moves`."""
    simulations = 0
    """What one move costs it."""

    def decide(self, states: Array, random: np.random.Generator) -> Decision:
        """Its move in each of a batch of states."""
        raise NotImplementedError

    def __call__(self, states: Array, random: np.random.Generator) -> Array:
        """Only the moves."""
        return self.decide(states, random).moves

    def probabilities(self, states: Array, num_actions: int) -> Array:
        """`[B, num_actions]` float64: how often it makes each move. Only a mixture or a `repeatable` player can say."""
        chosen = np.zeros((len(states), num_actions))
        chosen[np.arange(len(states)), self(states, np.random.default_rng(0))] = 1
        return chosen

    def reply(self, state: Array, moves: list[int], random: np.random.Generator) -> int:
        """Its move in one game. `moves` have led to `state`, a batch of one."""
        return int(self(state, random)[0])

    def moves_and_horizon(self, states: Array, random: np.random.Generator) -> tuple[Array, float]:
        """Its moves in states whose count is 0, and how many moves ahead of those it may have looked."""
        return self(states, random), math.inf


class BatchPlayer(Player):
    """A function from a batch of states and a source of chance to `[B]` int64 actions."""

    def __init__(self, function: Callable[[Array, np.random.Generator], Array], repeatable: bool = False) -> None:
        self._function = function
        self.repeatable = repeatable

    def decide(self, states: Array, random: np.random.Generator) -> Decision:
        return Decision(self._function(states, random))


def random_among(allowed: Callable[[Array], Array]) -> Player:
    """Any of the moves that `allowed` gives, as `[B, actions]` bool."""
    return BatchPlayer(lambda states, random: random_actions(allowed(states), random))


def random_player(game: Game) -> Player:
    return random_among(game.legal)
