"""Finding the moves that lead to a position of a listed game, for a player that wants to know them."""

from collections.abc import Callable, Sequence

import numpy as np

from envs.arrays import Array
from rl.exact.listing import Listing
from rl.exact.table import PositionTable
from rl.players.function_player import Line


class Lines:
    """A shortest line to each position. Row 0 is the start, and move `m` leads from `parents[m]` to `children[m]`."""

    def __init__(
        self, parents: Array, moves: Array, children: Array, depths: Array, rows_of: Callable[[Array], Array]
    ) -> None:
        onward = depths[children] == depths[parents] + 1
        self._parents = parents[onward]
        self._moves = moves[onward]
        self._children = children[onward]
        self._depths = depths
        self._rows_of = rows_of
        self._way_in = np.zeros(len(depths), np.int64)
        """For each row, the move by which its line arrives."""
        self._take_last(np.arange(len(self._children)))

    def to(self, states: Array) -> Sequence[Line | None]:
        """They are found from the last move to the first."""
        rows = self._rows_of(states).copy()
        lengths = self._depths[rows]
        lines = np.zeros((len(rows), lengths.max(initial=0)), np.int64)
        for ply in reversed(range(lines.shape[1])):
            long_enough = lengths > ply
            way_in = self._way_in[rows[long_enough]]
            lines[long_enough, ply] = self._moves[way_in]
            rows[long_enough] = self._parents[way_in]
        return [tuple(line[:length]) for line, length in zip(lines.tolist(), lengths.tolist(), strict=True)]

    def shuffle(self, random: np.random.Generator) -> None:
        """Choose other lines, where the same moves may come in another order."""
        self._take_last(random.permutation(len(self._children)))

    def _take_last(self, order: Array) -> None:
        """Of the moves that lead to one row, take the last in this `order`."""
        self._way_in[self._children[order]] = order


class NoLines(Lines):
    """For a judge that has positions alone. A function that asks for the moves then raises `NoMoves`."""

    def __init__(self) -> None:
        pass

    def to(self, states: Array) -> Sequence[Line | None]:
        return [None] * len(states)

    def shuffle(self, random: np.random.Generator) -> None:
        pass


def lines_in_table(table: PositionTable) -> Lines:
    parents, moves = np.nonzero(table.children >= 0)
    return Lines(parents, moves, table.children[parents, moves], table.depths, table.rows_of)


def lines_in_listing(listing: Listing) -> Lines:
    graph = listing.graph
    return Lines(graph.parents(), listing.moves, graph.children, listing.depths, listing.rows_of)
