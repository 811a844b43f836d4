"""`Rules` whose state is its whole history, as a `Game` that keeps the tree of all that has been played."""

from collections.abc import Sequence

import numpy as np

from envs.adapters.plain.node_game import Node, TreeGame
from envs.adapters.rules import Rules
from envs.arrays import Array
from envs.facts import Symmetry

MOST_BYTES = 256 * 2**20
"""When the tree takes about this much, the next games begin a new one."""

_NODE_BYTES = 400


class KeptTreeGame(TreeGame):
    """No two lines meet, so no state needs an identity. A small game is soon played without asking the rules at all."""

    def __init__(self, name: str, rules: Rules, symmetries: Sequence[Symmetry]) -> None:
        super().__init__(name, rules, symmetries, counted=True)
        self._start = super().initial(1)[0]
        self._node_bytes = _NODE_BYTES + rules.size(self._start.state, b"")
        self._used = 0

    def initial(self, count: int) -> Array:
        if self._used > MOST_BYTES:
            self._start = super().initial(1)[0]
            self._used = 0
        return np.full(count, self._start, object)

    def _grow(self, parent: Node, action: int) -> Node:
        self._used += self._node_bytes
        return super()._grow(parent, action)
