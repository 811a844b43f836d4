"""Every position of a game with chance, scores or one player, with the result that best play can expect from it.

Values run from -1 to 1, and `Scale.in_units` gives the game's own units. Play that never ends is worth `Scale.endless`.
"""

from functools import cached_property

import numpy as np

from envs.arrays import Array
from envs.errors import UserError
from envs.game import Game, for_mover
from envs.progress import part
from rl.exact.budget import Budget
from rl.exact.distances import distances_to_the_end
from rl.exact.listing import Listing
from rl.exact.moves import moves_of
from rl.exact.value_iteration import solve_graph

EXACT = 1e-7
"""A value counts as exact once it is proven to be this close to the truth."""


class NotConverged(UserError):
    """Value iteration left the bounds too far apart."""


class ExpectedTable:
    """A `Listing`, solved."""

    def __init__(self, game: Game, listing: Listing, budget: Budget) -> None:
        self.game = game
        self.listing = listing
        self.graph = listing.graph
        with part(0, 1, "working out their values"):
            low, high, long_cycles = solve_graph(self.graph, game.scale.endless, budget)
        self.first_values = (low + high) / 2
        """`[N]`, for player 0."""
        self.precision = max(float((high - low).max()) / 2, 0.0)
        """No value is further than this from the truth, but for rounding."""
        if self.precision > EXACT:
            raise NotConverged(
                f"the values of {game.name} do not converge, because some of its games take too long to end. "
                "The first player's expected result is "
                f"between {game.scale.in_units(low[0]):.6f} and {game.scale.in_units(high[0]):.6f}."
            )
        self.tolerance = 2 * self.precision + 1e-12
        """Values that are this close count as equal."""
        self.decisions = np.flatnonzero(self.graph.is_decision())
        """The rows in which a player moves."""
        self._may_circle = long_cycles or bool((self.graph.parents() == self.graph.children).any())

    def values(self, states: Array) -> Array:
        """`[B]`, for the player that `to_play` names."""
        return for_mover(self.game, states, self.first_values[self._rows(states)]) + 0.0

    def move_values(self, states: Array) -> Array:
        """`[B, A]`: what the mover gets by each action, NaN where it is illegal."""
        signs = for_mover(self.game, states, np.ones(len(states)))
        return self._by_action(states, self.first_values) * signs[:, None] + 0.0

    def event_values(self, state: Array) -> Array:
        """The value after each event of a batch of one, for the player that `to_play` names before it."""
        _, moves = moves_of(self.graph, self._rows(state))
        return for_mover(self.game, state, self.first_values[self.graph.children[moves]]) + 0.0

    def optimal_moves(self, states: Array) -> Array:
        """`[B, A]` bool: moves that get the value, however one chooses among them. So none of them goes in circles."""
        values = self.move_values(states)
        best = np.nanmax(values, axis=1, keepdims=True)
        optimal = values >= best - self.tolerance
        if not self._may_circle:
            return optimal
        distances = np.where(optimal, self._by_action(states, self._distances), np.inf)
        nearest = distances == distances.min(axis=1, keepdims=True)
        wants_an_end = best > self.game.scale.endless + self.tolerance
        return np.where(wants_an_end, optimal & nearest, optimal)

    @cached_property
    def _distances(self) -> Array:
        return distances_to_the_end(self.graph, self.first_values, float(self.game.scale.endless), self.tolerance)

    def _rows(self, states: Array) -> Array:
        rows = self.listing.rows_of(states)
        if (rows < 0).any():
            raise ValueError(f"a state cannot be reached in {self.game.name}")
        return rows

    def _by_action(self, states: Array, figures: Array) -> Array:
        """`[B, A]`: the figure of the position that each action leads to, or NaN."""
        places, moves = moves_of(self.graph, self._rows(states))
        by_a_player = self.graph.probabilities[moves] == 0
        places = places[by_a_player]
        moves = moves[by_a_player]
        table = np.full((len(states), self.game.num_actions), np.nan)
        table[places, self.listing.moves[moves]] = figures[self.graph.children[moves]]
        return table
