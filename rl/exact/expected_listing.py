"""The listing of any game that is not classic: its limits, and when the count of moves is part of it."""

from collections.abc import Callable

import numpy as np

from envs.adapters.plain.node_game import TreeGame
from envs.arrays import Array
from envs.facts import Facts
from envs.game import Game
from rl.exact.budget import Budget, OutOfBudget, nodes_per_move
from rl.exact.listing import Listing, Tally, TooLarge, list_positions
from rl.exact.listing_in_python import list_one_by_one
from rl.exact.tree_size import tree_surely_exceeds
from rl.exact.unrolling import unroll

MOST_DECISIONS = 2_000_000
"""Positions in which a player moves. There may be twice as many again where chance moves or the game is over."""

MOST_STATES = 2_000_000
MOST_MOVES = 40_000_000

TOO_LARGE = f"the limit is {MOST_DECISIONS:,} positions with a player to move"
TOO_MANY_STATES = f"the limit is {MOST_STATES:,} states, counting every roll and every deal"
TOO_MANY_COUNTS = (
    f"{TOO_LARGE}, and under max_moves a position counts once for each number of moves that reaches it. "
    "If max_moves is no rule of the game, remove it"
)

_SPEED_UP_IN_PYTHON = 5
_TREE_BATCH = 65_536


class TooManyCounts(TooLarge):
    """The positions could be listed, but not once for each count of moves."""


class Lister:
    """Lists one game from any starts."""

    def __init__(self, game: Game, facts: Facts) -> None:
        self._game = game
        self._unlimited = facts.unlimited
        self._ends_by_count = facts.ends_by_count
        self._list: Callable[[Game, Array, Tally, float], Listing] = list_positions
        self._nodes_per_move = nodes_per_move(facts.in_python)
        if facts.in_python:
            self._list = _list_tree if isinstance(game, TreeGame) else list_one_by_one
            self._nodes_per_move //= _SPEED_UP_IN_PYTHON

    def list(self, starts: Array, budget: Budget, most_decisions: int) -> Listing:
        """All that `starts` lead to, unless it is `TooLarge`."""
        tally = self._tally(budget, most_positions=3 * most_decisions, sample_past=50_000)
        return self._list_within(starts, tally, most_decisions)

    def list_states(self, starts: Array, budget: Budget) -> Listing:
        """The same for several players or something hidden, which are limited to `MOST_STATES`.

        Few such games are small, so it soon asks whether there is any hope, within the limit and within the `budget`.
        """
        affordable = budget.left / self._nodes_per_move + len(starts)
        tally = self._tally(budget, most_positions=int(min(MOST_STATES, affordable)), sample_past=5_000)
        try:
            return self._list_within(starts, tally, MOST_DECISIONS)
        except TooManyCounts:
            raise
        except TooLarge:
            if affordable < MOST_STATES:
                raise OutOfBudget from None
            raise

    def _tally(self, budget: Budget, most_positions: int, sample_past: int) -> Tally:
        return Tally(
            budget,
            self._nodes_per_move,
            most_positions,
            most_moves=MOST_MOVES,
            least_nodes=1,
            sample_past=sample_past,
            nodes_per_sample=1,
        )

    def _list_within(self, starts: Array, tally: Tally, most_decisions: int) -> Listing:
        counts = self._game.moves_played(starts)
        limit_matters = self._ends_by_count or (counts.any() and not self._unlimited)
        longest = self._game.max_moves - int(counts.min()) if limit_matters else np.inf
        listing = self._list(self._game, self._distinct(starts), tally, longest)
        _check_decisions(listing, most_decisions)
        if limit_matters:
            tally.most_positions = 3 * most_decisions
            try:
                listing = unroll(self._game, listing, starts, tally)
                _check_decisions(listing, most_decisions)
            except TooLarge:
                raise TooManyCounts from None
        tally.count(len(listing.depths), len(listing.moves))
        return listing

    def _distinct(self, states: Array) -> Array:
        """The first of each position, whatever its count."""
        rules, positions = self._game.without_count(states)
        _, firsts = np.unique(rules.keys(positions), return_index=True)
        return states[np.sort(firsts)]


def _list_tree(game: Game, starts: Array, tally: Tally, longest: float) -> Listing:
    """For rules whose state is its whole history."""
    if tree_surely_exceeds(game, starts[:1], tally.most_positions):
        raise TooLarge
    return list_positions(game, starts, tally, longest, _TREE_BATCH)


def _check_decisions(listing: Listing, most: int) -> None:
    if np.count_nonzero(listing.graph.is_decision()) > most:
        raise TooLarge
