"""`Rules` as a batched `Game`, whose states are objects that hold what the rules said about them."""

from array import array
from hashlib import blake2b
from random import Random
from typing import Any

import numpy as np

from envs.adapters.adapted import AdaptedGame
from envs.adapters.rules import BrokenRule, Odds, Outcome, first_result
from envs.arrays import ONGOING, Array
from envs.game import Chances
from envs.shapes import Shape


class Node:
    """A state and the rules' answers for it."""

    __slots__ = (
        *("state", "identity", "key", "moves", "path", "children"),
        *("player", "outcome", "legal", "odds", "observation", "encoding", "cells", "view_key", "__weakref__"),
    )

    state: Any
    identity: bytes
    key: int
    moves: int
    """How many have been played, or always 0 where the game does not count them."""
    path: Any
    """One way here, for messages: None, or `(the parent's path, action)`."""
    children: dict[int, "Node"] | None
    player: int
    outcome: Outcome
    legal: bytes
    """int16 actions."""
    odds: Odds
    observation: bytes | None
    encoding: object
    """That of the `observation`. Two runs that meet share their states, and each may have its own."""
    cells: bytes | None
    view_key: bytes | None
    """That of `player`."""

    def line(self) -> list[int]:
        actions = []
        path = self.path
        while path is not None:
            path, action = path
            actions.append(action)
        return actions[::-1]


