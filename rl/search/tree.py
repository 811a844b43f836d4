"""The trees, as flat arrays, and the kernels that descend and back up. They never call the game.

All trees take nodes from one pool. A node is found by its tree and position, so transpositions share a node and the
next move's search finds its root again. A node's value is the mean of the network's value and its edges' values,
weighted by their visits. Values and proofs are for the player to move at the node that holds them, and change sign
only where the player changes.
"""

from typing import Any

import numpy as np

from envs.game import Array
from envs.jit import kernel, prefetch
from rl.search.cache import ASKED, UNPROVEN, UNSEEN
from rl.search.pool import EMPTY

NONE = -1
WINS_AT_ONCE = -2
"""An edge's `node`, where the root has seen that the move ends the game."""

SCORE_UNITS, LOWEST = 2.0**26, -(2**62)

NODE = np.dtype(
    [
        ("total", "f8"),  # value = total / weight
        ("weight", "i4"),
        ("visits", "i4"),  # of its edges, together
        ("tree", "i4"),
        ("position", "i4"),
        ("link", "i4"),  # its position's first
        ("first", "i4"),  # its edges start here, in the order of the links; NONE while it is a leaf, as most nodes stay
        ("count", "i2"),
        ("to_play", "i1"),
        ("proof", "i1"),
    ],
    align=True,
)
EDGE = np.dtype([("prior", "f4"), ("q", "f4"), ("visits", "i4"), ("node", "i4"), ("proof", "i1")], align=True)

ROW = np.dtype([("root", "i4"), ("done", "i4"), ("budget", "i4"), ("depth", "i4"), ("link", "i4")], align=True)
"""One game's search. While it waits for the cache to follow `link`, `depth` is the length of its path; otherwise 0."""

ROOT_EDGE = np.dtype([("prior", "f4"), ("gumbel", "f4"), ("visits", "i4")], align=True)
"""The root's own copy, which alone has noise in it: a prior for PUCT, or noise plus logit and visits for Gumbel."""

FOREST = np.dtype(
    [
        ("nodes", "i8"),  # rows in use
        ("edges", "i8"),
        ("shared", "?"),  # whether trees share the cache, or each has a group of its own in it
        ("gumbel", "?"),
        ("proofs", "?"),
        ("from_parent", "?"),
        ("exploration", "f8"),
        ("penalty", "f8"),
        ("value_scale", "f8"),
    ],
    align=True,
)


