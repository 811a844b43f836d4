"""The memory that one thread's trees live in, and which tree is whose."""

import numpy as np

from envs.arrays import Array
from rl.search.cache import Cache
from rl.search.pool import EMPTY, empty_index, with_room
from rl.search.tree import EDGE, HEADER, NONE, Forest, reindex


class TreeStore:
    """Owns the arrays of a `Forest`. Kernels cannot allocate, so it makes room before each of their calls."""

    def __init__(self, cache: Cache, shared: bool, proofs: bool, node: np.dtype) -> None:
        self.cache = cache
        self.header = np.array([(0, 0, 0, shared, proofs)], HEADER)
        self.nodes = np.empty(1024, node)
        self.edges = np.empty(1024, EDGE)
        self.slots = empty_index(1024)
        self.next_tree = 0
        self._tree_of_game = np.empty(0, np.int32)
        self._counts = self.header.view(np.int64)  # its nodes, edges and room, which are quicker to read this way

    @property
    def size(self) -> int:
        """How many nodes there are."""
        return self._counts.item(0)

    @property
    def room(self) -> int:
        """How many there may be."""
        return self._counts.item(2)

    @property
    def nbytes(self) -> int:
        return self.size * (self.nodes.itemsize + 2 * self.slots.itemsize) + self._counts.item(1) * EDGE.itemsize

    def clear(self) -> None:
        """The cache too, since its positions lead to nodes."""
        self.cache.clear()
        self.slots.fill(EMPTY)
        self.header["nodes"] = self.header["edges"] = 0
        self.next_tree = 0
        self._tree_of_game.fill(NONE)

    def forget(self, games: Array) -> None:
        self._tree_of_game[games[games < len(self._tree_of_game)]] = NONE

    def trees_for(self, games: Array | None, count: int) -> Array:
        """The numbers of `count` trees. Each of `games` keeps the one that it had, and all others are new."""
        fresh = np.arange(self.next_tree, self.next_tree + count, dtype=np.int32)
        self.next_tree += count
        if games is None:
            return fresh
        missing = games.max() + 1 - len(self._tree_of_game)
        if missing > 0:
            self._tree_of_game = np.pad(self._tree_of_game, (0, missing), constant_values=NONE)
        known = self._tree_of_game[games]
        self._tree_of_game[games] = trees = np.where(known == NONE, fresh, known)
        return trees

    def forest(self, room: int) -> Forest:
        """The trees, with `room` for so many nodes and all their edges. Memory that is never written costs nothing."""
        nodes, edges = self._counts[:2].tolist()
        self._counts[2] = room
        if room > len(self.nodes):
            self.nodes = with_room(self.nodes, nodes, room - nodes)
            self.slots = empty_index(len(self.nodes))
            reindex(self.nodes, nodes, self.cache.positions, self.slots)
        self.edges = with_room(self.edges, edges, room * self.cache.widest - edges)
        return Forest(self.header, self.nodes, self.edges, self.slots, self.cache.positions, self.cache.links)
