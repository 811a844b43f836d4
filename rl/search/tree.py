"""The trees of rl/algorithm/tree.py as flat arrays of records, and how they change: by a new node, and by a visit.

All trees take nodes from one pool. A node is found by its tree and position, so transpositions share a node and the
next move's search finds its root again. Values and proofs are for the player to move at the node that holds them.
Where chance moves, they are for whichever player the game's `to_play` names there.
"""

from typing import Any, NamedTuple

import numpy as np

from envs.arrays import Array
from envs.jit import inner, kernel, prefetch
from rl.search.cache import LOST, UNPROVEN, WON
from rl.search.pool import EMPTY

NONE = -1
WINS_AT_ONCE = -2
"""An edge's `node`, where the root has seen that the move ends the game."""

NODE = np.dtype(
    [
        ("total", "f8"),  # value = total / weight
        ("weight", "i4"),
        ("visits", "i4"),  # of its edges, together
        ("tree", "i4"),
        ("position", "u4"),  # in the cache
        ("link", "u4"),  # its position's first
        ("first", "i4"),  # its edges start here, in the order of the links; NONE while it is a leaf, as most nodes stay
        ("proof", "f4"),
        ("count", "i2"),
        ("to_play", "i1"),
        ("chance", "?"),
    ],
    align=True,
)
EDGE = np.dtype(
    [
        ("prior", "f4"),  # the papers' P, Q and N
        ("q", "f4"),
        ("visits", "i4"),
        ("under_way", "i4"),  # descents that have taken it, and are not backed up yet
        ("node", "i4"),  # that it leads to
        ("proof", "f4"),  # its exact result, once that is known
    ],
    align=True,
)
"""A move."""

HEADER = np.dtype(
    [
        ("nodes", "i8"),  # rows in use
        ("edges", "i8"),
        ("room", "i8"),  # for nodes, with all their edges
        ("shared", "?"),  # whether trees share the cache, or each has a group of its own in it
        ("proofs", "?"),  # whether they are carried up the tree
    ],
    align=True,
)


class Forest(NamedTuple):
    """Every tree of one thread, and the cache that they point into."""

    header: Array
    """One `HEADER`."""
    nodes: Array
    edges: Array
    slots: Array
    """A hash index of `nodes`, by tree and position."""
    positions: Array
    links: Array


@kernel(inline="always")
def slot_of(tree: int, position: int, slots: Array) -> int:
    key = (np.uint64(tree) << np.uint64(32)) | np.uint64(position)
    mixed = (key * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(33)
    return int(np.int64(mixed) & (len(slots) - 1))


@kernel(_nrt=False)
def reindex(nodes: Array, size: int, slots: Array) -> None:
    """Enter the first `size` nodes in empty `slots`."""
    for row in range(size):
        slot = slot_of(nodes[row].tree, nodes[row].position, slots)
        while slots[slot] != EMPTY:
            slot = (slot + 1) & (len(slots) - 1)
        slots[slot] = row


@inner
def find_node(forest: Forest, tree: int, position: int) -> int:
    """The tree's node for a position of the cache. A new one starts with the network's value."""
    nodes = forest.nodes
    slots = forest.slots
    slot = slot_of(tree, position, slots)
    while slots[slot] != EMPTY:
        if nodes[slots[slot]].position == position and nodes[slots[slot]].tree == tree:
            return slots[slot]
        slot = (slot + 1) & (len(slots) - 1)
    slots[slot] = forest.header[0].nodes
    forest.header[0].nodes += 1
    node = nodes[slots[slot]]
    known = forest.positions[position]
    node.total = known.value
    node.weight = 0 if known.forced else 1
    node.visits = 0
    node.tree = tree
    node.position = position
    node.link = known.first
    node.first = NONE
    node.count = known.count
    node.to_play = known.to_play
    node.chance = known.chance
    node.proof = known.proof
    return slots[slot]


@inner
def open_node(forest: Forest, node: Any) -> None:
    """Give a node its edges, if it has none. Where the look-ahead has decided it, it has decided each of them too."""
    if node.first == NONE:
        node.first = forest.header[0].edges
        forest.header[0].edges += node.count
        for i in range(node.count):
            edge = forest.edges[node.first + i]
            link = forest.links[node.link + i]
            edge.prior = link.prior
            edge.q = 0 if node.proof == UNPROVEN else node.proof
            edge.visits = edge.under_way = 0
            edge.node = NONE
            edge.proof = node.proof
            prefetch(forest.slots, slot_of(node.tree, link.child, forest.slots))  # `find_node` will soon want it


@inner
def value_of(node: Any) -> float:
    """V = (the network's value + sum of N Q) / (1 + sum of N), over the moves that are not proven lost.

    Where chance moves, V = sum of P Q.
    """
    return node.proof if node.proof != UNPROVEN else node.total / max(node.weight, 1)


@inner
def visit(forest: Forest, node: Any, edge: Any, chance: Any) -> None:
    """Count one visit of `edge`: N += 1, and Q = V(child), negated if the mover changes.

    The node keeps the sums for its value up to date, by taking the edge's old share out and putting its new one in.
    """
    child = forest.nodes[edge.node]
    sign = 1 if child.to_play == node.to_play else -1
    node.total -= edge.visits * np.float64(edge.q)
    node.weight -= edge.visits
    node.visits += 1
    edge.visits += 1
    edge.q = sign * value_of(child)
    proven = forest.header[0].proofs and child.proof != UNPROVEN
    if proven:
        edge.proof = sign * child.proof
    if node.chance:
        chance.average_events(forest, node)
        return
    if proven:
        node.proof = WON if edge.proof == WON else minimax(node, forest.edges)
    if edge.proof != LOST:
        node.total += edge.visits * np.float64(edge.q)
        node.weight += edge.visits


@inner
def minimax(node: Any, edges: Array) -> float | np.float32:
    """The best of a node's moves, once all of them are proven."""
    best = np.float32(LOST)
    for e in range(node.first, node.first + node.count):
        if edges[e].proof == UNPROVEN:
            return UNPROVEN
        best = max(best, edges[e].proof)
    return best
