"""A network and its search at any `Strength`: with a number of simulations, on a clock, or at a level."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from envs.arrays import Array
from rl.players.levels import LEVELS, moves_at
from rl.players.mixture import Mixture
from rl.players.once_per_position import once_per_position
from rl.players.player import Decision, Player
from rl.players.search_player import SearchPlayer
from rl.players.strength import Strength
from rl.players.timed_search import TimedSearch
from rl.search.root import Result


class AdjustablePlayer(Player):
    """Its `strength` may be set between moves. On a clock it keeps its tree within a game.

    A `Mixture` has no search to spend time on, so only the level matters to it.
    """

    def __init__(self, player: SearchPlayer | Mixture, strength: Strength) -> None:
        self._untimed = player
        self.mixed = player.mixed
        self._moves: list[int] = []
        self.strength = strength
        if self.strength.seconds is not None:
            self.clock.new_game()  # made now, and not in the time of the first move

    @property
    def strength(self) -> Strength:
        return self._strength

    @strength.setter
    def strength(self, strength: Strength) -> None:
        if isinstance(self._untimed, Mixture):
            strength = Strength(0, level=strength.level)
            self._untimed = self._untimed.at_level(strength.level)
        else:
            rule = replace(self._untimed.rule, simulations=strength.simulations or 0)
            self._untimed = SearchPlayer(self._untimed.searcher, rule)
        self._strength = strength
        self.simulations = strength.simulations or 0
        self.sees_count = strength.simulations != 0
        self.repeatable = strength.repeatable and not self.mixed
        self.follows_games = strength.seconds is not None

    @cached_property
    def clock(self) -> TimedSearch:
        assert isinstance(self._untimed, SearchPlayer)
        return TimedSearch(self._untimed)

    def __call__(self, states: Array, random: np.random.Generator) -> Array:
        if self.repeatable and isinstance(self._untimed, SearchPlayer):
            return once_per_position(self._untimed.searcher.game, self._untimed, states)
        return self.decide(states, random).moves

    def decide(self, states: Array, random: np.random.Generator) -> Decision:
        moves = []
        values = []
        for result in self.search(states):
            moves.append(self.choose(result, random))
            values.append(result.value)
        return Decision(np.concatenate(moves), np.concatenate(values))

    def probabilities(self, states: Array, num_actions: int) -> Array:
        if self.mixed:
            return self._untimed.probabilities(states, num_actions)
        return super().probabilities(states, num_actions)

    def reply(self, state: Array, moves: list[int], random: np.random.Generator) -> int:
        is_same_game = moves[: len(self._moves)] == self._moves
        if self.follows_games and not is_same_game:
            self.clock.new_game()
        move = int(self.decide(state, random).moves[0])
        self._moves = [*moves, move]
        return move

    def moves_and_horizon(self, states: Array, random: np.random.Generator) -> tuple[Array, float]:
        return self._untimed.moves_and_horizon(states, random)

    def search(self, states: Array) -> Iterator[Result]:
        """The results for `states` in order, in chunks. On a clock each state gets the whole time."""
        if self.strength.seconds is None:
            yield from self._untimed.search(states)
            return
        for row in range(len(states)):
            result, _ = self.clock.search(states[row : row + 1], self.strength.seconds, self.strength.simulations)
            yield result

    def choose(self, result: Result, random: np.random.Generator) -> Array:
        """The move that it plays in each row. Only a mixture, or a level below the best, draws on `random`."""
        if isinstance(self._untimed, Mixture):
            return self._untimed.choose(result, random)
        if self.strength.level not in LEVELS:
            return result.moves
        return moves_at(self.strength.level, result, random.random(len(result.value)))
