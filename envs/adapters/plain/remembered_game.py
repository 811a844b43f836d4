"""`Rules` as a `Game` that remembers their answers, so that plain Python is asked about a position only once."""

from array import array
from collections.abc import Callable, Sequence
from functools import cached_property
from hashlib import blake2b
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from envs.adapters.plain.node_game import Node, NodeGame, TreeGame
from envs.adapters.rules import BrokenRule, FindLine, NotTheSame, Rules
from envs.arrays import ONGOING, Array
from envs.facts import Symmetry
from envs.game import Game

MEMORY_BYTES = 128 * 2**20
"""When the remembered answers take about this much, they are all forgotten."""

_NODE_BYTES = 450
_STEP_BYTES = 150


class RememberedGame(NodeGame):
    """Its nodes have no links to one another, so forgetting frees them.

    A state with the identity of a known one must give the same answers. `confirm_same` may test more: it is given the
    two states, and a way to find the moves that lead to each.
    """

    def __init__(
        self,
        name: str,
        rules: Rules,
        symmetries: Sequence[Symmetry],
        counted: bool,
        memory: int = MEMORY_BYTES,
        confirm_same: Callable[[Any, Any, FindLine, FindLine], None] | None = None,
    ) -> None:
        super().__init__(name, rules, symmetries, counted)
        self.memory = memory
        self.confirm_same = confirm_same
        self._nodes: dict[int, Node] = {}
        self._steps: dict[tuple[int, int], Node] = {}
        self._still_held = WeakValueDictionary[int, Node]()
        """Forgotten nodes that a listing or a search still has, and that new states must therefore agree with."""
        self._observed: list[Node] = []
        """The nodes that hold their observation. It is taken from them too, or a listing would keep every one."""
        self._used = 0
        self._start = self._node(rules.initial(), 0, None)

    def initial(self, count: int) -> Array:
        return np.full(count, self._start, object)

    def step(self, states: Array, actions: Array) -> Array:
        known = self._steps.get
        follow = self._follow
        pairs = zip(states.tolist(), actions.tolist(), strict=True)
        nodes = [known((node.key, action)) or follow(node, action) for node, action in pairs]
        return np.fromiter(nodes, object, len(nodes))

    def state_of(self, state: Any) -> Array:
        """No survey vouches for it, so moves count from here."""
        return np.full(1, self._node(self.rules.own_copy(state), 1, None), object)

    @cached_property
    def uncounted(self) -> "RememberedGame":
        if not self.counted:
            return self
        game = RememberedGame(self.name, self.rules, self.listed_symmetries, False, self.memory, self.confirm_same)
        game.take_measures(self)
        return game

    def for_self_play(self, large: bool) -> Game:
        """Python's answers are worth remembering only in a small game."""
        if not large:
            return self
        game = TreeGame(self.name, self.rules, self.listed_symmetries, self.counted)
        game.take_measures(self)
        return game

    def with_moves_played(self, states: Array, counts: Array) -> Array:
        pairs = zip(states.tolist(), counts.tolist(), strict=True)
        nodes = [
            self._nodes.get(_key(node.identity, count)) or self._node(node.state, count, node.path, node.identity)
            for node, count in pairs
        ]
        return np.fromiter(nodes, object, len(nodes))

    def _forget(self) -> None:
        self._steps.clear()
        while self._observed:
            node = self._observed.pop()
            node.observation = node.cells = None
        self._still_held.update(self._nodes.copy())
        self._nodes.clear()
        self._used = 0

    def _follow(self, parent: Node, action: int) -> Node:
        if self._used > self.memory:
            self._forget()
        state = self._state_after(parent, action)
        counting = self.counted or parent.moves > 0  # a state from `state_of` counts in any game
        child = self._node(state, parent.moves + 1 if counting else 0, (parent.path, action))
        self._steps[parent.key, action] = child
        self._used += _STEP_BYTES
        return child

    def _node(self, state: Any, moves: int, path: Any, identity: bytes | None = None) -> Node:
        node = self._described(state, moves, path)
        try:
            node.identity = self.rules.identity(state) if identity is None else identity
        except BrokenRule as error:
            raise error.after(node.line()) from error.__cause__
        node.key = _key(node.identity, moves)
        if known := self._nodes.get(node.key) or self._still_held.get(node.key):
            self._check_same(known, node)
            return known
        self._nodes[node.key] = node
        self._used += _NODE_BYTES + len(node.legal) + len(node.identity) + self.rules.size(state, node.identity)
        return node

    def _check_same(self, known: Node, node: Node) -> None:
        if known.outcome != node.outcome:
            raise NotTheSame(f"outcome of {self.name} gives two answers", known.line(), node.line(), self.rules)
        if known.odds != node.odds:
            raise NotTheSame(f"chances of {self.name} gives two answers", known.line(), node.line(), self.rules)
        if known.legal != node.legal and set(array("h", known.legal)) != set(array("h", node.legal)):
            raise NotTheSame(f"legal of {self.name} gives two answers", known.line(), node.line(), self.rules)
        if known.player != node.player and node.outcome == ONGOING and not node.odds:
            raise NotTheSame(f"to_play of {self.name} gives two answers", known.line(), node.line(), self.rules)
        if self.confirm_same is not None and known.state is not node.state:
            self.confirm_same(known.state, node.state, known.line, node.line)

    def _look(self, node: Node, method: str) -> bytes:
        if self._used > self.memory:
            self._forget()
        seen = super()._look(node, method)
        self._observed.append(node)
        self._used += len(seen)
        return seen


def _key(identity: bytes, moves: int) -> int:
    return int.from_bytes(blake2b(identity + moves.to_bytes(4), digest_size=8).digest())
