"""The trees of rl/algorithm/tree.py as flat arrays of records, and how they change: by a new node, and by a visit.

All trees take nodes from one pool. A node is found by its tree and position, so transpositions share a node and the
next move's search finds its root again. Values and proofs are for the player to move at the node that holds them.
Where chance moves, they are for whichever player the game's `to_play` names there.
"""

from typing import Any, NamedTuple

import numpy as np

from envs.arrays import Array
from envs.jit import inner, kernel
from rl.search.cache import LOST, UNPROVEN, WON
from rl.search.pool import EMPTY

NONE = -1
WINS_AT_ONCE = -2
"""An edge's `node`, where the root has seen that the move ends the game."""

NEAR_SLOTS = np.uint64(128)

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
    """A hash index of `nodes`, by tree and position. It leaves out the `first_node` of each position."""
    positions: Array
    links: Array


@kernel(_nrt=False)
def reindex(nodes: Array, size: int, positions: Array, slots: Array) -> None:
    """Enter the first `size` nodes in empty `slots`."""
    for row in range(size):
        if positions[nodes[row].position].first_node != row:
            slots[_find_slot(nodes, slots, nodes[row].tree, nodes[row].position)] = row


@inner
def _find_slot(nodes: Array, slots: Array, tree: int, position: int) -> np.uint64:
    """The one that has this node, or else the empty one that it belongs in.

    It first tries one of the tree's own `NEAR_SLOTS`, which the CPU has at hand, and then strides through them all.
    """
    mixed = np.uint64(position) * np.uint64(0x9E3779B97F4A7C15)
    last = np.uint64(len(slots) - 1)
    slot = (np.uint64(tree) * NEAR_SLOTS + (mixed >> np.uint64(48)) % NEAR_SLOTS) & last
    stride = mixed >> np.uint64(20) | np.uint64(1)
    while slots[slot] != EMPTY:
        node = nodes[np.uint32(slots[slot])]
        if node.position == position and node.tree == tree:
            break
        slot = (slot + stride) & last
    return slot


@inner
def find_node(forest: Forest, tree: int, position: int) -> int:
    """The tree's node for a position of the cache. Most positions are met by one tree alone, and need no hashing."""
    known = forest.positions[np.uint32(position)]
    if known.first_node == EMPTY:
        known.first_node = _new_node(forest, tree, position)
    if forest.nodes[np.uint32(known.first_node)].tree == tree:
        return known.first_node
    slot = _find_slot(forest.nodes, forest.slots, tree, position)
    if forest.slots[slot] == EMPTY:
        forest.slots[slot] = _new_node(forest, tree, position)
    return forest.slots[slot]


@inner
def _new_node(forest: Forest, tree: int, position: int) -> int:
    """It starts with the network's value."""
    row = forest.header[0].nodes
    forest.header[0].nodes += 1
    node = forest.nodes[np.uint32(row)]
    known = forest.positions[np.uint32(position)]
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
    return row


@inner
def open_node(forest: Forest, node: Any) -> None:
    """Give a node its edges, if it has none. Where the look-ahead has decided it, it has decided each of them too."""
    if node.first == NONE:
        node.first = forest.header[0].edges
        forest.header[0].edges += node.count
        edges = forest.edges[np.uint32(node.first) :]
        links = forest.links[node.link :]
        proof = node.proof
        for i in range(node.count):
            edges[i].prior = links[i].prior
            edges[i].q = 0 if proof == UNPROVEN else proof
            edges[i].visits = edges[i].under_way = 0
            edges[i].node = NONE
            edges[i].proof = proof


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
    child = forest.nodes[np.uint32(edge.node)]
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
