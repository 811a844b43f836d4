"""Which events a simulation follows where chance moves, and what such a node is then worth.

One event would say more about the dice than about the move before them. So a simulation that meets a new roll follows
all its events, each as far as a player's turn, and backs up their mean. Of too many it takes a sample, which is the
same for moves that are being compared, and later visits add the rest. None of this knows what will really be rolled.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from envs.arrays import Array
from envs.jit import inner
from rl.algorithm import formulas
from rl.search.cache import UNPROVEN
from rl.search.methods import inner_method
from rl.search.tree import Forest

event_score = inner(formulas.event_score)

# The multiples of each of these, less their whole parts, spread evenly from 0 to 1.
_GOLDEN = (math.sqrt(5) - 1) / 2
_SILVER = math.sqrt(2) - 1
_BRONZE = (math.sqrt(13) - 3) / 2

NEARLY_WON = 1 - 2.0**-24
"""The highest float32 below 1."""


class Chance(NamedTuple):
    """The search's part for a game with chance. `parts.NoChance` says what each method is for."""

    events: int

    def nodes_per_simulation(self) -> int:
        return 16

    def draw_luck(self, rows: Array, random: np.random.Generator) -> None:
        rows["luck"] = random.random(len(rows))

    @inner_method
    def choose_event(self, forest: Forest, node: Any, path: Array, depth: int, luck: float) -> int:
        if node.visits < node.count:
            return _draw_new_event(node, forest.nodes, forest.edges, path, depth, luck)
        return _most_overdue_event(node, forest.edges)

    @inner_method
    def events_due(self, forest: Forest, path: Array, depth: int) -> int:
        return _events_due(forest.nodes, forest.edges, path, depth, self.events)

    @inner_method
    def average_events(self, forest: Forest, node: Any) -> None:
        _average(node, forest.edges[node.first : node.first + node.count])


@inner(forceinline=False)
def _events_due(nodes: Array, edges: Array, path: Array, depth: int, most: int) -> int:
    """Rolls in a row share the `most`, each by how likely it is to be reached."""
    share = float(most)
    above = depth - 1
    while above >= 0 and nodes[path[above].node].chance:
        share *= edges[path[above].edge].prior
        above -= 1
    due = max(math.ceil(share - 1e-3), 1)
    return min(due, nodes[path[depth].node].count)


@inner(forceinline=False)
def _draw_new_event(node: Any, nodes: Array, edges: Array, path: Array, depth: int, luck: float) -> int:
    """An event not yet followed, drawn by probability: the argmax of P over a number from 0 to 1 for each."""
    luck = luck + depth * _SILVER
    above = depth - 1
    while above >= 0 and nodes[path[above].node].chance:  # a second die is sampled afresh for each face of the first
        face = path[above].edge - nodes[path[above].node].first
        luck += face * _BRONZE * (depth - above)
        above -= 1
    best = 0
    best_score = -1.0
    for i in range(node.count):
        edge = edges[node.first + i]
        if edge.visits == 0:
            score = edge.prior / (1 - (luck + i * _GOLDEN) % 1)
            if score > best_score:
                best = i
                best_score = score
    return best


@inner(forceinline=False)
def _most_overdue_event(node: Any, edges: Array) -> int:
    best = 0
    best_score = -1.0
    for i in range(node.count):
        edge = edges[node.first + i]
        score = event_score(edge.prior, edge.visits)
        if edge.proof == UNPROVEN and score > best_score:
            best = i
            best_score = score
    return best


@inner(forceinline=False)
def _average(node: Any, events: Array) -> None:
    """Give a chance node the mean of its events, which is its proof once they are all proven."""
    least_weight = least_weight_of(events) if node.visits < node.count else 0.0
    total = 0.0
    mass = 0.0
    all_proven = True
    all_equal = True
    for i in range(len(events)):
        event = events[i]
        weight = max(np.float64(event.prior), least_weight) if event.visits else 0.0
        total += weight * event.q
        mass += weight
        all_proven &= event.proof != UNPROVEN
        all_equal &= event.q == events[0].q
    node.total = total / mass
    node.weight = 1
    if all_proven:  # rounding must not turn a likely win into a certain one
        node.proof = events[0].q if all_equal else min(max(node.total, -NEARLY_WON), NEARLY_WON)


@inner
def least_weight_of(events: Array) -> float:
    """Where only a sample has been followed, the likelier events are in it more often, and must not also weigh more.

    So each weighs max(P, level), at the level that makes the weights add up to 1. This finds that level.
    """
    level = 1.0
    while True:
        left = 1.0
        sharing = 0
        for i in range(len(events)):
            if events[i].visits and events[i].prior > level:
                left -= events[i].prior
            elif events[i].visits:
                sharing += 1
        if sharing == 0 or left / sharing >= level:
            return level
        level = left / sharing
