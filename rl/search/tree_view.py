"""A search tree as plain objects, for reading: what is drawn, shown in the page, and followed as the expected line."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from envs.arrays import Array
from rl.search.cache import UNPROVEN, Cache
from rl.search.tree import NONE, Forest


@dataclass(frozen=True)
class Move:
    """An edge. `value` and `proof` are for the player who makes the move.

    Where chance moves, `action` is an event and `prior` its probability.
    """

    action: int
    prior: float
    visits: int
    value: float | None
    """Q, or None where nothing is known."""
    proof: float | None
    forced: tuple[int, ...]
    """The moves after it that the look-ahead left no choice about. The search has no nodes for them."""
    child: "Node | None"
    """Where this move and the `forced` ones lead, once a simulation has gone there."""


@dataclass(frozen=True, eq=False)
class Node:
    """A position in a tree. Values and proofs are for the player to move there.

    It reads the `Searcher`'s own arrays, so it lasts until that is cleared or the same tree is searched again.
    """

    forest: Forest = field(repr=False)
    cache: Cache = field(repr=False)
    size: int = field(repr=False)
    """How many nodes the forest had."""
    row: int

    @property
    def position(self) -> int:
        """Its row in the cache."""
        return int(self._record["position"])

    @property
    def state(self) -> Array:
        """A batch of one."""
        return self.cache.states[[self.position]]

    @property
    def visits(self) -> int:
        """Of its moves, together. Several lines of play may share a node, and this counts the visits of all."""
        return int(self._record["visits"])

    @property
    def value(self) -> float:
        mean = self._record["total"] / max(self._record["weight"], 1)
        return _plain(mean if self.proof is None else self.proof)

    @property
    def seat_values(self) -> tuple[float, ...] | None:
        """Each seat's value, in the order of the seats. None unless each has a result of its own."""
        if "values" not in (self._record.dtype.names or ()):
            return None
        record = self._record if self.visits else self.forest.positions[self.position]
        return tuple(map(_plain, record["values"][: self.cache.game.num_players]))

    @property
    def network_value(self) -> float | None:
        """None where the game is over, chance moves, or the look-ahead made the network needless."""
        known = self.forest.positions[self.position]
        return None if known["forced"] or known["chance"] or known["proof"] != UNPROVEN else float(known["value"])

    @property
    def chance(self) -> bool:
        """Whether chance moves here. Values are then for the player that the game's `to_play` names."""
        return bool(self._record["chance"])

    @property
    def proof(self) -> float | None:
        return _proof(self._record["proof"])

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        """Those that the search considers, in the order of their actions."""
        return tuple(map(self._move, range(self._record["count"])))

    def node_for(self, position: int) -> "Node | None":
        """This tree's node for a row of the cache, if it has one."""
        nodes = self.forest.nodes[: self.size]
        found = np.flatnonzero((nodes["tree"] == self._record["tree"]) & (nodes["position"] == position))
        return replace(self, row=int(found[0])) if len(found) else None

    @property
    def _record(self) -> np.void:
        return self.forest.nodes[self.row]

    def _move(self, place: int) -> Move:
        link = self.forest.links[self._record["link"] + place]
        action = int(link["action"])
        prior = float(link["prior"])
        if self._record["first"] == NONE:  # a leaf, whose moves have no edges yet
            return Move(action, prior, 0, self.proof, self.proof, (), None)
        edge = self.forest.edges[self._record["first"] + place]
        visits = int(edge["visits"])
        proof = _proof(edge["proof"])
        value = _plain(edge["q"]) if visits or proof is not None else None
        if edge["node"] < 0:
            return Move(action, prior, visits, value, proof, (), None)
        child = replace(self, row=int(edge["node"]))
        return Move(action, prior, visits, value, proof, self._forced_after(action), child)

    def _forced_after(self, action: int) -> tuple[int, ...]:
        """The moves that the cache passes over after that one."""
        game = self.cache.game
        state = self.state
        line = [action]
        while self.cache.lookahead:
            state = game.step(state, np.array(line[-1:], np.int64))
            moves, verdicts = game.lookahead(state)
            if verdicts[0] != UNPROVEN or moves.sum() != 1:
                break
            line.append(int(moves.argmax()))
        return tuple(line[1:])


def _plain(value: float) -> float:
    """A Python float, and never -0.0."""
    return float(value) + 0.0


def _proof(stored: float) -> float | None:
    """A win, a draw and a loss are whole numbers."""
    if stored == UNPROVEN:
        return None
    return int(stored) if stored == int(stored) else float(stored)
