"""The graph of a game's positions: all that solving needs, with no states and no rules."""

from typing import NamedTuple

import numpy as np

from envs.arrays import CHANCE, Array


class Graph(NamedTuple):
    """`N` positions, or rows, and `M` moves. The moves of row n are `first[n]` up to `end[n]`."""

    first: Array
    end: Array
    children: Array
    """`[M]` int32: the row that each move leads to."""
    probabilities: Array
    """`[M]`: an event's, and 0 for a player's move."""
    movers: Array
    """`[N]` int8: a player or `CHANCE`."""
    outcomes: Array
    """`[N]` float64, as `Game.outcome` gives them."""

    def parents(self) -> Array:
        """`[M]`: the row that each move leaves."""
        return np.arange(len(self.first), dtype=np.int32).repeat(self.end - self.first)

    def is_decision(self) -> Array:
        """`[N]` bool: where a player moves."""
        return (self.movers != CHANCE) & (self.end > self.first)


def ranges(starts: Array, lengths: Array) -> Array:
    """`range(start, start + length)` for each pair, one after another in one array."""
    places = lengths.cumsum() - lengths
    return np.arange(lengths.sum()) + np.repeat(starts - places, lengths)