@kernel(inline="always")
def _slot(tree: int, position: int, index: Array) -> int:
    key = (np.uint64(tree) << np.uint64(32)) | np.uint64(position)
    return int(np.int64((key * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(33)) & (len(index) - 1))


@kernel(_nrt=False)
def reindex(nodes: Array, size: int, index: Array) -> None:
    for row in range(size):
        slot = _slot(nodes[row].tree, nodes[row].position, index)
        while index[slot] != EMPTY:
            slot = (slot + 1) & (len(index) - 1)
        index[slot] = row


@kernel(_nrt=False, forceinline=True)
def _find_node(forest: Any, nodes: Array, index: Array, positions: Array, tree: int, position: int) -> int:
    """The tree's node for the position, which is added if need be."""
    slot = _slot(tree, position, index)
    while index[slot] != EMPTY:
        if nodes[index[slot]].position == position and nodes[index[slot]].tree == tree:
            return index[slot]
        slot = (slot + 1) & (len(index) - 1)
    index[slot] = forest.nodes
    node, known = nodes[forest.nodes], positions[position]
    forest.nodes += 1
    node.total, node.weight, node.visits = known.value, 0 if known.forced else 1, 0
    node.tree, node.position, node.link = tree, position, known.first
    node.first, node.count = NONE, known.count
    node.to_play, node.proof = known.to_play, known.proof
    return index[slot]


@kernel(_nrt=False, forceinline=True)
def _open(forest: Any, node: Any, edges: Array, links: Array) -> None:
    """Give a leaf its edges. Where the look-ahead has decided a position, it has decided each move that it kept."""
    node.first = forest.edges
    forest.edges += node.count
    for i in range(node.count):
        edge = edges[node.first + i]
        edge.prior, edge.visits, edge.node = links[node.link + i].prior, 0, NONE
        edge.proof = node.proof
        edge.q = 0 if node.proof == UNPROVEN else node.proof


@kernel(_nrt=False, forceinline=True)
def _value(node: Any) -> float:
    return node.proof if node.proof != UNPROVEN else node.total / max(node.weight, 1)


@kernel(_nrt=False, forceinline=True)
def _puct(forest: Any, node: Any, edges: Array, own: Array, at_root: bool) -> int:
    """argmax Q + c P sqrt(sum N) / (1 + N), among the moves that are not proven lost.

    No branch here could be predicted, so there is none: a score and its move are packed into one integer.
    """
    unvisited = (_value(node) if forest.from_parent else 0.0) - (0.0 if at_root else forest.penalty)
    start = np.int64(unvisited * SCORE_UNITS)
    reach, best = forest.exploration * np.sqrt(max(node.visits, 1)), LOWEST
    for i in range(np.uint32(node.count)):
        edge = edges[np.uint32(node.first + i)]
        prior = own[i].prior if at_root else edge.prior
        score = np.int64((edge.q + reach * prior / (1 + edge.visits)) * SCORE_UNITS) + (start & (edge.visits - 1) >> 63)
        best = max(best, LOWEST if edge.proof == -1 else (score << 16) - np.int64(i))
    return -best & 0xFFFF


@kernel(_nrt=False)
def _completion(forest: Any, node: Any, edges: Array, positions: Array) -> tuple[float, float]:
    """Gumbel's value for an unvisited move, and the slope of its sigma(q).

    q keeps its own scale, -1..1 taken as 0..1. Stretching it over each node's moves, as the paper does, makes tiny
    differences decisive where every move draws.
    """
    mass = weighted = 0.0
    most = 0
    for e in range(node.first, node.first + node.count):
        if edges[e].visits > 0:
            mass += edges[e].prior
            weighted += np.float64(edges[e].prior) * edges[e].q
            most = max(most, edges[e].visits)
    mean = weighted / mass if mass > 0 else 0.0
    unvisited = (positions[node.position].value + node.visits * mean) / (1 + node.visits)
    return unvisited, (50 + most) * forest.value_scale / 2


@kernel(_nrt=False)
def _gumbel_at_root(forest: Any, node: Any, edges: Array, positions: Array, own: Array, due: int) -> int:
    """Sequential halving: the best of the moves that have had `due` visits, or failing that the nearest to it."""
    unvisited, slope = _completion(forest, node, edges, positions)
    best, best_gap, best_score = 0, 1 << 30, -np.inf
    for i in range(node.count):
        edge = edges[node.first + i]
        gap = abs(own[i].visits - due)
        score = own[i].gumbel + slope * (edge.q if edge.visits > 0 else unvisited)
        if edge.proof != -1 and (gap < best_gap or (gap == best_gap and score > best_score)):
            best, best_gap, best_score = i, gap, score
    own[best].visits += 1
    return best


@kernel(_nrt=False)
def _gumbel_below(forest: Any, node: Any, edges: Array, positions: Array, scratch: Array) -> int:
    """argmax pi' - N / (1 + sum N), where pi' = softmax(logit + sigma(q))."""
    unvisited, slope = _completion(forest, node, edges, positions)
    top, total = -np.inf, 0.0
    for i in range(node.count):
        edge = edges[node.first + i]
        scratch[i] = -np.inf if edge.proof == -1 else slope * (edge.q if edge.visits > 0 else unvisited)
        top = max(top, scratch[i])
    for i in range(node.count):
        scratch[i] = edges[node.first + i].prior * np.exp(scratch[i] - top)
        total += scratch[i]
    best, best_score = 0, -np.inf
    for i in range(node.count):
        edge = edges[node.first + i]
        score = scratch[i] / total - edge.visits / (1 + node.visits)
        if edge.proof != -1 and score > best_score:
            best, best_score = i, score
    return best


@kernel(_nrt=False, forceinline=True)
def _back_up(forest: Any, node: Any, edge: Any, child: Any, edges: Array) -> None:
    """Count one visit of `edge`. A move that is proven lost will not be played, so it leaves the mean."""
    sign = 1 if child.to_play == node.to_play else -1
    node.total -= edge.visits * np.float64(edge.q)
    node.weight -= edge.visits
    node.visits += 1
    edge.visits += 1
    edge.q = sign * _value(child)
    if forest.proofs and child.proof != UNPROVEN:
        edge.proof = sign * child.proof
        best = -1  # UNPROVEN is above every proof
        for e in range(node.first, node.first + node.count):
            best = max(best, edges[e].proof)
        node.proof = 1 if edge.proof == 1 else best
    if edge.proof != -1:
        node.total += edge.visits * np.float64(edge.q)
        node.weight += edge.visits


@kernel(_nrt=False)
def plant(
    header: Array,
    nodes: Array,
    edges: Array,
    index: Array,
    positions: Array,
    links: Array,
    rows: Array,
    trees: Array,
    roots: Array,
    wins: Array,
) -> None:
    """Find or make each row's root. `wins` is `[B, num_actions]`, or has no rows if nobody looked."""
    forest = header[0]
    for b in range(len(rows)):
        rows[b].root = _find_node(forest, nodes, index, positions, trees[b], roots[b])
        node = nodes[rows[b].root]
        if node.first == NONE:
            _open(forest, node, edges, links)
        for i in range(node.count if len(wins) else 0):
            if wins[b, links[node.link + i].action]:
                edge = edges[node.first + i]
                edge.node, edge.q, edge.proof, node.proof = WINS_AT_ONCE, 1, 1, 1


@kernel(_nrt=False)
def simulate(
    header: Array,
    nodes: Array,
    edges: Array,
    index: Array,
    positions: Array,
    links: Array,
    rows: Array,
    root_edges: Array,
    paths: Array,
    halving: Array,
    scratch: Array,
    asked: Array,
    siblings: int,
) -> int:
    """Run each row's simulations until it is done or meets a move that the cache has not followed.

    Such moves go to `asked`, `[4, n]` as `Cache.follow` takes them, and their number is returned. The row takes up
    its path, `paths[b, :depth]` of (node, edge), in the next call.
    A position with at most `siblings` moves asks for them all.
    """
    forest, waiting = header[0], 0
    for b in range(len(rows)):
        _look_down_the_rows(nodes, edges, index, links, rows, paths, b)
        row, own, path = rows[b], root_edges[b], paths[b]
        at, depth = row.root, row.depth
        while row.done < row.budget and nodes[row.root].proof == UNPROVEN:
            if row.depth == 0:
                node = nodes[at]
                if node.first == NONE:
                    _open(forest, node, edges, links)
                if not forest.gumbel:
                    i = _puct(forest, node, edges, own, depth == 0)
                elif depth == 0:
                    due = halving[min(node.count, len(halving) - 1), row.done]
                    i = _gumbel_at_root(forest, node, edges, positions, own, due)
                else:
                    i = _gumbel_below(forest, node, edges, positions, scratch)
                path[depth, 0], path[depth, 1] = at, node.first + i
                depth += 1
            row.depth = 0
            node, edge, before = nodes[path[depth - 1, 0]], edges[path[depth - 1, 1]], forest.nodes
            if edge.node == NONE:
                parent = node.position
                link = node.link + path[depth - 1, 1] - node.first
                while links[link].child >= 0 and positions[links[link].child].forced:
                    parent = links[link].child
                    link = positions[parent].first
                if links[link].child < 0:
                    waiting = _ask(
                        positions, parent, 0 if forest.shared else node.tree, link, links, asked, waiting, siblings
                    )
                    row.depth, row.link = depth, link
                    break
                edge.node = _find_node(forest, nodes, index, positions, node.tree, links[link].child)
            at = edge.node
            if forest.nodes > before or nodes[at].proof != UNPROVEN:
                for d in range(depth - 1, -1, -1):
                    _back_up(forest, nodes[path[d, 0]], edges[path[d, 1]], nodes[at], edges)
                    at = path[d, 0]
                row.done += 1
                depth = 0
        if row.depth == 0:
            row.budget = row.done
    return waiting


@kernel(_nrt=False, forceinline=True)
def _look_down_the_rows(
    nodes: Array, edges: Array, index: Array, links: Array, rows: Array, paths: Array, b: int
) -> None:
    """Fetch what the next rows will read, in stages, since each address is in what the stage before fetched.

    The trees are far larger than the CPU's cache, and a descent that waits for each node spends most of its time so.
    """
    if b + 6 < len(rows) and rows[b + 6].depth:
        prefetch(paths, b + 6)
    if b + 4 < len(rows) and rows[b + 4].depth:
        prefetch(links, rows[b + 4].link)
        for d in range(rows[b + 4].depth):
            prefetch(nodes, paths[b + 4, d, 0])
            for e in (-3, 0, 3):
                prefetch(edges, paths[b + 4, d, 1] + e)
    if b + 2 < len(rows) and rows[b + 2].depth:
        root = nodes[rows[b + 2].root]
        prefetch(index, _slot(root.tree, links[rows[b + 2].link].child, index))
        for e in range(root.first, root.first + min(root.count, 9)):
            prefetch(nodes, edges[e].node)
        for d in range(rows[b + 2].depth):
            prefetch(links, nodes[paths[b + 2, d, 0]].link)
    if b + 1 < len(rows) and rows[b + 1].depth:
        root = nodes[rows[b + 1].root]
        prefetch(links, root.link)
        for e in range(root.first, root.first + min(root.count, 9)):
            child = nodes[max(edges[e].node, 0)]
            prefetch(links, child.link)
            prefetch(edges, child.first)
            prefetch(edges, child.first + 3)
            prefetch(edges, child.first + 6)


@kernel(_nrt=False, forceinline=True)
def _ask(
    positions: Array, parent: int, group: int, link: int, links: Array, asked: Array, waiting: int, siblings: int
) -> int:
    first, count = link, 1
    if siblings and positions[parent].count <= siblings:
        first, count = positions[parent].first, positions[parent].count
    for each in range(first, first + count):
        if links[each].child == UNSEEN:
            links[each].child = ASKED
            asked[0, waiting], asked[1, waiting] = parent, each
            asked[2, waiting], asked[3, waiting] = links[each].action, group
            waiting += 1
    return waiting


@kernel(_nrt=False)
def complete(header: Array, nodes: Array, edges: Array, positions: Array, rows: Array, filled: Array) -> None:
    """`filled[b]` gets the value that the root gives its unvisited moves, and the slope of Gumbel's sigma."""
    forest = header[0]
    for b in range(len(rows)):
        node = nodes[rows[b].root]
        if forest.gumbel:
            filled[b, 0], filled[b, 1] = _completion(forest, node, edges, positions)
        else:
            filled[b, 0], filled[b, 1] = max(_value(node) - forest.penalty, -1.0), 0.0
