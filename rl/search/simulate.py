"""Simulations: select a path down the tree, expand it by one node, and back its value up.

The kernel runs many searches, a row for each, and never calls the game or the network. A row whose path leaves the
cache waits, while Python steps and evaluates the moves of all such rows in one batch.

A row may have several descents under way, so that one position also fills a batch. They go in rounds: each stops at
the first move that is not in the tree, and goes on in the next round. It stops even if the cache knows the move, so
the result does not depend on the cache or on the other rows.
"""

from typing import Any, NamedTuple

import numpy as np

from envs.arrays import Array
from envs.jit import inner, prefetch
from rl.search.cache import ASKED, LOST, UNPROVEN, UNSEEN
from rl.search.tree import NONE, Forest, find_node, open_node

ROW = np.dtype(
    [
        ("root", "u4"),
        ("begun", "i4"),  # simulations
        ("done", "i4"),
        ("budget", "i4"),
        ("luck", "f4"),  # from 0 to 1: which events it samples, where there are too many to follow
        ("first_value", "f4"),  # the root's, before the first simulation
    ],
    align=True,
)
"""One search."""

DESCENT = np.dtype(
    [
        ("depth", "i4"),  # the length of its path so far, which is 0 between simulations
        ("link", "u4"),  # its last move's
        ("stopped", "?"),  # at that move, which is not in the tree
    ],
    align=True,
)
STEP = np.dtype([("node", "u4"), ("edge", "u4")])
"""Numba has to allow for a negative index, unless its type is unsigned."""


class Searches(NamedTuple):
    """`B` searches in progress, each with `D` descents at once."""

    rows: Array
    """`[B]` of `ROW`."""
    root_edges: Array
    """`[B, W]` of `root.ROOT_EDGE`."""
    descents: Array
    """`[B, D]` of `DESCENT`."""
    paths: Array
    """`[B, D, max_moves + 1]` of `STEP`, from the root down."""
    asked: Array
    """`[4, n]`: the moves that rows wait for, as `Cache.follow` takes them."""
    siblings: int
    """A position with at most this many moves asks for them all at once."""
    choice: Any
    """The selection rule, as `selection.Selection.choice` gives it."""
    chance: Any
    """What to do where chance moves, as in `parts.NoChance`."""
    seats: Any
    """Whose values a node holds, as in `parts.TwoSides`."""


@inner
def simulate(forest: Forest, searches: Searches) -> int:
    """Run each row's simulations until it is done or has to wait. Returns how many moves were `asked` for.

    It also returns when the forest is full, which only a game with chance can bring about.
    """
    header = forest.header[0]
    asked = 0
    for b in range(len(searches.rows)):
        _fetch_for_later_rows(forest, searches, b)
        row = searches.rows[b]
        descents = searches.descents[b]
        paths = searches.paths[b]
        waits = False
        while row.done < row.budget and not waits:
            if header.nodes == header.room:
                return asked
            for d in range(len(descents)):
                if descents[d].stopped and _expand(forest, descents[d], paths[d]):
                    _back_up(forest, searches, row, descents[d], paths[d])
            for d in range(min(len(descents), 1 + forest.nodes[row.root].visits)):  # a small tree has few ways to go
                _descend(forest, searches, row, descents[d], paths[d], searches.root_edges[b])
                if descents[d].stopped and forest.links[descents[d].link].child < 0:
                    asked = _ask(forest, searches, descents[d], paths[d], asked)
                    waits = True
    return asked


@inner
def _descend(forest: Forest, searches: Searches, row: Any, descent: Any, path: Array, root_edges: Array) -> None:
    """Go down until a move leaves the tree. A simulation that meets a proof ends there, and another begins."""
    while not descent.stopped:
        if descent.depth == 0:
            if row.begun == row.budget or forest.nodes[row.root].proof != UNPROVEN:
                row.budget = row.begun
                return
            row.begun += 1
        _select(forest, searches, row, descent, path, root_edges)
        last = path[descent.depth - 1]
        if forest.edges[last.edge].node == NONE:
            node = forest.nodes[last.node]
            descent.link = node.link + (last.edge - node.first)
            descent.stopped = True
        else:
            _back_up(forest, searches, row, descent, path)


