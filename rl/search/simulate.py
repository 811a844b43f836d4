"""Simulations: select a path down the tree, expand it by one node, and back its value up.

The kernel runs many searches, a row for each, and never calls the game or the network. A row whose path leaves the
cache waits, while Python steps and evaluates the moves of all such rows in one batch.
"""

from typing import Any, NamedTuple

import numpy as np

from envs.game import Array
from envs.jit import kernel, prefetch
from rl.search.cache import ASKED, UNPROVEN, UNSEEN
from rl.search.choose import gumbel_at_root, gumbel_below, puct
from rl.search.events import choose_event, events_due
from rl.search.tree import NONE, Forest, find_node, open_node, slot_of, visit

ROW = np.dtype(
    [
        ("root", "i4"),
        ("done", "i4"),  # simulations
        ("budget", "i4"),
        ("depth", "i4"),  # the length of its path so far
        ("link", "i4"),  # the one that it waits for
        ("luck", "f4"),  # from 0 to 1: which events it samples, where there are too many to follow
        ("first_value", "f4"),  # the root's, before the first simulation
    ],
    align=True,
)
"""One search."""

STEP = np.dtype([("node", "i4"), ("edge", "i4")])


class Searches(NamedTuple):
    """`B` searches in progress."""

    rows: Array
    """`[B]` of `ROW`."""
    root_edges: Array
    """`[B, W]` of `root.ROOT_EDGE`."""
    paths: Array
    """`[B, max_moves + 1]` of `STEP`, from the root down."""
    asked: Array
    """`[4, n]`: the moves that rows wait for, as `Cache.follow` takes them."""
    siblings: int
    """A position with at most this many moves asks for them all at once."""
    halving: Array
    """Gumbel's `halving_schedule`."""
    scratch: Array


@kernel(_nrt=False)
def simulate(forest: Forest, searches: Searches) -> int:
    """Run each row's simulations until it is done or has to wait. Returns how many moves were `asked` for.

    It also returns when the forest is full, which only a game with chance can bring about.
    """
    header, asked = forest.header[0], 0
    for b in range(len(searches.rows)):
        _fetch_for_later_rows(forest, searches.rows, searches.paths, b)
        row, path = searches.rows[b], searches.paths[b]
        while row.done < row.budget and forest.nodes[row.root].proof == UNPROVEN:
            if header.nodes == header.room:
                return asked
            _select(forest, searches, row, path, searches.root_edges[b])
            node, edge = forest.nodes[path[row.depth - 1].node], forest.edges[path[row.depth - 1].edge]
            if edge.node == NONE:
                parent, row.link = _past_forced_moves(forest, node, path[row.depth - 1].edge - node.first)
                if forest.links[row.link].child < 0:
                    together = searches.siblings
                    if node.chance:
                        due = events_due(forest.nodes, forest.edges, path, row.depth - 1, header.chance_events)
                        together = max(together, due)
                    asked = _ask(forest, searches, parent, row.link, node.tree, together, asked)
                    break
                if not _expand(forest, node, edge, forest.links[row.link].child):
                    continue
            _back_up(forest, row, path)
        if row.depth == 0:
            row.budget = row.done  # so that the next call need not look at its root
    return asked


@kernel(_nrt=False, forceinline=True)
def _select(forest: Forest, searches: Searches, row: Any, path: Array, root_edges: Array) -> None:
    """Lengthen the path until its last move leaves the tree, or leads to a proven node."""
    at = forest.edges[path[row.depth - 1].edge].node if row.depth else row.root
    while at != NONE and forest.nodes[at].proof == UNPROVEN:
        node = forest.nodes[at]
        open_node(forest, node)
        if node.chance:
            i = choose_event(node, forest.nodes, forest.edges, path, row.depth, row.luck)
        elif not forest.header[0].gumbel:
            i = puct(forest, node, root_edges, row.depth == 0)
        elif row.depth == 0:
            due = searches.halving[min(node.count, len(searches.halving) - 1), row.done]
            i = gumbel_at_root(forest, node, root_edges, due)
        else:
            i = gumbel_below(forest, node, searches.scratch)
        path[row.depth].node, path[row.depth].edge = at, node.first + i
        row.depth += 1
        at = forest.edges[node.first + i].node


