"""What a player can expect against the best reply to it, in a game with chance, scores or one player.

The player's moves are fixed in the game's graph, and the graph is solved again. Nothing is sampled.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias
from weakref import WeakKeyDictionary

import numpy as np

from envs.arrays import ONGOING, Array
from envs.facts import Scale
from envs.jit import kernel
from envs.progress import part, report
from rl.exact.budget import Budget
from rl.exact.expected_table import EXACT, ExpectedTable
from rl.exact.graph import Graph
from rl.exact.listing import Listing
from rl.exact.moves import moves_of
from rl.exact.value_iteration import solve_graph

_BATCH = 8192

_Actions: TypeAlias = Callable[[Array], Array]

_best_solve_rates: WeakKeyDictionary[ExpectedTable, float] = WeakKeyDictionary()
"""Each takes a solve of the whole graph, and is the same for every player."""


class Standing(NamedTuple):
    """A player's expected results against best play, beside the best possible. Each is a value for each side."""

    scale: Scale
    values: tuple[float, ...]
    best: tuple[float, ...]
    precision: float
    """No value is further than this from the truth."""
    solve_rate: float | None = None
    """In a solitaire with no score: how often the player wins it, and how often that can be done."""
    best_solve_rate: float | None = None

    @property
    def scores(self) -> list[float]:
        """`values`, in the game's units."""
        return [float(self.scale.in_units(value, side)) for side, value in enumerate(self.values)]

    @property
    def score(self) -> float:
        """The mean of the sides, in the game's units."""
        return float(np.mean(self.scores))

    @property
    def best_score(self) -> float:
        """What best play scores. Between two players that is 0."""
        return float(np.mean([self.scale.in_units(value, side) for side, value in enumerate(self.best)]))

    @property
    def given_away(self) -> float:
        """The difference, as a share of the range of results."""
        return max(float(np.mean(self.best) - np.mean(self.values)) / 2, 0.0)


def standing(table: ExpectedTable, decide: _Actions, sees_count: bool = True) -> Standing | None:
    """What a player gets from the table's first position, on each side. None if that does not converge.

    `decide` gives an action for each of a batch of states. It is asked once about each position that it can meet,
    and if it `sees_count`, at each count of moves that matters.
    """
    scale = table.game.scale
    sides = table.game.num_players
    actions_in = _by_row(table.listing, decide, sees_count)
    values = []
    best = []
    precision = table.precision
    for side in range(sides):
        sign = 1 if side == 0 else -1  # the graph's values are player 0's
        with part(side / sides, (side + 1) / sides):
            graph = _with_moves_fixed(table, actions_in, side)
        value, error = _first_value(graph, scale)
        values.append(sign * value)
        best.append(sign * float(table.first_values[0]))
        precision = max(precision, error)
    if precision > EXACT:
        return None
    found = Standing(scale, tuple(values), tuple(best), precision)
    if sides > 1 or scale.score_range:
        return found
    if table not in _best_solve_rates:
        _best_solve_rates[table] = _solve_rate(table.graph, scale)
    return found._replace(solve_rate=_solve_rate(graph, scale), best_solve_rate=_best_solve_rates[table])


def _by_row(listing: Listing, decide: _Actions, sees_count: bool) -> _Actions:
    """From rows to the player's actions."""
    positions = listing.positions
    if positions is None or sees_count:
        return lambda rows: decide(listing.states_at(rows))
    known = np.full(positions.max() + 1, -1, np.int64)

    def actions_in(rows: Array) -> Array:
        new = rows[known[positions[rows]] < 0]
        if len(new):
            known[positions[new]] = decide(listing.states_at(new))
        return known[positions[rows]]

    return actions_in


def _with_moves_fixed(table: ExpectedTable, actions_in: _Actions, side: int) -> Graph:
    """The graph in which `side` has only the move that it decides on, wherever a game can come."""
    graph = table.graph._replace(first=table.graph.first.copy(), end=table.graph.end.copy())
    own_turns = graph.is_decision() & (graph.movers == side)
    total = np.count_nonzero(own_turns)
    asked = 0
    met = np.zeros(len(graph.movers), bool)
    waiting = spread(graph, own_turns, met, np.zeros(1, np.int32))
    while len(waiting):
        for rows in np.array_split(waiting, len(waiting) // _BATCH + 1):
            report(asked / total)
            places, moves = moves_of(table.graph, rows)
            chosen = moves[table.listing.moves[moves] == actions_in(rows)[places]]
            if len(chosen) != len(rows):
                raise ValueError(f"the player chose an illegal move in {table.game.name}")
            graph.first[rows] = chosen
            graph.end[rows] = chosen + 1
            asked += len(rows)
        waiting = spread(graph, own_turns, met, graph.children[graph.first[waiting]])
    return graph


@kernel
def spread(graph: Graph, stops: Array, met: Array, front: Array) -> Array:
    """Mark as `met` all that `front` leads to, going no further than the `stops`. Returns the stops that are new."""
    stack = list(front)
    found = list(front[:0])
    while stack:
        row = stack.pop()
        if met[row]:
            continue
        met[row] = True
        if stops[row]:
            found.append(row)
        else:
            for move in range(graph.first[row], graph.end[row]):
                stack.append(graph.children[move])
    return np.array(found)


def _solve_rate(graph: Graph, scale: Scale) -> float:
    """How often a solitaire is won: its value once every other ending counts as a loss."""
    kept = (graph.outcomes == 1) | (graph.outcomes == ONGOING)
    value, _ = _first_value(graph._replace(outcomes=np.where(kept, graph.outcomes, -1.0)), scale)
    return (value + 1) / 2


def _first_value(graph: Graph, scale: Scale) -> tuple[float, float]:
    """Player 0's value in the first position, and its precision."""
    with part():
        low, high, _ = solve_graph(graph, scale.endless, Budget(), roots=1)
    return float(low[0] + high[0]) / 2, max(float(high[0] - low[0]) / 2, 0.0)