class NodeGame(AdaptedGame):
    """With `counted`, the number of moves is part of a state, and the class's `max_moves` ends a game."""

    in_python = True

    def legal(self, states: Array) -> Array:
        lists = [node.legal for node in states.tolist()]
        counts = np.fromiter(map(len, lists), np.int64, len(lists)) // 2  # an action takes two bytes
        rows = np.arange(len(lists)).repeat(counts)
        mask = np.zeros((len(lists), self.num_actions), np.bool_)
        mask[rows, np.frombuffer(b"".join(lists), np.int16)] = True
        return mask

    def chances(self, states: Array) -> Chances:
        if not self.rules.has_chance:
            return super().chances(states)
        lists: list[Any] = [node.odds for node in states.tolist()]
        rows = np.arange(len(lists)).repeat(np.fromiter(map(len, lists), np.int64, len(lists)))
        pairs = np.frombuffer(b"".join([odds.packed for odds in lists if odds]), np.float64)
        return Chances(rows, pairs[::2].astype(np.int64), pairs[1::2].copy())

    def to_play(self, states: Array) -> Array:
        return np.array([node.player for node in states.tolist()], np.int8)

    def outcome(self, states: Array) -> Array:
        outcomes = [node.outcome for node in states.tolist()]
        if self.rules.scale.several:  # the rules may find that out only while this game is being surveyed
            outcomes = list(map(first_result, outcomes))
        return np.array(outcomes, self._outcome_type)

    def results(self, states: Array) -> Array:
        if not self.scale.several:
            return super().results(states)
        results = np.zeros((len(states), self.num_players), self._outcome_type)
        for row, node in enumerate(states.tolist()):
            if node.outcome != ONGOING:
                results[row] = node.outcome  # at the limit of moves it is one number, for everyone
        return results

    def keys(self, states: Array) -> Array:
        return np.array([node.key for node in states.tolist()], np.uint64)

    def view_keys(self, states: Array, players: Array) -> Array:
        if not self.rules.hidden:
            return super().view_keys(states, players)
        pairs = zip(states.tolist(), players.tolist(), strict=True)
        keys = b"".join(
            [(player == node.player and node.view_key) or self._view_key(node, player) for node, player in pairs]
        )
        return np.frombuffer(keys, "<u8").astype(np.uint64)

    def own_view(self, state: Node, player: int) -> Any:
        """A copy, so that whoever is given it cannot spoil the node."""
        if not self.rules.hidden:
            return self.rules.own_copy(state.state)
        return self.rules.own_copy(self._ask(state, "view", int(player)))

    def view_parts(self, state: Node, player: int) -> list[tuple[str, str]]:
        return self._ask(state, "view_parts", int(player)) if self.rules.hidden else super().view_parts(state, player)

    def observe_as(self, states: Array, player: int) -> Array:
        if self.state_encoding:
            return self._as_observations([self._encoded(node, int(player)) for node in states.tolist()])
        if not self.rules.hidden:
            return super().observe_as(states, player)
        return self._as_observations([self._ask(node, "observe_as", int(player)) for node in states.tolist()])

    def own_numbers(self, states: Array) -> Array:
        encoding = self.state_encoding
        return self._as_observations(
            [
                (node.encoding is encoding and node.observation) or self._look(node, "observe")
                for node in states.tolist()
            ]
        )

    def _as_observations(self, values: list[bytes]) -> Array:
        shape = self.observation_shape if self.state_encoding else self.rules.observation_shape
        return np.frombuffer(bytearray().join(values), np.float32).reshape(len(values), *shape)

    def board_cells(self, states: Array) -> Array:
        assert self.rules.layout is not None
        marks = bytearray().join([node.cells or self._look(node, "board_rows") for node in states.tolist()])
        return np.frombuffer(marks, np.uint8).reshape(len(states), *self.rules.layout.shape)

    def render(self, state: Node) -> str:
        return self._ask(state, "render")

    def drawing(self, state: Node, player: int) -> list[Shape]:
        if self.origin != "class":
            return []
        legal = array("h", state.legal).tolist() if player == state.player else []
        return self._ask(state, "drawing", int(player), legal)

    def move_name(self, state: Node, action: int) -> str:
        return self._ask(state, "move_name", int(action))

    def rollouts(self, states: Array, random: np.random.Generator) -> Array:
        """`[B]`: player 0's outcome after a random game from each state. These are not worth remembering."""
        outcomes = self.outcome(states)
        chance = Random(int(random.integers(2**63)))
        for row in np.flatnonzero(outcomes == ONGOING).tolist():
            outcomes[row] = self.rules.roll_out(states[row].state, self.max_moves - states[row].moves, chance)
        return outcomes

    def moves_played(self, states: Array) -> Array:
        return np.array([node.moves for node in states.tolist()], np.int64)

    def at_limit(self, states: Array) -> Array:
        reached = self.moves_played(states) >= self.max_moves
        for row in np.flatnonzero(reached).tolist():
            reached[row] = self._ask(states[row], "describe")[1] == ONGOING
        return reached

    def _described(self, state: Any, moves: int, path: Any) -> Node:
        """A node with all but its `key` and `identity`."""
        node = Node()
        node.state = state
        node.moves = moves
        node.path = path
        node.observation = node.encoding = node.cells = node.view_key = node.children = None
        try:
            node.player, node.outcome, legal = self.rules.describe(state)
            node.odds = () if legal or node.outcome != ONGOING else self.rules.chances(state)
        except BrokenRule as error:
            raise error.after(node.line()) from error.__cause__
        if moves >= self.max_moves and node.outcome == ONGOING and not self.unlimited:
            node.outcome = self.scale.endless
            node.odds = ()
            legal = ()
        node.legal = array("h", legal).tobytes()
        return node

    def _state_after(self, node: Node, action: int) -> Any:
        try:
            return self.rules.step(node.state, action, bool(node.odds))
        except BrokenRule as error:
            raise error.after(node.line()) from error.__cause__

    def _view_key(self, node: Node, player: int) -> bytes:
        """Players know which seat is theirs, whether or not the view says so."""
        key = blake2b(bytes([player]) + self._ask(node, "view_identity", player), digest_size=8).digest()
        if player == node.player:
            node.view_key = key
        return key

    def _look(self, node: Node, method: str) -> bytes:
        """Ask `observe` or `board_rows`, and keep the answer in the node."""
        seen = self._encoded(node, node.player) if self.state_encoding else self._ask(node, method)
        if method == "observe":
            node.observation = seen
            node.encoding = self.state_encoding
        else:
            node.cells = seen
        return seen

    def _encoded(self, node: Node, seat: int) -> bytes:
        assert self.state_encoding is not None
        try:
            return self.state_encoding.observe(node.state, seat)
        except BrokenRule as error:
            raise error.after(node.line()) from error.__cause__

    def _ask(self, node: Node, method: str, *more: Any) -> Any:
        try:
            return getattr(self.rules, method)(node.state, *more)
        except BrokenRule as error:
            raise error.after(node.line()) from error.__cause__


class TreeGame(NodeGame):
    """For self-play in a large game, where two lines seldom meet, and finding out costs more than the rules do.

    A state's key comes from the moves that led to it. A node keeps its children, and goes when its game moves on.
    """

    def initial(self, count: int) -> Array:
        node = self._described(self.rules.initial(), 0, None)
        node.key = 0
        return np.full(count, node, object)

    def step(self, states: Array, actions: Array) -> Array:
        grow = self._grow
        pairs = zip(states.tolist(), actions.tolist(), strict=True)
        nodes = [(node.children and node.children.get(action)) or grow(node, action) for node, action in pairs]
        return np.fromiter(nodes, object, len(nodes))

    @property
    def uncounted(self) -> "TreeGame":
        """A position that comes back has another key here, with a count or without."""
        return self

    def _grow(self, parent: Node, action: int) -> Node:
        if parent.children is None:
            parent.children = {}
        parent.children[action] = self._child(parent, action)
        return parent.children[action]

    def _child(self, parent: Node, action: int) -> Node:
        state = self._state_after(parent, action)
        moves = parent.moves + 1 if self.counted else parent.moves
        child = self._described(state, moves, (parent.path, action))
        child.key = hash((parent.key, action)) % 2**64  # of whole numbers, it is the same in every process
        return child