@kernel(_nrt=False, forceinline=True)
def _expand(forest: Forest, node: Any, edge: Any, position: int) -> bool:
    """Give `edge` its node. False if the path has to go on.

    It does at a new chance node, which has no value yet, and where a player's move meets a node of another line.
    """
    before = forest.header[0].nodes
    edge.node = find_node(forest, node.tree, position)
    return not forest.positions[position].chance if forest.header[0].nodes > before else node.chance


@kernel(_nrt=False, forceinline=True)
def _back_up(forest: Forest, row: Any, path: Array) -> None:
    """Visit each move of the path, last first. That ends the simulation, unless a roll wants more events."""
    for depth in range(row.depth - 1, -1, -1):
        node, edge = forest.nodes[path[depth].node], forest.edges[path[depth].edge]
        visit(forest, node, edge, forest.nodes[edge.node])
        if node.chance and node.visits < events_due(
            forest.nodes, forest.edges, path, depth, forest.header[0].chance_events
        ):
            row.depth = depth
            return
    row.done, row.depth = row.done + 1, 0


@kernel(_nrt=False, forceinline=True)
def _past_forced_moves(forest: Forest, node: Any, move: int) -> tuple[int, int]:
    """The position and the link at which a node's `move`, and the forced moves after it, come to an end."""
    parent, link = node.position, node.link + move
    while forest.links[link].child >= 0 and forest.positions[forest.links[link].child].forced:
        parent = forest.links[link].child
        link = forest.positions[parent].first
    return parent, link


@kernel(_nrt=False, forceinline=True)
def _ask(forest: Forest, searches: Searches, parent: int, link: int, tree: int, together: int, count: int) -> int:
    """Add `link` to the `count` moves asked for, unless another row has. Returns the new count.

    If it is one of at most `together` moves, they are all asked for.
    """
    position, asked, first, end = forest.positions[parent], searches.asked, link, link + 1
    if position.count <= together:
        first, end = position.first, position.first + position.count
    for each in range(first, end):
        if forest.links[each].child == UNSEEN:
            forest.links[each].child = ASKED
            asked[0, count], asked[1, count] = parent, each
            asked[2, count], asked[3, count] = forest.links[each].action, 0 if forest.header[0].shared else tree
            count += 1
    return count


@kernel(_nrt=False, forceinline=True)
def _fetch_for_later_rows(forest: Forest, rows: Array, paths: Array, b: int) -> None:
    """Start loading what the rows after `b` will read. This changes no result.

    The trees are far larger than the CPU's cache, and a descent that waits for each node spends most of its time so.
    It goes in stages, since each address is in what the stage before fetched.
    """
    nodes, edges, links = forest.nodes, forest.edges, forest.links
    if b + 6 < len(rows) and rows[b + 6].depth:
        prefetch(paths, b + 6)
    if b + 4 < len(rows) and rows[b + 4].depth:
        prefetch(links, rows[b + 4].link)
        for d in range(rows[b + 4].depth):
            prefetch(nodes, paths[b + 4, d].node)
            for e in (-3, 0, 3):
                prefetch(edges, paths[b + 4, d].edge + e)
    if b + 2 < len(rows) and rows[b + 2].depth:
        root = nodes[rows[b + 2].root]
        prefetch(forest.slots, slot_of(root.tree, links[rows[b + 2].link].child, forest.slots))
        for e in range(root.first, root.first + min(root.count, 9)):
            prefetch(nodes, edges[e].node)
        for d in range(rows[b + 2].depth):
            prefetch(links, nodes[paths[b + 2, d].node].link)
    if b + 1 < len(rows) and rows[b + 1].depth:
        root = nodes[rows[b + 1].root]
        prefetch(links, root.link)
        for e in range(root.first, root.first + min(root.count, 9)):
            child = nodes[max(edges[e].node, 0)]
            prefetch(links, child.link)
            for step in (0, 3, 6):
                prefetch(edges, child.first + step)
