"""The search trees, as flat arrays of records, and the two things that change them: growing a node and backing up.

All trees take nodes from one pool. A node is found by its tree and position, so transpositions share a node and the
next move's search finds its root again. Values and proofs are for the player to move at the node that holds them.
Where chance moves, they are for whichever player the game's `to_play` names there.
"""

from typing import Any, NamedTuple

import numpy as np

from envs.game import Array
from envs.jit import inner, kernel, prefetch
from rl.search.cache import LOST, UNPROVEN, WON
from rl.search.pool import EMPTY

NONE = -1
WINS_AT_ONCE = -2
"""An edge's `node`, where the root has seen that the move ends the game."""

_NEARLY_WON = 1 - 2.0**-24
"""The highest float32 below 1."""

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
        ("gumbel", "?"),  # this and the rest are from `SearchSettings`
        ("proofs", "?"),
        ("from_parent", "?"),
        ("exploration", "f8"),
        ("penalty", "f8"),
        ("value_scale", "f8"),
        ("chance_events", "i8"),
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
    return int(np.int64((key * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(33)) & (len(slots) - 1))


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
    header, nodes, slots = forest.header[0], forest.nodes, forest.slots
    slot = slot_of(tree, position, slots)
    while slots[slot] != EMPTY:
        if nodes[slots[slot]].position == position and nodes[slots[slot]].tree == tree:
            return slots[slot]
        slot = (slot + 1) & (len(slots) - 1)
    slots[slot] = header.nodes
    node, known = nodes[header.nodes], forest.positions[position]
    header.nodes += 1
    node.total, node.weight, node.visits = known.value, 0 if known.forced else 1, 0
    node.tree, node.position, node.link = tree, position, known.first
    node.first, node.count = NONE, known.count
    node.to_play, node.chance, node.proof = known.to_play, known.chance, known.proof
    return slots[slot]


@inner
def open_node(forest: Forest, node: Any) -> None:
    """Give a node its edges, if it has none. Where the look-ahead has decided it, it has decided each of them too."""
    if node.first == NONE:
        node.first = forest.header[0].edges
        forest.header[0].edges += node.count
        for i in range(node.count):
            edge = forest.edges[node.first + i]
            edge.prior, edge.visits, edge.under_way, edge.node = forest.links[node.link + i].prior, 0, 0, NONE
            edge.q, edge.proof = 0 if node.proof == UNPROVEN else node.proof, node.proof
            prefetch(forest.slots, slot_of(node.tree, forest.links[node.link + i].child, forest.slots))  # find_node's


@inner
def value_of(node: Any) -> float:
    """V = (the network's value + sum of N Q) / (1 + sum of N), over the moves that are not proven lost.

    Where chance moves, V = sum of P Q.
    """
    return node.proof if node.proof != UNPROVEN else node.total / max(node.weight, 1)


@inner
def visit(forest: Forest, node: Any, edge: Any, child: Any) -> None:
    """Count one visit of `edge`. This is the one backup rule: N += 1, and Q = V(child), negated if the mover changes.

    Q is the child's value, where the papers keep a running mean. The two are equal in a tree, and with transpositions
    this one also profits from the visits that reached the child by other moves.
    """
    sign = 1 if child.to_play == node.to_play else -1
    node.total -= edge.visits * np.float64(edge.q)
    node.weight -= edge.visits
    node.visits += 1
    edge.visits += 1
    edge.q = sign * value_of(child)
    if proven := forest.header[0].proofs and child.proof != UNPROVEN:
        edge.proof = sign * child.proof
    if node.chance:
        _expect(node, forest.edges)
        return
    if proven:
        node.proof = WON if edge.proof == WON else _minimax(node, forest.edges)
    if edge.proof != LOST:
        node.total += edge.visits * np.float64(edge.q)
        node.weight += edge.visits


@inner
def _minimax(node: Any, edges: Array) -> float | np.float32:
    """The best of a node's moves, once all of them are proven."""
    best = np.float32(LOST)
    for e in range(node.first, node.first + node.count):
        if edges[e].proof == UNPROVEN:
            return UNPROVEN
        best = max(best, edges[e].proof)
    return best


@inner(forceinline=False)
def _expect(node: Any, edges: Array) -> None:
    """Give a chance node the mean of its events, which is its proof once they are all proven.

    Where only a sample has been followed, the likelier events are in it more often, so they must not also weigh more.
    Each weighs max(P, level), at the level that makes the weights add up to 1.
    """
    own = edges[node.first : node.first + node.count]
    level, lower = np.inf, 1.0 if node.visits < node.count else 0.0
    while lower < level:
        level, left, sharing = lower, 1.0, 0
        for i in range(node.count):
            if own[i].visits and own[i].prior > level:
                left -= own[i].prior
            elif own[i].visits:
                sharing += 1
        lower = left / sharing if sharing else level
    total, mass, proven, same = 0.0, 0.0, True, True
    for i in range(node.count):
        edge = own[i]
        weight = max(np.float64(edge.prior), level) if edge.visits else 0.0
        total, mass = total + weight * edge.q, mass + weight
        proven &= edge.proof != UNPROVEN
        same &= edge.q == own[0].q
    node.total, node.weight = total / mass, 1
    if proven:  # rounding must not turn a likely win into a certain one
        node.proof = own[0].q if same else min(max(node.total, -_NEARLY_WON), _NEARLY_WON)
