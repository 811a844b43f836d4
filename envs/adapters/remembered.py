"""`Rules` as a batched `Game`. Answers are remembered, so plain Python is asked about a position only once."""

from array import array
from collections.abc import Sequence
from hashlib import blake2b
from random import Random
from typing import Any

import numpy as np

from envs.adapters.rules import BrokenRule, Rules
from envs.game import ONGOING, Array, Survey, Symmetry

MEMORY_BYTES = 128 * 2**20
"""When the remembered answers take about this much, they are all forgotten."""

_NODE_BYTES, _STEP_BYTES = 450, 150


class Node:
    """A state and what the rules said about it. It has no link to other nodes, so forgetting frees them."""

    __slots__ = ("state", "key", "moves", "path", "player", "outcome", "legal", "observation")

    state: Any
    key: int
    moves: int
    """How many have been played, or always 0 where the game does not count them."""
    path: Any
    """One way here, for messages: None, or `(the parent's path, action)`."""
    player: int
    outcome: int
    legal: bytes
    """int16 actions."""
    observation: bytes | None

    def line(self) -> list[int]:
        actions, path = [], self.path
        while path is not None:
            path, action = path
            actions.append(action)
        return actions[::-1]


class RememberedGame:
    """Its states are `Node`s. With `counted`, the number of moves is part of a state, and `max_moves` is a draw."""

    def __init__(
        self,
        name: str,
        rules: Rules,
        symmetries: Sequence[Symmetry],
        counted: bool,
        memory: int = MEMORY_BYTES,
    ) -> None:
        self.name, self.rules, self.symmetries, self.counted, self.memory = name, rules, symmetries, counted, memory
        self.survey, self.in_python = Survey(), True
        self.num_actions = self.max_legal = rules.num_actions
        self.max_moves, self.observation_shape = rules.max_moves, rules.observation_shape
        self._nodes: dict[int, Node] = {}
        self._steps: dict[tuple[int, int], Node] = {}
        self._used = 0
        self._start = self._node(rules.initial(), 0, None)

    def initial(self, count: int) -> Array:
        return np.full(count, self._start, object)

    def step(self, states: Array, actions: Array) -> Array:
        known, follow = self._steps.get, self._follow
        pairs = zip(states.tolist(), actions.tolist(), strict=True)
        nodes = [known((node.key, action)) or follow(node, action) for node, action in pairs]
        return np.fromiter(nodes, object, len(nodes))

    def legal(self, states: Array) -> Array:
        lists = [node.legal for node in states.tolist()]
        rows = np.arange(len(lists)).repeat(np.fromiter(map(len, lists), np.int64, len(lists)) // 2)
        mask = np.zeros((len(lists), self.num_actions), np.bool_)
        mask[rows, np.frombuffer(b"".join(lists), np.int16)] = True
        return mask

    def to_play(self, states: Array) -> Array:
        return np.array([node.player for node in states.tolist()], np.int8)

    def outcome(self, states: Array) -> Array:
        return np.array([node.outcome for node in states.tolist()], np.int8)

    def observe(self, states: Array) -> Array:
        values = bytearray().join([node.observation or self._observe(node) for node in states.tolist()])
        return np.frombuffer(values, np.float32).reshape(len(states), *self.observation_shape)

    def keys(self, states: Array) -> Array:
        return np.array([node.key for node in states.tolist()], np.uint64)

    def render(self, state: Node) -> str:
        try:
            return self.rules.render(state.state)
        except BrokenRule as error:
            raise error.after(state.line()) from error.__cause__

    def move_name(self, state: Node, action: int) -> str:
        try:
            return self.rules.move_name(state.state, int(action))
        except BrokenRule as error:
            raise error.after(state.line()) from error.__cause__

    def rollouts(self, states: Array, random: np.random.Generator) -> Array:
        """`[B]` int8: player 0's outcome after a random game from each state. These are not worth remembering."""
        outcomes, chance = self.outcome(states), Random(int(random.integers(2**63)))
        for row in np.flatnonzero(outcomes == ONGOING).tolist():
            outcomes[row] = self.rules.roll_out(states[row].state, self.max_moves - states[row].moves, chance)
        return outcomes

    def state_of(self, state: Any) -> Array:
        """The batch of one for a state of the rules' own kind. No survey vouches for it, so moves count from here."""
        return np.full(1, self._node(state, 1, None), object)

    def _follow(self, parent: Node, action: int) -> Node:
        if self._used > self.memory:
            self._nodes.clear()
            self._steps.clear()
            self._used = 0
        try:
            state = self.rules.step(parent.state, action)
        except BrokenRule as error:
            raise error.after(parent.line()) from error.__cause__
        child = self._node(state, parent.moves + (self.counted or parent.moves > 0), (parent.path, action))
        self._steps[parent.key, action] = child
        self._used += _STEP_BYTES
        return child

    def _node(self, state: Any, moves: int, path: Any) -> Node:
        node, rules = Node(), self.rules
        node.state, node.moves, node.path, node.observation = state, moves, path, None
        try:
            identity = rules.identity(state)
            node.key = int.from_bytes(blake2b(identity + moves.to_bytes(4), digest_size=8).digest())
            if known := self._nodes.get(node.key):
                return known
            node.player, node.outcome, legal = rules.describe(state)
        except BrokenRule as error:
            raise error.after(node.line()) from error.__cause__
        if moves >= self.max_moves and node.outcome == ONGOING:
            node.outcome, legal = 0, ()
        node.legal = array("h", legal).tobytes()
        self._nodes[node.key] = node
        self._used += _NODE_BYTES + len(node.legal) + rules.size(state, identity)
        return node

    def _observe(self, node: Node) -> bytes:
        try:
            node.observation = self.rules.observe(node.state)
        except BrokenRule as error:
            raise error.after(node.line()) from error.__cause__
        self._used += len(node.observation)
        return node.observation
