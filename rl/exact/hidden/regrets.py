"""Counterfactual regrets: what a seat would gain by making one choice for certain, and playing as before elsewhere.

A player cannot tell the positions of a view apart. So the gain in each is weighted by how likely chance and the other
seats are to lead there. The seat's own moves are left out of that weight, which is what "counterfactual" means.
"""

from typing import NamedTuple

import numpy as np

from envs.arrays import Array
from envs.jit import inner, kernel
from rl.exact.graph import Graph
from rl.exact.hidden.views import NO_VIEW, Views


class Layout(NamedTuple):
    """All that the kernels need of a game."""

    graph: Graph
    """It has no loops."""
    views: Views
    order: Array
    """The rows that have moves, each after all that it leads to."""
    endings: Array
    """`[players, N]`: each seat's result, in the rows that have no moves."""


@kernel
def expected_results(layout: Layout, policy: Array, seat: int) -> Array:
    """`[N]`: what `seat` can expect from each position, if everyone follows `policy`."""
    graph = layout.graph
    values = layout.endings[seat].copy()
    for row in layout.order:
        value = 0.0
        for move in range(graph.first[row], graph.end[row]):
            value += _probability(layout, policy, row, move) * values[graph.children[move]]
        values[row] = value
    return values


@kernel
def reach_without(layout: Layout, policy: Array, seat: int) -> Array:
    """`[N]`: how likely chance and the other seats are to lead to each position, if `seat` tries to get there."""
    graph = layout.graph
    reach = np.zeros(len(graph.movers))
    reach[0] = 1
    for row in layout.order[::-1]:
        for move in range(graph.first[row], graph.end[row]):
            probability = 1.0 if graph.movers[row] == seat else _probability(layout, policy, row, move)
            reach[graph.children[move]] += reach[row] * probability
    return reach


@kernel
def counterfactual_regrets(layout: Layout, policy: Array, seat: int) -> Array:
    """`[C]`, with 0 for the choices of other seats."""
    graph = layout.graph
    values = expected_results(layout, policy, seat)
    reach = reach_without(layout, policy, seat)
    regrets = np.zeros(len(policy))
    for row in layout.order:
        if graph.movers[row] == seat:
            for move in range(graph.first[row], graph.end[row]):
                gain = values[graph.children[move]] - values[row]
                regrets[_choice(layout, row, move)] += reach[row] * gain
    return regrets


@inner
def _probability(layout: Layout, policy: Array, row: int, move: int) -> float:
    if layout.views.of_row[row] == NO_VIEW:
        return layout.graph.probabilities[move]
    return policy[_choice(layout, row, move)]


@inner
def _choice(layout: Layout, row: int, move: int) -> int:
    views = layout.views
    return views.first[views.of_row[row]] + move - layout.graph.first[row]
