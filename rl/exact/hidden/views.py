"""A listed game's decisions, grouped by what their mover sees."""

from typing import NamedTuple

import numpy as np

from envs.arrays import Array
from envs.game import Game
from rl.exact.graph import ranges
from rl.exact.listing import Listing
from rl.exact.seats import batches

NO_VIEW = -1


class Views(NamedTuple):
    """`V` views, which the literature calls information sets, and `C` choices: a choice is a move in a view.

    The choices of view v are `first[v]` up to `end[v]`, in the order of the graph's moves from any of its rows.
    A *policy* is `[C]`, the probability of each choice.
    """

    of_row: Array
    """`[N]`: the mover's view in each row of the graph, or `NO_VIEW` where no player moves."""
    examples: Array
    """`[V]`: a row that has each view."""
    first: Array
    end: Array

    def choices_of(self, views: Array) -> Array:
        """Those of each of `views`, one after another."""
        return ranges(self.first[views], self.end[views] - self.first[views])

    def uniform_policy(self) -> Array:
        widths = self.end - self.first
        return (1 / widths).repeat(widths)


def group_by_view(game: Game, listing: Listing) -> Views:
    graph = listing.graph
    decisions = np.flatnonzero(graph.is_decision())
    keys = np.zeros(len(graph.movers), np.uint64)
    for rows in batches(decisions):
        keys[rows] = game.view_keys(listing.states_at(rows), graph.movers[rows])

    # Two players may see the same, and yet it is a view of each.
    _, key_numbers = np.unique(keys[decisions], return_inverse=True)
    codes = key_numbers * game.num_players + graph.movers[decisions]
    _, firsts, view_numbers = np.unique(codes, return_index=True, return_inverse=True)
    of_row = np.full(len(graph.movers), NO_VIEW, np.int32)
    of_row[decisions] = view_numbers
    examples = decisions[firsts]
    widths = graph.end[examples] - graph.first[examples]
    end = widths.cumsum()
    return Views(of_row, examples, end - widths, end)
