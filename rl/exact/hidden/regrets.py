"""Counterfactual regrets: what a seat would gain by making one choice for certain, and playing as before elsewhere.

A player cannot tell the positions of a view apart. So the gain in each is weighted by how likely chance and the other
seats are to lead there. The seat's own moves are left out of that weight, which is what "counterfactual" means.
"""

from typing import NamedTuple

import numpy as np

from envs.arrays import CHANCE, Array
from envs.jit import kernel
from rl.exact.components import find_components
from rl.exact.graph import Graph
from rl.exact.hidden.views import Views
from rl.exact.moves import moves_of


class Steps(NamedTuple):
    """A graph's `M` moves, in an order in which all the ways into a row come before any way out of it."""

    parents: Array
    children: Array
    movers: Array
    choices: Array
    """Each move's place in a policy. It means nothing where chance moves."""
    odds: Array
    """Each event's probability."""
    endings: Array
    """`[players, N]`: each seat's result in the rows that have no moves, and 0 in the others."""


def steps_of(graph: Graph, views: Views, results: Array) -> Steps:
    """For a graph with no loops."""
    from_the_end, _, _ = find_components(graph.first, graph.end, graph.children, len(graph.movers))
    rows = from_the_end[::-1]
    places, moves = moves_of(graph, rows)
    parents = rows[places]
    movers = graph.movers[parents]
    choices = np.zeros(len(moves), np.int32)
    choices[movers != CHANCE] = views.choices_of(views.of_row[rows[graph.is_decision()[rows]]])
    endings = np.where(graph.end == graph.first, results, 0.0)
    return Steps(parents, graph.children[moves], movers, choices, graph.probabilities[moves], endings)


@kernel
def expected_results(steps: Steps, policy: Array, seat: int) -> Array:
    """`[N]`: what `seat` can expect from each position, if everyone follows `policy`."""
    values = steps.endings[seat].copy()
    for m in range(len(steps.parents) - 1, -1, -1):
        probability = steps.odds[m] if steps.movers[m] == CHANCE else policy[steps.choices[m]]
        values[steps.parents[m]] += probability * values[steps.children[m]]
    return values


@kernel
def reach_without(steps: Steps, policy: Array, seat: int) -> Array:
    """`[N]`: how likely chance and the other seats are to lead to each position, if `seat` tries to get there."""
    reach = np.zeros(steps.endings.shape[1])
    reach[0] = 1
    for m in range(len(steps.parents)):
        probability = steps.odds[m] if steps.movers[m] == CHANCE else policy[steps.choices[m]]
        if steps.movers[m] == seat:
            probability = 1.0
        reach[steps.children[m]] += reach[steps.parents[m]] * probability
    return reach


@kernel
def counterfactual_regrets(steps: Steps, policy: Array, seat: int) -> Array:
    """`[C]`, with 0 for the choices of other seats."""
    values = expected_results(steps, policy, seat)
    reach = reach_without(steps, policy, seat)
    regrets = np.zeros(len(policy))
    for m in range(len(steps.parents)):
        if steps.movers[m] == seat:
            gain = values[steps.children[m]] - values[steps.parents[m]]
            regrets[steps.choices[m]] += reach[steps.parents[m]] * gain
    return regrets