@inner
def _select(forest: Forest, searches: Searches, row: Any, descent: Any, path: Array, root_edges: Array) -> None:
    """Lengthen the path until its last move leaves the tree or leads to a proven node, or the path is full.

    It also ends at a node with no moves, which is how a search that stops at chance sees a roll.
    """
    at = forest.edges[path[descent.depth - 1].edge].node if descent.depth else row.root
    while at != NONE and forest.nodes[np.uint32(at)].proof == UNPROVEN and descent.depth < len(path):
        node = forest.nodes[np.uint32(at)]
        if node.count == 0:
            return
        open_node(forest, node)
        if node.chance:
            place = searches.chance.choose_event(forest, node, path, descent.depth, row.luck)
        else:
            place = searches.choice.choose_move(forest, node, root_edges, descent.depth == 0, row.done)
        edge = np.uint32(node.first + place)
        step = path[np.uint32(descent.depth)]
        step.node = at
        step.edge = edge
        descent.depth += 1
        forest.edges[edge].under_way += 1
        at = forest.edges[edge].node


@inner
def _expand(forest: Forest, descent: Any, path: Array) -> bool:
    """Give a node to the move that a descent has stopped at. Returns whether there is a value to back up."""
    last = path[descent.depth - 1]
    parent = forest.nodes[last.node]
    position = forest.links[descent.link].child
    nodes_before = forest.header[0].nodes
    forest.edges[last.edge].node = find_node(forest, parent.tree, position)
    descent.stopped = False
    if forest.header[0].nodes > nodes_before:
        return not forest.positions[position].chance  # a new roll has no value until its events are followed
    return parent.chance  # another line made this node: an event takes its value, and a player's move goes on


@inner
def _back_up(forest: Forest, searches: Searches, row: Any, descent: Any, path: Array) -> None:
    """Visit each move of the path, last first. That ends the simulation, unless a roll wants more events."""
    for depth in range(descent.depth - 1, -1, -1):
        node = forest.nodes[path[depth].node]
        edge = forest.edges[path[depth].edge]
        edge.under_way -= 1
        if node.proof == UNPROVEN and edge.proof != LOST:  # or another descent has settled it meanwhile
            searches.seats.back_up(forest, node, edge, searches.chance)
        if node.chance and node.visits < searches.chance.events_due(forest, path, depth):
            descent.depth = depth
            return
    row.done += 1
    descent.depth = 0


@inner
def _ask(forest: Forest, searches: Searches, descent: Any, path: Array, count: int) -> int:
    """Add the descent's move to the `count` moves asked for, unless another has. Returns the new count.

    If it has few siblings, or they are events that are all due, they are asked for too.
    """
    node = forest.nodes[path[descent.depth - 1].node]
    together = searches.siblings
    if node.chance:
        together = max(together, searches.chance.events_due(forest, path, descent.depth - 1))
    first, end = descent.link, descent.link + 1
    if node.count <= together:
        first, end = node.link, node.link + node.count
    for link in range(first, end):
        if forest.links[link].child == UNSEEN:
            forest.links[link].child = ASKED
            searches.asked[0, count] = node.position
            searches.asked[1, count] = link
            searches.asked[2, count] = forest.links[link].action
            searches.asked[3, count] = 0 if forest.header[0].shared else node.tree
            count += 1
    return count


@inner
def _fetch_for_later_rows(forest: Forest, searches: Searches, b: int) -> None:
    """Start loading what the rows after `b` will read. This changes no result.

    The trees are far larger than the CPU's cache, and a descent that waits for each node spends most of its time so.
    A row's next descent tends to follow its last, or else to take another of the root's moves.
    """
    prefetch(searches.paths, b + 6)
    if b + 3 < len(searches.rows):
        descent = searches.descents[b + 3, 0]
        prefetch(forest.links, descent.link)
        for step in searches.paths[b + 3, 0, : descent.depth]:
            prefetch(forest.nodes, step.node)
            for edge in (-3, 0, 3):
                prefetch(forest.edges, step.edge + edge)
    if b + 2 < len(searches.rows):
        root = forest.nodes[searches.rows[b + 2].root]
        for edge in range(root.first, root.first + min(root.count, 9)):
            prefetch(forest.nodes, forest.edges[edge].node)
