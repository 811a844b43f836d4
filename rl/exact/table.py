"""Every position of a small game that is won, drawn or lost: listed, and solved backwards from the end."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from envs.arrays import Array
from envs.facts import Facts
from envs.game import Game
from envs.progress import report
from rl.exact.budget import Budget, OutOfBudget, nodes_per_move
from rl.exact.listing import Listing, Tally, TooLarge, list_positions
from rl.exact.retrograde import solve_backwards
from rl.exact.scoring import InARowScoring, Scoring

DEFAULT_LIMIT = 200_000
MAX_ENTRIES = 2**25
"""The limit on positions times actions, whatever limit on positions is asked for."""

BATCH = 4096

_TABLE_CELLS = 12
"""Up to this many cells, listing every position of a built-in game is quicker than compiling a solver."""


@dataclass(frozen=True)
class PositionTable:
    """`N` positions in breadth-first order, so row 0 is the start. Values and scores are for the player to move.

    In a game that counts its moves, a position has one row for all its counts. `states`, `ongoing`, `values` and
    `scores` then give it at the lowest count that it can have.
    """

    game: Game
    scoring: Scoring
    states: Array
    children: Array
    """`[N, A]` int32: the row that each action leads to, or -1 where it is illegal."""
    ongoing: Array
    values: Array
    """`[N]` int8: 1, 0 or -1."""
    scores: Array
    """`[N]` float: the value's sign, and larger for a sooner end."""
    worth: Array
    """`[N]` int32, as `rl.exact.scoring` defines it, with all of `max_moves` still to play."""
    rows_of: Callable[[Array], Array]
    depths: Array
    """`[N]`: the fewest moves that reach each row."""
    counted: bool
    """Whether the class's `max_moves` may end a game, so that a position's value depends on the moves played."""
    may_circle: bool
    """Whether play may go on for ever."""

    def index(self, states: Array) -> Array:
        """`[B]`: the rows of `states`, or -1 for a state that no game reaches."""
        rows = self.rows_of(states)
        too_soon = self.counted & (self.game.moves_played(states) < self.depths[rows])
        return np.where(too_soon, -1, rows)


def in_time(worth: Array, moves_played: Array | int) -> Array:
    """What is left of `worth` after so many moves: a result that would come after `max_moves` is a draw.

    A result `d` moves away is worth `horizon + 1 - d`, and holds if `moves_played + d <= horizon`.
    """
    return np.where(np.abs(worth) > moves_played, worth, 0)


def scoring_for(game: Game, facts: Facts) -> Scoring:
    if facts.board and facts.in_a_row:
        return InARowScoring(game, facts.board.cells, facts.board.gravity)
    if not facts.unlimited:
        return Scoring(game)
    from rl.exact.unlimited_scoring import UnlimitedScoring

    return UnlimitedScoring(game, may_circle=facts.counted)


def table_if_small(game: Game, facts: Facts, budget: Budget | None = None) -> PositionTable | None:
    """The table, where it is the quickest method. `budget` is for someone else's rules of unknown size."""
    if facts.family and game.max_moves > _TABLE_CELLS:
        return None
    try:
        return enumerate_positions(game, budget=budget if facts.adapted and not facts.small else None)
    except OutOfBudget:
        return None


def enumerate_positions(game: Game, limit: int = DEFAULT_LIMIT, budget: Budget | None = None) -> PositionTable | None:
    """The solved table, or None if the game has more than `limit` positions, finished ones included.

    A game with chance, scores or one player has no such table. A `budget` raises `OutOfBudget` once it is spent.
    """
    facts = game.facts
    if not facts.classic:
        return None
    scoring = scoring_for(game, facts)
    price = nodes_per_move(facts.in_python)
    limit = min(limit, MAX_ENTRIES // game.num_actions)
    tally = Tally(budget or Budget(), price, limit, sample_past=6000, nodes_per_sample=32 * price)
    batch = max(64, BATCH // facts.slowness**2)
    try:
        listing = list_positions(game, game.initial(1), tally, scoring.horizon, batch)
    except TooLarge:
        return None

    states = _at_lowest_counts(game, listing)
    children = np.full((len(states), game.num_actions), -1, np.int32)
    children[listing.graph.parents(), listing.moves] = listing.graph.children
    worth = solve_backwards(listing.graph, scoring.horizon)
    worth_now = in_time(worth, game.moves_played(states))
    return PositionTable(
        game,
        scoring,
        states,
        children,
        ongoing=~game.is_over(states),
        values=np.sign(worth_now).astype(np.int8),
        scores=scoring.to_scores(states, worth_now),
        worth=worth,
        rows_of=listing.rows_of,
        depths=listing.depths,
        counted=facts.ends_by_count,
        may_circle=facts.counted and facts.unlimited,
    )


def _at_lowest_counts(game: Game, listing: Listing) -> Array:
    parts = []
    for rows in np.array_split(np.arange(len(listing.depths)), len(listing.depths) // BATCH + 1):
        report()
        parts.append(game.with_moves_played(listing.states_at(rows), listing.depths[rows]))
    return np.concatenate(parts)
