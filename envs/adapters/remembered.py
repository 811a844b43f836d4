"""`Rules` as a batched `Game`. Answers are remembered, so plain Python is asked about a position only once."""

from array import array
from collections.abc import Callable, Sequence
from functools import cached_property
from hashlib import blake2b
from random import Random
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from envs.adapters.rules import BrokenRule, FindLine, NotTheSame, Rules
from envs.game import ONGOING, Array, Kind, Survey, Symmetry

MEMORY_BYTES = 128 * 2**20
"""When the remembered answers take about this much, they are all forgotten."""

_NODE_BYTES, _STEP_BYTES = 450, 150


class Node:
    """A state and what the rules said about it. It has no link to other nodes, so forgetting frees them."""

    __slots__ = (
        "state",
        "identity",
        "key",
        "moves",
        "path",
        "player",
        "outcome",
        "legal",
        "observation",
        "__weakref__",
    )

    state: Any
    identity: bytes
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
    """Its states are `Node`s. With `counted`, the number of moves is part of a state, and `max_moves` is a draw.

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
        self.name, self.rules, self.symmetries, self.counted, self.memory = name, rules, symmetries, counted, memory
        self.kind, self.grid = Kind(), None
        self.survey, self.in_python, self.confirm_same = Survey(), True, confirm_same
        self.num_actions = self.max_legal = rules.num_actions
        self.max_moves, self.observation_shape = rules.max_moves, rules.observation_shape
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

    @cached_property
    def uncounted(self) -> "RememberedGame":
        if not self.counted:
            return self
        return RememberedGame(self.name, self.rules, self.symmetries, False, self.memory, self.confirm_same)

    def moves_played(self, states: Array) -> Array:
        return np.array([node.moves for node in states.tolist()], np.int64)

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
            self._observed.pop().observation = None
        nodes, self._nodes, self._used = self._nodes, {}, 0
        self._still_held.update(nodes)

    def _follow(self, parent: Node, action: int) -> Node:
        if self._used > self.memory:
            self._forget()
        try:
            state = self.rules.step(parent.state, action)
        except BrokenRule as error:
            raise error.after(parent.line()) from error.__cause__
        child = self._node(state, parent.moves + (self.counted or parent.moves > 0), (parent.path, action))
        self._steps[parent.key, action] = child
        self._used += _STEP_BYTES
        return child

    def _node(self, state: Any, moves: int, path: Any, identity: bytes | None = None) -> Node:
        node, rules = Node(), self.rules
        node.state, node.moves, node.path, node.observation = state, moves, path, None
        try:
            node.identity = rules.identity(state) if identity is None else identity
            node.player, node.outcome, legal = rules.describe(state)
        except BrokenRule as error:
            raise error.after(node.line()) from error.__cause__
        if moves >= self.max_moves and node.outcome == ONGOING:
            node.outcome, legal = 0, ()
        node.key, node.legal = _key(node.identity, moves), array("h", legal).tobytes()
        if known := self._nodes.get(node.key) or self._still_held.get(node.key):
            self._check_same(known, node)
            return known
        self._nodes[node.key] = node
        self._used += _NODE_BYTES + len(node.legal) + len(node.identity) + rules.size(state, node.identity)
        return node

    def _check_same(self, known: Node, node: Node) -> None:
        if known.outcome != node.outcome:
            raise NotTheSame(f"outcome of {self.name} gives two answers", known.line(), node.line())
        if known.legal != node.legal and set(array("h", known.legal)) != set(array("h", node.legal)):
            raise NotTheSame(f"legal of {self.name} gives two answers", known.line(), node.line())
        if known.player != node.player and node.outcome == ONGOING:
            raise NotTheSame(f"to_play of {self.name} gives two answers", known.line(), node.line())
        if self.confirm_same is not None and known.state is not node.state:
            self.confirm_same(known.state, node.state, known.line, node.line)

    def _observe(self, node: Node) -> bytes:
        if self._used > self.memory:
            self._forget()
        try:
            node.observation = seen = self.rules.observe(node.state)
        except BrokenRule as error:
            raise error.after(node.line()) from error.__cause__
        self._observed.append(node)
        self._used += len(seen)
        return seen


def _key(identity: bytes, moves: int) -> int:
    return int.from_bytes(blake2b(identity + moves.to_bytes(4), digest_size=8).digest())
